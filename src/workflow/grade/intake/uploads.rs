//! Which of a student's uploads counts. Canvas renames a file that is uploaded again; Blackboard
//! and Brightspace keep each upload apart, under its date.

use std::collections::HashSet;

use toml::Spanned;

use super::Intake;
use super::dates::read_time;
use super::hand_in::{ChosenCopy, FileNote, HandIn, StudentFile, listed, matches_choice};
use super::names::stem;
use super::platforms::without_copy_mark;
use crate::model::DoubtCause;
use crate::support::error::Result;
use crate::support::files::read_start;
use crate::support::groups::{distinct, grouped};
use crate::support::text::decode;

/// How much of a source is searched for another file's name.
const SEARCHED_BYTES: u64 = 1 << 20;

/// The uploads that count for one problem.
pub struct Counted<'a> {
    /// The first that does. Later ones hold no source, as when a report follows the program.
    pub upload: usize,
    /// By name. Of two with one name, the later.
    pub files: Vec<&'a StudentFile>,
    /// Code that only earlier uploads have. It counts only if the program names it.
    pub earlier: Vec<&'a StudentFile>,
    /// Says which upload counts, if there are several with code.
    pub chosen_upload: Option<DoubtCause>,
}

impl HandIn {
    /// Sorts the dates of the uploads. If that cannot be done, the work is unclear.
    pub(super) fn order_uploads<'a>(&mut self, dates: impl Iterator<Item = &'a str>) {
        let dates = distinct(dates);
        let times = distinct(dates.iter().filter_map(|date| read_time(date)));
        self.is_unordered = dates.len() > 1 && times.len() < dates.len();
        if self.is_unordered {
            let shown = dates.iter().map(|date| if date.is_empty() { "no date" } else { date });
            let text =
                format!("the dates do not tell which upload is the latest: {}", listed(shown));
            self.faults.push(FileNote { name: String::new(), upload: usize::MAX, text });
        }
        self.uploads = dates.into_iter().map(str::to_owned).collect::<Vec<_>>();
        self.uploads.sort_by_cached_key(|date| read_time(date));
    }

    pub(super) fn upload_of(&self, date: &str) -> usize {
        self.uploads.iter().position(|its| its == date).unwrap_or_default()
    }
}

impl Intake<'_> {
    /// The date in the name of the last upload that counts for any problem, if names have dates.
    pub fn upload_date<'a>(&self, student: &str, hand_in: &'a HandIn) -> Option<&'a str> {
        let counted = self.problems.iter().filter_map(|problem| {
            self.counted(hand_in, problem, self.adjustments.file(student, problem)).ok()
        });
        let date = hand_in.uploads.get(counted.map(|counted| counted.upload).max()?)?;
        (!date.is_empty()).then_some(date)
    }

    /// The upload that holds the teacher's `choice`, or else the latest that has a source for `problem`.
    pub(super) fn counted<'a>(
        &self,
        hand_in: &'a HandIn,
        problem: &str,
        choice: Option<&Spanned<String>>,
    ) -> Result<Counted<'a>> {
        let latest = |wanted: &dyn Fn(&StudentFile) -> bool| {
            hand_in.files.iter().filter(|file| wanted(file)).map(|file| file.upload).max()
        };
        let is_answer =
            |file: &StudentFile| self.is_source(&file.name) && self.may_count(&file.name, problem);
        let is_named =
            |file: &StudentFile| is_answer(file) && self.problem_of(&file.name).is_some();
        let is_chosen =
            |file: &StudentFile| choice.is_some_and(|choice| file.is_chosen_by(choice.get_ref()));
        let chosen = latest(&is_chosen);
        let meant = || hand_in.files.iter().filter(|file| is_chosen(file));
        if let Some(choice) = choice
            .filter(|_| hand_in.is_unordered && meant().any(|file| Some(file.upload) != chosen))
        {
            let error = self
                .adjustments
                .error_at(choice, "several of the student's uploads have this file");
            return Err(
                error.fix(format!("name one of {}", listed(meant().map(|file| &*file.original))))
            );
        }
        // With several problems, a later source that is named for none may be another's.
        let named = latest(&is_named).filter(|_| self.problems.len() > 1);
        let upload = chosen.or(named).or(latest(&is_answer)).unwrap_or_default();
        let files =
            hand_in.files.iter().filter(|file| chosen.is_none_or(|chosen| file.upload <= chosen));
        let mut newest = Vec::new();
        for (_, copies) in grouped(files.map(|file| (&*file.name, file))) {
            let last = copies.chunk_by(|one, next| one.upload == next.upload).next_back();
            newest.extend_from_slice(last.unwrap_or_default());
        }
        let is_earlier = |file: &&StudentFile| file.upload < upload && self.is_code(&file.name);
        let (earlier, files) = newest.into_iter().partition(is_earlier);
        let others = hand_in.files.iter().filter(|file| file.upload < upload && is_answer(file));
        let others = distinct(others.map(|file| file.upload));
        let chosen_upload =
            (chosen.is_none() && !others.is_empty()).then(|| DoubtCause::ChosenUpload {
                latest: hand_in.uploads[upload].clone(),
                earlier: others.iter().map(|&other| hand_in.uploads[other].clone()).collect(),
            });
        Ok(Counted { upload, files, earlier, chosen_upload })
    }

    /// `q1-1` is a copy of `q1` although it also spells `q11`, unless it is a problem's very id.
    fn copied_from(&self, name: &str) -> Option<String> {
        let is_id = self.all_problems().any(|id| id.eq_ignore_ascii_case(stem(name)));
        without_copy_mark(name)
            .filter(|first| !self.is_problem(stem(name)) || self.is_problem(stem(first)) && !is_id)
    }

    /// Of the files that Canvas has marked as copies of one, keeps the teacher's choice or else
    /// the last, under the first's name: `#include "util.h"` must find `util-1.h`.
    pub(super) fn latest_copies(
        &self,
        ids: &[String],
        files: Vec<StudentFile>,
        chosen: &mut Vec<ChosenCopy>,
    ) -> Vec<StudentFile> {
        let (uploads, mut kept): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| file.attachment.is_some());
        let names: HashSet<_> = uploads.iter().map(|upload| upload.name.clone()).collect();
        // A name that another file spells out, such as `level-1.txt`, is the student's own.
        let marked: Vec<_> = names.iter().filter(|name| self.copied_from(name).is_some()).collect();
        let mut own_names = HashSet::<&String>::new();
        for source in uploads.iter().filter(|file| !marked.is_empty() && self.is_code(&file.name)) {
            let text = decode(&read_start(&source.path, SEARCHED_BYTES).unwrap_or_default());
            let is_quoted =
                |name: &str| ['"', '\''].iter().any(|mark| text.contains(&format!("{name}{mark}")));
            own_names
                .extend(marked.iter().filter(|name| ***name != source.name && is_quoted(name)));
        }
        let mut copies = Vec::new();
        for upload in uploads {
            let mut name = upload.name.clone();
            // `hw-2-1.py` goes where `hw-2.py` does.
            while let Some(first) = self.copied_from(&name).filter(|_| !own_names.contains(&name)) {
                name = first;
                if !names.contains(&name) {
                    break;
                }
            }
            copies.push((name, upload));
        }
        let choices = ids.iter().flat_map(|id| {
            self.problems.iter().filter_map(|problem| self.adjustments.file(id, problem))
        });
        let is_chosen = |file: &StudentFile| {
            choices.clone().any(|choice| matches_choice(&file.original, choice.get_ref()))
        };
        for (name, mut uploads) in grouped(copies) {
            uploads.sort_by_cached_key(|upload| (is_chosen(upload), upload.attachment));
            let Some(counts) = uploads.pop() else { continue };
            if !uploads.is_empty() && !is_chosen(&counts) {
                let earlier = uploads.iter().map(|upload| upload.name.clone()).collect();
                let cause = DoubtCause::ChosenCopy { latest: counts.name.clone(), earlier };
                chosen.push(ChosenCopy { name: name.clone(), upload: counts.upload, cause });
            }
            kept.push(StudentFile { name, ..counts });
        }
        kept
    }
}

//! Undoes Canvas's renaming of a file that is uploaded again: `util.h`, `util-1.h`, `util-2.h`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::choice::FileChoice;
use super::classify::Classifier;
use super::hand_in::{ChosenCopy, FileInUpload, StudentFile};
use super::names::{is_zip, stem};
use super::platforms::without_copy_mark;
use crate::model::DoubtCause;
use crate::support::files::read_start;
use crate::support::groups::grouped;
use crate::support::text::decode;

/// How much of a source is searched for another file's name.
const SEARCHED_BYTES: u64 = 1 << 20;

/// A student's files, in the ways in which their numbered names can be read.
#[derive(Default)]
pub struct Copies {
    /// One copy of each file, the teacher's choice or else the last, under the first's name:
    /// `#include "util.h"` must find `util-1.h`.
    pub latest: Vec<StudentFile>,
    /// The files among `latest` that the teacher has not chosen.
    pub chosen: Vec<ChosenCopy>,
    /// The files if the numbers are the student's own, as in `step-1.c` and `step-2.c`. Empty if
    /// that would change nothing.
    pub as_named: Vec<StudentFile>,
    /// As `latest`, but with the copy before the last. Empty if no file has one.
    pub previous: Vec<StudentFile>,
    /// The sources among `as_named` that could also be copies of one another.
    pub numbered_sources: Vec<PathBuf>,
    pub as_parts: Parts,
}

/// The reading between `latest` and `as_named`: a number is the student's own only where no file
/// has the name without it. So `step-2-1.c` is a copy of `step-2.c`, and that none of `step-1.c`.
#[derive(Default)]
pub struct Parts {
    /// Empty if another reading has the same files.
    pub files: Vec<StudentFile>,
    pub chosen: Vec<ChosenCopy>,
    pub numbered_sources: Vec<PathBuf>,
}

/// The files whose names could be those of one file's copies.
struct Versions {
    /// The name of the first upload.
    name: String,
    earlier: Vec<StudentFile>,
    /// The teacher's choice, or else the last upload.
    last: StudentFile,
    is_chosen: bool,
}

impl Versions {
    fn renamed(&self, copy: &StudentFile) -> StudentFile {
        StudentFile { name: self.name.clone(), ..copy.clone() }
    }

    /// Whether another reading of these files could give another result.
    fn is_open(&self) -> bool {
        !self.is_chosen && !self.last.is_report()
    }

    fn previous(&self) -> Option<&StudentFile> {
        if self.is_open() { self.earlier.last() } else { None }
    }

    fn chosen_copy(&self) -> Option<ChosenCopy> {
        if self.earlier.is_empty() || self.is_chosen {
            return None;
        }
        Some(ChosenCopy {
            file: FileInUpload { name: self.name.clone(), upload: self.last.upload },
            cause: DoubtCause::ChosenCopy {
                latest: self.last.name.clone(),
                earlier: self.earlier.iter().map(|copy| copy.name.clone()).collect(),
            },
        })
    }

    /// The earliest first.
    fn copies(&self) -> impl Iterator<Item = &StudentFile> {
        self.earlier.iter().chain([&self.last])
    }

    /// The same files, where each name that is no copy of another of them is a file of its own.
    fn split(&self) -> Vec<Self> {
        let by_name = grouped(self.copies().map(|copy| {
            let mut name = copy.name.clone();
            while let Some(earlier) = without_copy_mark(&name)
                && self.copies().any(|other| other.name == earlier)
            {
                name = earlier;
            }
            (name, copy.clone())
        }));
        let mut parts = Vec::new();
        for (name, mut earlier) in by_name {
            if let Some(last) = earlier.pop() {
                parts.push(Self { name, earlier, last, is_chosen: self.is_chosen });
            }
        }
        parts
    }

    /// Whether the numbers may be the student's. `all` are the versions of all of their files.
    fn may_be_named(&self, all: &[Self], classifier: Classifier) -> bool {
        if !self.is_open() {
            return false;
        }
        if self.earlier.is_empty() {
            // Another file, such as a makefile, may know this one by its number.
            let has_others = all.iter().filter(|other| !other.last.is_report()).count() > 1;
            let are_single = all.iter().all(|other| other.earlier.is_empty());
            return self.last.name != self.name && !is_zip(&self.name) && has_others && are_single;
        }
        // Under the first name, an old header or data file would be found in the new one's place.
        classifier.is_source(&self.name) || self.earlier.iter().all(|copy| copy.name != self.name)
    }
}

pub fn tell_apart(
    classifier: Classifier,
    files: Vec<StudentFile>,
    choices: &[FileChoice],
) -> Copies {
    let (attachments, others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.attachment.is_some());
    let all = versions_of(classifier, attachments, choices);
    let mut copies = Copies::default();

    if all.iter().any(|versions| versions.previous().is_some()) {
        copies.previous = others.clone();
        for versions in &all {
            copies.previous.push(versions.renamed(versions.previous().unwrap_or(&versions.last)));
        }
    }

    let (named, renamed): (Vec<_>, Vec<_>) =
        all.iter().partition(|versions| versions.may_be_named(&all, classifier));
    if !named.is_empty() {
        copies.as_named = others.clone();
        copies.as_named.extend(renamed.iter().map(|versions| versions.renamed(&versions.last)));
        for file in named.iter().flat_map(|versions| versions.copies()) {
            if classifier.is_source(&file.name) {
                copies.numbered_sources.push(file.path.clone());
            }
            copies.as_named.push(file.clone());
        }
        let mut parts = parts_of(classifier, &named, &renamed);
        if parts.files.len() > all.len() && others.len() + parts.files.len() < copies.as_named.len()
        {
            parts.files.extend_from_slice(&others);
            copies.as_parts = parts;
        }
    }

    copies.chosen = all.iter().filter_map(Versions::chosen_copy).collect();
    copies.latest = others;
    copies.latest.extend(all.iter().map(|versions| versions.renamed(&versions.last)));
    copies
}

/// The numbers of the `named` files may be the student's, and those of the `renamed` are Canvas's.
fn parts_of(classifier: Classifier, named: &[&Versions], renamed: &[&Versions]) -> Parts {
    let split: Vec<_> = named.iter().flat_map(|versions| versions.split()).collect();
    let all = || split.iter().chain(renamed.iter().copied());
    let sources = split.iter().filter(|versions| classifier.is_source(&versions.name));
    Parts {
        files: all().map(|versions| versions.renamed(&versions.last)).collect(),
        chosen: all().filter_map(Versions::chosen_copy).collect(),
        numbered_sources: sources.map(|versions| versions.last.path.clone()).collect(),
    }
}

fn versions_of(
    classifier: Classifier,
    attachments: Vec<StudentFile>,
    choices: &[FileChoice],
) -> Vec<Versions> {
    let names: HashSet<_> = attachments.iter().map(|file| file.name.clone()).collect();
    let deliberate = names_quoted_in_code(classifier, &attachments);
    let by_name = grouped(
        attachments
            .into_iter()
            .map(|file| (first_name(classifier, &file.name, &names, &deliberate), file)),
    );
    let is_chosen = |file: &StudentFile| choices.iter().any(|choice| choice.is_original_of(file));
    let mut all = Vec::new();
    for (name, mut copies) in by_name {
        copies.sort_by_key(|copy| (is_chosen(copy), copy.attachment));
        if let Some(last) = copies.pop() {
            all.push(Versions { name, earlier: copies, is_chosen: is_chosen(&last), last });
        }
    }
    all
}

/// The name under which the file was first uploaded. `deliberate` names only look like a copy's.
fn first_name(
    classifier: Classifier,
    name: &str,
    all_names: &HashSet<String>,
    deliberate: &HashSet<String>,
) -> String {
    let mut name = name.to_owned();
    // `hw-2-1.py` goes where `hw-2.py` does, if that is there too.
    while !deliberate.contains(&name)
        && let Some(earlier) = copied_from(classifier, &name)
    {
        name = earlier;
        if !all_names.contains(&name) {
            break;
        }
    }
    name
}

/// The name of the file that `name` is a copy of, if it looks like a copy's.
fn copied_from(classifier: Classifier, name: &str) -> Option<String> {
    let earlier = without_copy_mark(name)?;
    if !classifier.is_problem(stem(name)) {
        return Some(earlier);
    }
    // `q1-1` is a copy of `q1` although it also spells `q11`, unless it is a problem's very id.
    let is_exact_id = classifier.all_problems().any(|id| id.eq_ignore_ascii_case(stem(name)));
    if !is_exact_id && classifier.is_problem(stem(&earlier)) {
        return Some(earlier);
    }
    None
}

/// The names that look like a copy's, but that another file spells out, such as `level-1.txt`.
fn names_quoted_in_code(classifier: Classifier, files: &[StudentFile]) -> HashSet<String> {
    let like_copies: Vec<_> =
        files.iter().filter(|file| copied_from(classifier, &file.name).is_some()).collect();
    let mut quoted = HashSet::new();
    for source in files.iter().filter(|file| classifier.is_code(&file.name)) {
        let text = decode(&read_start(&source.path, SEARCHED_BYTES).unwrap_or_default());
        for StudentFile { name, .. } in &like_copies {
            let is_quoted =
                text.contains(&format!("{name}\"")) || text.contains(&format!("{name}'"));
            if is_quoted && *name != source.name {
                quoted.insert(name.clone());
            }
        }
    }
    quoted
}

//! Which of a student's uploads counts. Blackboard and Brightspace keep each upload apart, under
//! its date.

use super::choice::FileChoice;
use super::classify::Classifier;
use super::dates::read_time;
use super::hand_in::{Fault, HandIn, StudentFile};
use super::names::listed;
use crate::model::{DoubtCause, UnclearCause};
use crate::support::error::Result;
use crate::support::groups::{distinct, grouped};

/// The files of the uploads that count for one problem.
pub struct CountedFiles<'a> {
    /// The first upload that counts. Later ones hold no source, as when a report follows the
    /// program.
    pub upload: usize,
    /// By name. Of two with one name, the later.
    pub files: Vec<&'a StudentFile>,
    /// Code that only earlier uploads have. It counts only if the program names it.
    pub earlier_code: Vec<&'a StudentFile>,
    /// Says which upload counts, if there are several with a source.
    pub doubt: Option<DoubtCause>,
}

/// Gives the hand-in its uploads, in the order of these dates. If that cannot be told, the hand-in
/// gets a fault.
pub fn set_dates<'a>(hand_in: &mut HandIn, dates: impl Iterator<Item = &'a str>) {
    let mut dates = distinct(dates.map(str::to_owned));
    let times = distinct(dates.iter().filter_map(|date| read_time(date)));
    if dates.len() > 1 && times.len() < dates.len() {
        hand_in
            .faults
            .push(Fault { file: None, cause: UnclearCause::UnorderedUploads(dates.clone()) });
    }
    dates.sort_by_key(|date| read_time(date));
    hand_in.upload_dates = dates;
}

/// Counts from the upload that holds the teacher's `choice`, or else from the latest that has a
/// source for `problem`.
pub fn counted_files<'a>(
    classifier: Classifier,
    hand_in: &'a HandIn,
    problem: &str,
    choice: Option<FileChoice>,
) -> Result<CountedFiles<'a>> {
    let chosen_upload = match choice {
        Some(choice) => upload_with_choice(hand_in, choice)?,
        None => None,
    };
    let sources: Vec<_> = hand_in
        .files
        .iter()
        .filter(|file| {
            classifier.is_source(&file.name) && classifier.may_answer(&file.name, problem)
        })
        .collect();
    let upload = chosen_upload.or_else(|| latest_upload(classifier, &sources)).unwrap_or_default();

    // What was uploaded after the teacher's choice is ignored.
    let uploaded =
        hand_in.files.iter().filter(|file| chosen_upload.is_none() || file.upload <= upload);
    let (earlier_code, files) = latest_of_each_name(uploaded)
        .into_iter()
        .partition(|file| file.upload < upload && classifier.is_code(&file.name));

    let superseded =
        distinct(sources.iter().map(|file| file.upload).filter(|&other| other < upload));
    let mut doubt = None;
    if chosen_upload.is_none() && !superseded.is_empty() {
        doubt = Some(DoubtCause::ChosenUpload {
            latest: hand_in.upload_dates[upload].clone(),
            earlier: superseded.iter().map(|&other| hand_in.upload_dates[other].clone()).collect(),
        });
    }
    Ok(CountedFiles { upload, files, earlier_code, doubt })
}

impl HandIn {
    /// The same work, as if the last upload had held the latest version of every file.
    pub fn with_uploads_together(&self) -> Self {
        let upload = self.upload_dates.len().saturating_sub(1);
        let latest = latest_of_each_name(self.files.iter()).into_iter();
        let files = latest.map(|file| StudentFile { upload, ..file.clone() }).collect();
        Self { files, ..self.clone() }
    }
}

/// The latest upload that has the chosen file, if any has.
fn upload_with_choice(hand_in: &HandIn, choice: FileChoice) -> Result<Option<usize>> {
    let chosen: Vec<_> = hand_in.files.iter().filter(|file| choice.includes(file)).collect();
    let uploads = distinct(chosen.iter().map(|file| file.upload));
    if uploads.len() > 1 && hand_in.is_unordered() {
        let originals = listed(chosen.iter().map(|file| &file.original));
        let error = choice.error("several of the student's uploads have this file");
        return Err(error.fix(format!("name one of {originals}")));
    }
    Ok(uploads.last().copied())
}

/// The latest upload that has one of the `sources`, each of which may answer the problem.
fn latest_upload(classifier: Classifier, sources: &[&StudentFile]) -> Option<usize> {
    // With several problems, a later source that is named for none may be another problem's.
    if !classifier.has_one_problem() {
        let named = sources.iter().filter(|file| classifier.problem_of(&file.name).is_some());
        if let Some(latest) = named.map(|file| file.upload).max() {
            return Some(latest);
        }
    }
    sources.iter().map(|file| file.upload).max()
}

/// For each name, in their order: the files of that name in the latest upload that has one.
fn latest_of_each_name<'a>(files: impl Iterator<Item = &'a StudentFile>) -> Vec<&'a StudentFile> {
    let mut latest = Vec::new();
    for versions in grouped(files.map(|file| (&file.name, file))).into_values() {
        let last_upload = versions.iter().map(|file| file.upload).max();
        latest.extend(versions.into_iter().filter(|file| Some(file.upload) == last_upload));
    }
    latest
}

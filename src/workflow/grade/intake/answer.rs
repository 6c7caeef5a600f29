//! What a student handed in for one problem, in the form that a build takes.
//!
//! `uploads` decides which uploads count, and `selection` which of their files. Here those get
//! names relative to the folder that holds the code, and each decision gets its note.

use std::borrow::Cow;
use std::path::Path;

use super::Intake;
use super::choice::FileChoice;
use super::classify::Classifier;
use super::hand_in::{Extra, FileInUpload, HandIn, StudentFile};
use super::names::{folders_above, listed};
use super::selection::{SelectedFiles, Selector};
use super::uploads::{self, CountedFiles};
use crate::model::{Doubt, DoubtCause, UnclearCause};
use crate::program::language::Languages;
use crate::program::submission::SourceFile;
use crate::support::error::Result;

#[derive(Default)]
pub struct AnswerFiles {
    /// Named relative to the deepest folder that holds all of the code among them.
    pub files: Vec<SourceFile>,
    /// The student's other sources, which count only if the program names them: with a problem
    /// called `queue`, a `queue.py` may still be a part of this one's answer.
    pub spares: Vec<SourceFile>,
    /// The folders, the hidden files, and what is no code and lies outside the code's folder.
    pub outside: Vec<SourceFile>,
    /// All that would belong to a project, under the student's own names and folders.
    pub project: Vec<SourceFile>,
    /// The name among `files` of the one that the teacher says counts.
    pub chosen: Option<String>,
    pub unclear: Option<UnclearCause>,
    pub notes: Vec<String>,
    /// On what was handed in, but is not judged.
    pub doubts: Vec<Doubt>,
    /// The names of archives and the like, which may hold the real program.
    pub unopened: Vec<String>,
    /// In place of the usual ones, if the files are in a fallback language.
    pub languages: Option<Languages>,
}

impl AnswerFiles {
    pub fn is_missing(&self) -> bool {
        self.files.is_empty() && self.unclear.is_none()
    }

    /// Whether all its code only goes along with sources, as a `data.json` does with JavaScript.
    fn lacks_source(&self, classifier: Classifier) -> bool {
        let names = || self.files.iter().map(|file| file.name.to_string_lossy());
        names().any(|name| classifier.is_code(&name))
            && !names().any(|name| classifier.is_source(&name))
    }

    fn is_clear(&self) -> bool {
        !self.files.is_empty() && self.unclear.is_none()
    }
}

/// The files of `hand_in` that answer `problem`, under the adjustments of `student`. Fails if those
/// choose a file that is not there.
pub fn find(
    intake: &Intake,
    student: &str,
    hand_in: &HandIn,
    problem: &str,
) -> Result<AnswerFiles> {
    under(intake, FileChoice::of(intake.adjustments, student, problem), hand_in, problem)
}

/// As [`find`], under this `choice` of a file.
pub fn under(
    intake: &Intake,
    choice: Option<FileChoice>,
    hand_in: &HandIn,
    problem: &str,
) -> Result<AnswerFiles> {
    let classifier = intake.classifier;
    let search = Search {
        classifier,
        problem,
        takes_project: intake.projects.contains(&problem),
        hand_in,
        choice,
    };
    let usual = search.run();
    if usual.as_ref().is_ok_and(|answer| answer.is_clear() && !answer.lacks_source(classifier)) {
        return usual;
    }

    // A fallback language counts only where the usual ones find no program.
    let candidates = hand_in.files.iter().filter(|file| classifier.may_answer(&file.name, problem));
    let names = candidates.map(|file| Path::new(&file.name));
    let Cow::Owned(languages) = classifier.languages.for_files(names) else { return usual };
    let classifier = Classifier { languages: &languages, ..classifier };
    match (Search { classifier, ..search }).run() {
        Ok(answer) if answer.is_clear() || classifier.has_one_problem() => {
            Ok(AnswerFiles { languages: Some(languages), ..answer })
        }
        _ => usual,
    }
}

/// One search of a hand-in, in one set of languages.
struct Search<'a> {
    classifier: Classifier<'a>,
    problem: &'a str,
    takes_project: bool,
    hand_in: &'a HandIn,
    choice: Option<FileChoice<'a>>,
}

impl Search<'_> {
    fn run(&self) -> Result<AnswerFiles> {
        let counted =
            uploads::counted_files(self.classifier, self.hand_in, self.problem, self.choice)?;
        let fault = self.first_fault(&counted);
        let selector = Selector {
            classifier: self.classifier,
            problem: self.problem,
            takes_project: self.takes_project,
            hand_in: self.hand_in,
            files: &counted.files,
        };
        let selection = match (self.choice, fault) {
            // The teacher's choice settles a fault too.
            (Some(choice), _) => selector.by_choice(choice)?,
            (None, Some(fault)) => selector.despite_fault(fault),
            (None, None) => selector.by_names(),
        };
        let mut answer = self.with_relative_names(&selection, &counted);

        // The student is told which version counts, and the teacher is asked to check it.
        let mut versions = self.chosen_copies(&counted);
        if fault.is_none()
            && let Some(chosen_upload) = &counted.doubt
        {
            versions.push(chosen_upload.clone());
        }
        answer.notes = versions.iter().map(DoubtCause::to_string).collect();
        answer.doubts = versions.into_iter().chain(selection.doubt).map(Doubt::from).collect();
        answer.unopened = selection.unopened;
        answer.unclear = selection.unclear;

        if let Some(choice) = self.choice {
            answer
                .notes
                .push(format!("{} counts, by the teacher's choice", listed([choice.text()])));
        } else if answer.is_missing()
            && self.classifier.has_one_problem()
            && !self.hand_in.files.is_empty()
        {
            let names = listed(self.hand_in.files.iter().map(|file| &file.name));
            answer.notes.push(format!("only other problems' files were handed in: {names}"));
        }
        Ok(answer)
    }

    /// Whether the file is in an upload that counts, and is not named for another problem.
    fn may_count(&self, file: &FileInUpload, counted: &CountedFiles) -> bool {
        file.upload >= counted.upload && self.classifier.may_answer(&file.name, self.problem)
    }

    /// The first of the hand-in's faults that bears on this problem.
    fn first_fault(&self, counted: &CountedFiles) -> Option<&UnclearCause> {
        let fault = self.hand_in.faults.iter().find(|fault| match &fault.file {
            Some(file) => self.may_count(file, counted),
            None => true,
        })?;
        Some(&fault.cause)
    }

    fn chosen_copies(&self, counted: &CountedFiles) -> Vec<DoubtCause> {
        let copies = self.hand_in.chosen_copies.iter();
        copies
            .filter(|copy| self.may_count(&copy.file, counted))
            .map(|copy| copy.cause.clone())
            .collect()
    }

    /// An answer with only its files filled in.
    fn with_relative_names(
        &self,
        selection: &SelectedFiles,
        counted: &CountedFiles,
    ) -> AnswerFiles {
        let root = self.code_folder(&selection.files);
        let mut answer = AnswerFiles::default();
        for file in &selection.files {
            match file.name.strip_prefix(root) {
                Some(name) => answer.files.push(SourceFile::new(name, &file.path)),
                None => {
                    let name = below_common_folder(&file.name, root);
                    answer.outside.push(SourceFile::new(name, &file.path));
                }
            }
        }
        for file in &selection.project {
            answer.project.push(SourceFile::new(&file.name, &file.path));
        }
        for Extra { file, .. } in
            self.hand_in.extras.iter().filter(|extra| extra.upload >= counted.upload)
        {
            if !selection.project.is_empty() {
                answer.project.push(file.clone());
            }
            let name = file.name.to_string_lossy();
            // The folders that enclose the code are no part of it.
            let encloses_code = root.starts_with(&format!("{name}/"));
            if !encloses_code && self.classifier.may_answer(&format!("{name}/"), self.problem) {
                answer.outside.push(SourceFile {
                    name: below_common_folder(&name, root).into(),
                    ..file.clone()
                });
            }
        }

        let chosen = selection.chosen.map(|file| file.name.as_str());
        answer.chosen = chosen.and_then(|name| name.strip_prefix(root)).map(str::to_owned);
        let other_problems_code = counted.files.iter().filter(|file| {
            self.classifier.is_code(&file.name)
                && !self.classifier.may_answer(&file.name, self.problem)
        });
        for file in other_problems_code.chain(&counted.earlier_code) {
            if chosen != Some(&file.name)
                && let Some(name) = file.name.strip_prefix(root)
            {
                answer.spares.push(SourceFile::new(name, &file.path));
            }
        }
        answer
    }

    /// The deepest folder that holds all of the code among `files`, with its closing `/`. Empty for
    /// the student's own folder.
    fn code_folder<'f>(&self, files: &[&'f StudentFile]) -> &'f str {
        let names = files.iter().map(|file| file.name.as_str());
        let code: Vec<_> = names.filter(|name| self.classifier.is_code(name)).collect();
        let Some(first) = code.first() else { return "" };
        folders_above(first)
            .rev()
            .map(|folder| &first[..=folder.len()])
            .find(|folder| code.iter().all(|name| name.starts_with(folder)))
            .unwrap_or_default()
    }
}

/// `name` without the folders that it shares with `root`: `data/a.txt`, for `hw/data/a.txt` and
/// `hw/src/`.
fn below_common_folder<'a>(name: &'a str, root: &str) -> &'a str {
    folders_above(root)
        .rev()
        .find_map(|folder| name.strip_prefix(folder)?.strip_prefix('/'))
        .unwrap_or(name)
}

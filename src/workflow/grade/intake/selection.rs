//! Selects a student's files for one problem: by the teacher's choice, or else by their names.

use std::collections::BTreeSet;

use super::choice::FileChoice;
use super::classify::Classifier;
use super::hand_in::{HandIn, StudentFile};
use super::names::{folders_above, last_part, name_ends_in, stem};
use super::unopened::{is_packed, may_hide_source};
use crate::model::{DoubtCause, UnclearCause};
use crate::program::notebook::has_notebook_name;
use crate::program::submission::same_name;
use crate::support::error::Result;

#[derive(Default)]
pub struct SelectedFiles<'a> {
    /// The files of the program. If the work is unclear, those that might be.
    pub files: Vec<&'a StudentFile>,
    /// The files that count if the problem takes a whole project.
    pub project: Vec<&'a StudentFile>,
    /// The one file that the teacher chose, unless they chose a folder.
    pub chosen: Option<&'a StudentFile>,
    pub unclear: Option<UnclearCause>,
    pub doubt: Option<DoubtCause>,
    /// The names of the files that may hold the real program.
    pub unopened: Vec<String>,
}

pub struct Selector<'a> {
    pub classifier: Classifier<'a>,
    pub problem: &'a str,
    /// The problem's submissions are whole folders.
    pub takes_project: bool,
    pub hand_in: &'a HandIn,
    /// The files of the uploads that count, whichever problem they are for.
    pub files: &'a [&'a StudentFile],
}

impl<'a> Selector<'a> {
    /// Fails if the choice names nothing, or several things.
    pub fn by_choice(&self, choice: FileChoice) -> Result<SelectedFiles<'a>> {
        let code = self.files_where(|name| self.classifier.is_code(name));
        let path = choice.resolve(&code)?;
        let chosen = self.files.iter().copied().find(|file| file.name == path);
        let files = match chosen {
            // The file may need others, which lie with it in the problem's folder if there is one.
            Some(chosen) => {
                let folder = self.problem_folder(path).unwrap_or_default();
                let mut files = self.candidates();
                files.retain(|file| file.name != path && file.name.starts_with(folder));
                files.push(chosen);
                files
            }
            None => self.files_where(|name| folders_above(name).any(|folder| folder == path)),
        };
        Ok(SelectedFiles { project: files.clone(), files, chosen, ..SelectedFiles::default() })
    }

    /// Decides nothing, since a file that might have counted is at fault.
    pub fn despite_fault(&self, fault: &UnclearCause) -> SelectedFiles<'a> {
        SelectedFiles {
            files: self.candidates(),
            unclear: Some(fault.clone()),
            ..SelectedFiles::default()
        }
    }

    pub fn by_names(&self) -> SelectedFiles<'a> {
        let (files, unclear) = match self.program_files() {
            Ok(files) => {
                let unclear = self.disguised_document(&files);
                (files, unclear)
            }
            Err(unclear) => (self.candidates(), Some(unclear)),
        };
        let project = self.project_files(&files);
        let doubt = self.doubt_on_other_sources(if self.takes_project { &project } else { &files });
        SelectedFiles { files, project, chosen: None, unclear, doubt, unopened: self.unopened() }
    }

    fn files_where(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&'a StudentFile> {
        self.files.iter().copied().filter(|file| is_wanted(&file.name)).collect()
    }

    /// The files that are not named for another problem.
    fn candidates(&self) -> Vec<&'a StudentFile> {
        self.files_where(|name| self.classifier.may_answer(name, self.problem))
    }

    fn is_named_for_problem(&self, file: &StudentFile) -> bool {
        self.classifier.problem_of(&file.name) == Some(self.problem)
    }

    /// The outermost folder above a file that is named for the problem, with its closing `/`.
    fn problem_folder(&self, name: &'a str) -> Option<&'a str> {
        let folder =
            folders_above(name).find(|folder| same_name(last_part(folder), self.problem))?;
        Some(&name[..=folder.len()])
    }

    /// The files among which one program is to be sought. None, if the work is missing.
    fn program_files(&self) -> Result<Vec<&'a StudentFile>, UnclearCause> {
        let mut candidates = self.candidates();
        let mut sources = candidates.clone();
        sources.retain(|file| self.classifier.is_source(&file.name));
        if sources.is_empty() {
            return self.program_without_source(candidates);
        }

        let mut named = sources.clone();
        named.retain(|file| self.is_named_for_problem(file));
        // A notebook and its export are one solution.
        let is_notebook = |file: &&StudentFile| has_notebook_name(file.name.as_ref());
        if !named.iter().all(is_notebook) {
            named.retain(|file| !is_notebook(file));
        }
        // Each is a source that is named for the problem, or a folder that is.
        let solutions: BTreeSet<_> = named
            .iter()
            .map(|file| self.problem_folder(&file.name).unwrap_or(&file.name))
            .collect();
        if solutions.len() > 1 {
            return Err(UnclearCause::SeveralSolutions(
                solutions.into_iter().map(str::to_owned).collect(),
            ));
        }
        if solutions.is_empty() && !self.classifier.has_one_problem() {
            return Err(UnclearCause::NoneNamedForProblem(names_of(&sources)));
        }
        if let Some(folder) = solutions.first().filter(|solution| solution.ends_with('/')) {
            candidates.retain(|file| file.name.starts_with(folder));
        }
        Ok(candidates)
    }

    fn program_without_source(
        &self,
        candidates: Vec<&'a StudentFile>,
    ) -> Result<Vec<&'a StudentFile>, UnclearCause> {
        let classifier = self.classifier;

        // A header is a whole submission where the teacher supplies the rest.
        let has_header = candidates.iter().any(|file| {
            classifier.is_code(&file.name)
                && (classifier.has_one_problem() || self.is_named_for_problem(file))
        });
        if has_header {
            return Ok(candidates);
        }

        // A script needs no extension, if it is plainly meant.
        let is_only_file = self.hand_in.files.len() == 1 && classifier.has_one_problem();
        let mut scripts = candidates.clone();
        scripts.retain(|file| {
            (is_only_file || same_name(stem(&file.name), self.problem)) && file.starts_with(b"#!")
        });
        if scripts.len() == 1 {
            return Ok(scripts);
        }

        // A report beside the other problems' programs is no attempt at this one.
        let has_other_work = self.hand_in.files.iter().any(|file| classifier.is_source(&file.name));
        let has_attempt = candidates
            .iter()
            .any(|file| !has_other_work || self.is_named_for_problem(file) || is_packed(file));
        if has_attempt {
            return Err(UnclearCause::NoSource(names_of(&candidates)));
        }
        Ok(Vec::new())
    }

    /// Notices a PDF or the like that was renamed to be the only source.
    fn disguised_document(&self, files: &[&StudentFile]) -> Option<UnclearCause> {
        let sources: Vec<_> =
            files.iter().filter(|file| self.classifier.is_source(&file.name)).collect();
        match sources[..] {
            [only] if only.is_document() => {
                Some(UnclearCause::DisguisedDocument(only.name.clone()))
            }
            _ => None,
        }
    }

    /// The files of a project. `program` are those that would count if one program were sought.
    fn project_files(&self, program: &[&StudentFile]) -> Vec<&'a StudentFile> {
        if !self.classifier.has_one_problem() {
            let in_own_folder =
                self.files_where(|name| self.problem_by_folder(name) == Some(self.problem));
            if !in_own_folder.is_empty() {
                return in_own_folder;
            }
            if !program.iter().any(|file| self.is_named_for_problem(file)) {
                return Vec::new();
            }
        }
        if program.is_empty() {
            return Vec::new();
        }
        self.files_where(|name| self.problem_by_folder(name).is_none_or(|id| id == self.problem))
    }

    /// The problem of the outermost folder above a file that is named for one. In a project only
    /// folders tell: its `queue.c` is its own, though another problem is `queue`.
    fn problem_by_folder(&self, name: &str) -> Option<&'a str> {
        folders_above(name).find_map(|folder| self.classifier.problem_called(last_part(folder)))
    }

    /// A doubt on the sources that may be the student's real answer, but are not `judged`.
    fn doubt_on_other_sources(&self, judged: &[&StudentFile]) -> Option<DoubtCause> {
        let judged: BTreeSet<_> = judged.iter().map(|file| &file.name).collect();
        let mut others = self.candidates();
        others.retain(|file| self.classifier.is_source(&file.name) && !judged.contains(&file.name));
        if others.is_empty() {
            return None;
        }
        Some(DoubtCause::ChosenProblemFolder { others: names_of(&others) })
    }

    fn unopened(&self) -> Vec<String> {
        let mut files = self.candidates();
        files.retain(|file| {
            // A project's jars are libraries or tools, and are copied with it.
            let is_library = self.takes_project && name_ends_in(&file.name, &["jar"]);
            !is_library && may_hide_source(self.classifier, file, self.files)
        });
        names_of(&files)
    }
}

fn names_of(files: &[&StudentFile]) -> Vec<String> {
    files.iter().map(|file| file.name.clone()).collect()
}

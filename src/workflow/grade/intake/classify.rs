//! What a file's name tells: whether it is code, and which problem it is for.

use std::path::Path;

use super::names::{folders_above, last_part, stem};
use crate::program::language::Languages;
use crate::program::notebook::script_name;
use crate::program::submission::same_name;

#[derive(Clone, Copy)]
pub struct Classifier<'a> {
    /// The ids of the problems to grade.
    pub problems: &'a [String],
    /// The ids of the workspace's other problems, whose files are no answer to those.
    pub other_problems: &'a [String],
    pub languages: &'a Languages,
}

impl<'a> Classifier<'a> {
    pub fn is_source(self, name: &str) -> bool {
        self.languages.of_file(&script_name(Path::new(name))).is_some()
    }

    /// A source, or a file that is read along with one, such as a header.
    pub fn is_code(self, name: &str) -> bool {
        self.is_source(name)
            || self.languages.iter().any(|language| language.is_companion(Path::new(name)))
    }

    /// With one problem to grade, a file need not be named for it.
    pub fn has_one_problem(self) -> bool {
        self.problems.len() == 1
    }

    pub fn all_problems(self) -> impl Iterator<Item = &'a str> {
        self.problems.iter().chain(self.other_problems).map(String::as_str)
    }

    /// The problem whose id is `word`, or else one whose id is another spelling of it.
    pub fn problem_called(self, word: &str) -> Option<&'a str> {
        let exact = self.all_problems().find(|id| *id == word);
        exact.or_else(|| self.all_problems().find(|id| same_name(word, id)))
    }

    pub fn is_problem(self, word: &str) -> bool {
        self.problem_called(word).is_some()
    }

    /// The problem that a file is named for, itself or by its innermost folder that is.
    pub fn problem_of(self, name: &str) -> Option<&'a str> {
        self.problem_called(stem(name)).or_else(|| {
            folders_above(name).rev().find_map(|folder| self.problem_called(last_part(folder)))
        })
    }

    /// Whether the file is named for `problem`, or for no problem at all.
    pub fn may_answer(self, name: &str, problem: &str) -> bool {
        self.problem_of(name).is_none_or(|named| named == problem)
    }
}

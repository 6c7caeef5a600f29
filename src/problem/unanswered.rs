//! Inputs that have no answer. They are an error, but only for a run that would include them.

use std::path::PathBuf;

use super::ledger::gen_command;
use super::native::Cases;
use super::{Case, Problem};
use crate::support::error::{Error, Result};
use crate::support::text::display_path;

impl Problem {
    /// Moves them from `cases` to `unanswered`. They still count, so the others give no score.
    pub(super) fn set_unanswered_aside(mut self, wanted: Cases) -> Result<Self> {
        let needs_answers = !self.check.is_interactive() && self.objective.is_none();
        let lacks_answer = |case: &mut Case| needs_answers && case.answers().next().is_none();
        let cases: Vec<_> = self.cases.extract_if(.., lacks_answer).collect();
        self.unanswered = cases.iter().map(|it| (it.name.clone(), self.no_answer(it))).collect();
        self.require_answers(|_| wanted != Cases::Chosen).map(|()| self)
    }

    /// Fails if an input that `is_chosen`, by its name, has no answer.
    pub fn require_answers(&self, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
        let chosen = self.unanswered.iter().find(|(name, _)| is_chosen(name));
        chosen.map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    fn no_answer(&self, case: &Case) -> Error {
        let input = case.input().place();
        let ends_in_in = input.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"));
        let mut answer: PathBuf =
            if ends_in_in { input.with_extension("") } else { self.case_folder.join(&case.name) };
        // Every package format takes `.ans`, and Kattis's takes nothing else.
        answer.add_extension(if self.is_package { "ans" } else { "out" });
        let mut fix =
            format!("write its answer into {}, or remove the input", display_path(&answer));
        if ends_in_in && !self.is_package && !self.solutions.is_empty() {
            fix += &format!(", or run `{}`", gen_command(&self.folder));
        }
        Error::file(input, "this input has no answer").fix(fix)
    }
}

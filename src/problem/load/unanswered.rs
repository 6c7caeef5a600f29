//! Inputs that have no answer. Unless the user says otherwise they are an error, but only for a run
//! that would include them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::native::Cases;
use crate::problem::workspace::ledger::gen_command;
use crate::problem::workspace::settings::Unanswered;
use crate::problem::{Case, Problem, UnansweredInput, names_for};
use crate::support::error::{Error, Result};
use crate::support::text::display_path;

impl Problem {
    /// Applies `rule` to the cases that lack an answer. Under [`Unanswered::Error`] they move from
    /// `cases` to `unanswered`, and still count, so the other cases give no score.
    pub fn set_unanswered_aside(mut self, wanted: Cases, rule: Unanswered) -> Result<Self> {
        let lacking = self.lacking_answers();
        for (case, lacks) in self.cases.iter_mut().zip(lacking) {
            case.expected.is_unanswered = lacks;
        }
        if rule == Unanswered::Run {
            return Ok(self);
        }
        let cases: Vec<_> = self.cases.extract_if(.., |case| case.expected.is_unanswered).collect();
        if rule == Unanswered::Skip {
            return self.without(&cases);
        }
        self.unanswered = cases
            .iter()
            .map(|case| UnansweredInput {
                name: case.name.clone(),
                error: self.no_answer(case, rule),
            })
            .collect();
        if wanted != Cases::Chosen {
            self.require_answers(|_| true)?;
        }
        Ok(self)
    }

    /// For each case, whether it has no answer and needs one.
    fn lacking_answers(&self) -> Vec<bool> {
        let answered: HashSet<&str> = self
            .cases
            .iter()
            .filter(|case| case.answer().file().is_some())
            .flat_map(|case| names_for(&case.name))
            .collect();
        let lacks_answer = |case: &Case| {
            case.expected.output.is_none()
                && (case.expected.is_unanswered || self.needs_answer(case, &answered))
        };
        self.cases.iter().map(lacks_answer).collect()
    }

    /// `answered` has the names of the cases that have an answer file, and of their folders.
    fn needs_answer(&self, case: &Case, answered: &HashSet<&str>) -> bool {
        if self.check.is_interactive() || self.objective.is_some() {
            return false;
        }
        if self.origin.is_package
            && (case.given.command.is_some() || case.expected.exit_code.is_some())
        {
            return false;
        }
        match self.case_setup.tables.other_expectation(&case.name) {
            // The case expects something else, such as an exit code. But if only its folder's table
            // says so, and other inputs there have answers, this one was probably forgotten.
            Some(table) => answered.contains(table) && !self.is_inline(case),
            None => true,
        }
    }

    /// Whether a table defines the case, and not a file that was found.
    fn is_inline(&self, case: &Case) -> bool {
        let named = self.case_setup.tables.named(&case.name);
        case.input().file().is_none_or(|input| named.iter().any(|path| path == input))
    }

    /// Leaves out the `skipped` cases, whose points the other cases of their groups then share.
    fn without(mut self, skipped: &[Case]) -> Result<Self> {
        if let (Some(first), []) = (skipped.first(), &self.cases[..]) {
            return Err(self
                .no_answer(first, Unanswered::Skip)
                .context("no case is left to judge")
                .for_lack_of_cases());
        }
        self.info.unanswered = skipped.len();
        self.info.case_count -= skipped.len();
        for case in skipped {
            let group = &mut self.info.groups[case.group];
            group.case_count -= 1;
            group.points -= group.case_points.remove(&case.name).unwrap_or_default();
            if group.case_count == 0 {
                group.points = 0.0;
            }
        }
        Ok(self)
    }

    /// Fails if an input that `is_chosen`, by its name, has no answer.
    pub fn require_answers(&self, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
        match self.unanswered.iter().find(|input| is_chosen(&input.name)) {
            Some(input) => Err(input.error.clone()),
            None => Ok(()),
        }
    }

    /// Where the answer of a case that has none would be found.
    pub fn answer_path(&self, case: &Case) -> PathBuf {
        let ends_in_in =
            |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("in"));
        let mut answer = match case.input().file() {
            Some(input) if ends_in_in(input) && !self.is_inline(case) => input.with_extension(""),
            _ => self.folders.cases.join(&case.name),
        };
        // Every package format takes `.ans`, and Kattis's takes nothing else.
        answer.add_extension(if self.origin.is_package { "ans" } else { "out" });
        self.case_setup.tables.answer_paths(&case.name).output.unwrap_or(answer)
    }

    fn no_answer(&self, case: &Case, rule: Unanswered) -> Error {
        let answer = display_path(&self.answer_path(case));
        let or_generate = if self.origin.is_package || self.authoring.solutions.is_empty() {
            String::new()
        } else {
            format!(", or run `{}`", gen_command(&self.folders.root))
        };
        if self.case_setup.tables.has(&case.name) && self.is_inline(case) {
            let cause = "this case has no answer, so every program would pass it";
            let fix = format!(
                "give it `output`, `exit_code`, `stderr` or `output_files`, or write its answer \
                 into {answer}{or_generate}"
            );
            return self.case_setup.tables.error(&case.name, "", cause).fix(fix);
        }
        let place =
            case.input().file().map_or_else(|| self.folders.cases.join(&case.name), Path::to_owned);
        let flags = match rule {
            Unanswered::Skip => "`--unanswered run` runs such inputs",
            _ => "`--unanswered skip` leaves such inputs out, and `--unanswered run` runs them",
        };
        Error::file(place, "this input has no answer").fix(format!(
            "write its answer into {answer}, or remove the input{or_generate}; {flags}"
        ))
    }
}

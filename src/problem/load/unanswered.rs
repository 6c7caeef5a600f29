//! Inputs that have no answer. Unless the user says otherwise they are an error, but only for a run
//! that would include them.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::native::Cases;
use crate::problem::workspace::ledger::gen_command;
use crate::problem::workspace::settings::Unanswered;
use crate::problem::{Case, Data, Problem, names_for};
use crate::support::error::{Error, Result};
use crate::support::text::display_path;

impl Problem {
    /// Under [`Unanswered::Error`], moves them from `cases` to `unanswered`. They still count, so
    /// the others give no score.
    pub fn set_unanswered_aside(mut self, wanted: Cases, rule: Unanswered) -> Result<Self> {
        let lacking = self.lacking_answers();
        for (case, lacks) in self.cases.iter_mut().zip(lacking) {
            case.expected.is_unanswered = lacks;
        }
        if rule == Unanswered::Run {
            return Ok(self);
        }
        let cases: Vec<_> = self.cases.extract_if(.., |it| it.expected.is_unanswered).collect();
        if rule == Unanswered::Skip {
            return self.without(&cases);
        }
        self.unanswered =
            cases.iter().map(|it| (it.name.clone(), self.no_answer(it, rule))).collect::<Vec<_>>();
        self.require_answers(|_| wanted != Cases::Chosen).map(|()| self)
    }

    /// For each case, whether it has no answer and needs one. It needs none if it expects something
    /// else, unless only its folder says so, and other inputs there have answers.
    fn lacking_answers(&self) -> Vec<bool> {
        let answered = self.cases.iter().filter(|it| it.answer().file().is_some());
        let answered = LazyCell::new(|| {
            answered.flat_map(|case| names_for(&case.name)).collect::<HashSet<_>>()
        });
        let needs_none = |case: &Case| {
            let table = self.case_setup.tables.other_expectation(&case.name);
            self.check.is_interactive()
                || self.objective.is_some()
                || self.origin.is_package && case.given.command.is_some()
                || table.is_some_and(|it| !answered.contains(it) || self.is_inline(case))
        };
        self.cases
            .iter()
            .map(|it| {
                it.expected.output.is_none() && (it.expected.is_unanswered || !needs_none(it))
            })
            .collect::<Vec<_>>()
    }

    /// Whether a table defines it.
    fn is_inline(&self, case: &Case) -> bool {
        let named = self.case_setup.tables.named(&case.name);
        case.input().file().is_none_or(|path| named.iter().any(|it| it == path))
    }

    /// The other cases of their groups share their points.
    fn without(mut self, skipped: &[Case]) -> Result<Self> {
        if let (Some(first), []) = (skipped.first(), &self.cases[..]) {
            return Err(self
                .no_answer(first, Unanswered::Skip)
                .context("no case is left to judge"));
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
        let chosen = self.unanswered.iter().find(|(name, _)| is_chosen(name));
        chosen.map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Where the answer of a case that has none would be found.
    pub fn answer_path(&self, case: &Case) -> PathBuf {
        let ends_in_in = |path: &&Path| {
            !self.is_inline(case)
                && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"))
        };
        let input = case.given.input.as_ref().and_then(Data::file).filter(ends_in_in);
        let mut answer =
            input.map_or_else(|| self.folders.cases.join(&case.name), |it| it.with_extension(""));
        // Every package format takes `.ans`, and Kattis's takes nothing else.
        answer.add_extension(if self.origin.is_package { "ans" } else { "out" });
        self.case_setup.tables.answer_paths(&case.name).output.unwrap_or(answer)
    }

    fn no_answer(&self, case: &Case, rule: Unanswered) -> Error {
        let answer = display_path(&self.answer_path(case));
        let or_generate = match self.origin.is_package || self.authoring.solutions.is_empty() {
            true => String::new(),
            false => format!(", or run `{}`", gen_command(&self.folders.root)),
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

//! Gives the panel batch after batch of new inputs, until the budget ends.

use super::findings::{Finding, Findings};
use super::panel::{Members, Panel};
use super::referee::{Answer, Referee};
use super::signs::Signs;
use crate::model::{LIKELY_VALID, Oddity, Unlike, plausibility};
use crate::problem::Case;
use crate::run::Worker;
use crate::support::error::{ErrorKind, Result};
use crate::support::units::plural;
use crate::workflow::explore::answers::in_memory;
use crate::workflow::explore::deadline::{Budget, Deadline};
use crate::workflow::explore::draws::Draws;
use crate::workflow::explore::oracle::Status;
use crate::workflow::explore::rejected::Rejected;
use crate::workflow::explore::rounds::{GeneratorCall, generator_arguments};
use crate::workflow::explore::variety::{LARGEST_INPUT, Part, Variety, given_bytes};

/// Batches grow between these sizes, so that even slow programs all get a few inputs.
const FIRST_BATCH: u64 = 8;
const LARGEST_BATCH: u64 = 64;
/// The largest `{size}` that a generator is given. A proposal must be readable.
const LARGEST_SIZE: u64 = 30;
/// An input that is less likely to be valid is not worth a teacher's time.
const LEAST_PLAUSIBILITY: f64 = 0.2;
const MOST_UNANSWERED: usize = 3;

pub struct Search<'a> {
    pub referee: &'a Referee<'a>,
    pub panel: &'a Panel<'a>,
    pub variety: &'a Variety,
    pub rejected: &'a Rejected<'a>,
    pub status: Status<'a>,
}

pub struct Found<'a> {
    pub findings: Findings,
    /// Those with a sign that the reference does not seem to be written for.
    pub held_back: Findings,
    pub signs: Signs<'a>,
    pub inputs_tried: usize,
    /// The smallest inputs that seem valid, and that the reference gave no sound answer to.
    pub unanswered: Vec<Case>,
    pub warnings: Vec<String>,
    /// For each rejected input that looks like the cases: the programs that it stops.
    wrongly_accused: Vec<Members>,
    has_generator: bool,
}

/// A new input, and where it comes from.
struct Draft {
    case: Case,
    is_generated: bool,
}

impl<'a> Search<'a> {
    pub fn run(&self, seed: u64, budget: Budget) -> Result<Found<'a>> {
        let mut found = Found {
            findings: Findings::default(),
            held_back: Findings::default(),
            signs: Signs::new(self.variety)?,
            inputs_tried: 0,
            unanswered: Vec::new(),
            warnings: Vec::new(),
            wrongly_accused: self.wrongly_accused()?,
            has_generator: self.referee.hurried.generator.is_some(),
        };
        let mut draws = Draws::new(self.variety, seed);
        let end = Deadline::after(budget.time);
        // The first batch is always finished, so that every program is tried.
        let mut deadline = Deadline::after(None);
        let mut round = 0;
        while !deadline.has_passed()
            && !self.panel.is_empty()
            && !self.panel.runner.is_interrupted()
        {
            let left = budget.rounds.map_or(u64::MAX, |most| most - round);
            let batch = round.clamp(FIRST_BATCH, LARGEST_BATCH).min(left);
            let drafts = self.draw(&mut draws, seed, round..round + batch, &mut found)?;
            if drafts.is_empty() {
                break;
            }
            self.try_batch(drafts, deadline, &mut found)?;
            (self.status)(format!(
                "searching: {} tried, {} stopped",
                plural(found.inputs_tried, "new input"),
                plural(found.findings.stopped().len(), "program")
            ));
            round += batch;
            deadline = end;
        }
        Ok(found)
    }

    /// How an answered case is unlike the problem's own.
    pub fn unlike(&self, case: &Case) -> Vec<Unlike> {
        let mut unlike = self.variety.unlike(case);
        let is_blank = in_memory(case.answer()).trim_ascii().is_empty();
        let has_answer = |origin: &Case| origin.answer().size().is_ok_and(|size| size.0 > 1);
        if is_blank
            && self.referee.tools.validators.is_empty()
            && self.variety.origins.iter().all(has_answer)
        {
            unlike.push(Unlike { oddity: Oddity::NoAnswer, area: None });
        }
        unlike
    }

    /// An input for each of the `rounds`: every second from the generator, if there is one.
    fn draw(
        &self,
        draws: &mut Draws,
        seed: u64,
        rounds: std::ops::Range<u64>,
        found: &mut Found,
    ) -> Result<Vec<Draft>> {
        let promising: Vec<&Case> =
            found.findings.all().iter().map(|finding| &finding.case).collect();
        let mut drafts = Vec::new();
        let mut calls = Vec::new();
        let mut has_run_dry = false;
        for round in rounds {
            if found.has_generator && (round % 2 == 1 || has_run_dry) {
                calls.push(GeneratorCall::of_round(seed, round, LARGEST_SIZE));
            } else if !has_run_dry {
                match draws.next(&promising, |case| !self.rejected.is_like(case)) {
                    Some(case) => drafts.push(Draft { case, is_generated: false }),
                    None => has_run_dry = true,
                }
            }
        }

        let tools = &self.referee.hurried;
        let arguments = generator_arguments(tools.problem);
        for generated in
            self.panel.runner.map(&calls, |worker, call| call.generate(worker, tools, &arguments))
        {
            match generated {
                Ok(input) if input.len() as u64 > LARGEST_INPUT.0 => {}
                Ok(input) => {
                    let case = Part::Input.replaced(&self.variety.origins[0], input);
                    if !self.rejected.is_like(&case) {
                        drafts.push(Draft { case, is_generated: true });
                    }
                }
                Err(error) if error.kind == ErrorKind::Tool => {
                    found.has_generator = false;
                    found.warnings.push(format!(
                        "{error}\n  so it is left out; `generate` under [stress] sets its arguments"
                    ));
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(drafts)
    }

    fn try_batch(&self, drafts: Vec<Draft>, deadline: Deadline, found: &mut Found) -> Result<()> {
        let runner = self.panel.runner;
        let answers = runner.map(&drafts, |worker, draft| self.answer(worker, &draft.case));
        let mut cases = Vec::new();
        let mut are_generated = Vec::new();
        for (draft, answer) in drafts.into_iter().zip(answers) {
            match answer? {
                Answer::Given(case) => {
                    found.signs.note_answer(&case)?;
                    cases.push(*case);
                    are_generated.push(draft.is_generated);
                }
                Answer::Invalid => {}
                Answer::Failed(_) => self.note_unanswered(draft.case, found),
            }
        }
        found.inputs_tried += cases.len();

        let failing = self.panel.failing(&self.referee.hurried, &cases, deadline);
        for ((case, is_generated), stops) in cases.into_iter().zip(are_generated).zip(failing) {
            let finding = Finding {
                unlike: if is_generated { Vec::new() } else { self.unlike(&case) },
                must_stay_whole: is_generated && self.referee.tools.validators.is_empty(),
                case,
                stops,
                results: Vec::new(),
            };
            let is_like_rejected =
                found.wrongly_accused.iter().any(|accused| finding.stops.is_subset(accused));
            let is_too_odd = plausibility(&finding.unlike) < LEAST_PLAUSIBILITY;
            if is_like_rejected || is_too_odd {
                continue;
            }
            let is_held_back = found.signs.are_unexpected(&finding.case, &finding.unlike);
            let kept = if is_held_back { &mut found.held_back } else { &mut found.findings };
            if !kept.would_keep(&finding) {
                continue;
            }
            match runner.with_worker(|worker| self.referee.confirm(worker, &finding.case)) {
                Ok(()) => kept.add(finding),
                Err(_) => self.note_unanswered(finding.case, found),
            }
        }

        // This batch may have shown the reference's limits, beyond which earlier findings lie.
        let is_unexpected =
            |finding: &Finding| found.signs.are_unexpected(&finding.case, &finding.unlike);
        for finding in found.findings.take_where(is_unexpected) {
            found.held_back.add(finding);
        }
        Ok(())
    }

    pub fn answer(&self, worker: &mut Worker, case: &Case) -> Result<Answer> {
        self.referee.answer(worker, &self.referee.hurried, case.clone())
    }

    fn note_unanswered(&self, case: Case, found: &mut Found) {
        // A case that expects an error may, once varied, rightly give another, or none.
        if case.expected.exit_code.as_ref().is_some_and(|codes| !codes.allows(0)) {
            return;
        }
        found.signs.note_failure(&case);
        if plausibility(&self.variety.unlike(&case)) >= LIKELY_VALID {
            found.unanswered.push(case);
            found.unanswered.sort_by_key(given_bytes);
            found.unanswered.truncate(MOST_UNANSWERED);
        }
    }

    fn wrongly_accused(&self) -> Result<Vec<Members>> {
        let mut cases = Vec::new();
        let unexplained = self.rejected.unexplained();
        for answer in self.panel.runner.map(&unexplained, |worker, case| self.answer(worker, case))
        {
            if let Answer::Given(case) = answer? {
                cases.push(*case);
            }
        }
        Ok(self.panel.failing(&self.referee.hurried, &cases, Deadline::after(None)))
    }
}

//! Where the two sides' cases differ, each program also runs on the other's: the new one to show that
//! an edited check hides no failure, and the old one to give a time and a value to compare with.

use std::collections::{HashMap, HashSet};

use crate::model::{CaseResult, Direction, ObjectiveChange, SubmissionResult, Verdict};
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Observer, Runner};
use crate::support::error::Result;
use crate::workflow::test::baseline::change::Judgement;
use crate::workflow::test::baseline::checks::{has_other_input, needs_old_checks};
use crate::workflow::test::ids::{CaseId, ProgramId};

/// Entries that have run, and their results in the same order.
#[derive(Clone, Copy)]
pub struct Judged<'a, 'problem> {
    pub entries: &'a [PlanEntry<'problem>],
    pub results: &'a [SubmissionResult],
}

impl<'a, 'problem> Judged<'a, 'problem> {
    fn entry_of(self, program: &ProgramId) -> Option<&'a PlanEntry<'problem>> {
        self.entries.iter().find(|entry| ProgramId::of_entry(entry) == *program)
    }

    /// By name.
    fn cases_of(self, program: &ProgramId) -> HashMap<&'a str, &'a CaseResult> {
        let results = self.results.iter().filter(|result| program.has_result(result));
        results.flat_map(|result| &result.cases).map(|case| (case.name.as_str(), case)).collect()
    }
}

/// The cases whose checks were edited, and on which the new program does no worse under the old ones.
pub fn cases_that_meet_old_checks(
    old: Judged,
    new: Judged,
    runner: &Runner,
    observe: Observer,
) -> Result<HashSet<CaseId>> {
    let plan = plan_old_checks(old, new);
    let mut cleared = HashSet::new();
    for (entry, result) in plan.entries.iter().zip(results_of(&plan, runner, observe)?) {
        let program = ProgramId::of_entry(entry);
        let (before, now) = (old.cases_of(&program), new.cases_of(&program));
        for tried in &result.cases {
            let name = tried.name.as_str();
            let direction = entry.problem.info.direction;
            if Judgement::of(tried).is_as_good_as(Judgement::of(before[name]))
                && !hides_lost_value(before[name], now[name], tried, direction)
            {
                cleared.insert(program.case(name));
            }
        }
    }
    Ok(cleared)
}

fn plan_old_checks<'problem>(
    old: Judged<'_, 'problem>,
    new: Judged<'_, 'problem>,
) -> Plan<'problem> {
    let mut entries = Vec::new();
    for old_entry in old.entries {
        let program = ProgramId::of_entry(old_entry);
        let Some(new_entry) = new.entry_of(&program) else { continue };
        let (before, now) = (old.cases_of(&program), new.cases_of(&program));
        let mut entry = PlanEntry { submission: new_entry.submission.clone(), ..old_entry.clone() };
        entry.cases.retain(|case| {
            let both = before.get(case.name.as_str()).zip(now.get(case.name.as_str()));
            both.is_some_and(|(before, now)| needs_old_checks(before, now))
        });
        if entry.cases.is_empty() {
            continue;
        }
        if let Some(source) = old_entry.submission.program.source() {
            entry.submission.program.take_supplied_files(source);
        }
        entries.push(entry);
    }
    Plan::new(entries)
}

/// Whether the old checks find a loss of the objective that the totals will not show.
fn hides_lost_value(
    before: &CaseResult,
    now: &CaseResult,
    tried: &CaseResult,
    direction: Option<Direction>,
) -> bool {
    let (Some(direction), Some(old_value), Some(after)) =
        (direction, before.value(), tried.value())
    else {
        return false;
    };
    let is_in_totals = !has_other_input(before, now) && now.value() == tried.value();
    !is_in_totals && ObjectiveChange { direction, before: old_value, after }.loss() > 0.0
}

/// Each of `old_programs` on today's passing cases whose input it has not had.
pub fn plan_new_inputs<'problem>(
    old_programs: &[PlanEntry],
    old: Judged,
    new: Judged<'_, 'problem>,
) -> Plan<'problem> {
    let mut entries = Vec::new();
    for old_entry in old_programs {
        let program = ProgramId::of_entry(old_entry);
        let Some(new_entry) = new.entry_of(&program) else { continue };
        let (before, now) = (old.cases_of(&program), new.cases_of(&program));
        let mut entry = PlanEntry { submission: old_entry.submission.clone(), ..new_entry.clone() };
        entry.cases.retain(|case| {
            let name = case.name.as_str();
            now.get(name).is_some_and(|now| {
                now.verdict == Verdict::Accepted
                    && before.get(name).is_none_or(|before| has_other_input(before, now))
            })
        });
        if !entry.cases.is_empty() {
            entries.push(entry);
        }
    }
    Plan::new(entries)
}

pub fn results_of(
    plan: &Plan,
    runner: &Runner,
    observe: Observer,
) -> Result<Vec<SubmissionResult>> {
    if plan.entries.is_empty() {
        return Ok(Vec::new());
    }
    Ok(runner.run(plan, observe)?.results)
}

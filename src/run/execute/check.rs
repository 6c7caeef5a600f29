//! Decides whether a run's outputs are right: by the problem's checker, or by comparing them.

use std::fs::File;

use crate::judge::compare::compare;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, Diff, Doubt, Verdict};
use crate::problem::Case;
use crate::program::build::Artifact;
use crate::run::{Tools, Worker};
use crate::support::error::{AtPath, Result};
use crate::support::text::visible;

pub struct Checked {
    pub ruling: Ruling,
    /// How the outputs differ from their answers, where they were compared.
    pub diffs: Vec<Diff>,
}

/// `outputs` has one file for each of the case's answers, or `None` for one that was not written.
/// A checker judges only the main output; the others are compared. `program` is the one that made them.
pub fn check_outputs(
    worker: &mut Worker,
    tools: &Tools,
    case: &Case,
    program: Option<&Artifact>,
    outputs: &[Option<File>],
) -> Result<Checked> {
    check_from(0, worker, tools, case, program, outputs)
}

/// As [`check_outputs`], for a case whose main output is already known to be right.
pub fn check_other_outputs(
    worker: &mut Worker,
    tools: &Tools,
    case: &Case,
    outputs: &[Option<File>],
) -> Result<Checked> {
    check_from(1, worker, tools, case, None, outputs)
}

fn check_from(
    first_index: usize,
    worker: &mut Worker,
    tools: &Tools,
    case: &Case,
    program: Option<&Artifact>,
    outputs: &[Option<File>],
) -> Result<Checked> {
    let mut checkers_ruling = Ruling::accepted();
    let mut faults = Vec::new();
    let mut diffs = Vec::new();
    let mut doubt = None;
    for (index, ((channel, answer), output)) in
        case.answers().zip(outputs).enumerate().skip(first_index)
    {
        let is_main = index == 0 && case.expected.output.is_some();
        let comparison = tools.problem.comparison_on(case, channel);
        let label = visible(channel.label().unwrap_or_default().as_bytes());
        let Some(output) = output else {
            faults.push(Cause::FileNotWritten { name: label, printed_instead: false });
            continue;
        };
        if is_main && let Some(checker) = &tools.checker {
            checkers_ruling = checker.check(worker, case, program, output)?;
        } else if let Some(mut found) = compare(&comparison, answer, output).at(answer.place())? {
            found.explain_near_miss(&comparison, case.input(), answer, output).at(answer.place())?;
            faults.push(found.cause(if is_main { None } else { Some(label) }));
            doubt = found.doubt;
            diffs.push(Diff { label: channel.label().map(str::to_owned), ..found.diff });
        }
    }
    Ok(Checked { ruling: combine(checkers_ruling, &faults, doubt), diffs })
}

/// Adds the `faults` of the compared outputs to what the checker said. `doubt` is the last comparison's.
fn combine(checkers_ruling: Ruling, faults: &[Cause], doubt: Option<Doubt>) -> Ruling {
    let checker_rejects = checkers_ruling.verdict == Verdict::WrongAnswer;
    let checker_failed = !checker_rejects && checkers_ruling.verdict != Verdict::Accepted;
    if faults.is_empty() || checker_failed {
        return checkers_ruling;
    }
    let with_faults = |first: Cause| faults.iter().cloned().fold(first, Cause::and);
    let first = if checker_rejects { checkers_ruling.cause } else { Cause::None };
    let mut ruling = Ruling::new(Verdict::WrongAnswer, with_faults(first));
    ruling.student_cause = checkers_ruling.student_cause.map(with_faults);
    // A kinder comparison is known to pass the case only where one thing differs.
    if faults.len() == 1 && !checker_rejects {
        ruling.doubt = doubt;
    }
    ruling
}

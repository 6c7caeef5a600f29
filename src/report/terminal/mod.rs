//! The report as a person reads it: the verdict, the place, the cause, and the next step.

pub mod audit;
pub mod case;
pub mod changes;
pub mod checkup;
pub mod class_summary;
pub mod findings;
pub mod listing;
pub mod planned;
pub mod program;
pub mod progress;
pub mod stress;
pub mod style;

use std::io::{self, Write};

use super::Verbosity;
use crate::model::{Report, SubmissionResult};
use crate::support::units::plural;

/// Among more programs than this, one that passes gets a single line.
const FULL_PASSES: usize = 10;

pub fn render(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    if let Some(found) = &report.audit {
        return audit::render(report, found, verbosity, out);
    }
    let is_brief = |result: &SubmissionResult| {
        verbosity == Verbosity::Normal && report.results.len() > FULL_PASSES && result.passes()
    };
    for (index, result) in report.results.iter().enumerate() {
        let is_one_line = verbosity == Verbosity::Quiet || is_brief(result);
        // A blank line parts a program that is shown in full from its neighbours.
        if index > 0
            && verbosity != Verbosity::Quiet
            && !(is_brief(result) && is_brief(&report.results[index - 1]))
        {
            writeln!(out)?;
        }
        if is_one_line {
            program::render_briefly(report, result, out)?;
        } else {
            program::render(report, result, verbosity, out)?;
        }
        if verbosity != Verbosity::Quiet {
            program::render_rerun_causes(result, out)?;
        }
    }
    if report.results.len() > 1 {
        let accepted = report.results.iter().filter(|result| result.passes()).count();
        writeln!(out, "\n{accepted} of {} accepted", plural(report.results.len(), "program"))?;
    }
    let unanswered: usize = report.problems.iter().map(|problem| problem.unanswered).sum();
    if unanswered > 0 {
        writeln!(out, "skipped {} without an answer", plural(unanswered, "input"))?;
    }
    planned::render_skipped_solvers(report, verbosity, out)?;
    changes::render(report, verbosity, out)?;
    if let Some(shard) = &report.shard {
        let own: usize = report.results.iter().map(|result| result.cases.len()).sum();
        writeln!(
            out,
            "shard {}/{}: {own} of {}; `ojudge report` merges the shards' JSON reports",
            shard.index,
            shard.count,
            plural(shard.total, "case")
        )?;
    }
    if report.interrupted {
        writeln!(out, "interrupted: the remaining cases were skipped")?;
    }
    Ok(())
}

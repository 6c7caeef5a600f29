//! How a run differs from its baseline, as a person reads it.

use std::io::{self, Write};

use super::style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, aligned, paint};
use crate::model::{Change, ChangeKind, Report};
use crate::report::Verbosity;
use crate::support::text::visible;

const MOST_LISTED_OF_A_KIND: usize = 20;

pub fn render(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let Some(changes) = &report.baseline else { return Ok(()) };
    let most = if verbosity == Verbosity::Verbose { usize::MAX } else { MOST_LISTED_OF_A_KIND };
    let by_kind: Vec<&[Change]> = changes
        .changes
        .chunk_by(|one, other| one.kind == other.kind && one.worse == other.worse)
        .filter(|of_kind| verbosity > Verbosity::Quiet || of_kind[0].worse)
        .collect();
    let listed: Vec<&Change> =
        by_kind.iter().flat_map(|of_kind| of_kind.iter().take(most)).collect();
    // All kinds share one table, so that their columns align.
    let rows: Vec<_> = listed.iter().map(|change| row(report, change)).collect();
    let mut lines = aligned(&rows);

    let what = if changes.against { "" } else { "the baseline " };
    let title = format!("against {what}{}", visible(changes.file.as_bytes()));
    writeln!(out, "\n{}", paint(STRONG, title))?;
    for of_kind in by_kind {
        for line in lines.by_ref().take(of_kind.len().min(most)) {
            writeln!(out, "  {line}")?;
        }
        if of_kind.len() > most {
            writeln!(out, "  and {} more; -v shows them all", of_kind.len() - most)?;
        }
    }
    if changes.max_slowdown.is_none()
        && listed.iter().any(|change| change.kind == ChangeKind::Slower)
    {
        writeln!(out, "{}", paint(FAINT, "slowness fails a test only under --max-slowdown"))?;
    }
    if changes.fails_for_unchecked() {
        let advice = "if less is to be checked, name the solver or the case with --allow-unchecked";
        writeln!(out, "{}", paint(FAINT, advice))?;
    }
    let style = if changes.is_worse() { BAD } else { GOOD };
    writeln!(out, "{}", paint(style.bold(), changes.summary()))
}

fn row(report: &Report, change: &Change) -> [String; 3] {
    let style = if change.worse {
        BAD.bold()
    } else if change.kind.is_good() {
        GOOD
    } else {
        DOUBTFUL
    };
    [paint(style, change.kind.label()), place(report, change), visible(change.message.as_bytes())]
}

/// Names the problem and the program only where the report has others.
fn place(report: &Report, change: &Change) -> String {
    let has_other_problem = report.results.iter().any(|result| result.problem != change.problem);
    let has_other_program = report
        .results
        .iter()
        .any(|result| result.problem == change.problem && result.submission != change.submission);
    let mut words = Vec::new();
    if has_other_problem {
        words.push(change.problem.as_str());
    }
    if has_other_program {
        words.push(change.submission.as_str());
    }
    words.push(change.case.as_deref().unwrap_or("the passing cases together"));
    visible(words.join(" · ").as_bytes())
}

//! How a run differs from its baseline, as a person reads it.

use std::io::{self, Write};

use super::style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, aligned, paint};
use crate::model::{Change, ChangeKind, Report};
use crate::report::Verbosity;
use crate::support::text::visible;

const MOST_LISTED_OF_A_KIND: usize = 20;

pub fn render(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let Some(changes) = &report.baseline else { return Ok(()) };
    let all = &changes.changes;
    let most = if verbosity == Verbosity::Verbose { usize::MAX } else { MOST_LISTED_OF_A_KIND };
    let kinds = all.chunk_by(|one, other| (one.kind, one.worse) == (other.kind, other.worse));
    let kinds: Vec<_> =
        kinds.filter(|kind| verbosity > Verbosity::Quiet || kind[0].worse).collect();
    let place = |change: &Change| {
        let mut words = vec![change.case.as_deref().unwrap_or("the passing cases together")];
        let mut programs =
            report.results.iter().map(|result| (&result.problem, &result.submission));
        if programs.clone().any(|(id, name)| *id == change.problem && *name != change.submission) {
            words.insert(0, &change.submission);
        }
        if programs.any(|(id, _)| *id != change.problem) {
            words.insert(0, &change.problem);
        }
        visible(words.join(" · ").as_bytes())
    };
    let row = |change: &Change| {
        let style = match change.kind {
            _ if change.worse => BAD.bold(),
            kind if kind.is_good() => GOOD,
            _ => DOUBTFUL,
        };
        [paint(style, change.kind.label()), place(change), visible(change.message.as_bytes())]
    };
    let listed = || kinds.iter().flat_map(|kind| kind.iter().take(most));
    let rows: Vec<_> = listed().map(row).collect();
    let mut lines = aligned(&rows);

    let what = if changes.against { "" } else { "the baseline " };
    let title = format!("against {what}{}", visible(changes.file.as_bytes()));
    writeln!(out, "\n{}", paint(STRONG, title))?;
    for kind in &kinds {
        lines.by_ref().take(kind.len().min(most)).try_for_each(|line| writeln!(out, "  {line}"))?;
        if kind.len() > most {
            writeln!(out, "  and {} more; -v shows them all", kind.len() - most)?;
        }
    }
    if changes.max_slowdown.is_none() && listed().any(|change| change.kind == ChangeKind::Slower) {
        writeln!(out, "{}", paint(FAINT, "slowness fails a test only under --max-slowdown"))?;
    }
    let style = if changes.is_worse() { BAD } else { GOOD };
    writeln!(out, "{}", paint(style.bold(), changes.summary()))
}

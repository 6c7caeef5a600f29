//! Turns a line and its changes into text that is short, safe and plain to see.

use std::ops::Range;

use super::window::{Line, is_space, trim_end};
use crate::model::{DiffLine, DiffSide, Span};
use crate::support::text::{fitting_end, fitting_start, visible};

const COLUMNS: usize = 90;
/// How much of a long line is shown before its first change.
const COLUMNS_BEFORE: usize = 30;

pub fn diff_line(side: DiffSide, line: &Line) -> DiffLine {
    DiffLine { side, number: line.number, spans: spans(line) }
}

fn spans(line: &Line) -> Vec<Span> {
    let shown = shown_part(line);
    let mut spans = Vec::new();
    if shown.start > 0 || line.cut_before {
        push(&mut spans, gap());
    }

    let is_changed = |index| line.changes.iter().any(|change| change.contains(&index));
    let changed_bytes: Vec<_> = shown.clone().map(is_changed).collect();
    let mut start = shown.start;
    for run in changed_bytes.chunk_by(bool::eq) {
        let end = start + run.len();
        let part = &line.bytes[start..end];
        let changed = run[0];
        // Spaces cannot be seen where they are the whole change, or end the line.
        let hides_space = end == line.bytes.len() || part.iter().all(|&byte| is_space(byte));
        let text = if changed && hides_space { with_dots_at_end(part) } else { visible(part) };
        push(&mut spans, Span { text, changed });
        start = end;
    }

    if shown.end < line.bytes.len() || line.cut_after {
        push(&mut spans, gap());
    } else if line.line_end_changed && line.has_line_end {
        push(&mut spans, Span { text: visible(b"\n"), changed: true });
    }
    spans
}

/// All of a short line, or else the part around its first change.
fn shown_part(line: &Line) -> Range<usize> {
    let bytes = line.bytes;
    if fitting_start(bytes, COLUMNS).len() == bytes.len() {
        return 0..bytes.len();
    }
    let focus = line.changes.first().map_or(line.from, |change| change.start);
    let start = focus - fitting_end(&bytes[..focus], COLUMNS_BEFORE).len();
    start..start + fitting_start(&bytes[start..], COLUMNS).len()
}

/// Shows each space at the end as `·`.
fn with_dots_at_end(bytes: &[u8]) -> String {
    let (text, space) = bytes.split_at(trim_end(bytes).len());
    visible(text) + &visible(space).replace(' ', "·")
}

fn gap() -> Span {
    Span { text: "…".to_owned(), changed: false }
}

/// Joins the span to the last one if both are changed, or neither is.
fn push(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last) if last.changed == span.changed => last.text += &span.text,
        _ => spans.push(span),
    }
}

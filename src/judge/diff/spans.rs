//! Turns a line and its changes into text that is short, safe and plain to see.

use super::window::{Line, is_space, trim_end};
use crate::model::Span;
use crate::support::text::{fitting_end, fitting_start, visible};

const COLUMNS: usize = 90;
/// How much of a long line is shown before its first change.
const COLUMNS_BEFORE: usize = 30;

/// The part of the line around its first change. `stress_line_end` spells out its `\n`.
pub fn spans(line: &Line, stress_line_end: bool) -> Vec<Span> {
    let bytes = line.bytes;
    let focus = line.changes.first().map_or(line.from, |change| change.start);
    let fits = fitting_start(bytes, COLUMNS).len() == bytes.len();
    let start = if fits { 0 } else { focus - fitting_end(&bytes[..focus], COLUMNS_BEFORE).len() };
    let end = start + fitting_start(&bytes[start..], COLUMNS).len();
    let is_changed = |index: usize| line.changes.iter().any(|change| change.contains(&index));

    let mut spans = Vec::new();
    if start > 0 || line.cut_before {
        push(&mut spans, "…", false);
    }
    let stressed: Vec<_> = (start..end).map(is_changed).collect();
    let mut from = start;
    for run in stressed.chunk_by(bool::eq) {
        let (part, changed) = (&bytes[from..from + run.len()], run[0]);
        from += run.len();
        // Spaces cannot be seen where they are the whole change, or end the line.
        let is_unseen = from == bytes.len() || part.iter().all(|&byte| is_space(byte));
        let plain = if changed && is_unseen { trim_end(part).len() } else { part.len() };
        push(&mut spans, &visible(&part[..plain]), changed);
        push(&mut spans, &visible(&part[plain..]).replace(' ', "·"), changed);
    }
    if end < bytes.len() || line.cut_after {
        push(&mut spans, "…", false);
    } else if stress_line_end && line.has_line_end {
        push(&mut spans, r"\n", true);
    }
    spans
}

fn push(spans: &mut Vec<Span>, text: &str, changed: bool) {
    match spans.last_mut() {
        Some(last) if last.changed == changed => last.text += text,
        _ if text.is_empty() => {}
        _ => spans.push(Span { text: text.to_owned(), changed }),
    }
}

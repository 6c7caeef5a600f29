//! Says in one line where the first difference is, what was expected and what was got.

use std::ops::Range;

use crate::judge::diff::{Window, character_start, is_space, trim_end, trim_start};
use crate::model::Comparison;
use crate::support::text::{clip, fitting_end, fitting_start, visible};

/// How much of a quotation lies on each side of the difference.
const COLUMNS_BEFORE: usize = 20;
const COLUMNS_AFTER: usize = 24;

/// `tokens_before` is how many tokens of the output's line start before the difference.
pub fn describe(
    how: &Comparison,
    expected: &Window,
    actual: &Window,
    tokens_before: u64,
) -> String {
    let line = actual.line;
    let (wanted, got) = (quoted_part(how, expected), quoted_part(how, actual));
    if actual.has_ended() && got.is_empty() {
        let next = next_text(how, expected);
        let is_empty = !actual.cut_before && trim_end(&actual.bytes).is_empty();
        let state = if is_empty { "is empty" } else { "ends early" };
        return format!("line {}: the output {state}: expected {next}", expected.line);
    }
    if expected.has_ended() && wanted.is_empty() {
        let next = next_text(how, actual);
        return format!("line {line}: the output goes on after the answer ends: got {next}");
    }

    let (wanted, got) = (quote(expected, wanted), quote(actual, got));
    let mut place = format!("line {line}");
    if how.ignores_layout() || wanted.contains('…') || got.contains('…') {
        let begun = actual.token().start < actual.at;
        let token = tokens_before + u64::from(!begun);
        if token > 1 || actual.bytes[actual.token().end..actual.line_range().end].contains(&b' ') {
            place += &format!(", token {token}");
        }
    }
    if expected.line != line {
        place += &format!(" (line {} of the answer)", expected.line);
    }
    let ending = if stops_short(actual, expected) {
        "; the output ends early"
    } else if stops_short(expected, actual) {
        "; the output goes on after the answer ends"
    } else {
        ""
    };
    format!("{place}: expected {wanted}, got {got}{ending}")
}

/// Whether `short` ends where `long` has further tokens.
fn stops_short(short: &Window, long: &Window) -> bool {
    short.has_ended() && !trim_end(&long.bytes[long.token().end.max(long.at)..]).is_empty()
}

/// The token or the line at the difference, with its line end if that is what differs.
fn quoted_part(how: &Comparison, window: &Window) -> Range<usize> {
    if how.ignores_layout() {
        return window.token();
    }
    let Range { start, end } = window.line_range();
    let end_is_in_sight = end < window.bytes.len() || !window.cut_after;
    if !how.counts_all_space() && end_is_in_sight {
        return start..start + trim_end(&window.bytes[start..end]).len();
    }
    let only_space_is_left = window.bytes[window.at..end].iter().all(|&byte| is_space(byte));
    start..window.bytes.len().min(end + usize::from(only_space_is_left))
}

fn quote(window: &Window, part: Range<usize>) -> String {
    if part.is_empty() {
        return "an empty line".to_owned();
    }
    let text = &window.bytes[part.clone()];
    if fitting_start(text, COLUMNS_BEFORE + COLUMNS_AFTER) == text {
        return format!("\"{}\"", visible(text));
    }
    let mut at = window.at.clamp(part.start, part.end) - part.start;
    at = character_start(text, at);
    let before = fitting_end(&text[..at], COLUMNS_BEFORE);
    let gap = if before.len() < at { "…" } else { "" };
    format!("\"{gap}{}{}\"", visible(before), clip(&text[at..], COLUMNS_AFTER))
}

/// What one side has where the other has ended.
fn next_text(how: &Comparison, window: &Window) -> String {
    let rest = &window.bytes[window.at..];
    let text = match trim_start(rest) {
        [] => rest,
        text => trim_end(text.split(|&byte| byte == b'\n').next().unwrap_or(text)),
    };
    let text = if how.counts_all_space() && rest.starts_with(b"\n") { b"\n" } else { text };
    format!("\"{}\"", clip(text, COLUMNS_BEFORE + COLUMNS_AFTER))
}

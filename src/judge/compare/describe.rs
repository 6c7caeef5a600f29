//! Finds the place of the first difference between two streams, and quotes both sides there.

use std::ops::Range;

use crate::judge::diff::{Window, character_start, is_space, trim_end, trim_start};
use crate::model::{Comparison, Difference, OutputLength, Position};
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
) -> Difference {
    let expected_part = quoted_part(how, expected);
    let actual_part = quoted_part(how, actual);
    if actual.has_ended() && actual_part.is_empty() {
        let next = next_text(how, expected);
        if !actual.cut_before && trim_end(&actual.bytes).is_empty() {
            return Difference::EmptyOutput { answer_line: Some(expected.line), expected: next };
        }
        return Difference::EndsEarly { answer_line: expected.line, expected: next };
    }
    if expected.has_ended() && expected_part.is_empty() {
        return Difference::GoesOn { line: actual.line, got: next_text(how, actual) };
    }

    let wanted = quote(expected, expected_part);
    let got = quote(actual, actual_part);
    let shows_whole_lines = !how.ignores_layout() && !wanted.contains('…') && !got.contains('…');
    let place = Position {
        line: actual.line,
        token: if shows_whole_lines { None } else { token_number(actual, tokens_before) },
        answer_line: (expected.line != actual.line).then_some(expected.line),
    };
    let length = if stops_short(actual, expected) {
        Some(OutputLength::Shorter)
    } else if stops_short(expected, actual) {
        Some(OutputLength::Longer)
    } else {
        None
    };
    Difference::Unequal { place, expected: wanted, got, length }
}

/// The number in its line of the token that differs, unless the line has no other token.
fn token_number(actual: &Window, tokens_before: u64) -> Option<u64> {
    let token = actual.token();
    let has_begun = token.start < actual.at;
    let number = if has_begun { tokens_before } else { tokens_before + 1 };
    let more_follow = actual.bytes[token.end..actual.line_range().end].contains(&b' ');
    (number > 1 || more_follow).then_some(number)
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

/// All of `part` if that is short, or else what lies around the difference.
fn quote(window: &Window, part: Range<usize>) -> String {
    let text = &window.bytes[part.clone()];
    if fitting_start(text, COLUMNS_BEFORE + COLUMNS_AFTER) == text {
        return visible(text);
    }
    let at = character_start(text, window.at.clamp(part.start, part.end) - part.start);
    let before = fitting_end(&text[..at], COLUMNS_BEFORE);
    let gap = if before.len() < at { "…" } else { "" };
    format!("{gap}{}{}", visible(before), clip(&text[at..], COLUMNS_AFTER))
}

/// What one side has where the other has ended.
fn next_text(how: &Comparison, window: &Window) -> String {
    let rest = &window.bytes[window.at..];
    if how.counts_all_space() && rest.starts_with(b"\n") {
        return visible(b"\n");
    }
    let text = match trim_start(rest) {
        [] => rest,
        text => trim_end(text.split(|&byte| byte == b'\n').next().unwrap_or(text)),
    };
    clip(text, COLUMNS_BEFORE + COLUMNS_AFTER)
}

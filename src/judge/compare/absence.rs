//! Explains why an answer was not found in an output. The diff sets the answer's line beside the
//! line of the output where it was most likely meant to be.

use std::collections::HashSet;
use std::ops::Range;

use super::search::{self, MissingLine, WrongEnding};
use crate::judge::diff::{Spot, diff_of_spots, is_space, trim_end, trim_start};
use crate::model::{Comparison, Diff};
use crate::support::text::pattern::Pattern;
use crate::support::text::{clip, fitting_end, visible};

const COLUMNS: usize = 60;
/// So much of an output is searched for the line that is most like the missing one.
const SEARCHED_BYTES: usize = 64 << 10;

pub struct Explanation {
    pub message: String,
    pub diff: Diff,
}

fn explain(message: String, expected: Option<&Spot>, actual: Option<&Spot>) -> Explanation {
    Explanation { message, diff: diff_of_spots(expected, actual) }
}

fn quote(text: &[u8]) -> String {
    format!("\"{}\"", clip(trim_start(trim_end(text)), COLUMNS))
}

/// The spot's line up to the spot's end, or all of it if that is short.
fn quote_line(spot: &Spot) -> String {
    let whole = trim_start(trim_end(&spot.text[spot.line()]));
    if fitting_end(whole, COLUMNS) == whole {
        return quote(whole);
    }
    let start = &spot.text[spot.line().start..spot.part.end];
    let shown = fitting_end(start, COLUMNS);
    format!("\"{}{}\"", if shown == start { "" } else { "…" }, visible(shown))
}

/// The spot with the nearest words of its line.
fn quote_around(spot: &Spot) -> String {
    let line = spot.line();
    let (before, rest) = spot.text[line.clone()].split_at(spot.part.start - line.start);
    let shown = fitting_end(before, COLUMNS / 2);
    let gap = if shown == before { "" } else { "…" };
    format!("\"{gap}{}{}\"", visible(shown), clip(trim_end(rest), COLUMNS))
}

pub fn wrong_ending(
    how: &Comparison,
    answer: &[u8],
    output: &[u8],
    wrong: WrongEnding,
) -> Explanation {
    let expected = Spot { text: answer, part: wrong.expected };
    let wanted = quote_line(&expected);
    let Some(part) = wrong.actual else {
        let first = nearest_line(b"", output, 0, false);
        let state = if first.is_none() { "is empty" } else { "is shorter than the answer" };
        let message = format!("the output {state}: expected {wanted}");
        return explain(message, Some(&expected), first.as_ref());
    };
    let actual = Spot { text: output, part };
    let (line, got) = (actual.line_number(), quote_line(&actual));
    let mut message = match trim_end(&answer[expected.line().end..]) {
        [] => format!("line {line}: the output should end with {wanted}, but ends with {got}"),
        _ => format!("line {line}: expected {wanted}, got {got}; the rest is right"),
    };
    if output.len() <= SEARCHED_BYTES && search::contains(how, answer, output).is_ok() {
        message += "\nthe expected text is there, but other text stands after it or within it";
    }
    explain(message, Some(&expected), Some(&actual))
}

pub fn missing_line(answer: &[u8], output: &[u8], missing: MissingLine) -> Explanation {
    let MissingLine { line, after, is_too_early } = missing;
    let wanted = quote(&answer[line.clone()]);
    let previous = Spot { text: output, part: after..after }.line_number();
    let message = match after {
        0 if trim_end(output).is_empty() => format!("the output is empty: expected {wanted}"),
        0 => format!("the output does not contain {wanted}"),
        _ if is_too_early => format!("the output has {wanted}, but not after line {previous}"),
        _ => format!("the output does not contain {wanted} after line {previous}"),
    };
    let actual = nearest_line(&answer[line.clone()], output, after, true);
    explain(message, Some(&Spot { text: answer, part: line }), actual.as_ref())
}

pub fn no_match_of_answer(answer: &[u8], output: &[u8]) -> Explanation {
    let actual = nearest_line(answer, output, 0, true);
    let state = if actual.is_some() { "does not match" } else { "is empty: expected a match of" };
    let message = format!("the output {state} the pattern {}", quote(answer));
    let expected = Spot { text: answer, part: 0..trim_end(answer).len() };
    explain(message, Some(&expected), actual.as_ref())
}

/// The spots are the first matches of `extract` that differ; `None` stands past a side's last.
pub fn wrong_match(
    pattern: &Pattern,
    output: &[u8],
    expected: Option<Spot>,
    actual: Option<Spot>,
) -> Explanation {
    let text = |spot: &Spot| format!("\"{}\"", clip(&spot.text[spot.part.clone()], COLUMNS));
    let Some(actual) = actual else {
        let line = expected.as_ref().map_or(&[][..], |spot| &spot.text[spot.line()]);
        let wanted = expected.as_ref().map(text).unwrap_or_default();
        let nearest = nearest_line(line, output, 0, true);
        let message = match nearest {
            None => format!("the output is empty: expected {wanted}"),
            Some(_) => format!(
                "the output lacks {wanted}, as in {}\nonly what matches {} is compared",
                expected.as_ref().map(quote_around).unwrap_or_default(),
                pattern.quoted()
            ),
        };
        return explain(message, expected.as_ref(), nearest.as_ref());
    };
    let (line, got) = (actual.line_number(), text(&actual));
    let message = match &expected {
        Some(expected) => format!("line {line}: expected {}, got {got}", text(expected)),
        None => format!("line {line}: the output goes on after the answer ends: got {got}"),
    };
    explain(message, expected.as_ref(), Some(&actual))
}

/// The line from `from` on that shares the most tokens with `wanted`. Of equals, the last or the
/// first.
pub fn nearest_line<'a>(
    wanted: &[u8],
    output: &'a [u8],
    from: usize,
    prefer_last: bool,
) -> Option<Spot<'a>> {
    let tokens = |text: &[u8]| -> HashSet<Vec<u8>> {
        let tokens = text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty());
        tokens.take(SEARCHED_BYTES).map(<[u8]>::to_ascii_lowercase).collect()
    };
    let wanted = tokens(wanted);
    let mut start = output.len() - trim_start(&output[from..]).len();
    let searched = &output[start..output.len().min(start + SEARCHED_BYTES)];
    let mut best: Option<(usize, Range<usize>)> = None;
    for line in searched.split(|&byte| byte == b'\n') {
        let shared = tokens(line).intersection(&wanted).count();
        let is_better = |(most, _): &(usize, _)| shared > *most || shared == *most && prefer_last;
        if !trim_end(line).is_empty() && best.as_ref().is_none_or(is_better) {
            best = Some((shared, start..start + trim_end(line).len()));
        }
        start += line.len() + 1;
    }
    best.map(|(_, part)| Spot { text: output, part })
}

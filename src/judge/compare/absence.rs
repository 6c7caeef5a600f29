//! Explains why an answer was not found in an output. The diff sets the answer's line beside the
//! line of the output where it was most likely meant to be.

use std::collections::HashSet;

use super::Mismatch;
use super::layout::Misplaced;
use super::search::{self, MissingLine, WrongEnding};
use crate::judge::diff::{Spot, diff_of_spots, is_space, trim_end, trim_start};
use crate::model::{Comparison, Difference, Remark};
use crate::support::text::pattern::Pattern;
use crate::support::text::{clip, fitting_end, visible};

const COLUMNS: usize = 60;
/// So much of an output is searched for the line that is most like the missing one.
const SEARCHED_BYTES: usize = 64 << 10;

/// Under `ending`.
pub fn wrong_ending(
    how: &Comparison,
    answer: &[u8],
    output: &[u8],
    wrong: WrongEnding,
) -> Mismatch {
    let answer_spot = Spot { text: answer, part: wrong.expected };
    let expected = quote_line(&answer_spot);
    let Some(part) = wrong.actual else {
        let first_line = filled_lines(output, 0).next();
        let difference = match first_line {
            None => Difference::EmptyOutput { answer_line: None, expected },
            Some(_) => Difference::TooShort { expected },
        };
        return Mismatch::new(difference, diff_of_spots(Some(&answer_spot), first_line.as_ref()));
    };

    let output_spot = Spot { text: output, part };
    let line = output_spot.line_number();
    let got = quote_line(&output_spot);
    let is_last_line = trim_end(&answer[answer_spot.line().end..]).is_empty();
    let difference = if is_last_line {
        Difference::WrongEnding { line, expected, got }
    } else {
        Difference::WrongBeforeEnding { line, expected, got }
    };
    let diff = diff_of_spots(Some(&answer_spot), Some(&output_spot));
    let mut mismatch = Mismatch::new(difference, diff);
    if output.len() <= SEARCHED_BYTES && search::contains(how, answer, output).is_ok() {
        mismatch.remarks.push(Remark::AnswerIsNotLast);
    }
    mismatch
}

/// Under `contains` and `substring`.
pub fn missing_line(answer: &[u8], output: &[u8], missing: MissingLine) -> Mismatch {
    let MissingLine { line, after, is_too_early } = missing;
    let expected = quote(&answer[line.clone()]);
    let after_line = Spot { text: output, part: after..after }.line_number();
    let difference = if trim_end(output).is_empty() {
        Difference::EmptyOutput { answer_line: None, expected }
    } else if after == 0 {
        Difference::NotContained { expected, after_line: None }
    } else if is_too_early {
        Difference::OutOfOrder { expected, after_line }
    } else {
        Difference::NotContained { expected, after_line: Some(after_line) }
    };
    let nearest = nearest_line(&answer[line.clone()], output, after);
    let answer_spot = Spot { text: answer, part: line };
    Mismatch::new(difference, diff_of_spots(Some(&answer_spot), nearest.as_ref()))
}

/// Under `ending` and `contains`.
pub fn wrong_layout(Misplaced { expected, actual }: Misplaced) -> Mismatch {
    let difference = Difference::WrongMatch {
        line: actual.line_number(),
        expected: quote_spot(&expected),
        got: quote_spot(&actual),
    };
    let mut mismatch = Mismatch::new(difference, diff_of_spots(Some(&expected), Some(&actual)));
    mismatch.remarks.push(Remark::LayoutCounts);
    mismatch
}

/// Under `regex`.
pub fn no_match_of_answer(answer: &[u8], output: &[u8]) -> Mismatch {
    let pattern = quote(answer);
    let nearest = nearest_line(answer, output, 0);
    let difference = match nearest {
        Some(_) => Difference::NoMatch { pattern },
        None => Difference::EmptyOutputForPattern { pattern },
    };
    let answer_spot = Spot { text: answer, part: 0..trim_end(answer).len() };
    Mismatch::new(difference, diff_of_spots(Some(&answer_spot), nearest.as_ref()))
}

/// Under `extract`: the output's match differs from the answer's, or the answer has no more.
pub fn wrong_match(expected: Option<&Spot>, actual: &Spot) -> Mismatch {
    let line = actual.line_number();
    let got = quote_spot(actual);
    let difference = match expected {
        Some(expected) => Difference::WrongMatch { line, expected: quote_spot(expected), got },
        None => Difference::GoesOn { line, got },
    };
    Mismatch::new(difference, diff_of_spots(expected, Some(actual)))
}

/// Under `extract`: the output has no match left for this one of the answer's.
pub fn missing_match(pattern: &Pattern, answer_spot: &Spot, output: &[u8]) -> Mismatch {
    let expected = quote_spot(answer_spot);
    let nearest = nearest_line(&answer_spot.text[answer_spot.line()], output, 0);
    let diff = diff_of_spots(Some(answer_spot), nearest.as_ref());
    if nearest.is_none() {
        return Mismatch::new(Difference::EmptyOutput { answer_line: None, expected }, diff);
    }
    let difference = Difference::MissingMatch { expected, context: quote_around(answer_spot) };
    let mut mismatch = Mismatch::new(difference, diff);
    mismatch.remarks.push(Remark::OnlyMatchesCompared { pattern: pattern.quoted() });
    mismatch
}

/// The output's line, from the offset `from` on, that shares the most tokens with `wanted`.
/// If there are several such lines, the last counts.
pub fn nearest_line<'a>(wanted: &[u8], output: &'a [u8], from: usize) -> Option<Spot<'a>> {
    let wanted = lowercase_tokens(wanted);
    filled_lines(output, from).max_by_key(|line| {
        lowercase_tokens(&output[line.part.clone()]).intersection(&wanted).count()
    })
}

/// The lines that are not blank, in the searched part of the output from the offset `from` on.
fn filled_lines(output: &[u8], from: usize) -> impl Iterator<Item = Spot<'_>> {
    let mut start = output.len() - trim_start(&output[from..]).len();
    let searched = &output[start..output.len().min(start + SEARCHED_BYTES)];
    let lines = searched.split(|&byte| byte == b'\n').map(move |line| {
        let part = start..start + trim_end(line).len();
        start += line.len() + 1;
        Spot { text: output, part }
    });
    lines.filter(|line| !line.part.is_empty())
}

fn lowercase_tokens(text: &[u8]) -> HashSet<Vec<u8>> {
    let tokens = text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty());
    tokens.take(SEARCHED_BYTES).map(<[u8]>::to_ascii_lowercase).collect()
}

fn quote(text: &[u8]) -> String {
    clip(trim_start(trim_end(text)), COLUMNS)
}

fn quote_spot(spot: &Spot) -> String {
    clip(&spot.text[spot.part.clone()], COLUMNS)
}

/// The spot's line up to the spot's end, or the whole line if that is short.
fn quote_line(spot: &Spot) -> String {
    let whole = trim_start(trim_end(&spot.text[spot.line()]));
    if fitting_end(whole, COLUMNS) == whole {
        return quote(whole);
    }
    quote_end(&spot.text[spot.line().start..spot.part.end], COLUMNS)
}

/// The spot with the nearest words of its line.
fn quote_around(spot: &Spot) -> String {
    let line = spot.line();
    let before = &spot.text[line.start..spot.part.start];
    let rest = &spot.text[spot.part.start..line.end];
    quote_end(before, COLUMNS / 2) + &clip(trim_end(rest), COLUMNS)
}

/// The end of `text` that fits in `columns`, after a `…` if that is not all.
fn quote_end(text: &[u8], columns: usize) -> String {
    let shown = fitting_end(text, columns);
    let gap = if shown == text { "" } else { "…" };
    format!("{gap}{}", visible(shown))
}

//! Looks for an answer's tokens in an output, for `ending` and `contains`.

use std::ops::Range;

use memchr::memmem::Finder;

use super::edges::is_inside_word;
use crate::judge::diff::{is_space, numbers_match, parse_number, trim_end};
use crate::model::Comparison;

/// The places of the tokens, the last first.
pub fn tokens_backwards(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = trim_end(rest).len();
        let start = rest[..end].iter().rposition(|&byte| is_space(byte)).map_or(0, |at| at + 1);
        rest = &rest[..start];
        (start < end).then_some(start..end)
    })
}

/// The last token of an answer that an output does not end with.
pub struct WrongEnding {
    pub expected: Range<usize>,
    /// `None` if the output has too few tokens.
    pub actual: Option<Range<usize>>,
}

/// Where in the output the answer starts.
pub fn ending(how: &Comparison, answer: &[u8], output: &[u8]) -> Result<usize, WrongEnding> {
    let (mut wanted, mut printed) = (tokens_backwards(answer).peekable(), tokens_backwards(output));
    let mut start = output.len();
    while let Some(expected) = wanted.next() {
        let actual = printed.next();
        let token = &answer[expected.clone()];
        let found = actual.clone().and_then(|Range { start, end }| {
            let is_same = |at: &usize| same_token(how, token, &output[*at..end]);
            if wanted.peek().is_some() {
                return Some(start).filter(is_same);
            }
            // A prompt may stand right before the first token.
            let longest = if how.has_tolerance() { token.len().max(4096) } else { token.len() };
            let mut starts = start.max(end.saturating_sub(longest))..end;
            starts.find(|at| is_same(at) && !is_inside_word(output, *at))
        });
        start = found.ok_or(WrongEnding { expected, actual })?;
    }
    Ok(start)
}

fn same_token(how: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    expected == actual
        || how.ignore_case && expected.eq_ignore_ascii_case(actual)
        || how.has_tolerance() && numbers_match(how, expected, actual)
}

/// The first line of an answer that an output does not contain.
pub struct MissingLine {
    pub line: Range<usize>,
    /// Where in the output the lines before it end.
    pub after: usize,
    /// The output has it, but before that place.
    pub is_too_early: bool,
}

pub fn contains(how: &Comparison, answer: &[u8], output: &[u8]) -> Result<(), MissingLine> {
    let text = squeezed(how, output);
    let (mut start, mut from) = (0, 0);
    for line in answer.split(|&byte| byte == b'\n') {
        let wanted = squeezed(how, line);
        if !wanted.is_empty() {
            from = find(how, &wanted, &text, from).ok_or_else(|| MissingLine {
                line: start..start + line.len(),
                after: unsqueezed(output, &text[..from]),
                is_too_early: from > 0 && find(how, &wanted, &text, 0).is_some(),
            })?;
        }
        start += line.len() + 1;
    }
    Ok(())
}

/// The tokens with one space between them, in lower case if case is ignored.
pub fn squeezed(how: &Comparison, text: &[u8]) -> Vec<u8> {
    let mut all = Vec::with_capacity(text.len());
    add_squeezed(how, text, &mut all);
    all
}

pub fn add_squeezed(how: &Comparison, text: &[u8], all: &mut Vec<u8>) {
    let start = all.len();
    for token in text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty()) {
        if all.len() > start {
            all.push(b' ');
        }
        all.extend_from_slice(token);
    }
    if how.ignore_case {
        all[start..].make_ascii_lowercase();
    }
}

/// Where in `text` this start of its squeezed form ends.
fn unsqueezed(text: &[u8], start: &[u8]) -> usize {
    let solid = start.iter().filter(|&&byte| byte != b' ').count();
    (0..text.len()).filter(|&at| !is_space(text[at])).take(solid).last().map_or(0, |at| at + 1)
}

/// Where the first occurrence from `from` on ends. Both texts are squeezed.
fn find(how: &Comparison, wanted: &[u8], text: &[u8], mut from: usize) -> Option<usize> {
    let finder = (!how.has_tolerance()).then(|| Finder::new(wanted));
    while from < text.len() {
        from += finder.as_ref().map_or(Some(0), |finder| finder.find(&text[from..]))?;
        if !is_inside_word(text, from)
            && let Some(end) = occurrence(how, wanted, text, from)
        {
            return Some(end);
        }
        from += 1;
    }
    None
}

/// Where the occurrence that starts at `at` ends, if there is one.
fn occurrence(how: &Comparison, wanted: &[u8], text: &[u8], mut at: usize) -> Option<usize> {
    let mut tokens = wanted.split(|&byte| byte == b' ').peekable();
    while let Some(token) = tokens.next() {
        let is_last = tokens.peek().is_none();
        let is_end = |end: &usize| match is_last {
            true => !is_inside_word(text, *end),
            false => text.get(*end) == Some(&b' '),
        };
        let as_text = text[at..].starts_with(token).then_some(at + token.len()).filter(is_end);
        let as_number = || {
            parse_number(token).filter(|_| how.has_tolerance())?;
            let is_numeral = |byte: &&u8| b"0123456789+-.eE".contains(byte);
            let length = text[at..].iter().take(4096).take_while(is_numeral).count();
            let end = (at + 1..=at + length).find(is_end)?;
            numbers_match(how, token, &text[at..end]).then_some(end)
        };
        at = as_text.or_else(as_number)? + usize::from(!is_last);
    }
    Some(at)
}

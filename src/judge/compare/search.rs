//! Looks for an answer's tokens in an output, for `ending` and `contains`.

use std::cell::LazyCell;
use std::ops::Range;

use memchr::memmem::Finder;

use super::edges::is_inside_word;
use crate::judge::diff::{is_space, numbers_match, parse_number, same_word, trim_end};
use crate::model::Comparison;

/// No longer stretch of an output is tried as a number.
const LONGEST_NUMBER: usize = 4096;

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

/// If the output ends with the answer's tokens: the offset at which they start.
pub fn ending(how: &Comparison, answer: &[u8], output: &[u8]) -> Result<usize, WrongEnding> {
    let mut wanted = tokens_backwards(answer).peekable();
    let mut printed = tokens_backwards(output);
    let mut start = output.len();
    while let Some(expected) = wanted.next() {
        let Some(actual) = printed.next() else {
            return Err(WrongEnding { expected, actual: None });
        };
        let token = &answer[expected.clone()];
        let is_first_token = wanted.peek().is_none();
        let found = if is_first_token {
            start_after_prompt(how, token, output, actual.clone())
        } else {
            same_word(how, token, &output[actual.clone()]).then_some(actual.start)
        };
        start = found.ok_or(WrongEnding { expected, actual: Some(actual) })?;
    }
    Ok(start)
}

/// Where `token` starts within the output's token `actual`. A prompt may stand right before it,
/// as in `n?3`.
fn start_after_prompt(
    how: &Comparison,
    token: &[u8],
    output: &[u8],
    actual: Range<usize>,
) -> Option<usize> {
    // A letter may take three times as many bytes in its other case.
    let longest_word = if how.ignore_case { 3 * token.len() } else { token.len() };
    let longest = if how.has_tolerance() { longest_word.max(LONGEST_NUMBER) } else { longest_word };
    let earliest = actual.start.max(actual.end.saturating_sub(longest));
    (earliest..actual.end).find(|&start| {
        same_word(how, token, &output[start..actual.end]) && !is_inside_word(output, start)
    })
}

/// The first line of an answer that an output does not contain.
pub struct MissingLine {
    pub line: Range<usize>,
    /// Where in the output the answer's earlier lines end.
    pub after: usize,
    /// The output has the line, but before that place.
    pub is_too_early: bool,
}

/// Checks that each line of the answer occurs in the output, in order.
pub fn contains(how: &Comparison, answer: &[u8], output: &[u8]) -> Result<(), MissingLine> {
    let text = squeezed(how, output);
    let mut line_start = 0;
    let mut found_up_to = 0;
    let mut wanted = Vec::new();
    for line in answer.split(|&byte| byte == b'\n') {
        wanted.clear();
        add_squeezed(how, line, &mut wanted);
        if !wanted.is_empty() {
            let Some(end) = find(how, &wanted, &text, found_up_to) else {
                return Err(MissingLine {
                    line: line_start..line_start + line.len(),
                    after: unsqueezed_length(output, &text[..found_up_to]),
                    is_too_early: found_up_to > 0 && find(how, &wanted, &text, 0).is_some(),
                });
            };
            found_up_to = end;
        }
        line_start += line.len() + 1;
    }
    Ok(())
}

/// The tokens with one space between them, in lower case if case is ignored.
pub fn squeezed(how: &Comparison, text: &[u8]) -> Vec<u8> {
    let mut buffer = Vec::with_capacity(text.len());
    add_squeezed(how, text, &mut buffer);
    buffer
}

/// Appends the [`squeezed`] form of `text` to `buffer`.
pub fn add_squeezed(how: &Comparison, text: &[u8], buffer: &mut Vec<u8>) {
    let start = buffer.len();
    let text = how.folded(text);
    for token in text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty()) {
        if buffer.len() > start {
            buffer.push(b' ');
        }
        buffer.extend_from_slice(token);
    }
}

/// About how many bytes of `text` stand for this start of its squeezed form.
fn unsqueezed_length(text: &[u8], squeezed_start: &[u8]) -> usize {
    let token_bytes = squeezed_start.iter().filter(|&&byte| byte != b' ').count();
    let offsets = (0..text.len()).filter(|&offset| !is_space(text[offset]));
    offsets.take(token_bytes).last().map_or(0, |last| last + 1)
}

/// Where the first occurrence from the offset `from` on ends. Both texts are squeezed.
fn find(how: &Comparison, wanted: &[u8], text: &[u8], mut from: usize) -> Option<usize> {
    // Most lines follow right after the one before, and so need no search.
    let finder = LazyCell::new(|| Finder::new(wanted));
    if text.get(from) == Some(&b' ') {
        from += 1;
    }
    while from < text.len() {
        // A number that is close enough may be spelled in any way, so every offset is then tried.
        if !how.has_tolerance() && !text[from..].starts_with(wanted) {
            from += finder.find(&text[from..])?;
        }
        if !is_inside_word(text, from)
            && let Some(end) = occurrence_end(how, wanted, text, from)
        {
            return Some(end);
        }
        from += 1;
    }
    None
}

/// Where the occurrence that starts at `start` ends, if there is one.
fn occurrence_end(how: &Comparison, wanted: &[u8], text: &[u8], mut start: usize) -> Option<usize> {
    let mut tokens = wanted.split(|&byte| byte == b' ');
    let last = tokens.next_back()?;
    for token in tokens {
        let space = token_end(how, token, text, start, |end| text.get(end) == Some(&b' '))?;
        start = space + 1;
    }
    token_end(how, last, text, start, |end| !is_inside_word(text, end))
}

/// Where `token` ends, if the text has it or a close number from `start` to a place that `may_end`.
fn token_end(
    how: &Comparison,
    token: &[u8],
    text: &[u8],
    start: usize,
    may_end: impl Fn(usize) -> bool,
) -> Option<usize> {
    if text[start..].starts_with(token) && may_end(start + token.len()) {
        return Some(start + token.len());
    }
    if !how.has_tolerance() || parse_number(token).is_none() {
        return None;
    }
    let is_numeral = |byte: &&u8| b"0123456789+-.eE".contains(byte);
    let length = text[start..].iter().take(LONGEST_NUMBER).take_while(is_numeral).count();
    let end = (start + 1..=start + length).find(|&end| may_end(end))?;
    numbers_match(how, token, &text[start..end]).then_some(end)
}

//! Finds the first difference that counts.
//!
//! Every mode skips equal bytes in bulk, and looks closely only where they differ. A scan keeps no
//! state but its cursors, so a kinder one can take over where a stricter one stopped.

use std::io;

use super::cursor::Cursor;
use crate::judge::diff::{is_space, numbers_match};
use crate::model::{CompareMode, Comparison};
use crate::support::text::fold_character;

/// Whether the rest of the streams match. If not, the cursors are left at the difference.
pub fn matches(how: &Comparison, answer: &mut Cursor, output: &mut Cursor) -> io::Result<bool> {
    loop {
        let expected = answer.ahead()?;
        let actual = output.ahead()?;
        if expected.is_empty() && actual.is_empty() {
            return Ok(true);
        }
        let at_hand = expected.len().min(actual.len());
        let same = common_start(&expected[..at_hand], &actual[..at_hand], how.ignore_case);
        answer.advance(same);
        output.advance(same);
        // Only the buffers have ended, and no difference was met.
        if same == at_hand && same > 0 {
            continue;
        }
        if how.ignore_case && !how.folds_only_ascii && pass_letter_case(answer, output)? {
            continue;
        }
        let passed = match how.mode {
            CompareMode::Lines => pass_line_ends(answer, output)?,
            CompareMode::Tokens => pass_layout_or_numbers(how, answer, output)?,
            _ => false,
        };
        if !passed {
            return Ok(false);
        }
    }
}

/// Passes a difference in the case of a letter that is not ASCII.
fn pass_letter_case(answer: &mut Cursor, output: &mut Cursor) -> io::Result<bool> {
    let (Some(expected), Some(actual)) = (answer.peek()?, output.peek()?) else { return Ok(false) };
    if expected.is_ascii() && actual.is_ascii() {
        return Ok(false);
    }
    let answer_difference = answer.offset();
    let output_difference = output.offset();
    // The two letters may start with the same bytes.
    let mut shared = 0;
    if is_continuation(expected) && is_continuation(actual) {
        let behind = answer.behind().iter().rev().zip(output.behind().iter().rev()).take(3);
        let mut same_bytes = behind.take_while(|(one, other)| one == other);
        shared = same_bytes.position(|(&byte, _)| !is_continuation(byte)).map_or(0, |at| at + 1);
    }
    answer.seek(answer_difference - shared as u64)?;
    output.seek(output_difference - shared as u64)?;
    if pass_equal_letters(answer, output)? && answer.offset() > answer_difference {
        return Ok(true);
    }
    answer.seek(answer_difference)?;
    output.seek(output_difference)?;
    Ok(false)
}

/// Reads characters until both sides have folded to the same, as `ß` and `SS` do.
fn pass_equal_letters(answer: &mut Cursor, output: &mut Cursor) -> io::Result<bool> {
    let mut expected = String::new();
    let mut actual = String::new();
    loop {
        let reads_answer = expected.len() <= actual.len();
        let next = if reads_answer { answer.next_character()? } else { output.next_character()? };
        let Some(character) = next else { return Ok(false) };
        let folded = if reads_answer { &mut expected } else { &mut actual };
        *folded += &fold_character(character);
        if expected == actual {
            return Ok(true);
        }
        if !expected.starts_with(&actual) && !actual.starts_with(&expected) {
            return Ok(false);
        }
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// Passes a difference if only space is left of both lines, or of both streams.
fn pass_line_ends(answer: &mut Cursor, output: &mut Cursor) -> io::Result<bool> {
    // Where the cursors are to stand if the difference counts.
    let mut answer_difference = answer.offset();
    let mut output_difference = output.offset();
    let is_blank = |byte| byte != b'\n' && is_space(byte);
    let passed = match (answer.skip_while(is_blank)?, output.skip_while(is_blank)?) {
        (Some(b'\n'), Some(b'\n')) => {
            answer.advance(1);
            output.advance(1);
            true
        }
        (None, None) => true,
        (Some(b'\n'), None) => {
            answer_difference = answer.offset() + 1;
            answer.skip_while(is_space)?.is_none()
        }
        (None, Some(b'\n')) => {
            output_difference = output.offset() + 1;
            output.skip_while(is_space)?.is_none()
        }
        _ => false,
    };
    if !passed {
        answer.seek(answer_difference)?;
        output.seek(output_difference)?;
    }
    Ok(passed)
}

/// Passes a difference in the space between tokens, or between numbers that are close enough.
fn pass_layout_or_numbers(
    how: &Comparison,
    answer: &mut Cursor,
    output: &mut Cursor,
) -> io::Result<bool> {
    let expected = answer.peek()?;
    let actual = output.peek()?;
    let in_tokens = match (is_token_byte(expected), is_token_byte(actual)) {
        (true, true) => true,
        (false, false) => false,
        // One token may be the start of the other, as `1.5` is of `1.50`.
        _ => is_after_token(answer) && is_after_token(output),
    };
    if in_tokens {
        return pass_numbers(how, answer, output);
    }
    let is_at_space = expected.is_some_and(is_space) || actual.is_some_and(is_space);
    if how.space_sensitive || !is_at_space {
        return Ok(false);
    }
    answer.skip_while(is_space)?;
    output.skip_while(is_space)?;
    Ok(true)
}

/// `None` stands for either end of a stream.
fn is_token_byte(byte: Option<u8>) -> bool {
    byte.is_some_and(|byte| !is_space(byte))
}

fn is_after_token(cursor: &Cursor) -> bool {
    is_token_byte(cursor.behind().last().copied())
}

fn pass_numbers(how: &Comparison, answer: &mut Cursor, output: &mut Cursor) -> io::Result<bool> {
    if how.has_tolerance()
        && let Some(expected) = answer.token()?
        && let Some(actual) = output.token()?
        && numbers_match(how, expected.bytes, actual.bytes)
    {
        let answer_rest = expected.bytes_ahead;
        let output_rest = actual.bytes_ahead;
        answer.advance(answer_rest);
        output.advance(output_rest);
        return Ok(true);
    }
    Ok(false)
}

/// How many bytes at the start of two slices of one length are the same.
fn common_start(a: &[u8], b: &[u8], ignore_case: bool) -> usize {
    // After so many bytes without regard to case, the faster exact comparison is tried again.
    const FOLDED_AT_ONCE: usize = 256;
    let mut same = 0;
    loop {
        same += equal_start(&a[same..], &b[same..]);
        if !ignore_case {
            return same;
        }
        let pairs = a[same..].iter().zip(&b[same..]).take(FOLDED_AT_ONCE);
        let folded = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        same += folded;
        if folded < FOLDED_AT_ONCE {
            return same;
        }
    }
}

/// Goes by machine words at first, as differences may come in every line, then by `memcmp`.
fn equal_start(a: &[u8], b: &[u8]) -> usize {
    const NEAR: usize = 128;
    const BLOCK: usize = 1024;
    let near = a.len().min(NEAR);
    let mut same = equal_start_by_words(&a[..near], &b[..near]);
    if same < NEAR {
        return same;
    }
    let blocks = a[NEAR..].chunks_exact(BLOCK).zip(b[NEAR..].chunks_exact(BLOCK));
    same += BLOCK * blocks.take_while(|(a, b)| a == b).count();
    same + equal_start_by_words(&a[same..], &b[same..])
}

/// Compares eight bytes at a time. The lowest bit that differs lies in the first byte that does.
fn equal_start_by_words(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    while let Some(a) = a[same..].first_chunk()
        && let Some(b) = b[same..].first_chunk()
    {
        let differing = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 8;
    }
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

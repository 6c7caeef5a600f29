//! Under `ending` and `contains`, an answer with indented lines is a drawing or a table, so its
//! spaces and line ends count. These checks follow the search that has found its tokens.

use super::search;
use crate::judge::diff::{Spot, is_space, trim_end, trim_start};
use crate::model::Comparison;

/// A line of the answer, and the line of the output that has its tokens in another layout.
pub struct Misplaced<'a> {
    pub expected: Spot<'a>,
    pub actual: Spot<'a>,
}

fn layout_counts(how: &Comparison, answer: &[u8]) -> bool {
    let is_indented = |line: &[u8]| line.starts_with(b" ") || line.starts_with(b"\t");
    let mut lines = answer.split(|&byte| byte == b'\n').map(trim_end);
    how.extract.is_none() && (how.space_sensitive || lines.any(is_indented))
}

/// For an output that ends with the answer's tokens.
pub fn of_ending<'a>(
    how: &Comparison,
    answer: &'a [u8],
    output: &'a [u8],
) -> Option<Misplaced<'a>> {
    if !layout_counts(how, answer) {
        return None;
    }
    let mut wanted = lines(answer).skip_while(|line| line.part.is_empty()).collect::<Vec<_>>();
    let mut printed = lines(output).collect::<Vec<_>>();
    while let (Some(expected), Some(actual)) = (wanted.pop(), printed.pop()) {
        let expected_gaps = gaps(&expected);
        let actual_gaps = gaps(&actual);
        let may_follow_prompt = wanted.is_empty();
        let fits = match actual_gaps.len().checked_sub(expected_gaps.len()) {
            Some(start) if may_follow_prompt => fits_from(&expected_gaps, &actual_gaps, start),
            _ => expected_gaps == actual_gaps,
        };
        if !fits {
            return Some(Misplaced { expected, actual });
        }
    }
    None
}

/// For an output that contains the tokens of each line of the answer.
pub fn of_contained<'a>(
    how: &Comparison,
    answer: &'a [u8],
    output: &'a [u8],
) -> Option<Misplaced<'a>> {
    if !layout_counts(how, answer) {
        return None;
    }
    let mut printed = lines(output);
    for expected in lines(answer).filter(|line| !line.part.is_empty()) {
        let tokens = &answer[expected.part.clone()];
        let has_tokens =
            |line: &Spot| search::contains(how, tokens, &output[line.part.clone()]).is_ok();
        let expected_gaps = gaps(&expected);
        let is_found = printed.by_ref().filter(has_tokens).any(|line| {
            let actual_gaps = gaps(&line);
            (0..actual_gaps.len()).any(|start| fits_from(&expected_gaps, &actual_gaps, start))
        });
        if !is_found {
            let actual = lines(output).find(has_tokens).or_else(|| lines(output).last())?;
            return Some(Misplaced { expected, actual });
        }
    }
    None
}

/// Whether a line has the expected gaps from its token `start` on. A prompt before that token may
/// end in space of its own.
fn fits_from(expected: &[&[u8]], actual: &[&[u8]], start: usize) -> bool {
    let ([indent, later @ ..], [first_gap, rest @ ..]) = (expected, &actual[start..]) else {
        return false;
    };
    let has_indent = if start == 0 { first_gap == indent } else { first_gap.ends_with(indent) };
    has_indent && rest.starts_with(later)
}

/// Without the space at their ends, and without the blank lines at the text's end.
fn lines(text: &[u8]) -> impl Iterator<Item = Spot<'_>> {
    let mut start = 0;
    trim_end(text).split(|&byte| byte == b'\n').map(move |line| {
        let part = start..start + trim_end(line).len();
        start += line.len() + 1;
        Spot { text, part }
    })
}

/// The space before each of the line's tokens.
fn gaps<'a>(line: &Spot<'a>) -> Vec<&'a [u8]> {
    let pieces =
        line.text[line.part.clone()].chunk_by(|&left, &right| is_space(left) || !is_space(right));
    pieces.map(|piece| &piece[..piece.len() - trim_start(piece).len()]).collect()
}

//! The comparisons that leave out a part of the output, such as its prompts. They hold both texts
//! in memory.

use std::borrow::Cow;
use std::io;

use memchr::memmem;

use super::cursor::{Cursor, Open};
use super::search::{self, MissingLine};
use super::streams::compare_streams;
use super::{Mismatch, absence, hint, layout, value};
use crate::judge::diff::{Spot, trim_end, trim_start};
use crate::model::{CompareMode, Comparison, Diff, DiffSide, Remark};
use crate::problem::{Answer, Data};
use crate::support::text::pattern::{LetterCase, Pattern};
use crate::support::text::without_colours;

pub fn compare(how: &Comparison, answer: &Answer, output: &[u8]) -> io::Result<Option<Mismatch>> {
    let output = &*without_ignored_colours(answer, output);
    let Some(mut mismatch) = find_mismatch(how, answer, output)? else { return Ok(None) };
    if how.mode == CompareMode::Value {
        return Ok(Some(mismatch));
    }
    for candidate in hint::candidates_in_memory(how, answer) {
        let kinder = &candidate.comparison;
        let Ok(answer) = Answer::read(kinder, &Data::Bytes(answer.text.clone())) else { continue };
        if find_mismatch(kinder, &answer, output)?.is_none() {
            // The kinder comparison explains more than any other remark does.
            mismatch.remarks.clear();
            mismatch.suggest(candidate.settings);
            break;
        }
    }
    Ok(Some(mismatch))
}

/// Whether the output passes, under any comparison.
pub fn accepts(how: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let Ok(answer) = Answer::read(how, &Data::Bytes(answer.to_vec())) else { return false };
    matches!(find_mismatch(how, &answer, &without_ignored_colours(&answer, output)), Ok(None))
}

fn without_ignored_colours<'a>(answer: &Answer, output: &'a [u8]) -> Cow<'a, [u8]> {
    if answer.keeps_colours { Cow::Borrowed(output) } else { without_colours(output) }
}

fn find_mismatch(how: &Comparison, answer: &Answer, output: &[u8]) -> io::Result<Option<Mismatch>> {
    let wanted = answer.compared();
    let got = &how.extracted(output)[..];
    let mut mismatch = match how.mode {
        CompareMode::Lines | CompareMode::Tokens | CompareMode::Exact => {
            return compare_matches(how, answer, output, got);
        }
        CompareMode::Value => return value::compare(how, answer, got),
        CompareMode::Ending => match search::ending(how, wanted, got) {
            Ok(_) => return Ok(layout::of_ending(how, wanted, got).map(absence::wrong_layout)),
            Err(wrong) => absence::wrong_ending(how, wanted, got, wrong),
        },
        CompareMode::Contains => match search::contains(how, wanted, got) {
            Ok(()) => return Ok(layout::of_contained(how, wanted, got).map(absence::wrong_layout)),
            Err(missing) => absence::missing_line(wanted, got, missing),
        },
        CompareMode::Substring if has_substring(how, wanted, got) => return Ok(None),
        CompareMode::Substring => {
            let line = wanted.len() - trim_start(wanted).len()..trim_end(wanted).len();
            absence::missing_line(wanted, got, MissingLine { line, after: 0, is_too_early: false })
        }
        CompareMode::Regex if matches_pattern(answer, got) => return Ok(None),
        CompareMode::Regex => absence::no_match_of_answer(wanted, got),
    };
    if let Some(pattern) = &how.extract {
        mismatch.remarks.push(Remark::OnlyMatchesShown { pattern: pattern.quoted() });
    }
    Ok(Some(mismatch))
}

fn has_substring(how: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let wanted = trim_start(trim_end(answer));
    memmem::find(&how.folded(output), &how.folded(wanted)).is_some()
}

fn matches_pattern(answer: &Answer, output: &[u8]) -> bool {
    let Some(pattern) = &answer.pattern else { return false };
    pattern.is_match(output) || pattern.is_match(trim_end(output))
}

/// Compares what `extract` took, but shows the difference in the texts that it came from.
fn compare_matches(
    how: &Comparison,
    answer: &Answer,
    output: &[u8],
    extracted: &[u8],
) -> io::Result<Option<Mismatch>> {
    let open_answer: Open = &|| Ok(Box::new(answer.compared()));
    let open_output: Open = &|| Ok(Box::new(extracted));
    let mut answer_cursor = Cursor::new(open_answer)?;
    let mut output_cursor = Cursor::new(open_output)?;
    let Some(mut mismatch) = compare_streams(how, &mut answer_cursor, &mut output_cursor)? else {
        return Ok(None);
    };
    // Only the caller can tell whether a kinder comparison would extract the same matches.
    mismatch.doubt = None;
    let Some(pattern) = &how.extract else { return Ok(Some(mismatch)) };

    let expected = first_changed_line(&mismatch.diff, DiffSide::Expected)
        .and_then(|line| match_on_line(how, pattern, &answer.text, line));
    let actual = first_changed_line(&mismatch.diff, DiffSide::Actual)
        .and_then(|line| match_on_line(how, pattern, output, line));
    Ok(Some(match (expected, actual) {
        (expected, Some(actual)) => absence::wrong_match(expected.as_ref(), &actual),
        (Some(expected), None) => absence::missing_match(pattern, &expected, output),
        (None, None) => mismatch,
    }))
}

fn first_changed_line(diff: &Diff, side: DiffSide) -> Option<u64> {
    let mut own_lines = diff.lines.iter().filter(|line| line.side == side);
    let changed = own_lines.find(|line| line.spans.iter().any(|span| span.changed))?;
    Some(changed.number)
}

/// The match in `text` that `extract` puts on this line of its result.
fn match_on_line<'a>(
    how: &Comparison,
    pattern: &Pattern,
    text: &'a [u8],
    line: u64,
) -> Option<Spot<'a>> {
    let mut lines_passed = 0;
    for part in pattern.find_all(text, LetterCase::ignored_if(how.ignore_case)) {
        lines_passed += 1 + memchr::memchr_iter(b'\n', &text[part.clone()]).count() as u64;
        if lines_passed >= line {
            return Some(Spot { text, part });
        }
    }
    None
}

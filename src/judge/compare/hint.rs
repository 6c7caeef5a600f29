//! Finds the likely cause of a difference. A kinder comparison is suggested only once it has run
//! to the end and accepted the output.

use std::io;

use super::cursor::Cursor;
use super::{layout, scan, search};
use crate::judge::diff::{Window, is_space, parse_number, trim_end, trim_start};
use crate::model::{CompareMode, Comparison, KinderComparison};
use crate::problem::Answer;
use crate::support::text::clip;

const SUGGESTED_TOLERANCES: [f64; 3] = [1e-6, 1e-4, 1e-3];
const PROMPT_COLUMNS: usize = 40;
/// What ends a prompt.
pub const PROMPT_MARKS: &[u8] = b":?>=";

/// A kinder comparison that is worth trying.
pub struct Candidate {
    pub comparison: Comparison,
    /// The settings that the teacher would change to get it.
    pub settings: KinderComparison,
}

impl Candidate {
    fn ignoring_case(how: &Comparison) -> Self {
        let comparison = Comparison { ignore_case: true, ..how.clone() };
        Self { comparison, settings: KinderComparison::IGNORE_CASE }
    }

    fn with_tolerances(how: &Comparison) -> [Self; 3] {
        SUGGESTED_TOLERANCES.map(|tolerance| Self {
            comparison: how.clone().with_tolerance(tolerance),
            settings: KinderComparison::tolerance(tolerance),
        })
    }
}

/// The kinder comparisons to try on two streams with this first difference, the strictest first.
pub fn stream_candidates(how: &Comparison, expected: &Window, actual: &Window) -> Vec<Candidate> {
    let tokens = Comparison { mode: CompareMode::Tokens, space_sensitive: false, ..how.clone() };
    let mut candidates = Vec::new();
    if how.mode == CompareMode::Exact {
        candidates.push(Candidate {
            comparison: Comparison { mode: CompareMode::Lines, ..how.clone() },
            settings: KinderComparison::mode(CompareMode::Lines),
        });
    }
    if !how.ignores_layout() {
        candidates.push(Candidate {
            comparison: tokens.clone(),
            settings: KinderComparison::mode(CompareMode::Tokens),
        });
    }
    if !how.ignore_case {
        candidates.push(Candidate::ignoring_case(how));
    }
    if !how.ignore_case && !how.ignores_layout() {
        candidates.push(Candidate {
            comparison: Comparison { ignore_case: true, ..tokens.clone() },
            settings: KinderComparison::mode(CompareMode::Tokens).ignoring_case(),
        });
    }
    if !how.has_tolerance() && are_fractions(expected, actual) {
        candidates.extend(Candidate::with_tolerances(&tokens));
    }
    candidates
}

/// As [`stream_candidates`], where the answer is in memory.
pub fn candidates_in_memory(how: &Comparison, answer: &Answer) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let may_be_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    if !how.ignore_case && answer.text.iter().any(may_be_letter) {
        candidates.push(Candidate::ignoring_case(how));
    }
    let takes_tolerance = how.mode.compares_tokens() || how.mode == CompareMode::Lines;
    if takes_tolerance && !how.has_tolerance() && has_only_fractions(answer.compared()) {
        candidates.extend(Candidate::with_tolerances(how));
    }
    candidates
}

/// The first candidate under which the rest of the streams match. The cursors are at the difference.
pub fn first_that_accepts(
    candidates: &[Candidate],
    answer: &mut Cursor,
    output: &mut Cursor,
) -> io::Result<Option<KinderComparison>> {
    let answer_offset = answer.offset();
    let output_offset = output.offset();
    for candidate in candidates {
        answer.seek(answer_offset)?;
        output.seek(output_offset)?;
        if scan::matches(&candidate.comparison, answer, output)? {
            return Ok(Some(candidate.settings));
        }
    }
    Ok(None)
}

/// Quotes text such as `n: ` that stands before what was expected.
pub fn prompt(expected: &Window, actual: &Window) -> Option<String> {
    let wanted = trim_end(&expected.bytes[expected.token().start..expected.line_range().end]);
    if wanted.is_empty() {
        return None;
    }
    let printed = &actual.bytes[actual.token().start..];
    let line_length = actual.line_range().end - actual.token().start;
    let mut end = (1..=line_length).find(|&end| {
        PROMPT_MARKS.contains(&printed[end - 1]) && starts_with_tokens(&printed[end..], wanted)
    })?;
    if printed.get(end) == Some(&b' ') {
        end += 1;
    }
    Some(clip(&printed[..end], PROMPT_COLUMNS))
}

/// Whether `text` starts with `wanted`, after any space, and has the end of a token there.
fn starts_with_tokens(text: &[u8], wanted: &[u8]) -> bool {
    let Some(rest) = trim_start(text).strip_prefix(wanted) else { return false };
    rest.first().is_none_or(|&byte| is_space(byte))
}

/// Suggests `ending` if that accepts the output, and passes over only a prompt or a label.
pub fn only_prompts(how: &Comparison, answer: &[u8], output: &[u8]) -> Option<KinderComparison> {
    let laid_out = answer;
    let answer = trim_start(answer);
    if answer.is_empty() {
        return None;
    }
    let ending = KinderComparison::mode(CompareMode::Ending);
    for settings in [ending, ending.ignoring_case()] {
        let ignore_case = how.ignore_case || settings.ignore_case;
        let kinder = Comparison { mode: CompareMode::Ending, ignore_case, ..how.clone() };
        if let Ok(start) = search::ending(&kinder, answer, output)
            && layout::of_ending(&kinder, laid_out, output).is_none()
            && is_prompt(&String::from_utf8_lossy(&output[..start]), answer)
        {
            return Some(settings);
        }
    }
    None
}

/// Whether the text `before` an answer is a prompt or a label. `1 2` before `3`, `NO` before `YES`
/// and `7 is not` before `prime` are neither: they are further results.
fn is_prompt(before: &str, answer: &[u8]) -> bool {
    let last_line = before.trim_end().lines().last().unwrap_or_default();
    if last_line.ends_with([':', '?', '>', '=', '：', '？']) {
        return true;
    }
    let words = last_line.split_whitespace().filter(|token| token.contains(char::is_alphabetic));
    let is_sentence = words.count() >= 2 && !last_line.ends_with(|c: char| c.is_ascii_digit());
    let is_own_line = before[before.trim_end().len()..].contains('\n');
    let answer_is_number = matches!(answer, [b'0'..=b'9' | b'-', ..]);
    is_sentence && (is_own_line || answer_is_number)
}

/// Whether both tokens at the difference are numbers, and one has a fraction or an exponent.
/// Two integers that differ are wrong, however large they are.
fn are_fractions(expected: &Window, actual: &Window) -> bool {
    let wanted = &expected.bytes[expected.token()];
    let got = &actual.bytes[actual.token()];
    let are_numbers = parse_number(wanted).is_some() && parse_number(got).is_some();
    are_numbers && (is_fraction(wanted) || is_fraction(got))
}

/// A point at the very end is a full stop, as in `42.`.
fn is_fraction(number: &[u8]) -> bool {
    let Some((_last, rest)) = number.split_last() else { return false };
    rest.iter().any(|byte| b".eE".contains(byte))
}

/// Whether the answer has numbers, and each has a decimal point.
fn has_only_fractions(answer: &[u8]) -> bool {
    let tokens = answer.split(|&byte| is_space(byte));
    let mut numbers = tokens.filter(|token| parse_number(token).is_some()).peekable();
    numbers.peek().is_some() && numbers.all(|number| number.contains(&b'.'))
}

//! Names the likely cause of a difference. A hint that a flag would accept the output is given
//! only once that comparison has run to the end.

use std::io;

use super::cursor::Cursor;
use super::{scan, search};
use crate::judge::diff::{Window, is_space, parse_number, trim_end, trim_start};
use crate::model::{CompareMode, Comparison, Doubt, DoubtCause, KinderComparison};
use crate::support::text::clip;

const SUGGESTED_TOLERANCES: [f64; 3] = [1e-6, 1e-4, 1e-3];
const PROMPT_COLUMNS: usize = 40;

/// Quotes text such as `n: ` that stands before what was expected.
pub fn prompt(expected: &Window, actual: &Window) -> Option<String> {
    let wanted = trim_end(&expected.bytes[expected.token().start..expected.line_range().end]);
    let printed = &actual.bytes[actual.token().start..];
    let line_length = actual.line_range().end - actual.token().start;
    let is_followed_by_answer = |end: &usize| {
        let rest = trim_start(&printed[*end..]).strip_prefix(wanted);
        rest.is_some_and(|rest| rest.first().is_none_or(|&byte| is_space(byte)))
    };
    let mut ends = (1..=line_length).filter(|end| b":?>=".contains(&printed[end - 1]));
    let end = ends.find(is_followed_by_answer).filter(|_| !wanted.is_empty())?;
    let end = end + usize::from(printed.get(end) == Some(&b' '));
    Some(clip(&printed[..end], PROMPT_COLUMNS))
}

/// Names the flag under which the output would be accepted. The cursors are at the difference.
pub fn looser_comparison(
    how: &Comparison,
    windows: (&Window, &Window),
    answer: &mut Cursor,
    output: &mut Cursor,
) -> io::Result<Option<Doubt>> {
    let difference = (answer.offset(), output.offset());
    for (looser, hint) in candidates(how, windows) {
        answer.seek(difference.0)?;
        output.seek(difference.1)?;
        if scan::matches(&looser, answer, output)? {
            return Ok(Some(hint));
        }
    }
    Ok(None)
}

/// The strictest comes first.
fn candidates(how: &Comparison, windows: (&Window, &Window)) -> Vec<(Comparison, Doubt)> {
    let tokens = Comparison { mode: CompareMode::Tokens, space_sensitive: false, ..how.clone() };
    let mut candidates = Vec::new();
    let mut add = |looser, kinder| candidates.push((looser, doubt(kinder)));
    if how.mode == CompareMode::Exact {
        let lines = Comparison { mode: CompareMode::Lines, ..how.clone() };
        add(lines, KinderComparison::mode(CompareMode::Lines));
    }
    if !how.ignores_layout() {
        add(tokens.clone(), KinderComparison::mode(CompareMode::Tokens));
    }
    if !how.ignore_case {
        add(Comparison { ignore_case: true, ..how.clone() }, KinderComparison::IGNORE_CASE);
    }
    if !how.ignore_case && !how.ignores_layout() {
        let looser = Comparison { ignore_case: true, ..tokens.clone() };
        add(looser, KinderComparison::mode(CompareMode::Tokens).ignoring_case());
    }
    if !how.has_tolerance() && are_fractions(windows) {
        for tolerance in SUGGESTED_TOLERANCES {
            let (absolute_tolerance, relative_tolerance) = (Some(tolerance), Some(tolerance));
            let looser = Comparison { absolute_tolerance, relative_tolerance, ..tokens.clone() };
            add(looser, KinderComparison::tolerance(tolerance));
        }
    }
    candidates
}

/// As [`candidates`], where the answer is in memory.
pub fn candidates_in_memory(how: &Comparison, answer: &[u8]) -> Vec<(Comparison, Doubt)> {
    let mut candidates = Vec::new();
    if !how.ignore_case {
        let looser = Comparison { ignore_case: true, ..how.clone() };
        candidates.push((looser, doubt(KinderComparison::IGNORE_CASE)));
    }
    let numbers = answer.split(|&byte| is_space(byte)).filter(|it| parse_number(it).is_some());
    let all_are_fractions = numbers.map(|it| it.contains(&b'.')).reduce(|all, it| all && it);
    let takes_tolerance = how.mode.compares_tokens() || how.mode == CompareMode::Lines;
    if takes_tolerance && !how.has_tolerance() && all_are_fractions == Some(true) {
        for tolerance in SUGGESTED_TOLERANCES {
            let looser = how.clone().with_tolerance(tolerance);
            candidates.push((looser, doubt(KinderComparison::tolerance(tolerance))));
        }
    }
    candidates
}

/// A doubt if `ending` accepts the output, and what it passes over reads as a prompt or a label.
pub fn only_prompts(how: &Comparison, answer: &[u8], output: &[u8]) -> Option<Doubt> {
    let answer = Some(trim_start(answer)).filter(|answer| !answer.is_empty())?;
    let ending = KinderComparison::mode(CompareMode::Ending);
    for kinder in [ending, ending.ignoring_case()] {
        let ignore_case = how.ignore_case || kinder.ignore_case;
        let looser = Comparison { mode: CompareMode::Ending, ignore_case, ..how.clone() };
        if let Ok(start) = search::ending(&looser, answer, output)
            && is_prompt(&String::from_utf8_lossy(&output[..start]), answer)
        {
            return Some(doubt(kinder));
        }
    }
    None
}

fn doubt(kinder: KinderComparison) -> Doubt {
    DoubtCause::StrictComparison(kinder).into()
}

/// Not so `1 2` before `3`, `NO` before `YES`, or `7 is not` before `prime`: those are more results.
fn is_prompt(before: &str, answer: &[u8]) -> bool {
    let last_line = before.trim_end().lines().last().unwrap_or_default();
    let is_word = |token: &&str| token.contains(char::is_alphabetic);
    let words = last_line.split_whitespace().filter(is_word).count();
    let is_own_line = before[before.trim_end().len()..].contains('\n');
    let ends_in_number = last_line.ends_with(|c: char| c.is_ascii_digit());
    let labels_number = !is_own_line && matches!(answer, [b'0'..=b'9' | b'-', ..]);
    last_line.ends_with([':', '?', '>', '=', '：', '？'])
        || words >= 2 && !ends_in_number && (is_own_line || labels_number)
}

/// Two integers that differ are wrong, however large they are. So is one with a full stop after it.
fn are_fractions((expected, actual): (&Window, &Window)) -> bool {
    let tokens = [expected, actual].map(|window| &window.bytes[window.token()]);
    tokens.iter().all(|token| parse_number(token).is_some())
        && tokens.iter().any(|token| token.windows(2).any(|pair| b".eE".contains(&pair[0])))
}

//! Names the likely cause of a difference. A hint that a flag would accept the output is given
//! only once that comparison has run to the end.

use std::io;

use super::cursor::Cursor;
use super::scan;
use crate::judge::diff::{Window, is_space, parse_number, trim_end, trim_start};
use crate::model::{CompareMode, Comparison, Doubt, DoubtKind};
use crate::support::text::clip;

const SUGGESTED_TOLERANCES: [f64; 3] = [1e-6, 1e-4, 1e-3];
const PROMPT_COLUMNS: usize = 40;

/// Points out text such as `n: ` that stands before what was expected.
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
    Some(format!(
        "\"{}\" comes before the expected text: leave prompts out, or print them to standard error",
        clip(&printed[..end], PROMPT_COLUMNS)
    ))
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
    let tokens = Comparison { mode: CompareMode::Tokens, space_sensitive: false, ..*how };
    let mut candidates = Vec::new();
    let mut add = |looser, cause: &str, flags: &str| {
        candidates.push((looser, Doubt::new(DoubtKind::Comparison, cause, flags)));
    };
    if how.mode == CompareMode::Exact {
        let lines = Comparison { mode: CompareMode::Lines, ..*how };
        add(lines, "only line ends or trailing space differ", "--compare lines");
    }
    if !how.ignores_layout() {
        add(tokens, "only the layout differs", "--compare tokens");
    }
    if !how.ignore_case {
        add(Comparison { ignore_case: true, ..*how }, "only letter case differs", "--ignore-case");
    }
    if !how.ignore_case && !how.ignores_layout() {
        let looser = Comparison { ignore_case: true, ..tokens };
        add(looser, "only the layout and letter case differ", "--compare tokens --ignore-case");
    }
    if !how.has_tolerance() && are_fractions(windows) {
        for tolerance in SUGGESTED_TOLERANCES {
            let (absolute_tolerance, relative_tolerance) = (Some(tolerance), Some(tolerance));
            let looser = Comparison { absolute_tolerance, relative_tolerance, ..tokens };
            add(looser, "the numbers are close", &format!("--float-tolerance {tolerance:e}"));
        }
    }
    candidates
}

/// Two integers that differ are wrong, however large they are.
fn are_fractions((expected, actual): (&Window, &Window)) -> bool {
    let tokens = [expected, actual].map(|window| &window.bytes[window.token()]);
    tokens.iter().all(|token| parse_number(token).is_some())
        && tokens.iter().any(|token| token.iter().any(|byte| b".eE".contains(byte)))
}

//! Reads an objective's value from what a checker or a program printed, and adds the values up.

use std::fs::File;
use std::io::{self, Seek};

use crate::judge::verdict::ruling::Ruling;
use crate::model::{
    CaseResult, JudgeFault, ObjectiveMatch, ObjectiveValue, SubmissionResult, Verdict,
};
use crate::problem::{Objective, Problem};
use crate::sandbox::Captured;
use crate::support::files::read_at_most;
use crate::support::text::clip;
use crate::support::text::pattern::LetterCase;
use crate::support::units::ByteSize;

/// Larger values could not be added up.
const LARGEST: f64 = 1e300;
const QUOTED_COLUMNS: usize = 40;
/// So much of the start of standard error is kept, where a value may be in it.
pub const SEARCHED_STDERR: ByteSize = ByteSize::mib(16);

/// What the problem's pattern finds in the first of `files` where it matches, or else in `stderr`.
pub fn find<'f>(
    problem: &Problem,
    files: impl IntoIterator<Item = &'f File>,
    stderr: &Captured,
) -> io::Result<Option<String>> {
    let Some(objective) = &problem.objective else { return Ok(None) };
    for mut file in files {
        file.rewind()?;
        if let Some(found) = in_text(objective, &read_at_most(file, u64::MAX)?) {
            return Ok(Some(found));
        }
    }
    Ok(in_stderr(objective, stderr))
}

/// The last match, since a solver may print each improvement as it finds it.
fn in_text(objective: &Objective, text: &[u8]) -> Option<String> {
    // A line may end in CRLF, or in the CR of a progress display.
    let text: Vec<_> = text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    let found = objective.pattern.find_all(&text, LetterCase::Matters).last()?;
    Some(String::from_utf8_lossy(text[found].trim_ascii()).into_owned())
}

/// The objective's value in standard error, of which only the start and the end are kept.
fn in_stderr(objective: &Objective, said: &Captured) -> Option<String> {
    let Captured { head, tail, total_bytes } = said;
    if *total_bytes == (head.len() + tail.len()) as u64 {
        return in_text(objective, &[&head[..], tail].concat());
    }
    // A line that is cut may hold a part of a number.
    let tail = &tail[memchr::memchr(b'\n', tail).unwrap_or(tail.len())..];
    // A match at the start is no use, since the last may lie in the part that is lost.
    in_text(objective, tail)
}

/// The value of a run, if its problem has an objective. One that passes without a value becomes a `JE`.
pub fn value(problem: &Problem, ruling: &mut Ruling) -> Option<ObjectiveValue> {
    let objective = problem.objective.as_ref()?;
    if ruling.verdict != Verdict::Accepted {
        return Some(ObjectiveValue(None));
    }
    let number = match &ruling.objective {
        Some(text) => parse_value(text),
        None if problem.check.programs().is_empty() => Err(ObjectiveMatch::NothingFromProgram),
        None => Err(ObjectiveMatch::NothingFromChecker),
    };
    match number {
        Ok(number) => Some(ObjectiveValue(Some(number))),
        Err(found) => {
            let fault = JudgeFault::NoObjectiveValue { pattern: objective.pattern.quoted(), found };
            *ruling = Ruling::judge_error(fault).and(ruling.cause.clone());
            Some(ObjectiveValue(None))
        }
    }
}

fn parse_value(text: &str) -> Result<f64, ObjectiveMatch> {
    match text.parse::<f64>() {
        // Adding zero turns -0 into 0.
        Ok(number) if number.abs() <= LARGEST => Ok(number + 0.0),
        _ => Err(ObjectiveMatch::NotANumber(clip(text.as_bytes(), QUOTED_COLUMNS))),
    }
}

/// Gives each case a value or the lack of one, and the result their sum if none lacks it.
pub fn add_up(result: &mut SubmissionResult) {
    for case in &mut result.cases {
        case.objective.get_or_insert_default();
    }
    let values: Vec<_> = result.cases.iter().filter_map(CaseResult::value).collect();
    let is_complete = !values.is_empty() && values.len() == result.cases.len();
    result.objective = Some(ObjectiveValue(is_complete.then(|| ObjectiveValue::sum(values))));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Direction;

    fn objective(pattern: &str) -> Objective {
        let pattern = pattern.to_owned().try_into().unwrap();
        Objective { direction: Direction::Max, pattern, total: Default::default() }
    }

    fn read(pattern: &str, text: &str) -> Result<f64, String> {
        let found = in_text(&objective(pattern), text.as_bytes()).unwrap();
        parse_value(&found).map_err(|fault| fault.to_string())
    }

    #[test]
    fn the_last_match_is_the_value() {
        assert_eq!(read(r"Score = (\S+)", "Score = 1\r\nScore = -2.5e3\r\nbye"), Ok(-2500.0));
        assert_eq!(read(r"^\d+$", "12\r\n7\r\nstep 9\r\n"), Ok(7.0));
        assert_eq!(read(r"cost (\d+)|(\d+) moves", "cost 3\n4 moves"), Ok(4.0));
    }

    #[test]
    fn what_is_no_finite_number_is_no_value() {
        for text in ["nan", "inf", "1e999", "1,234", "12ms"] {
            let fault = read(r"= (\S+)", &format!("= 5\n= {text}")).unwrap_err();
            assert!(fault.contains(&format!("finds `{text}`")), "{fault}");
        }
    }

    #[test]
    fn a_long_standard_error_gives_no_cut_number_and_no_early_one() {
        let found = |head: &str, tail: &str| {
            let said = Captured { head: head.into(), tail: tail.into(), total_bytes: 1 << 20 };
            in_stderr(&objective(r"\d+"), &said)
        };
        assert_eq!(found("1\n2\n3", "4\n56\n").as_deref(), Some("56"));
        assert_eq!(found("7\nlog 1", "0\nlog\n"), None);
        assert_eq!(found("1\n2\n3", "4\nlog\n"), None);
    }
}

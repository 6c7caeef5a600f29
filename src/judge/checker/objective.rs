//! Reads an objective's value from what a checker or a program printed, and adds the values up.

use std::fs::File;
use std::io::{self, Seek};

use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, JudgeFault, ObjectiveMatch, ObjectiveValue, SubmissionResult, Verdict};
use crate::problem::{Objective, Problem};
use crate::sandbox::Captured;
use crate::support::files::read_at_most;
use crate::support::text::clip;

/// Larger values could not be added up.
const LARGEST: f64 = 1e300;

/// What the problem's pattern finds in the first of `files` where it matches, or else in `stderr`.
pub fn find<'f>(
    problem: &Problem,
    files: impl IntoIterator<Item = &'f File>,
    stderr: &Captured,
) -> io::Result<Option<String>> {
    let Some(objective) = &problem.objective else { return Ok(None) };
    for mut file in files {
        file.rewind()?;
        if let found @ Some(_) = in_text(objective, &read_at_most(file, u64::MAX)?) {
            return Ok(found);
        }
    }
    Ok(in_stderr(objective, stderr))
}

/// The last match, since a solver may print each improvement as it finds it.
fn in_text(objective: &Objective, text: &[u8]) -> Option<String> {
    // A line may end in CRLF, or in the CR of a progress display.
    let text: Vec<_> = text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    let found = objective.pattern.find_all(&text, false).last()?;
    Some(String::from_utf8_lossy(text[found].trim_ascii()).into_owned())
}

/// Of standard error, only the start and the end are kept.
fn in_stderr(objective: &Objective, said: &Captured) -> Option<String> {
    let Captured { head, tail, total_bytes } = said;
    if *total_bytes == (head.len() + tail.len()) as u64 {
        return in_text(objective, &[&head[..], tail].concat());
    }
    // A line that is cut may hold a part of a number.
    let head = &head[..memchr::memrchr(b'\n', head).unwrap_or(0)];
    let tail = &tail[memchr::memchr(b'\n', tail).unwrap_or(tail.len())..];
    // Several matches at the start may go on in the part that is lost.
    let is_single = objective.pattern.find_all(head, false).count() == 1;
    in_text(objective, tail).or_else(|| in_text(objective, head).filter(|_| is_single))
}

/// The value of a run, if its problem has an objective. One that passes without a value becomes a `JE`.
pub fn value(problem: &Problem, ruling: &mut Ruling) -> Option<ObjectiveValue> {
    Some(read(problem.objective.as_ref()?, ruling, !problem.check.programs().is_empty()))
}

fn read(objective: &Objective, ruling: &mut Ruling, has_checker: bool) -> ObjectiveValue {
    if ruling.verdict != Verdict::Accepted {
        return ObjectiveValue(None);
    }
    let number = ruling.objective.as_ref().and_then(|text| text.parse::<f64>().ok());
    if let Some(number) = number.filter(|number| number.abs() <= LARGEST) {
        return ObjectiveValue(Some(number + 0.0));
    }
    let pattern = objective.pattern.quoted();
    let found = match &ruling.objective {
        Some(text) => ObjectiveMatch::NotANumber(clip(text.as_bytes(), 40)),
        None if has_checker => ObjectiveMatch::NothingFromChecker,
        None => ObjectiveMatch::NothingFromProgram,
    };
    let said = std::mem::replace(&mut ruling.cause, Cause::None);
    *ruling = Ruling::judge_error(JudgeFault::NoObjectiveValue { pattern, found }).and(said);
    ObjectiveValue(None)
}

/// Gives each case a value or the lack of one, and the result their sum.
pub fn add_up(result: &mut SubmissionResult) {
    let values = result.cases.iter_mut().map(|case| case.objective.get_or_insert_default().0);
    let values: Vec<_> = values.collect();
    let all = values.into_iter().collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
    result.objective = Some(ObjectiveValue(all.map(ObjectiveValue::sum)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Direction;

    fn objective(pattern: &str) -> Objective {
        Objective { direction: Direction::Max, pattern: pattern.to_owned().try_into().unwrap() }
    }

    fn read(pattern: &str, text: &str) -> Result<f64, String> {
        let objective = objective(pattern);
        let found = in_text(&objective, text.as_bytes());
        let mut ruling = Ruling { objective: found, ..Ruling::accepted() };
        super::read(&objective, &mut ruling, false).0.ok_or(ruling.cause.to_string())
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
        assert_eq!(found("7\nlog 1", "0\nlog\n").as_deref(), Some("7"));
        assert_eq!(found("1\n2\n3", "4\nlog\n"), None);
    }
}

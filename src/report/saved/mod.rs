//! Reads a saved JSON report back.

mod crashes;

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, de};
use serde_json::error::Category;

use crate::model::{
    Class, CompareMode, DoubtKind, FORMAT_VERSION, KinderComparison, Report, Student,
};
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::{clip, open_clean};

/// The report's name in a grades folder.
pub const RESULTS: &str = "results.json";

/// So much of a file is read to see whether it is JSON at all.
const PEEKED_BYTES: u64 = 4096;

pub struct SavedReport {
    pub path: PathBuf,
    pub report: Report,
}

/// The one field that every version of the format has.
#[derive(Deserialize)]
struct Heading {
    format_version: u64,
}

impl SavedReport {
    /// `path` is the report, or a grades folder.
    pub fn read(path: &Path) -> Result<Self> {
        let path = locate(path)?;
        let json = read_json(&path)?;
        let parsed = parse(&path, &json);
        // Another version of the format explains an error best, but takes a second pass to find.
        if !parsed.as_ref().is_ok_and(|report| report.format_version == FORMAT_VERSION) {
            check_format_version(&path, &json)?;
        }
        let mut report = parsed?;
        restore_kinder_comparisons(&mut report);
        crashes::restore_crashes(&mut report);
        Ok(Self { path, report })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(&self.path, cause)
    }
}

/// The report's file: `path` itself, or the one in that grades folder.
fn locate(path: &Path) -> Result<PathBuf> {
    let results = path.join(RESULTS);
    if results.is_file() {
        return Ok(results);
    }
    if path.is_dir() {
        return Err(Error::file(path, format!("is a folder, and holds no {RESULTS}"))
            .fix("name the JSON reports themselves"));
    }
    Ok(path.to_owned())
}

/// Looks at the file's start first, so that a huge file of another kind is refused at once.
fn read_json(path: &Path) -> Result<Vec<u8>> {
    let mut stream = open_clean(path).at(path)?;
    let mut json = Vec::new();
    stream.by_ref().take(PEEKED_BYTES).read_to_end(&mut json).at(path)?;
    match json.trim_ascii_start().first() {
        Some(b'{') => {}
        Some(_) => return Err(not_a_report(path, "is not a JSON report")),
        None => return Err(not_a_report(path, "is empty")),
    }
    stream.read_to_end(&mut json).at(path)?;
    Ok(json)
}

fn check_format_version(path: &Path, json: &[u8]) -> Result<()> {
    let version = match serde_json::from_slice::<Heading>(json) {
        Err(error) if error.classify() != Category::Data => return Err(damaged(path, &error)),
        Err(_) | Ok(Heading { format_version: 0 }) => {
            return Err(not_a_report(path, "is not ojudge's: it has no valid format_version"));
        }
        Ok(heading) => heading.format_version,
    };
    if version > FORMAT_VERSION.into() {
        let cause = format!(
            "its format_version is {version}, which is newer than the {FORMAT_VERSION} that this ojudge reads"
        );
        return Err(Error::file(path, cause).fix("upgrade ojudge"));
    }
    Ok(())
}

fn parse(path: &Path, json: &[u8]) -> Result<Report> {
    let report = serde_json::from_slice(json).map_err(|error| damaged(path, &error))?;
    if !has_every_students_results(&report) {
        let error = de::Error::custom("its students and its results do not match");
        return Err(damaged(path, &error));
    }
    Ok(report)
}

fn not_a_report(path: &Path, cause: &str) -> Error {
    Error::file(path, cause).fix("name a file written by --report json=FILE")
}

fn damaged(path: &Path, error: &serde_json::Error) -> Error {
    let state = if error.is_eof() { "cut short" } else { "damaged" };
    let cause = clip(error.to_string().as_bytes(), 300);
    Error::file(path, format!("the report is {state}: {cause}"))
        .fix("copy it again, or repeat the run that wrote it")
}

/// Renderers rely on one result and one mark for each student and problem, in order.
fn has_every_students_results(report: &Report) -> bool {
    let Some(Class { students, .. }) = &report.class else { return true };
    let ids = || report.problems.iter().map(|problem| &problem.id);
    let expected = students.iter().flat_map(|student| ids().map(|id| (Some(&student.id), id)));
    let found = report.results.iter().map(|result| (result.student.as_ref(), &result.problem));
    let is_marked = |student: &Student| student.marks.iter().map(|mark| &mark.problem).eq(ids());
    found.eq(expected) && students.iter().all(is_marked)
}

/// Older reports hold a case's kinder comparison only as the flags in its doubt's `remedy`.
fn restore_kinder_comparisons(report: &mut Report) {
    let cases = report.results.iter_mut().flat_map(|result| &mut result.cases);
    for doubt in cases.filter_map(|case| case.doubt.as_mut()) {
        if doubt.kind == DoubtKind::Comparison && doubt.kinder_comparison.is_none() {
            doubt.kinder_comparison = released_kinder_comparison(&doubt.remedy);
        }
    }
}

/// The comparison that a released report's remedy suggests. The list of remedies never grows.
fn released_kinder_comparison(remedy: &str) -> Option<KinderComparison> {
    let tokens = KinderComparison::mode(CompareMode::Tokens);
    let ending = KinderComparison::mode(CompareMode::Ending);
    Some(match remedy {
        "--compare lines" => KinderComparison::mode(CompareMode::Lines),
        "--compare tokens" => tokens,
        "--compare tokens --ignore-case" => tokens.ignoring_case(),
        "--compare ending" => ending,
        "--compare ending --ignore-case" => ending.ignoring_case(),
        "--ignore-case" => KinderComparison::IGNORE_CASE,
        "--float-tolerance 1e-6" => KinderComparison::tolerance(1e-6),
        "--float-tolerance 1e-4" => KinderComparison::tolerance(1e-4),
        "--float-tolerance 1e-3" => KinderComparison::tolerance(1e-3),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::judge::diagnose::flags;
    use crate::model::{CaseResult, Doubt, Isolation, SubmissionResult, Verdict};

    /// Saves a result with a failed case for each of the `remedies`, as releases without
    /// `kinder_comparison` did, and reads it back.
    fn read_old_result(remedies: &[&str]) -> SubmissionResult {
        let mut result = SubmissionResult { verdict: Verdict::WrongAnswer, ..Default::default() };
        for remedy in remedies {
            let doubt = json!({ "kind": "comparison", "cause": "it differs", "remedy": remedy });
            result.cases.push(CaseResult {
                verdict: Verdict::WrongAnswer,
                doubt: serde_json::from_value(doubt).unwrap(),
                ..CaseResult::default()
            });
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        serde_json::to_writer(&file, &Report::new(Isolation::None, vec![result])).unwrap();
        SavedReport::read(file.path()).unwrap().report.results.remove(0)
    }

    #[test]
    fn every_remedy_of_an_older_report_gives_its_settings() {
        for remedy in [
            "--compare lines",
            "--compare tokens",
            "--compare tokens --ignore-case",
            "--compare ending",
            "--compare ending --ignore-case",
            "--ignore-case",
            "--float-tolerance 1e-6",
            "--float-tolerance 1e-4",
            "--float-tolerance 1e-3",
        ] {
            let doubt = read_old_result(&[remedy]).cases.remove(0).doubt.unwrap();
            assert_eq!(doubt.kinder_comparison.unwrap().to_string(), remedy);
        }
    }

    #[test]
    fn the_cases_of_an_older_report_still_add_up_to_one_flag() {
        let result = read_old_result(&["--compare tokens", "--ignore-case"]);
        let flags: Vec<_> = flags::of_result(&result).iter().map(Doubt::to_string).collect();
        let expected = "only the layout differs in 2 cases: \
                        `--compare tokens --ignore-case` accepts that output";
        assert_eq!(flags, [expected]);
    }
}

//! Reads a saved JSON report back.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, de};
use serde_json::error::Category;

use crate::model::{Class, FORMAT_VERSION, Report, Student};
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::{clip, open_clean};

/// The report's name in a grades folder.
pub const RESULTS: &str = "results.json";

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
        let path = match path.join(RESULTS) {
            results if results.is_file() => results,
            _ if path.is_dir() => {
                return Err(Error::file(path, format!("is a folder, and holds no {RESULTS}"))
                    .fix("name the JSON reports themselves"));
            }
            _ => path.to_owned(),
        };
        let refuse = |cause: String| {
            Error::file(&path, cause).fix("name a file written by --report json=FILE")
        };
        // A look at its start refuses a huge file of another kind at once.
        let (mut stream, mut json) = (open_clean(&path).at(&path)?, Vec::new());
        stream.by_ref().take(4096).read_to_end(&mut json).at(&path)?;
        match json.trim_ascii_start().first() {
            Some(b'{') => stream.read_to_end(&mut json).at(&path)?,
            Some(_) => return Err(refuse("is not a JSON report".to_owned())),
            None => return Err(refuse("is empty".to_owned())),
        };
        let damaged = |error: serde_json::Error| {
            let state = if error.is_eof() { "cut short" } else { "damaged" };
            let cause = clip(error.to_string().as_bytes(), 300);
            Error::file(&path, format!("the report is {state}: {cause}"))
                .fix("copy it again, or repeat the run that wrote it")
        };
        let version = match serde_json::from_slice::<Heading>(&json) {
            Err(error) if error.classify() != Category::Data => return Err(damaged(error)),
            Err(_) | Ok(Heading { format_version: 0 }) => {
                return Err(refuse("is not ojudge's: it has no valid format_version".to_owned()));
            }
            Ok(heading) => heading.format_version,
        };
        if version > FORMAT_VERSION.into() {
            let cause = format!(
                "its format_version is {version}, which is newer than the {FORMAT_VERSION} that this ojudge reads"
            );
            return Err(Error::file(&path, cause).fix("upgrade ojudge"));
        }
        let report = serde_json::from_slice(&json).map_err(damaged)?;
        if !has_every_students_results(&report) {
            return Err(damaged(de::Error::custom("its students and its results do not match")));
        }
        Ok(Self { path, report })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(&self.path, cause)
    }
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

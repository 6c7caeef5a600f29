//! The file in which a teacher keeps late penalties, teams, manual marks, overrides, comments and
//! which file counts.

mod due;
mod entry;
mod teams;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

pub use entry::Adjustment;
use jiff::civil::DateTime;
use serde::Deserialize;
pub use teams::Team;
use teams::Teams;
use toml::Spanned;
pub use values::{Days, Penalty, Points};

use super::roster::table::heading;
use crate::model::ManualMark;
use crate::support::error::{Error, Result};
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{nearest, visible};
use crate::support::units::decimal;

/// The columns of grades.csv and of a marks file, after which no manual mark may be named.
pub const COLUMNS: [&str; 7] =
    ["student", "name", "total", "notes", "school_id", "days_late", "comment"];

type Entries = BTreeMap<Spanned<String>, Adjustment>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    late_penalty: Option<Penalty>,
    due: Option<Spanned<toml::Value>>,
    manual: BTreeMap<Spanned<String>, Points>,
    teams: Entries,
    students: Entries,
}

#[derive(Default)]
pub struct Adjustments {
    /// For everyone who is late.
    pub late_penalty: Option<Penalty>,
    /// What the dates in a download's names are held against.
    pub due: Option<DateTime>,
    /// In the file's order.
    pub manual: Vec<ManualMark>,
    pub teams: Teams,
    /// What is set for a team is set for each of its members here.
    students: Entries,
    source: Option<TomlFile>,
}

impl Adjustments {
    /// `others` are the workspace's problems that are not graded now.
    pub fn read(path: &Path, problems: &[String], others: &[String]) -> Result<Self> {
        let source = TomlFile::read(path)?;
        let Written { late_penalty, due, manual, teams, mut students } = source.parse()?;
        let due = due.map(|due| due::read(&source, &due)).transpose()?;
        let manual = manual_marks(&source, manual, problems)?;
        let known: Vec<_> = problems.iter().chain(others).map(String::as_str).collect();
        for (table, entries) in [("students.ID", &students), ("teams.NAME", &teams)] {
            for entry in entries.values() {
                if let Some(at) = entry.unplaced(problems.len()) {
                    let fix = format!(
                        "put it under the problem, as in [{table}.problems.{}]",
                        problems[0]
                    );
                    let cause = "it is not said which problem this is for";
                    return Err(source.error_at(at, cause).fix(fix));
                }
                check_names(&source, "problem", entry.problems.keys(), &known)?;
                for (name, points) in &entry.manual {
                    let error = |(cause, fix): (String, String)| {
                        source.error_at(name.span().start, &cause).fix(fix)
                    };
                    check_mark(&manual, name.get_ref(), points.0).map_err(error)?;
                }
            }
        }
        let teams = Teams::new(&source, teams, &mut students)?;
        Ok(Self { late_penalty, due, manual, teams, students, source: Some(source) })
    }

    /// A misspelled id must not cost a student their extension in silence.
    pub fn check_students(&self, ids: &[&str]) -> Result<()> {
        self.source
            .iter()
            .try_for_each(|source| check_names(source, "student", self.students.keys(), ids))
    }

    /// The file's text, if there is one.
    pub fn text(&self) -> &str {
        self.source.as_ref().map_or("", TomlFile::text)
    }

    pub fn of(&self, student: &str) -> Option<&Adjustment> {
        self.students.get(student)
    }

    pub fn points(&self, student: &str, problem: &str) -> Option<f64> {
        self.of(student)?.on(problem).points.map(|points| points.get_ref().0)
    }

    /// A team has one piece of work, so the file that is chosen for a member counts for all.
    pub fn file(&self, student: &str, problem: &str) -> Option<&Spanned<String>> {
        let own = |id: &str| self.of(id)?.on(problem).file;
        own(student).or_else(|| self.teams.of(student)?.members.iter().find_map(|id| own(id)))
    }

    /// An error that quotes the line on which `value` stands.
    pub fn error_at<T>(&self, value: &Spanned<T>, cause: &str) -> Error {
        let quoted = self.source.as_ref().map(|source| source.error_at(value.span().start, cause));
        quoted.unwrap_or_else(|| Error::input(cause))
    }
}

fn manual_marks(
    source: &TomlFile,
    written: BTreeMap<Spanned<String>, Points>,
    problems: &[String],
) -> Result<Vec<ManualMark>> {
    let mut written = Vec::from_iter(written);
    written.sort_by_key(|(name, _)| name.span().start);
    let taken = COLUMNS.into_iter().chain(problems.iter().map(String::as_str)).chain([""]);
    let mut taken: Vec<_> = taken.map(heading).collect();
    let mark = |(name, Points(most)): (Spanned<String>, Points)| {
        let error = |cause| source.error_at(name.span().start, cause);
        if taken.contains(&heading(name.get_ref())) {
            return Err(error("this mark's column could not be told from another")
                .fix("give the mark another name"));
        }
        if most == 0.0 {
            return Err(error("this mark is worth nothing")
                .fix("write the most that it can earn, as in `style = 10`"));
        }
        taken.push(heading(name.get_ref()));
        Ok(ManualMark { name: name.into_inner(), max_points: most })
    };
    written.into_iter().map(mark).collect()
}

/// The cause and the fix, if the mark `name` cannot have these points.
pub fn check_mark(marks: &[ManualMark], name: &str, points: f64) -> Result<(), (String, String)> {
    let shown = visible(name.as_bytes());
    match marks.iter().find(|mark| mark.name == name) {
        Some(mark) if (0.0..=mark.max_points).contains(&points) => Ok(()),
        Some(mark) => Err((
            format!("`{shown}` is {points}, but goes from 0 to {}", decimal(mark.max_points, 2)),
            "correct the mark, or its most under [manual]".to_owned(),
        )),
        None => {
            let fix = match nearest(name, marks.iter().map(|mark| &*mark.name)) {
                Some(meant) => format!("did you mean `{}`?", visible(meant.as_bytes())),
                None => "add it under [manual], with the most that it can earn".to_owned(),
            };
            Err((format!("there is no manual mark `{shown}`"), fix))
        }
    }
}

/// What to do about a student's or a problem's id that is not among the `known`.
pub fn id_advice(unknown: &str, known: &[&str]) -> String {
    match nearest(unknown, known.iter().copied()) {
        Some(meant) => format!("did you mean `{}`?", visible(meant.as_bytes())),
        None => "write the id as grades.csv has it".to_owned(),
    }
}

fn check_names<'a>(
    source: &TomlFile,
    kind: &str,
    mut names: impl Iterator<Item = &'a Spanned<String>>,
    known: &[&str],
) -> Result<()> {
    let Some(unknown) = names.find(|name| !known.contains(&name.get_ref().as_str())) else {
        return Ok(());
    };
    let error = source
        .error_at(unknown.span().start, &format!("there is no {kind} `{}`", unknown.get_ref()));
    Err(error.fix(id_advice(unknown.get_ref(), known)))
}

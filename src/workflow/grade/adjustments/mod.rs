//! The file in which a teacher keeps deadlines, late penalties, free cases, teams, manual marks,
//! overrides, comments and which file counts.

mod due;
mod entry;
pub mod manual;
mod mistakes;
mod teams;
mod values;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use due::Due;
pub use entry::Adjustment;
use jiff::civil::DateTime;
use mistakes::MistakeTable;
use serde::Deserialize;
pub use teams::Team;
use teams::Teams;
use toml::Spanned;
use values::Points;
pub use values::{Days, Penalty};

use crate::model::{ManualMark, MistakeComment};
use crate::support::error::{Error, Result};
use crate::support::settings::toml_file::TomlFile;
use crate::support::settings::values::Time;
use crate::support::text::{nearest, visible};

/// By a student's id, or by a team's name.
type AdjustmentTable = BTreeMap<Spanned<String>, Adjustment>;

/// The file's keys, before they are checked against each other.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawAdjustments {
    late_penalty: Option<Penalty>,
    due: Option<Due>,
    grace: Option<Time>,
    free_cases: Vec<Spanned<String>>,
    mistakes: Vec<MistakeTable>,
    manual: BTreeMap<Spanned<String>, Points>,
    teams: AdjustmentTable,
    students: AdjustmentTable,
}

#[derive(Default)]
pub struct Adjustments {
    /// For everyone who is late.
    pub late_penalty: Option<Penalty>,
    /// The deadline, for the dates in a download's names.
    pub due: Option<DateTime>,
    /// Every deadline is later by so much.
    pub grace: Duration,
    pub free_cases: Vec<Spanned<String>>,
    pub mistake_comments: Vec<MistakeComment>,
    /// The students whom those comments name.
    mistake_examples: Vec<Spanned<String>>,
    /// In the file's order.
    pub manual: Vec<ManualMark>,
    pub teams: Teams,
    /// Each member of a team has an entry here, which leads to the team's.
    students: AdjustmentTable,
    source: Option<TomlFile>,
}

impl Adjustments {
    /// `other_problems` are the workspace's problems that are not graded now.
    pub fn read(path: &Path, problems: &[String], other_problems: &[String]) -> Result<Self> {
        let source = TomlFile::read(path)?;
        let RawAdjustments {
            late_penalty,
            due,
            grace,
            free_cases,
            mut mistakes,
            manual,
            teams,
            mut students,
        } = source.parse()?;
        let known: Vec<_> = problems.iter().chain(other_problems).map(String::as_str).collect();
        check_ids(&source, "problem", mistakes.iter().flat_map(|table| &table.problem), &known)?;
        mistakes.retain(|table| {
            table.problem.as_ref().is_none_or(|id| problems.contains(id.get_ref()))
        });
        let mistake_comments = mistakes
            .iter()
            .map(|table| table.to_comment(&source, problems))
            .collect::<Result<_>>()?;
        let manual = manual::read(&source, manual, problems)?;
        for (heading, table) in [("students.ID", &students), ("teams.NAME", &teams)] {
            for entry in table.values() {
                check_problems(&source, entry, heading, problems, other_problems)?;
                check_marks(&source, entry, &manual)?;
            }
        }
        let teams = Teams::new(&source, teams, &mut students)?;
        Ok(Self {
            late_penalty,
            due: due.map(|due| due.0),
            grace: grace.map_or(Duration::ZERO, |grace| grace.0),
            free_cases,
            mistake_comments,
            mistake_examples: mistakes.iter().map(MistakeTable::example).collect(),
            manual,
            teams,
            students,
            source: Some(source),
        })
    }

    /// Fails if the file names a student who is not among `ids`: a misspelled id must not cost a
    /// student their extension in silence.
    pub fn check_students(&self, ids: &[&str]) -> Result<()> {
        let Some(source) = &self.source else { return Ok(()) };
        check_ids(source, "student", self.students.keys().chain(&self.mistake_examples), ids)
    }

    /// The file's text, or nothing if there is no file.
    pub fn text(&self) -> &str {
        self.source.as_ref().map_or("", TomlFile::text)
    }

    pub fn of(&self, student: &str) -> Option<&Adjustment> {
        self.students.get(student)
    }

    /// The deadline that the student, or their team, has in place of the class's.
    pub fn own_due(&self, student: &str) -> Option<DateTime> {
        self.of(student)?.due()
    }

    pub fn has_own_dues(&self) -> bool {
        self.students.values().any(|entry| entry.due().is_some())
    }

    /// The points that the teacher gives in place of the judged score.
    pub fn points(&self, student: &str, problem: &str) -> Option<f64> {
        self.of(student)?.points(problem)
    }

    /// The file or folder that the teacher says counts. A team has one piece of work, so what is
    /// chosen for any member counts for all.
    pub fn file(&self, student: &str, problem: &str) -> Option<&Spanned<String>> {
        if let Some(own) = self.of(student)?.file(problem) {
            return Some(own);
        }
        let team = self.teams.of(student)?;
        team.members.iter().find_map(|member| self.of(member)?.file(problem))
    }

    /// An error that quotes the line on which `value` stands.
    pub fn error_at<T>(&self, value: &Spanned<T>, cause: &str) -> Error {
        match &self.source {
            Some(source) => source.error_at(value.span().start, cause),
            None => Error::input(cause),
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

/// Fails unless each of the entry's overrides is for one problem, and that problem exists.
fn check_problems(
    source: &TomlFile,
    entry: &Adjustment,
    heading: &str,
    problems: &[String],
    other_problems: &[String],
) -> Result<()> {
    if let Some(offset) = entry.ambiguous_setting(problems.len()) {
        return Err(source
            .error_at(offset, "it is not said which problem this is for")
            .fix(format!("put it under the problem, as in [{heading}.problems.{}]", problems[0])));
    }
    let known: Vec<_> = problems.iter().chain(other_problems).map(String::as_str).collect();
    check_ids(source, "problem", entry.problems.keys(), &known)
}

fn check_marks(source: &TomlFile, entry: &Adjustment, marks: &[ManualMark]) -> Result<()> {
    for (name, &Points(points)) in &entry.manual {
        if let Err(invalid) = manual::check_mark(marks, name.get_ref(), points) {
            return Err(source.error_at(name.span().start, &invalid.cause).fix(invalid.fix));
        }
    }
    Ok(())
}

/// Fails at the first of `ids` that is not `known`. `kind` says what they are the ids of.
fn check_ids<'a>(
    source: &TomlFile,
    kind: &str,
    ids: impl Iterator<Item = &'a Spanned<String>>,
    known: &[&str],
) -> Result<()> {
    for written in ids {
        let id = written.get_ref().as_str();
        if !known.contains(&id) {
            let cause = format!("there is no {kind} `{id}`");
            return Err(source.error_at(written.span().start, &cause).fix(id_advice(id, known)));
        }
    }
    Ok(())
}

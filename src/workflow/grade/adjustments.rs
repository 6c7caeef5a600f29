//! The file in which a teacher keeps late penalties, overrides, comments and which file counts.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::support::error::{Error, Result};
use crate::support::toml_file::TomlFile;

use crate::support::units::decimal;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustments {
    /// For everyone whom the platform marks as late.
    pub late_penalty: Option<Penalty>,
    students: BTreeMap<Spanned<String>, Adjustment>,
    #[serde(skip)]
    source: Option<TomlFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    pub penalty: Option<Penalty>,
    pub comment: String,
    /// These two stand for the only problem's.
    points: Option<Spanned<Points>>,
    file: Option<Spanned<String>>,
    problems: BTreeMap<Spanned<String>, Override>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Override {
    points: Option<Spanned<Points>>,
    file: Option<Spanned<String>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Points(f64);

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        (0.0..1e9).contains(&points).then_some(Self(points)).ok_or("points are a number, 0 or more")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Penalty {
    Points(f64),
    /// Of the points earned.
    Percent(f64),
}

impl TryFrom<Value> for Penalty {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let percent = |text: &str| text.trim().strip_suffix('%')?.trim().parse().ok();
        let penalty = match value {
            Value::String(text) => {
                percent(&text).filter(|share| (0.0..=100.0).contains(share)).map(Self::Percent)
            }
            number => number.try_into().ok().map(|Points(points)| Self::Points(points)),
        };
        penalty
            .ok_or("a penalty is a number of points, as in 5, or a share up to 100%, as in \"10%\"")
    }
}

impl Penalty {
    /// The points taken off; never more than were earned.
    pub fn on(self, earned: f64) -> f64 {
        match self {
            Self::Points(points) => points.min(earned),
            Self::Percent(share) => earned * share / 100.0,
        }
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Points(points) => write!(f, "{} points", decimal(points, 2)),
            Self::Percent(share) => write!(f, "{}%", decimal(share, 2)),
        }
    }
}

impl Adjustments {
    /// `others` are the workspace's problems that are not graded now.
    pub fn read(path: &Path, problems: &[String], others: &[String]) -> Result<Self> {
        let source = TomlFile::read(path)?;
        let adjustments: Self = source.parse()?;
        for adjustment in adjustments.students.values() {
            let points = adjustment.points.as_ref().map(Spanned::span);
            if let Some(span) = points.or(adjustment.file.as_ref().map(Spanned::span))
                && (problems.len() > 1 || !adjustment.problems.is_empty())
            {
                return Err(source
                    .error_at(span.start, "it is not said which problem this is for")
                    .fix(format!(
                        "put it under the problem, as in [students.ID.problems.{}]",
                        problems[0]
                    )));
            }
            let known: Vec<_> = problems.iter().chain(others).map(String::as_str).collect();
            check_names(&source, "problem", adjustment.problems.keys(), &known)?;
        }
        Ok(Self { source: Some(source), ..adjustments })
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
        let own = self.of(student)?;
        let points = own.problems.get(problem).map_or(&own.points, |own| &own.points);
        points.as_ref().map(|points| points.get_ref().0)
    }

    pub fn file(&self, student: &str, problem: &str) -> Option<&Spanned<String>> {
        let own = self.of(student)?;
        own.problems.get(problem).map_or(&own.file, |own| &own.file).as_ref()
    }

    /// An error that quotes the line on which `value` stands.
    pub fn error_at(&self, value: &Spanned<String>, cause: &str) -> Error {
        let quoted = self.source.as_ref().map(|source| source.error_at(value.span().start, cause));
        quoted.unwrap_or_else(|| Error::input(cause))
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
    Err(error.fix(super::id_advice(unknown.get_ref(), known)))
}

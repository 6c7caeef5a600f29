//! A `[[solvers]]` table of `ojudge.toml`.

use std::path::Path;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use super::attributes::SolverKind;
use crate::support::command::{Command, Template};
use crate::support::files::glob::PathGlob;
use crate::support::settings::values::Words;

/// The placeholders of `url`. Every other key has `{url}` as well.
const PLACEHOLDERS: [&str; 5] = ["dir", "stem", "stem_lower", "problem", "workspace"];

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SolverTable {
    /// Each file that matches is a solver.
    pub files: Globs,
    /// Files that are no solvers, although they match.
    #[serde(default)]
    pub exclude: Globs,
    /// A folder of cases, a problem or a package. The default is the solver's folder.
    #[serde(default, deserialize_with = "read_template")]
    pub problem: Option<String>,
    /// Chooses the solver's cases, where several solvers share a folder of them.
    #[serde(default, deserialize_with = "read_template")]
    pub case: Option<String>,
    /// Runs once in the workspace, however many solvers have it.
    #[serde(default, deserialize_with = "read_build")]
    pub build: Option<Command>,
    /// Starts the solver, in the workspace.
    #[serde(default, deserialize_with = "read_run")]
    #[cfg_attr(test, schemars(with = "Option<Words>"))]
    pub run: Option<Command>,
    pub unanswered: Option<Unanswered>,
    /// The problem's address, for a solver without a `PROBLEM` attribute.
    #[serde(default, deserialize_with = "read_url")]
    pub url: Option<String>,
    /// Downloads the cases at `{url}` into the folder `{cases}`. It runs once for each address.
    #[serde(default, deserialize_with = "read_fetch")]
    pub fetch: Option<Command>,
    #[serde(default)]
    pub no_cases: NoCases,
}

impl SolverTable {
    pub fn kind(&self) -> SolverKind {
        let fetches_by_attribute =
            self.url.is_none() && self.fetch.as_ref().is_some_and(|fetch| fetch.holds("url"));
        let mut texts = self.problem.iter().chain(&self.url);
        if fetches_by_attribute || texts.any(|text| holds(text, "problem")) {
            SolverKind::TestProgram
        } else {
            SolverKind::Other
        }
    }

    /// Whether what is fetched follows from a solver's folder, and not from its file.
    pub fn fetches_by_folder(&self) -> bool {
        let mut texts = self.url.iter().chain(self.fetch.iter().flat_map(Command::texts));
        !texts.any(|text| ["stem", "stem_lower", "problem"].iter().any(|name| holds(text, name)))
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.0.iter().any(|glob| glob.covers(path))
    }
}

/// What becomes of an input that has no answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Unanswered {
    /// Nothing is judged
    #[default]
    Error,
    /// It is left out, and counted
    Skip,
    /// Its output is shown, and only a crash or a limit fails it
    Run,
}

/// What becomes of a solver that has no cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum NoCases {
    /// It is a `JE`
    #[default]
    Error,
    /// It is left out, and counted
    Skip,
}

/// One glob, or a list of them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Globs(pub Vec<PathGlob>);

impl TryFrom<Value> for Globs {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let list = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let glob =
            |item: &Value| PathGlob::new(item.as_str().ok_or(format!("{item} is not a string"))?);
        list.iter().map(glob).collect::<Result<_, _>>().map(Self)
    }
}

fn read_template<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(value)?;
    check_text(&text, &["url"]).map_err(D::Error::custom)?;
    Ok(Some(text))
}

fn read_url<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(value)?;
    check_text(&text, &[]).map_err(D::Error::custom)?;
    Ok(Some(text))
}

fn read_build<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Command>, D::Error> {
    read_line(Value::deserialize(value)?, &["url"]).map(Some).map_err(D::Error::custom)
}

fn read_fetch<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Command>, D::Error> {
    let command =
        read_line(Value::deserialize(value)?, &["url", "cases"]).map_err(D::Error::custom)?;
    if !command.holds("cases") {
        return Err(D::Error::custom("`fetch` must name {cases}, the folder that it is to fill"));
    }
    Ok(Some(command))
}

/// A string is always a line for the shell.
fn read_line(value: Value, more_placeholders: &[&str]) -> Result<Command, String> {
    let command = match value {
        Value::String(line) => Command::parse_line(&line),
        list => Command::try_from(list)?,
    };
    check(&command, more_placeholders)?;
    Ok(command)
}

/// A string is only split into words.
fn read_run<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Command>, D::Error> {
    let value = Value::deserialize(value)?;
    let is_string = value.is_str();
    let Words(words) = Words::try_from(value).map_err(D::Error::custom)?;
    let command = Command::Words(words);
    check(&command, &["url", "input"]).map_err(D::Error::custom)?;

    let is_shell_sign = |word: &&String| ["|", "<", ">", "&&"].contains(&word.as_str());
    if is_string && let Some(sign) = command.texts().iter().find(is_shell_sign) {
        let cause = format!("`run` starts no shell, so `{sign}` needs sh -c '...'");
        return Err(D::Error::custom(cause));
    }
    Ok(Some(command))
}

fn check(command: &Command, more_placeholders: &[&str]) -> Result<(), String> {
    if command.texts().is_empty() {
        return Err("the command is empty".to_owned());
    }
    command.texts().iter().try_for_each(|text| check_text(text, more_placeholders))
}

fn check_text(text: &str, more_placeholders: &[&str]) -> Result<(), String> {
    Template::with_shell_variables(text).check(&[&PLACEHOLDERS, more_placeholders].concat())
}

pub fn holds(text: &str, placeholder: &str) -> bool {
    Template::with_shell_variables(text).holds(placeholder)
}

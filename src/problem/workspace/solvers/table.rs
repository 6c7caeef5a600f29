//! A `[[solvers]]` table of `ojudge.toml`, and its placeholders.

use std::path::Path;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use super::attributes::{Attributes, SolverKind};
use crate::support::command::{Command, Template};
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::stem_of;
use crate::support::settings::values::Words;

const PLACEHOLDERS: &[&str] = &["dir", "stem", "problem", "workspace"];
const RUN_PLACEHOLDERS: &[&str] = &["dir", "stem", "problem", "workspace", "input"];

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
}

impl SolverTable {
    pub fn kind(&self) -> SolverKind {
        let names_problem = |text: &String| Template::with_shell_variables(text).holds("problem");
        if self.problem.as_ref().is_some_and(names_problem) {
            SolverKind::TestProgram
        } else {
            SolverKind::Other
        }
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
    Template::with_shell_variables(&text).check(PLACEHOLDERS).map_err(D::Error::custom)?;
    Ok(Some(text))
}

/// A string is always a line for the shell.
fn read_build<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Command>, D::Error> {
    let command = match Value::deserialize(value)? {
        Value::String(line) => Command::parse_line(&line),
        list => Command::try_from(list).map_err(D::Error::custom)?,
    };
    check(&command, PLACEHOLDERS).map_err(D::Error::custom)?;
    Ok(Some(command))
}

/// A string is only split into words.
fn read_run<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Command>, D::Error> {
    let value = Value::deserialize(value)?;
    let is_string = value.is_str();
    let Words(words) = Words::try_from(value).map_err(D::Error::custom)?;
    let command = Command::Words(words);
    check(&command, RUN_PLACEHOLDERS).map_err(D::Error::custom)?;

    let is_shell_sign = |word: &&String| ["|", "<", ">", "&&"].contains(&word.as_str());
    if is_string && let Some(sign) = command.texts().iter().find(is_shell_sign) {
        let cause = format!("`run` starts no shell, so `{sign}` needs sh -c '...'");
        return Err(D::Error::custom(cause));
    }
    Ok(Some(command))
}

fn check(command: &Command, placeholders: &[&str]) -> Result<(), String> {
    if command.texts().is_empty() {
        return Err("the command is empty".to_owned());
    }
    for text in command.texts() {
        Template::with_shell_variables(text).check(placeholders)?;
    }
    Ok(())
}

/// What the placeholders stand for, for one solver.
pub struct Placeholders<'a> {
    pub root: &'a Path,
    /// Relative to `root`.
    pub file: &'a Path,
    pub attributes: &'a Attributes,
}

impl Placeholders<'_> {
    pub fn plain(&self, text: &str) -> Result<String> {
        self.fill(text, str::to_owned)
    }

    /// For a glob, in which a name such as `a[1]` must stand for itself.
    pub fn escaped(&self, text: &str) -> Result<String> {
        self.fill(text, globset::escape)
    }

    pub fn command(&self, command: &Command) -> Result<Command> {
        let problem = if command.holds("problem") { Some(self.problem()?) } else { None };
        Ok(command.fill(|name| self.value(name, problem.as_deref())).recognize_shell())
    }

    fn fill(&self, text: &str, quote: impl Fn(&str) -> String) -> Result<String> {
        let template = Template::with_shell_variables(text);
        let problem = if template.holds("problem") { Some(self.problem()?) } else { None };
        Ok(template.fill(|name| self.value(name, problem.as_deref()).map(|value| quote(&value))))
    }

    fn value(&self, name: &str, problem: Option<&str>) -> Option<String> {
        let folder = self.file.parent().filter(|folder| !folder.as_os_str().is_empty());
        match name {
            "dir" => {
                Some(folder.map_or(".".into(), |folder| folder.to_string_lossy().into_owned()))
            }
            "stem" => Some(stem_of(self.file)),
            "problem" => problem.map(str::to_owned),
            "workspace" => Some(self.root.to_string_lossy().into_owned()),
            _ => None,
        }
    }

    fn problem(&self) -> Result<String> {
        let path = self.root.join(self.file);
        self.attributes.problem().ok_or_else(|| {
            Error::file(&path, "names no problem for {problem}")
                .fix("add a comment `competitive-verifier: PROBLEM ADDRESS`, or `exclude` the file")
        })
    }
}

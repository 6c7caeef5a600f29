//! A `[[solvers]]` table of `ojudge.toml`, and its placeholders.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::support::command::{Command, Template};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::{read_start, stem_of};
use crate::support::settings::values::Words;
use crate::support::text::decode;

const PLACEHOLDERS: &[&str] = &["dir", "stem", "problem", "workspace"];
const RUN_PLACEHOLDERS: &[&str] = &["dir", "stem", "problem", "workspace", "input"];

/// So much of a solver is searched for the address of its problem.
const SEARCHED_BYTES: u64 = 4 << 20;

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
        let template = Template::new(text);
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
        named_problem(&decode(&read_start(&path, SEARCHED_BYTES).at(&path)?)).ok_or_else(|| {
            Error::file(&path, "names no problem for {problem}")
                .fix("add a comment `competitive-verifier: PROBLEM ADDRESS`, or `exclude` the file")
        })
    }
}

/// The last part of the address by which a library's test program names its problem.
pub fn named_problem(source: &str) -> Option<String> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"(?:verification-helper|competitive-verifier):";
        let pattern = format!(r#"(?m)(?:{comment}|^[ \t]*#[ \t]*define)[ \t]*PROBLEM[ \t]"#);
        Regex::new(&(pattern + r#"[ \t]*(?:\\\r?\n[ \t]*)?"?([^\s"]+)"#)).expect("a fixed pattern")
    });
    let address = ADDRESS.captures(source)?.get(1)?.as_str().split('#').next()?;
    // Aizu's addresses end in `?id=NAME`.
    let address = match address.split_once('?') {
        Some((path, query)) => {
            query.split('&').find_map(|pair| pair.strip_prefix("id=")).unwrap_or(path)
        }
        None => address,
    };
    address.rsplit('/').find(|part| !part.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_problem_is_the_last_part_of_its_address() {
        for source in [
            "# verification-helper: PROBLEM https://example.org/problem/sum\r\n",
            "// competitive-verifier: PROBLEM https://example.org/problem/sum/",
            "#include <map>\n#define PROBLEM \"https://example.org/problem/sum?lang=en\"",
            "#define PROBLEM \\\n    \"https://example.org/description.jsp?id=sum&lang=jp\"",
        ] {
            assert_eq!(named_problem(source).as_deref(), Some("sum"), "{source}");
        }
        assert_eq!(named_problem("#define PROBLEMS 3\n// the PROBLEM is hard"), None);
    }
}

//! A `[[solvers]]` table of `ojudge.toml`, and its placeholders.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use toml::Value;

use crate::program::language::template::fill;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::{read_start, stem_of};
use crate::support::settings::values::Words;
use crate::support::text::{decode, shell_words};

const PLACEHOLDERS: [&str; 4] = ["dir", "stem", "problem", "workspace"];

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
    pub problem: Option<Template>,
    /// Chooses the solver's cases, where several solvers share a folder of them.
    pub case: Option<Template>,
    /// Runs once in the workspace, however many solvers have it.
    pub build: Option<BuildCommand>,
    /// Starts the solver, in the workspace.
    pub run: Option<RunCommand>,
    pub unanswered: Option<Unanswered>,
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
        let glob = |it: &Value| PathGlob::new(it.as_str().ok_or(format!("{it} is not a string"))?);
        list.iter().map(glob).collect::<Result<_, _>>().map(Self)
    }
}

/// Text with placeholders.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Template(pub String);

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        require_known(&text, &[]).map(|()| Self(text))
    }
}

/// A line for the shell, or a list of arguments.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum BuildCommand {
    Line(String),
    Words(Words),
}

impl TryFrom<Value> for BuildCommand {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::String(line) => require_known(&line, &[]).map(|()| Self::Line(line)),
            list => command(list, &[]).map(Self::Words),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct RunCommand(pub Words);

impl TryFrom<Value> for RunCommand {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let (is_line, words) = (value.is_str(), command(value, &["input"])?);
        match words.iter().find(|word| is_line && ["|", "<", ">", "&&"].contains(&word.as_str())) {
            Some(sign) => Err(format!("`run` starts no shell, so `{sign}` needs sh -c '...'")),
            None => Ok(Self(words)),
        }
    }
}

fn command(value: Value, more_placeholders: &[&str]) -> Result<Words, String> {
    let words = Words::try_from(value)?;
    words.iter().try_for_each(|word| require_known(word, more_placeholders))?;
    if words.is_empty() { Err("the command is empty".to_owned()) } else { Ok(words) }
}

fn require_known(text: &str, more: &[&str]) -> Result<(), String> {
    // `${name}` is the shell's.
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$?\{([a-z_]+)\}").expect("a fixed pattern"));
    let known = [&PLACEHOLDERS, more].concat();
    let mut used = NAME.captures_iter(text).filter(|it| !it[0].starts_with('$'));
    used.find(|it| !known.contains(&&it[1])).map_or(Ok(()), |it| {
        Err(format!("unknown placeholder {}; there are {{{}}}", &it[0], known.join("}, {")))
    })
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

    pub fn words(&self, words: &[String]) -> Result<Vec<String>> {
        words.iter().map(|word| self.plain(word)).collect()
    }

    pub fn build(&self, command: &BuildCommand) -> Result<Vec<String>> {
        match command {
            BuildCommand::Words(words) => self.words(words),
            BuildCommand::Line(line) => {
                Ok(vec!["sh".into(), "-c".into(), self.fill(line, |it| shell_words([it]))?])
            }
        }
    }

    fn fill(&self, text: &str, quote: impl Fn(&str) -> String) -> Result<String> {
        let problem = text.contains("{problem}").then(|| self.problem()).transpose()?;
        let folder = self.file.parent().filter(|it| !it.as_os_str().is_empty());
        let value = |name: &str| match name {
            "dir" => Some(folder.map_or(".".into(), |it| it.to_string_lossy().into_owned())),
            "stem" => Some(stem_of(self.file)),
            "problem" => problem.clone(),
            "workspace" => Some(self.root.to_string_lossy().into_owned()),
            _ => None,
        };
        Ok(fill(text, |name| value(name).map(|it| quote(&it))))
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
            query.split('&').find_map(|it| it.strip_prefix("id=")).unwrap_or(path)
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

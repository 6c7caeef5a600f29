//! Test frameworks as data: the built-in table, and the changes that `ojudge.toml` makes to it.

mod find;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde::Deserialize;

use crate::program::language::Pattern;
use crate::support::command::{Command, Template};
use crate::support::error::{Error, Result};
use crate::support::settings::values::Words;

/// ojudge's own folder in a suite's working folder.
pub const OWN_FOLDER: &str = ".ojudge";
/// It is sought in every folder, since a command may have changed to another.
pub const REPORT: &str = "ojudge-report.xml";
pub const PROGRESS: &str = ".ojudge/progress";
pub const WANTED: &str = ".ojudge/wanted";

/// By a language's id: the files that start its built-in framework, with their names.
pub const RUNNERS: [(&str, &str, &str); 3] = [
    ("python", ".ojudge/run_pytest.py", include_str!("run_pytest.py")),
    ("python", ".ojudge/pytest.ini", "[pytest]\n"),
    ("java", ".ojudge/RunJUnit.java", include_str!("RunJUnit.java")),
];

/// How a framework's tests are built and run.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Framework {
    pub name: String,
    /// The id of the language of its tests.
    pub language: String,
    /// What to tell someone who lacks it.
    pub install: String,
    /// `{tool}` is the first of these that has the framework.
    pub tools: Vec<String>,
    /// Arguments that make a tool print the framework's version, or fail if it lacks it.
    pub version: Words,
    /// Files that it needs. `{libraries}` lists them, with colons between.
    pub libraries: Vec<PathBuf>,
    pub flags: Words,
    /// Compiles the student's sources alone. If it fails, the submission is a compile error.
    pub check: Words,
    /// Compiles them with the tests.
    pub build: Words,
    /// Writes JUnit XML to `{report}`.
    #[serde(deserialize_with = "Command::deserialize_words")]
    #[cfg_attr(test, schemars(with = "Words"))]
    pub run: Command,
    /// The names of the files that hold tests. A student's own are left out.
    pub test_files: Vec<String>,
    /// In a source that holds tests.
    pub test_text: Option<Pattern>,
    /// The paths of the files that change how it behaves. A student's own are left out.
    pub settings_files: Vec<String>,
}

impl Framework {
    /// The built-in table, with each of `changes` laid over its framework key by key.
    pub fn all(changes: BTreeMap<String, toml::Table>) -> Result<BTreeMap<String, Self>> {
        let mut tables: BTreeMap<String, toml::Table> =
            toml::from_str(include_str!("frameworks.toml")).map_err(Error::judge)?;
        for (id, change) in &changes {
            tables.entry(id.clone()).or_default().extend(change.clone());
        }
        let read = |(id, table): (String, toml::Table)| {
            let fault = |cause: String| Error::input(format!("[frameworks.{id}] {cause}"));
            let mut framework: Self = table.try_into().map_err(|it| fault(format!("{it}")))?;
            if !framework.takes("report") {
                return Err(fault("needs a `run` that writes JUnit XML to {report}".to_owned()));
            }
            // Compiling the built-in ones would slow every start.
            let pattern = framework.test_text.as_ref().filter(|_| changes.contains_key(&id));
            if let Some(Err(cause)) = pattern.map(Pattern::validate) {
                return Err(fault(cause.to_string()));
            }
            if framework.name.is_empty() {
                framework.name.clone_from(&id);
            }
            Ok((id, framework))
        };
        tables.into_iter().map(read).collect()
    }

    /// Whether `run` has this placeholder.
    pub fn takes(&self, placeholder: &str) -> bool {
        self.run.texts().iter().any(|text| Template::new(text).holds(placeholder))
    }

    pub fn is_test_file(&self, name: &Path) -> bool {
        matches_any(&self.test_files, name.file_name().unwrap_or_default().as_ref())
    }

    pub fn is_settings_file(&self, name: &Path) -> bool {
        matches_any(&self.settings_files, name)
    }

    /// One of its commands, with all but the placeholders of a single run filled.
    pub fn command(&self, words: &[String], parts: &Parts) -> Words {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let libraries = self.libraries.iter().map(|it| text(it));
        let libraries: Vec<_> = libraries.chain(parts.jars.iter().map(|it| text(it))).collect();
        let value = |name: &str| match name {
            "tool" => Some(text(parts.tool)),
            "libraries" => Some(libraries.join(":")),
            "report" => Some(REPORT.to_owned()),
            "progress" => Some(PROGRESS.to_owned()),
            "wanted" => Some(WANTED.to_owned()),
            _ => None,
        };
        // A compiler would take a name that starts with `-` or `@` for an option.
        let source = |it: &&Path| match text(it) {
            name if name.starts_with(['-', '@']) => format!("./{name}"),
            name => name,
        };
        let expand = |word: &String| match word.as_str() {
            "{flags}" => self.flags.to_vec(),
            "{sources}" => parts.sources.iter().map(source).collect::<Vec<_>>(),
            "{tests}" => parts.tests.iter().map(|it| text(it)).collect::<Vec<_>>(),
            word => vec![Template::new(word).fill(value)],
        };
        Words(words.iter().flat_map(expand).collect::<Vec<_>>())
    }
}

/// What goes into a framework's command.
pub struct Parts<'a> {
    pub tool: &'a Path,
    pub sources: Vec<&'a Path>,
    pub tests: Vec<&'a Path>,
    /// The teacher's, in the working folder.
    pub jars: Vec<&'a Path>,
}

fn matches_any(patterns: &[String], name: &Path) -> bool {
    // Most names can be told without compiling a pattern.
    let may_match = |pattern: &&String| {
        let end = pattern.rsplit(['*', '?', '}', ']', '/']).next().unwrap_or_default();
        name.to_string_lossy().ends_with(end)
    };
    let globs = patterns.iter().filter(may_match);
    let mut globs = globs.flat_map(|it| GlobBuilder::new(it).literal_separator(true).build());
    globs.any(|glob| glob.compile_matcher().is_match(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_compiles_and_a_users_must() {
        let with = |changes: &str| Framework::all(toml::from_str(changes).unwrap());
        with("pytest = {}\njunit5 = {}").unwrap();
        assert!(with("pytest = { test_text = '(' }").is_err());
    }
}

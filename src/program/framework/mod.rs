//! Test frameworks as data: the built-in table, and the changes that `ojudge.toml` makes to it.

mod find;
mod runners;
pub mod select;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use find::Installed;
use globset::GlobBuilder;
pub use runners::{FILE_LIST, RUNNERS, RunnerFile};
use serde::Deserialize;

use crate::program::language::template::file_argument;
use crate::program::language::toolchain::Toolchains;
use crate::program::language::{Language, Languages, Pattern};
use crate::support::command::{Command, Template, fill_words};
use crate::support::error::{Error, Result};
use crate::support::settings::values::Words;

/// ojudge's own folder in a suite's working folder.
pub const OWN_FOLDER: &str = ".ojudge";
/// The report's name. Every folder is searched for it, since a command may have changed to another.
pub const REPORT: &str = "ojudge-report.xml";
/// The file in which a runner keeps the id of the running test.
pub const PROGRESS: &str = ".ojudge/progress";
/// The file that tells a runner which tests to run.
pub const WANTED: &str = ".ojudge/wanted";

/// How a framework's tests are built and run.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Framework {
    pub name: String,
    /// The id of the tests' language.
    pub language: String,
    /// What to tell someone who lacks the framework.
    pub install: String,
    /// `{tool}` is the first of these that has the framework.
    pub tools: Vec<String>,
    /// Arguments that make a tool print the framework's version, or fail if it lacks it.
    pub version: Words,
    /// Files that the framework needs. `{libraries}` lists them, with colons between.
    pub libraries: Vec<PathBuf>,
    /// These join the `libraries` where all of them are installed.
    pub optional_libraries: Vec<PathBuf>,
    pub flags: Words,
    /// Compiles ojudge's runner, once for all submissions.
    pub prepare: Words,
    /// Compiles the student's sources alone. If it fails, the submission is a compile error.
    /// With `{only_source}` in it, a submission of several sources is not checked.
    pub check: Words,
    /// Compiles the student's sources with the tests.
    pub build: Words,
    /// Writes JUnit XML to `{report}`.
    #[serde(deserialize_with = "Command::deserialize_words")]
    #[cfg_attr(test, schemars(with = "Words"))]
    pub run: Command,
    /// The names of the files that hold tests. A student's own are left out.
    pub test_files: Vec<String>,
    /// Matches in a source that holds tests.
    pub test_text: Option<Pattern>,
    /// The paths of the files that change how the framework behaves. A student's own are left out.
    pub settings_files: Vec<String>,
}

impl Framework {
    /// The built-in table, with each of `changes` laid over its framework key by key.
    pub fn all(changes: BTreeMap<String, toml::Table>) -> Result<BTreeMap<String, Self>> {
        let mut tables: BTreeMap<String, toml::Table> =
            toml::from_str(include_str!("frameworks.toml")).map_err(Error::judge)?;
        for (id, change) in changes {
            let table = tables.entry(id).or_default();
            // The optional libraries fit only the version of the others that they come with.
            if change.contains_key("libraries") {
                table.remove("optional_libraries");
            }
            table.extend(change);
        }
        let mut frameworks = BTreeMap::new();
        for (id, table) in tables {
            let framework = Self::read(&id, table)
                .map_err(|cause| Error::input(format!("[frameworks.{id}] {cause}")))?;
            frameworks.insert(id, framework);
        }
        Ok(frameworks)
    }

    fn read(id: &str, table: toml::Table) -> Result<Self, String> {
        let mut framework: Self = table.try_into().map_err(|error| format!("{error}"))?;
        if !framework.takes("report") {
            return Err("needs a `run` that writes JUnit XML to {report}".to_owned());
        }
        if let Some(pattern) = &framework.test_text {
            pattern.validate().map_err(|error| error.to_string())?;
        }
        if framework.name.is_empty() {
            framework.name = id.to_owned();
        }
        Ok(framework)
    }

    pub fn runner_files(&self) -> impl Iterator<Item = &'static RunnerFile> {
        RUNNERS.iter().filter(|file| file.language == self.language)
    }

    /// Whether `run` has this placeholder.
    pub fn takes(&self, placeholder: &str) -> bool {
        self.run.texts().iter().any(|text| Template::new(text).holds(placeholder))
    }

    /// Whether `check` is meant for a submission with so many sources.
    pub fn checks(&self, source_count: usize) -> bool {
        let takes_one = self.check.iter().any(|word| Template::new(word).holds("only_source"));
        !self.check.is_empty() && if takes_one { source_count == 1 } else { source_count > 0 }
    }

    pub fn is_test_file(&self, name: &Path) -> bool {
        matches_any(&self.test_files, name.file_name().unwrap_or_default().as_ref())
    }

    pub fn is_settings_file(&self, name: &Path) -> bool {
        matches_any(&self.settings_files, name)
    }

    /// One of the framework's commands, with all but the placeholders of a single run filled.
    pub fn command(&self, words: &[String], parts: &Parts) -> Words {
        let sources: Vec<_> = parts.sources.iter().copied().map(file_argument).collect();
        let tests: Vec<_> = parts.tests.iter().copied().map(path_as_word).collect();
        let lists = [
            ("flags", &self.flags[..]),
            ("sources", &sources),
            ("only_source", &sources),
            ("tests", &tests),
        ];
        Words(fill_words(words, &lists, |name| self.value_of(name, parts)))
    }

    fn value_of(&self, placeholder: &str, parts: &Parts) -> Option<String> {
        match placeholder {
            "tool" => Some(path_as_word(parts.tool)),
            "libraries" => {
                let own = self.libraries.iter().map(PathBuf::as_path);
                let all: Vec<_> = own.chain(parts.jars.iter().copied()).map(path_as_word).collect();
                Some(all.join(":"))
            }
            "report" => Some(REPORT.to_owned()),
            "progress" => Some(PROGRESS.to_owned()),
            "wanted" => Some(WANTED.to_owned()),
            _ => None,
        }
    }

    /// Finds the framework on this machine. The error says what to install.
    pub fn find(&self, languages: &Languages, toolchains: &Toolchains) -> Result<Installed> {
        find::first_installed(self, languages, toolchains)
    }

    /// The framework's language, once for each of its `tools`.
    pub fn languages(&self, languages: &Languages) -> Vec<Arc<Language>> {
        let Some(language) = languages.by_id(&self.language) else { return Vec::new() };
        if self.tools.is_empty() {
            return vec![language.clone()];
        }
        let mut variants = Vec::new();
        for tool in &self.tools {
            if language.interpreted && language.tool() != Some(tool) {
                variants.push(Arc::new(language.run_by(tool)));
            } else {
                variants.push(language.clone());
            }
        }
        variants
    }
}

/// What goes into a framework's command.
pub struct Parts<'a> {
    pub tool: &'a Path,
    pub sources: Vec<&'a Path>,
    pub tests: Vec<&'a Path>,
    /// The teacher's jars, in the working folder.
    pub jars: Vec<&'a Path>,
}

fn path_as_word(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn matches_any(patterns: &[String], name: &Path) -> bool {
    patterns.iter().any(|pattern| {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(name))
    })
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

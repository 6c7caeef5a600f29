//! A language as data: how its programs are recognised, built and run.

mod ask;
pub mod crates;
pub mod java;
mod paths;
mod pattern;
pub mod sanitizer;
mod table;
pub mod template;
pub mod toolchain;
mod toolset;
mod version_manager;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

pub use paths::NamedPath;
pub use pattern::{Pattern, code_only};
use serde::Deserialize;
pub use table::Languages;
pub use toolset::Toolset;

use crate::support::error::{Error, Result};
use crate::support::settings::values::{Factor, Time, Words};

/// The id of the language of every `#!` script.
pub const SCRIPT: &str = "script";

/// How programs in one language are recognised, built and run.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    /// Extensions of files that are read along with the sources, such as headers.
    pub companions: Vec<String>,
    /// Above 0, its files are sources only for a submission that has none in a language with less.
    pub fallback: u8,
    /// What to tell someone who lacks the toolchain.
    pub install: String,
    /// Arguments that make the tool print its version.
    pub version: Words,
    /// Arguments that make the tool print where it really is, behind any shim.
    pub locate: Words,
    pub flags: Words,
    pub build: Words,
    pub run: Words,
    pub env: BTreeMap<String, String>,
    pub time_factor: Factor,
    /// The CPU time at which the compiler is stopped.
    pub build_time_limit: Time,
    /// Runs, in place of the usual interpreter, a source whose `#!` line names it.
    pub other_interpreter: String,
    /// Any file can be run, with or without a `main`.
    pub interpreted: bool,
    /// The toolchain reads UTF-8 only, so other sources are converted.
    pub utf8: bool,
    /// At the start of a source that tells the toolchain its encoding, and so is not converted.
    pub names_encoding: Option<Pattern>,
    pub main: Option<Pattern>,
    /// Its first group names other files of the program.
    pub import: Option<Pattern>,
    /// In standard error, after a failed allocation.
    pub out_of_memory: Option<Pattern>,
    /// In standard error, after an uncaught exception.
    pub crash: Option<Pattern>,
    /// Built and run to tell a broken toolchain from a broken submission.
    pub empty_program: Option<String>,
    #[serde(alias = "head_start")]
    pub precompile: Precompile,
    /// The compiler is given the sources beside the entry point, and finds the others itself.
    pub folder_is_package: bool,
    /// The build is a script of the problem's own: it is not confined, and may change any of its files.
    #[serde(skip)]
    pub builds_itself: bool,
    /// A program that does not compile as C++17 is tried as C++20.
    #[serde(skip)]
    pub may_need_cpp20: bool,
    /// It is built with AddressSanitizer and UBSan.
    #[serde(skip)]
    pub is_sanitized: bool,
    /// Those that the user's settings name. Nothing that a submission says adds to them.
    #[serde(skip)]
    pub paths: Vec<NamedPath>,
    /// Its commands are a project's, and may use these toolchains.
    #[serde(skip)]
    pub project: Option<Toolset>,
}

/// What is built once to make every later build quicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Precompile {
    None,
    /// `<bits/stdc++.h>`, precompiled.
    GccHeader,
    /// The common part of Go's standard library.
    GoCache,
}

impl Default for Language {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            extensions: Vec::new(),
            companions: Vec::new(),
            fallback: 0,
            install: String::new(),
            version: Words(vec!["--version".to_owned()]),
            locate: Words::default(),
            flags: Words::default(),
            build: Words::default(),
            run: Words::default(),
            env: BTreeMap::new(),
            time_factor: Factor(1.0),
            build_time_limit: Time(Duration::from_secs(30)),
            other_interpreter: String::new(),
            interpreted: false,
            utf8: false,
            names_encoding: None,
            main: None,
            import: None,
            out_of_memory: None,
            crash: None,
            empty_program: None,
            precompile: Precompile::None,
            folder_is_package: false,
            builds_itself: false,
            may_need_cpp20: false,
            is_sanitized: false,
            paths: Vec::new(),
            project: None,
        }
    }
}

impl Language {
    /// For programs that no table describes: executables, scripts and the user's own commands.
    pub fn unlisted(name: &str, run: Vec<String>) -> Self {
        let (id, name) = (name.to_owned(), name.to_owned());
        Self { id, name, run: Words(run), version: Words::default(), ..Self::default() }
    }

    /// This language as a script or command has it, with its own interpreter and no build.
    pub fn with_interpreter(&self, run: Vec<String>) -> Self {
        Self {
            id: SCRIPT.to_owned(),
            run: Words(run),
            build: Words::default(),
            empty_program: None,
            paths: Vec::new(),
            ..self.clone()
        }
    }

    /// Whether `program` is a version of its `other_interpreter`, and it is not run by one already.
    pub fn is_other_interpreter(&self, program: &str) -> bool {
        let is_other =
            |name: &str| family(name.as_ref()) == family(self.other_interpreter.as_ref());
        is_other(program) && self.tool().is_some_and(|tool| !is_other(tool) && self.run[0] == tool)
    }

    pub fn with_other_interpreter(&self) -> Self {
        let mut other = Self { id: self.other_interpreter.clone(), ..self.clone() };
        for tool in [other.build.0.first_mut(), other.run.0.first_mut()].into_iter().flatten() {
            tool.clone_from(&self.other_interpreter);
        }
        other
    }

    /// The compiler, or else the interpreter.
    pub fn tool(&self) -> Option<&str> {
        template::tool_of(&self.build).or(template::tool_of(&self.run))
    }

    pub fn is_source(&self, file: &Path) -> bool {
        has_extension(file, &self.extensions)
    }

    pub fn is_companion(&self, file: &Path) -> bool {
        has_extension(file, &self.companions)
    }

    pub fn is_code(&self, file: &Path) -> bool {
        self.is_source(file) || self.is_companion(file)
    }

    /// `build` with other words for its sources, and another file after its `-o`.
    pub fn build_with(&self, sources: &[String], output: &str) -> Option<Vec<String>> {
        let mut words = self.build.0.clone();
        let at = words.iter().position(|word| word == "-o")?;
        *words.get_mut(at + 1)? = output.to_owned();
        let at = words.iter().position(|word| word == "{sources}" || word == "{entry}")?;
        words.splice(at..=at, sources.iter().cloned());
        Some(words)
    }

    /// Whether a source in an older encoding is converted to UTF-8.
    pub fn converts(&self, source: &[u8]) -> bool {
        let names_encoding = |it: &Pattern| it.is_match(&String::from_utf8_lossy(source));
        self.utf8 && !self.names_encoding.as_ref().is_some_and(names_encoding)
    }

    pub fn add_flag(&mut self, flag: String) {
        if !self.flags.contains(&flag) {
            self.flags.0.push(flag);
        }
    }

    /// Tells it from the same language with another problem's flags.
    pub fn key(&self) -> String {
        serde_json::json!([self.id, *self.build, *self.run, *self.flags, self.env]).to_string()
    }

    /// Whether files must be named after their classes.
    pub fn is_jvm(&self) -> bool {
        self.run.iter().any(|word| word.contains("{main_class}"))
    }

    /// Whether each run starts in a fresh copy of all that the build left.
    pub fn runs_in_copy(&self) -> bool {
        self.project.as_ref().is_some_and(|toolset| !toolset.keeps_only_program)
    }

    pub fn is_c_family(&self) -> bool {
        matches!(self.id.as_str(), "c" | "cpp")
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let Self { names_encoding, main, import, out_of_memory, crash, .. } = self;
        [names_encoding, main, import, out_of_memory, crash].into_iter().flatten()
    }

    fn validate(&self) -> Result<()> {
        if self.extensions.is_empty() || self.run.is_empty() {
            return Err(Error::input("needs `extensions` and `run`"));
        }
        let takes_flags = self.build.iter().chain(self.run.iter()).any(|word| word == "{flags}");
        if !self.flags.is_empty() && !takes_flags {
            return Err(Error::input("has `flags`, but no {flags} in `build` or `run`"));
        }
        self.build.iter().chain(self.run.iter()).try_for_each(|word| template::validate(word))
    }
}

/// A tool's name without its version.
fn family(program: &Path) -> Option<&str> {
    let name = program.file_name()?.to_str()?;
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Letter case counts only in `.c` against `.C`, which is C++.
fn has_extension(file: &Path, extensions: &[String]) -> bool {
    let Some(found) = file.extension().and_then(|found| found.to_str()) else { return false };
    extensions
        .iter()
        .any(|listed| listed == found || (found.len() > 1 && listed.eq_ignore_ascii_case(found)))
}

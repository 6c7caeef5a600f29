//! Languages as data: the built-in table, and the changes that `ojudge.toml` makes to it.

mod ask;
pub mod crates;
pub mod java;
mod paths;
mod pattern;
pub mod sanitizer;
pub mod template;
pub mod toolchain;
mod toolset;
mod version_manager;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

pub use paths::NamedPath;
pub use pattern::{Pattern, code_only};
pub use toolset::Toolset;

use crate::support::error::{Error, Result};
use crate::support::values::{Factor, Time, Words};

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

/// Every language that can be judged.
#[derive(Clone, Debug)]
pub struct Languages {
    all: Vec<Arc<Language>>,
    /// What each was read from, by id.
    tables: BTreeMap<String, toml::Table>,
    /// The languages up to this [`Language::fallback`] claim files.
    fallback: u8,
}

impl Languages {
    /// The built-in table, with each of `changes` laid over its language key by key.
    pub fn new(changes: BTreeMap<String, toml::Table>) -> Result<Self> {
        let built_in: BTreeMap<String, toml::Table> =
            toml::from_str(include_str!("languages.toml")).map_err(Error::judge)?;
        // The later ones come first, so the user's win an extension that two languages claim.
        let mut tables = built_in.into_iter().rev().chain(changes.into_iter().rev());
        let none = Self { all: Vec::new(), tables: BTreeMap::new(), fallback: 0 };
        tables.try_fold(none, |all, (id, table)| all.with(&id, table))
    }

    /// With `change` laid over one language key by key, or with a new one. It comes first.
    pub fn with(mut self, id: &str, change: toml::Table) -> Result<Self> {
        let table = self.tables.entry(id.to_owned()).or_default();
        // Settings that define a language in full take nothing from a fallback of the same id.
        if table.contains_key("fallback")
            && change.contains_key("extensions")
            && change.contains_key("run")
        {
            table.clear();
        }
        // Whoever spells out a command has said which flags it takes.
        if change.get("build").is_some_and(|build| !build.to_string().contains("{flags}")) {
            table.remove("flags");
        }
        if change.contains_key("head_start") || change.contains_key("precompile") {
            table.retain(|key, _| !matches!(key, "head_start" | "precompile"));
        }
        table.extend(change);
        let in_table = |cause| Error::input(format!("[languages.{id}] {cause}"));
        let language = read(id, table.clone()).map_err(in_table)?;
        self.all.retain(|it| it.id != id);
        self.all.insert(0, Arc::new(language));
        Ok(self)
    }

    /// With those of `other` that have an extension that none of these has.
    pub fn and(mut self, other: &Self) -> Self {
        let is_new = |it: &&Arc<Language>| {
            it.extensions.iter().any(|end| {
                self.iter().all(|own| own.fallback > it.fallback || !own.extensions.contains(end))
            })
        };
        let new: Vec<_> = other.iter().filter(is_new).cloned().collect();
        self.all.extend(new);
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.all.iter()
    }

    pub fn by_id(&self, id: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.id == id)
    }

    pub fn of_file(&self, file: &Path) -> Option<&Arc<Language>> {
        self.in_use().find(|language| language.is_source(file))
    }

    fn in_use(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.iter().filter(|language| language.fallback <= self.fallback)
    }

    /// For a submission of these files. They are owned only if it needs a fallback language.
    pub fn for_files<'a>(&self, files: impl IntoIterator<Item = &'a Path>) -> Cow<'_, Self> {
        let claims = |file| self.iter().filter(move |it| it.is_source(file)).map(|it| it.fallback);
        match files.into_iter().flat_map(claims).min() {
            Some(fallback) if fallback > self.fallback => {
                Cow::Owned(Self { fallback, ..self.clone() })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The language that `program` interprets: `/usr/bin/python3.12` is Python's.
    pub fn of_interpreter(&self, program: &Path) -> Option<&Arc<Language>> {
        self.in_use().filter(|language| language.interpreted).find(|language| {
            template::tool_of(&language.run)
                .is_some_and(|tool| family(Path::new(tool)) == family(program))
        })
    }

    /// `.c, .cpp, ...`, for a message.
    pub fn extension_list(&self) -> String {
        let firsts = self.iter().filter_map(|language| language.extensions.first());
        firsts.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }
}

fn read(id: &str, table: toml::Table) -> Result<Language> {
    let mut language: Language = table.try_into().map_err(Error::input)?;
    language.id = id.to_owned();
    if language.name.is_empty() {
        language.name = id.to_owned();
    }
    for extension in language.extensions.iter_mut().chain(&mut language.companions) {
        *extension = extension.trim_start_matches('.').to_owned();
    }
    // The program's working folder is not the one that it was built in.
    if let Some(program) = language.run.0.first_mut()
        && let Some(built) = program.strip_prefix("./")
    {
        *program = format!("{{dir}}/{built}");
    }
    let arguments = [language.build.get(1..), language.run.get(1..), Some(&language.flags)];
    language.paths = arguments.into_iter().flatten().flat_map(NamedPath::in_arguments).collect();
    language.interpreted |= language.build.is_empty();
    language.validate().map(|()| language)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(changes: &str) -> Result<Languages> {
        Languages::new(toml::from_str(changes).unwrap())
    }

    #[test]
    fn every_built_in_pattern_compiles() {
        for language in with("").unwrap().iter() {
            for pattern in language.patterns() {
                pattern.validate().unwrap();
            }
        }
    }

    #[test]
    fn a_change_keeps_the_keys_that_it_does_not_name() {
        let languages =
            with("cpp = { flags = '-O0 -std=c++20', time_factor = 2, head_start = 'none' }")
                .unwrap();
        let cpp = languages.of_file(Path::new("A.CPP")).unwrap();
        assert_eq!(*cpp.flags, ["-O0", "-std=c++20"]);
        assert_eq!((cpp.tool(), cpp.time_factor.0), (Some("g++"), 2.0));
    }

    #[test]
    fn a_capital_c_is_cpp() {
        let languages = with("").unwrap();
        assert_eq!(languages.of_file(Path::new("a.C")).unwrap().id, "cpp");
        assert_eq!(languages.of_file(Path::new("a.c")).unwrap().id, "c");
    }

    #[test]
    fn an_incomplete_language_or_an_unknown_placeholder_is_refused() {
        assert!(
            with("'c++' = { flags = '-O0' }")
                .unwrap_err()
                .to_string()
                .contains("needs `extensions`")
        );
        let error =
            with("perl = { extensions = ['pl'], run = 'perl {file}' }").unwrap_err().to_string();
        assert!(error.contains("{file}") && error.contains("{entry}"), "{error}");
    }
}

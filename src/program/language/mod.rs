//! A language as data: how its programs are recognised, built and run.
//!
//! A [`LanguageDefinition`] is a table of `languages.toml` or of a user's settings. [`Languages`]
//! merges those tables, and resolves each into a [`Language`], which the rest of ojudge uses.

mod ask;
mod code;
mod conditionals;
pub mod crates;
mod definition;
mod function;
pub mod java;
mod location;
mod parts;
mod paths;
mod pattern;
pub mod sanitizer;
pub mod surroundings;
mod table;
pub mod template;
pub mod toolchain;
mod toolset;
mod version_manager;

use std::path::Path;
use std::sync::Arc;

pub use definition::LanguageDefinition;
pub use function::{
    DriverFile, Function, FunctionDriver, called_names, defined_names, printed_by_function,
};
pub use parts::{
    Building, Commands, FileKinds, Installation, Precompile, Running, Syntax, WarmStartKind,
};
pub use paths::NamedPath;
pub use pattern::{Pattern, code_only};
use surroundings::Surroundings;
pub use table::Languages;
pub use toolset::Toolset;

use crate::support::settings::values::Words;
use crate::support::units::ByteSize;

/// The id of the language of every `#!` script.
pub const SCRIPT: &str = "script";

/// How a program is recognised, built and run. A program whose problem adds flags or sanitizers
/// has a changed copy of its language.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub id: String,
    pub name: String,
    /// Any file can be run, with or without a `main`.
    pub interpreted: bool,
    /// Programs are built with AddressSanitizer and UBSan.
    pub is_sanitized: bool,
    /// Set if the commands are a project's: the toolchains that they may use.
    pub project: Option<Toolset>,
    pub files: FileKinds,
    pub syntax: Syntax,
    pub installation: Installation,
    pub commands: Commands,
    pub building: Building,
    pub running: Running,
}

impl Language {
    /// For programs that no table describes: executables, scripts and the user's own commands.
    pub fn unlisted(name: &str, run: Vec<String>) -> Self {
        Self {
            id: name.to_owned(),
            name: name.to_owned(),
            commands: Commands { run: Words(run), ..Commands::default() },
            ..Self::default()
        }
    }

    /// This language as a script or command has it, with its own interpreter and no build.
    pub fn with_interpreter(&self, run: Vec<String>) -> Self {
        let mut script = self.clone();
        script.id = SCRIPT.to_owned();
        script.commands.run = Words(run);
        script.commands.build = Words::default();
        script.commands.paths = Vec::new();
        script.building.empty_program = None;
        script.syntax.class_based = false;
        script
    }

    /// Whether `program` is a version of `other_interpreter`, and would replace the usual one.
    pub fn is_other_interpreter(&self, program: &str) -> bool {
        let Some(tool) = self.tool() else { return false };
        let other = unversioned_name(self.installation.other_interpreter.as_ref());
        unversioned_name(program.as_ref()) == other
            && unversioned_name(tool.as_ref()) != other
            && self.commands.run[0] == tool
    }

    /// This language with `interpreter` as the first word of both of its commands.
    pub fn run_by(&self, interpreter: &str) -> Self {
        let mut other = self.clone();
        other.id = interpreter.to_owned();
        for command in [&mut other.commands.build, &mut other.commands.run] {
            if let Some(tool) = command.0.first_mut() {
                *tool = interpreter.to_owned();
            }
        }
        other
    }

    /// The compiler, or else the interpreter.
    pub fn tool(&self) -> Option<&str> {
        template::tool_of(&self.commands.build).or(template::tool_of(&self.commands.run))
    }

    /// Whether `program` is this language's compiler, interpreter or runtime.
    pub fn starts(&self, program: &str) -> bool {
        // `java` does not call for Kotlin's compiler.
        if self.files.fallback > 0 {
            return self.tool() == Some(program);
        }
        template::tool_of(&self.commands.build) == Some(program)
            || template::tool_of(&self.commands.run) == Some(program)
    }

    pub fn is_source(&self, file: &Path) -> bool {
        has_language_extension(file, &self.files.extensions)
    }

    pub fn is_companion(&self, file: &Path) -> bool {
        has_language_extension(file, &self.files.companions)
    }

    pub fn is_code(&self, file: &Path) -> bool {
        self.is_source(file) || self.is_companion(file)
    }

    /// `text` with spaces for its comments, its literals and what `#if 0` hides, and every byte
    /// offset and line end as it was. `None` if the language does not say what those are.
    pub fn code_only(&self, text: &str) -> Option<String> {
        let lexer = code::Lexer {
            not_code: self.syntax.not_code.as_ref()?,
            interpolation: self.syntax.interpolation.as_ref(),
        };
        let code = lexer.code_only(text);
        Some(if self.syntax.preprocessor {
            conditionals::without_skipped_lines(&code)
        } else {
            code
        })
    }

    /// `build` with other words for its sources, and another file after its `-o`.
    pub fn build_with(&self, sources: &[String], output: &str) -> Option<Vec<String>> {
        let mut words = self.commands.build.0.clone();
        let option_at = words.iter().position(|word| word == "-o")?;
        *words.get_mut(option_at + 1)? = output.to_owned();
        let sources_at = words.iter().position(|word| word == "{sources}" || word == "{entry}")?;
        words.splice(sources_at..=sources_at, sources.iter().cloned());
        Some(words)
    }

    /// Whether a source in an older encoding is converted to UTF-8.
    pub fn converts(&self, source: &[u8]) -> bool {
        if !self.syntax.utf8 {
            return false;
        }
        match &self.syntax.names_encoding {
            Some(names_encoding) => !names_encoding.is_match(&String::from_utf8_lossy(source)),
            None => true,
        }
    }

    /// Whether the last of GCC's `-O` options in the build asks for more than debugging allows.
    pub fn optimises(&self) -> bool {
        let words = self.commands.flags.iter().chain(self.commands.build.iter());
        let level = words.filter_map(|word| word.strip_prefix("-O")).next_back();
        level.is_some_and(|level| !matches!(level, "0" | "g"))
    }

    pub fn builds_with_flags(&self) -> bool {
        self.commands.build.iter().any(|word| word == "{flags}")
    }

    pub fn add_flag(&mut self, flag: String) {
        if !self.commands.flags.contains(&flag) {
            self.commands.flags.0.push(flag);
        }
    }

    /// For a build whose warnings nobody reads.
    pub fn drop_warning_flags(&mut self) {
        self.building.warning_flags.0.clear();
        for used in self.project.iter_mut().flat_map(|toolset| &mut toolset.languages) {
            Arc::make_mut(used).drop_warning_flags();
        }
    }

    /// Builds programs with AddressSanitizer and UBSan, if this language can.
    pub fn sanitize(&mut self) {
        sanitizer::enable(self);
    }

    /// The limit for a program that may itself use `own` memory.
    pub fn memory_limit(&self, own: ByteSize) -> ByteSize {
        if self.is_sanitized { sanitizer::memory_limit(own) } else { own }
    }

    /// Tells this language from the same one with another problem's flags.
    pub fn key(&self) -> String {
        let Commands { build, run, flags, env, .. } = &self.commands;
        serde_json::json!([self.id, build.0, run.0, flags.0, env]).to_string()
    }

    /// Whether each run starts in a fresh copy of all that the build left.
    pub fn runs_in_copy(&self) -> bool {
        self.project.as_ref().is_some_and(|toolset| !toolset.keeps_only_program)
    }

    pub fn surroundings(&self) -> Option<&Surroundings> {
        self.project.as_ref()?.surroundings.as_ref()
    }

    /// All settings besides the commands that can change a verdict, for a digest.
    pub fn rules(&self) -> serde_json::Value {
        let Self { syntax, building, running, .. } = self;
        let patterns = [
            &syntax.names_encoding,
            &syntax.main,
            &syntax.import,
            &running.out_of_memory,
            &running.crash,
        ];
        serde_json::json!({
            "time_factor": running.time_factor.0,
            "build_time_limit": building.time_limit.0,
            "patterns": patterns.map(|pattern| pattern.as_ref().map(Pattern::text)),
            "interpreted": self.interpreted,
            "crashes_by_signal": running.crashes_by_signal,
            "starts_cold": running.warm_start == WarmStartKind::None,
        })
    }
}

/// A tool's name without its version: `python` for `/usr/bin/python3.12`.
fn unversioned_name(program: &Path) -> Option<&str> {
    let name = program.file_name()?.to_str()?;
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Letter case counts only in `.c` against `.C`, which is C++.
fn has_language_extension(file: &Path, extensions: &[String]) -> bool {
    let Some(found) = file.extension().and_then(|found| found.to_str()) else { return false };
    extensions
        .iter()
        .any(|listed| listed == found || (found.len() > 1 && listed.eq_ignore_ascii_case(found)))
}

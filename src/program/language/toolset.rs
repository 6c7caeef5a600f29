//! The toolchains that a project's commands may use.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::surroundings::Surroundings;
use super::toolchain::{LanguageTools, Toolchain, Toolchains};
use super::{Language, Languages, crates, template, unversioned_name};
use crate::support::settings::values::Time;

#[derive(Clone, Debug, Default)]
pub struct Toolset {
    /// The languages of the project's files, and of the programs that its commands start.
    pub languages: Vec<Arc<Language>>,
    /// The programs that the project's commands start, by name.
    pub programs: Vec<String>,
    /// Cargo may run, and gets the crates that this machine has.
    pub needs_crates: bool,
    /// The build is Cargo's for a lone program, which is then run as any other is.
    pub keeps_only_program: bool,
    /// The languages in which the project's program may be. Empty allows all.
    pub allowed: Vec<Arc<Language>>,
    /// Under a variation: the project's place among the files outside its folder.
    pub surroundings: Option<Surroundings>,
}

impl Toolset {
    pub fn new<'a>(
        files: impl Iterator<Item = &'a Path>,
        programs: Vec<String>,
        languages: &Languages,
    ) -> Self {
        let files: Vec<_> = files.collect();
        let needs_crates = files.iter().any(|file| file.ends_with("Cargo.toml"));
        let of_files: Vec<_> = files.iter().filter_map(|file| languages.of_file(file)).collect();
        let mut used = Vec::new();
        for language in languages.iter() {
            let has_files = of_files.iter().any(|of_file| of_file.id == language.id);
            let is_started = programs.iter().any(|program| language.starts(program));
            let is_started_by_cargo = needs_crates && language.id == "rust";
            if has_files || is_started || is_started_by_cargo {
                used.push(language.clone());
            }
        }
        Self { languages: used, programs, needs_crates, ..Self::default() }
    }

    /// Whether the project's program may be a script for `interpreter`.
    pub fn allows_script_for(&self, interpreter: &str) -> bool {
        let name = unversioned_name(interpreter.as_ref());
        let is_shell = matches!(name, Some("sh" | "bash" | "dash"));
        self.allowed.is_empty()
            || self.allowed.iter().any(|language| {
                // A program that needs a runtime may be started by a shell script.
                template::tool_of(&language.commands.run).is_some_and(|runtime| {
                    is_shell
                        || unversioned_name(runtime.as_ref()) == name
                        || language.is_other_interpreter(interpreter)
                })
            })
    }

    /// A language without commands, which has the variables and the signs of failure of all these.
    pub fn into_language(self) -> Language {
        let mut project = Language::unlisted("project", Vec::new());
        for language in &self.languages {
            project.commands.env.extend(language.commands.env.clone());
        }
        if let Some(longest) = self.longest_build_time() {
            project.building.time_limit = Time(longest);
        }
        let signs: Vec<_> = self
            .languages
            .iter()
            .filter_map(|language| language.running.out_of_memory.as_ref())
            .collect();
        if !signs.is_empty() {
            project.running.out_of_memory = Some(signs.into_iter().collect());
        }
        project.project = Some(self);
        project
    }

    fn longest_build_time(&self) -> Option<Duration> {
        let longest = self.languages.iter().map(|language| language.building.time_limit.0).max();
        if self.needs_crates { longest.max(Some(crates::BUILD_TIME_LIMIT)) } else { longest }
    }

    /// The toolchains that are installed. A command that needs any other says so as it fails.
    pub fn find_tools(&self, toolchains: &Toolchains) -> LanguageTools {
        let mut others: Vec<Arc<Toolchain>> = Vec::new();
        for language in &self.languages {
            if let Ok(tools) = toolchains.of_language(language) {
                others.extend(tools.iter().cloned());
            }
        }
        let unlisted = Language::unlisted("project", Vec::new());
        for program in &self.programs {
            // `cargo` beside `rustc` is the real one, and that on PATH may be a shim.
            let is_beside_another =
                others.iter().any(|tool| tool.program.with_file_name(program).is_file());
            if !is_beside_another && let Ok(tool) = toolchains.find(&unlisted, program) {
                others.push(tool);
            }
        }
        // The last tool comes first on PATH, where the system's folders would hide the others.
        others.sort_by_key(|tool| !tool.program.starts_with("/usr"));
        if self.needs_crates {
            others.push(Arc::new(crates::downloaded()));
        }
        LanguageTools { compiler: None, runtime: None, others }
    }
}

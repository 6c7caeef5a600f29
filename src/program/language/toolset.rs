//! The toolchains that a project's commands may use.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::toolchain::{Toolchain, Toolchains, Tools};
use super::{Language, Languages, crates};
use crate::support::settings::values::Time;

#[derive(Clone, Debug, Default)]
pub struct Toolset {
    /// Those of the project's files, and of the programs that its commands start.
    pub languages: Vec<Arc<Language>>,
    /// The programs that its commands start, by name.
    pub programs: Vec<String>,
    /// Cargo may run, and gets the crates that this machine has.
    pub needs_crates: bool,
    /// The build is Cargo's for a lone program, which is then run as any other is.
    pub keeps_only_program: bool,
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
        let is_used = |language: &&Arc<Language>| {
            of_files.iter().any(|it| it.id == language.id)
                || programs.iter().any(|program| language.starts(program))
                || needs_crates && language.id == "rust"
        };
        let languages: Vec<_> = languages.iter().filter(is_used).cloned().collect();
        Self { languages, programs, needs_crates, keeps_only_program: false }
    }

    /// A language without commands, with the variables and the signs of failure of these.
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
}

impl Toolchains {
    /// Those that are installed. The command that needs any other says so as it fails.
    pub fn of_project(&self, toolset: &Toolset) -> Tools {
        let of_languages = toolset.languages.iter().flat_map(|it| self.of_language(it));
        let mut others: Vec<_> =
            of_languages.flat_map(|it| it.compiler.into_iter().chain(it.runtime)).collect();
        let unlisted = Language::unlisted("project", Vec::new());
        for program in &toolset.programs {
            // `cargo` beside `rustc` is the real one, and that on PATH may be a shim.
            if !others.iter().any(|it| it.program.with_file_name(program).is_file()) {
                others.extend(self.find(&unlisted, program));
            }
        }
        // The last comes first on PATH, where the system's folders would hide the others.
        others.sort_by_key(|it: &Arc<Toolchain>| !it.program.starts_with("/usr"));
        others.extend(toolset.needs_crates.then(|| Arc::new(crates::downloaded())));
        Tools { compiler: None, runtime: None, others }
    }
}

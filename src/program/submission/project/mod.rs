//! Projects: submissions that are a whole folder, built and run by the problem's own commands.

mod cargo;
mod files;
mod prepare;
mod root;
mod suite;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use files::Overlay;
pub use files::is_build_file;
pub use suite::Suite;

use super::scan::differs;
use super::{Assignment, Source, SourceFile, driver, names_of};
use crate::model::{Doubt, DoubtCause, UnclearCause};
use crate::program::framework::Framework;
use crate::program::language::{Language, Languages, NamedPath, Toolset, template};
use crate::support::command::Command;
use crate::support::files::stem_of;
use crate::support::settings::values::{Time, Words};

/// The variable that names the empty folders that a build starts with.
pub const FOLDERS_VARIABLE: &str = "OJUDGE_FOLDERS";

/// How a problem's submissions are built and run.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub build: Option<Command>,
    /// The command that starts the program. If there is none, each case must say what it runs.
    pub run: Option<Command>,
    /// The commands that cases run. They tell which tools and files are needed.
    pub case_commands: Vec<Command>,
    pub build_time_limit: Option<Duration>,
    /// The names of the reference's files, which tell where a hand-in's own folder starts.
    pub known_files: Vec<PathBuf>,
    /// The frameworks of the problem's suites.
    pub frameworks: Vec<Arc<Framework>>,
}

impl Project {
    /// The project among all that was handed in.
    pub(super) fn source(
        &self,
        handed_in: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Result<Source, UnclearCause> {
        let mut own = self.without_tests(handed_in, languages);
        if self.build.is_none() && self.run.is_none() {
            prepare::name_after_classes(&mut own);
        }
        if self.build.is_some() || !self.frameworks.is_empty() {
            files::drop_build_products(&mut own);
        }
        let root = root::find(&own, self, assignment, languages)?;
        let Overlay { mut files, replaced } =
            files::lay_over(files::below(&root, &own), &assignment.supplied.default);
        if files.iter().all(|file| file.is_supplied) {
            return Err(UnclearCause::AllReplacedBySupplied { files: names_of(&replaced) });
        }
        // The first file stands for the project, so it is one of the student's sources if any is.
        files.sort_by_cached_key(|file| (file.is_supplied, !is_source(file, languages)));
        check_language_is_allowed(&files, assignment, languages)?;

        let causes = [
            sources_outside(&root, &own, languages),
            lost_changes(&replaced, &files, languages),
            self.work_beside_starter(&files, assignment, languages),
        ];
        let mut language = self.language(&files, languages);
        if self.build.is_some() {
            if assignment.rules.sanitize {
                language.sanitize();
            }
            let folders = files::folders_for_make(&files);
            if !folders.is_empty() {
                language.commands.env.insert(FOLDERS_VARIABLE.to_owned(), folders.join("\n"));
            }
        }
        let mut source = Source::new(Arc::new(language), files);
        source.doubts = causes.into_iter().flatten().map(Doubt::from).collect();
        Ok(source)
    }

    /// The commands and tests use the reference's names, and a student may have worked in a copy.
    fn work_beside_starter(
        &self,
        files: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Option<DoubtCause> {
        let mut starter = Vec::new();
        let mut others = Vec::new();
        for file in files.iter().filter(|file| !file.is_supplied && is_source(file, languages)) {
            let stem = stem_of(&file.name);
            let is_used = self.known_files.contains(&file.name)
                || stem == driver::MODULE
                || stem == assignment.id;
            match (is_used, assignment.rules.is_starter(file)) {
                (true, true) => starter.push(file.name.clone()),
                // The student has worked where the commands look.
                (true, false) => return None,
                (false, false) => others.push(file.name.clone()),
                (false, true) => {}
            }
        }
        if starter.is_empty() || others.is_empty() {
            return None;
        }
        Some(DoubtCause::UnchangedStarter { starter, others })
    }

    /// `files`, less the student's own tests, which must change nothing.
    pub(super) fn without_tests(
        &self,
        files: &[SourceFile],
        languages: &Languages,
    ) -> Vec<SourceFile> {
        let mut files = files.to_vec();
        for framework in &self.frameworks {
            prepare::drop_own_tests(&mut files, framework, &self.known_files, languages);
        }
        files
    }

    /// The words of each call of a program, in all of the problem's commands.
    fn calls(&self) -> impl Iterator<Item = Vec<String>> {
        self.build.iter().chain(&self.run).chain(&self.case_commands).flat_map(Command::calls)
    }

    /// The problem's commands as a language, with the tools that they and the `files` need.
    fn language(&self, files: &[SourceFile], languages: &Languages) -> Language {
        // A relative path names a file of the project's, and no tool.
        let tools = self
            .calls()
            .filter_map(|words| words.into_iter().next())
            .filter(|program| program.starts_with('/') || !program.contains('/'))
            .collect();
        let toolset = Toolset::new(files.iter().map(|file| file.name.as_path()), tools, languages);
        let run = self.run.as_ref().map(Command::lower_for_arguments).unwrap_or_default();
        let language_of_run = template::tool_of(&run)
            .and_then(|tool| toolset.languages.iter().find(|language| language.starts(tool)))
            .cloned();

        let mut language = toolset.into_language();
        language.commands.build = self.build_command(files, languages);
        language.commands.run = Words(run);
        let libraries = self.frameworks.iter().flat_map(|framework| framework.libraries.clone());
        language.commands.paths = libraries.map(NamedPath::library).collect();
        if let Some(language_of_run) = language_of_run {
            language.running.time_factor = language_of_run.running.time_factor;
        }
        if let Some(limit) = self.build_time_limit {
            language.building.time_limit = Time(limit);
        }
        language
    }

    /// The problem's `build`, or else a framework's check that the sources compile.
    fn build_command(&self, files: &[SourceFile], languages: &Languages) -> Words {
        if let Some(build) = &self.build {
            return Words(build.lower());
        }
        self.frameworks
            .iter()
            .find_map(|framework| {
                prepare::check_command(files, framework, &self.known_files, languages)
            })
            .unwrap_or_default()
    }
}

fn is_source(file: &SourceFile, languages: &Languages) -> bool {
    languages.of_file(&file.name).is_some()
}

/// Fails only if all of the student's sources are forbidden: a helper script does no harm.
fn check_language_is_allowed(
    files: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) -> Result<(), UnclearCause> {
    let own_sources: Vec<_> =
        files.iter().filter(|file| !file.is_supplied && is_source(file, languages)).collect();
    if let Some(first) = own_sources.first()
        && let Some(language) = languages.of_file(&first.name)
        && own_sources.iter().all(|file| assignment.rules.forbids(file, languages))
    {
        return Err(assignment.rules.refusal(first, language));
    }
    Ok(())
}

/// The student's sources that are left out, as they are not below the project's `root`.
fn sources_outside(root: &Path, own: &[SourceFile], languages: &Languages) -> Option<DoubtCause> {
    let others: Vec<_> = own
        .iter()
        .filter(|file| !file.name.starts_with(root) && is_source(file, languages))
        .map(|file| file.name.clone())
        .collect();
    if others.is_empty() {
        return None;
    }
    Some(DoubtCause::ChosenProjectFolder { root: root.to_owned(), others })
}

/// The `replaced` sources that differ from the files that the project has in their place.
fn lost_changes(
    replaced: &[SourceFile],
    project_files: &[SourceFile],
    languages: &Languages,
) -> Option<DoubtCause> {
    let mut files = Vec::new();
    for own in replaced {
        if is_source(own, languages)
            && let Some(supplied) = project_files.iter().find(|file| file.name == own.name)
            && differs(own, supplied)
        {
            files.push(own.name.clone());
        }
    }
    if files.is_empty() {
        return None;
    }
    Some(DoubtCause::ReplacedBySupplied { files })
}

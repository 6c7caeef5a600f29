//! Projects: submissions that are a whole folder, built and run by the problem's own commands.

mod allowed;
mod cargo;
mod files;
mod names;
mod own_tests;
mod package;
mod prepare;
mod root;
mod steps;
mod suite;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use files::Overlay;
pub use files::{is_build_file, is_makefile};
use own_tests::TeachersTests;
pub use own_tests::{is_runner_setting, looks_like_test};
pub use steps::step_files;
pub use suite::Suite;

use super::kept::{Kept, keep_only_empty_folders};
use super::scan::{differs, is_named_in, text_of};
use super::{Assignment, Form, Need, Source, SourceFile, driver, names_of, notebooks};
use crate::model::{Doubt, DoubtCause, UnclearCause};
use crate::program::framework::Framework;
use crate::program::language::{Language, Languages, NamedPath, Toolset, template};
use crate::program::notebook::has_notebook_name;
use crate::support::command::Command;
use crate::support::files::handed_in::is_node_package;
use crate::support::files::stem_of;
use crate::support::settings::values::{Time, Words};

/// The programs that build, besides the languages' own compilers.
const BUILD_TOOLS: [&str; 9] =
    ["make", "cmake", "cargo", "mvn", "gradle", "cc", "c++", "clang", "clang++"];

/// How a problem's submissions are built and run.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub build: Option<Command>,
    /// The command that starts the program. If there is none, each case must say what it runs.
    pub run: Option<Command>,
    /// The commands that cases run. They tell which tools and files are needed.
    pub case_commands: Vec<Command>,
    pub build_time_limit: Option<Duration>,
    /// The cases run in order, each among the files that the one before left.
    pub shared_folder: bool,
    /// The names of the reference's files, which tell where a hand-in's own folder starts.
    pub known_files: Vec<PathBuf>,
    /// The frameworks of the problem's suites.
    pub frameworks: Vec<Arc<Framework>>,
    /// The files of the problem's suites.
    pub suite_files: Vec<SourceFile>,
    /// The names by which the suites' tests look for a student's files.
    pub expected_files: Vec<PathBuf>,
}

impl Project {
    /// The project among all that was handed in.
    pub(super) fn source(
        &self,
        handed_in: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Result<Source, UnclearCause> {
        let supplied = &assignment.supplied.default;
        let tests = TeachersTests::new(self, supplied, languages);
        let mut whole = Kept::sort(&self.with_scripts(handed_in, assignment, languages)?);
        if self.build.is_none() && self.run.is_none() {
            prepare::name_after_classes(&mut whole.work);
        }
        if self.compiles(languages) {
            whole.leave_out_products(assignment.rules);
        }
        whole.left_out.tests = tests.take_own(&mut whole.work);
        let root = root::find(&whole.work, self, assignment, languages)?;
        let mut kept = whole.below(&root);

        let mut causes = vec![
            sources_outside(&root, &whole.work, languages),
            names::fit(&mut kept, &self.expected_files, assignment, languages),
            self.file_in_other_case(&kept.work),
            tests.give_way(&mut kept, supplied),
        ];
        allowed::leave_out_others(&mut kept, self, assignment, languages)?;
        if !self.has_commands() {
            take_in_named_data(&mut kept, languages);
        }
        let Kept { work, passive, left_out } = kept;
        let Overlay { mut files, replaced } = files::lay_over(work, supplied);
        if files.iter().all(|file| file.is_supplied) {
            return Err(UnclearCause::AllReplacedBySupplied { files: names_of(&replaced) });
        }
        // The first file stands for the project, so it is one of the student's sources if any is.
        files.sort_by_cached_key(|file| (file.is_supplied, !is_source(file, languages)));
        causes.push(lost_changes(&replaced, &files, languages));
        causes.push(self.work_beside_starter(&files, assignment, languages));

        let mut language = self.language(&files, &left_out.forbidden, assignment, languages);
        if self.build.is_some() && assignment.rules.sanitize {
            language.sanitize();
        }
        let mut source = Source::new(Arc::new(language), files);
        source.left_out = left_out;
        source.doubts = causes.into_iter().flatten().map(Doubt::from).collect();
        add_passive(&mut source, passive, &assignment.supplied.passive);
        // Node's packages are many, and are copied for every run.
        source.left_out.data =
            source.data.extract_if(.., |file| is_node_package(&file.name)).collect();
        Ok(source)
    }

    /// Whether Python's tests alone get the files, and so want notebooks as scripts.
    pub fn runs_notebooks(&self) -> bool {
        !self.has_commands()
            && self.frameworks.iter().any(|framework| framework.language == "python")
    }

    /// The notebooks themselves stay too, for tests that open them.
    fn with_scripts(
        &self,
        handed_in: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Result<Vec<SourceFile>, UnclearCause> {
        if !self.runs_notebooks() {
            return Ok(handed_in.to_vec());
        }
        let mut files = notebooks::as_scripts(handed_in, assignment.rules, languages)?;
        files.retain(|file| !has_notebook_name(&file.name));
        files.extend(handed_in.iter().filter(|file| has_notebook_name(&file.name)).cloned());
        Ok(files)
    }

    /// Whether a command of the problem's gets the files, and not only a suite's tests.
    pub(super) fn has_commands(&self) -> bool {
        self.calls().next().is_some()
    }

    /// Whether the problem's commands make products, for which old ones could stand in.
    fn compiles(&self, languages: &Languages) -> bool {
        let is_compiler = |program: &str| {
            BUILD_TOOLS.contains(&program)
                || languages.iter().any(|known| !known.interpreted && known.tool() == Some(program))
        };
        self.build.is_some()
            || !self.frameworks.is_empty()
            || self.calls().any(|words| words.first().is_some_and(|program| is_compiler(program)))
    }

    /// A file that the commands name, and that the student has only in another letter case.
    fn file_in_other_case(&self, work: &[SourceFile]) -> Option<DoubtCause> {
        for word in self.calls().flatten() {
            let wanted = Path::new(word.trim_start_matches("./"));
            if wanted.extension().is_some()
                && work.iter().all(|file| file.name != wanted)
                && let Some(file) =
                    work.iter().find(|file| file.name.as_os_str().eq_ignore_ascii_case(wanted))
            {
                return Some(DoubtCause::Misnamed {
                    wanted: wanted.into(),
                    found: file.name.clone(),
                });
            }
        }
        None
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

    /// Removes the student's own tests, so that none is taken for the program.
    pub(super) fn remove_own_tests(&self, work: &mut Vec<SourceFile>, languages: &Languages) {
        TeachersTests::new(self, &[], languages).take_own(work);
    }

    /// Removes the files that the tests could take in place of the one that the teacher has `chosen`.
    pub fn remove_rivals(
        &self,
        handed_in: &mut Vec<SourceFile>,
        chosen: &Path,
        languages: &Languages,
    ) {
        names::remove_rivals(handed_in, chosen, &self.expected_files, languages);
    }

    /// The words of each call of a program, in all of the problem's commands.
    fn calls(&self) -> impl Iterator<Item = Vec<String>> {
        self.build.iter().chain(&self.run).chain(&self.case_commands).flat_map(Command::calls)
    }

    /// The problem's commands as a language, with the tools that they, the `files` and those that
    /// are `left_out` need.
    fn language(
        &self,
        files: &[SourceFile],
        left_out: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Language {
        // A relative path names a file of the project's, and no tool.
        let tools = self
            .calls()
            .filter_map(|words| words.into_iter().next())
            .filter(|program| program.starts_with('/') || !program.contains('/'))
            .collect();
        let names = files.iter().chain(left_out).map(|file| file.name.as_path());
        let mut toolset = Toolset::new(names, tools, languages);
        // Where the teacher's files say how the program is made, they say in which language.
        if !files.iter().any(|file| file.is_supplied && is_build_file(&file.name)) {
            toolset.allowed.clone_from(&assignment.rules.allowed);
        }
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

/// Gives a suite's run the data that lies outside the project's folder, as `data/` does beside
/// `src/`, if a source names it or its folder.
fn take_in_named_data(kept: &mut Kept, languages: &Languages) {
    if kept.left_out.outside.is_empty() {
        return;
    }
    let sources = kept.work.iter().filter(|file| is_source(file, languages));
    let text: String = sources.map(text_of).collect();
    let is_named_data =
        |file: &mut SourceFile| !is_source(file, languages) && is_named_in(&text, &file.name);
    for file in kept.left_out.outside.extract_if(.., is_named_data) {
        let name = file.name.strip_prefix("..").unwrap_or(&file.name).to_owned();
        kept.passive.push(SourceFile { name, ..file });
    }
}

/// Adds the files and folders that only go along with a project, where its own leave them room.
fn add_passive(source: &mut Source, mut passive: Vec<SourceFile>, teachers: &[SourceFile]) {
    passive.retain(|own| !teachers.iter().any(|other| displaces(other, own)));
    passive.extend(teachers.iter().map(SourceFile::as_supplied));
    keep_only_empty_folders(&mut passive, &source.files);
    for file in passive {
        if !source.files.iter().any(|other| displaces(other, &file)) {
            source.data.push(SourceFile { need: Need::Included, ..file });
        }
    }
}

/// Whether one working folder cannot have both: a folder has room for others, and a file has none.
fn displaces(one: &SourceFile, other: &SourceFile) -> bool {
    let is_in_way = |file: &SourceFile, below: &SourceFile| {
        file.form != Form::Folder && below.name.starts_with(&file.name)
    };
    is_in_way(one, other) || is_in_way(other, one)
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

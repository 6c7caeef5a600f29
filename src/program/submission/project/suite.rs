//! A suite of tests, and how it is put together with a submission's files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{lay_over, supplied_jars};
use super::{add_passive, is_runner_setting, package};
use crate::program::framework::{Framework, OWN_FOLDER, Parts, REPORT, RUNNERS};
use crate::program::language::{Language, Languages, NamedPath, Toolset, sanitizer};
use crate::program::submission::scan::{module_name, words};
use crate::program::submission::{Assignment, Need, Program, Source, SourceFile};
use crate::support::digest::Hasher;
use crate::support::files::read_start;
use crate::support::settings::values::Words;
use crate::support::text::decode;

/// So much of each of a suite's files is searched for the names of a student's.
const SEARCHED_BYTES: u64 = 256 << 10;

#[derive(Clone, Debug)]
pub struct Suite {
    /// An index into the problem's groups.
    pub group: usize,
    pub framework: Arc<Framework>,
    /// The folder or the file with its tests.
    pub path: PathBuf,
    pub tests: Vec<SourceFile>,
    pub empty_folders: Vec<SourceFile>,
}

impl Suite {
    /// A program that is never built: it stands for the tests, the commands and the tools in a
    /// digest.
    pub fn program(&self, languages: &Languages) -> Program {
        let Framework { build, run, flags, .. } = &*self.framework;
        let runners_digest = Hasher::new().json(&RUNNERS).finish().to_string();
        let mut language = self.language_with_tools(&self.tests, languages);
        language.commands.build = build.clone();
        language.commands.run = Words(run.lower());
        language.commands.flags = Words([&flags[..], &[runners_digest]].concat());
        let mut source = Source::new(Arc::new(language), self.tests.clone());
        source.data.clone_from(&self.empty_folders);
        Program::Source(source)
    }

    /// The tests and ojudge's `runners`, laid over a submission's `own` files. `tool` is the
    /// compiler or the interpreter of the framework's language.
    pub fn source(
        &self,
        mut own: Vec<SourceFile>,
        runners: Vec<SourceFile>,
        tool: &Path,
        assignment: Assignment,
        languages: &Languages,
    ) -> Source {
        let framework = &self.framework;
        let test_language = languages.by_id(&framework.language).map(Arc::as_ref);
        let (hidden, tests): (Vec<_>, Vec<_>) =
            self.tests.iter().cloned().partition(SourceFile::is_passive);
        let test_sources = source_names(&tests, test_language);
        own.retain(|file| !self.could_disturb_tests(file, &test_sources));
        let (passive, mut own): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|file| file.need == Need::Included);
        let project = assignment.project.or(assignment.for_suites);
        let expected = project.map_or(&[][..], |project| &project.expected_files);
        let edits = package::fit(&mut own, &tests, expected, languages);
        let files = lay_over(own, &[tests.clone(), runners].concat()).files;

        let parts = Parts {
            tool,
            sources: source_names(&files, test_language),
            tests: self.files_to_run(test_sources),
            jars: supplied_jars(&files),
        };
        let mut language = self.language_with_tools(&files, languages);
        language.commands.build = framework.command(&framework.build, &parts);
        language.commands.run = framework.command(&framework.run.lower(), &parts);
        // The tests of a framework for another language compile no C.
        if assignment.rules.sanitize && test_language.is_none_or(|tests| tests.building.gcc_options)
        {
            sanitizer::enable_in_first_command(&mut language);
        }
        let mut source = Source::new(Arc::new(language), files);
        source.edits = edits;
        add_passive(&mut source, passive, &[hidden, self.empty_folders.clone()].concat());
        source
    }

    /// Those of `names` whose stem is a word in the tests.
    pub fn named_among(&self, names: &[PathBuf]) -> Vec<PathBuf> {
        let mut texts = String::new();
        for file in &self.tests {
            texts += &decode(&read_start(&file.path, SEARCHED_BYTES).unwrap_or_default());
            texts.push('\n');
        }
        let used: HashSet<_> = words(&texts).collect();
        names.iter().filter(|name| used.contains(module_name(name).as_str())).cloned().collect()
    }

    /// Whether a submission's `file` could change what the tests do, or what they report.
    fn could_disturb_tests(&self, file: &SourceFile, test_sources: &[&Path]) -> bool {
        let name = &file.name;
        if name.starts_with(OWN_FOLDER) || name.iter().any(|part| part == REPORT) {
            return true;
        }
        if file.is_supplied {
            return false;
        }
        // A package would be imported in place of the teacher's module of its name.
        let hides_module =
            test_sources.iter().any(|test| name.starts_with(test.with_extension("")));
        hides_module || self.framework.is_settings_file(name) || is_runner_setting(file)
    }

    /// The sources that are named as the framework's tests are, or else all of them.
    fn files_to_run<'a>(&self, mut test_sources: Vec<&'a Path>) -> Vec<&'a Path> {
        let framework = &self.framework;
        if test_sources.iter().any(|name| framework.is_test_file(name)) {
            test_sources.retain(|name| framework.is_test_file(name));
        }
        test_sources.retain(|name| !framework.is_settings_file(name));
        test_sources
    }

    /// A language that has no commands yet, but the tools that the framework and the `files` need.
    fn language_with_tools(&self, files: &[SourceFile], languages: &Languages) -> Language {
        let names = files.iter().map(|file| file.name.as_path());
        let mut toolset = Toolset::new(names, self.called_programs(languages), languages);
        let framework_languages = self.framework.languages(languages);
        let time_factor = framework_languages.first().map(|first| first.running.time_factor);
        toolset.languages.extend(framework_languages);

        let mut language = toolset.into_language();
        let libraries = self.framework.libraries.iter().cloned();
        language.commands.paths = libraries.map(NamedPath::library).collect();
        if let Some(time_factor) = time_factor {
            language.running.time_factor = time_factor;
        }
        language
    }

    /// The programs that the framework's commands start, and the languages' tools that they mention.
    fn called_programs(&self, languages: &Languages) -> Vec<String> {
        let commands = [self.framework.build.to_vec(), self.framework.run.lower()];
        let mut programs = Vec::new();
        for first_word in commands.iter().filter_map(|words| words.first()) {
            let is_placeholder_or_path = first_word.contains(['{', '/']);
            if !is_placeholder_or_path {
                programs.push(first_word.clone());
            }
        }
        // A word may be a whole line for the shell.
        for word in commands.iter().flatten().flat_map(|word| word.split([' ', ';'])) {
            if languages.iter().any(|language| language.starts(word)) {
                programs.push(word.to_owned());
            }
        }
        programs
    }
}

/// The names of the sources in `language`. A framework that has no language has none.
fn source_names<'a>(files: &'a [SourceFile], language: Option<&Language>) -> Vec<&'a Path> {
    let Some(language) = language else { return Vec::new() };
    files.iter().map(|file| file.name.as_path()).filter(|name| language.is_source(name)).collect()
}

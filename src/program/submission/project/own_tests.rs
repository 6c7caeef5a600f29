//! Finds a student's own tests and settings for a test framework. Only the teacher's may count.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use globset::{GlobBuilder, GlobSet};

use super::files::is_build_file;
use super::{Project, steps};
use crate::model::{DoubtCause, DropReason};
use crate::program::language::{Language, Languages, code_only};
use crate::program::submission::SourceFile;
use crate::program::submission::kept::Kept;
use crate::program::submission::scan::{ScannedFile, text_of, words};
use crate::support::files::{name_of, stem_of};

/// The files by which the usual test runners can be told what to run, or be replaced. A teacher's
/// command may start any of those runners.
const SETTINGS_FILES: [&str; 10] = [
    "**/conftest.py",
    "**/{pytest,.pytest}.{ini,toml}",
    "{sitecustomize,usercustomize,pytest,unittest}.py",
    "{pytest,_pytest,unittest}/**",
    "*.{dist,egg}-info/entry_points.txt",
    "**/junit-platform.properties",
    "**/{jest.config,vitest.config,.mocharc}.*",
    "{.rspec,.npmrc,phpunit.xml}",
    ".config/{go/env,nextest.toml}",
    ".cargo/{config,config.toml}",
];
/// These serve other tools too, and are settings for the tests only if they name pytest.
const SHARED_SETTINGS_FILES: [&str; 3] = ["pyproject.toml", "setup.cfg", "tox.ini"];

/// Whether `file`, named from its project's top folder, can change what a test runner does.
pub fn is_runner_setting(file: &SourceFile) -> bool {
    static GLOBS: LazyLock<GlobSet> = LazyLock::new(|| {
        let globs = SETTINGS_FILES.map(|pattern| {
            GlobBuilder::new(pattern).literal_separator(true).build().expect("a fixed pattern")
        });
        GlobSet::new(globs).expect("fixed patterns")
    });
    let is_shared = SHARED_SETTINGS_FILES.iter().any(|name| file.name.ends_with(name));
    GLOBS.is_match(&file.name) || (is_shared && text_of(file).contains("pytest"))
}

/// The tests that a problem lays over its submissions.
pub struct TeachersTests<'a> {
    project: &'a Project,
    /// The files of the suites, and the supplied tests that the cases' commands run.
    files: Vec<&'a SourceFile>,
    /// Some of the tests are supplied files, and no suite.
    are_supplied: bool,
    languages: &'a Languages,
}

impl<'a> TeachersTests<'a> {
    pub fn new(project: &'a Project, supplied: &'a [SourceFile], languages: &'a Languages) -> Self {
        let mut files = Vec::new();
        if !project.case_commands.is_empty() {
            files.extend(supplied.iter().filter(|file| {
                language_of(file, languages).is_some_and(|language| looks_like_test(file, language))
            }));
        }
        let are_supplied = !files.is_empty();
        files.extend(&project.suite_files);
        Self { project, files, are_supplied, languages }
    }

    fn exist(&self) -> bool {
        !self.files.is_empty()
    }

    /// Takes from `work` the student's tests that no other file uses.
    pub fn take_own(&self, work: &mut Vec<SourceFile>) -> Vec<SourceFile> {
        if !self.exist() {
            return Vec::new();
        }
        let (mut unused, mut kept): (Vec<_>, Vec<_>) =
            work.iter().cloned().partition(|file| self.is_own_test(file));
        // A student's only sources are the solution, whatever they are called.
        if !kept.iter().any(|file| language_of(file, self.languages).is_some()) {
            return Vec::new();
        }
        for teachers in &self.files {
            kept.extend(self.take_used_by(teachers, &mut unused));
        }
        let mut next = 0;
        while let Some(user) = kept.get(next) {
            let used = self.take_used_by(user, &mut unused);
            kept.extend(used);
            next += 1;
        }
        work.retain(|file| !unused.contains(file));
        unused
    }

    /// Leaves out what would decide in the place of these tests, and puts back the student's tests
    /// that cannot. Gives a doubt if that loses a part of the student's build.
    pub fn give_way(&self, kept: &mut Kept, supplied: &[SourceFile]) -> Option<DoubtCause> {
        if !self.exist() {
            return None;
        }
        let tests = &mut kept.left_out.tests;
        kept.passive.extend(tests.extract_if(.., |test| self.is_harmless(test)));
        let used_setting = self.take_used_setting(&mut kept.work);
        let doubt = used_setting.as_ref().map(|file| DoubtCause::DroppedData {
            file: file.name.clone(),
            reason: DropReason::TestSetting,
        });
        tests.extend(used_setting);
        // A suite leaves settings out only after the build, which may need them.
        if self.are_supplied {
            for files in [&mut kept.work, &mut kept.passive] {
                tests.extend(files.extract_if(.., |file| is_runner_setting(file)));
            }
        }
        let mut teachers = self.files.clone();
        if self.are_supplied {
            teachers.extend(supplied);
        }
        doubt.or_else(|| steps::lost_sources(&kept.work, &teachers, self.languages))
    }

    /// Takes a `conftest.py` or its like that the student's own code imports.
    fn take_used_setting(&self, work: &mut Vec<SourceFile>) -> Option<SourceFile> {
        let position = work.iter().position(|file| {
            language_of(file, self.languages).is_some_and(|language| {
                is_runner_setting(file) && work.iter().any(|user| uses(user, &file.name, language))
            })
        })?;
        Some(work.remove(position))
    }

    /// Whether a student's `test` can stay: it is a script that runs only if it is imported, since
    /// each framework is told which files to run.
    fn is_harmless(&self, test: &SourceFile) -> bool {
        language_of(test, self.languages).is_some_and(|language| language.interpreted)
            && !self.are_supplied
            && !is_runner_setting(test)
            && self.project.frameworks.iter().all(|framework| framework.takes("tests"))
    }

    fn is_own_test(&self, file: &SourceFile) -> bool {
        let Some(language) = language_of(file, self.languages) else { return false };
        let is_known = self.project.known_files.iter().any(|known| file.name.ends_with(known));
        let mut words_of_commands = self.project.calls().flatten();
        if is_known || words_of_commands.any(|word| file.name.ends_with(word)) {
            return false;
        }
        let mut frameworks = self.project.frameworks.iter();
        if let Some(framework) = frameworks.find(|framework| framework.language == language.id) {
            let test_text = framework.test_text.as_ref();
            return framework.is_test_file(&file.name)
                || framework.is_settings_file(&file.name)
                || test_text.is_some_and(|pattern| pattern.is_match(&text_of(file)));
        }
        // A command's runner looks only for tests in the language of the teacher's. A build may
        // need a compiled source that only looks like one.
        let is_built_first = self.project.build.is_some() && language.building.separate_compilation;
        self.files.iter().any(|teachers| language.is_source(&teachers.name))
            && !is_built_first
            && looks_like_test(file, language)
    }

    fn take_used_by(&self, user: &SourceFile, tests: &mut Vec<SourceFile>) -> Vec<SourceFile> {
        let is_used = |test: &mut SourceFile| {
            language_of(test, self.languages)
                .is_some_and(|language| uses(user, &test.name, language))
        };
        tests.extract_if(.., is_used).collect()
    }
}

/// A fallback language counts too.
fn language_of<'a>(file: &SourceFile, languages: &'a Languages) -> Option<&'a Arc<Language>> {
    languages.iter().find(|language| language.is_source(&file.name))
}

pub fn looks_like_test(file: &SourceFile, language: &Language) -> bool {
    let stem = stem_of(&file.name);
    stem.starts_with("test")
        || stem == "conftest"
        || stem.ends_with(".spec")
        || stem.ends_with("_spec")
        || file.name.iter().any(|folder| folder == "spec" || folder == "__tests__")
        || ScannedFile::read(file.clone(), language).may_be_test()
}

/// Whether `user` imports, names or builds the source `name`, which is in `language`.
fn uses(user: &SourceFile, name: &Path, language: &Language) -> bool {
    let stem = stem_of(name);
    if is_build_file(&user.name) {
        return !language.interpreted && words(&text_of(user)).any(|word| word == stem);
    }
    // The teacher's test goes in place of the student's copy of it.
    if !language.is_code(&user.name) || name_of(&user.name) == name_of(name) {
        return false;
    }
    let text = text_of(user);
    if language.syntax.class_based {
        return words(&code_only(&text)).any(|word| word == stem);
    }
    let is_quoted = ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{stem}.")));
    is_quoted || ScannedFile::read(user.clone(), language).uses(name, language)
}

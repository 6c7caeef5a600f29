//! The groups whose cases are a framework's tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::{groups, read_manifest};
use crate::problem::load::manifest;
use crate::problem::load::manifest::{Manifest, SuiteTable};
use crate::problem::workspace::settings::Settings;
use crate::problem::{
    Case, ListedTest, Problem, ProblemSuite, Test, TestList, TestTraits, Visibility,
};
use crate::program::framework::Framework;
use crate::program::language::Languages;
use crate::program::submission::{
    Form, SourceFile, Suite, own_files_below, passive_below, step_files,
};
use crate::support::error::{Error, Result};
use crate::support::files::walk::Walk;
use crate::support::files::{name_of, stays_below};
use crate::support::groups::distinct;
use crate::support::settings::toml_file::{TomlFile, error_at_key};
use crate::support::text::{display_path, visible};

/// The folders whose files go to every run, or to every student.
const OPEN_FOLDERS: [&str; 2] = ["supplied", "starter"];

/// A group's `suite`, as the manifest has it.
struct Declared<'a> {
    group: usize,
    is_public: bool,
    table: &'a Spanned<SuiteTable>,
    /// The problem's.
    folder: &'a Path,
    /// The folder or the file with the tests.
    path: PathBuf,
}

pub fn suites(
    folder: &Path,
    manifest: &Manifest,
    settings: &Settings,
) -> Result<Vec<ProblemSuite>> {
    let mut all = Vec::new();
    for (index, group) in manifest.groups.iter().enumerate() {
        if let Some(table) = &group.suite {
            let path = table.get_ref().path(folder);
            all.push(Declared { group: index, is_public: group.public, table, folder, path });
        }
    }
    let mut suites = Vec::new();
    for declared in &all {
        declared.check_place(&all)?;
        let framework = framework(declared, settings)?;
        let (empty_folders, mut tests): (Vec<_>, Vec<_>) =
            declared.files(&all)?.into_iter().partition(|entry| entry.form == Form::Folder);
        for file in declared.nearest_settings(&framework, &settings.languages) {
            if tests.iter().all(|test| test.name != file.name) {
                tests.push(file);
            }
        }
        declared.check_ctest(&tests)?;
        tests.extend(declared.step_files(&tests)?);
        let suite = Arc::new(Suite {
            group: declared.group,
            tests,
            empty_folders,
            framework: Arc::new(framework),
            path: declared.path.clone(),
        });
        suites.push(ProblemSuite {
            program: suite.program(&settings.languages),
            suite,
            is_public: declared.is_public,
            reference_run: None,
            stated: declared.stated_tests(),
        });
    }
    Ok(suites)
}

impl Declared<'_> {
    /// An error that quotes the suite's line.
    fn error(&self, cause: &str) -> Error {
        match TomlFile::read(&self.folder.join(manifest::FILE_NAME)) {
            Ok(file) => file.error_at(self.table.span().start, cause),
            Err(error) => error,
        }
    }

    fn stated_tests(&self) -> Vec<ListedTest> {
        let pairs = self.table.get_ref().cases.iter().cloned();
        pairs
            .map(|(name, id)| ListedTest {
                name,
                id,
                source_name: None,
                traits: TestTraits::default(),
            })
            .collect()
    }

    fn check_place(&self, all: &[Self]) -> Result<()> {
        if !self.path.strip_prefix(self.folder).is_ok_and(stays_below) || !self.path.exists() {
            return Err(self
                .error("`tests` names no folder or file inside the problem's folder")
                .fix(
                    "put the tests into a folder of their own, such as tests/unit, and name that",
                ));
        }
        let is_exposed = all.iter().any(|other| other.is_public && other.path == self.path)
            || OPEN_FOLDERS.iter().any(|open| self.path.starts_with(self.folder.join(open)));
        if is_exposed && !self.is_public {
            return Err(self
                .error("these secret tests lie where a public run or a student would find them")
                .fix("move them into a folder of their own"));
        }
        Ok(())
    }

    /// The suite's files and empty folders, without those of other suites that lie inside its folder.
    fn files(&self, all: &[Self]) -> Result<Vec<SourceFile>> {
        let mut files = if self.path.is_dir() {
            [own_files_below(&self.path)?, passive_below(&self.path)?].concat()
        } else {
            vec![SourceFile::new(name_of(&self.path), &self.path)]
        };
        for other in all.iter().filter(|other| other.path != self.path) {
            if let Ok(inner) = other.path.strip_prefix(&self.path) {
                files.retain(|file| !file.name.starts_with(inner));
            }
        }
        if self.table.get_ref().command.is_some() {
            files.extend(self.at_own_place(&files));
        }
        Ok(files)
    }

    /// The framework's settings, hidden or not, as it would find them: beside the tests, or else in
    /// the nearest folder above them that has any. Code is no setting here, since it may be secret.
    fn nearest_settings(&self, framework: &Framework, languages: &Languages) -> Vec<SourceFile> {
        let inside_problem = self.path.ancestors().take_while(|path| path.starts_with(self.folder));
        for folder in inside_problem.filter(|path| path.is_dir()) {
            let mut found = Vec::new();
            for entry in Walk::children_of(folder).readable_files() {
                let file = SourceFile::new(name_of(&entry), entry);
                if framework.is_settings_file(&file.name) && languages.of_file(&file.name).is_none()
                {
                    found.push(file);
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// A `ctest` that follows no `cmake` runs the tests that the project's build has listed, and
    /// only a supplied file is there for that build.
    fn check_ctest(&self, tests: &[SourceFile]) -> Result<()> {
        let Some(command) = &self.table.get_ref().command else { return Ok(()) };
        let calls = command.calls();
        let starts =
            |tool: &str| calls.iter().any(|call| call.first().is_some_and(|word| word == tool));
        let is_listed_by_teacher = self.folder.join("supplied/CMakeLists.txt").is_file()
            || tests.iter().any(|file| file.name.ends_with("CTestTestfile.cmake"));
        if !starts("ctest") || starts("cmake") || is_listed_by_teacher {
            return Ok(());
        }
        Err(self
            .error("each student's own CMakeLists.txt would decide what these tests are")
            .fix("put yours into supplied/, or have the command run cmake before ctest"))
    }

    /// The teacher's files from which the suite's command takes its steps, such as the makefile of
    /// `make check`, where the `tests` and the supplied files lack them.
    fn step_files(&self, tests: &[SourceFile]) -> Result<Vec<SourceFile>> {
        let Some(command) = &self.table.get_ref().command else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for names in distinct(command.calls().iter().map(|call| step_files(call))) {
            let find_in = |folder: &str| {
                let files = names
                    .iter()
                    .map(|name| SourceFile::new(name, self.folder.join(folder).join(name)));
                files.into_iter().find(|file| stays_below(&file.name) && file.path.is_file())
            };
            let is_among_tests =
                tests.iter().any(|file| names.iter().any(|name| file.name.ends_with(name)));
            if is_among_tests || find_in("supplied").is_some() {
                continue;
            }
            match (find_in("solution"), find_in("starter")) {
                (Some(reference), _) if !self.is_public => found.push(reference),
                (_, Some(starter)) => found.push(starter),
                (Some(reference), None) => {
                    let name = display_path(&reference.name);
                    return Err(self
                        .error(&format!(
                            "each student's own {name} would decide what these tests are"
                        ))
                        .fix(format!(
                            "copy solution/{name} among the tests, where students may read it"
                        )));
                }
                (None, None) => {}
            }
        }
        Ok(found)
    }

    /// `files` once more, by their paths in the problem's folder, so that a command works as it
    /// does there. A name that would clash with one of `files` is left out.
    fn at_own_place(&self, files: &[SourceFile]) -> Vec<SourceFile> {
        let place = self.path.strip_prefix(self.folder).unwrap_or(&self.path);
        let mut placed = Vec::new();
        for file in files {
            let name = if self.path.is_dir() { place.join(&file.name) } else { place.to_owned() };
            if files.iter().all(|other| !name.starts_with(&other.name)) {
                placed.push(SourceFile { name, ..file.clone() });
            }
        }
        placed
    }
}

fn framework(suite: &Declared, settings: &Settings) -> Result<Framework> {
    let table = suite.table.get_ref();
    let error = |cause: &str| suite.error(cause);
    let known: Vec<_> = settings.frameworks.keys().map(|id| visible(id.as_bytes())).collect();
    let known = known.join(", ");
    let mut framework = match (&table.framework, &table.command) {
        (Some(id), None) => (settings.frameworks.get(id).cloned()).ok_or_else(|| {
            error("there is no such framework").fix(format!("use one of {known}, or a `command`"))
        })?,
        (None, Some(command)) => {
            Framework { name: "the suite".to_owned(), run: command.clone(), ..Framework::default() }
        }
        _ => {
            let fix = format!("keep just one; the frameworks are {known}");
            return Err(error("a suite needs either `framework` or `command`").fix(fix));
        }
    };
    if !framework.takes("report") {
        return Err(error("the command has no {report}").fix("have it write JUnit XML to {report}"));
    }
    if let Some(flags) = &table.flags {
        if !framework.takes("flags") {
            return Err(error("the command has no {flags}").fix("write the flags into the command"));
        }
        framework.flags.0.extend_from_slice(flags);
    }
    for library in table.libraries.iter().map(|name| suite.folder.join(name)) {
        if !library.exists() {
            let cause = format!("the library {} is not there", display_path(&library));
            return Err(error(&cause).fix("install it, or correct the path"));
        }
        framework.libraries.push(library);
    }
    // Last, so that the teacher's own versions come first on the class path.
    if framework.optional_libraries.iter().all(|library| library.exists()) {
        framework.libraries.extend_from_slice(&framework.optional_libraries);
    }
    Ok(framework)
}

/// The problem with these tests for each of its suites.
pub fn with_tests(problem: &Problem, found: Vec<TestList>) -> Result<Problem> {
    let path = problem.folders.root.join(manifest::FILE_NAME);
    let manifest = read_manifest(&path)?;
    let mut problem = problem.clone();
    for (ProblemSuite { suite, is_public, .. }, list) in problem.suites.iter().zip(found) {
        let TestList { tests, public_files } = list;
        let mut public_part = suite.clone();
        if let Some(files) = public_files {
            Arc::make_mut(&mut public_part).tests.retain(|file| files.contains(&file.name));
        }
        let group = &problem.info.groups[suite.group].name;
        problem.info.case_count += tests.len();
        for (index, ListedTest { name, id, source_name, traits }) in tests.into_iter().enumerate() {
            // Any part of a name that a framework made may be an argument, or the answer.
            let student_name = match source_name {
                Some(source_name) => format!("{group}/{source_name}"),
                None => format!("{group}/test {}", index + 1),
            };
            let name = format!("{group}/{name}");
            let tables = &problem.case_setup.tables;
            if tables.get(&name, |table| table.group.as_ref()).is_some()
                || tables.get(&name, |table| table.public).is_some()
            {
                let cause =
                    "a suite's tests run together, so they share its group and its `public`";
                return Err(error_at_key(&path, &["cases", &name], cause).fix(
                    "remove `group` and `public` from [cases], and move the test to another suite",
                ));
            }
            let public = *is_public && traits.visibility == Visibility::AsGroup;
            let suite = if public { public_part.clone() } else { suite.clone() };
            problem.cases.push(Case {
                group: suite.group,
                public,
                hint: tables.get(&name, |table| table.hint.clone()).or(traits.hint.clone()),
                test: Some(Test { id, student_name, suite, traits }),
                ..Case::new(name, None, None)
            });
        }
    }
    if manifest.case_order.is_empty() {
        problem.cases.sort_by_key(|case| case.group);
    }
    if problem.unanswered.is_empty() && problem.info.unanswered == 0 {
        problem.case_setup.tables.require_known(&problem.cases)?;
    }
    let groups = groups::groups(&manifest, &path, &problem.cases)?;
    for (old, new) in problem.info.groups.iter_mut().zip(groups) {
        // Cases that were set aside still count.
        if new.case_count >= old.case_count {
            *old = new;
        }
    }
    Ok(problem)
}

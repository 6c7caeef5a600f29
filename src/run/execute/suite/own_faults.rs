//! Tells a student of the faults of their own files, even where the tests are secret.
//!
//! The report of a secret run may have been written by code that has read the tests. So none of its
//! text is passed on: it only points to a name that the reference defines, to a line of the
//! student's, or to a file that is then compiled again without the tests.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::judge::suite::observations::OwnFault;
use crate::model::{BuildFailure, Cause, ImportFailure, Verdict};
use crate::problem::Problem;
use crate::program::submission::{SourceFile, Suite, own_files_below};
use crate::run::Runner;
use crate::support::files::{name_of, read_start};
use crate::support::text::{clip, decode};

/// So much of a source is searched.
const SEARCHED_BYTES: u64 = 1 << 20;
const LONGEST_LINE: usize = 200;

pub struct OwnFaults<'a> {
    runner: &'a Runner,
    problem: &'a Problem,
    suite: &'a Suite,
    /// The submission's.
    files: &'a [SourceFile],
    shared_names: OnceCell<HashSet<String>>,
    /// Only one place is told for a suite, since the choice among many could spell out a secret.
    place: OnceCell<(OwnFault, Option<Cause>)>,
}

impl<'a> OwnFaults<'a> {
    pub fn new(
        runner: &'a Runner,
        problem: &'a Problem,
        suite: &'a Suite,
        files: &'a [SourceFile],
    ) -> Self {
        Self {
            runner,
            problem,
            suite,
            files,
            shared_names: OnceCell::new(),
            place: OnceCell::new(),
        }
    }

    /// What a student may be told of a secret test that ended with this fault and this verdict.
    pub fn open_cause(&self, fault: &OwnFault, verdict: Verdict) -> Option<Cause> {
        match fault {
            OwnFault::MissingName(name) => self.missing_name(name, verdict),
            OwnFault::DoesNotCompile { file } => {
                self.if_first(fault, || self.compile_error(file).map(Cause::TestsNotBuilt))
            }
            OwnFault::FailsOnImport(failure) => self.if_first(fault, || self.quote_line(failure)),
        }
    }

    fn if_first(&self, fault: &OwnFault, tell: impl FnOnce() -> Option<Cause>) -> Option<Cause> {
        let (first, cause) = self.place.get_or_init(|| (fault.clone(), tell()));
        if first == fault { cause.clone() } else { None }
    }

    fn missing_name(&self, name: &str, verdict: Verdict) -> Option<Cause> {
        let name = name.rsplit('.').next()?.to_owned();
        let is_shared = self.shared_names.get_or_init(|| self.find_shared_names()).contains(&name);
        match verdict {
            Verdict::CompileError if is_shared => Some(Cause::TestsDoNotCompileWithout { name }),
            Verdict::CompileError => Some(Cause::TestsDoNotFit),
            _ if is_shared => Some(Cause::TestNeedsName { name }),
            _ => None,
        }
    }

    /// The names that the reference defines and that the tests use, which every student must know.
    fn find_shared_names(&self) -> HashSet<String> {
        static DEFINED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\b([^\W\d]\w*)\s*[(=:;{<]").expect("a fixed pattern"));
        let mut names = HashSet::new();
        for file in self.reference_files() {
            names.extend(words(&file.name.to_string_lossy()).map(str::to_owned));
            let text = self.source_text(&file);
            names.extend(DEFINED.captures_iter(&text).map(|found| found[1].to_owned()));
        }
        let tests: Vec<_> = self.suite.tests.iter().map(|file| self.source_text(file)).collect();
        let used: HashSet<_> = tests.iter().flat_map(|text| words(text)).collect();
        names.retain(|name| used.contains(name.as_str()));
        names
    }

    fn reference_files(&self) -> Vec<SourceFile> {
        match self.problem.authoring.solutions.first() {
            Some(folder) if folder.is_dir() => own_files_below(folder).unwrap_or_default(),
            Some(file) => vec![SourceFile::new(name_of(file), file)],
            None => Vec::new(),
        }
    }

    /// Empty for a file that is no source.
    fn source_text(&self, file: &SourceFile) -> String {
        if self.runner.languages().of_file(&file.name).is_none() {
            return String::new();
        }
        decode(&read_start(&file.path, SEARCHED_BYTES).unwrap_or_default()).to_string()
    }

    fn quote_line(&self, failure: &ImportFailure) -> Option<Cause> {
        let file = self.own_file(&failure.file)?;
        let text = self.source_text(file);
        let line = text.lines().nth(failure.line.checked_sub(1)?)?;
        let said = clip(line.trim().as_bytes(), LONGEST_LINE);
        let failure = ImportFailure { file: file.name.clone(), ..failure.clone() };
        Some(Cause::FailsOnImport { failure, said })
    }

    /// The student's file of this name. A lone source has further names in a suite's run.
    fn own_file(&self, name: &Path) -> Option<&SourceFile> {
        let mut alike: Vec<_> = self.files.iter().filter(|file| !file.is_supplied).collect();
        alike.retain(|file| file.name.extension() == name.extension());
        match alike[..] {
            [only] => Some(only),
            _ => alike.into_iter().find(|file| file.name == name),
        }
    }

    fn compile_error(&self, name: &Path) -> Option<BuildFailure> {
        let builder = &self.runner.builder;
        let failure = if self.suite.framework.build.is_empty() {
            let language = self.runner.languages().of_file(name)?;
            builder.check_alone(self.files, &self.own_file(name)?.name, language)?
        } else {
            builder
                .build_suite(&self.without_tests(), self.files, self.problem.assignment())
                .err()?
        };
        (failure.verdict == Verdict::CompileError).then_some(failure.cause)
    }

    /// The suite without any file of the problem's.
    fn without_tests(&self) -> Suite {
        let mut suite = Suite { tests: Vec::new(), ..self.suite.clone() };
        let libraries = &mut Arc::make_mut(&mut suite.framework).libraries;
        libraries.retain(|library| !library.starts_with(&self.problem.folders.root));
        suite
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

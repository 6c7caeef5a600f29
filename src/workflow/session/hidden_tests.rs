//! Parts a public suite's hidden tests from those that students may see.
//!
//! A student's code can print any file of its run. So public tests run with an allow-list of files:
//! those that the reference's run opens once the hidden tests' files are gone. A test that does not
//! pass with these alone is withheld, which makes it secret too.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::judge::suite::test_report::ReportedTest;
use crate::problem::{Problem, TestList, Visibility};
use crate::program::submission::{SourceFile, Suite};
use crate::run::execute::suite::BuiltSuite;
use crate::run::{Runner, Worker};
use crate::support::error::Result;

pub struct Parting<'a> {
    pub runner: &'a Runner,
    pub problem: &'a Problem,
    pub suite: &'a Suite,
    /// The reference's files.
    pub reference: &'a [SourceFile],
}

impl Parting<'_> {
    /// `all` are the reports of the whole suite's run, with the tests that it skipped.
    pub fn apply(
        &self,
        worker: &mut Worker,
        all: &[ReportedTest],
        list: &mut TestList,
    ) -> Result<()> {
        let (hidden, visible): (Vec<_>, Vec<_>) = all.iter().partition(|test| test.seen.is_hidden);
        if hidden.is_empty() {
            return Ok(());
        }
        let hidden_files: BTreeSet<_> = hidden.iter().flat_map(|test| &test.seen.files).collect();
        let mut files: Vec<_> = self.suite.tests.iter().map(|file| file.name.clone()).collect();
        files.retain(|name| !hidden_files.contains(name));

        let mut passed = Vec::new();
        let is_apart = |test: &&ReportedTest| {
            !test.seen.files.is_empty() && test.seen.files.iter().all(|file| files.contains(file))
        };
        if visible.iter().any(is_apart) {
            let tried = self.run_with(worker, &files)?;
            files.retain(|name| self.is_setting(name) || tried.iter().any(|test| uses(test, name)));
            passed = self.run_with(worker, &files)?;
            passed.retain(ReportedTest::has_passed);
        }
        for test in &mut list.tests {
            let is_parted = passed.iter().any(|report| report.id == test.id);
            if test.traits.visibility == Visibility::AsGroup && !is_parted {
                test.traits.visibility = Visibility::Withheld;
            }
        }
        list.public_files = Some(files);
        Ok(())
    }

    /// The reference's reports with only these of the suite's files. None if that does not build.
    fn run_with(&self, worker: &mut Worker, files: &[PathBuf]) -> Result<Vec<ReportedTest>> {
        let mut part = self.suite.clone();
        part.tests.retain(|file| files.contains(&file.name));
        match BuiltSuite::build(self.runner, self.problem, &part, self.reference) {
            Ok(built) => Ok(built.run_all_tests(worker)?.tests),
            Err(_) => Ok(Vec::new()),
        }
    }

    /// Settings that are code, such as a `conftest.py`, are seen to be opened if they are used.
    fn is_setting(&self, name: &Path) -> bool {
        self.suite.framework.is_settings_file(name)
            && self.runner.languages().of_file(name).is_none()
    }
}

fn uses(test: &ReportedTest, file: &Path) -> bool {
    test.seen.files.iter().chain(&test.seen.opened).any(|used| used == file)
}

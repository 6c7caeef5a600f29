//! Runs a program under the tests and the supplied files that a saved baseline had, where those were
//! edited since. No reading of an edit can tell an added test from an added `return`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::change::Judgement;
use super::{Baseline, checks};
use crate::model::{CaseResult, Report, SUPPLIED_PREFIX, StoredDigest, SubmissionResult};
use crate::problem::Problem;
use crate::program::cache::Cache;
use crate::program::submission::{Program, Source, SourceFile};
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Observer, Runner};
use crate::support::error::Result;
use crate::support::files::stays_below;
use crate::support::groups::grouped;
use crate::workflow::test::ids::{CaseId, ProgramId};

const CACHE_KIND: &str = "old-tests";

/// A digest of each file that checks a case, by its name.
type CheckingFiles = BTreeMap<String, StoredDigest>;

impl Baseline {
    /// The cases with edited files on which the program does no worse under the old files. `report`
    /// is the result of `plan`, with its checks recorded.
    pub fn cases_that_meet_old_tests(
        &self,
        report: &Report,
        runner: &Runner,
        plan: &Plan,
        observe: Observer,
    ) -> Result<HashSet<CaseId>> {
        let mut cleared = HashSet::new();
        for (entry, result) in plan.entries.iter().zip(&report.results) {
            let program = ProgramId::of_entry(entry);
            let Some(old) = self.results.iter().find(|old| program.has_result(old)) else {
                continue;
            };
            let former = self.cases_of(&program);
            for (files, names) in cases_by_edited_files(&former, result) {
                let Some(old_files) = OldFiles::restore(files, old, runner.cache())? else {
                    continue;
                };
                let problem = old_files.problem(entry.problem, &names);
                let mut submission = entry.submission.clone();
                old_files.supply(&mut submission.program);
                let plan = Plan::new(vec![PlanEntry::new(&problem, submission)]);
                for tried in &runner.run(&plan, observe)?.results[0].cases {
                    let before = former[tried.name.as_str()];
                    let is_as_good = Judgement::of(tried).is_as_good_as(Judgement::of(before));
                    // The totals see only today's values, so the old files must give the same.
                    let now = result.cases.iter().find(|now| now.name == tried.name);
                    let has_same_value = now.is_some_and(|now| now.value() == tried.value());
                    if is_as_good && has_same_value {
                        cleared.insert(program.case(&tried.name));
                    }
                }
            }
        }
        Ok(cleared)
    }
}

/// A case's files, then and now.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EditedFiles<'a> {
    before: &'a CheckingFiles,
    now: &'a CheckingFiles,
}

/// The names of the cases whose old checks are today's, apart from some files.
fn cases_by_edited_files<'a>(
    former: &HashMap<&str, &'a CaseResult>,
    result: &'a SubmissionResult,
) -> BTreeMap<EditedFiles<'a>, Vec<&'a str>> {
    grouped(result.cases.iter().filter_map(|case| {
        let old_case = *former.get(case.name.as_str())?;
        let before = old_case.checks.as_deref()?;
        let now = case.checks.as_deref()?;
        if !checks::needs_old_checks(old_case, case) || !checks::are_only_files_edited(before, now)
        {
            return None;
        }
        Some((EditedFiles { before: &before.files, now: &now.files }, case.name.as_str()))
    }))
}

/// The files that checked some cases in the baseline.
struct OldFiles<'a> {
    names: &'a CheckingFiles,
    /// By name: the copy in the cache of each file that was edited.
    restored: BTreeMap<&'a str, PathBuf>,
}

impl<'a> OldFiles<'a> {
    /// `None` if a file is gone, or if the baseline lacks the text of one that was edited.
    fn restore(
        files: EditedFiles<'a>,
        old: &SubmissionResult,
        cache: &Cache,
    ) -> Result<Option<Self>> {
        let mut restored = BTreeMap::new();
        for (name, digest) in files.before {
            if files.now.get(name) == Some(digest) {
                continue;
            }
            let Some(text) = old.checking_files.get(digest) else { return Ok(None) };
            if !files.now.contains_key(name) || !stays_below(name) {
                return Ok(None);
            }
            let folder = cache.holding(CACHE_KIND, &[(name.into(), text.as_bytes())])?;
            restored.insert(name.as_str(), folder.join(name));
        }
        Ok(Some(Self { names: files.before, restored }))
    }

    /// Today's problem with only the named cases, and with the old files.
    fn problem(&self, today: &Problem, case_names: &[&str]) -> Problem {
        let mut problem = today.clone();
        problem.cases.retain(|case| case_names.contains(&case.name.as_str()));
        for test in problem.cases.iter_mut().filter_map(|case| case.test.as_mut()) {
            Arc::make_mut(&mut test.suite).tests.retain_mut(|file| self.put_back("", file));
        }
        let supplied = &mut problem.submission.supplied;
        for files in supplied.by_language.values_mut().chain([&mut supplied.default]) {
            files.retain_mut(|file| self.put_back(SUPPLIED_PREFIX, file));
        }
        problem
    }

    /// Gives the program the old supplied files.
    fn supply(&self, program: &mut Program) {
        let Some(mut source) = program.source().cloned() else { return };
        self.supply_source(&mut source);
        program.take_supplied_files(&source);
    }

    fn supply_source(&self, source: &mut Source) {
        for files in [&mut source.files, &mut source.data] {
            files.retain_mut(|file| !file.is_supplied || self.put_back(SUPPLIED_PREFIX, file));
        }
        for other in source.fallback.iter_mut().chain(&mut source.for_suites) {
            self.supply_source(other);
        }
    }

    /// Leads `file` to its old text. False if the baseline did not have the file.
    fn put_back(&self, prefix: &str, file: &mut SourceFile) -> bool {
        let name = format!("{prefix}{}", file.name.display());
        if let Some(copy) = self.restored.get(name.as_str()) {
            file.path.clone_from(copy);
        }
        self.names.contains_key(&name) || !file.form.has_content()
    }
}

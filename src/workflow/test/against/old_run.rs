//! Judges the old programs, apart from those whose results are known to be the new programs'.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use super::unchanged::{Comparer, Difference};
use crate::judge::score;
use crate::model::{CaseResult, SubmissionResult, Verdict};
use crate::problem::workspace::checkout::Checkout;
use crate::program::language::Languages;
use crate::program::submission::Program;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::store::{FilesRead, RecordingStore, Store};
use crate::run::{Observer, Runner};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files::simplified;
use crate::support::text::display_path;
use crate::workflow::test::baseline::checks;
use crate::workflow::test::ids::ProgramId;

pub struct OldRun<'a> {
    pub entries: Vec<PlanEntry<'a>>,
    /// One for each entry, once it is known.
    results: Vec<Option<SubmissionResult>>,
    store: RecordingStore,
    runner: &'a Runner,
}

impl<'a> OldRun<'a> {
    pub fn new(entries: Vec<PlanEntry<'a>>, runner: &'a Runner) -> Result<Self> {
        let store = RecordingStore::new(&runner.builder)?;
        Ok(Self { results: vec![None; entries.len()], entries, store, runner })
    }

    /// Runs the entries that have no result yet. Gives the results of all.
    pub fn finish(&mut self, observe: Observer) -> Result<Vec<SubmissionResult>> {
        let pending = self.entries.iter().zip(&self.results).filter(|(_, result)| result.is_none());
        let mut plan = Plan::new(pending.map(|(entry, _)| entry.clone()).collect());
        plan.store = Some(&self.store);
        if !plan.entries.is_empty() {
            let judged = self.runner.run(&plan, observe)?.results;
            let places = self.results.iter_mut().filter(|result| result.is_none());
            for (place, result) in places.zip(judged) {
                *place = Some(result);
            }
        }
        let mut results: Vec<_> = self.results.iter().flatten().cloned().collect();
        checks::record(&mut results, &self.entries, self.runner);
        Ok(results)
    }

    /// Takes the new `results`, which are those of `plan`, for each old program that would give them too.
    pub fn take_unchanged(
        &mut self,
        comparer: &Comparer,
        plan: &Plan,
        results: &[SubmissionResult],
        observe: Observer,
    ) -> Result<()> {
        let mut lists_of_built = BTreeSet::new();
        for entry in plan.entries.iter().filter(|entry| has_build_command(entry)) {
            lists_of_built.extend(files_read(plan, entry).unwrap_or_default().lists);
        }
        comparer.build_old_side(&Plan::new(self.entries.clone()), lists_of_built, observe)?;

        let pairs = self.pairs(plan);
        let are_unchanged = self.runner.map(&pairs, |_, pair| {
            let old = &self.entries[pair.old];
            let new = &plan.entries[pair.new];
            comparer.have_same_program(old, new)
                && comparer.has_same_cases(old, new)
                && comparer.difference(new, files_read(plan, new)) == Difference::None
        });
        for (pair, is_unchanged) in pairs.iter().zip(are_unchanged) {
            if is_unchanged && self.results[pair.old].is_none() {
                self.results[pair.old] =
                    Some(on_cases_of(&self.entries[pair.old], &results[pair.new]));
            }
        }
        Ok(())
    }

    /// The programs of `plan` that read the same files as the old ones, and so need no timing.
    /// Call this after [`Self::finish`].
    pub fn same_programs(&self, comparer: &Comparer, plan: &Plan) -> HashSet<ProgramId> {
        let mut same = HashSet::new();
        for pair in self.pairs(plan) {
            let old = &self.entries[pair.old];
            let new = &plan.entries[pair.new];
            let reads_same = |entry, files| comparer.difference(entry, files) < Difference::Content;
            // An old program that was not run has no files of its own.
            if comparer.have_same_program(old, new)
                && reads_same(new, files_read(plan, new))
                && self.store.files_read(old).is_none_or(|files| reads_same(old, Some(files)))
            {
                same.insert(ProgramId::of_entry(new));
            }
        }
        same
    }

    /// For each old program that has failed a case: an ignored file that it missed, if there is one.
    /// Call this after [`Self::finish`].
    pub fn missed_files(&self, comparer: &Comparer, plan: &Plan) -> HashMap<ProgramId, PathBuf> {
        let mut missed = HashMap::new();
        for pair in self.pairs(plan) {
            let result = self.results[pair.old].as_ref();
            if result.is_none_or(|result| result.verdict == Verdict::Accepted) {
                continue;
            }
            let old = &self.entries[pair.old];
            let new = &plan.entries[pair.new];
            let old_paths = comparer.paths_in(old, self.store.files_read(old));
            let new_paths = comparer.paths_in(new, files_read(plan, new));
            if let Some(file) = comparer.missed_file(&old_paths, &new_paths) {
                missed.insert(ProgramId::of_entry(new), file);
            }
        }
        missed
    }

    fn pairs(&self, plan: &Plan) -> Vec<Pair> {
        let new_places: HashMap<_, _> =
            plan.entries.iter().map(ProgramId::of_entry).zip(0..).collect();
        let pair =
            |(old, entry)| Some(Pair { old, new: *new_places.get(&ProgramId::of_entry(entry))? });
        self.entries.iter().enumerate().filter_map(pair).collect()
    }

    /// Fails if an old program has run a changed source of the new side, which would hide the change.
    pub fn require_own_code(&self, checkout: &Checkout, languages: &Languages) -> Result<()> {
        let files = self.entries.iter().filter_map(|entry| self.store.files_read(entry));
        let lists: BTreeSet<_> = files.flat_map(|files| files.lists).collect();
        let listed =
            lists.into_iter().filter_map(|list| self.runner.builder.dependencies.listed_in(list));
        // Whatever lies outside the old workspace is listed by its absolute path.
        let paths = listed
            .flatten()
            .map(|dependency| dependency.used.path)
            .filter(|path| path.is_absolute());
        for path in paths {
            if languages.iter().any(|language| language.is_code(&path))
                && !simplified(&path).starts_with(&checkout.tops.old)
                && let Some(own) = checkout.counterpart(&path)
                && Digest::of_file(&own).ok() != Digest::of_file(&path).ok()
            {
                let cause =
                    format!("was read by the old program, in place of {}", display_path(&own));
                return Err(Error::file(path, cause).fix(
                    "reach a library by a relative path or by a variable such as PYTHONPATH, and \
                     not by an editable installation",
                ));
            }
        }
        Ok(())
    }
}

/// The places of one program among the old entries and among the new ones.
struct Pair {
    old: usize,
    new: usize,
}

fn files_read(plan: &Plan, entry: &PlanEntry) -> Option<FilesRead> {
    plan.store?.files_read(entry)
}

fn has_build_command(entry: &PlanEntry) -> bool {
    matches!(&entry.submission.program, Program::Solver(solver) if solver.build.is_some())
}

/// The `new` result, with the cases of the `old` entry in their order.
fn on_cases_of(old: &PlanEntry, new: &SubmissionResult) -> SubmissionResult {
    let by_name: HashMap<&str, &CaseResult> =
        new.cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let cases = old.cases.iter().map(|case| by_name[case.name.as_str()].clone()).collect();
    let mut result = SubmissionResult { cases, ..new.clone() };
    score::score_submission(&mut result, &old.problem.info, new.unrun());
    result
}

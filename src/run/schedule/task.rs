//! One entry of a plan on its way to a result: its build, and its runs, stored or new.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::entry_store::EntryStore;
use super::slot::Slot;
use super::snapshot::{EditedParts, Snapshot};
use crate::judge::score;
use crate::judge::verdict::repeat;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{
    BuildFailure, CaseResult, Doubt, DoubtCause, JudgeFault, SubmissionResult, Variation, Verdict,
};
use crate::problem::Case;
use crate::program::build::{Artifact, NotBuilt};
use crate::run::execute::case::CaseJudge;
use crate::run::execute::case_run::CaseRunOptions;
use crate::run::execute::shared_folder::SharedFolderResults;
use crate::run::execute::suite::{SuiteJudge, SuiteResults};
use crate::run::plan::entry::PlanEntry;
use crate::run::store::keys::EntryKey;
use crate::run::store::records::StoredBuild;
use crate::run::store::{Provenance, StoredBy};
use crate::run::trial::{Repeatable, Trials};
use crate::run::{Tools, Worker};
use crate::support::error::Result;
use crate::support::threads::OnceMap;

pub struct Task<'a> {
    pub entry: &'a PlanEntry<'a>,
    /// In the order of the entry's cases. The repeats of a case follow each other.
    pub slots: Vec<Slot<'a>>,
    build: Build<'a>,
    entry_store: Option<EntryStore<'a>>,
    /// The results of a suite's tests, once the first of them was asked for.
    suite_results: OnceMap<SuiteRepeat, Arc<SuiteResults>>,
    /// Likewise, the results of cases that share their folder.
    shared_folder_results: OnceMap<SharedFolderPass, Arc<SharedFolderResults>>,
}

enum Build<'a> {
    Pending,
    /// Nothing is built: the store holds a compile error, or else the results of all runs.
    Stored(StoredBuild),
    Done(Built<'a>),
    Failed(NotBuilt),
}

/// The program and its problem's checker, ready to run.
pub struct Built<'a> {
    pub program: Arc<Artifact>,
    tools: Arc<Tools<'a>>,
    trials: Box<Trials<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
struct SuiteRepeat {
    group: usize,
    /// A public suite's hidden tests have a run of their own.
    is_public: bool,
    repeat: usize,
    variation: Option<Variation>,
}

/// One pass over the cases that share their folder.
#[derive(PartialEq, Eq, Hash)]
struct SharedFolderPass {
    is_public: bool,
    repeat: usize,
    variation: Option<Variation>,
    /// The address of the program, since a variation may have several.
    program: usize,
    /// A trial has asked for the usual pass again.
    is_control: bool,
}

/// The run for one of a task's slots.
struct SlotRun<'r, 'a> {
    task: &'r Task<'a>,
    tools: &'r Tools<'a>,
    slot: &'r Slot<'r>,
    options: CaseRunOptions,
    /// Set if the case is a test: the results of its suite's usual run.
    suite: OnceCell<Arc<SuiteResults>>,
    /// Whether the case has its result from the usual pass in a shared folder.
    has_usual_pass: Cell<bool>,
}

impl SlotRun<'_, '_> {
    fn judge_in_shared_folder(&self, worker: &mut Worker, judge: &CaseJudge) -> CaseResult {
        let Self { task, slot, .. } = *self;
        let variation = judge.options.variation;
        let pass = SharedFolderPass {
            is_public: slot.case.public,
            repeat: slot.repeat,
            variation,
            program: Arc::as_ptr(judge.program).addr(),
            is_control: variation.is_none() && self.has_usual_pass.replace(true),
        };
        let results = task.shared_folder_results.get(pass, || {
            Arc::new(judge.judge_in_shared_folder(worker, task.last_unstored_case(slot)))
        });
        let result = results.get(&slot.case.name).cloned();
        result.unwrap_or_else(|| task.entry.problem.unjudged(slot.case))
    }
}

impl Repeatable for SlotRun<'_, '_> {
    fn case(&self) -> &Case {
        self.slot.case
    }

    fn judge(
        &self,
        worker: &mut Worker,
        program: &Arc<Artifact>,
        variation: Option<Variation>,
    ) -> CaseResult {
        let Self { task, tools, slot, .. } = *self;
        let options = CaseRunOptions { variation, ..self.options };
        if slot.case.test.is_none() {
            let judge = CaseJudge { tools, program, options };
            if task.entry.problem.shares_folder() {
                return self.judge_in_shared_folder(worker, &judge);
            }
            return judge.judge(worker, slot.case);
        }
        let problem = task.entry.problem;
        let judge = SuiteJudge { problem, program, options };
        if let Some(usual) = self.suite.get() {
            let Some(variation) = variation else {
                return judge.control(worker, slot.case, usual).result_of(problem, slot.case);
            };
            if variation.regroups_tests() {
                let passed = judge.pass_in_trial(worker, slot.case, variation, usual);
                return passed.unwrap_or_else(|| usual.result_of(problem, slot.case));
            }
        }
        let suite = SuiteRepeat {
            group: slot.case.group,
            is_public: slot.case.public,
            repeat: slot.repeat,
            variation,
        };
        let results = task
            .suite_results
            .get(suite, || Arc::new(judge.judge_up_to(worker, task.last_unstored_case(slot))));
        if variation.is_none() {
            self.suite.get_or_init(|| results.clone());
        }
        results.result_of(problem, slot.case)
    }

    fn is_changed_by(&self, variation: Variation) -> bool {
        match self.suite.get() {
            Some(usual) => usual.is_changed_by(variation, self.slot.case),
            None => !variation.is_for_tests(),
        }
    }

    fn wait_for_earlier_cases(&self) {
        let earlier = self.task.slots.iter().take_while(|slot| !std::ptr::eq(*slot, self.slot));
        // The queue takes all public cases before any secret one.
        for slot in earlier.filter(|slot| slot.case.public == self.slot.case.public) {
            slot.passed_by_queue.wait();
        }
    }
}

impl<'a> Task<'a> {
    pub fn new(entry: &'a PlanEntry, snapshot: &Snapshot) -> Self {
        let mut slots = Vec::new();
        for &case in &entry.cases {
            let case_state = snapshot.state_of(entry.problem, case);
            for repeat in 0..entry.runs_of(case) {
                slots.push(Slot::new(case, repeat, case_state));
            }
        }
        Self {
            entry,
            slots,
            build: Build::Pending,
            entry_store: None,
            suite_results: OnceMap::new(),
            shared_folder_results: OnceMap::new(),
        }
    }

    /// Takes all that the store holds of this task. New results will be offered to it.
    pub fn attach(&mut self, entry_store: EntryStore<'a>) {
        entry_store.fill(&mut self.slots);
        if let Some(build) = entry_store.find_build()
            && (build.compile_error.is_some() || self.slots.iter().all(Slot::is_stored))
        {
            self.build = Build::Stored(build);
        }
        self.entry_store = Some(entry_store);
    }

    pub fn needs_build(&self) -> bool {
        matches!(self.build, Build::Pending)
    }

    pub fn built(&self) -> Option<&Built<'a>> {
        match &self.build {
            Build::Done(built) => Some(built),
            _ => None,
        }
    }

    /// Takes the key that the entry has after its build, and the results that are stored under it.
    pub fn update_key(&mut self, key: EntryKey) {
        if let Some(entry_store) = &mut self.entry_store {
            entry_store.update_key(key, &mut self.slots);
        }
    }

    /// Takes the outcome of building the program and the checker, and offers it to the store.
    pub fn set_built(
        &mut self,
        program: Result<Arc<Artifact>, NotBuilt>,
        tools: Result<Arc<Tools<'a>>, NotBuilt>,
    ) -> Result<()> {
        let record;
        match (program, tools) {
            (Ok(program), Ok(tools)) => {
                record = Some(StoredBuild::success(&program.info));
                let trials = Box::new(Trials::new(self.entry, program.clone()));
                self.build = Build::Done(Built { program, tools, trials });
            }
            (Err(failure), _) | (_, Err(failure)) => {
                record = StoredBuild::failure(&failure);
                self.build = Build::Failed(failure);
            }
        }
        if let Some(record) = record
            && let Some(entry_store) = &self.entry_store
        {
            entry_store.keep_build(&record)?;
        }
        Ok(())
    }

    /// Makes the run for one of this task's slots, and offers its result to the store.
    pub fn make_run(
        &self,
        worker: &mut Worker,
        slot: &Slot,
        options: CaseRunOptions,
    ) -> Result<()> {
        let built = self.built().expect("only a task that is built is run");
        let needs_reads =
            self.entry_store.as_ref().is_some_and(|entry_store| entry_store.store.needs_reads());
        if needs_reads {
            worker.start_recording();
        }
        let run = SlotRun {
            task: self,
            tools: &built.tools,
            slot,
            options,
            suite: OnceCell::new(),
            has_usual_pass: Cell::new(false),
        };
        let result = slot.result.get_or_init(|| built.trials.judge(worker, &run));
        let reads = worker.finish_recording();
        // An interrupted run may have failed in any way.
        if let Some(entry_store) = &self.entry_store
            && !worker.runner.is_interrupted()
        {
            let origin = Provenance { program: &built.program, reads: &reads };
            entry_store.keep_result(slot, result, &origin)?;
        }
        Ok(())
    }

    /// How far the cases that run together with `slot` must be run: to the last, in the problem's
    /// order, that this task wants and the store lacks.
    fn last_unstored_case<'r>(&'r self, slot: &'r Slot) -> &'r Case {
        let wanted: HashSet<_> = self
            .slots
            .iter()
            .filter(|other| !other.is_stored() && other.repeat == slot.repeat)
            .map(|other| other.case)
            .filter(|case| case.public == slot.case.public)
            .filter(|case| self.entry.problem.runs_together(case, slot.case))
            .map(|case| &case.name)
            .collect();
        let all_cases = &self.entry.problem.cases;
        all_cases.iter().rfind(|case| wanted.contains(&case.name)).unwrap_or(slot.case)
    }

    /// Takes back the verdicts on cases whose files are no longer as they were judged.
    pub fn withdraw_changed_cases(&mut self, changes: &EditedParts) {
        let problem = self.entry.problem;
        for slot in self.slots.iter_mut().filter(|slot| changes.has_case(problem, slot.case)) {
            let Some(result) = slot.result.get_mut() else { continue };
            let ruling = Ruling::judge_error(JudgeFault::CaseFilesChanged);
            *result = ruling.into_result(problem.unjudged(slot.case));
            slot.stored_by = None;
        }
    }

    /// Takes back all verdicts: the program may have been built with either state of a supplied file.
    pub fn withdraw_build(&mut self) {
        let cause = BuildFailure::SuppliedFileChanged;
        self.build = Build::Failed(NotBuilt::new(Verdict::JudgeError, cause));
        for slot in &mut self.slots {
            slot.clear();
        }
    }

    /// The new runs may have read `changed` in either state. So their failures get a doubt, and
    /// none of their results stays in the store.
    pub fn invalidate_after_change(&mut self, changed: &Path) -> Result<()> {
        let doubt = Doubt::from(DoubtCause::ChangedDuringRun { file: changed.to_owned() });
        for slot in self.slots.iter_mut().filter(|slot| !slot.is_stored()) {
            if let Some(result) = slot.result.get_mut()
                && result.verdict.is_failure()
                && result.doubt.is_none()
            {
                result.doubt = Some(Box::new(doubt.clone()));
            }
            if let Some(entry_store) = &self.entry_store {
                entry_store.forget_result(slot)?;
            }
        }
        Ok(())
    }

    pub fn into_result(mut self) -> SubmissionResult {
        let PlanEntry { problem, submission, .. } = self.entry;
        let cases = self.take_case_results();
        let outcome = match self.build {
            Build::Pending => unreachable!("every task is built or stored before it is reported"),
            Build::Stored(stored) => stored.into_outcome(),
            Build::Done(built) => Ok(Some(built.program.info.clone())),
            Build::Failed(failure) => Err(failure),
        };
        let mut result = SubmissionResult { cases, ..self.entry.blank_result() };
        let mut build_verdict = None;
        match outcome {
            Ok(info) => result.build = info,
            Err(failure) => {
                build_verdict = Some(failure.verdict);
                result.build = failure.info.map(|info| *info);
                result.message = failure.cause.to_string();
                result.doubts.extend(failure.doubt.map(|doubt| *doubt));
            }
        }
        result.doubts.extend(submission.program.doubts(result.build.as_ref()));
        let left_out = result.build.as_ref().map_or(&[][..], |build| &build.left_out);
        result.broken_rules = submission.program.broken_rules(problem.assignment(), left_out);
        submission.program.name_cells(&mut result);
        score::score_submission(&mut result, &problem.info, build_verdict);
        result
    }

    /// One result for each of the entry's cases, made of that case's runs.
    fn take_case_results(&mut self) -> Vec<CaseResult> {
        let mut slots = std::mem::take(&mut self.slots);
        let mut cases = Vec::new();
        for runs_of_case in slots.chunk_by_mut(are_runs_of_one_case) {
            let results = runs_of_case.iter_mut().map(|slot| self.take_run_result(slot));
            cases.push(repeat::fold(results.collect()));
        }
        cases
    }

    fn take_run_result(&self, slot: &mut Slot) -> CaseResult {
        let result = slot.result.take().unwrap_or_else(|| self.entry.problem.unjudged(slot.case));
        CaseResult { reused: self.is_reused(slot), ..result }
    }

    /// Whether an earlier command settled this run. `None` if no store could hold such a result.
    fn is_reused(&self, slot: &Slot) -> Option<bool> {
        let entry_store = self.entry_store.as_ref()?;
        if !entry_store.store.outlives_command() {
            return None;
        }
        let has_stored_compile_error =
            matches!(&self.build, Build::Stored(build) if build.compile_error.is_some());
        Some(has_stored_compile_error || slot.stored_by == Some(StoredBy::EarlierCommand))
    }
}

/// Whether two neighbouring slots belong to one case. Each case starts with repeat 0.
fn are_runs_of_one_case(slot: &Slot, next: &Slot) -> bool {
    next.repeat == slot.repeat + 1
}

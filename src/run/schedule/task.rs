//! One entry of a plan on its way to a result: its build, and its runs, stored or new.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::judge::score;
use crate::judge::verdict::repeat;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{
    BuildInfo, CaseResult, Doubt, DoubtCause, JudgeFault, SubmissionResult, Verdict,
};
use crate::problem::Case;
use crate::program::build::{Artifact, NotBuilt};
use crate::run::plan::entry::PlanEntry;
use crate::run::store::{Keys, Store, StoredBuild};
use crate::run::{Tools, Worker};
use crate::sandbox::Reads;
use crate::support::error::Result;
use crate::support::files::stamp::Stamp;
use crate::support::text::display_path;
use crate::support::threads::once::Once;

pub struct Task<'a> {
    pub entry: &'a PlanEntry<'a>,
    pub runs: Vec<Run<'a>>,
    /// Set once its program and its problem's checker are built.
    pub ready: Option<(Arc<Artifact>, Arc<Tools<'a>>)>,
    /// `None` while it has to be built.
    build: Option<Result<Option<BuildInfo>, NotBuilt>>,
    store: Option<&'a Store>,
    /// Some case of the plan is secret.
    has_secrets: bool,
    keys: Option<Keys>,
    /// Of its sources, from before they were first read.
    stamp: Option<Stamp>,
    /// By group and by repeat: the results of one run of a suite, by their cases' names.
    suite_results: Once<(usize, usize), Arc<HashMap<String, CaseResult>>>,
    /// The store held all of it, so nothing is built or run.
    pub is_stored: bool,
}

pub struct Run<'a> {
    pub case: &'a Case,
    /// From 0, among the runs of its case.
    nth: usize,
    pub is_stored: bool,
    pub result: OnceLock<CaseResult>,
}

impl<'a> Task<'a> {
    /// With all that the store holds of it.
    pub fn new(
        entry: &'a PlanEntry,
        store: Option<&'a Store>,
        has_secrets: bool,
        keys: impl FnOnce() -> Option<Keys>,
    ) -> Self {
        let stamp = store.map(|_| entry.sources_stamp());
        let keys = keys();
        let stored = store.zip(keys).filter(|_| !entry.fresh);
        let run = |case, nth| {
            let found =
                stored.and_then(|(store, keys)| store.run(keys, entry, case, nth, has_secrets));
            let result = found.map_or_else(OnceLock::new, OnceLock::from);
            Run { case, nth, is_stored: result.get().is_some(), result }
        };
        let runs_of = |&case| (0..entry.runs_of(case)).map(move |nth| run(case, nth));
        let runs: Vec<_> = entry.cases.iter().flat_map(runs_of).collect();
        let build = stored.and_then(|(store, keys)| match store.build(keys)? {
            StoredBuild { info, compile_error: Some(message) } => {
                let info = info.map(Box::new);
                Some(Err(NotBuilt { verdict: Verdict::CompileError, message, info }))
            }
            StoredBuild { info, .. } => runs.iter().all(|run| run.is_stored).then_some(Ok(info)),
        });
        Self {
            entry,
            runs,
            ready: None,
            suite_results: Once::new(),
            is_stored: build.is_some(),
            build,
            store,
            has_secrets,
            keys,
            stamp,
        }
    }

    /// `keys` are those that it has now that it is built.
    pub fn set_built(
        &mut self,
        program: Result<Arc<Artifact>, NotBuilt>,
        tools: Result<Arc<Tools<'a>>, NotBuilt>,
        keys: Option<Keys>,
    ) -> Result<()> {
        let keys = keys.filter(|_| self.stamp == Some(self.entry.sources_stamp()));
        if std::mem::replace(&mut self.keys, keys) != keys {
            // With a new cache, a C program has its old keys again only now.
            self.runs = Self::new(self.entry, self.store, self.has_secrets, || keys).runs;
        }
        let ready = program.and_then(|program| Ok((program, tools?)));
        self.ready = ready.as_ref().ok().cloned();
        let stored = match self.build.insert(ready.map(|(program, _)| Some(program.info.clone()))) {
            Ok(info) => StoredBuild { info: info.clone(), compile_error: None },
            Err(NotBuilt { verdict: Verdict::CompileError, message, info }) => {
                StoredBuild { info: info.as_deref().cloned(), compile_error: Some(message.clone()) }
            }
            Err(_) => return Ok(()),
        };
        self.store.zip(keys).map_or(Ok(()), |(store, keys)| store.put_build(keys, &stored))
    }

    /// The result of a run. One run of a suite gives those of all its tests that are wanted.
    pub fn judge(
        &self,
        worker: &mut Worker,
        tools: &Tools,
        program: &Arc<Artifact>,
        run: &Run,
    ) -> CaseResult {
        if run.case.test.is_none() {
            return worker.judge(tools, program, run.case);
        }
        let results = self.suite_results.get((run.case.group, run.nth), || {
            let is_wanted =
                |it: &&Run| it.nth == run.nth && !it.is_stored && it.case.shares_suite(run.case);
            let place =
                |it: &&Run| tools.problem.cases.iter().position(|own| own.name == it.case.name);
            let last = self.runs.iter().filter(is_wanted).max_by_key(place).unwrap_or(run);
            Arc::new(worker.judge_suite(tools.problem, program, last.case))
        });
        results.get(&run.case.name).cloned().unwrap_or_else(|| tools.problem.unjudged(run.case))
    }

    pub fn save(&self, run: &Run, result: &CaseResult, reads: &[Option<Reads>]) -> Result<()> {
        let (Some(store), Some(keys), Some((program, _))) = (self.store, self.keys, &self.ready)
        else {
            return Ok(());
        };
        store.put_run(keys, self.entry, (run.case, run.nth), result, (program, reads))
    }

    /// Takes back the verdicts on cases whose files are no longer as they were judged.
    pub fn withdraw(&mut self, is_edited: impl Fn(&Case) -> bool) {
        for run in self.runs.iter_mut().filter(|run| is_edited(run.case)) {
            let Some(result) = run.result.get_mut() else { continue };
            let ruling = Ruling::judge_error(JudgeFault::CaseFilesChanged);
            *result = ruling.into_result(self.entry.problem.unjudged(run.case));
            (run.is_stored, self.is_stored) = (false, false);
        }
    }

    /// Takes back all verdicts, as it may have been built with either state of a supplied file.
    pub fn withdraw_build(&mut self) {
        let message = "a supplied file changed during the run: run the command again";
        self.build = Some(Err(NotBuilt::new(Verdict::JudgeError, message)));
        self.runs.iter_mut().for_each(|run| (run.result, run.is_stored) = (OnceLock::new(), false));
        self.is_stored = false;
    }

    /// Its new runs could read `changed` in either state. They are not kept, and failures get a doubt.
    pub fn distrust(&mut self, changed: &Path) -> Result<()> {
        let doubt = Doubt::from(DoubtCause::ChangedDuringRun { file: changed.to_owned() });
        for run in self.runs.iter_mut().filter(|run| !run.is_stored) {
            if let Some(result) = run.result.get_mut().filter(|it| it.verdict.is_failure()) {
                result.doubt.get_or_insert_with(|| doubt.clone().into());
            }
            if let Some((store, keys)) = self.store.zip(self.keys) {
                store.forget_run(keys, self.entry.problem, run.case, run.nth)?;
            }
        }
        Ok(())
    }

    pub fn into_result(self) -> SubmissionResult {
        let PlanEntry { problem, submission, rerun, cases, .. } = self.entry;
        let is_lasting = self.store.is_some_and(|store| store.is_lasting);
        let is_reusing = self.store.is_some_and(Store::is_reusing);
        let mut runs = self.runs.into_iter().map(|run| {
            let result = run.result.into_inner().unwrap_or_else(|| problem.unjudged(run.case));
            let reused = is_lasting.then_some(run.is_stored || self.is_stored);
            CaseResult {
                reused: reused.or(result.reused).or(is_reusing.then_some(false)),
                ..result
            }
        });
        let fold = |case: &&Case| {
            repeat::fold(runs.by_ref().take(self.entry.runs_of(case)).collect::<Vec<_>>())
        };
        let (build, unrun, message) = match self.build.expect("a task is stored or built") {
            Ok(info) => (info, None, String::new()),
            Err(failure) => {
                (failure.info.map(|info| *info), Some(failure.verdict), failure.message)
            }
        };
        let is_bundled =
            |path: &Path| problem.info.bundled && path.starts_with(&problem.folders.root);
        let mut result = SubmissionResult {
            problem: problem.id().to_owned(),
            submission: submission.name.clone(),
            file: submission.entry_point().filter(|path| !is_bundled(path)).map(display_path),
            message,
            doubts: submission.program.doubts(build.as_ref(), unrun != Some(Verdict::CompileError)),
            build,
            rerun: rerun.clone(),
            cases: cases.iter().map(fold).collect(),
            ..SubmissionResult::default()
        };
        score::score_submission(&mut result, &problem.info, unrun);
        result
    }
}

//! One thread's means of running programs.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Weak};

use crate::program::build::Artifact;
use crate::run::Runner;
use crate::sandbox::{Execution, Job, Reads, WorkDir};
use crate::support::error::Error;
use crate::support::signs::Sign;

/// A stress test runs a submission and the reference in turn.
const MAX_CONFINED: usize = 2;

/// A thread's working folders, kept from one run to the next.
#[derive(Default)]
pub struct WorkDirs {
    /// Each with the one program that may run in it; the newest last.
    confined: Vec<(Weak<Artifact>, WorkDir)>,
    unconfined: Option<WorkDir>,
    /// It runs at the same time as one of the others.
    pub interactor: Option<WorkDir>,
}

pub struct Worker<'a> {
    pub runner: &'a Runner,
    pub work_dirs: &'a mut WorkDirs,
    /// The case is run several times to find flaky programs, so its runs should differ.
    pub is_repeating: bool,
    /// Other runs of the plan get the same inputs.
    pub shares_inputs: bool,
    /// While it is `Some`, each run adds what it read.
    pub reads: Option<Vec<Option<Reads>>>,
}

impl<'a> Worker<'a> {
    pub fn new(runner: &'a Runner, work_dirs: &'a mut WorkDirs) -> Self {
        Self { runner, work_dirs, is_repeating: false, shares_inputs: false, reads: None }
    }

    /// The working folder that `artifact` runs in. No two confined programs ever share one.
    pub fn work_dir(&mut self, artifact: &Arc<Artifact>) -> io::Result<&mut WorkDir> {
        let sandbox = &self.runner.sandbox;
        let Some(view) = &artifact.view else {
            return Ok(match &mut self.work_dirs.unconfined {
                Some(work_dir) => work_dir,
                empty => empty.insert(sandbox.work_dir(None)?),
            });
        };
        let confined = &mut self.work_dirs.confined;
        if let Some(own) =
            confined.iter().position(|(owner, _)| owner.as_ptr() == Arc::as_ptr(artifact))
        {
            return Ok(&mut confined[own].1);
        }
        confined.drain(..confined.len().saturating_sub(MAX_CONFINED - 1));
        Ok(&mut confined.push_mut((Arc::downgrade(artifact), sandbox.work_dir(Some(view))?)).1)
    }

    /// Runs a program beside others.
    pub fn execute(&mut self, artifact: &Arc<Artifact>, job: &Job) -> io::Result<Execution> {
        let _turn = self.runner.turn(false);
        self.execute_now(artifact, job, None)
    }

    /// For a caller that has its turn.
    pub fn execute_now(
        &mut self,
        artifact: &Arc<Artifact>,
        job: &Job,
        pipe: Option<OwnedFd>,
    ) -> io::Result<Execution> {
        let recorded = self.reads.is_some().then(|| Job { records_reads: true, ..job.clone() });
        let ended = self.work_dir(artifact)?.run_into(recorded.as_ref().unwrap_or(job), pipe);
        // After an error its helper may be gone; the next run gets a new one.
        let mut execution = ended.inspect_err(|_| *self.work_dirs = WorkDirs::default())?;
        self.note_reads(execution.reads.take());
        Ok(execution)
    }

    /// From now on, notes which files each process reads.
    pub fn start_recording(&mut self) {
        self.reads = Some(Vec::new());
    }

    /// What each process has read since [`Self::start_recording`]. Empty if that was not called.
    pub fn finish_recording(&mut self) -> Vec<Option<Reads>> {
        self.reads.take().unwrap_or_default()
    }

    /// For a folder that holds only a copy of the case's own files.
    pub fn forget_reads_in(&mut self, folder: &Path) {
        for reads in self.reads.iter_mut().flatten().flatten() {
            reads.lookups.retain(|it| !it.path.starts_with(folder));
        }
    }

    /// A signal can interrupt a call in the moment before it is recorded. Not every program tries
    /// again, and a shell that was searching its `PATH` says that the command is not found.
    pub fn may_be_hindered_by_recording(&self, execution: &Execution) -> bool {
        self.reads.is_some() && Sign::CallInterrupted.is_in(&execution.stderr.text())
    }

    /// Recording can itself starve a program that names very many files.
    pub fn without_recording<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let reads = self.reads.take();
        let result = run(self);
        self.reads = reads;
        self.note_reads(None);
        result
    }

    pub fn note_reads(&mut self, reads: Option<Reads>) {
        if let Some(all) = &mut self.reads {
            all.push(reads);
        }
    }
}

pub fn sandbox_failed(cause: io::Error) -> Error {
    Error::judge(format!("the sandbox failed: {cause}")).caused_by(cause)
}

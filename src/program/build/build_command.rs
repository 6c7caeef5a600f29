//! Runs solvers' `build` commands: in their workspace, unconfined, in the user's environment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::context::Context;
use super::failure::{FailedCompile, NotBuilt};
use crate::model::{BuildFailure, BuildInfo, Limits};
use crate::program::submission::Solver;
use crate::sandbox::{Job, PathContent, Reads, Termination, Usage};
use crate::support::command::Command;
use crate::support::command::watch::{Failures, Watched, watch};
use crate::support::threads::OnceMap;
use crate::support::units::ByteSize;

/// A `build` command may compile a whole repository and its dependencies.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(4 * 3600),
    memory: ByteSize::mib(1 << 20),
    output: ByteSize::mib(1 << 20),
};

pub struct BuildCommands {
    context: Arc<Context>,
    /// By a workspace and a command, which many solvers may share.
    outcomes: OnceMap<(PathBuf, Command), Result<(), NotBuilt>>,
    is_recording: AtomicBool,
    /// Of each command that has run while recording was on, as far as that is known.
    reads: Mutex<Vec<Reads>>,
}

impl BuildCommands {
    pub fn new(context: Arc<Context>) -> Self {
        Self {
            context,
            outcomes: OnceMap::new(),
            is_recording: AtomicBool::new(false),
            reads: Mutex::default(),
        }
    }

    /// Has the commands that run from now on recorded, for [`Self::inputs`].
    pub fn start_recording(&self) {
        self.is_recording.store(true, Ordering::Relaxed);
    }

    /// The files that the recorded commands read or looked for, and that none of them wrote,
    /// each as it was found.
    pub fn inputs(&self) -> BTreeMap<PathBuf, PathContent> {
        let all_reads = self.reads.lock();
        let written: BTreeSet<_> = all_reads.iter().flat_map(|reads| &reads.written).collect();
        let mut inputs = BTreeMap::new();
        for lookup in all_reads.iter().flat_map(|reads| &reads.lookups) {
            let is_file = matches!(lookup.found, PathContent::File(_) | PathContent::Nothing);
            if lookup.usage == Usage::Read && is_file && !written.contains(&lookup.path) {
                inputs.entry(lookup.path.clone()).or_insert(lookup.found);
            }
        }
        inputs
    }

    /// Runs the solver's `build` command, if it has one that has not run yet.
    pub fn run_once(&self, solver: &Solver) -> Result<(), NotBuilt> {
        let Some(command) = &solver.build else { return Ok(()) };
        let key = (solver.root.clone(), command.clone());
        let outcome = self.outcomes.get(key, || self.run(solver, command));
        outcome.map_err(|failure| {
            failure.with_info(BuildInfo { command: command.to_string(), ..BuildInfo::default() })
        })
    }

    fn run(&self, solver: &Solver, command: &Command) -> Result<(), NotBuilt> {
        let Context { access, sandbox, .. } = &*self.context;
        if access.confines_commands {
            return Err(NotBuilt::judge(BuildFailure::SolverBuildUnconfined));
        }
        let env = solver.with_own_paths(access.inherited_environment(&[], &BTreeMap::new()));
        let words = command.lower().into_iter().map(Into::into).collect();
        let job = Job {
            cwd: Some(solver.root.clone()),
            is_randomized: true,
            records_reads: self.is_recording.load(Ordering::Relaxed),
            ..Job::new(watch(words, Watched::BuildSteps, Failures::All), &env, LIMITS)
        };
        let mut work_dir = sandbox.work_dir(None).map_err(NotBuilt::sandbox_failed)?;
        let mut execution = work_dir.run(&job).map_err(NotBuilt::sandbox_failed)?;
        self.reads.lock().extend(execution.reads.take());
        // A shell's codes for a command that it cannot start.
        if let Termination::Exited(126 | 127) = execution.termination {
            let said = execution.stderr.message().trim_end().to_owned();
            return Err(NotBuilt::judge(BuildFailure::SolverBuildLacksTool { said }));
        }
        match FailedCompile::of(&execution, &LIMITS, sandbox.level()) {
            Some(failed) => Err(failed.into()),
            None => Ok(()),
        }
    }
}

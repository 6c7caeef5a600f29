//! One thread's means of building and running programs.

use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::Runner;
use crate::model::{Limits, Verdict};
use crate::program::build::{Artifact, NotBuilt};
use crate::program::submission::Program;
use crate::program::submission::Role;
use crate::sandbox::{Cell, Execution, Job};

/// A stress test runs a submission and the reference in turn.
const CONFINED_CELLS: usize = 2;

/// A thread's cells, kept from one run to the next.
#[derive(Default)]
pub struct Cells {
    /// Each with the one program that may run in it; the newest last.
    confined: Vec<(Weak<Artifact>, Cell)>,
    unconfined: Option<Cell>,
    /// It runs at the same time as one of the others.
    pub(super) interactor: Option<Cell>,
}

pub struct Worker<'a> {
    pub(super) runner: &'a Runner,
    pub(super) cells: &'a mut Cells,
}

/// One run of a program.
pub struct Call<'a> {
    pub args: &'a [String],
    pub stdin: Option<BorrowedFd<'a>>,
    /// `None` joins it to standard error.
    pub stdout: Option<BorrowedFd<'a>>,
    pub limits: Limits,
    pub wall_time: Option<Duration>,
    /// Waits until nothing else runs, and keeps it so.
    pub alone: bool,
}

impl Call<'_> {
    pub fn under(limits: Limits) -> Self {
        Self { args: &[], stdin: None, stdout: None, limits, wall_time: None, alone: false }
    }

    pub(super) fn run(&self, artifact: &Artifact, cell: &mut Cell) -> io::Result<Execution> {
        let mut command = artifact.command(self.limits.memory);
        command.extend(self.args.iter().map(OsString::from));
        cell.run(&Job {
            command: &command,
            env: &artifact.env(self.limits.memory),
            cwd: artifact.cwd.as_deref(),
            stdin: self.stdin,
            stdout: self.stdout,
            limits: self.limits,
            wall_time: self.wall_time,
        })
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(runner: &'a Runner, cells: &'a mut Cells) -> Self {
        Self { runner, cells }
    }

    pub fn build(&mut self, program: &Program, role: Role) -> Result<Arc<Artifact>, NotBuilt> {
        let skipped = || NotBuilt::new(Verdict::Skipped, "interrupted");
        if self.runner.is_interrupted() {
            return Err(skipped());
        }
        match self.runner.builder.build(program, role) {
            // A build that is cancelled may fail in any way.
            Err(_) if self.runner.is_interrupted() => Err(skipped()),
            built => built.map(Arc::new),
        }
    }

    /// The cell that `artifact` runs in. No two confined programs ever share one.
    pub(super) fn cell(&mut self, artifact: &Arc<Artifact>) -> io::Result<&mut Cell> {
        let sandbox = &self.runner.sandbox;
        let Some(view) = &artifact.view else {
            return Ok(match &mut self.cells.unconfined {
                Some(cell) => cell,
                empty => empty.insert(sandbox.cell(None)?),
            });
        };
        let confined = &mut self.cells.confined;
        if let Some(own) =
            confined.iter().position(|(owner, _)| owner.as_ptr() == Arc::as_ptr(artifact))
        {
            return Ok(&mut confined[own].1);
        }
        confined.drain(..confined.len().saturating_sub(CONFINED_CELLS - 1));
        Ok(&mut confined.push_mut((Arc::downgrade(artifact), sandbox.cell(Some(view))?)).1)
    }

    pub(super) fn execute(
        &mut self,
        artifact: &Arc<Artifact>,
        call: Call,
    ) -> io::Result<Execution> {
        let _turn = self.runner.turn(call.alone);
        self.execute_now(artifact, call)
    }

    /// For a caller that has its turn.
    pub(super) fn execute_now(
        &mut self,
        artifact: &Arc<Artifact>,
        call: Call,
    ) -> io::Result<Execution> {
        let execution = call.run(artifact, self.cell(artifact)?);
        if execution.is_err() {
            // Its helper may be gone; the next run gets a new one.
            *self.cells = Cells::default();
        }
        execution
    }
}

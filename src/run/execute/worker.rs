//! One thread's means of starting programs.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Weak};

use super::shared_folder::SharedFolder;
use crate::model::{Isolation, Refusal};
use crate::program::build::Artifact;
use crate::run::Runner;
use crate::run::exclusion::Company;
use crate::sandbox::{Execution, Job, Reads, Watch, WorkDir};
use crate::support::error::Error;

/// A thread keeps so many working folders for confined programs: a stress test runs the reference
/// and a submission in turn, and the submission both unwatched and watched.
const MAX_CONFINED: usize = 3;
/// And for so many trusted programs that start warm, such as a generator, a validator, a solver and
/// a checker.
const MAX_WARM: usize = 4;

/// A thread's working folders, kept from one run to the next because each has a helper process.
#[derive(Default)]
pub struct WorkDirs {
    /// The newest is last.
    confined: Vec<OwnDir>,
    /// A waiting interpreter ends when its helper starts another program.
    warm: Vec<OwnDir>,
    unconfined: Option<WorkDir>,
    /// An interactor needs its own, since it runs at the same time as a program in another.
    interactor: Option<WorkDir>,
}

struct OwnDir {
    /// The one program that may run in this folder.
    owner: Weak<Artifact>,
    watch: Watch,
    work_dir: WorkDir,
}

/// Starts programs in its thread's working folders, and can record which files they read.
pub struct Worker<'a> {
    pub(in crate::run) runner: &'a Runner,
    work_dirs: &'a mut WorkDirs,
    watch: Watch,
    /// Whether some run since [`Self::take_was_assisted`] was assisted by its watcher.
    was_assisted: bool,
    allows_warm_start: bool,
    /// Whether a warm run was judged since [`Self::take_was_warm`].
    was_warm: bool,
    is_recording: bool,
    /// What each process has read while recording was on; `None` where that is not known.
    reads: Vec<Option<Reads>>,
    /// Set while cases run that share their folder.
    pub(super) shared_folder: Option<SharedFolder>,
}

impl<'a> Worker<'a> {
    pub(in crate::run) fn new(runner: &'a Runner, work_dirs: &'a mut WorkDirs) -> Self {
        Self {
            runner,
            work_dirs,
            watch: Watch::On,
            was_assisted: false,
            allows_warm_start: true,
            was_warm: false,
            is_recording: false,
            reads: Vec::new(),
            shared_folder: None,
        }
    }

    /// The working folder that `artifact` runs in. No two confined programs ever share one.
    pub fn work_dir(&mut self, artifact: &Arc<Artifact>) -> io::Result<&mut WorkDir> {
        let sandbox = &self.runner.sandbox;
        let view = artifact.view.as_ref();
        if view.is_none() && !artifact.has_warm_start() {
            return match &mut self.work_dirs.unconfined {
                Some(work_dir) => Ok(work_dir),
                empty => Ok(empty.insert(sandbox.work_dir(None)?)),
            };
        }
        let (dirs, most, watch) = match view {
            Some(_) => (&mut self.work_dirs.confined, MAX_CONFINED, self.watch),
            None => (&mut self.work_dirs.warm, MAX_WARM, Watch::Off),
        };
        let owner = Arc::downgrade(artifact);
        // What the program's last run left in its other folder may have filled the disk. But an
        // interpreter may be waiting there, for a program whose runs are short.
        if !artifact.starts_warm() {
            dirs.retain(|dir| dir.watch == watch || !dir.owner.ptr_eq(&owner));
        }
        let is_wanted = |dir: &OwnDir| dir.watch == watch && dir.owner.ptr_eq(&owner);
        if let Some(index) = dirs.iter().position(is_wanted) {
            return Ok(&mut dirs[index].work_dir);
        }
        if dirs.len() == most {
            dirs.remove(0);
        }
        let work_dir = sandbox.work_dir_with(view, watch)?;
        Ok(&mut dirs.push_mut(OwnDir { owner, watch, work_dir }).work_dir)
    }

    /// Fills the working folder for a case's run. The program's data stays out of the way of all
    /// `case_files`, and what an earlier case left only of the `given_files` among them.
    pub fn put_data(
        &mut self,
        artifact: &Arc<Artifact>,
        case_files: &[&str],
        given_files: &[&str],
    ) -> io::Result<()> {
        self.with_shared_folder(artifact, |shared, work_dir| shared.put(work_dir, given_files))?;
        if self.shared_folder.as_ref().is_none_or(SharedFolder::is_at_first_case) {
            artifact.put_data(self.work_dir(artifact)?, case_files)?;
        }
        Ok(())
    }

    /// If cases share their folder, copies what the run that has just ended left.
    pub fn keep_left_files(&mut self, artifact: &Arc<Artifact>) -> io::Result<()> {
        self.with_shared_folder(artifact, SharedFolder::take)
    }

    /// Does nothing unless cases share their folder.
    fn with_shared_folder(
        &mut self,
        artifact: &Arc<Artifact>,
        work: impl FnOnce(&mut SharedFolder, &mut WorkDir) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(mut shared) = self.shared_folder.take() else { return Ok(()) };
        let outcome = self.work_dir(artifact).and_then(|work_dir| work(&mut shared, work_dir));
        self.shared_folder = Some(shared);
        outcome
    }

    /// The interactor's working folder. Return it unless an error may have ended its helper.
    pub fn take_interactor_dir(&mut self) -> io::Result<WorkDir> {
        match self.work_dirs.interactor.take() {
            Some(work_dir) => Ok(work_dir),
            None => self.runner.sandbox.work_dir(None),
        }
    }

    pub fn return_interactor_dir(&mut self, work_dir: WorkDir) {
        self.work_dirs.interactor = Some(work_dir);
    }

    /// Waits for a turn beside other runs, then runs the program.
    pub fn execute(&mut self, artifact: &Arc<Artifact>, job: Job) -> io::Result<Execution> {
        let _turn = self.runner.exclusion.wait_for_turn(Company::BesideOthers);
        self.execute_in_turn(artifact, job, None)
    }

    /// For a caller that holds a turn. With `stdout_pipe`, the program writes its output there.
    pub fn execute_in_turn(
        &mut self,
        artifact: &Arc<Artifact>,
        mut job: Job,
        stdout_pipe: Option<OwnedFd>,
    ) -> io::Result<Execution> {
        job.records_reads = self.is_recording;
        if !self.allows_warm_start {
            job.warm_start = None;
        }
        match self.work_dir(artifact)?.run_into(&job, stdout_pipe) {
            Ok(mut execution) => {
                self.note_reads(execution.reads.take());
                self.was_assisted |= execution.is_assisted;
                // A case's own files are in the working folder wherever the program is run.
                execution.refusals.retain(|refusal| match refusal {
                    Refusal::DataAbove(name) => artifact.has_data_in(Path::new(name)),
                    _ => true,
                });
                Ok(execution)
            }
            Err(error) => {
                // The folder's helper may be gone, so the next run gets a new one.
                *self.work_dirs = WorkDirs::default();
                Err(error)
            }
        }
    }

    /// Whether `artifact` is confined, and would run without being watched.
    pub fn leaves_unwatched(&self, artifact: &Artifact) -> bool {
        let is_confined = artifact.view.is_some() && self.runner.isolation() > Isolation::None;
        is_confined && self.watch == Watch::Off
    }

    /// A worker watches confined programs unless it is told otherwise. The failure of an unwatched
    /// run may be the sandbox's doing.
    pub fn with_watch<T>(&mut self, watch: Watch, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.watch, watch);
        let result = work(self);
        self.watch = before;
        result
    }

    /// Notes that this run of a case is the one to be judged.
    pub fn note_judged(&mut self, execution: &Execution) {
        self.was_warm |= execution.is_warm;
    }

    /// Whether a warm run was judged since this was last asked.
    pub fn take_was_warm(&mut self) -> bool {
        std::mem::take(&mut self.was_warm)
    }

    /// Whether a watcher has assisted some run since this was last asked.
    pub fn take_was_assisted(&mut self) -> bool {
        std::mem::take(&mut self.was_assisted)
    }

    /// Does `work`, and starts its programs cold.
    pub fn with_cold_starts<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.allows_warm_start, false);
        let result = work(self);
        self.allows_warm_start = before;
        result
    }

    /// From now on, notes which files each process reads.
    pub fn start_recording(&mut self) {
        self.is_recording = true;
    }

    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// What each process has read since [`Self::start_recording`]. Empty if that was not called.
    pub fn finish_recording(&mut self) -> Vec<Option<Reads>> {
        self.is_recording = false;
        std::mem::take(&mut self.reads)
    }

    /// Does `work` with recording off, and notes that its reads are not known.
    pub fn without_recording<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_recording = std::mem::replace(&mut self.is_recording, false);
        let result = work(self);
        self.is_recording = was_recording;
        self.note_reads(None);
        result
    }

    /// Adds one process's reads to the recording, if that is on.
    pub fn note_reads(&mut self, reads: Option<Reads>) {
        if self.is_recording {
            self.reads.push(reads);
        }
    }

    /// Drops the recorded reads of a folder that holds only a copy of the case's own files.
    pub fn forget_reads_in(&mut self, folder: &Path) {
        for reads in self.reads.iter_mut().flatten() {
            reads.lookups.retain(|lookup| !lookup.path.starts_with(folder));
        }
    }
}

pub fn sandbox_failed(cause: io::Error) -> Error {
    Error::judge(format!("the sandbox failed: {cause}")).caused_by(cause)
}

pub fn unreadable_output(cause: io::Error) -> Error {
    Error::judge(format!("the program's output cannot be read: {cause}")).caused_by(cause)
}

//! Runs one program under limits, and measures it. Knows nothing of verdicts.
//!
//! A [`WorkDir`] is a scratch folder and a way to start programs in it: through a helper process
//! (`linux`), or straight from this one (`portable`). Either way `supervise` waits for the run to
//! end. A [`Job`] goes in, and an [`Execution`] comes out.

mod job;
#[cfg(target_os = "linux")]
mod linux;
mod outcome;
mod portable;
mod scratch;
mod streams;
mod supervise;
mod sys;

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use job::{Execution, Job, Overrun, OverrunEnd, Stages, Termination, View, WarmStart, Watch};
#[cfg(target_os = "linux")]
use linux::Helpers;
pub use outcome::failure::{FailureKind, RunFailure};
use outcome::machine;
use outcome::machine::OomKills;
pub use outcome::machine::{shortage, ulimit_on_reserved_memory};
pub use outcome::reads::{Lookup, PathContent, Reads, Usage};
use scratch::Scratch;
pub use scratch::{Attributes, Listed, ListedKind};
pub use streams::inputs::{Input, InputKey, InputPool};
pub use streams::{Captured, input_file, output_file};
use supervise::cancel::Cancel;
pub use supervise::keyboard::type_into;

use crate::model::{Isolation, Limits, Refusal};
use crate::support::units::ByteSize;

/// Lowers the level, to show how a run would go on a machine that offers less.
const CEILING_VARIABLE: &str = "OJUDGE_MAX_ISOLATION";

/// If this process was started as a helper, serves as one and gives its exit code.
pub fn serve_if_helper() -> Option<std::process::ExitCode> {
    cfg_select! {
        target_os = "linux" => linux::serve_if_helper(),
        _ => None,
    }
}

/// What this machine offers. Shared by all threads.
pub struct Sandbox {
    level: Isolation,
    downgrade: Option<Downgrade>,
    executable: Option<PathBuf>,
    cancel: Arc<Cancel>,
    #[cfg(target_os = "linux")]
    helpers: Option<Helpers>,
}

/// Why the level is lower than the one asked for, and how to raise it.
pub struct Downgrade {
    pub reason: String,
    pub remedy: String,
}

impl Downgrade {
    fn new(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { reason: reason.into(), remedy: remedy.into() }
    }
}

impl Sandbox {
    /// Finds the strongest level up to `ceiling`. Without an `ojudge` executable to start as
    /// the helper, there are limits only.
    pub fn new(helper: Option<&Path>, ceiling: Isolation) -> io::Result<Self> {
        let allowed = level_allowed_by_environment()?;
        let mut lowered = None;
        if allowed < ceiling {
            let reason = format!("{CEILING_VARIABLE} is {allowed}");
            lowered = Some(Downgrade::new(reason, format!("unset {CEILING_VARIABLE}")));
        }
        let ceiling = ceiling.min(allowed);
        let cancel = Arc::new(Cancel::new()?);
        let executable = helper.map(Path::to_owned);
        #[cfg(target_os = "linux")]
        if let Some(helper) = helper {
            let helpers = Helpers::new(helper, Arc::clone(&cancel))?;
            let (level, downgrade) = helpers.probe(ceiling);
            let downgrade = downgrade.or(lowered);
            return Ok(Self { level, downgrade, executable, cancel, helpers: Some(helpers) });
        }
        let downgrade = if ceiling == Isolation::None {
            lowered
        } else if helper.is_none() && cfg!(target_os = "linux") {
            Some(Downgrade::new("no ojudge executable was named to act as the helper", "name one"))
        } else {
            let remedy = "run ojudge in a Linux virtual machine or container";
            Some(Downgrade::new("only Linux can isolate programs", remedy))
        };
        Ok(Self {
            level: Isolation::None,
            downgrade,
            executable,
            cancel,
            #[cfg(target_os = "linux")]
            helpers: None,
        })
    }

    pub fn level(&self) -> Isolation {
        self.level
    }

    pub fn downgrade(&self) -> Option<&Downgrade> {
        self.downgrade.as_ref()
    }

    /// The `ojudge` executable, unless this is a library's caller that names none.
    pub fn executable(&self) -> Option<&Path> {
        self.executable.as_deref()
    }

    /// A new working folder, whose programs are confined to `view`, or have limits only.
    pub fn work_dir(&self, view: Option<&View>) -> io::Result<WorkDir> {
        self.work_dir_with(view, Watch::Off)
    }

    /// As [`Self::work_dir`]. Only a confined program can be watched.
    pub fn work_dir_with(&self, view: Option<&View>, watch: Watch) -> io::Result<WorkDir> {
        let backend = self.backend(view, watch)?;
        Ok(WorkDir { backend, oom_kills: OomKills::now(), cancel: Arc::clone(&self.cancel) })
    }

    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn backend(&self, view: Option<&View>, watch: Watch) -> io::Result<Backend> {
        let view = if self.level == Isolation::None { None } else { view };
        #[cfg(target_os = "linux")]
        if let Some(helpers) = &self.helpers {
            let helper = match view {
                Some(view) => helpers.confined(self.level, view, watch)?,
                None => helpers.with_limits_only()?,
            };
            return Ok(Backend::Helper(helper));
        }
        assert!(view.is_none(), "only a helper can confine a program");
        Ok(Backend::Portable(Scratch::temporary()?))
    }

    /// False if programs are confined, but this machine does not let a helper watch their calls.
    pub fn can_watch(&self) -> io::Result<bool> {
        let size = ByteSize::mib(64);
        let limits = Limits { time: Duration::from_secs(10), memory: size, output: size };
        let job = Job::new(["/bin/sh", "-c", ":"].map(Into::into).into(), &[], limits);
        let execution = self.work_dir_with(Some(&View::default()), Watch::On)?.run(&job)?;
        Ok(!execution.refusals.contains(&Refusal::Unseen))
    }

    /// Whether a job's [`WarmStart`] can be of use.
    pub fn can_start_warm(&self) -> bool {
        cfg_select! {
            target_os = "linux" => self.helpers.is_some() && linux::can_shield(self.level),
            _ => false,
        }
    }

    /// Ends every run, now and from now on, with [`Termination::Cancelled`].
    pub fn cancel(&self) {
        self.cancel.set();
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_set()
    }
}

fn level_allowed_by_environment() -> io::Result<Isolation> {
    let value = std::env::var_os(CEILING_VARIABLE).unwrap_or_default();
    match value.to_str() {
        Some("" | "full") => Ok(Isolation::Full),
        Some("partial") => Ok(Isolation::Partial),
        Some("none") => Ok(Isolation::None),
        _ => {
            let message = format!("{CEILING_VARIABLE} is {value:?}: use full, partial or none");
            Err(io::Error::new(io::ErrorKind::InvalidInput, message))
        }
    }
}

/// A scratch folder, in which programs run one after another.
pub struct WorkDir {
    backend: Backend,
    oom_kills: OomKills,
    cancel: Arc<Cancel>,
}

enum Backend {
    Portable(Scratch),
    #[cfg(target_os = "linux")]
    Helper(linux::Helper),
}

impl WorkDir {
    /// Puts a file, at a relative path, into the scratch folder of the next run. A path that ends
    /// in `/` makes a folder.
    pub fn put(&mut self, path: &Path, content: &mut dyn Read) -> io::Result<()> {
        match &mut self.backend {
            Backend::Portable(scratch) => scratch.put(path, content),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.put(path, content),
        }
    }

    /// As [`Self::put`], for a symbolic link. Only the program ever follows it.
    pub fn put_link(&mut self, path: &Path, target: &Path) -> io::Result<()> {
        match &mut self.backend {
            Backend::Portable(scratch) => scratch.put_link(path, target),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.put_link(path, target),
        }
    }

    /// Gives a file or a folder that was just put the attributes of a listed one.
    pub fn set_attributes(&mut self, path: &Path, attributes: Attributes) -> io::Result<()> {
        match &mut self.backend {
            Backend::Portable(scratch) => scratch.set_attributes(path, attributes),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.set_attributes(path, attributes),
        }
    }

    /// The path by which the last run knew its scratch folder.
    pub fn locate(&mut self) -> io::Result<PathBuf> {
        match &mut self.backend {
            Backend::Portable(scratch) => Ok(scratch.path().to_owned()),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.locate(),
        }
    }

    /// Gives the next run's scratch folder a `path` from [`Self::locate`]. If that was another
    /// working folder's, drop that one first.
    pub fn move_to(&mut self, path: &Path) -> io::Result<()> {
        match &mut self.backend {
            Backend::Portable(scratch) => scratch.move_to(path),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.move_to(path),
        }
    }

    /// Runs a program to its end, and ends all that it started. An error is the judge's failure.
    pub fn run(&mut self, job: &Job) -> io::Result<Execution> {
        self.run_into(job, None)
    }

    /// As [`Self::run`], with `pipe` in place of the job's standard output. Only the program keeps
    /// the pipe open, so that the reader sees when the program closes it.
    pub fn run_into(&mut self, job: &Job, pipe: Option<OwnedFd>) -> io::Result<Execution> {
        if self.cancel.is_set() {
            return Ok(Execution::without_a_run(Termination::Cancelled));
        }
        if job.command.is_empty() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the command is empty"));
        }
        self.oom_kills.refresh();
        let execution = match &mut self.backend {
            Backend::Portable(scratch) => portable::run(job, pipe, scratch, self.cancel.as_fd()),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.run(job, pipe),
        }?;
        let machine_fault = machine::fault(&execution, job, &mut self.oom_kills);
        Ok(Execution { machine_fault, ..execution })
    }

    /// Opens what the last run left at `path`, if it is a regular file reached through no link.
    pub fn take(&mut self, path: &Path) -> io::Result<Option<File>> {
        match &mut self.backend {
            Backend::Portable(scratch) => scratch.take(path),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.take(path),
        }
    }

    /// The regular files that the last run left in its scratch folder, as sorted relative paths.
    pub fn files(&mut self) -> io::Result<Vec<PathBuf>> {
        let files = self.entries()?.into_iter().filter(|entry| entry.kind == ListedKind::File);
        Ok(files.map(|entry| entry.path.into()).collect())
    }

    /// All that the last run left in its scratch folder, sorted by path. Gives no more entries than
    /// a confined program can make, down to 64 folders deep.
    pub fn entries(&mut self) -> io::Result<Vec<Listed>> {
        match &mut self.backend {
            Backend::Portable(scratch) => scratch.list(),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.list(),
        }
    }

    /// As [`Self::entries`], for the run's own `/tmp`, if it had one. The paths are absolute, and
    /// can be taken and put like relative ones. A run with no such folder gets nothing of them.
    pub fn entries_in_tmp(&mut self) -> io::Result<Option<Vec<Listed>>> {
        match &mut self.backend {
            Backend::Portable(_) => Ok(None),
            #[cfg(target_os = "linux")]
            Backend::Helper(helper) => helper.list_tmp(),
        }
    }
}

/// Adds what was being done to a system call's error.
trait Context<T> {
    fn context(self, what: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn context(self, what: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("cannot {what}: {error}"))
        })
    }
}

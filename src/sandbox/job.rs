//! What to run, what it may see, and what was measured.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Captured, Reads};
use crate::model::{Limits, MachineFault, Measurements, Refusal};
use crate::support::units::ByteSize;

pub(super) const MIN_SCRATCH: ByteSize = ByteSize::mib(128);
/// How many files and folders a run is due.
pub(super) const MAX_FILES: usize = 32_768;

/// What a confined program may read besides the system's folders. All paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// Files and folders, under these names and wherever their links lead, if they exist.
    pub readable: Vec<PathBuf>,
    /// Kept out of sight even below a system folder or a readable one; a readable path at or
    /// below one of these stays readable. These paths hold no links.
    pub hidden: Arc<Vec<PathBuf>>,
}

/// Whether a confined program's system calls are shown to its helper. Only then can it have all
/// that its level gives, and only then is it known what was refused; but each such call takes longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    Off,
    On,
}

impl Watch {
    /// Linux counts the helper's own size in a program's peak. So under a memory limit that may be
    /// below that size, only a watcher can tell the true peak.
    pub fn is_needed_for(memory_limit: ByteSize) -> bool {
        memory_limit < ByteSize::mib(16)
    }
}

/// One run of a program. The fields that serde skips travel to a helper beside the job.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job<'a> {
    /// The program and its arguments. A program without a slash is looked for on the job's `PATH`.
    pub command: Vec<OsString>,
    /// The whole environment, but for defaults: `TMPDIR` and `HOME` are the scratch folder.
    pub env: Vec<(OsString, OsString)>,
    /// Where a program with limits only starts. `None` is the scratch folder.
    #[serde(skip)]
    pub cwd: Option<PathBuf>,
    /// `None` is an empty input.
    #[serde(skip)]
    pub stdin: Option<BorrowedFd<'a>>,
    /// `None` joins the output to standard error.
    #[serde(skip)]
    pub stdout: Option<BorrowedFd<'a>>,
    /// How many bytes to keep from the start of standard error.
    pub kept_errors: usize,
    /// `output` caps the size of every file that the program writes.
    pub limits: Limits,
    /// Replaces the wall time that follows from the limits.
    pub wall_time: Option<Duration>,
    /// Ends the program, as at the wall time, once it has only waited for a pipe for this long.
    pub idle_limit: Option<Duration>,
    /// Limits on the time of each part of the run, besides those on the whole.
    pub stages: Option<Stages>,
    /// If false, addresses and hash seeds are the same in every run, where the system allows.
    pub is_randomized: bool,
    /// Asks for [`Execution::reads`].
    pub records_reads: bool,
    /// Lets the program be forked from a waiting interpreter, wherever that changes nothing.
    pub warm_start: Option<WarmStart>,
}

/// How a job's interpreter is made to wait.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WarmStart {
    /// So many words of the command start the interpreter. The rest are the run's arguments.
    pub command_length: usize,
    /// The file of the code that waits.
    pub hook: OsString,
    /// The variable that has the interpreter load the hook.
    pub variable: (OsString, OsString),
}

impl Job<'_> {
    pub fn new(command: Vec<OsString>, env: &[(OsString, OsString)], limits: Limits) -> Self {
        Self {
            command,
            env: env.to_vec(),
            limits,
            cwd: None,
            stdin: None,
            stdout: None,
            kept_errors: super::streams::HEAD_BYTES,
            wall_time: None,
            idle_limit: None,
            stages: None,
            is_randomized: false,
            records_reads: false,
            warm_start: None,
        }
    }

    /// The value that the job itself gives to an environment variable. The last one counts.
    pub(super) fn variable(&self, wanted: &str) -> Option<&OsStr> {
        let (_, value) = self.env.iter().rfind(|(name, _)| name == wanted)?;
        Some(value)
    }

    /// The job's variables, and the defaults for those that it does not set.
    pub(super) fn environment(&self, scratch: &Path) -> io::Result<Vec<(OsString, OsString)>> {
        let mut defaults = vec![("TMPDIR", scratch.as_os_str()), ("HOME", scratch.as_os_str())];
        if !self.is_randomized {
            defaults.push(("PYTHONHASHSEED", OsStr::new("0")));
            defaults.push(("PERL_HASH_SEED", OsStr::new("0")));
        }
        let mut variables = self.env.clone();
        for (name, value) in defaults {
            if self.variable(name).is_none() {
                variables.push((name.into(), value.into()));
            }
        }
        let holds_nul = |text: &OsStr| text.as_encoded_bytes().contains(&0);
        if variables.iter().any(|(name, value)| holds_nul(name) || holds_nul(value)) {
            let message = "an environment variable holds a NUL character: take it out";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        Ok(variables)
    }

    /// How much a run is due in its scratch folder, besides the files that it is given.
    pub(super) fn scratch_space(&self) -> ByteSize {
        ByteSize(self.limits.output.0.saturating_mul(2)).max(MIN_SCRATCH)
    }

    /// One byte past the output limit, so that a file shows whether the program wanted more.
    pub(super) fn largest_file(&self) -> u64 {
        self.limits.output.0.saturating_add(1)
    }
}

/// A program is left to run past its time limit, so that the report can say how late it was.
pub(super) fn cpu_time_to_kill(limits: &Limits) -> Duration {
    limits.time * 3 / 2
}

/// Whether so much of the wall time went on waiting that the program is not to blame for it.
pub(super) fn is_starved(kept_waiting: Duration, wall_time: Duration) -> bool {
    kept_waiting > wall_time / 3
}

/// The parts of a run that have time limits of their own, such as a suite's tests.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stages {
    /// The file in the scratch folder in which the program keeps the name of its current stage.
    pub file: PathBuf,
    /// CPU time, by a stage's name.
    pub time_limits: BTreeMap<String, Duration>,
    /// CPU time for a stage of any other name.
    pub other_time_limit: Duration,
}

impl Stages {
    pub(super) fn time_limit_of(&self, name: &str) -> Duration {
        self.time_limits.get(name).copied().unwrap_or(self.other_time_limit)
    }
}

/// A stage that broke its time limit, which ends the run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overrun {
    pub stage: String,
    pub limit: Duration,
    pub cpu_time: Duration,
    pub wall_time: Duration,
    pub end: OverrunEnd,
}

/// How a stage that took too long came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OverrunEnd {
    /// By itself.
    Finished,
    /// As [`Termination::CpuTime`].
    CpuTime,
    /// As [`Termination::WallTime`].
    WallTime { starved: bool },
}

impl Overrun {
    pub(super) fn termination(&self) -> Termination {
        match self.end {
            OverrunEnd::Finished | OverrunEnd::CpuTime => Termination::CpuTime,
            OverrunEnd::WallTime { starved } => Termination::WallTime { starved },
        }
    }
}

/// What was measured of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub termination: Termination,
    pub used: Measurements,
    /// The one of the job's stages that took too long.
    pub overrun: Option<Overrun>,
    /// How long the program was seen to wait for a core.
    pub kept_waiting: Duration,
    /// The longest that the program was seen to wait for a pipe and do nothing else.
    pub idle_time: Duration,
    pub stderr: Captured,
    /// What was wrong with the machine, if that may be why the exit code is not 0.
    pub machine_fault: Option<MachineFault>,
    /// What the program read beyond its view, so nothing if it is confined. `None` if not known.
    pub reads: Option<Reads>,
    /// What a watched program was refused.
    pub refusals: Vec<Refusal>,
    /// For how long a watched program's calls waited for the helper's work.
    pub time_held: Duration,
    /// Whether the program was forked from a waiting interpreter.
    pub is_warm: bool,
    /// Whether the helper answered some call of a watched program in the kernel's place, or may
    /// have kept it below the cap on threads by slowing it.
    pub is_assisted: bool,
    /// Whether a watched program's own signals could make a held call fail.
    pub is_interruptible: bool,
}

impl Execution {
    pub fn without_a_run(termination: Termination) -> Self {
        Self {
            termination,
            used: Measurements::default(),
            overrun: None,
            kept_waiting: Duration::ZERO,
            idle_time: Duration::ZERO,
            stderr: Captured::default(),
            machine_fault: None,
            reads: None,
            refusals: Vec::new(),
            time_held: Duration::ZERO,
            is_warm: false,
            is_assisted: false,
            is_interruptible: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    /// By a signal that the sandbox did not send.
    Signalled(i32),
    /// Ended at 1.5 times the time limit.
    CpuTime,
    /// Ended at the wall time.
    WallTime {
        /// Much of that time went on waiting for a core, a disk or a grader that was stopped.
        starved: bool,
    },
    /// Ended for using more than the memory limit.
    Memory,
    /// A file grew past the output limit.
    FileSize,
    Cancelled,
    /// The kernel refused to start the program, with this `errno`.
    NotStarted(i32),
}

impl Termination {
    /// Whether the program was ended by a signal that people and daemons send. A shell reports
    /// such an end of its command as an exit code of 128 plus the signal.
    pub fn is_kill(&self) -> bool {
        let is_sent = |signal| [libc::SIGKILL, libc::SIGTERM].contains(&signal);
        match *self {
            Self::Signalled(signal) => is_sent(signal),
            Self::Exited(code) => is_sent(code - 128),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variables(pairs: &[(&str, &str)]) -> Vec<(OsString, OsString)> {
        pairs.iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    fn job_with(pairs: &[(&str, &str)]) -> Job<'static> {
        let size = ByteSize::mib(1);
        let limits = Limits { time: Duration::from_secs(1), memory: size, output: size };
        Job { is_randomized: true, ..Job::new(Vec::new(), &variables(pairs), limits) }
    }

    #[test]
    fn a_default_fills_in_only_for_a_name_that_is_absent() {
        let job = job_with(&[("HOME", ""), ("TMPDIRS", "a=b"), ("X", "TMPDIR=c")]);
        let wanted = [("HOME", ""), ("TMPDIRS", "a=b"), ("X", "TMPDIR=c"), ("TMPDIR", "/e")];
        assert_eq!(job.environment(Path::new("/e")).unwrap(), variables(&wanted));
    }

    #[test]
    fn a_nul_cannot_start_another_variable() {
        let error = job_with(&[("A", "1\0B=2")]).environment(Path::new("/e")).unwrap_err();
        assert!(error.to_string().contains("holds a NUL"));
    }
}

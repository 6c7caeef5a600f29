//! What to run, what it may see, and what was measured.

use std::ffi::{OsStr, OsString};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Captured;
use crate::model::{Limits, Measurements};

/// What a confined program may read besides the system's folders. All paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// Files and folders, under these names and wherever their links lead. Absent ones are passed over.
    pub readable: Vec<PathBuf>,
    /// Kept out of sight even below a system folder or a readable one; a readable path at or
    /// below one of these stays readable. Free of links.
    pub hidden: Arc<Vec<PathBuf>>,
}

/// Descriptors, and paths that may not be UTF-8, travel to a helper beside it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job<'a> {
    /// The program and its arguments. A program without a slash is looked for on the job's `PATH`.
    pub command: Vec<OsString>,
    /// The whole environment, but for `TMPDIR` and `HOME`: unless given, they are the scratch folder.
    pub env: Vec<(OsString, OsString)>,
    /// The working folder, in a cell with limits only. `None` is the scratch folder.
    #[serde(skip)]
    pub cwd: Option<PathBuf>,
    /// `None` is empty.
    #[serde(skip)]
    pub stdin: Option<BorrowedFd<'a>>,
    /// `None` joins it to standard error.
    #[serde(skip)]
    pub stdout: Option<BorrowedFd<'a>>,
    /// `output` caps the size of every file that the program writes.
    pub limits: Limits,
    /// Replaces the wall time that follows from the limits.
    pub wall_time: Option<Duration>,
}

impl Job<'_> {
    pub fn new(command: Vec<OsString>, env: Vec<(OsString, OsString)>, limits: Limits) -> Self {
        Self { command, env, limits, cwd: None, stdin: None, stdout: None, wall_time: None }
    }

    pub(super) fn variable(&self, name: &str) -> Option<&OsStr> {
        self.env.iter().rfind(|(given, _)| given == name).map(|(_, value)| value.as_os_str())
    }

    pub(super) fn environment<'a>(
        &'a self,
        scratch: &'a Path,
    ) -> impl Iterator<Item = (&'a OsStr, &'a OsStr)> {
        let defaults = ["TMPDIR", "HOME"]
            .into_iter()
            .filter(|name| self.variable(name).is_none())
            .map(|name| (OsStr::new(name), scratch.as_os_str()));
        self.env.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str())).chain(defaults)
    }

    /// One byte past the output limit, so that a file shows whether the program wanted more.
    pub(super) fn largest_file(&self) -> u64 {
        self.limits.output.0.saturating_add(1)
    }
}

/// What was measured of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub ending: Ending,
    pub used: Measurements,
    /// How long it was seen to wait for a core.
    pub kept_waiting: Duration,
    pub stderr: Captured,
}

impl Execution {
    pub fn without_a_run(ending: Ending) -> Self {
        let (used, kept_waiting, stderr) = Default::default();
        Self { ending, used, kept_waiting, stderr }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// By a signal that the sandbox did not send.
    Signalled(i32),
    /// Ended at 1.5 times the time limit.
    CpuTime,
    /// Ended at the wall time. `starved`: it spent much of that time waiting for a core.
    WallTime {
        starved: bool,
    },
    Memory,
    /// A file grew past the output limit.
    FileSize,
    Cancelled,
    /// The kernel refused to start the program, with this `errno`.
    NotStarted(i32),
}

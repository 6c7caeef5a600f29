//! Runs one program under limits, and measures it. Knows nothing of verdicts.
//!
//! A [`Cell`] is a scratch folder and a way to start programs in it: through a helper process
//! (`linux/`), or straight from this one (`direct`). Either way `watch` sees the run to its end.

mod cancel;
mod direct;
mod failure;
mod job;
#[cfg(target_os = "linux")]
mod linux;
mod monitor;
mod scratch;
mod streams;
mod sys;
mod tree;
mod usage;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::Isolation;
use cancel::Cancel;
use direct::Direct;
pub use failure::{FailureKind, RunFailure};
pub use job::{Ending, Execution, Job, View};
#[cfg(target_os = "linux")]
use linux::Helpers;
pub use streams::{Captured, input_file, output_file};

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
    shortfall: Option<Shortfall>,
    cancel: Arc<Cancel>,
    #[cfg(target_os = "linux")]
    helpers: Option<Helpers>,
}

pub struct Shortfall {
    pub reason: String,
    pub remedy: String,
}

impl Shortfall {
    fn new(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { reason: reason.into(), remedy: remedy.into() }
    }
}

impl Sandbox {
    /// Finds the strongest level up to `ceiling`. Without an `ojudge` executable to start as
    /// the helper, there are limits only.
    pub fn new(helper: Option<&Path>, ceiling: Isolation) -> io::Result<Self> {
        let (ceiling, lowered) = lowered_ceiling(ceiling)?;
        let cancel = Arc::new(Cancel::new()?);
        #[cfg(target_os = "linux")]
        if let Some(executable) = helper {
            let helpers = Helpers::new(executable, Arc::clone(&cancel))?;
            let (level, shortfall) = helpers.probe(ceiling);
            let shortfall = shortfall.or(lowered);
            return Ok(Self { level, shortfall, cancel, helpers: Some(helpers) });
        }
        let shortfall = match helper {
            _ if ceiling == Isolation::None => lowered,
            None if cfg!(target_os = "linux") => Some(Shortfall::new(
                "no ojudge executable was named to act as the helper",
                "name one",
            )),
            _ => Some(Shortfall::new(
                "only Linux can isolate programs",
                "run ojudge in a Linux virtual machine or container",
            )),
        };
        Ok(Self {
            level: Isolation::None,
            shortfall,
            cancel,
            #[cfg(target_os = "linux")]
            helpers: None,
        })
    }

    pub fn level(&self) -> Isolation {
        self.level
    }

    /// Why the level is not higher, and how to raise it. Nothing if it is the one asked for.
    pub fn shortfall(&self) -> Option<&Shortfall> {
        self.shortfall.as_ref()
    }

    /// A place to run programs one after another: confined to `view`, or with limits only.
    pub fn cell(&self, view: Option<&View>) -> io::Result<Cell> {
        let view = view.filter(|_| self.level > Isolation::None);
        let cancel = Arc::clone(&self.cancel);
        #[cfg(target_os = "linux")]
        if let Some(helpers) = &self.helpers {
            let helper = match view {
                Some(view) => helpers.confined(self.level, view)?,
                None => helpers.with_limits_only()?,
            };
            return Ok(Cell { place: Box::new(helper), cancel });
        }
        assert!(view.is_none(), "only a helper can confine a program");
        Ok(Cell { place: Box::new(Direct::new(Arc::clone(&cancel))?), cancel })
    }

    /// Ends every run, now and from now on, with [`Ending::Cancelled`].
    pub fn cancel(&self) {
        self.cancel.set();
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_set()
    }
}

fn lowered_ceiling(ceiling: Isolation) -> io::Result<(Isolation, Option<Shortfall>)> {
    let value = std::env::var_os(CEILING_VARIABLE).unwrap_or_default();
    let wanted = match value.to_str() {
        Some("" | "full") => Isolation::Full,
        Some("partial") => Isolation::Partial,
        Some("none") => Isolation::None,
        _ => {
            let message = format!("{CEILING_VARIABLE} is {value:?}: use full, partial or none");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
    };
    let shortfall = (wanted < ceiling).then(|| {
        Shortfall::new(
            format!("{CEILING_VARIABLE} is {wanted}"),
            format!("unset {CEILING_VARIABLE}"),
        )
    });
    Ok((ceiling.min(wanted), shortfall))
}

/// One helper process and its scratch folder.
pub struct Cell {
    place: Box<dyn Place + Send>,
    cancel: Arc<Cancel>,
}

/// What stands behind a [`Cell`].
trait Place {
    fn scratch(&mut self) -> &mut dyn Files;
    fn run(&mut self, job: &Job) -> io::Result<Execution>;
}

/// A scratch folder, held by this process or by a helper.
trait Files {
    fn put(&mut self, path: &Path, content: &mut dyn Read) -> io::Result<()>;
    fn take(&mut self, path: &Path) -> io::Result<Option<File>>;
    fn list(&mut self) -> io::Result<Vec<PathBuf>>;
}

impl Cell {
    /// Puts a file, at a relative path, into the scratch folder of the next run.
    pub fn put(&mut self, path: &Path, content: &mut dyn Read) -> io::Result<()> {
        self.place.scratch().put(path, content)
    }

    /// Runs a program to its end, and ends all that it started. An error is the judge's failure.
    pub fn run(&mut self, job: &Job) -> io::Result<Execution> {
        if self.cancel.is_set() {
            return Ok(Execution::without_a_run(Ending::Cancelled));
        }
        if job.command.is_empty() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the command is empty"));
        }
        self.place.run(job)
    }

    /// Opens what the last run left at `path`, if it is a regular file reached through no link.
    pub fn take(&mut self, path: &Path) -> io::Result<Option<File>> {
        self.place.scratch().take(path)
    }

    /// The regular files that the last run left in its scratch folder, as sorted relative paths.
    /// Looks at 10,000 entries at most, down to 32 folders deep.
    pub fn files(&mut self) -> io::Result<Vec<PathBuf>> {
        self.place.scratch().list()
    }
}

/// Says what was being done when a system call failed.
trait Doing<T> {
    fn doing(self, what: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Doing<T> for Result<T, E> {
    fn doing(self, what: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("cannot {what}: {error}"))
        })
    }
}

//! Isolation on Linux. A helper is a second `ojudge` process that confines and starts programs.
//! This file is the grader's side: it starts helpers, finds the level, and sends requests.

mod confinement;
mod downgrade;
mod filter;
mod launch;
mod layout;
mod messages;
mod namespaces;
mod record;
mod root;
mod rules;
mod serve;

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use layout::Layout;
use messages::{Channel, Reply, Request};
use parking_lot::Mutex;
use rustix::fs::{FileType, Mode};
use serde::de::DeserializeOwned;
pub use serve::serve_if_helper;

use super::supervise::cancel::Cancel;
use super::{Context, Downgrade, Execution, Job, Termination, View, input_file};
use crate::model::Isolation;

/// A helper's first argument. Its level and the grader's version follow.
const SUBCOMMAND: &str = "__sandbox-helper";
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Helpers {
    executable: PathBuf,
    cancel: Arc<Cancel>,
    /// The helper that was started to find the level. It becomes the first confined working folder.
    spare: Mutex<Option<Helper>>,
}

impl Helpers {
    pub fn new(executable: &Path, cancel: Arc<Cancel>) -> io::Result<Self> {
        // A `/proc` of another PID namespace would show other processes under our ids.
        let own = std::fs::read_link("/proc/self").unwrap_or_default();
        if own != Path::new(&std::process::id().to_string()) {
            let message = "programs cannot be measured: mount /proc for this PID namespace";
            return Err(io::Error::other(message));
        }
        Ok(Self { executable: executable.to_owned(), cancel, spare: Mutex::default() })
    }

    /// The strongest level at which a helper really starts, and why no stronger one did.
    pub fn probe(&self, ceiling: Isolation) -> (Isolation, Option<Downgrade>) {
        let mut failures = Vec::new();
        for level in [Isolation::Full, Isolation::Partial].into_iter().filter(|it| *it <= ceiling) {
            match self.start(level) {
                Ok(helper) => {
                    *self.spare.lock() = Some(helper);
                    return (level, downgrade::explain(&failures));
                }
                Err(error) => failures.push((level, error.to_string())),
            }
        }
        (Isolation::None, downgrade::explain(&failures))
    }

    pub fn confined(&self, level: Isolation, view: &View) -> io::Result<Helper> {
        let spare = self.spare.lock().take();
        let mut helper = spare.map_or_else(|| self.start(level), Ok)?;
        helper.request::<()>(&Request::Confine(Layout::of(view)), &[])?;
        Ok(helper)
    }

    pub fn with_limits_only(&self) -> io::Result<Helper> {
        self.start(Isolation::None)
    }

    fn start(&self, level: Isolation) -> io::Result<Helper> {
        loop {
            let mut helper = self.spawn(level)?;
            match helper.receive::<()>() {
                Ok(_) => return Ok(helper),
                // The terminal's Ctrl-C can reach a helper in the instant before it detaches.
                Err(_) if helper.was_interrupted() => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn spawn(&self, level: Isolation) -> io::Result<Helper> {
        let (socket, theirs) = UnixStream::pair()?;
        let process = Command::new(&self.executable)
            .args([SUBCOMMAND, &level.to_string(), VERSION])
            .env_clear()
            .env("TMPDIR", std::env::temp_dir())
            .stdin(OwnedFd::from(theirs))
            .stdout(self.cancel.as_fd().try_clone_to_owned()?)
            .stderr(Stdio::null())
            .spawn()
            .context(format_args!("start {} as a helper", self.executable.display()))?;
        let changes_user = level == Isolation::Full && rustix::process::geteuid().is_root();
        Ok(Helper { channel: Channel { socket }, process, changes_user })
    }
}

pub fn shows(view: &View, path: &Path) -> bool {
    Layout::of(view).shows(path)
}

pub struct Helper {
    channel: Channel,
    process: Child,
    changes_user: bool,
}

impl Helper {
    fn was_interrupted(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(Some(status)) if status.signal() == Some(libc::SIGINT))
    }

    fn request<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        fds: &[BorrowedFd],
    ) -> io::Result<(T, Vec<OwnedFd>)> {
        self.channel.send(request, fds).context("reach the sandbox's helper")?;
        self.receive()
    }

    fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        match self.channel.receive::<Reply<T>>() {
            Ok((reply, fds)) => Ok((reply.map_err(io::Error::other)?, fds)),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                let status = self.process.wait()?;
                Err(io::Error::other(format!("the sandbox's helper ended early ({status})")))
            }
            Err(error) => Err(error).context("hear from the sandbox's helper"),
        }
    }

    pub fn run(&mut self, job: &Job, pipe: Option<OwnedFd>) -> io::Result<Execution> {
        let stdout = pipe.as_ref().map(AsFd::as_fd).or(job.stdout);
        let fds: Vec<_> = job.stdin.into_iter().chain(stdout).collect();
        // Only in a dialogue are the streams pipes.
        if self.changes_user && pipe.is_some() {
            fds.iter().try_for_each(|fd| share_if_pipe(*fd))?;
        }
        let (cwd, has_stdin) = (job.cwd.clone().map(Into::into), job.stdin.is_some());
        let request =
            Request::Run { job: Cow::Borrowed(job), cwd, has_stdin, has_pipe: pipe.is_some() };
        self.channel.send(&request, &fds).context("reach the sandbox's helper")?;
        drop(pipe);
        let paused = self.channel.time_paused_until_ready()?;
        let (mut execution, _) = self.receive::<Execution>()?;
        // Ctrl-Z stops only the grader, which an interactive program then waits for in vain.
        if let Termination::WallTime { starved } = &mut execution.termination {
            *starved |= paused > execution.used.wall_time / 3;
        }
        Ok(execution)
    }

    pub fn put(&mut self, path: &Path, content: &mut dyn Read) -> io::Result<()> {
        let content = input_file(content)?;
        self.request(&Request::Put(path.into()), &[content.as_fd()]).map(|((), _)| ())
    }

    pub fn take(&mut self, path: &Path) -> io::Result<Option<File>> {
        let ((), mut fds) = self.request(&Request::Take(path.into()), &[])?;
        Ok(fds.pop().map(File::from))
    }

    pub fn list(&mut self) -> io::Result<Vec<PathBuf>> {
        let (paths, _) = self.request::<Vec<OsString>>(&Request::List, &[])?;
        Ok(paths.into_iter().map(PathBuf::from).collect::<Vec<_>>())
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        let _ = self.channel.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// Another user could read root's pipe, but not open it again as `/dev/stdin`.
fn share_if_pipe(fd: BorrowedFd) -> io::Result<()> {
    if FileType::from_raw_mode(rustix::fs::fstat(fd)?.st_mode) == FileType::Fifo {
        rustix::fs::fchmod(fd, Mode::from_raw_mode(0o666))?;
    }
    Ok(())
}

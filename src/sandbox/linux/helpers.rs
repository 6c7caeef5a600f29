//! The grader's side: starts helpers, finds the level that works, and sends them requests.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::fs::{FileType, Mode};
use serde::de::DeserializeOwned;

use super::downgrade::{self, FailedLevel};
use super::enter_error::EnterError;
use super::layout::Layout;
use super::messages::{Channel, Greeting, Received, Reply, Request, RunRequest};
use super::watch::refusals::is_loss;
use super::{SUBCOMMAND, VERSION, WATCHING};
use crate::model::Isolation;
use crate::sandbox::supervise::cancel::Cancel;
use crate::sandbox::{
    Attributes, Context, Downgrade, Execution, Job, Listed, Termination, View, Watch, input_file,
};

/// Starts helpers.
pub struct Helpers {
    executable: PathBuf,
    cancel: Arc<Cancel>,
    /// The helper that was started to find the level. It becomes the first confined working folder.
    spare: Mutex<Option<Helper>>,
}

impl Helpers {
    pub fn new(executable: &Path, cancel: Arc<Cancel>) -> io::Result<Self> {
        // A `/proc` of another PID namespace would show other processes under our ids.
        let own_pid = std::fs::read_link("/proc/self").unwrap_or_default();
        if own_pid != Path::new(&std::process::id().to_string()) {
            let message = "programs cannot be measured: mount /proc for this PID namespace";
            return Err(io::Error::other(message));
        }
        Ok(Self { executable: executable.to_owned(), cancel, spare: Mutex::default() })
    }

    /// The strongest level at which a helper really starts, and why no stronger one did.
    pub fn probe(&self, ceiling: Isolation) -> (Isolation, Option<Downgrade>) {
        let mut failures = Vec::new();
        for level in [Isolation::Full, Isolation::Partial] {
            if level > ceiling {
                continue;
            }
            match self.start(level, Watch::Off) {
                Ok(helper) => {
                    *self.spare.lock() = Some(helper);
                    return (level, downgrade::explain(&failures));
                }
                Err(error) => failures.push(FailedLevel { level, error }),
            }
        }
        (Isolation::None, downgrade::explain(&failures))
    }

    pub fn confined(&self, level: Isolation, view: &View, watch: Watch) -> io::Result<Helper> {
        let spare = if watch == Watch::Off { self.spare.lock().take() } else { None };
        let mut helper = match spare {
            Some(helper) => helper,
            None => self.start(level, watch).map_err(io::Error::other)?,
        };
        let layout = Layout::of(view);
        if watch == Watch::On {
            helper.sight = Some(Sight { view: view.clone(), layout: layout.clone() });
        }
        helper.request::<()>(&Request::Confine(layout), &[])?;
        Ok(helper)
    }

    pub fn with_limits_only(&self) -> io::Result<Helper> {
        let mut helper = self.start(Isolation::None, Watch::Off).map_err(io::Error::other)?;
        // The second reply says whether the scratch folder could be made.
        helper.receive::<()>()?;
        Ok(helper)
    }

    fn start(&self, level: Isolation, watch: Watch) -> Result<Helper, EnterError> {
        loop {
            let mut helper = self.spawn(level, watch)?;
            match helper.receive::<Greeting>() {
                Ok(greeting) => return greeting.message.map(|()| helper),
                // The terminal's Ctrl-C can reach a helper in the instant before it detaches.
                Err(_) if helper.was_interrupted() => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn spawn(&self, level: Isolation, watch: Watch) -> io::Result<Helper> {
        let (socket, helpers_socket) = UnixStream::pair()?;
        let process = Command::new(&self.executable)
            .args([SUBCOMMAND, &level.to_string(), VERSION])
            .args((watch == Watch::On).then_some(WATCHING))
            .env_clear()
            .env("TMPDIR", std::env::temp_dir())
            .stdin(OwnedFd::from(helpers_socket))
            .stdout(self.cancel.as_fd().try_clone_to_owned()?)
            .stderr(Stdio::null())
            .spawn()
            .context(format_args!("start {} as a helper", self.executable.display()))?;
        let changes_user = level == Isolation::Full && rustix::process::geteuid().is_root();
        Ok(Helper { channel: Channel::new(socket), process, changes_user, sight: None })
    }
}

/// One running helper. Dropping this value ends it.
pub struct Helper {
    channel: Channel,
    process: Child,
    /// Whether its programs may run as another user than the grader.
    changes_user: bool,
    /// For a helper that watches.
    sight: Option<Sight>,
}

/// What a helper's programs see.
struct Sight {
    view: View,
    layout: Layout,
}

impl Helper {
    pub fn run(&mut self, job: &Job, pipe: Option<OwnedFd>) -> io::Result<Execution> {
        let stdout = pipe.as_ref().map(AsFd::as_fd).or(job.stdout);
        let fds: Vec<_> = [job.stdin, stdout].into_iter().flatten().collect();
        // Only in a dialogue are the streams pipes.
        if self.changes_user && pipe.is_some() {
            for &fd in &fds {
                open_to_everyone_if_pipe(fd)?;
            }
        }
        let request = Request::Run(RunRequest {
            job: job.clone(),
            cwd: job.cwd.clone().map(OsString::from),
            has_stdin: job.stdin.is_some(),
            has_pipe: pipe.is_some(),
        });
        self.send(&request, &fds)?;
        drop(pipe);
        let paused = self.channel.time_paused_until_ready()?;
        let mut execution = self.receive::<Execution>()?.message;
        // Ctrl-Z stops only the grader, which an interactive program then waits for in vain.
        if let Termination::WallTime { starved } = &mut execution.termination {
            *starved |= paused > execution.used.wall_time / 3;
        }
        if let Some(Sight { view, layout }) = &self.sight {
            execution.refusals.retain(|refusal| is_loss(refusal, view, layout));
        }
        Ok(execution)
    }

    pub fn put(&mut self, path: &Path, content: &mut dyn Read) -> io::Result<()> {
        let content = input_file(content)?;
        self.request::<()>(&Request::Put(path.into()), &[content.as_fd()])?;
        Ok(())
    }

    pub fn take(&mut self, path: &Path) -> io::Result<Option<File>> {
        let mut reply = self.request::<()>(&Request::Take(path.into()), &[])?;
        Ok(reply.fds.pop().map(File::from))
    }

    pub fn put_link(&mut self, path: &Path, target: &Path) -> io::Result<()> {
        self.request::<()>(&Request::PutLink { path: path.into(), target: target.into() }, &[])?;
        Ok(())
    }

    pub fn list(&mut self) -> io::Result<Vec<Listed>> {
        Ok(self.request(&Request::List, &[])?.message)
    }

    pub fn list_tmp(&mut self) -> io::Result<Option<Vec<Listed>>> {
        Ok(self.request(&Request::ListTmp, &[])?.message)
    }

    pub fn set_attributes(&mut self, path: &Path, attributes: Attributes) -> io::Result<()> {
        self.request::<()>(&Request::SetAttributes { path: path.into(), attributes }, &[])?;
        Ok(())
    }

    pub fn locate(&mut self) -> io::Result<PathBuf> {
        Ok(self.request::<OsString>(&Request::Locate, &[])?.message.into())
    }

    pub fn move_to(&mut self, path: &Path) -> io::Result<()> {
        self.request::<()>(&Request::MoveTo(path.into()), &[])?;
        Ok(())
    }

    fn request<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        fds: &[BorrowedFd],
    ) -> io::Result<Received<T>> {
        self.send(request, fds)?;
        self.receive()
    }

    fn send(&self, request: &Request, fds: &[BorrowedFd]) -> io::Result<()> {
        self.channel.send(request, fds).context("reach the sandbox's helper")
    }

    fn receive<T: DeserializeOwned>(&mut self) -> io::Result<Received<T>> {
        match self.channel.receive::<Reply<T>>() {
            Ok(Received { message: Ok(message), fds }) => Ok(Received { message, fds }),
            Ok(Received { message: Err(error), .. }) => Err(io::Error::other(error)),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                let status = self.process.wait()?;
                Err(io::Error::other(format!("the sandbox's helper ended early ({status})")))
            }
            Err(error) => Err(error).context("hear from the sandbox's helper"),
        }
    }

    fn was_interrupted(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(Some(status)) if status.signal() == Some(libc::SIGINT))
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.process.wait();
    }
}

/// Another user could read root's pipe, but not open it again as `/dev/stdin`.
fn open_to_everyone_if_pipe(fd: BorrowedFd) -> io::Result<()> {
    if FileType::from_raw_mode(rustix::fs::fstat(fd)?.st_mode) == FileType::Fifo {
        rustix::fs::fchmod(fd, Mode::from_raw_mode(0o666))?;
    }
    Ok(())
}

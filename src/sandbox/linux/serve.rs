//! The helper process: one thread that answers the grader's requests until the grader hangs up.
//!
//! Its standard input is the channel, and its standard output the pipe that cancels runs.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::process::ExitCode;

use rustix::fs::{Mode, OFlags};
use rustix::process;

use super::confinement::{Confinement, Prepared};
use super::launch::Start;
use super::messages::{Channel, Request, Run};
use super::{SUBCOMMAND, VERSION};
use crate::model::Isolation;
use crate::sandbox::monitor::Watch;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::sys::linux::{self as sys, Spawned};
use crate::sandbox::tree::Family;
use crate::sandbox::{Ending, Execution, Files};

pub fn serve_if_helper() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == SUBCOMMAND)?;
    let (level, version) = (arguments.next()?, arguments.next()?);
    let levels = [Isolation::None, Isolation::Partial, Isolation::Full];
    let level = levels.into_iter().find(|known| level == *known.to_string())?;
    Some(match serve(level, version == VERSION) {
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    })
}

fn serve(level: Isolation, is_same_version: bool) -> io::Result<()> {
    sys::close_inherited()?;
    let channel = Channel { socket: rustix::stdio::stdin().try_clone_to_owned()?.into() };
    let started = if is_same_version {
        Server::start(level, &channel)
    } else {
        Err(io::Error::other(format!("the helper is of another version, {VERSION}")))
    };
    let mut server = match started {
        Ok(server) => server,
        Err(error) => return channel.reply::<()>(Err(error), &[]),
    };
    channel.reply(Ok(()), &[])?;
    loop {
        let (request, fds) = channel.receive()?;
        server.answer(&channel, request, fds)?;
    }
}

/// Leaves the grader's session, and with it the terminal. From here only the grader's going
/// ends this process, so that it is always there to end its programs.
fn detach() -> io::Result<()> {
    process::setsid()?;
    sys::block_signals(sys::ALL_SIGNALS);
    sys::reset_signal_actions();
    // Not to be hit when someone kills the grader by its name.
    rustix::thread::set_name(c"sandbox-helper")?;
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

struct Server {
    confinement: Confinement,
    scratch: Scratch,
    child_ended: OwnedFd,
    last_run: Option<Run>,
    /// Made from the last run.
    start: Option<Start>,
}

impl Server {
    fn start(level: Isolation, channel: &Channel) -> io::Result<Self> {
        detach()?;
        let (confinement, scratch) = if level == Isolation::None {
            (Confinement::None, Scratch::temporary()?)
        } else {
            let prepared = Prepared::new(level)?;
            channel.reply(Ok(()), &[])?;
            let (Request::Confine(layout), _) = channel.receive()? else {
                return Err(io::Error::other("the helper was given no layout"));
            };
            prepared.confine(&layout)?
        };
        let child_ended = sys::child_signals()?;
        Ok(Self { confinement, scratch, child_ended, last_run: None, start: None })
    }

    fn answer(&mut self, channel: &Channel, request: Request, fds: Vec<OwnedFd>) -> io::Result<()> {
        match request {
            Request::Run(run) => {
                (self.last_run, self.start) = (Some(run), None);
                channel.reply(self.run(fds), &[])
            }
            Request::RunAgain => channel.reply(self.run(fds), &[]),
            Request::Put(path) => channel.reply(self.put(path.as_ref(), fds), &[]),
            Request::Take(path) => match self.scratch.take(path.as_ref()) {
                Ok(Some(file)) => channel.reply(Ok(()), &[file.as_fd()]),
                other => channel.reply(other.map(drop), &[]),
            },
            Request::List => {
                let names =
                    |paths: Vec<_>| paths.into_iter().map(std::ffi::OsString::from).collect();
                channel.reply::<Vec<_>>(self.scratch.list().map(names), &[])
            }
            Request::Confine(_) => Err(io::Error::other("the helper was given a second layout")),
        }
    }

    fn put(&mut self, path: &Path, mut fds: Vec<OwnedFd>) -> io::Result<()> {
        let mut content = File::from(fds.pop().ok_or(io::ErrorKind::InvalidInput)?);
        self.confinement.make_room_to_put(content.metadata()?.len())?;
        self.scratch.put(path, &mut content)
    }

    /// The descriptors are closed on return, so before the grader hears that the run is over.
    fn run(&mut self, fds: Vec<OwnedFd>) -> io::Result<Execution> {
        let job = self.last_run.as_ref().ok_or(io::ErrorKind::InvalidInput)?.job(&fds);
        self.scratch.begin_run()?;
        self.confinement.begin_run(&job)?;
        let start = match &mut self.start {
            Some(start) if start.scratch == self.scratch.path() => start,
            other => other.insert(self.confinement.start(&job, self.scratch.path())?),
        };
        let empty;
        let stdin = match job.stdin {
            Some(stdin) => stdin,
            None => {
                empty = File::open("/dev/null")?;
                empty.as_fd()
            }
        };
        let cancel = rustix::stdio::stdout();
        let watch = Watch::new(&job, &self.scratch, cancel, Some(self.child_ended.as_fd()))?;
        let stdio = [stdin, job.stdout.unwrap_or(watch.stderr.as_fd()), watch.stderr.as_fd()];
        let leader = match self.confinement.spawn(start, stdio)? {
            Spawned::Running(leader) => leader,
            Spawned::Refused(errno) => {
                return Ok(Execution::without_a_run(Ending::NotStarted(errno)));
            }
        };
        // Its rule for `/proc/self` holds only while the kernel keeps that folder in memory.
        let _own_folder = matches!(self.confinement, Confinement::Partial { .. }).then(|| {
            rustix::fs::open(
                format!("/proc/{leader}"),
                OFlags::PATH | OFlags::CLOEXEC,
                Mode::empty(),
            )
        });
        watch.see_out(Family::new(leader, self.confinement.reach()))
    }
}

//! The helper process: one thread that answers the grader's requests until its socket closes.
//!
//! Its standard input is the channel, and its standard output the pipe that cancels runs.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;

use rustix::fs::{Mode, OFlags, open};
use rustix::process;

use super::confinement::{Confinement, Entered};
use super::messages::{Channel, Request};
use super::record::record;
use super::{SUBCOMMAND, VERSION};
use crate::model::Isolation;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::supervise::monitor::Monitor;
use crate::sandbox::supervise::tree::ProcessTree;
use crate::sandbox::sys::linux::{self as sys, Spawned};
use crate::sandbox::{Execution, Job, Reads, Termination};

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
        channel.wait()?;
        let (request, fds) = channel.receive()?;
        server.answer(&channel, request, fds)?;
    }
}

/// Leaves the grader's session, and with it the terminal. From here this process ends only when
/// its socket closes, so that it is always there to kill its programs.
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
}

impl Server {
    fn start(level: Isolation, channel: &Channel) -> io::Result<Self> {
        detach()?;
        // Before Linux 6.4, rustix learns the page size and the clock's tick from `/proc/self/auxv`,
        // which a helper that confines can no longer open. rustix keeps what it has read once.
        let _ = rustix::param::page_size();
        let (confinement, scratch) = if level == Isolation::None {
            (Confinement::None, Scratch::temporary()?)
        } else {
            let entered = Entered::new(level)?;
            channel.reply(Ok(()), &[])?;
            let (Request::Confine(layout), _) = channel.receive()? else {
                return Err(io::Error::other("the helper was given no layout"));
            };
            entered.confine(&layout)?
        };
        Ok(Self { confinement, scratch, child_ended: sys::child_signals()? })
    }

    fn answer(
        &mut self,
        channel: &Channel,
        request: Request,
        mut fds: Vec<OwnedFd>,
    ) -> io::Result<()> {
        match request {
            Request::Run { job, cwd, has_stdin, has_pipe } => {
                let pipe = fds.pop_if(|_| has_pipe);
                let mut streams = fds.iter().map(AsFd::as_fd);
                let stdin = if has_stdin { streams.next() } else { None };
                let job = Job {
                    cwd: cwd.map(Into::into),
                    stdin,
                    stdout: streams.next(),
                    ..job.into_owned()
                };
                let execution = self.run(&job, pipe);
                // An input pipe's writer must see it closed before the grader hears of the run's end.
                drop(fds);
                channel.reply(execution, &[])
            }
            Request::Put(path) => channel.reply(self.put(path.as_ref(), fds), &[]),
            Request::Take(path) => match self.scratch.take(path.as_ref()) {
                Ok(Some(file)) => channel.reply(Ok(()), &[file.as_fd()]),
                other => channel.reply(other.map(drop), &[]),
            },
            Request::List => channel.reply(self.list(), &[]),
            Request::Confine(_) => Err(io::Error::other("the helper was given a second layout")),
        }
    }

    fn put(&mut self, path: &Path, mut fds: Vec<OwnedFd>) -> io::Result<()> {
        let mut content = File::from(fds.pop().ok_or(io::ErrorKind::InvalidInput)?);
        self.confinement.make_room_to_put(content.metadata()?.len())?;
        self.scratch.put(path, &mut content)
    }

    fn list(&mut self) -> io::Result<Vec<std::ffi::OsString>> {
        Ok(self.scratch.list()?.into_iter().map(Into::into).collect::<Vec<_>>())
    }

    fn run(&mut self, job: &Job, pipe: Option<OwnedFd>) -> io::Result<Execution> {
        if !job.records_reads || !matches!(self.confinement, Confinement::None) {
            let reads = job.records_reads.then(Reads::default);
            return Ok(Execution { reads, ..self.run_with(job, pipe, None)? });
        }
        let ((ours, theirs), scratch) = (UnixStream::pair()?, self.scratch.path().to_owned());
        let recorder = std::thread::Builder::new().spawn(move || record(&theirs, &scratch))?;
        let execution = self.run_with(job, pipe, Some(ours.as_fd()));
        drop(ours);
        Ok(Execution { reads: recorder.join().ok().flatten(), ..execution? })
    }

    fn run_with(
        &mut self,
        job: &Job,
        pipe: Option<OwnedFd>,
        recorder: Option<BorrowedFd>,
    ) -> io::Result<Execution> {
        self.scratch.begin_run()?;
        self.confinement.begin_run(job)?;
        let cancel = rustix::stdio::stdout();
        let monitor = Monitor::new(job, &self.scratch, cancel, Some(self.child_ended.as_fd()))?;
        let empty;
        let stdin = match job.stdin {
            Some(given) => given,
            None => {
                empty = File::open("/dev/null")?;
                empty.as_fd()
            }
        };
        let stderr = monitor.stderr.as_fd();
        let stdout = pipe.as_ref().map(AsFd::as_fd).or(job.stdout).unwrap_or(stderr);
        let stdio = [stdin, stdout, stderr];
        let leader = match self.confinement.spawn(job, self.scratch.path(), stdio, recorder)? {
            Spawned::Running(leader) => leader,
            Spawned::Refused(errno) => {
                return Ok(Execution::without_a_run(Termination::NotStarted(errno)));
            }
        };
        drop(pipe);
        // The Landlock rule for `/proc/self` holds only while the kernel keeps that folder cached.
        let is_partial = matches!(self.confinement, Confinement::Partial { .. });
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        let _held = is_partial.then(|| open(format!("/proc/{leader}"), flags, Mode::empty()));
        monitor.wait_for_end(ProcessTree::new(leader, self.confinement.membership()))
    }
}

//! The helper process: one thread that answers the grader's requests until its socket closes.
//!
//! The helper's standard input is the channel, and its standard output the pipe that cancels runs.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustix::process;

use super::confinement::{Confinement, Entered, Purpose};
use super::enter_error::EnterError;
use super::layout::TMP;
use super::messages::{Channel, Greeting, Received, Request, RunRequest};
use super::record::record;
use super::start::{self, Start, Started};
use super::warm::WarmStarter;
use super::watch::Watcher;
use super::{SUBCOMMAND, VERSION, WATCHING};
use crate::model::{Isolation, Refusal};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::supervise::monitor::Monitor;
use crate::sandbox::supervise::tree::ProcessTree;
use crate::sandbox::sys::spawn::Streams;
use crate::sandbox::sys::{self, signals};
use crate::sandbox::{Attributes, Execution, Job, Listed, Reads, Termination, Watch};

pub fn serve_if_helper() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != SUBCOMMAND {
        return None;
    }
    let level_name = arguments.next()?;
    let graders_version = arguments.next()?;
    let watch =
        if arguments.next().is_some_and(|word| word == WATCHING) { Watch::On } else { Watch::Off };
    let levels = [Isolation::None, Isolation::Partial, Isolation::Full];
    let level = levels.into_iter().find(|level| level_name == *level.to_string())?;
    Some(match serve(level, watch, &graders_version) {
        Ok(()) => ExitCode::SUCCESS,
        // The grader closed the socket.
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    })
}

fn serve(level: Isolation, watch: Watch, graders_version: &OsStr) -> io::Result<()> {
    sys::linux::close_inherited()?;
    let channel = Channel::new(rustix::stdio::stdin().try_clone_to_owned()?.into());
    if graders_version != VERSION {
        let error = io::Error::other(format!("the helper is of another version, {VERSION}"));
        return channel.reply::<()>(Err(error), &[]);
    }
    let entered = match enter(level, watch) {
        Ok(entered) => entered,
        Err(error) => return channel.reply::<Greeting>(Ok(Err(error)), &[]),
    };
    channel.reply::<Greeting>(Ok(Ok(())), &[])?;

    let mut server = match Server::start(entered, &channel) {
        Ok(server) => server,
        Err(error) => return channel.reply::<()>(Err(error), &[]),
    };
    channel.reply(Ok(()), &[])?;
    loop {
        channel.wait()?;
        server.answer(&channel, channel.receive()?)?;
    }
}

/// Leaves the grader's session, and with it the terminal. From here this process ends only when
/// its socket closes, so that it is always there to kill its programs.
fn detach() -> io::Result<()> {
    process::setsid()?;
    signals::block_only(signals::ALL);
    signals::reset_actions();
    // Under its own name, a helper is not hit when someone kills the grader by name.
    rustix::thread::set_name(c"sandbox-helper")?;
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// `None` at level `none`, where there is nothing to enter.
fn enter(level: Isolation, watch: Watch) -> Result<Option<Entered>, EnterError> {
    detach()?;
    if level == Isolation::None {
        return Ok(None);
    }
    // Before Linux 6.4, rustix learns the page size and the clock's tick from `/proc/self/auxv`,
    // which a helper that confines can no longer open. rustix keeps what it has read once.
    let _ = rustix::param::page_size();
    Entered::new(level, watch).map(Some)
}

/// Waits to be told what programs may see.
fn confine(entered: Entered, channel: &Channel) -> io::Result<Confinement> {
    let Request::Confine(layout) = channel.receive()?.message else {
        return Err(io::Error::other("the helper was given no layout"));
    };
    entered.confine(layout)
}

struct Server {
    warm: WarmStarter,
    confinement: Confinement,
    scratch: Scratch,
    child_ended: OwnedFd,
}

impl Server {
    fn start(entered: Option<Entered>, channel: &Channel) -> io::Result<Self> {
        let confinement = match entered {
            Some(entered) => confine(entered, channel)?,
            None => Confinement::none(),
        };
        let scratch = confinement.open_scratch()?;
        let child_ended = signals::child_ended()?;
        Ok(Self { warm: WarmStarter::default(), confinement, scratch, child_ended })
    }

    fn answer(&mut self, channel: &Channel, request: Received<Request>) -> io::Result<()> {
        let Received { message, fds } = request;
        match message {
            Request::Run(request) => channel.reply(self.run_request(request, fds), &[]),
            Request::Put(path) => channel.reply(self.put(path.as_ref(), fds), &[]),
            Request::PutLink { path, target } => {
                channel.reply(self.put_link(path.as_ref(), target.as_ref()), &[])
            }
            Request::SetAttributes { path, attributes } => {
                channel.reply(self.set_attributes(path.as_ref(), attributes), &[])
            }
            Request::Locate => channel.reply(Ok(self.scratch.path().as_os_str()), &[]),
            Request::MoveTo(path) => {
                self.confinement.forget_ruleset();
                channel.reply(self.scratch.move_to(path.as_ref()), &[])
            }
            Request::Take(path) => match self.take(path.as_ref()) {
                Ok(Some(file)) => channel.reply(Ok(()), &[file.as_fd()]),
                Ok(None) => channel.reply(Ok(()), &[]),
                Err(error) => channel.reply::<()>(Err(error), &[]),
            },
            Request::List => channel.reply(self.scratch.list(), &[]),
            Request::ListTmp => channel.reply(self.list_tmp(), &[]),
            Request::Confine(_) => Err(io::Error::other("the helper was given a second layout")),
        }
    }

    /// The folder that `path` lies in, and its path from there. `None` for a path in `/tmp`, if
    /// programs have none of their own.
    fn folder_of<'a>(&mut self, path: &'a Path) -> Option<(&mut Scratch, &'a Path)> {
        match path.strip_prefix(TMP) {
            Ok(inner) => Some((self.confinement.tmp()?, inner)),
            Err(_) => Some((&mut self.scratch, path)),
        }
    }

    fn put(&mut self, path: &Path, mut fds: Vec<OwnedFd>) -> io::Result<()> {
        let mut content = File::from(fds.pop().ok_or(io::ErrorKind::InvalidInput)?);
        self.confinement.make_room_to_put(content.metadata()?.len())?;
        let Some((folder, inner)) = self.folder_of(path) else { return Ok(()) };
        // A path has lost its last slash along with its prefix.
        if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return folder.put(&inner.join(""), &mut content);
        }
        folder.put(inner, &mut content)
    }

    fn put_link(&mut self, path: &Path, target: &Path) -> io::Result<()> {
        self.confinement.make_room_to_put(target.as_os_str().len() as u64)?;
        let Some((folder, inner)) = self.folder_of(path) else { return Ok(()) };
        folder.put_link(inner, target)
    }

    fn set_attributes(&mut self, path: &Path, attributes: Attributes) -> io::Result<()> {
        let Some((folder, inner)) = self.folder_of(path) else { return Ok(()) };
        folder.set_attributes(inner, attributes)
    }

    fn take(&mut self, path: &Path) -> io::Result<Option<File>> {
        let Some((folder, inner)) = self.folder_of(path) else { return Ok(None) };
        folder.take(inner)
    }

    fn list_tmp(&mut self) -> io::Result<Option<Vec<Listed>>> {
        let Some(folder) = self.confinement.tmp() else { return Ok(None) };
        let mut entries = folder.list()?;
        for entry in &mut entries {
            entry.path = Path::new(TMP).join(&entry.path).into();
        }
        Ok(Some(entries))
    }

    /// Closes `fds` before it returns: the writer of an input pipe must see the pipe closed before
    /// the grader hears of the run's end.
    fn run_request(&mut self, request: RunRequest, mut fds: Vec<OwnedFd>) -> io::Result<Execution> {
        let pipe = if request.has_pipe { fds.pop() } else { None };
        let mut streams = fds.iter().map(AsFd::as_fd);
        let stdin = if request.has_stdin { streams.next() } else { None };
        let stdout = streams.next();
        let cwd = request.cwd.map(PathBuf::from);
        let job = Job { cwd, stdin, stdout, ..request.job };

        if !job.records_reads {
            return self.run(&job, pipe, None);
        }
        if self.confinement.level() == Isolation::None {
            return self.run_recorded(&job, pipe);
        }
        // A confined program can read nothing beyond its view.
        Ok(Execution { reads: Some(Reads::default()), ..self.run(&job, pipe, None)? })
    }

    fn run_recorded(&mut self, job: &Job, pipe: Option<OwnedFd>) -> io::Result<Execution> {
        let (ours, recorders) = UnixStream::pair()?;
        let scratch = self.scratch.path().to_owned();
        let recorder = std::thread::Builder::new().spawn(move || record(&recorders, &scratch))?;
        let execution = self.run(job, pipe, Some(ours.as_fd()));
        drop(ours);
        let reads = recorder.join().ok().flatten();
        Ok(Execution { reads, ..execution? })
    }

    fn run(
        &mut self,
        job: &Job,
        pipe: Option<OwnedFd>,
        recorder: Option<BorrowedFd>,
    ) -> io::Result<Execution> {
        self.scratch.begin_run()?;
        self.confinement.begin_run(job, self.scratch.path())?;
        let given_stdout = pipe.as_ref().map(AsFd::as_fd).or(job.stdout);
        self.warm.prepare(&self.confinement, job, &self.scratch, given_stdout);
        let cancel = rustix::stdio::stdout();
        let monitor = Monitor::new(job, &self.scratch, cancel, Some(self.child_ended.as_fd()))?;
        let empty_input;
        let stdin = match job.stdin {
            Some(given) => given,
            None => {
                empty_input = File::open("/dev/null")?;
                empty_input.as_fd()
            }
        };
        let stderr = monitor.stderr();
        let streams = Streams { stdin, stdout: given_stdout.unwrap_or(stderr), stderr };
        if let Some(started) = self.warm.start(&self.confinement, job, &self.scratch, streams) {
            drop(pipe);
            return Ok(self.warm.add_start_up(self.supervise(job, monitor, started)?));
        }
        let scratch = self.scratch.path();
        let start =
            start::cold(&self.confinement, job, Purpose::OneRun, scratch, streams, recorder);
        let started = match start? {
            Start::Running(started) => started,
            Start::Refused(errno) => {
                return Ok(Execution::without_a_run(Termination::NotStarted(errno)));
            }
        };
        drop(pipe);
        self.supervise(job, monitor, started)
    }

    fn supervise(&self, job: &Job, monitor: Monitor, started: Started) -> io::Result<Execution> {
        let tree = ProcessTree::new(started.leader, self.confinement.membership())
            .beside(started.bystander);
        let Some(run) = self.confinement.watched_run(job, &self.scratch, started.leader) else {
            return monitor.wait_for_end(tree);
        };
        let Some(listener) = started.listener else {
            let execution = monitor.wait_for_end(tree)?;
            return Ok(Execution { refusals: vec![Refusal::Unseen], ..execution });
        };
        let mut watcher = Watcher::new(listener, run);
        let execution = monitor.attended_by(&mut watcher).wait_for_end(tree)?;
        Ok(watcher.complete(execution))
    }
}

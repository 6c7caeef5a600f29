//! The warm start: an interpreter starts once, waits, and is forked for each run.
//!
//! The interpreter is started as a program is, but with empty streams, no arguments and no scratch
//! folder. Its standard error is a socket to the helper, on which it sends only numbers:
//!
//! 1. It is sent a pipe for orders, and answers with its process id.
//! 2. For each byte on that pipe it forks twice, so that the helper adopts the grandchild. It sends
//!    the grandchild's id, and then 0 once the process between them has gone.
//! 3. The grandchild is sent the run's streams, folder, Landlock ruleset, variables and arguments.
//!    It enters the ruleset, closes the socket, and goes on to the program's code.
//!
//! The ruleset keeps the program from signalling or tracing the interpreter, which is outside it,
//! and `filter::shield` from changing its limits. No other program runs while an interpreter waits.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::confinement::{Confinement, Purpose};
use super::rules::{FIRST_ABI_TO_SCOPE_SIGNALS, landlock_abi};
use super::start::{self, Start, Started};
use super::watch::Watcher;
use crate::model::{Isolation, Measurements};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::supervise::monitor::Attendant;
use crate::sandbox::supervise::procfs::Process;
use crate::sandbox::supervise::tree::{Membership, ProcessTree};
use crate::sandbox::sys::spawn::Streams;
use crate::sandbox::sys::{keyed, landlock, socket};
use crate::sandbox::{Execution, Job, Termination, Watch};
use crate::support::units::ByteSize;

/// An interpreter that takes longer than this to answer is given up.
const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_MESSAGE: usize = 64 << 10;
/// The interpreter's working folder, home and `$TMPDIR`. The scratch folder may hold an input.
const NO_SCRATCH: &str = "/";

/// Whether a waiting interpreter is out of its forks' reach, as far as this level promises.
pub fn can_shield(level: Isolation) -> bool {
    level == Isolation::None || landlock_abi().is_ok_and(|abi| abi >= FIRST_ABI_TO_SCOPE_SIGNALS)
}

/// Keeps a helper's one waiting interpreter.
#[derive(Default)]
pub struct WarmStarter {
    waiting: Option<Interpreter>,
    /// With this setup an interpreter has failed, so none is tried again.
    failed: Option<Setup>,
}

/// All that an interpreter's forks have in common.
#[derive(Clone, PartialEq)]
struct Setup {
    command: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    /// The caps on the stack and on files follow from these two.
    memory_limit: ByteSize,
    output_limit: ByteSize,
    stdin: StreamKind,
    stdout: StreamKind,
}

/// An interpreter looks at its streams as it starts, and so needs stand-ins of the same kind.
#[derive(Clone, Copy, PartialEq)]
enum StreamKind {
    FileAtStart,
    Pipe,
}

struct Interpreter {
    setup: Setup,
    process: Started,
    membership: Membership,
    socket: OwnedFd,
    orders: PipeWriter,
    environment: Vec<(OsString, OsString)>,
    /// What the interpreter used, and was refused, before it began to wait.
    start_up: Execution,
}

impl WarmStarter {
    /// Leaves an interpreter waiting if the job can start warm, and none otherwise. `stdout` is
    /// `None` for a pipe.
    pub fn prepare(
        &mut self,
        confinement: &Confinement,
        job: &Job,
        scratch: &Scratch,
        stdout: Option<BorrowedFd>,
    ) {
        let is_offered = job.warm_start.is_some() && can_shield(confinement.level());
        let wanted = if is_offered { Setup::of(job, stdout) } else { None };
        self.waiting
            .take_if(|waiting| Some(&waiting.setup) != wanted.as_ref() || !waiting.is_alive());
        let Some(setup) = wanted else { return };
        if self.waiting.is_some() || self.failed.as_ref() == Some(&setup) {
            return;
        }
        match Interpreter::start(confinement, job, scratch, setup.clone()) {
            Ok(interpreter) => self.waiting = Some(interpreter),
            Err(_) => self.failed = Some(setup),
        }
    }

    /// `None` if the job must start cold. Then no interpreter waits, and the streams are untouched.
    pub fn start(
        &mut self,
        confinement: &Confinement,
        job: &Job,
        scratch: &Scratch,
        streams: Streams,
    ) -> Option<Started> {
        let started = self.waiting.as_ref()?.fork(confinement, job, scratch, streams);
        if started.is_err() {
            self.failed = self.waiting.take().map(|waiting| waiting.setup.clone());
        }
        started.ok()
    }

    /// Counts the interpreter's start in a run that was forked from it, as in a cold one.
    pub fn add_start_up(&self, mut execution: Execution) -> Execution {
        let Some(Interpreter { start_up, .. }) = &self.waiting else { return execution };
        let used = &mut execution.used;
        used.cpu_time += start_up.used.cpu_time;
        used.wall_time += start_up.used.wall_time;
        used.memory_kib = used.memory_kib.max(start_up.used.memory_kib);
        execution.refusals.splice(..0, start_up.refusals.iter().cloned());
        Execution { is_warm: true, ..execution }
    }
}

impl Setup {
    /// `None` if the job is to start cold.
    fn of(job: &Job, stdout: Option<BorrowedFd>) -> Option<Self> {
        let warm_start = job.warm_start.as_ref()?;
        // Forks share their addresses, and a record or a true peak must cover a whole start.
        if job.is_randomized || job.records_reads || Watch::is_needed_for(job.limits.memory) {
            return None;
        }
        // Without its hook, the interpreter would run the program in place of waiting.
        if !Path::new(&warm_start.hook).is_file() {
            return None;
        }
        let (name, value) = &warm_start.variable;
        let mut env = job.env.clone();
        env.retain(|(other, _)| other != name);
        env.push((name.clone(), value.clone()));
        Some(Self {
            command: job.command.get(..warm_start.command_length)?.to_vec(),
            env,
            memory_limit: job.limits.memory,
            output_limit: job.limits.output,
            stdin: job.stdin.map_or(Some(StreamKind::FileAtStart), StreamKind::of)?,
            stdout: stdout.map_or(Some(StreamKind::Pipe), StreamKind::of)?,
        })
    }
}

impl StreamKind {
    fn of(stream: BorrowedFd) -> Option<Self> {
        match FileType::from_raw_mode(rustix::fs::fstat(stream).ok()?.st_mode) {
            FileType::Fifo => Some(Self::Pipe),
            FileType::RegularFile if rustix::fs::tell(stream) == Ok(0) => Some(Self::FileAtStart),
            _ => None,
        }
    }

    fn stand_in(self) -> io::Result<OwnedFd> {
        Ok(match self {
            Self::FileAtStart => File::options().read(true).write(true).open("/dev/null")?.into(),
            Self::Pipe => io::pipe()?.0.into(),
        })
    }
}

impl Interpreter {
    fn start(
        confinement: &Confinement,
        job: &Job,
        scratch: &Scratch,
        setup: Setup,
    ) -> io::Result<Self> {
        let began = Instant::now();
        let job = Job::new(setup.command.clone(), &setup.env, job.limits);
        let folder = Path::new(NO_SCRATCH);
        let environment = job.environment(folder)?;
        let (socket, its_socket) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        let (its_orders, orders) = io::pipe()?;
        socket::send(socket.as_fd(), &[0], &[its_orders.as_fd()])?;
        let stdin = setup.stdin.stand_in()?;
        let stdout = setup.stdout.stand_in()?;
        let streams =
            Streams { stdin: stdin.as_fd(), stdout: stdout.as_fd(), stderr: its_socket.as_fd() };
        let process = match start::cold(confinement, &job, Purpose::Waiting, folder, streams, None)?
        {
            Start::Running(process) => process,
            Start::Refused(errno) => return Err(io::Error::from_raw_os_error(errno)),
        };
        drop(its_socket);

        let mut interpreter = Self {
            setup,
            process,
            membership: confinement.membership(),
            socket,
            orders,
            environment,
            start_up: Execution::without_a_run(Termination::Exited(0)),
        };
        interpreter.wait_until_ready(confinement, &job, scratch)?;
        let process = Process::read(interpreter.pid()).ok_or(Errno::SRCH)?;
        interpreter.start_up.used = Measurements {
            cpu_time: process.own_time,
            wall_time: began.elapsed(),
            memory_kib: process.resident.as_kib(),
        };
        Ok(interpreter)
    }

    fn wait_until_ready(
        &mut self,
        confinement: &Confinement,
        job: &Job,
        scratch: &Scratch,
    ) -> io::Result<()> {
        let greeting;
        if let Some(run) = confinement.watched_run(job, scratch, self.pid()) {
            let mut watcher = Watcher::new(self.listener()?.ok_or(Errno::NOSYS)?, run);
            greeting = self.receive_number(Some(&mut watcher))?;
            self.start_up = watcher.complete(self.start_up.clone());
        } else {
            greeting = self.receive_number(None)?;
        }
        // Another id means that the command has started the interpreter as a child.
        if greeting != self.pid().as_raw_pid() {
            return Err(Errno::PROTO.into());
        }
        Ok(())
    }

    fn fork(
        &self,
        confinement: &Confinement,
        job: &Job,
        scratch: &Scratch,
        streams: Streams,
    ) -> io::Result<Started> {
        let message = self.message_for(job, scratch)?;
        (&self.orders).write_all(&[0])?;
        let leader = Pid::from_raw(self.receive_number(None)?).ok_or(Errno::PROTO)?;
        if self.receive_number(None)? != 0 {
            return Err(Errno::PROTO.into());
        }
        // The kernel refuses this unless the process is the helper's child.
        keyed::start_process_group(Some(leader))?;

        let ruleset = confinement.ruleset();
        let mut proc_folder = None;
        if let Some(ruleset) = ruleset
            && confinement.level() == Isolation::Partial
        {
            let folder = proc_folder.insert(start::proc_folder(leader)?);
            landlock::allow_reading(ruleset, OwnedFd::as_fd(folder))?;
        }
        let folder = File::open(confinement.working_folder(job, scratch.path()))?;
        let mut fds = vec![streams.stdin, streams.stdout, streams.stderr, folder.as_fd()];
        fds.extend(ruleset);
        let listener = self.listener()?;
        socket::send(self.socket.as_fd(), &message, &fds)?;
        Ok(Started { leader, listener, bystander: Some(self.pid()), _proc_folder: proc_folder })
    }

    /// How many variables follow, those that the interpreter lacks, and the arguments. A NUL
    /// stands between each two.
    fn message_for(&self, job: &Job, scratch: &Scratch) -> io::Result<Vec<u8>> {
        let mut variables = job.environment(scratch.path())?;
        variables.retain(|variable| !self.environment.contains(variable));
        let mut words = vec![variables.len().to_string().into_bytes()];
        for (name, value) in variables {
            words.push([name.as_bytes(), value.as_bytes()].join(&b'='));
        }
        for argument in &job.command[self.setup.command.len()..] {
            words.push(argument.as_bytes().to_vec());
        }
        let message = words.join(&0);
        if message.len() > LONGEST_MESSAGE || words.iter().any(|word| word.contains(&0)) {
            return Err(Errno::INVAL.into());
        }
        Ok(message)
    }

    /// Meanwhile `watcher` answers the interpreter's calls. Anything but a number, such as a
    /// warning that a cold start would print too, is an error.
    fn receive_number(&self, mut watcher: Option<&mut Watcher>) -> io::Result<i32> {
        let deadline = Instant::now() + PATIENCE;
        let cancel = rustix::stdio::stdout();
        loop {
            let mut watched =
                vec![PollFd::new(&self.socket, PollFlags::IN), PollFd::new(&cancel, PollFlags::IN)];
            if let Some(watcher) = &watcher {
                watched.push(PollFd::from_borrowed_fd(watcher.calls(), PollFlags::IN));
            }
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Errno::TIMEDOUT)?;
            retry_on_intr(|| poll(&mut watched, Timespec::try_from(left).ok().as_ref()))?;
            let events: Vec<_> = watched.iter().map(PollFd::revents).collect();
            if !events[0].is_empty() {
                let mut bytes = [0; 16];
                let (length, _) = socket::receive(self.socket.as_fd(), &mut bytes)?;
                return String::from_utf8_lossy(&bytes[..length]).parse().map_err(io::Error::other);
            }
            if !events[1].is_empty() {
                return Err(Errno::CANCELED.into());
            }
            if let Some(watcher) = &mut watcher
                && events[2] == PollFlags::IN
            {
                watcher.answer_call();
            }
        }
    }

    fn pid(&self) -> Pid {
        self.process.leader
    }

    /// Forks inherit the interpreter's filter, and so share its listener.
    fn listener(&self) -> io::Result<Option<OwnedFd>> {
        self.process.listener.as_ref().map(OwnedFd::try_clone).transpose()
    }

    fn is_alive(&self) -> bool {
        self.has_ended() == Ok(false)
    }

    /// An error if the interpreter was reaped with a run's processes.
    fn has_ended(&self) -> Result<bool, Errno> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.pid()), options)?.is_some())
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        // Once it is reaped, its id may be another process's.
        if self.has_ended().is_ok() {
            let _ = ProcessTree::new(self.pid(), self.membership).kill();
        }
    }
}

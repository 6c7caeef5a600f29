//! Waits for one run to end: reads its standard error, samples its time and memory, and kills it
//! at a limit.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};

use super::clock::Clock;
use super::idle::Idleness;
use super::procfs;
use super::stages::StageTimer;
use super::tree::ProcessTree;
use super::usage::Usage;
use crate::model::Measurements;
use crate::sandbox::job::{cpu_time_to_kill, is_starved};
use crate::sandbox::scratch::{Scratch, disk};
use crate::sandbox::{Captured, Execution, Job, Overrun, Termination};
use crate::support::units::ByteSize;

/// A run shorter than this is never sampled.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// While processes come and go: those that nobody waits for count only as far as they were seen.
const SHORT_INTERVAL: Duration = Duration::from_millis(1);
/// Once a process has been seen to end with nobody waiting for it.
const SHORTEST_INTERVAL: Duration = Duration::from_micros(200);
/// How often to ask whether a child has ended, where no descriptor says so.
const POLL_INTERVAL: Duration = Duration::from_millis(1);
/// The kernel counts resident pages in batches.
const MEMORY_COUNTING_ERROR: ByteSize = ByteSize::kib(512);

/// Answers the system calls that a watched program shows to this process.
pub trait Attendant {
    /// Can be read when a call waits.
    fn calls(&self) -> BorrowedFd<'_>;

    fn answer_call(&mut self);

    /// Looks whether the run has reached a cap. Gives how soon to look again.
    fn check_caps(&mut self) -> Duration;
}

pub struct Monitor<'a> {
    job: &'a Job<'a>,
    scratch: &'a Scratch,
    /// Polls as ready when the run is to be cancelled.
    cancel: BorrowedFd<'a>,
    /// Can be read, without blocking, when a child has ended.
    child_ended: Option<BorrowedFd<'a>>,
    stderr_reader: PipeReader,
    /// Held to the end, so that the pipe's closing does not end a wait just before the exit does.
    stderr_writer: PipeWriter,
    captured: Captured,
    usage: Usage,
    idleness: Idleness,
    stage_timer: Option<StageTimer<'a>>,
    overrun: Option<Overrun>,
    attendant: Option<&'a mut dyn Attendant>,
    /// Whether the attendant's descriptor has said that all watched processes are ending.
    have_calls_ended: bool,
    clock: Clock,
}

/// What has ended a wait.
#[derive(PartialEq, Eq)]
enum Wakening {
    Cancellation,
    /// A watched call, and nothing else.
    Call,
    Other,
}

impl<'a> Monitor<'a> {
    /// Starts the clock.
    pub fn new(
        job: &'a Job<'a>,
        scratch: &'a Scratch,
        cancel: BorrowedFd<'a>,
        child_ended: Option<BorrowedFd<'a>>,
    ) -> io::Result<Self> {
        let (stderr_reader, stderr_writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stderr_reader, true)?;
        Ok(Self {
            job,
            scratch,
            cancel,
            child_ended,
            stderr_reader,
            stderr_writer,
            captured: Captured::default(),
            usage: Usage::default(),
            idleness: Idleness::default(),
            stage_timer: job.stages.as_ref().map(|stages| StageTimer::new(stages, job.limits)),
            overrun: None,
            attendant: None,
            have_calls_ended: false,
            clock: Clock::start(),
        })
    }

    #[cfg(target_os = "linux")]
    pub fn attended_by<'b>(self, attendant: &'b mut dyn Attendant) -> Monitor<'b>
    where
        'a: 'b,
    {
        Monitor { attendant: Some(attendant), ..self }
    }

    /// What the program is to have as its standard error.
    pub fn stderr(&self) -> BorrowedFd<'_> {
        self.stderr_writer.as_fd()
    }

    pub fn wait_for_end(mut self, mut tree: ProcessTree) -> io::Result<Execution> {
        let termination = self.wait(&mut tree);
        let wall_time = self.clock.elapsed;
        self.check_caps();
        // The tree is killed even if the wait failed.
        tree.kill()?;
        let mut termination = termination?;
        self.read_remaining_stderr()?;
        if termination != Termination::Cancelled {
            disk::check_after_run(self.scratch, self.job, &termination, &self.captured)?;
        }
        if self.wrote_too_much(&termination) {
            termination = Termination::FileSize;
        }
        if termination.crash().is_some() {
            self.overrun = self.stage_timer.as_ref().and_then(StageTimer::finished_late);
        }
        Ok(Execution {
            termination,
            used: Measurements {
                cpu_time: tree.cpu_time.max(self.usage.cpu_time),
                wall_time,
                memory_kib: self.peak_memory(&tree).as_kib(),
            },
            overrun: self.overrun,
            kept_waiting: self.usage.time_kept_waiting(),
            idle_time: self.idleness.longest,
            stderr: self.captured,
            reads: None,
            refusals: Vec::new(),
            time_held: Duration::ZERO,
            is_warm: false,
            is_assisted: false,
            is_interruptible: false,
            machine_fault: None,
        })
    }

    fn wait(&mut self, tree: &mut ProcessTree) -> io::Result<Termination> {
        let wall_limit = self.job.wall_time.unwrap_or_else(|| self.job.limits.wall_time());
        let mut next_sample = SAMPLE_INTERVAL;
        let mut next_check = SAMPLE_INTERVAL;
        loop {
            let timeout = next_sample.min(next_check).saturating_sub(self.clock.elapsed);
            let wakening = self.poll(timeout)?;
            let elapsed = self.clock.tick(timeout);
            if wakening != Wakening::Call {
                tree.reap()?;
            }
            if let Some(status) = tree.status {
                return Ok(match status.code() {
                    Some(code) => Termination::Exited(code),
                    None => Termination::Signalled(status.signal().unwrap_or_default()),
                });
            }
            if wakening == Wakening::Cancellation {
                return Ok(Termination::Cancelled);
            }
            if elapsed >= next_check {
                next_check = elapsed.saturating_add(self.check_caps());
            }
            if elapsed < next_sample {
                continue;
            }
            let spent_before = own_thread_cpu_time();
            if let Some(termination) = self.sample(tree, wall_limit)? {
                return Ok(termination);
            }
            let cost = own_thread_cpu_time().saturating_sub(spent_before);
            next_sample = wall_limit.min(self.clock.tick(cost) + self.sample_interval(cost));
        }
    }

    /// Gives how soon to do so again.
    fn check_caps(&mut self) -> Duration {
        self.attendant.as_mut().map_or(Duration::MAX, |attendant| attendant.check_caps())
    }

    /// Measures the tree. Gives why it must be ended, if it must.
    fn sample(
        &mut self,
        tree: &ProcessTree,
        wall_limit: Duration,
    ) -> io::Result<Option<Termination>> {
        let elapsed = self.clock.elapsed;
        self.usage.sample(tree.roots(), tree.cpu_time, elapsed);
        disk::check_during_run(self.scratch, self.job)?;
        if let Some(termination) = self.limit_passed() {
            return Ok(Some(termination));
        }
        if let Some(timer) = &mut self.stage_timer
            && let Some(overrun) = timer.update(self.scratch, &self.usage, elapsed)
        {
            return Ok(Some(self.overrun.insert(overrun).termination()));
        }
        self.idleness.update(&self.usage, elapsed);
        let is_idle = self.job.idle_limit.is_some_and(|limit| self.idleness.longest >= limit);
        if is_idle || elapsed >= wall_limit {
            let starved = is_starved(self.usage.time_kept_waiting(), elapsed);
            return Ok(Some(Termination::WallTime { starved }));
        }
        Ok(None)
    }

    /// `cost` is the CPU time of the last sample. A large tree is costly to read, and must not
    /// lose its core to the reading.
    fn sample_interval(&self, cost: Duration) -> Duration {
        if self.usage.is_losing_time {
            SHORTEST_INTERVAL.max(cost)
        } else if self.usage.is_changing {
            SHORT_INTERVAL.max(cost * 4)
        } else {
            SAMPLE_INTERVAL.max(cost * 4)
        }
    }

    /// Waits for anything to happen.
    fn poll(&mut self, mut timeout: Duration) -> io::Result<Wakening> {
        let mut watched = Vec::new();
        let cancel_index = watched.len();
        watched.push(PollFd::from_borrowed_fd(self.cancel, PollFlags::IN));
        let stderr_index = watched.len();
        watched.push(PollFd::new(&self.stderr_reader, PollFlags::IN));
        let calls_index = watched.len();
        if let Some(attendant) = &self.attendant
            && !self.have_calls_ended
        {
            watched.push(PollFd::from_borrowed_fd(attendant.calls(), PollFlags::IN));
        }
        let child_ended_index = watched.len();
        match self.child_ended {
            Some(child_ended) => watched.push(PollFd::from_borrowed_fd(child_ended, PollFlags::IN)),
            None => timeout = timeout.min(POLL_INTERVAL),
        }
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let is_ready = |index: usize| watched.get(index).is_some_and(|fd| !fd.revents().is_empty());
        let is_cancelled = is_ready(cancel_index);
        let has_stderr = is_ready(stderr_index);
        let has_child_ended = is_ready(child_ended_index);
        let mut calls = PollFlags::empty();
        if calls_index < child_ended_index {
            calls = watched[calls_index].revents();
        }
        let has_call = calls == PollFlags::IN;
        // The descriptor hangs up as the last process begins to exit. Polling it until that can be
        // reaped would take the core that the process needs.
        self.have_calls_ended |= calls.contains(PollFlags::HUP);

        if has_call && let Some(attendant) = &mut self.attendant {
            attendant.answer_call();
        }
        if has_child_ended && let Some(child_ended) = self.child_ended {
            // Takes the signal, so that the descriptor is not ready again.
            let _ = rustix::io::read(child_ended, &mut [0; 128]);
        }
        if has_stderr {
            self.read_stderr()?;
        }
        Ok(if is_cancelled {
            Wakening::Cancellation
        } else if has_call && !has_child_ended && self.child_ended.is_some() {
            Wakening::Call
        } else {
            Wakening::Other
        })
    }

    /// Gives how many bytes came, without waiting for any.
    fn read_stderr(&mut self) -> io::Result<usize> {
        let mut buffer = [0; 64 << 10];
        let count = match self.stderr_reader.read(&mut buffer) {
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            Err(error) => return Err(error),
        };
        self.captured.push(&buffer[..count], self.job.kept_errors);
        Ok(count)
    }

    /// Reads what the pipe holds now, and no more: without a helper, a writer may have got away.
    fn read_remaining_stderr(&mut self) -> io::Result<()> {
        let mut left = rustix::io::ioctl_fionread(&self.stderr_reader)?;
        while left > 0 {
            let count = self.read_stderr()?;
            if count == 0 {
                break;
            }
            left = left.saturating_sub(count as u64);
        }
        Ok(())
    }

    fn peak_memory(&self, tree: &ProcessTree) -> ByteSize {
        let limit = self.job.limits.memory;
        let mut reported = tree.largest_peak;
        // Linux counts this process's size in a program's `ru_maxrss`, which must break no limit.
        if reported > limit && reported <= largest_inherited_peak() {
            reported = limit;
        }
        self.usage.peak_memory.max(reported)
    }

    fn wrote_too_much(&self, termination: &Termination) -> bool {
        match termination {
            Termination::Signalled(libc::SIGXFSZ) => true,
            Termination::Exited(0) => self.stdout_is_full(),
            Termination::Exited(_) | Termination::Signalled(_) => self.some_file_is_full(),
            _ => false,
        }
    }

    fn limit_passed(&self) -> Option<Termination> {
        if self.usage.peak_memory > self.job.limits.memory {
            Some(Termination::Memory)
        } else if self.some_file_is_full() {
            // `SIGXFSZ` ends most programs, but some ignore it.
            Some(Termination::FileSize)
        } else if self.usage.cpu_time >= cpu_time_to_kill(&self.job.limits) {
            Some(Termination::CpuTime)
        } else {
            None
        }
    }

    fn stdout_is_full(&self) -> bool {
        let stat = self.job.stdout.and_then(|stdout| rustix::fs::fstat(stdout).ok());
        stat.is_some_and(|stat| stat.st_size as u64 >= self.job.largest_file())
    }

    fn some_file_is_full(&self) -> bool {
        self.stdout_is_full() || self.scratch.holds_file_of(self.job.largest_file())
    }
}

/// The largest peak that a program can have inherited from this process.
fn largest_inherited_peak() -> ByteSize {
    match procfs::own_high_water_mark() {
        Some(peak) => ByteSize(peak.0 + MEMORY_COUNTING_ERROR.0),
        None => ByteSize(0),
    }
}

fn own_thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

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
use super::tree::ProcessTree;
use super::usage;
use super::usage::Usage;
use crate::model::Measurements;
use crate::sandbox::scratch::{Scratch, disk};
use crate::sandbox::{Captured, Execution, Job, Termination};
use crate::support::units::ByteSize;

/// A run shorter than this is never sampled.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// While processes come and go: those that nobody waits for count only as far as they were seen.
const SHORT_INTERVAL: Duration = Duration::from_millis(1);
/// Once that has been seen to happen.
const SHORTEST_INTERVAL: Duration = Duration::from_micros(200);
/// Without a descriptor that says when a child has ended, how often to ask.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub struct Monitor<'a> {
    job: &'a Job<'a>,
    scratch: &'a Scratch,
    /// Polls as ready when the run is to be cancelled.
    cancel: BorrowedFd<'a>,
    /// Can be read, without blocking, when a child has ended.
    child_ended: Option<BorrowedFd<'a>>,
    errors: PipeReader,
    /// Held to the end, so that the pipe's closing does not wake us just before the exit does.
    pub stderr: PipeWriter,
    captured: Captured,
    usage: Usage,
    idleness: Idleness,
    clock: Clock,
}

impl<'a> Monitor<'a> {
    /// Starts the clock.
    pub fn new(
        job: &'a Job<'a>,
        scratch: &'a Scratch,
        cancel: BorrowedFd<'a>,
        child_ended: Option<BorrowedFd<'a>>,
    ) -> io::Result<Self> {
        let (errors, stderr) = io::pipe()?;
        rustix::io::ioctl_fionbio(&errors, true)?;
        let ((captured, usage, idleness), clock) = (Default::default(), Clock::start());
        Ok(Self {
            job,
            scratch,
            cancel,
            child_ended,
            errors,
            stderr,
            captured,
            usage,
            idleness,
            clock,
        })
    }

    pub fn wait_for_end(mut self, mut tree: ProcessTree) -> io::Result<Execution> {
        let termination = self.wait(&mut tree);
        let wall_time = self.clock.elapsed;
        tree.kill()?;
        let termination = termination?;
        // What a pipe can hold, and no more: without a helper, a writer may have got away.
        let mut left = rustix::io::ioctl_fionread(&self.errors)?;
        while left > 0 {
            left = left.saturating_sub(self.drain()?.max(1) as u64);
        }
        if termination != Termination::Cancelled {
            disk::check_after_run(self.scratch, self.job, &termination, &self.captured)?;
        }
        let wrote_too_much = match termination {
            Termination::Signalled(libc::SIGXFSZ) => true,
            Termination::Exited(0) => self.stdout_is_full(),
            Termination::Exited(_) | Termination::Signalled(_) => self.some_file_is_full(),
            _ => false,
        };
        Ok(Execution {
            termination: if wrote_too_much { Termination::FileSize } else { termination },
            used: Measurements {
                cpu_time: tree.cpu_time.max(self.usage.cpu_time),
                wall_time,
                memory_kib: self.peak_memory(&tree).as_kib(),
            },
            kept_waiting: self.usage.time_kept_waiting(),
            idle_time: self.idleness.longest,
            stderr: self.captured,
            reads: None,
            machine_fault: None,
        })
    }

    fn peak_memory(&self, tree: &ProcessTree) -> ByteSize {
        // The kernel starts a program's peak at this process's size, which must break no limit.
        let (reported, limit) = (tree.largest_peak, self.job.limits.memory);
        let may_be_ours = reported > limit && reported <= usage::max_inherited_peak();
        self.usage.peak_memory.max(if may_be_ours { limit } else { reported })
    }

    fn wait(&mut self, tree: &mut ProcessTree) -> io::Result<Termination> {
        let wall_limit = self.job.wall_time.unwrap_or_else(|| self.job.limits.wall_time());
        let mut next_sample = SAMPLE_INTERVAL;
        loop {
            let timeout = next_sample.saturating_sub(self.clock.elapsed);
            let is_cancelled = self.poll(timeout)?;
            let elapsed = self.clock.tick(timeout);
            tree.reap()?;
            if let Some(status) = tree.status {
                let signalled = || Termination::Signalled(status.signal().unwrap_or_default());
                return Ok(status.code().map_or_else(signalled, Termination::Exited));
            }
            if is_cancelled {
                return Ok(Termination::Cancelled);
            }
            if elapsed < next_sample {
                continue;
            }
            let spent_before = own_thread_cpu_time();
            self.usage.sample(tree.roots(), tree.cpu_time, elapsed);
            disk::check_during_run(self.scratch, self.job)?;
            if let Some(termination) = self.limit_passed() {
                return Ok(termination);
            }
            self.idleness.update(&self.usage, elapsed);
            let is_idle = self.job.idle_limit.is_some_and(|limit| self.idleness.longest >= limit);
            if is_idle || elapsed >= wall_limit {
                let starved = self.usage.time_kept_waiting() > elapsed / 3;
                return Ok(Termination::WallTime { starved });
            }
            // A large tree is costly to read, and must not lose its core to the reading.
            let cost = own_thread_cpu_time().saturating_sub(spent_before);
            let interval = match (self.usage.is_losing_time, self.usage.is_changing) {
                (true, _) => SHORTEST_INTERVAL.max(cost),
                (_, true) => SHORT_INTERVAL.max(cost * 4),
                _ => SAMPLE_INTERVAL.max(cost * 4),
            };
            next_sample = wall_limit.min(self.clock.tick(cost) + interval);
        }
    }

    /// Waits for anything to happen. Gives whether the run is cancelled.
    fn poll(&mut self, longest: Duration) -> io::Result<bool> {
        let watched = [self.cancel, self.errors.as_fd(), self.child_ended.unwrap_or(self.cancel)];
        let mut watched = watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let longest = self.child_ended.map_or(longest.min(POLL_INTERVAL), |_| longest);
        match poll(&mut watched, Timespec::try_from(longest).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [is_cancelled, has_errors, has_ended] = watched.map(|fd| !fd.revents().is_empty());
        if let Some(child_ended) = self.child_ended.filter(|_| has_ended) {
            let _ = rustix::io::read(child_ended, &mut [0; 128]);
        }
        if has_errors {
            self.drain()?;
        }
        Ok(is_cancelled)
    }

    fn drain(&mut self) -> io::Result<usize> {
        let mut buffer = [0; 64 << 10];
        let count = match self.errors.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            other => other?,
        };
        self.captured.push(&buffer[..count], self.job.kept_errors);
        Ok(count)
    }

    fn limit_passed(&self) -> Option<Termination> {
        let limits = &self.job.limits;
        if self.usage.peak_memory > limits.memory {
            Some(Termination::Memory)
        } else if self.some_file_is_full() {
            // The kernel's signal for this ends most programs, but some ignore it.
            Some(Termination::FileSize)
        } else {
            (self.usage.cpu_time >= limits.time * 3 / 2).then_some(Termination::CpuTime)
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

fn own_thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

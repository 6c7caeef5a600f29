//! A program's process and its descendants: reaps those that end, and kills the rest.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::clock::Clock;
use super::usage;
use crate::sandbox::sys;
use crate::sandbox::sys::Waited;
use crate::support::units::ByteSize;

/// How long killed processes get to disappear, before that counts as the judge's failure.
const KILL_TIMEOUT: Duration = Duration::from_secs(20);

/// How this process finds the tree's members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Membership {
    /// By their process group, since this process has other children too.
    Group,
    /// They are all its descendants, and orphans become its children.
    #[cfg(target_os = "linux")]
    Descendants,
    /// As well, it is the first process of their PID namespace.
    #[cfg(target_os = "linux")]
    Namespace,
}

pub struct ProcessTree {
    leader: Pid,
    membership: Membership,
    is_gone: bool,
    /// How the first process ended.
    pub status: Option<ExitStatus>,
    /// Of the members reaped so far, and of those that they waited for.
    pub cpu_time: Duration,
    pub largest_peak: ByteSize,
}

impl ProcessTree {
    /// `leader` is a child of this process, and leads a process group.
    pub fn new(leader: Pid, membership: Membership) -> Self {
        let (cpu_time, largest_peak) = Default::default();
        Self { leader, membership, is_gone: false, status: None, cpu_time, largest_peak }
    }

    /// The members that are children of this process.
    pub fn roots(&self) -> Vec<Pid> {
        if self.membership == Membership::Group {
            vec![self.leader]
        } else {
            usage::children(getpid(), 1)
        }
    }

    /// Reaps members that have ended, without waiting.
    pub fn reap(&mut self) -> io::Result<()> {
        let only = (self.membership == Membership::Group).then_some(self.leader);
        // Bounded, so that a stream of orphans cannot keep the caller from its clock.
        for _ in 0..1024 {
            match sys::try_wait(only)? {
                Waited::Ended { pid, status, cpu_time, peak_memory } => {
                    self.cpu_time += cpu_time;
                    self.largest_peak = self.largest_peak.max(self.without_inherited(peak_memory));
                    if pid == self.leader {
                        self.status.get_or_insert(status);
                    }
                }
                Waited::Running => break,
                Waited::NoChild if self.status.is_none() => {
                    return Err(io::Error::other(
                        "the program's exit status was lost: is SIGCHLD ignored?",
                    ));
                }
                Waited::NoChild => {
                    self.is_gone = true;
                    break;
                }
            }
        }
        Ok(())
    }

    /// A child's peak starts at its parent's. A helper is small, but a grader may not be.
    fn without_inherited(&self, peak: ByteSize) -> ByteSize {
        let is_inherited = self.membership == Membership::Group && peak <= sys::own_peak_memory();
        if is_inherited { ByteSize(0) } else { peak }
    }

    /// Kills and reaps every member.
    pub fn kill(&mut self) -> io::Result<()> {
        if self.is_gone && self.membership != Membership::Group {
            return Ok(());
        }
        let mut clock = Clock::start();
        let _ = kill_process_group(self.leader, Signal::KILL);
        while !self.is_gone {
            match self.membership {
                #[cfg(target_os = "linux")]
                Membership::Namespace => sys::linux::kill_namespace(),
                // Only our own children: their ids cannot pass to others until we reap them.
                _ => self.roots().into_iter().for_each(|pid| {
                    let _ = kill_process(pid, Signal::KILL);
                }),
            }
            if clock.elapsed > KILL_TIMEOUT {
                return Err(io::Error::other("a process that the program started cannot be ended"));
            }
            let nap = (clock.elapsed / 8).min(Duration::from_millis(5));
            std::thread::sleep(nap);
            clock.tick(nap);
            self.reap()?;
        }
        Ok(())
    }
}

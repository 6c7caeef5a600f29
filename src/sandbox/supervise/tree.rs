//! A program's process and its descendants: reaps those that end, and kills the rest.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::clock::Clock;
use super::procfs;
use crate::sandbox::sys::measure::{self, Waited};
use crate::support::units::ByteSize;

/// How long killed processes get to disappear, before that counts as the judge's failure.
const KILL_TIMEOUT: Duration = Duration::from_secs(20);
/// The longest wait between two attempts to kill.
const LONGEST_NAP: Duration = Duration::from_millis(5);
/// A stream of orphans must not keep the caller from its clock.
const MOST_REAPED_AT_ONCE: usize = 1024;

/// How this process finds the tree's members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Membership {
    /// By their process group, since this process has other children too.
    Group,
    /// All descendants of this process are members, and orphans become its children.
    #[cfg(target_os = "linux")]
    Descendants,
    /// As `Descendants`, and this process is the first of their PID namespace.
    #[cfg(target_os = "linux")]
    Namespace,
}

pub struct ProcessTree {
    leader: Pid,
    membership: Membership,
    /// A child of this process that is no member, until it is reaped.
    bystander: Option<Pid>,
    /// Whether this process has no child left to wait for.
    is_gone: bool,
    /// How the first process ended.
    pub status: Option<ExitStatus>,
    /// The CPU time of the members reaped so far, and of those that they waited for.
    pub cpu_time: Duration,
    /// The largest resident size that any one of those reached.
    pub largest_peak: ByteSize,
}

impl ProcessTree {
    /// `leader` is a child of this process, and leads a process group.
    pub fn new(leader: Pid, membership: Membership) -> Self {
        Self {
            leader,
            membership,
            bystander: None,
            is_gone: false,
            status: None,
            cpu_time: Duration::ZERO,
            largest_peak: ByteSize(0),
        }
    }

    /// The bystander is not measured. It is killed only if members are.
    #[cfg(target_os = "linux")]
    pub fn beside(self, bystander: Option<Pid>) -> Self {
        Self { bystander, ..self }
    }

    /// The members that are children of this process.
    pub fn roots(&self) -> Vec<Pid> {
        let mut roots = self.children();
        roots.retain(|&child| Some(child) != self.bystander);
        roots
    }

    fn children(&self) -> Vec<Pid> {
        if self.membership == Membership::Group {
            vec![self.leader]
        } else {
            procfs::own_children()
        }
    }

    /// Reaps members that have ended, without waiting.
    pub fn reap(&mut self) -> io::Result<()> {
        let only = if self.membership == Membership::Group { Some(self.leader) } else { None };
        for _ in 0..MOST_REAPED_AT_ONCE {
            match measure::try_wait(only)? {
                Waited::Ended { pid, .. } if Some(pid) == self.bystander => self.bystander = None,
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

    /// Linux counts the parent's resident memory in a new process's `ru_maxrss`. Without a helper
    /// the parent is the grader, which may be large, so a peak up to its own says nothing.
    fn without_inherited(&self, peak: ByteSize) -> ByteSize {
        let is_inherited =
            self.membership == Membership::Group && peak <= measure::own_peak_memory();
        if is_inherited { ByteSize(0) } else { peak }
    }

    /// Kills and reaps every member.
    pub fn kill(&mut self) -> io::Result<()> {
        // A group may have members that are not this process's to wait for.
        if self.is_gone && self.membership != Membership::Group {
            return Ok(());
        }
        // A child is listed until it is reaped, so no member can slip past this.
        if self.bystander.is_some() && self.roots().is_empty() {
            return Ok(());
        }
        let mut clock = Clock::start();
        let _ = kill_process_group(self.leader, Signal::KILL);
        while !self.is_gone {
            self.signal_members();
            if clock.elapsed > KILL_TIMEOUT {
                return Err(io::Error::other("a process that the program started cannot be ended"));
            }
            let nap = (clock.elapsed / 8).min(LONGEST_NAP);
            std::thread::sleep(nap);
            clock.tick(nap);
            self.reap()?;
        }
        Ok(())
    }

    fn signal_members(&self) {
        #[cfg(target_os = "linux")]
        if self.membership == Membership::Namespace {
            kill_namespace();
            return;
        }
        // Only this process's own children: their ids cannot pass to others until they are reaped.
        for child in self.children() {
            let _ = kill_process(child, Signal::KILL);
        }
    }
}

/// Kills every other process of the PID namespace that this one heads.
#[cfg(target_os = "linux")]
fn kill_namespace() {
    assert!(rustix::process::getpid().is_init(), "this would kill all of the user's processes");
    // This is `kill(-1)`, which fails when no other process is left.
    let _ = kill_process_group(Pid::INIT, Signal::KILL);
}

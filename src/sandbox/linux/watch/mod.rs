//! Watches a confined program's system calls, by seccomp's notifications. The helper carries out
//! those that the kernel cannot confine by itself, and notes each [`Refusal`].
//!
//! No promise rests on what the helper reads in a program's memory, which another thread may
//! change. A call gets one of three answers:
//!
//! - It is left to the kernel, but only if that is safe whatever its memory holds: Landlock and the
//!   namespaces then decide, as in an unwatched run.
//! - It fails, as it would in an unwatched run.
//! - The helper does the work itself, on its own copy of the arguments. It resolves a path once, to
//!   a descriptor, checks that this is one of the program's own files, and acts on the descriptor.
//!
//! `calls` reads the arguments of calls on files through `caller`, and `files` answers them.
//! `places` says whose a path is, and `refusals` keeps those that were withheld. Whatever may go
//! otherwise than by hand is noted too, so that a program which then fails gets no grade.

mod attributes;
mod caller;
mod calls;
mod caps;
mod files;
mod groups;
mod machine_files;
mod places;
pub mod refusals;
mod run;
mod signals;
mod sockets;

use std::ffi::c_long;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use caller::Caller;
use calls::Action;
use caps::Caps;
use files::Files;
use groups::Groups;
pub use places::{Places, StandIn};
use refusals::Refusals;
pub use run::{Landlock, Run};
use rustix::io::Errno;
use signals::Signals;
use sockets::Sockets;

use super::bpf::{ARCHITECTURE, Assembler, When, argument};
use crate::model::{Isolation, Refusal};
use crate::sandbox::supervise::monitor::Attendant;
use crate::sandbox::sys::seccomp::{self, Answer};
use crate::sandbox::{Execution, Job, Watch};

/// The refused calls that a watched run notes. Runtimes try the others as they start, and tools
/// as they copy a file, and all do without them.
const NOTED_CALLS: &[(c_long, &str)] = &[
    (libc::SYS_socketpair, "socketpair"),
    (libc::SYS_shmget, "shmget"),
    (libc::SYS_semget, "semget"),
    (libc::SYS_msgget, "msgget"),
    (libc::SYS_mq_open, "mq_open"),
    (libc::SYS_add_key, "add_key"),
    (libc::SYS_memfd_create, "memfd_create"),
    (libc::SYS_fallocate, "fallocate"),
    (libc::SYS_sched_setaffinity, "sched_setaffinity"),
    (libc::SYS_prlimit64, "prlimit"),
    (libc::SYS_setpriority, "setpriority"),
    (libc::SYS_fcntl, "fcntl"),
    (libc::SYS_ptrace, "ptrace"),
    (libc::SYS_inotify_add_watch, "inotify_add_watch"),
    (libc::SYS_unshare, "unshare"),
    (libc::SYS_perf_event_open, "perf_event_open"),
    (libc::SYS_kill, "kill"),
    (libc::SYS_tgkill, "tgkill"),
    (libc::SYS_rt_sigqueueinfo, "sigqueue"),
];

/// The calls that a watched program shows to the helper, besides the refused ones that it notes.
pub fn add_to_filter(filter: &mut Assembler, level: Isolation) {
    calls::add_to_filter(filter, level);
    sockets::add_to_filter(filter, level);
    signals::add_to_filter(filter);
    if level == Isolation::Partial {
        groups::add_to_filter(filter);
    } else {
        // A held `fork` would fail whenever a shell gets a signal, but C libraries block signals
        // while they start a thread.
        let thread = libc::CLONE_THREAD as u32;
        let flags = argument(0).masked(thread | libc::CLONE_NEWUSER as u32);
        filter.notify(&[libc::SYS_clone], flags.is_one_of(&[thread]));
    }
    for &(call, _) in NOTED_CALLS {
        filter.notify_in_place_of_refusing(call);
    }
    // Once the helper's listener has gone, a program could listen itself, and let any call pass.
    let listening = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as u32;
    let wants_listener = When::OneOf(argument(1).masked(listening), &[listening]);
    filter.refuse(&[libc::SYS_seccomp], wants_listener, libc::EBUSY);
}

/// The helper's `filter`, with what only this job needs.
pub fn filter_for(job: &Job, filter: &Assembler) -> Vec<libc::sock_filter> {
    let mut filter = filter.clone();
    if Watch::is_needed_for(job.limits.memory) {
        filter.notify(&[libc::SYS_exit_group], When::Always);
    }
    filter.finish()
}

pub struct Watcher<'a> {
    listener: OwnedFd,
    run: Run<'a>,
    caps: Caps,
    groups: Groups,
    sockets: Sockets,
    refusals: Refusals,
    signals: Signals,
    /// See [`Execution::is_assisted`].
    has_assisted: bool,
    /// For how long the helper has held calls.
    time_spent: Duration,
    /// The largest peak of the processes whose exit was held.
    peak_kib: u64,
}

impl<'a> Watcher<'a> {
    pub fn new(listener: OwnedFd, run: Run<'a>) -> Self {
        seccomp::wake_on_callers_core(listener.as_fd());
        Self {
            listener,
            caps: Caps::new(run.level()),
            run,
            groups: Groups::default(),
            sockets: Sockets::default(),
            refusals: Refusals::default(),
            signals: Signals::default(),
            has_assisted: false,
            time_spent: Duration::ZERO,
            peak_kib: 0,
        }
    }

    /// Adds what was seen to the run's measurements.
    pub fn complete(mut self, mut execution: Execution) -> Execution {
        execution.used.memory_kib = execution.used.memory_kib.max(self.peak_kib);
        if let Some(cap) = self.caps.reached() {
            self.refusals.note(cap);
        }
        if self.signals.has_interrupted {
            self.refusals.note(Refusal::UninterruptedCalls);
        }
        Execution {
            refusals: self.refusals.into_list(),
            time_held: self.time_spent,
            is_assisted: self.has_assisted || self.caps.may_be_reached_unwatched(),
            is_interruptible: self.signals.may_interrupt(),
            ..execution
        }
    }

    fn answer(&mut self, call: &libc::seccomp_notif) -> Answer {
        self.signals.note_call(call.id);
        if Some(call.data.arch) != ARCHITECTURE {
            self.refusals.note(Refusal::ForeignCall);
            return Answer::Fail(Errno::NOSYS);
        }
        let number = c_long::from(call.data.nr);
        let caller = Caller::new(self.listener.as_fd(), call);
        let answer = if let Some(file_call) = calls::read(number, caller.arguments()) {
            if matches!(file_call.action, Action::Open { .. }) {
                self.caps.note_opening(&caller);
            }
            self.signals.note_call_on_file();
            Files { run: &self.run, caller: &caller, refusals: &mut self.refusals }
                .answer(file_call)
        } else if sockets::CALLS.contains(&number) {
            self.sockets.answer(number, &caller, &self.run, &mut self.refusals)
        } else if signals::CALLS.contains(&number) {
            self.signals.note_setting(number, &caller);
            Ok(Answer::LeaveToKernel)
        } else if let Some(answer) = self.groups.answer(number, &caller, &self.run) {
            if self.groups.is_missed {
                self.refusals.note(Refusal::ProcessGroup);
            }
            Ok(answer)
        } else if number == libc::SYS_exit_group {
            self.peak_kib = self.peak_kib.max(caller.peak_memory_kib().unwrap_or(0));
            Ok(Answer::LeaveToKernel)
        } else if number == libc::SYS_clone {
            self.caps.note_new_thread();
            Ok(Answer::LeaveToKernel)
        } else {
            Err(refuse(number, &self.run, &mut self.refusals))
        };
        if caller.is_closed_to_helper() {
            self.refusals.note(Refusal::Unseen);
        }
        self.has_assisted |= !matches!(answer, Ok(Answer::LeaveToKernel));
        answer.unwrap_or_else(Answer::Fail)
    }
}

impl Attendant for Watcher<'_> {
    fn calls(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    fn answer_call(&mut self) {
        let started = Instant::now();
        if let Some(call) = seccomp::next_call(self.listener.as_fd()) {
            let answer = self.answer(&call);
            seccomp::answer(self.listener.as_fd(), &call, answer);
        }
        self.time_spent += started.elapsed();
    }

    fn check_caps(&mut self) -> Duration {
        self.caps.check(&self.run.places)
    }
}

/// Notes a call that the filter of an unwatched run refuses, and gives that filter's error.
fn refuse(number: c_long, run: &Run, refusals: &mut Refusals) -> Errno {
    if let Some((_, name)) = NOTED_CALLS.iter().find(|(noted, _)| *noted == number) {
        refusals.note(Refusal::Call((*name).to_owned()));
    }
    run.filter.error_of(number).map_or(Errno::NOSYS, Errno::from_raw_os_error)
}

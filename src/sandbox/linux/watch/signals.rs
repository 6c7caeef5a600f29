//! Notices when a watched program's own signals may make its calls fail.
//!
//! A signal interrupts a call in the moment before the helper takes it up, and the helper never
//! sees that call. Unless the handler has `SA_RESTART`, the call fails with `EINTR`. By hand a call
//! on a file is not interrupted, so few programs try again.

use std::ffi::c_long;
use std::time::Duration;

use libc::{SYS_rt_sigaction, SYS_setitimer, SYS_timer_settime};

use super::caller::Caller;
use crate::sandbox::linux::bpf::{Assembler, When, argument};

pub const CALLS: [c_long; 3] = [SYS_rt_sigaction, SYS_setitimer, SYS_timer_settime];

/// The signals that come again and again while a program works. The last two are `SIGRTMIN` under
/// glibc and under musl.
const RECURRING: [u32; 6] =
    [libc::SIGCHLD as u32, libc::SIGUSR1 as u32, libc::SIGUSR2 as u32, libc::SIGIO as u32, 34, 35];

/// These catch some of those signals on every start, whatever program they run.
const RUNTIMES: [&str; 4] = ["busybox", "dash", "node", "ruby"];

/// A timer with a shorter interval is rapid. Ruby keeps one of just this length for itself.
const SLOW_INTERVAL: Duration = Duration::from_millis(100);

pub fn add_to_filter(filter: &mut Assembler) {
    filter.notify(&[SYS_rt_sigaction], argument(0).is_one_of(&RECURRING));
    // The other two timers count CPU time, and a call that is held takes none.
    filter.notify(&[SYS_setitimer], argument(0).is_one_of(&[libc::ITIMER_REAL as u32]));
    filter.notify(&[SYS_timer_settime], When::Always);
}

#[derive(Default)]
pub struct Signals {
    has_rapid_timer: bool,
    has_interrupting_handler: bool,
    last_call_id: Option<u64>,
    /// Some call was probably interrupted.
    pub has_interrupted: bool,
}

impl Signals {
    pub fn may_interrupt(&self) -> bool {
        self.has_rapid_timer || self.has_interrupting_handler
    }

    /// Call it for every call. The kernel numbers them, so a gap is one that was interrupted.
    pub fn note_call(&mut self, id: u64) {
        let is_after_gap = self.last_call_id.is_some_and(|last| id != last.wrapping_add(1));
        self.has_interrupted |= is_after_gap && self.has_interrupting_handler;
        self.last_call_id = Some(id);
    }

    pub fn note_call_on_file(&mut self) {
        self.has_interrupted |= self.has_rapid_timer;
    }

    /// `number` is one of [`CALLS`].
    pub fn note_setting(&mut self, number: c_long, caller: &Caller) {
        if number == SYS_rt_sigaction {
            self.has_interrupting_handler |= sets_interrupting_handler(caller);
        } else {
            self.has_rapid_timer |= sets_rapid_timer(number, caller);
        }
    }
}

fn sets_interrupting_handler(caller: &Caller) -> bool {
    let [_, action, ..] = caller.arguments();
    if action == 0 {
        return false;
    }
    let Ok(&[handler, flags]) = caller.numbers_at(action, 2).as_deref() else { return false };
    if matches!(handler as usize, libc::SIG_DFL | libc::SIG_IGN) {
        return false;
    }
    if flags & i64::from(libc::SA_RESTART) != 0 {
        return false;
    }
    let name = caller.executable_name();
    !RUNTIMES.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

fn sets_rapid_timer(number: c_long, caller: &Caller) -> bool {
    let [_, second, third, ..] = caller.arguments();
    let address = if number == SYS_setitimer { second } else { third };
    // The interval comes first, as seconds and a fraction.
    let Ok(&[0, fraction]) = caller.numbers_at(address, 2).as_deref() else { return false };
    let interval = if number == SYS_setitimer {
        Duration::from_micros(fraction as u64)
    } else {
        Duration::from_nanos(fraction as u64)
    };
    !interval.is_zero() && interval < SLOW_INTERVAL
}

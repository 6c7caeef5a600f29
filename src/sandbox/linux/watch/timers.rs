//! Notices a timer whose signals may make a watched program's calls fail.
//!
//! A signal interrupts a call in the moment before the helper takes it up, and the helper never
//! sees that call. By hand a call on a file is not interrupted, so few programs try again.

use std::ffi::c_long;
use std::time::Duration;

use libc::{SYS_setitimer, SYS_timer_settime};

use super::caller::Caller;
use crate::sandbox::linux::bpf::{Assembler, When, argument};

pub const CALLS: [c_long; 2] = [SYS_setitimer, SYS_timer_settime];

/// A timer with a shorter interval is rapid. Ruby keeps one of just this length for itself.
const SLOW_INTERVAL: Duration = Duration::from_millis(100);

pub fn add_to_filter(filter: &mut Assembler) {
    // The other two timers count CPU time, and a call that is held takes none.
    filter.notify(&[SYS_setitimer], argument(0).is_one_of(&[libc::ITIMER_REAL as u32]));
    filter.notify(&[SYS_timer_settime], When::Always);
}

/// Whether this one of [`CALLS`] sets a timer that repeats rapidly.
pub fn is_rapid(number: c_long, caller: &Caller) -> bool {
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

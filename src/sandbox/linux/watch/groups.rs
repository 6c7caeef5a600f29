//! Under `partial`, all of a run's processes stay in one group, and `setpgid` and `setsid` only seem
//! to work. Tools such as `timeout` call them and lose nothing. This notices a program that does.

use std::collections::HashSet;
use std::ffi::c_long;

use libc::{SYS_getpgid, SYS_getsid, SYS_kill, SYS_setpgid, SYS_setsid};

use super::caller::Caller;
use super::run::Run;
use crate::sandbox::linux::bpf::{Assembler, When, argument};
use crate::sandbox::linux::rules::FIRST_ABI_TO_SCOPE_SIGNALS;
use crate::sandbox::sys::seccomp::Answer;

const ASKING: &[c_long] = &[
    SYS_getpgid,
    SYS_getsid,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_getpgrp,
];
const SIGN_BIT: u32 = 1 << 31;
const MOST_MOVED: usize = 10_000;

pub fn add_to_filter(filter: &mut Assembler) {
    filter.notify(&[SYS_setpgid, SYS_setsid], When::Always);
    filter.notify(ASKING, When::Always);
    // A signal to a group.
    filter.notify(&[SYS_kill], argument(0).is_one_of(&[0]));
    filter.notify(&[SYS_kill], argument(0).masked(SIGN_BIT).is_one_of(&[SIGN_BIT]));
}

#[derive(Default)]
pub struct Groups {
    /// The processes that take themselves to be in another group.
    moved: HashSet<u32>,
    /// Whether the program has signalled a group, or asked for one, after such a move.
    pub is_missed: bool,
}

impl Groups {
    /// `None` if the call is not about groups, or is to be refused.
    pub fn answer(&mut self, number: c_long, caller: &Caller, run: &Run) -> Option<Answer> {
        let id = caller.arguments()[0] as i32;
        let takes_id = [SYS_setpgid, SYS_getpgid, SYS_getsid].contains(&number);
        let process = if takes_id && id != 0 { id as u32 } else { caller.thread() };
        if number == SYS_setpgid || number == SYS_setsid {
            // The first process does lead a group.
            if process != run.leader.as_raw_pid() as u32 && self.moved.len() < MOST_MOVED {
                self.moved.insert(process);
            }
            return Some(Answer::Done);
        }
        if ASKING.contains(&number) {
            self.is_missed |= self.moved.contains(&process);
            return Some(Answer::LeaveToKernel);
        }
        if number != SYS_kill || id > 0 {
            return None;
        }
        self.is_missed |= !self.moved.is_empty();
        let is_scoped =
            run.landlock.is_some_and(|landlock| landlock.abi >= FIRST_ABI_TO_SCOPE_SIGNALS);
        // The id is in a register, which the caller cannot change.
        if is_scoped || id == 0 { Some(Answer::LeaveToKernel) } else { None }
    }
}

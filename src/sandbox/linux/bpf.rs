//! Assembles a seccomp filter, in classic BPF, from rules about system calls.
//!
//! This is done here because one filter gives several errors, and bounds the call's number.
//! Each rule finds the call's number in the accumulator, and leaves it there.

use std::collections::HashMap;
use std::ffi::c_long;
use std::io;

use libc::sock_filter;

/// The `AUDIT_ARCH_` value of this processor's own calls.
pub const ARCHITECTURE: Option<u32> = cfg_select! {
    all(target_arch = "x86_64", target_pointer_width = "64") => Some(0xc000_003e),
    all(target_arch = "aarch64", target_endian = "little") => Some(0xc000_00b7),
    _ => None,
};

// Places in `struct seccomp_data`.
const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;
const ARGUMENT_BYTES: u32 = 8;

/// When a rule applies to a call.
#[derive(Clone, Copy)]
pub enum When<'a> {
    Always,
    OneOf(Argument, &'a [u32]),
    NoneOf(Argument, &'a [u32]),
}

/// Some of the low 32 bits of a call's argument.
#[derive(Clone, Copy)]
pub struct Argument {
    index: u32,
    mask: u32,
}

/// Arguments count from 0.
pub fn argument(index: u32) -> Argument {
    Argument { index, mask: u32::MAX }
}

impl Argument {
    pub fn masked(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    pub fn is_one_of(self, values: &[u32]) -> When<'_> {
        When::OneOf(self, values)
    }

    pub fn is_none_of(self, values: &[u32]) -> When<'_> {
        When::NoneOf(self, values)
    }
}

/// A filter in the making. A call that no rule applies to is allowed.
#[derive(Clone)]
pub struct Assembler {
    instructions: Vec<sock_filter>,
    /// The calls that a listener is to refuse, each with the error of its rule once there is one.
    left_to_listener: HashMap<c_long, Option<i32>>,
}

impl Assembler {
    /// Begins by refusing calls above `last_known`, and those of other architectures, whose numbers
    /// mean other things.
    pub fn refusing_unknown_calls(last_known: u32) -> io::Result<Self> {
        let Some(architecture) = ARCHITECTURE else {
            return Err(io::Error::other("isolation needs an x86-64 or AArch64 processor"));
        };
        let instructions = vec![
            load(ARCHITECTURE_OFFSET),
            jump(libc::BPF_JEQ, architecture, 0, 2),
            load(NUMBER_OFFSET),
            jump(libc::BPF_JGT, last_known, 0, 1),
            fail(libc::ENOSYS),
        ];
        Ok(Self { instructions, left_to_listener: HashMap::new() })
    }

    /// Begins by showing all calls of other architectures to the listener.
    pub fn notifying_of_foreign_calls() -> Self {
        let instructions = vec![
            load(ARCHITECTURE_OFFSET),
            jump(libc::BPF_JEQ, ARCHITECTURE.unwrap_or_default(), 1, 0),
            notify(),
            load(NUMBER_OFFSET),
        ];
        Self { instructions, left_to_listener: HashMap::new() }
    }

    /// Refuses the calls above `last_known`.
    pub fn refuse_later_than(&mut self, last_known: u32) {
        self.instructions.extend([jump(libc::BPF_JGT, last_known, 0, 1), fail(libc::ENOSYS)]);
    }

    /// Shows this call to the listener.
    pub fn notify_of(&mut self, call: c_long) {
        self.instructions.extend([jump(libc::BPF_JEQ, call as u32, 0, 1), notify()]);
    }

    /// Shows these calls to the listener.
    pub fn notify(&mut self, calls: &[c_long], when: When) {
        self.add_rule(calls, when, notify());
    }

    /// Where a later rule would refuse this call, it shows the call to the listener instead.
    pub fn notify_in_place_of_refusing(&mut self, call: c_long) {
        self.left_to_listener.insert(call, None);
    }

    /// The error with which the listener is to refuse such a call.
    pub fn error_of(&self, call: c_long) -> Option<i32> {
        *self.left_to_listener.get(&call)?
    }

    /// Makes these calls fail with `errno`.
    pub fn refuse(&mut self, calls: &[c_long], when: When, errno: i32) {
        let mut refused = Vec::new();
        for &call in calls {
            if let Some(error) = self.left_to_listener.get_mut(&call) {
                *error = Some(errno);
                self.notify(&[call], when);
            } else {
                refused.push(call);
            }
        }
        self.add_rule(&refused, when, fail(errno));
    }

    fn add_rule(&mut self, calls: &[c_long], when: When, outcome: sock_filter) {
        if calls.is_empty() {
            return;
        }
        let body = rule_body(when, outcome);
        // A match jumps over the other tests to the body. The last mismatch jumps over the body.
        for (index, &call) in calls.iter().enumerate() {
            let later_tests = calls.len() - index - 1;
            let if_other = if later_tests == 0 { body.len() } else { 0 };
            self.instructions.push(jump(libc::BPF_JEQ, call as u32, later_tests, if_other));
        }
        self.instructions.extend(body);
    }

    pub fn finish(&self) -> Vec<sock_filter> {
        [&self.instructions[..], &[statement(libc::BPF_RET, libc::SECCOMP_RET_ALLOW)]].concat()
    }
}

/// Ends with `outcome` if `when` holds, and otherwise loads the call's number again.
fn rule_body(when: When, outcome: sock_filter) -> Vec<sock_filter> {
    let (When::OneOf(argument, values) | When::NoneOf(argument, values)) = when else {
        return vec![outcome];
    };
    let mut body = vec![
        load(ARGUMENTS_OFFSET + ARGUMENT_BYTES * argument.index),
        statement(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, argument.mask),
    ];
    // A match jumps over the other tests and one more instruction: for `NoneOf` that is the
    // outcome, and for `OneOf` a jump over the outcome.
    for (index, &value) in values.iter().enumerate() {
        body.push(jump(libc::BPF_JEQ, value, values.len() - index, 0));
    }
    if matches!(when, When::OneOf(..)) {
        body.push(statement(libc::BPF_JMP | libc::BPF_JA, 1));
    }
    body.extend([outcome, load(NUMBER_OFFSET)]);
    body
}

fn statement(code: u32, operand: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k: operand }
}

fn load(offset: u32) -> sock_filter {
    statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

/// Compares the accumulator with `operand`, and skips so many instructions.
fn jump(test: u32, operand: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter {
        jt: if_true as u8,
        jf: if_false as u8,
        ..statement(libc::BPF_JMP | test, operand)
    }
}

fn fail(errno: i32) -> sock_filter {
    statement(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32)
}

fn notify() -> sock_filter {
    statement(libc::BPF_RET, libc::SECCOMP_RET_USER_NOTIF)
}

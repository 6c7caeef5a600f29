//! The ways in which a run breaks a limit.

use std::time::Duration;

use crate::support::units::ByteSize;

#[derive(Clone, Debug, PartialEq)]
pub enum BrokenLimit {
    /// The run ended by itself, but too late.
    FinishedLate {
        cpu_time: Duration,
        limit: Duration,
    },
    /// The sandbox stopped the run for its CPU time.
    StoppedAtCpuTime {
        cpu_time: Duration,
        limit: Duration,
    },
    /// The sandbox stopped the run at its wall time, with CPU time to spare.
    Idle {
        cpu_time: Duration,
        wall_time: Duration,
    },
    /// The sandbox measured too much resident memory.
    Memory {
        limit: ByteSize,
    },
    /// The language's runtime said that its heap is full.
    HeapExhausted {
        limit: ByteSize,
    },
    /// A sanitizer refused a request for more memory than the machine has.
    HugeAllocation,
    Output {
        limit: ByteSize,
    },
    /// Too much on standard error, in a case that compares standard error.
    Stderr {
        limit: ByteSize,
    },
}

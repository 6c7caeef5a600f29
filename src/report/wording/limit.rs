//! The words for a broken limit.

use std::fmt::{self, Display, Formatter};

use crate::model::BrokenLimit;
use crate::support::units::display_duration;

impl Display for BrokenLimit {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::FinishedLate { cpu_time, limit } => write!(
                f,
                "took {} of CPU time; the limit is {}",
                display_duration(cpu_time),
                display_duration(limit)
            ),
            Self::StoppedAtCpuTime { cpu_time, limit } => write!(
                f,
                "stopped after {} of CPU time; the limit is {}",
                display_duration(cpu_time),
                display_duration(limit)
            ),
            Self::Idle { cpu_time, wall_time } => write!(
                f,
                "idle: stopped after {} of wall time, having used {} of CPU time; is it sleeping \
                 or waiting?",
                display_duration(wall_time),
                display_duration(cpu_time)
            ),
            Self::Memory { limit } => write!(f, "used more than the {limit} of memory allowed"),
            Self::HeapExhausted { limit } => write!(f, "ran out of memory; the limit is {limit}"),
            Self::HugeAllocation => {
                f.write_str("ran out of memory: it asked for more than the machine has")
            }
            Self::Output { limit } => write!(f, "wrote more than the {limit} allowed"),
            Self::Stderr { limit } => {
                write!(f, "wrote more than the {limit} allowed to standard error")
            }
        }
    }
}

//! The words for a crash, and for the end of a process.

use std::fmt::{self, Display, Formatter};

use crate::model::{Crash, Sanitizer};
use crate::sandbox::Termination;

impl Display for Crash {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::ExitCode { code } => write!(f, "exited with code {code}"),
            Self::Signal { signal } => match name_and_meaning(*signal) {
                Some((name, meaning)) => write!(f, "crashed: {meaning} ({name})"),
                None => write!(f, "crashed: signal {signal}"),
            },
            Self::Sanitizer { sanitizer, fault, place } => {
                write!(f, "{sanitizer}: {}", plain_fault(*sanitizer, fault))?;
                if let Some(place) = place {
                    write!(f, " at {place}")?;
                }
                Ok(())
            }
            Self::NoProgram { file } => write!(f, "there is no file {file} to run"),
            Self::UnfinishedTest { process } => {
                write!(f, "the test did not finish: the process {process}")
            }
            Self::Reported { summary } => f.write_str(summary),
        }
    }
}

impl Display for Sanitizer {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Address => "AddressSanitizer",
            Self::Leak => "LeakSanitizer",
            Self::UndefinedBehavior => "UndefinedBehaviorSanitizer",
        })
    }
}

impl Display for Termination {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.crash() {
            Some(crash) => crash.fmt(f),
            None => f.write_str("was stopped"),
        }
    }
}

/// Explains those of a sanitizer's terms that a student would not understand.
fn plain_fault(sanitizer: Sanitizer, fault: &str) -> &str {
    match (sanitizer, fault) {
        (Sanitizer::Address, "SEGV") => "segmentation fault (SEGV)",
        (Sanitizer::Address, "free") => "free of memory that is not from malloc",
        (Sanitizer::Leak, _) => "memory leak of a block allocated",
        _ => fault,
    }
}

fn name_and_meaning(signal: i32) -> Option<(&'static str, &'static str)> {
    Some(match signal {
        libc::SIGSEGV => ("SIGSEGV", "segmentation fault"),
        libc::SIGABRT => ("SIGABRT", "aborted, as by a failed assertion or an uncaught exception"),
        libc::SIGFPE => ("SIGFPE", "arithmetic error, such as a division by zero"),
        libc::SIGBUS => ("SIGBUS", "bus error"),
        libc::SIGILL => ("SIGILL", "illegal instruction"),
        libc::SIGTRAP => ("SIGTRAP", "trap"),
        libc::SIGPIPE => ("SIGPIPE", "broken pipe"),
        libc::SIGKILL => ("SIGKILL", "killed"),
        libc::SIGTERM => ("SIGTERM", "terminated"),
        libc::SIGINT => ("SIGINT", "interrupted"),
        libc::SIGALRM => ("SIGALRM", "its own alarm went off"),
        libc::SIGSYS => ("SIGSYS", "bad system call"),
        _ => return None,
    })
}

//! Why a helper could not enter a level of isolation.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum EnterError {
    OldKernel,
    /// Programs would run as the real root, whom `RLIMIT_NPROC` does not stop.
    NoProcessCap,
    /// An I/O error, as text since it has to be serialized.
    Io(String),
}

impl fmt::Display for EnterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OldKernel => "full isolation needs Linux 5.14 or later",
            Self::NoProcessCap => {
                "root has no other user to change to here, and the kernel does not cap root's \
                 processes"
            }
            Self::Io(message) => message,
        })
    }
}

impl std::error::Error for EnterError {}

impl From<io::Error> for EnterError {
    fn from(error: io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

impl From<rustix::io::Errno> for EnterError {
    fn from(errno: rustix::io::Errno) -> Self {
        io::Error::from(errno).into()
    }
}

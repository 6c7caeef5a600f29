//! The words for a cause that several students' programs share.

use std::fmt::{self, Display, Formatter};

use crate::judge::diagnose::likeness::StatedCause;

impl Display for StatedCause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::CompilerError(said) | Self::Exception(said) => f.write_str(said),
            Self::SanitizerFinding(crash) => crash.fmt(f),
            Self::Overlooked(difference) => difference.fmt(f),
        }
    }
}

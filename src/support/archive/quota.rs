//! Bounds what is unpacked, so that a small archive cannot fill the disk.

use super::error::UnpackError;
use crate::support::units::ByteSize;

/// How much may be unpacked.
#[derive(Clone, Copy, Debug)]
pub struct ArchiveLimits {
    /// The size of all files together, as they really come out.
    pub size: ByteSize,
    pub entries: usize,
    /// How many folders deep a file may lie.
    pub depth: usize,
}

/// Counts files and bytes against [`ArchiveLimits`].
pub struct Quota {
    limits: ArchiveLimits,
    pub bytes: u64,
    entries: usize,
}

impl Quota {
    pub fn new(limits: ArchiveLimits) -> Self {
        Self { limits, bytes: 0, entries: 0 }
    }

    pub fn add_entry(&mut self) -> Result<(), UnpackError> {
        self.entries += 1;
        if self.entries > self.limits.entries {
            return Err(format!("there are more than {} files", self.limits.entries).into());
        }
        Ok(())
    }

    pub fn add_bytes(&mut self, count: u64) -> Result<(), UnpackError> {
        self.check_room(count)?;
        self.bytes += count;
        Ok(())
    }

    pub(super) fn check_room(&self, count: u64) -> Result<(), UnpackError> {
        if self.bytes.saturating_add(count) > self.limits.size.0 {
            return Err(format!("the files come to more than {}", self.limits.size).into());
        }
        Ok(())
    }
}

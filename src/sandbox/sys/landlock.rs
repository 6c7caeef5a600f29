//! The two Landlock calls that a child makes between `clone` and `execve`.
//!
//! The `landlock` crate builds the ruleset. Its own `restrict_self` consumes the ruleset and makes
//! no promise about allocating, which does not suit a child that shares the helper's memory.

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};

use landlock::AccessFs;

use super::checked;

/// `struct landlock_path_beneath_attr`
#[repr(C, packed)]
struct PathBeneath {
    allowed_access: u64,
    parent_fd: c_int,
}

const RULE_PATH_BENEATH: c_int = 1;

/// Adds a rule that lets programs read and list all below `folder`.
pub fn allow_reading(ruleset: BorrowedFd, folder: BorrowedFd) -> io::Result<()> {
    let allowed_access = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
    let rule = PathBeneath { allowed_access, parent_fd: folder.as_raw_fd() };
    let ruleset = ruleset.as_raw_fd();
    // SAFETY: the rule has the kernel's layout, and outlives the call.
    checked(unsafe {
        libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &raw const rule, 0)
    })?;
    Ok(())
}

/// Puts this thread, and all that it starts, under the ruleset for good.
pub fn restrict_self(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: the call takes numbers only.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })?;
    Ok(())
}

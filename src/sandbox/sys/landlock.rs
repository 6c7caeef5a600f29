//! Landlock's three calls, and the rights that its first six versions know.

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use super::checked;

/// A set of things that may be done with files, a bit for each.
pub type Rights = u64;

const EXECUTE: Rights = 1 << 0;
pub const WRITE_FILE: Rights = 1 << 1;
pub const READ_FILE: Rights = 1 << 2;
pub const READ_FOLDER: Rights = 1 << 3;
const TRUNCATE: Rights = 1 << 14;
const CONTROL_DEVICE: Rights = 1 << 15;

pub const READ: Rights = EXECUTE | READ_FILE | READ_FOLDER;
pub const ALL: Rights = (CONTROL_DEVICE << 1) - 1;
/// The kernel takes no others in a rule for anything but a folder.
pub const OF_FILES: Rights = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | CONTROL_DEVICE;

const FIRST_TO_LIMIT_TCP: i32 = 4;
pub const FIRST_TO_SCOPE_SIGNALS: i32 = 6;

/// What a ruleset denies unless a rule allows it, as `struct landlock_ruleset_attr`.
#[repr(C)]
#[derive(Debug, PartialEq)]
struct Denied {
    files: Rights,
    /// To bind, and to connect.
    tcp: u64,
    /// To reach abstract sockets and processes outside.
    scopes: u64,
}

impl Denied {
    /// All that this version can enforce; it refuses a ruleset that names more.
    fn by(version: i32) -> Self {
        // Versions 2, 3 and 5 each added a right: to move files, to truncate, and to control devices.
        let count = 13 + [2, 3, 5].into_iter().filter(|&first| version >= first).count();
        let both_from = |first| if version >= first { 0b11 } else { 0 };
        Self {
            files: (1 << count) - 1,
            tcp: both_from(FIRST_TO_LIMIT_TCP),
            scopes: both_from(FIRST_TO_SCOPE_SIGNALS),
        }
    }
}

pub fn version() -> io::Result<i32> {
    // SAFETY: with the version flag, the kernel reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1) })
        .map(|version| version as i32)
}

pub struct Ruleset {
    fd: OwnedFd,
    denied: Rights,
}

impl Ruleset {
    /// One that allows nothing yet.
    pub fn new() -> io::Result<Self> {
        let denied = Denied::by(version()?);
        let (call, size) = (libc::SYS_landlock_create_ruleset, size_of::<Denied>());
        // SAFETY: the struct is as large as stated, and the new descriptor has no other owner.
        let fd = unsafe {
            OwnedFd::from_raw_fd(checked(libc::syscall(call, &raw const denied, size, 0))? as c_int)
        };
        Ok(Self { fd, denied: denied.files })
    }

    /// For a file, or for a folder and all below it. Allocates nothing.
    pub fn allow(&self, place: BorrowedFd, rights: Rights) -> io::Result<()> {
        #[repr(C, packed)]
        struct PathBeneath(Rights, c_int);
        const PATH_BENEATH: c_int = 1;
        let rule = PathBeneath(rights & self.denied, place.as_raw_fd());
        let (call, ruleset) = (libc::SYS_landlock_add_rule, self.fd.as_raw_fd());
        // SAFETY: the rule has the layout of `struct landlock_path_beneath_attr`.
        checked(unsafe { libc::syscall(call, ruleset, PATH_BENEATH, &raw const rule, 0) }).map(drop)
    }

    /// Puts this thread, and all that it starts, under the rules for good. Allocates nothing.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: the call takes numbers only.
        checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.fd.as_raw_fd(), 0) })
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use landlock::{ABI, Access, AccessFs, AccessNet, Scope};

    use super::*;

    #[test]
    fn the_rights_of_each_version_are_those_of_landlocks_own_library() {
        let versions = [ABI::V1, ABI::V2, ABI::V3, ABI::V4, ABI::V5, ABI::V6, ABI::V6];
        for (version, abi) in (1..).zip(versions) {
            let (files, tcp) = (AccessFs::from_all(abi).bits(), AccessNet::from_all(abi).bits());
            let scopes = Scope::from_all(abi).bits();
            assert_eq!(Denied::by(version), Denied { files, tcp, scopes }, "version {version}");
        }
        let sets = [AccessFs::from_all, AccessFs::from_read, AccessFs::from_file];
        assert_eq!([ALL, READ, OF_FILES], sets.map(|set| set(ABI::V6).bits()));
        let single = [AccessFs::WriteFile, AccessFs::ReadFile, AccessFs::ReadDir];
        assert_eq!([WRITE_FILE, READ_FILE, READ_FOLDER], single.map(|right| right as Rights));
    }
}

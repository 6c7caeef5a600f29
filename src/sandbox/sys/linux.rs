//! The calls with which a helper sets itself up. A helper that confines programs has one thread.

use std::ffi::{CStr, c_int, c_long};
use std::io;
use std::os::fd::RawFd;

use rustix::process::Pid;

use super::checked;

/// Closes every descriptor but the standard three. Call it before anything is opened.
pub fn close_inherited() -> io::Result<()> {
    let open: Vec<RawFd> = std::fs::read_dir("/proc/self/fd")?
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for fd in open {
        if fd > libc::STDERR_FILENO {
            // SAFETY: nothing in this process owns a descriptor yet. The listing's own is closed
            // already, so this call may fail, which rustix's `close` does not allow.
            unsafe { libc::close(fd) };
        }
    }
    Ok(())
}

pub enum Forked {
    InParent { child: Pid },
    InChild,
}

/// As `fork`, with the child in the new namespaces that the `CLONE_NEW` flags name.
pub fn fork_into(namespaces: c_int) -> io::Result<Forked> {
    let flags = c_long::from(namespaces | libc::SIGCHLD);
    // SAFETY: the helper has one thread, so the copy holds no lock that another would free.
    let pid =
        checked(unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) })?;
    Ok(match Pid::from_raw(pid as i32) {
        Some(child) => Forked::InParent { child },
        None => Forked::InChild,
    })
}

pub enum Mounts {
    OnlyTop,
    AllBelow,
}

/// `struct mount_attr`
#[derive(Default)]
#[repr(C)]
struct MountAttr {
    attr_set: u64,
    attr_clr: u64,
    propagation: u64,
    userns_fd: u64,
}

/// Adds `MOUNT_ATTR_` flags to the mounts at `path`.
pub fn restrict_mount(path: &CStr, attributes: u64, mounts: Mounts) -> io::Result<()> {
    let change = MountAttr { attr_set: attributes, ..MountAttr::default() };
    let flags = match mounts {
        Mounts::OnlyTop => libc::AT_SYMLINK_NOFOLLOW,
        Mounts::AllBelow => libc::AT_SYMLINK_NOFOLLOW | libc::AT_RECURSIVE,
    };
    let size = size_of::<MountAttr>();
    // SAFETY: the path ends in NUL, and the struct has the kernel's layout.
    checked(unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path.as_ptr(), flags, &change, size)
    })?;
    Ok(())
}

//! The calls with which a helper sets itself up, while it has one thread, and serves its programs.

use std::ffi::{CStr, c_int, c_long};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};

use rustix::process::Pid;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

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

/// Copies from the memory of another process's thread. Gives how many bytes came before its end.
pub fn read_memory(thread: u32, address: u64, bytes: &mut [u8]) -> io::Result<usize> {
    let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let remote = libc::iovec { iov_base: address as *mut _, iov_len: bytes.len() };
    // SAFETY: the call writes only to `bytes`, and the other address is not this process's.
    let count = unsafe { libc::process_vm_readv(thread as libc::pid_t, &local, 1, &remote, 1, 0) };
    Ok(checked(count as c_long)? as usize)
}

/// A file's `struct stat`, as the kernel writes it.
pub fn raw_stat(file: BorrowedFd) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0u8; size_of::<libc::stat>()];
    // SAFETY: the buffer is as large as the kernel's struct.
    checked(unsafe { libc::syscall(libc::SYS_fstat, file.as_raw_fd(), bytes.as_mut_ptr()) })?;
    Ok(bytes)
}

/// A file's `struct statx`, as the kernel writes it.
pub fn raw_statx(file: BorrowedFd, mask: u32) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0u8; size_of::<rustix::fs::Statx>()];
    let fd = file.as_raw_fd();
    let flags = libc::AT_EMPTY_PATH;
    // SAFETY: the path ends in NUL, and the buffer is as large as the kernel's struct.
    checked(unsafe {
        libc::syscall(libc::SYS_statx, fd, c"".as_ptr(), flags, mask, bytes.as_mut_ptr())
    })?;
    Ok(bytes)
}

/// rustix's `getpgid` does not expect the group 0 of the kernel's own threads.
pub fn is_in_group(process: Pid, leader: Pid) -> bool {
    // SAFETY: the call takes a number.
    unsafe { libc::getpgid(process.as_raw_pid()) == leader.as_raw_pid() }
}

/// Does `work` with no more rights than a program has, even as root.
pub fn without_capabilities<T>(
    work: impl FnOnce() -> rustix::io::Result<T>,
) -> rustix::io::Result<T> {
    let held = capabilities(None)?;
    set_capabilities(None, CapabilitySets { effective: CapabilitySet::empty(), ..held })?;
    let result = work();
    set_capabilities(None, held)?;
    result
}

//! Seccomp's notifications: the kernel holds a program's system call until a listener has seen it.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

/// Installs the filter, and sends its listener to `socket`. Allocates nothing.
///
/// A system that has no listeners installs nothing, and sends nothing.
pub fn send_listener(filter: &[libc::sock_filter], socket: BorrowedFd) -> io::Result<()> {
    /// Since Linux 5.19: a signal does not interrupt a call that the listener has taken up.
    const WAIT_KILLABLE: libc::c_ulong = 1 << 5;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: the kernel only reads the program, which outlives the call.
    let fd = unsafe {
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        libc::syscall(libc::SYS_seccomp, mode, flags | WAIT_KILLABLE, &program)
    };
    if fd < 0 {
        return Ok(());
    }
    // SAFETY: the new descriptor has no other owner.
    let listener = unsafe { OwnedFd::from_raw_fd(fd as libc::c_int) };
    super::socket::send(socket, &[0], &[listener.as_fd()]).map(drop)
}

/// The next call that waits. `None` if its process has died meanwhile.
pub fn next_call(listener: BorrowedFd) -> Option<libc::seccomp_notif> {
    // SAFETY: the struct holds numbers only, and the kernel wants it zeroed.
    let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: the request writes one such struct.
    let result =
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) };
    (result == 0).then_some(call)
}

/// Lets the call go on as if nobody had seen it.
pub fn resume(listener: BorrowedFd, call: &libc::seccomp_notif) {
    let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
    let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
    // SAFETY: the request reads one such struct. It fails only if the process has died.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) };
}

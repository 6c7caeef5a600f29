//! Installs seccomp filters, and listens to one: the kernel then holds a program's system call
//! until the listener has seen it.

use std::ffi::{c_int, c_long, c_ulong};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::sock_filter;

use super::{checked, socket};

/// Puts this thread, and all that it starts, under the filter for good. Allocates nothing.
pub fn install(filter: &[sock_filter]) -> io::Result<()> {
    install_with_flags(filter, 0)?;
    Ok(())
}

/// Installs the filter, and sends its listener to `socket`. Allocates nothing.
///
/// A system that has no listeners installs nothing, and sends nothing.
pub fn install_and_send_listener(filter: &[sock_filter], socket: BorrowedFd) -> io::Result<()> {
    /// Since Linux 5.19: a signal does not interrupt a call that the listener has taken up.
    const WAIT_KILLABLE: c_ulong = 1 << 5;
    rustix::thread::set_no_new_privs(true)?;
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | WAIT_KILLABLE;
    let Ok(fd) = install_with_flags(filter, flags) else { return Ok(()) };
    // SAFETY: the new descriptor has no other owner.
    let listener = unsafe { OwnedFd::from_raw_fd(fd as c_int) };
    socket::send(socket, &[0], &[listener.as_fd()])?;
    Ok(())
}

fn install_with_flags(filter: &[sock_filter], flags: c_ulong) -> io::Result<c_long> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // Without this flag, older kernels slow every filtered program down against Spectre.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the program, which outlives the call.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    })
}

/// The next call that waits. `None` if its process has died meanwhile.
pub fn next_call(listener: BorrowedFd) -> Option<libc::seccomp_notif> {
    // SAFETY: the struct holds numbers only, and the kernel wants it zeroed.
    let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: the request writes one such struct.
    let result =
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) };
    if result == 0 { Some(call) } else { None }
}

/// Lets the call go on as if nobody had seen it.
pub fn resume(listener: BorrowedFd, call: &libc::seccomp_notif) {
    let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
    let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
    // SAFETY: the request reads one such struct, and fails only if the process has died.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) };
}

//! Installs seccomp filters, and listens to one: the kernel then holds a program's system call
//! until the listener has seen it.

use std::ffi::{c_int, c_long, c_ulong};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::sock_filter;
use rustix::fs::OFlags;
use rustix::io::Errno;

use super::{checked, socket};

/// Puts this thread, and all that it starts, under the filter for good. Allocates nothing.
pub fn install(filter: &[sock_filter]) -> io::Result<()> {
    install_with_flags(filter, 0)?;
    Ok(())
}

/// Installs the filter, and sends its listener to `socket`. Allocates nothing.
///
/// Gives false, having installed and sent nothing, if the system has no listeners or this thread is
/// already under a filter that has one.
pub fn install_and_send_listener(filter: &[sock_filter], socket: BorrowedFd) -> io::Result<bool> {
    /// Since Linux 5.19: a signal does not interrupt a call that the listener has taken up.
    const WAIT_KILLABLE: c_ulong = 1 << 5;
    rustix::thread::set_no_new_privs(true)?;
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    let installed = install_with_flags(filter, flags | WAIT_KILLABLE)
        .or_else(|_| install_with_flags(filter, flags));
    let Ok(fd) = installed else { return Ok(false) };
    // SAFETY: the new descriptor has no other owner.
    let listener = unsafe { OwnedFd::from_raw_fd(fd as c_int) };
    socket::send(socket, &[0], &[listener.as_fd()])?;
    Ok(true)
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
    answer(listener, call, Answer::LeaveToKernel);
}

pub enum Answer {
    LeaveToKernel,
    /// The call returns 0.
    Done,
    Fail(Errno),
    /// The call returns a new descriptor of `file`, with the `O_CLOEXEC` of `flags`.
    Descriptor {
        file: OwnedFd,
        flags: OFlags,
    },
}

pub fn answer(listener: BorrowedFd, call: &libc::seccomp_notif, answer: Answer) {
    let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
    match answer {
        Answer::LeaveToKernel => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        Answer::Done => {}
        Answer::Fail(errno) => reply.error = -errno.raw_os_error(),
        Answer::Descriptor { file, flags } => {
            match add_descriptor(listener, call, file.as_fd(), flags) {
                Ok(fd) => reply.val = fd,
                Err(error) => reply.error = -error.raw_os_error().unwrap_or(libc::EIO),
            }
        }
    }
    // SAFETY: the request reads one such struct, and fails only if the process has died.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) };
}

fn add_descriptor(
    listener: BorrowedFd,
    call: &libc::seccomp_notif,
    file: BorrowedFd,
    flags: OFlags,
) -> io::Result<i64> {
    let request = libc::seccomp_notif_addfd {
        id: call.id,
        flags: 0,
        srcfd: file.as_raw_fd() as u32,
        newfd: 0,
        newfd_flags: (flags & OFlags::CLOEXEC).bits(),
    };
    // SAFETY: the request reads one such struct.
    let fd =
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) };
    checked(fd.into())?;
    Ok(fd.into())
}

/// Whether the call still waits, so that its thread's id is still its own.
pub fn is_waiting(listener: BorrowedFd, call: &libc::seccomp_notif) -> bool {
    // SAFETY: the request reads one number.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) == 0 }
}

/// Has caller and listener take turns on one core, which is several times as quick as waking
/// another. Linux before 6.6 ignores the wish.
pub fn wake_on_callers_core(listener: BorrowedFd) {
    const SYNC_WAKE_UP: c_ulong = 1;
    // SAFETY: the request takes a number.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
}

//! Linux's own calls, for the helper. One that confines programs has one thread.

use std::ffi::{CStr, CString, c_char, c_int, c_long, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr::null;

use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::{checked, keyed, landlock};
use crate::sandbox::supervise::caps::Cap;

/// In a filter given to [`spawn`], this stands for the program's own process id.
pub const OWN_PID: u32 = 0x7fff_0e1d;

/// Closes every descriptor but the standard three. Call it before anything is opened.
pub fn close_inherited() -> io::Result<()> {
    let names = std::fs::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<c_int> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: nothing in this process owns a descriptor yet, and the listing's is closed.
        unsafe { rustix::io::close(fd) };
    }
    Ok(())
}

/// Gives every signal its default action, the two that glibc keeps for itself included.
pub fn reset_signal_actions() {
    let default = [0u64; 4];
    for signal in 1..=64 {
        // SAFETY: zeros are a valid action, and the array is as large as the kernel's struct.
        unsafe { libc::syscall(libc::SYS_rt_sigaction, signal, &default, 0usize, 8usize) };
    }
}

pub const ALL_SIGNALS: u64 = u64::MAX;
pub const CHILD_SIGNAL: u64 = 1 << (libc::SIGCHLD - 1);

/// Blocks these signals, and no others.
pub fn block_signals(mask: u64) {
    // SAFETY: the mask is as large as stated.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, libc::SIG_SETMASK, &mask, 0usize, 8usize) };
}

/// A descriptor that can be read when a child has ended. The signal must be blocked.
pub fn child_signals() -> io::Result<OwnedFd> {
    let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
    // SAFETY: the mask is as large as stated, and the new descriptor has no other owner.
    unsafe {
        let fd = checked(libc::syscall(libc::SYS_signalfd4, -1, &CHILD_SIGNAL, 8usize, flags))?;
        Ok(OwnedFd::from_raw_fd(fd as c_int))
    }
}

/// Kills every other process of the PID namespace that this one heads.
pub fn kill_namespace() {
    assert!(process::getpid().is_init(), "this would kill all of the user's processes");
    // This is `kill(-1)`, which fails when no other process is left.
    let _ = process::kill_process_group(Pid::INIT, Signal::KILL);
}

/// As `fork`, with the child in new namespaces. Gives the child to the parent.
pub fn fork_into(namespaces: c_int) -> io::Result<Option<Pid>> {
    let flags = c_long::from(namespaces | libc::SIGCHLD);
    // SAFETY: the helper has one thread, so the copy holds no lock that another would free.
    let pid =
        checked(unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) })?;
    Ok(Pid::from_raw(pid as i32))
}

/// Adds `MOUNT_ATTR_` flags to a mount, and perhaps to all below it.
pub fn restrict_mount(path: &CStr, attributes: u64, recursive: bool) -> io::Result<()> {
    let change = [attributes, 0, 0, 0];
    let flags = libc::AT_SYMLINK_NOFOLLOW | if recursive { libc::AT_RECURSIVE } else { 0 };
    let (call, size) = (libc::SYS_mount_setattr, size_of_val(&change));
    // SAFETY: the path ends in NUL, and the array has the layout of `struct mount_attr`.
    checked(unsafe { libc::syscall(call, libc::AT_FDCWD, path.as_ptr(), flags, &change, size) })
        .map(drop)
}

pub fn install_filter(filter: &[libc::sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // Without this flag, older kernels slow every filtered program down against Spectre.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the program, which outlives the call.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    })
    .map(drop)
}

/// Everything about a program's start, made ready so that the child need not allocate.
pub struct Launch<'a> {
    /// Where the program may be. The first that starts is taken.
    pub candidates: Vec<CString>,
    pub arguments: Vec<CString>,
    /// Each variable as `NAME=value`.
    pub environment: Vec<CString>,
    pub cwd: CString,
    /// None of these is itself 0, 1 or 2.
    pub stdio: [BorrowedFd<'a>; 3],
    pub caps: Vec<Cap>,
    pub is_randomized: bool,
    pub ruleset: Option<BorrowedFd<'a>>,
    /// Outside of namespaces: a filter of its own, which may be empty. The program also loses all
    /// capabilities, and `ruleset` gains its own folder of `/proc`.
    pub filter: Option<Vec<libc::sock_filter>>,
    /// A filter whose listener is sent to this socket.
    pub recorder: Option<(Vec<libc::sock_filter>, BorrowedFd<'a>)>,
}

pub enum Spawned {
    Running(Pid),
    /// `execve` failed with this `errno`.
    Refused(i32),
}

struct Child<'a> {
    launch: Launch<'a>,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    failure: Option<io::Result<i32>>,
}

/// Starts a program in a process group of its own, without copying this process's memory.
pub fn spawn(launch: Launch) -> io::Result<Spawned> {
    extern "C" fn start(child: *mut c_void) -> c_int {
        // SAFETY: the parent sleeps until this process calls `execve` or ends.
        let child = unsafe { &mut *child.cast::<Child>() };
        child.failure = Some(prepare(&mut child.launch).map(|()| execute(child)));
        127
    }

    std::sync::LazyLock::force(&keyed::KEY);
    let mut arguments: Vec<_> = launch.arguments.iter().map(|it| it.as_ptr()).collect();
    let mut environment: Vec<_> =
        launch.environment.iter().map(|variable| variable.as_ptr()).collect();
    arguments.push(null());
    environment.push(null());
    let mut child = Child { launch, arguments, environment, failure: None };
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has an aligned stack of its own and makes system calls only, while
    // this thread, and so `stack` and `child`, wait for it.
    let pid = unsafe {
        libc::clone(start, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut child).cast())
    };
    let pid = Pid::from_raw(checked(pid.into())? as i32).expect("the parent gets the child's id");
    let Some(failure) = child.failure else { return Ok(Spawned::Running(pid)) };
    process::waitpid(Some(pid), WaitOptions::empty())?;
    failure.map(Spawned::Refused)
}

fn prepare(launch: &mut Launch) -> io::Result<()> {
    keyed::start_process_group()?;
    rustix::stdio::dup2_stdin(launch.stdio[0])?;
    rustix::stdio::dup2_stdout(launch.stdio[1])?;
    rustix::stdio::dup2_stderr(launch.stdio[2])?;
    process::chdir(launch.cwd.as_c_str())?;
    if let Some(ruleset) = launch.ruleset {
        if launch.filter.is_some() {
            let flags = OFlags::PATH | OFlags::CLOEXEC;
            let own = rustix::fs::open(c"/proc/self", flags, Mode::empty())?;
            landlock::allow_reading(ruleset, own.as_fd())?;
        }
        landlock::restrict_self(ruleset)?;
    }
    if !launch.is_randomized {
        super::fix_addresses();
    }
    launch.caps.iter().try_for_each(Cap::apply)?;
    if let Some(filter) = &mut launch.filter {
        // Else `execve` offers root its capabilities again, and for that randomizes its addresses.
        // Only root may set this, and nobody else needs it.
        let _ = rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
        let none = CapabilitySet::empty();
        let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
        rustix::thread::set_capabilities(None, sets)?;
        rustix::thread::set_no_new_privs(true)?;
        for instruction in filter.iter_mut().filter(|it| it.k == OWN_PID) {
            instruction.k = process::getpid().as_raw_pid() as u32;
        }
        if !filter.is_empty() {
            install_filter(filter)?;
        }
    }
    if let Some((filter, socket)) = &launch.recorder {
        super::notify::send_listener(filter, *socket)?;
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    block_signals(0);
    Ok(())
}

/// Returns only if no candidate starts, with the most informative `errno`.
fn execute(child: &Child) -> i32 {
    let mut errno = libc::ENOENT;
    for path in &child.launch.candidates {
        // SAFETY: both arrays end in a null pointer, after strings that end in NUL.
        unsafe {
            libc::execve(path.as_ptr(), child.arguments.as_ptr(), child.environment.as_ptr())
        };
        match io::Error::last_os_error().raw_os_error().unwrap_or_default() {
            libc::ENOENT | libc::ENOTDIR => {}
            libc::EACCES => errno = libc::EACCES,
            other => return other,
        }
    }
    errno
}

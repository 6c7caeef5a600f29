//! Starts a program from a helper, as `posix_spawn` would, but confined on the way.
//!
//! Until `execve` the child shares the helper's memory, while the helper sleeps. So the child makes
//! system calls only: it never allocates, locks or panics.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::LazyLock;

use libc::sock_filter;
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::{checked, disable_address_randomization, keyed, landlock, seccomp, signals};
use crate::sandbox::supervise::caps::Cap;

/// In a [`Launch`]'s filters, this value stands for the program's own process id.
pub const OWN_PID: u32 = 0x7fff_0e1d;

const CHILD_STACK_BYTES: usize = 32 << 10;

/// Everything about a program's start, made ready so that the child need not allocate.
pub struct Launch<'a> {
    /// Where the program may be. The first that starts is taken.
    pub candidates: Vec<CString>,
    pub arguments: Vec<CString>,
    /// Each variable as `NAME=value`.
    pub environment: Vec<CString>,
    pub cwd: CString,
    pub streams: Streams<'a>,
    pub caps: Vec<Cap>,
    pub is_randomized: bool,
    pub restrictions: Restrictions<'a>,
    /// The seccomp filter to enter, unless it is empty or the watched one was entered.
    pub filter: Vec<sock_filter>,
    pub watched: Option<Watched<'a>>,
    /// A filter to enter besides either of those, unless it is empty.
    pub shield: Vec<sock_filter>,
}

/// A filter that shows calls to the helper. Its listener is sent to `socket`.
pub struct Watched<'a> {
    pub filter: Vec<sock_filter>,
    pub socket: BorrowedFd<'a>,
}

/// None of these descriptors is itself 0, 1 or 2.
#[derive(Clone, Copy)]
pub struct Streams<'a> {
    pub stdin: BorrowedFd<'a>,
    pub stdout: BorrowedFd<'a>,
    pub stderr: BorrowedFd<'a>,
}

/// What the child enters, besides all that it inherits from the helper.
pub enum Restrictions<'a> {
    None,
    /// The ruleset gains the program's own folder of `/proc`, and the program loses every
    /// capability.
    Partial {
        ruleset: BorrowedFd<'a>,
    },
    Landlock {
        ruleset: BorrowedFd<'a>,
    },
}

pub enum Spawned {
    Running(Pid),
    /// `execve` failed with this `errno`.
    Refused(i32),
}

/// What the helper and the child share.
struct Child<'a> {
    launch: Launch<'a>,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    failure: Option<ChildFailure>,
}

enum ChildFailure {
    Setup(io::Error),
    Execve { errno: i32 },
}

/// Starts a program in a process group of its own, without copying this process's memory.
pub fn spawn(launch: Launch) -> io::Result<Spawned> {
    // The child uses the key, and must not be the one to make it.
    LazyLock::force(&keyed::KEY);
    let argv = null_terminated(&launch.arguments);
    let envp = null_terminated(&launch.environment);
    let mut child = Child { launch, argv, envp, failure: None };

    // `u128` gives the stack its alignment.
    let mut stack = [MaybeUninit::<u128>::uninit(); CHILD_STACK_BYTES / size_of::<u128>()];
    let stack_top = stack.as_mut_ptr_range().end;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has an aligned stack of its own and makes system calls only, while
    // this thread, and so `stack` and `child`, wait for it.
    let result =
        unsafe { libc::clone(child_main, stack_top.cast(), flags, (&raw mut child).cast()) };
    checked(result.into())?;
    let pid = Pid::from_raw(result).expect("the parent gets the child's id");

    let Some(failure) = child.failure else { return Ok(Spawned::Running(pid)) };
    process::waitpid(Some(pid), WaitOptions::empty())?;
    match failure {
        ChildFailure::Setup(error) => Err(error),
        ChildFailure::Execve { errno } => Ok(Spawned::Refused(errno)),
    }
}

fn null_terminated(strings: &[CString]) -> Vec<*const c_char> {
    let mut pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
    pointers.push(std::ptr::null());
    pointers
}

/// Returns only if the program did not start.
extern "C" fn child_main(child: *mut c_void) -> c_int {
    // SAFETY: the parent sleeps until this process calls `execve` or ends.
    let child = unsafe { &mut *child.cast::<Child>() };
    let failure = match set_up(&mut child.launch) {
        Ok(()) => ChildFailure::Execve { errno: execute(child) },
        Err(error) => ChildFailure::Setup(error),
    };
    child.failure = Some(failure);
    127
}

fn set_up(launch: &mut Launch) -> io::Result<()> {
    keyed::start_process_group(None)?;
    rustix::stdio::dup2_stdin(launch.streams.stdin)?;
    rustix::stdio::dup2_stdout(launch.streams.stdout)?;
    rustix::stdio::dup2_stderr(launch.streams.stderr)?;
    process::chdir(launch.cwd.as_c_str())?;
    // Before the caps: the helper may hold more descriptors than a program may open.
    enter_landlock(&launch.restrictions)?;
    if !launch.is_randomized {
        disable_address_randomization();
    }
    for cap in &launch.caps {
        cap.apply()?;
    }
    if matches!(launch.restrictions, Restrictions::Partial { .. }) {
        drop_capabilities()?;
    }
    install_filter(launch)?;
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    signals::block_only(signals::NONE);
    Ok(())
}

fn enter_landlock(restrictions: &Restrictions) -> io::Result<()> {
    match *restrictions {
        Restrictions::Partial { ruleset, .. } => {
            let flags = OFlags::PATH | OFlags::CLOEXEC;
            let own_folder = rustix::fs::open(c"/proc/self", flags, Mode::empty())?;
            landlock::allow_reading(ruleset, own_folder.as_fd())?;
            landlock::restrict_self(ruleset)
        }
        Restrictions::Landlock { ruleset } => landlock::restrict_self(ruleset),
        Restrictions::None => Ok(()),
    }
}

fn drop_capabilities() -> io::Result<()> {
    // Without `NO_ROOT`, `execve` offers root its capabilities again, and for that randomizes its
    // addresses. Only root may set the bit, and nobody else needs it.
    let _ = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
    let none = CapabilitySet::empty();
    thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    Ok(thread::set_no_new_privs(true)?)
}

fn install_filter(launch: &mut Launch) -> io::Result<()> {
    if !launch.shield.is_empty() {
        seccomp::install(with_own_pid(&mut launch.shield))?;
    }
    if let Some(Watched { filter, socket }) = &mut launch.watched
        && seccomp::install_and_send_listener(with_own_pid(filter), *socket)?
    {
        return Ok(());
    }
    if launch.filter.is_empty() {
        return Ok(());
    }
    seccomp::install(with_own_pid(&mut launch.filter))
}

fn with_own_pid(filter: &mut [sock_filter]) -> &[sock_filter] {
    for instruction in filter.iter_mut() {
        if instruction.k == OWN_PID {
            instruction.k = process::getpid().as_raw_pid() as u32;
        }
    }
    filter
}

/// Returns only if no candidate starts, with the most informative `errno`.
fn execute(child: &Child) -> i32 {
    let mut errno = libc::ENOENT;
    for path in &child.launch.candidates {
        // SAFETY: both arrays end in a null pointer, after strings that end in NUL.
        let failure = unsafe { keyed::execve(path, &child.argv, &child.envp) };
        match failure.err().and_then(|error| error.raw_os_error()).unwrap_or_default() {
            libc::ENOENT | libc::ENOTDIR => {}
            libc::EACCES => errno = libc::EACCES,
            other => return other,
        }
    }
    errno
}

//! Records which files a program reads. The kernel shows each call that names a path to a thread
//! of the helper, which notes the path and lets the call go on. It is no means of confinement.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, c_long};
use std::fs::{self, File};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::filter::{ARCHITECTURE, Filter};
use crate::sandbox::outcome::reads::{Found, Lookup, Reads};
use crate::sandbox::sys::{self, notify};

/// A run that names more paths is taken to depend on everything.
const MOST_PATHS: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Look,
    /// With its flags after the path.
    Open,
    Start,
    List,
    Connect,
}

/// Each call, with the argument that holds its path. One that is not the first follows a folder's descriptor.
const CALLS: &[(c_long, Kind, usize)] = &[
    (libc::SYS_openat, Kind::Open, 1),
    (libc::SYS_openat2, Kind::Look, 1),
    (libc::SYS_newfstatat, Kind::Look, 1),
    (libc::SYS_statx, Kind::Look, 1),
    (libc::SYS_faccessat, Kind::Look, 1),
    (libc::SYS_faccessat2, Kind::Look, 1),
    (libc::SYS_readlinkat, Kind::Look, 1),
    (libc::SYS_linkat, Kind::Look, 1),
    (libc::SYS_renameat2, Kind::Look, 1),
    (libc::SYS_chdir, Kind::Look, 0),
    (libc::SYS_execve, Kind::Start, 0),
    (libc::SYS_execveat, Kind::Start, 1),
    (libc::SYS_getdents64, Kind::List, 0),
    (libc::SYS_connect, Kind::Connect, 1),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, Kind::Open, 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, Kind::Look, 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lstat, Kind::Look, 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, Kind::Look, 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_readlink, Kind::Look, 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_getdents, Kind::List, 0),
];

pub fn filter() -> Vec<libc::sock_filter> {
    Filter::notifying(&Vec::from_iter(CALLS.iter().map(|(call, ..)| *call)))
}

/// Serves the listener that arrives on `socket`, until the other end is closed. `None` if the
/// program may have read more than is known.
pub fn record(socket: &UnixStream, scratch: &Path) -> Option<Reads> {
    let listener = sys::socket::receive(socket.as_fd(), &mut [0]).ok()?.1.pop()?;
    let (found, written, made, starting) = Default::default();
    let (mut recorder, mut is_complete) =
        (Recorder { scratch, found, written, made, starting }, true);
    loop {
        let mut watched =
            [PollFd::new(&listener, PollFlags::IN), PollFd::new(socket, PollFlags::IN)];
        retry_on_intr(|| poll(&mut watched, None)).ok()?;
        if !watched[0].revents().contains(PollFlags::IN) {
            break;
        }
        if let Some(call) = notify::next_call(listener.as_fd()) {
            is_complete = is_complete && recorder.note(&call).is_some();
            notify::resume(listener.as_fd(), &call);
        }
    }
    let lookup = |((path, is_listed), found)| Lookup { path, is_listed, found };
    let lookups: Vec<_> = recorder.found.into_iter().map(lookup).collect();
    is_complete.then(|| Reads { lookups, written: recorder.written.into_iter().collect() })
}

struct Recorder<'a> {
    scratch: &'a Path,
    found: HashMap<(PathBuf, bool), Found>,
    written: HashSet<PathBuf>,
    /// The files that hold only what the program wrote.
    made: HashSet<PathBuf>,
    /// The processes whose last call was to start a program.
    starting: HashSet<u32>,
}

impl Recorder<'_> {
    /// `None` if it is not known what the call reads.
    fn note(&mut self, call: &libc::seccomp_notif) -> Option<()> {
        let (process, args) = (Process(call.pid), call.data.args);
        let is_native = Some(call.data.arch) == ARCHITECTURE;
        let known =
            CALLS.iter().find(|(number, ..)| is_native && *number == c_long::from(call.data.nr));
        let &(_, kind, at) = known?;
        // The kernel itself opens the interpreter that a `#!` line names.
        if self.starting.remove(&call.pid) {
            self.look(process.link("exe")?, false)?;
        }
        match kind {
            Kind::List => return self.look(process.folder(args[0] as i32)?, true),
            Kind::Connect => return process.reaches_no_server(args[1]).then_some(()),
            _ => {}
        }
        let name = if args[at] == 0 { PathBuf::new() } else { process.path_at(args[at])? };
        if kind == Kind::Start {
            self.starting.insert(call.pid);
        }
        let path = match at {
            // The call is about a descriptor, which was noted when it was opened.
            _ if name.as_os_str().is_empty() => return Some(()),
            _ if name.is_absolute() => name,
            0 => process.folder(libc::AT_FDCWD)?.join(name),
            _ => process.folder(args[0] as i32)?.join(name),
        };
        let (path, flags) = (path.components().collect::<PathBuf>(), args[at + 1] as i32);
        if kind == Kind::Open && flags & libc::O_ACCMODE != libc::O_RDONLY {
            self.written.insert(path.clone());
            if flags & (libc::O_TRUNC | libc::O_EXCL) != 0 {
                self.made.insert(path.clone());
            }
            if flags & libc::O_ACCMODE == libc::O_WRONLY {
                return Some(());
            }
        }
        self.look(path, false)
    }

    fn look(&mut self, path: PathBuf, is_listed: bool) -> Option<()> {
        let is_machines = ["/proc", "/sys", "/dev"].iter().any(|it| path.starts_with(it))
            && !path.starts_with("/dev/shm");
        if !is_machines && !path.starts_with(self.scratch) && !self.made.contains(&path) {
            self.found
                .entry((path, is_listed))
                .or_insert_with_key(|(it, _)| Found::at(it, is_listed));
        }
        (self.found.len() + self.written.len() <= MOST_PATHS).then_some(())
    }
}

/// One that waits in a system call, by its thread's id.
struct Process(u32);

impl Process {
    fn link(&self, name: &str) -> Option<PathBuf> {
        fs::read_link(format!("/proc/{}/{name}", self.0)).ok()
    }

    fn folder(&self, fd: i32) -> Option<PathBuf> {
        if fd == libc::AT_FDCWD { self.link("cwd") } else { self.link(&format!("fd/{fd}")) }
    }

    /// The C string at this address.
    fn bytes_at(&self, address: u64) -> Option<Vec<u8>> {
        let mut bytes = vec![0; libc::PATH_MAX as usize];
        let memory = File::open(format!("/proc/{}/mem", self.0)).ok()?;
        let length = memory.read_at(&mut bytes, address).ok()?;
        bytes.truncate(memchr::memchr(0, &bytes[..length])?);
        Some(bytes)
    }

    /// `None` also for one that is not UTF-8, which could not be stored.
    fn path_at(&self, address: u64) -> Option<PathBuf> {
        OsStr::from_bytes(&self.bytes_at(address)?).to_str().map(PathBuf::from)
    }

    /// A server, such as a container's daemon, reads files on the program's behalf. The C library's
    /// own look-ups of users do not count.
    fn reaches_no_server(&self, address: u64) -> bool {
        let is_local = self.bytes_at(address).is_some_and(|family| family == [libc::AF_UNIX as u8]);
        let is_systems = |path: PathBuf| {
            ["/var/run/nscd", "/run/nscd", "/run/systemd"].iter().any(|it| path.starts_with(it))
        };
        is_local && self.path_at(address + 2).is_some_and(is_systems)
    }
}

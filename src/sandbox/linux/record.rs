//! Records which files a program reads. The kernel shows each call that names a path to a thread
//! of the helper, which notes the path and lets the call go on. This is no means of confinement.

use std::collections::{HashMap, HashSet};
use std::ffi::c_long;
use std::fs::{self, File};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use self::PathArgument::{AfterFolder, Plain};
use super::bpf::{ARCHITECTURE, Assembler, When};
use crate::sandbox::outcome::reads::{Lookup, PathContent, Reads, Usage};
use crate::sandbox::sys::{seccomp, socket};

/// A run that names more paths is taken to depend on everything.
const MOST_PATHS: usize = 100_000;

/// Where the C library connects to look up users, which does not count as reaching a server.
const NAME_SERVICE_FOLDERS: [&str; 3] = ["/var/run/nscd", "/run/nscd", "/run/systemd"];

/// What a watched system call does.
#[derive(Clone, Copy)]
enum Action {
    Look(PathArgument),
    /// The flags follow the path.
    Open(PathArgument),
    Execute(PathArgument),
    /// Makes a folder, which fails if something is there already.
    Make(PathArgument),
    /// Gives the first path's file the second path as a name.
    Rename(PathArgument, PathArgument),
    /// The first argument is the folder's descriptor.
    List,
    /// The second argument is the address.
    Connect,
}

/// Which of a call's arguments holds a path, counted from 0.
#[derive(Clone, Copy)]
enum PathArgument {
    /// A relative path starts from the current folder.
    Plain(usize),
    /// A relative path starts from the folder whose descriptor is the argument before.
    AfterFolder(usize),
}

impl PathArgument {
    fn index(self) -> usize {
        match self {
            Plain(index) | AfterFolder(index) => index,
        }
    }
}

const WATCHED_CALLS: &[(c_long, Action)] = &[
    (libc::SYS_openat, Action::Open(AfterFolder(1))),
    (libc::SYS_openat2, Action::Look(AfterFolder(1))),
    (libc::SYS_newfstatat, Action::Look(AfterFolder(1))),
    (libc::SYS_statx, Action::Look(AfterFolder(1))),
    (libc::SYS_faccessat, Action::Look(AfterFolder(1))),
    (libc::SYS_faccessat2, Action::Look(AfterFolder(1))),
    (libc::SYS_readlinkat, Action::Look(AfterFolder(1))),
    (libc::SYS_unlinkat, Action::Look(AfterFolder(1))),
    (libc::SYS_fchmodat, Action::Look(AfterFolder(1))),
    (libc::SYS_utimensat, Action::Look(AfterFolder(1))),
    (libc::SYS_chdir, Action::Look(Plain(0))),
    (libc::SYS_truncate, Action::Look(Plain(0))),
    (libc::SYS_mkdirat, Action::Make(AfterFolder(1))),
    (libc::SYS_symlinkat, Action::Look(AfterFolder(2))),
    (libc::SYS_linkat, Action::Rename(AfterFolder(1), AfterFolder(3))),
    (libc::SYS_renameat2, Action::Rename(AfterFolder(1), AfterFolder(3))),
    (libc::SYS_execve, Action::Execute(Plain(0))),
    (libc::SYS_execveat, Action::Execute(AfterFolder(1))),
    (libc::SYS_getdents64, Action::List),
    (libc::SYS_connect, Action::Connect),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, Action::Open(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, Action::Look(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lstat, Action::Look(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, Action::Look(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_readlink, Action::Look(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_unlink, Action::Look(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_rmdir, Action::Look(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chmod, Action::Look(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_mkdir, Action::Make(Plain(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_symlink, Action::Look(Plain(1))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_link, Action::Rename(Plain(0), Plain(1))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_rename, Action::Rename(Plain(0), Plain(1))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_renameat, Action::Rename(AfterFolder(1), AfterFolder(3))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_getdents, Action::List),
];

/// The seccomp filter that shows a program's calls to [`record`].
pub fn filter() -> Vec<libc::sock_filter> {
    let mut filter = Assembler::notifying_of_foreign_calls();
    // io_uring opens files without a system call. Programs do without it where there is none.
    filter.refuse(&[libc::SYS_io_uring_setup], When::Always, libc::ENOSYS);
    for &(number, _) in WATCHED_CALLS {
        filter.notify_of(number);
    }
    filter.finish()
}

/// Serves the listener that arrives on `socket`, until the other end is closed. `None` if the
/// program may have read more than is known.
pub fn record(socket: &UnixStream, scratch: &Path) -> Option<Reads> {
    let (_, mut fds) = socket::receive(socket.as_fd(), &mut [0]).ok()?;
    let listener = fds.pop()?;
    let mut recorder = Recorder { scratch: scratch.to_owned(), ..Recorder::default() };
    let mut is_complete = true;
    loop {
        let mut watched =
            [PollFd::new(&listener, PollFlags::IN), PollFd::new(socket, PollFlags::IN)];
        retry_on_intr(|| poll(&mut watched, None)).ok()?;
        let [calls, _] = watched;
        if !calls.revents().contains(PollFlags::IN) {
            break;
        }
        if let Some(call) = seccomp::next_call(listener.as_fd()) {
            if is_complete && recorder.note(&call).is_err() {
                is_complete = false;
            }
            seccomp::resume(listener.as_fd(), &call);
        }
    }
    if is_complete { Some(recorder.into_reads()) } else { None }
}

/// What a call reads cannot be told.
struct Unknown;

#[derive(Default)]
struct Recorder {
    scratch: PathBuf,
    found: HashMap<Asked, PathContent>,
    written: HashSet<PathBuf>,
    /// The files and folders that hold only what the program wrote.
    created: HashSet<PathBuf>,
    /// What lay at each path before the program added to it, which matters if it reads that later.
    before_adding: HashMap<PathBuf, PathContent>,
    /// The threads whose last call was to start a program.
    executing: HashSet<u32>,
}

#[derive(PartialEq, Eq, Hash)]
struct Asked {
    path: PathBuf,
    usage: Usage,
}

impl Recorder {
    fn note(&mut self, call: &libc::seccomp_notif) -> Result<(), Unknown> {
        let action = action_of(&call.data)?;
        let caller = Caller { thread: call.pid, arguments: call.data.args };
        // The kernel itself opens the interpreter that a `#!` line names.
        if self.executing.remove(&caller.thread) {
            self.note_lookup(caller.link("exe")?, Usage::Read)?;
        }
        match action {
            Action::Look(argument) => self.note_argument(&caller, argument, Usage::Read),
            Action::Execute(argument) => {
                self.executing.insert(caller.thread);
                self.note_argument(&caller, argument, Usage::Read)
            }
            Action::Open(argument) => self.note_open(&caller, argument),
            Action::Make(argument) => self.note_making(&caller, argument),
            Action::Rename(from, to) => {
                self.note_argument(&caller, from, Usage::Read)?;
                self.note_argument(&caller, to, Usage::Write)
            }
            Action::List => self.note_lookup(caller.descriptor(0)?, Usage::List),
            // A server, such as a container's daemon, reads files on the program's behalf.
            Action::Connect if caller.connects_to_name_service() => Ok(()),
            Action::Connect => Err(Unknown),
        }
    }

    fn note_argument(
        &mut self,
        caller: &Caller,
        argument: PathArgument,
        usage: Usage,
    ) -> Result<(), Unknown> {
        match caller.path(argument)? {
            Some(path) => self.note_lookup(path, usage),
            None => Ok(()),
        }
    }

    fn note_making(&mut self, caller: &Caller, argument: PathArgument) -> Result<(), Unknown> {
        let Some(path) = caller.path(argument)? else { return Ok(()) };
        self.note_lookup(path.clone(), Usage::Read)?;
        self.note_lookup(path.clone(), Usage::Write)?;
        if !path.exists() {
            self.created.insert(path);
        }
        Ok(())
    }

    fn note_open(&mut self, caller: &Caller, argument: PathArgument) -> Result<(), Unknown> {
        let Some(path) = caller.path(argument)? else { return Ok(()) };
        let flags = caller.arguments[argument.index() + 1] as i32;
        let has_flag = |flag| flags & flag != 0;
        let access = flags & libc::O_ACCMODE;
        let is_refused = has_flag(libc::O_EXCL) && path.exists();
        if access == libc::O_RDONLY || is_refused {
            return self.note_lookup(path, Usage::Read);
        }
        self.note_lookup(path.clone(), Usage::Write)?;

        let needs_presence_or_absence = !has_flag(libc::O_CREAT) || has_flag(libc::O_EXCL);
        let reads_old_content = access == libc::O_RDWR && !has_flag(libc::O_TRUNC);
        if needs_presence_or_absence || reads_old_content {
            self.note_lookup(path.clone(), Usage::Read)?;
        }
        if has_flag(libc::O_EXCL | libc::O_TRUNC) {
            self.created.insert(path);
        } else {
            let now = |path: &PathBuf| PathContent::at(path, Usage::Read);
            self.before_adding.entry(path).or_insert_with_key(now);
        }
        Ok(())
    }

    fn note_lookup(&mut self, path: PathBuf, usage: Usage) -> Result<(), Unknown> {
        if usage == Usage::Write {
            self.written.insert(path.clone());
        }
        let is_own = path.starts_with(&self.scratch)
            || path.ancestors().any(|above| self.created.contains(above));
        if !is_own && !is_kernel_file(&path) {
            self.found.entry(Asked { path, usage }).or_insert_with_key(|asked| {
                match self.before_adding.get(&asked.path) {
                    Some(&earlier) if usage == Usage::Read => earlier,
                    _ => PathContent::at(&asked.path, usage),
                }
            });
        }
        if self.found.len() + self.written.len() > MOST_PATHS {
            return Err(Unknown);
        }
        Ok(())
    }

    fn into_reads(self) -> Reads {
        let mut lookups = Vec::new();
        for (Asked { path, usage }, found) in self.found {
            lookups.push(Lookup { path, usage, found });
        }
        Reads { lookups, written: self.written.into_iter().collect() }
    }
}

fn action_of(call: &libc::seccomp_data) -> Result<Action, Unknown> {
    if Some(call.arch) != ARCHITECTURE {
        return Err(Unknown);
    }
    let watched = WATCHED_CALLS.iter().find(|(number, _)| *number == c_long::from(call.nr));
    watched.map(|&(_, action)| action).ok_or(Unknown)
}

fn is_kernel_file(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"].iter().any(|folder| path.starts_with(folder))
        && !path.starts_with("/dev/shm")
}

/// A thread that waits in a system call.
struct Caller {
    thread: u32,
    arguments: [u64; 6],
}

impl Caller {
    /// The absolute path that the call names. `None` if the call is about a descriptor, which was
    /// noted when it was opened.
    fn path(&self, argument: PathArgument) -> Result<Option<PathBuf>, Unknown> {
        let address = self.arguments[argument.index()];
        if address == 0 {
            return Ok(None);
        }
        let name = self.path_at(address)?;
        if name.as_os_str().is_empty() {
            return Ok(None);
        }
        let path = match argument {
            _ if name.is_absolute() => name,
            Plain(_) => self.link("cwd")?.join(name),
            AfterFolder(index) => self.descriptor(index - 1)?.join(name),
        };
        // Without `.` and doubled slashes.
        Ok(Some(path.components().collect()))
    }

    /// The path of the descriptor in this argument.
    fn descriptor(&self, index: usize) -> Result<PathBuf, Unknown> {
        match self.arguments[index] as i32 {
            libc::AT_FDCWD => self.link("cwd"),
            fd => self.link(&format!("fd/{fd}")),
        }
    }

    fn connects_to_name_service(&self) -> bool {
        // A `sockaddr_un` is two bytes for the family, and then the path.
        let address = self.arguments[1];
        let is_local =
            self.c_string_at(address).is_some_and(|family| family == [libc::AF_UNIX as u8]);
        if !is_local {
            return false;
        }
        let Ok(path) = self.path_at(address + 2) else { return false };
        NAME_SERVICE_FOLDERS.iter().any(|folder| path.starts_with(folder))
    }

    fn link(&self, name: &str) -> Result<PathBuf, Unknown> {
        fs::read_link(format!("/proc/{}/{name}", self.thread)).map_err(|_| Unknown)
    }

    /// A path that is not UTF-8 is unknown too, since it could not be stored.
    fn path_at(&self, address: u64) -> Result<PathBuf, Unknown> {
        let bytes = self.c_string_at(address).ok_or(Unknown)?;
        String::from_utf8(bytes).map(PathBuf::from).map_err(|_| Unknown)
    }

    fn c_string_at(&self, address: u64) -> Option<Vec<u8>> {
        let mut bytes = vec![0; libc::PATH_MAX as usize];
        let memory = File::open(format!("/proc/{}/mem", self.thread)).ok()?;
        let length = memory.read_at(&mut bytes, address).ok()?;
        bytes.truncate(memchr::memchr(0, &bytes[..length])?);
        Some(bytes)
    }
}

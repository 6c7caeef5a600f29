//! A thread that waits in a system call: its arguments, its memory and its descriptors.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::{BorrowedFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, ResolveFlags};
use rustix::io::{Errno, Result};

use crate::sandbox::sys::{linux, seccomp};
use crate::support::files::name_of;

pub struct Caller<'a> {
    listener: BorrowedFd<'a>,
    call: &'a libc::seccomp_notif,
    is_closed: Cell<bool>,
}

impl<'a> Caller<'a> {
    pub fn new(listener: BorrowedFd<'a>, call: &'a libc::seccomp_notif) -> Self {
        Self { listener, call, is_closed: Cell::new(false) }
    }

    pub fn arguments(&self) -> [u64; 6] {
        self.call.data.args
    }

    pub fn thread(&self) -> u32 {
        self.call.pid
    }

    /// The id of the thread's process.
    pub fn process(&self) -> Option<u32> {
        field(&fs::read_to_string(self.in_proc("status")).ok()?, "Tgid:")?.parse().ok()
    }

    /// The file name of its process's program. Empty if the thread has gone.
    pub fn executable_name(&self) -> String {
        fs::read_link(self.in_proc("exe")).map(|path| name_of(&path)).unwrap_or_default()
    }

    /// The largest resident size of its process, since that started its program.
    pub fn peak_memory_kib(&self) -> Option<u64> {
        let status = fs::read_to_string(self.in_proc("status")).ok()?;
        field(&status, "VmHWM:")?.strip_suffix(" kB")?.parse().ok()
    }

    /// Does `work` with the caller's umask in place of the helper's.
    pub fn with_umask<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let status = fs::read_to_string(self.in_proc("status")).unwrap_or_default();
        let bits = field(&status, "Umask:").and_then(|octal| u32::from_str_radix(octal, 8).ok());
        let own = rustix::process::umask(Mode::from_bits_truncate(bits.ok_or(Errno::SRCH)?));
        let result = work();
        rustix::process::umask(own);
        result
    }

    /// Does `work` with the caller's current folder in place of the helper's.
    pub fn in_current_folder<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let own =
            rustix::fs::open("/proc/self/cwd", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        rustix::process::fchdir(self.descriptor(libc::AT_FDCWD)?)?;
        let result = work();
        // This fails only for a folder that is closed to the helper, and so of no use to it.
        let _ = rustix::process::fchdir(own);
        result
    }

    /// Whether the machine kept the helper from the caller's memory, as Yama can.
    pub fn is_closed_to_helper(&self) -> bool {
        self.is_closed.get()
    }

    /// Fails if the thread has gone, since its id may have passed to another process. Call it after
    /// opening anything by that id.
    fn confirm(&self) -> Result<()> {
        if seccomp::is_waiting(self.listener, self.call) { Ok(()) } else { Err(Errno::SRCH) }
    }

    /// Gives how many bytes could be read, which is fewer where the caller's memory ends.
    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<usize> {
        let result = linux::read_memory(self.thread(), address, bytes);
        let result = result.map_err(|error| errno_of(&error));
        if matches!(result, Err(Errno::PERM | Errno::NOSYS)) {
            self.is_closed.set(true);
        }
        result
    }

    pub fn bytes_at(&self, address: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        if self.read(address, &mut bytes)? < length {
            return Err(Errno::FAULT);
        }
        Ok(bytes)
    }

    /// `count` 64-bit numbers, as a `timespec` and its like hold.
    pub fn numbers_at(&self, address: u64, count: usize) -> Result<Vec<i64>> {
        let bytes = self.bytes_at(address, count * size_of::<i64>())?;
        Ok(bytes.as_chunks().0.iter().copied().map(i64::from_ne_bytes).collect())
    }

    pub fn path_at(&self, address: u64) -> Result<PathBuf> {
        /// Most paths are shorter, and each page that is read must be pinned.
        const FIRST_READ: usize = 256;
        for size in [FIRST_READ, libc::PATH_MAX as usize] {
            let mut bytes = vec![0; size];
            let length = self.read(address, &mut bytes)?;
            if let Some(end) = memchr::memchr(0, &bytes[..length]) {
                bytes.truncate(end);
                return Ok(OsString::from_vec(bytes).into());
            }
        }
        Err(Errno::NAMETOOLONG)
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        let memory = File::options().write(true).open(self.in_proc("mem"));
        let memory = memory.map_err(|error| errno_of(&error))?;
        self.confirm()?;
        memory.write_all_at(bytes, address).map_err(|_| Errno::FAULT)
    }

    /// `path` as an absolute one, where a relative path starts from the descriptor `folder`.
    pub fn absolute(&self, folder: RawFd, path: &Path) -> Result<PathBuf> {
        if path.is_absolute() {
            return Ok(path.to_owned());
        }
        let start = fs::read_link(self.link_to(folder)).map_err(|_| Errno::BADF)?;
        Ok(start.join(path))
    }

    /// The file behind one of the caller's descriptors, or its current folder for `AT_FDCWD`.
    pub fn descriptor(&self, fd: RawFd) -> Result<OwnedFd> {
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        let file = rustix::fs::open(self.link_to(fd), flags, Mode::empty());
        self.confirm()?;
        file.map_err(|_| Errno::BADF)
    }

    /// What `path` leads to for the caller, as a descriptor that can neither read nor write.
    /// `flags` may hold `O_NOFOLLOW`.
    pub fn resolve(&self, folder: RawFd, path: &Path, flags: OFlags) -> Result<OwnedFd> {
        if let Some(fd) = named_descriptor(path) {
            return self.descriptor(fd);
        }
        let start = self.descriptor(if path.is_absolute() { libc::AT_FDCWD } else { folder })?;
        let flags = flags | OFlags::PATH | OFlags::CLOEXEC;
        // For the helper, a link such as `/proc/self/cwd` would lead to its own files.
        rustix::fs::openat2(start, path, flags, Mode::empty(), ResolveFlags::NO_MAGICLINKS)
    }

    pub fn has_descriptor(&self, fd: RawFd) -> bool {
        self.link_to(fd).is_symlink()
    }

    fn link_to(&self, fd: RawFd) -> PathBuf {
        match fd {
            libc::AT_FDCWD => self.in_proc("cwd"),
            fd => self.in_proc(&format!("fd/{fd}")),
        }
    }

    fn in_proc(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.thread()).into()
    }
}

/// The number in a path such as `/proc/self/fd/3`, by which C libraries change a file's mode.
fn named_descriptor(path: &Path) -> Option<RawFd> {
    let folders = ["/proc/self/fd", "/proc/thread-self/fd", "/dev/fd"];
    let number = folders.iter().find_map(|folder| path.strip_prefix(folder).ok())?;
    number.to_str()?.parse().ok()
}

fn field<'t>(text: &'t str, label: &str) -> Option<&'t str> {
    text.lines().find_map(|line| line.strip_prefix(label)).map(str::trim)
}

pub fn errno_of(error: &std::io::Error) -> Errno {
    Errno::from_io_error(error).unwrap_or(Errno::IO)
}

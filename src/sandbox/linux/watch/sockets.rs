//! Gives a program Unix stream sockets among its own processes, and notes any other use of a socket.
//!
//! The helper makes each socket itself. A program that asks for an Internet socket gets such a one
//! too, which reaches nothing: runtimes open one as they start, only to see whether they can.
//!
//! To bind or connect, the helper does so with a new socket, and puts that in the old one's place.
//! So it needs none of the program's descriptors, and no other thread can make it wait.

use std::ffi::{OsStr, c_long};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::{SYS_bind, SYS_connect, SYS_sendto, SYS_setsockopt, SYS_socket};
use rustix::fs::OFlags;
use rustix::io::{Errno, Result};
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::caller::{Caller, errno_of};
use super::places::{Place, path_of_descriptor};
use super::refusals::Refusals;
use super::run::Run;
use crate::model::{Isolation, Refusal};
use crate::sandbox::linux::bpf::{Assembler, When, argument};
use crate::sandbox::sys::seccomp::Answer;
use crate::sandbox::sys::{landlock, linux};

pub const CALLS: [c_long; 5] = [SYS_socket, SYS_bind, SYS_connect, SYS_sendto, SYS_setsockopt];

/// Where C libraries ask for users and hosts, before they read the files in `/etc`.
const SERVICE_FOLDERS: [&str; 3] = ["/run", "/var/run", "/var/lib"];
const SOCK_TYPE_MASK: i32 = 0xf;

pub fn add_to_filter(filter: &mut Assembler) {
    filter.notify(&[SYS_socket, SYS_bind, SYS_connect], When::Always);
    // The last argument is the length of an address.
    filter.notify(&[SYS_sendto], argument(5).is_none_of(&[0]));
    filter.notify(&[SYS_setsockopt], argument(1).is_none_of(&[libc::SOL_SOCKET as u32]));
}

pub fn answer(
    number: c_long,
    caller: &Caller,
    run: &Run,
    refusals: &mut Refusals,
) -> Result<Answer> {
    let [first, second, third, ..] = caller.arguments();
    let answer = if number == SYS_socket {
        open(first as i32, second as i32)
    } else if number == SYS_bind || number == SYS_connect {
        let address = Address::read(caller, second, third as usize)?;
        let socket = Socket { fd: first as RawFd, caller, run };
        if number == SYS_bind { socket.bind(&address) } else { socket.connect(&address) }
    } else {
        Ok(None)
    };
    answer?.ok_or_else(|| {
        refusals.note(Refusal::Network);
        Errno::ACCESS
    })
}

/// In this file, `Ok(None)` is a refusal that is worth a note.
fn open(family: i32, kind: i32) -> Result<Option<Answer>> {
    match family {
        libc::AF_UNIX if kind & SOCK_TYPE_MASK == libc::SOCK_STREAM => {}
        libc::AF_INET | libc::AF_INET6 => {}
        // C libraries ask for the machine's addresses, and do without them.
        libc::AF_NETLINK => return Err(Errno::ACCESS),
        _ => return Ok(None),
    }
    let flags = OFlags::from_bits_retain(kind as u32);
    Ok(Some(Answer::Descriptor { file: with_flags(new_socket()?, flags)?, flags, replaces: None }))
}

enum Address {
    Path(PathBuf),
    /// A name outside the file system, which the whole network namespace shares.
    Abstract(Vec<u8>),
    NotUnix,
}

impl Address {
    fn read(caller: &Caller, address: u64, length: usize) -> Result<Self> {
        let bytes = caller.bytes_at(address, length.min(size_of::<libc::sockaddr_un>()))?;
        let (family, name) = bytes.split_first_chunk().ok_or(Errno::INVAL)?;
        if i32::from(u16::from_ne_bytes(*family)) != libc::AF_UNIX {
            return Ok(Self::NotUnix);
        }
        Ok(match memchr::memchr(0, name).unwrap_or(name.len()) {
            0 => Self::Abstract(name.get(1..).unwrap_or_default().to_vec()),
            end => Self::Path(OsStr::from_bytes(&name[..end]).into()),
        })
    }
}

/// One of the caller's sockets.
struct Socket<'a> {
    fd: RawFd,
    caller: &'a Caller<'a>,
    run: &'a Run<'a>,
}

impl Socket<'_> {
    fn bind(&self, address: &Address) -> Result<Option<Answer>> {
        if matches!(address, Address::NotUnix) {
            return Ok(None);
        }
        // Under `full`, any name that the kernel grants is in the run's own folders or namespace.
        let Some(landlock) = self.run.landlock else { return Ok(Some(Answer::LeaveToKernel)) };
        let Address::Path(path) = address else { return Ok(None) };
        let path = self.caller.absolute(libc::AT_FDCWD, path)?;
        let path = match self.run.places.of(&path) {
            Place::Own => path,
            Place::StandIn(place) => place.real_path(),
            Place::Shown | Place::Outside => return Ok(None),
        };
        let Ok(address) = SocketAddrUnix::new(path) else { return Ok(None) };
        let socket = new_socket()?;
        bind_under_rules(socket.as_fd(), &address, landlock.ruleset)?;
        self.replace_by(socket)
    }

    fn connect(&self, address: &Address) -> Result<Option<Answer>> {
        let socket = new_socket()?;
        let connected = match address {
            Address::Abstract(name) if self.run.level() == Isolation::Full => {
                net::connect(&socket, &SocketAddrUnix::new_abstract_name(name)?)
            }
            Address::Path(path) => {
                let Some(file) = self.own_file(path)? else { return Ok(None) };
                net::connect(&socket, &SocketAddrUnix::new(path_of_descriptor(file.as_fd()))?)
            }
            Address::Abstract(_) | Address::NotUnix => return Ok(None),
        };
        // The listener's queue is full, and by hand the call would have waited.
        if connected == Err(Errno::AGAIN) {
            return Ok(None);
        }
        connected?;
        self.replace_by(socket)
    }

    /// `None` if `path` leads out of the program's own folders.
    fn own_file(&self, path: &Path) -> Result<Option<OwnedFd>> {
        if SERVICE_FOLDERS.iter().any(|folder| path.starts_with(folder))
            && matches!(self.run.places.of(path), Place::Outside)
        {
            return Err(Errno::NOENT);
        }
        let file = match self.run.places.of(&self.caller.absolute(libc::AT_FDCWD, path)?) {
            Place::Own => self.caller.resolve(libc::AT_FDCWD, path, OFlags::empty())?,
            Place::StandIn(place) => place.open(OFlags::PATH, rustix::fs::Mode::empty())?,
            Place::Shown | Place::Outside => return Ok(None),
        };
        Ok(if self.run.places.hold(file.as_fd()) { Some(file) } else { None })
    }

    fn replace_by(&self, socket: OwnedFd) -> Result<Option<Answer>> {
        let flags = self.caller.flags_of(self.fd)?;
        let file = with_flags(socket, flags)?;
        Ok(Some(Answer::Descriptor { file, flags, replaces: Some(self.fd) }))
    }
}

/// A socket remembers the path that it was bound by, and programs pass that on. So the helper
/// cannot bind through a descriptor, and has a thread do it that is confined as the program is.
fn bind_under_rules(
    socket: BorrowedFd,
    address: &SocketAddrUnix,
    ruleset: BorrowedFd,
) -> Result<()> {
    let bind = || {
        landlock::restrict_self(ruleset).map_err(|error| errno_of(&error))?;
        linux::without_capabilities(|| net::bind(socket, address))
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, bind);
        thread.map_err(|error| errno_of(&error))?.join().unwrap_or(Err(Errno::IO))
    })
}

fn new_socket() -> Result<OwnedFd> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    net::socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)
}

fn with_flags(socket: OwnedFd, flags: OFlags) -> Result<OwnedFd> {
    rustix::io::ioctl_fionbio(&socket, flags.contains(OFlags::NONBLOCK))?;
    Ok(socket)
}

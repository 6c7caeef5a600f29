//! Gives a program Unix stream sockets among its own processes, and notes any other use of a socket.
//!
//! The helper makes each socket itself. A program that asks for an Internet socket gets such a one
//! too, which reaches nothing: runtimes open one as they start, only to see whether they can.
//!
//! The helper keeps a descriptor of each socket until that listens or is connected. So it can bind
//! or connect the very socket that the program holds, to its own copy of the address.

use std::collections::{HashMap, VecDeque};
use std::ffi::{OsStr, c_long};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use libc::{
    SYS_bind, SYS_connect, SYS_getsockname, SYS_listen, SYS_sendto, SYS_setsockopt, SYS_socket,
};
use rustix::fs::{Mode, OFlags, fstat};
use rustix::io::{Errno, Result};
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::caller::{Caller, errno_of};
use super::places::{Place, path_of_descriptor};
use super::refusals::Refusals;
use super::run::Run;
use crate::model::{Isolation, Refusal};
use crate::sandbox::linux::bpf::{Assembler, When, argument};
use crate::sandbox::sys::seccomp::Answer;
use crate::sandbox::sys::{landlock, linux, signals};

pub const CALLS: [c_long; 7] =
    [SYS_socket, SYS_bind, SYS_listen, SYS_connect, SYS_getsockname, SYS_sendto, SYS_setsockopt];

/// Where C libraries ask for users and hosts, before they read the files in `/etc`.
const SERVICE_FOLDERS: [&str; 3] = ["/run", "/var/run", "/var/lib"];
const SOCK_TYPE_MASK: i32 = 0xf;
/// The helper does not see a program close a socket that it never used, so it drops the oldest.
const MOST_KEPT: usize = 256;
/// For how long the helper waits for room in a listener's queue.
const LONGEST_CONNECT: Duration = Duration::from_millis(20);

pub fn add_to_filter(filter: &mut Assembler, level: Isolation) {
    if level == Isolation::Partial {
        filter.notify(&[SYS_getsockname], When::Always);
    }
    filter.notify(&[SYS_socket, SYS_bind, SYS_listen, SYS_connect], When::Always);
    // The last argument is the length of an address.
    filter.notify(&[SYS_sendto], argument(5).is_none_of(&[0]));
    filter.notify(&[SYS_setsockopt], argument(1).is_none_of(&[libc::SOL_SOCKET as u32]));
}

/// In the methods of this type, `Ok(None)` is a refusal that is worth a note.
#[derive(Default)]
pub struct Sockets {
    /// Those that neither listen nor are connected, the oldest first.
    kept: VecDeque<KeptSocket>,
    /// By its inode, the path that the program gave to a socket which was bound in a stand-in.
    given_paths: HashMap<u64, PathBuf>,
}

struct KeptSocket {
    socket: OwnedFd,
    inode: u64,
}

impl Sockets {
    pub fn answer(
        &mut self,
        number: c_long,
        caller: &Caller,
        run: &Run,
        refusals: &mut Refusals,
    ) -> Result<Answer> {
        let [first, second, third, ..] = caller.arguments();
        let answer = if number == SYS_socket {
            self.open(first as i32, second as i32)?
        } else if number == SYS_listen {
            self.forget(inode_of(caller, first as RawFd)?);
            Some(Answer::LeaveToKernel)
        } else if number == SYS_getsockname {
            match self.given_paths.get(&inode_of(caller, first as RawFd)?) {
                Some(path) => Some(write_address(path, caller, second, third)?),
                None => Some(Answer::LeaveToKernel),
            }
        } else if number == SYS_bind || number == SYS_connect {
            let inode = inode_of(caller, first as RawFd)?;
            let address = Address::read(caller, second, third as usize)?;
            if number == SYS_bind {
                self.bind(inode, &address, caller, run)?
            } else {
                self.connect(inode, &address, caller, run)?
            }
        } else {
            None
        };
        answer.ok_or_else(|| {
            refusals.note(Refusal::Network);
            Errno::ACCESS
        })
    }

    fn open(&mut self, family: i32, kind: i32) -> Result<Option<Answer>> {
        match family {
            libc::AF_UNIX if kind & SOCK_TYPE_MASK == libc::SOCK_STREAM => {}
            libc::AF_INET | libc::AF_INET6 => {}
            // C libraries ask for the machine's addresses, and do without them.
            libc::AF_NETLINK => return Err(Errno::ACCESS),
            _ => return Ok(None),
        }
        let flags = OFlags::from_bits_retain(kind as u32);
        let socket =
            net::socket_with(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
        rustix::io::ioctl_fionbio(&socket, flags.contains(OFlags::NONBLOCK))?;
        let file = socket.try_clone().map_err(|error| errno_of(&error))?;
        if self.kept.len() == MOST_KEPT {
            self.kept.pop_front();
        }
        self.kept.push_back(KeptSocket { inode: fstat(&socket)?.st_ino, socket });
        Ok(Some(Answer::Descriptor { file, flags }))
    }

    fn bind(
        &mut self,
        inode: u64,
        address: &Address,
        caller: &Caller,
        run: &Run,
    ) -> Result<Option<Answer>> {
        if matches!(address, Address::NotUnix) {
            return Ok(None);
        }
        // Under `full`, any name that the kernel grants is in the run's own folders or namespace.
        let Some(landlock) = run.landlock else { return Ok(Some(Answer::LeaveToKernel)) };
        let Address::Path(path) = address else { return Ok(None) };
        let real_path = match run.places.of(&caller.absolute(libc::AT_FDCWD, path)?) {
            Place::Own => path.clone(),
            Place::StandIn(place) => place.real_path(),
            Place::Shown | Place::Outside => return Ok(None),
        };
        let Ok(address) = SocketAddrUnix::new(&real_path) else { return Ok(None) };
        let Some(socket) = self.find(inode) else { return Ok(None) };
        let bind = || caller.with_umask(|| bind_under_rules(socket, &address, landlock.ruleset));
        caller.in_current_folder(bind)?;
        if real_path != *path && self.given_paths.len() < MOST_KEPT {
            self.given_paths.insert(inode, path.clone());
        }
        Ok(Some(Answer::Done))
    }

    fn connect(
        &mut self,
        inode: u64,
        address: &Address,
        caller: &Caller,
        run: &Run,
    ) -> Result<Option<Answer>> {
        let listeners_file;
        let address = match address {
            Address::Abstract(name) if run.level() == Isolation::Full => {
                SocketAddrUnix::new_abstract_name(name)?
            }
            Address::Path(path) => {
                let Some(file) = own_file(path, caller, run)? else { return Ok(None) };
                listeners_file = file;
                SocketAddrUnix::new(path_of_descriptor(listeners_file.as_fd()))?
            }
            Address::Abstract(_) | Address::NotUnix => return Ok(None),
        };
        let Some(socket) = self.find(inode) else { return Ok(None) };
        // The program decides whether its socket blocks, and must not keep the helper from its clock.
        match signals::interrupt_after(LONGEST_CONNECT, || net::connect(socket, &address)) {
            Err(Errno::INTR) => return Ok(None),
            connected => connected?,
        }
        self.forget(inode);
        Ok(Some(Answer::Done))
    }

    fn find(&self, inode: u64) -> Option<BorrowedFd<'_>> {
        self.kept.iter().find(|kept| kept.inode == inode).map(|kept| kept.socket.as_fd())
    }

    /// A socket that is in use must close when the program closes it.
    fn forget(&mut self, inode: u64) {
        self.kept.retain(|kept| kept.inode != inode);
    }
}

fn inode_of(caller: &Caller, socket: RawFd) -> Result<u64> {
    Ok(fstat(caller.descriptor(socket)?)?.st_ino)
}

/// Writes a `sockaddr_un` into the caller's `buffer`, whose size is at `size_at` and is updated.
fn write_address(path: &Path, caller: &Caller, buffer: u64, size_at: u64) -> Result<Answer> {
    let family = (libc::AF_UNIX as u16).to_ne_bytes();
    let address = [&family, path.as_os_str().as_bytes(), &[0]].concat();
    let size = caller.bytes_at(size_at, size_of::<u32>())?;
    let size = u32::from_ne_bytes(size.try_into().map_err(|_| Errno::FAULT)?);
    caller.write(buffer, &address[..address.len().min(size as usize)])?;
    caller.write(size_at, &(address.len() as u32).to_ne_bytes())?;
    Ok(Answer::Done)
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

/// `None` if `path` leads out of the program's own folders.
fn own_file(path: &Path, caller: &Caller, run: &Run) -> Result<Option<OwnedFd>> {
    let is_service = SERVICE_FOLDERS.iter().any(|folder| path.starts_with(folder));
    let file = match run.places.of(&caller.absolute(libc::AT_FDCWD, path)?) {
        Place::Own => caller.resolve(libc::AT_FDCWD, path, OFlags::empty())?,
        Place::StandIn(place) => place.open(OFlags::PATH, Mode::empty())?,
        Place::Outside if is_service => return Err(Errno::NOENT),
        Place::Shown | Place::Outside => return Ok(None),
    };
    Ok(if run.places.hold(file.as_fd()) { Some(file) } else { None })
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

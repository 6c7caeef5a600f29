//! The messages between the grader and a helper: one request, then one reply, each perhaps with
//! file descriptors. Both sides are the same executable.

use std::ffi::OsString;
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::enter_error::EnterError;
use super::layout::Layout;
use crate::sandbox::supervise::clock::Clock;
use crate::sandbox::sys::socket;
use crate::sandbox::{Attributes, Job};

/// Each is answered with a [`Reply`], which holds `()` unless said otherwise.
#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "there is one request at a time")]
pub enum Request<'a> {
    /// Comes once, before all others, to a helper that confines. Any other helper sends the reply
    /// unasked, when it is ready.
    Confine(Layout),
    /// Comes with the content's descriptor.
    Put(OsString),
    PutLink {
        path: OsString,
        target: OsString,
    },
    SetAttributes {
        path: OsString,
        attributes: Attributes,
    },
    /// The reply holds the scratch folder's path.
    Locate,
    MoveTo(OsString),
    /// The reply holds an `Execution`.
    Run(RunRequest<'a>),
    /// The reply comes with the file's descriptor, if there is such a file.
    Take(OsString),
    /// The reply holds a `Listed` for each entry.
    List,
    /// As `List`, for the programs' own `/tmp`. The reply holds `None` if they have none.
    ListTmp,
}

/// Comes with the descriptors of the job's standard input and output, of those that it has.
#[derive(Serialize, Deserialize)]
pub struct RunRequest<'a> {
    pub job: Job<'a>,
    /// Beside the job, since serde refuses a path that is not UTF-8.
    pub cwd: Option<OsString>,
    pub has_stdin: bool,
    /// Whether the output is a pipe that only the program is to keep open.
    pub has_pipe: bool,
}

/// The error is a string since it has to be serialized.
pub type Reply<T> = Result<T, String>;

/// What a helper's first [`Reply`], which comes unasked, holds: whether it has entered its level. A
/// helper of another version answers with the reply's own error, which every version can read.
pub type Greeting = Result<(), EnterError>;

const LENGTH_BYTES: usize = size_of::<u32>();

pub struct Received<T> {
    pub message: T,
    pub fds: Vec<OwnedFd>,
}

/// One end of the socket. A message travels as its length, and then its bytes.
pub struct Channel {
    socket: UnixStream,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket }
    }

    pub fn close(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    pub fn send(&self, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
        let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
        let length = u32::try_from(body.len()).map_err(io::Error::other)?;
        let bytes = [&length.to_ne_bytes(), body.as_slice()].concat();

        let mut sent = socket::send(self.socket.as_fd(), &bytes, fds)?;
        while sent < bytes.len() {
            sent += socket::send(self.socket.as_fd(), &bytes[sent..], &[])?;
        }
        Ok(())
    }

    pub fn reply<T: Serialize>(&self, result: io::Result<T>, fds: &[BorrowedFd]) -> io::Result<()> {
        self.send(&result.map_err(|error| error.to_string()), fds)
    }

    /// Waits for a message. A process that sleeps in `recvmsg` is also woken, in vain, when the
    /// other side reads what it sent. One that sleeps in `poll` is not.
    pub fn wait(&self) -> io::Result<()> {
        retry_on_intr(|| poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], None))?;
        Ok(())
    }

    /// As [`Self::wait`], and gives for how long this process was paused meanwhile.
    pub fn time_paused_until_ready(&self) -> io::Result<Duration> {
        const TICK: Duration = Duration::from_millis(50);
        let timeout = Timespec::try_from(TICK).ok();
        let mut clock = Clock::start();
        loop {
            let watched = &mut [PollFd::new(&self.socket, PollFlags::IN)];
            let ready = retry_on_intr(|| poll(watched, timeout.as_ref()))?;
            clock.tick(TICK);
            if ready > 0 {
                return Ok(clock.paused);
            }
        }
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<Received<T>> {
        let mut length = [0; LENGTH_BYTES];
        let (received, fds) = socket::receive(self.socket.as_fd(), &mut length)?;
        (&self.socket).read_exact(&mut length[received..])?;
        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.socket).read_exact(&mut body)?;
        let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
        Ok(Received { message, fds })
    }
}

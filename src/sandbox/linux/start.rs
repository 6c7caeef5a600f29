//! Starts a program's first process. From there on, a run is supervised alike however it began.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;

use super::confinement::{Confinement, Purpose};
use crate::model::Isolation;
use crate::sandbox::Job;
use crate::sandbox::sys::socket;
use crate::sandbox::sys::spawn::{Spawned, Streams};

pub enum Start {
    Running(Started),
    /// `execve` failed with this `errno`.
    Refused(i32),
}

/// A child of the helper that leads a process group, and is confined as a program.
pub struct Started {
    pub leader: Pid,
    /// Shows the program's calls. `None` if it is not watched.
    pub listener: Option<OwnedFd>,
    /// The waiting interpreter, if the program was forked from one.
    pub bystander: Option<Pid>,
    /// Under `partial`, the Landlock rule for a program's `/proc/self` holds only while the kernel
    /// keeps that folder cached, which an open descriptor ensures.
    pub _proc_folder: Option<OwnedFd>,
}

/// Executes the job's command. `recorder` is the socket that gets a recorded program's listener.
pub fn cold(
    confinement: &Confinement,
    job: &Job,
    purpose: Purpose,
    scratch: &Path,
    streams: Streams,
    recorder: Option<BorrowedFd>,
) -> io::Result<Start> {
    let sockets = confinement.is_watching().then(UnixStream::pair).transpose()?;
    let sender = sockets.as_ref().map(|(sender, _)| sender.as_fd()).or(recorder);
    let leader = match confinement.spawn(job, purpose, scratch, streams, sender)? {
        Spawned::Running(leader) => leader,
        Spawned::Refused(errno) => return Ok(Start::Refused(errno)),
    };
    let is_partial = confinement.level() == Isolation::Partial;
    Ok(Start::Running(Started {
        leader,
        bystander: None,
        _proc_folder: if is_partial { proc_folder(leader).ok() } else { None },
        listener: sockets.and_then(receive_listener),
    }))
}

/// What a new process has sent on this pair of sockets, if the machine gave it a listener.
fn receive_listener((sender, receiver): (UnixStream, UnixStream)) -> Option<OwnedFd> {
    drop(sender);
    let (_, mut fds) = socket::receive(receiver.as_fd(), &mut [0]).ok()?;
    fds.pop()
}

pub fn proc_folder(process: Pid) -> io::Result<OwnedFd> {
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    Ok(rustix::fs::open(format!("/proc/{process}"), flags, Mode::empty())?)
}

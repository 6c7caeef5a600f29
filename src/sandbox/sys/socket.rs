//! Passes file descriptors over a Unix socket, along with some bytes.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};

use rustix::cmsg_space;
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

/// A warm run's three streams, its folder and its ruleset.
const MOST_FDS: usize = 5;

/// Gives how many of the bytes were sent. Allocates nothing, and raises no `SIGPIPE`.
pub fn send(socket: BorrowedFd, bytes: &[u8], fds: &[BorrowedFd]) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(MOST_FDS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() && !control.push(SendAncillaryMessage::ScmRights(fds)) {
        return Err(Errno::TOOMANYREFS.into());
    }
    let data = [IoSlice::new(bytes)];
    Ok(retry_on_intr(|| sendmsg(socket, &data, &mut control, SendFlags::NOSIGNAL))?)
}

/// Gives how many bytes came, and the descriptors that came with them.
pub fn receive(socket: BorrowedFd, bytes: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(MOST_FDS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut data = [IoSliceMut::new(bytes)];
    let received =
        retry_on_intr(|| recvmsg(socket, &mut data, &mut control, RecvFlags::CMSG_CLOEXEC))?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(sent) = message {
            fds.extend(sent);
        }
    }
    // The kernel drops the descriptors that this process has no room for.
    if received.flags.contains(ReturnFlags::CTRUNC) {
        return Err(Errno::MFILE.into());
    }
    Ok((received.bytes, fds))
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::net::UnixStream;

    use rustix::io::{FdFlags, fcntl_getfd};

    use super::*;

    #[test]
    fn descriptors_arrive_in_order_and_no_program_inherits_them() {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let files = [(); MOST_FDS].map(|()| tempfile::tempfile().unwrap());
        let inode = |file: &File| file.metadata().unwrap().ino();
        for count in 0..=MOST_FDS {
            let sent: Vec<_> = files[..count].iter().map(File::as_fd).collect();
            assert_eq!(send(ours.as_fd(), b"hi", &sent).unwrap(), 2);
            let mut bytes = [0; 8];
            let (length, fds) = receive(theirs.as_fd(), &mut bytes).unwrap();
            assert_eq!((&bytes[..length], fds.len()), (&b"hi"[..], count));
            for (fd, file) in fds.into_iter().zip(&files) {
                assert_eq!(fcntl_getfd(&fd).unwrap(), FdFlags::CLOEXEC);
                assert_eq!(inode(&fd.into()), inode(file));
            }
        }
        drop(theirs);
        assert_eq!(send(ours.as_fd(), b"hi", &[]).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    }
}

//! Passes file descriptors over a Unix socket, along with some bytes.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use rustix::io::{Errno, retry_on_intr};

/// A job's input and output.
const MOST_FDS: usize = 2;

/// One control message, as Linux lays it out.
#[repr(C)]
struct Control {
    header: libc::cmsghdr,
    fds: [RawFd; MOST_FDS],
}

const HEADER_SIZE: usize = std::mem::offset_of!(Control, fds);

/// Gives how many of the bytes were sent. Allocates nothing, and raises no `SIGPIPE`.
pub fn send(socket: BorrowedFd, bytes: &[u8], fds: &[BorrowedFd]) -> io::Result<usize> {
    // SAFETY: zeros are valid for both, which hold numbers and raw pointers only.
    let (mut message, mut control): (libc::msghdr, Control) = unsafe { std::mem::zeroed() };
    let mut data = libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
    (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
    if !fds.is_empty() {
        for (at, fd) in fds.iter().enumerate() {
            control.fds[at] = fd.as_raw_fd();
        }
        (control.header.cmsg_level, control.header.cmsg_type) =
            (libc::SOL_SOCKET, libc::SCM_RIGHTS);
        control.header.cmsg_len = (HEADER_SIZE + fds.len() * size_of::<RawFd>()) as _;
        message.msg_control = (&raw mut control).cast();
        message.msg_controllen = size_of::<Control>() as _;
    }
    // SAFETY: the kernel only reads what the message points to, all of which outlives the call.
    retry(|| unsafe { libc::sendmsg(socket.as_raw_fd(), &message, libc::MSG_NOSIGNAL) })
}

/// Gives how many bytes came, and the descriptors that came with them.
pub fn receive(socket: BorrowedFd, bytes: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    // SAFETY: zeros are valid for both, which hold numbers and raw pointers only.
    let (mut message, mut control): (libc::msghdr, Control) = unsafe { std::mem::zeroed() };
    let mut data = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
    message.msg_control = (&raw mut control).cast();
    message.msg_controllen = size_of::<Control>() as _;
    // SAFETY: the kernel writes within the sizes given, to buffers that outlive the call.
    let count = retry(|| unsafe {
        libc::recvmsg(socket.as_raw_fd(), &raw mut message, libc::MSG_CMSG_CLOEXEC)
    })?;
    let mut fds = Vec::new();
    if (control.header.cmsg_level, control.header.cmsg_type) == (libc::SOL_SOCKET, libc::SCM_RIGHTS)
    {
        let length: usize = control.header.cmsg_len as _;
        for &fd in &control.fds[..(length - HEADER_SIZE) / size_of::<RawFd>()] {
            // SAFETY: the kernel has just made this descriptor for us.
            fds.push(unsafe { OwnedFd::from_raw_fd(fd) });
        }
    }
    // The kernel drops those that this process has no room for.
    if message.msg_flags & libc::MSG_CTRUNC != 0 {
        return Err(io::Error::from_raw_os_error(libc::EMFILE));
    }
    Ok((count, fds))
}

fn retry(mut call: impl FnMut() -> isize) -> io::Result<usize> {
    let errno = || Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO);
    Ok(retry_on_intr(|| usize::try_from(call()).map_err(|_| errno()))?)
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
            let sent = Vec::from_iter(files[..count].iter().map(File::as_fd));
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

//! Cancels every run at once, as Ctrl-C does.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering};

/// A pipe that nobody reads, and that polls as ready once it is set or this process has died.
pub struct Cancel {
    is_set: AtomicBool,
    reader: PipeReader,
    writer: PipeWriter,
}

impl Cancel {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self { is_set: AtomicBool::new(false), reader, writer })
    }

    pub fn set(&self) {
        if !self.is_set.swap(true, Ordering::SeqCst) {
            // One byte into an empty pipe whose reader is open cannot fail.
            let _ = (&self.writer).write(&[0]);
        }
    }

    pub fn is_set(&self) -> bool {
        self.is_set.load(Ordering::SeqCst)
    }
}

impl AsFd for Cancel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}

//! Gives a program its input as a person at a keyboard does: each line only once it waits for one.
//!
//! A program that buffers its input then never holds more than the line that it asked for.

use std::fs::{self, File};
use std::io::{self, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, getpid};

use super::procfs;
use crate::support::files::read_at_most;

/// Every pipe holds this much, so typing never blocks on a program that has ended.
const MOST_TYPED: u64 = 4096;
const POLL_STEP: Duration = Duration::from_micros(500);
/// The pause after a line is read, where `/proc` does not show the program.
const PAUSE: Duration = Duration::from_millis(50);
/// A program with a thread that never sleeps gets its next line after this long.
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Calls `run` with a standard input on which `input` is typed.
pub fn type_into<T>(input: &File, run: impl FnOnce(BorrowedFd) -> io::Result<T>) -> io::Result<T> {
    let input = &read_at_most(input, MOST_TYPED)?;
    let (reader, keys) = io::pipe()?;
    let reader = File::from(OwnedFd::from(reader));
    let keyboard = Keyboard { pipe: &reader, has_run_ended: AtomicBool::new(false) };
    thread::scope(|scope| {
        let typist =
            thread::Builder::new().spawn_scoped(scope, || keyboard.type_lines(input, keys))?;
        let outcome = run(reader.as_fd());
        keyboard.has_run_ended.store(true, Ordering::Relaxed);
        typist.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        outcome
    })
}

struct Keyboard<'a> {
    /// The program's end.
    pipe: &'a File,
    has_run_ended: AtomicBool,
}

impl Keyboard<'_> {
    /// Closes `keys` at the end, as Ctrl-D does.
    fn type_lines(&self, input: &[u8], mut keys: PipeWriter) -> io::Result<()> {
        for (index, line) in input.split_inclusive(|&byte| byte == b'\n').enumerate() {
            if index > 0 {
                self.wait_until_asked()?;
            }
            keys.write_all(line)?;
        }
        Ok(())
    }

    /// An empty pipe is not enough: Java reads on for as long as more input is ready.
    fn wait_until_asked(&self) -> io::Result<()> {
        self.wait_while(|| rustix::io::ioctl_fionread(self.pipe).is_ok_and(|unread| unread > 0));
        if self.has_run_ended.load(Ordering::Relaxed) {
            return Ok(());
        }
        let emptied = Instant::now();
        let readers = self.readers()?;
        if readers.is_empty() {
            self.wait_while(|| emptied.elapsed() < PAUSE);
        } else {
            let is_busy = || readers.iter().copied().any(procfs::has_runnable_thread);
            self.wait_while(|| is_busy() && emptied.elapsed() < LONGEST_PAUSE);
        }
        Ok(())
    }

    fn wait_while(&self, condition: impl Fn() -> bool) {
        while !self.has_run_ended.load(Ordering::Relaxed) && condition() {
            thread::sleep(POLL_STEP);
        }
    }

    /// The processes whose standard input is the pipe.
    fn readers(&self) -> io::Result<Vec<Pid>> {
        let pipe = self.pipe.metadata()?;
        let reads_pipe = |pid: &Pid| {
            let input = fs::metadata(format!("/proc/{pid}/fd/0"));
            input.is_ok_and(|input| input.dev() == pipe.dev() && input.ino() == pipe.ino())
        };
        let descendants = procfs::read_tree(vec![getpid()]);
        Ok(descendants.iter().map(|process| process.pid).filter(reads_pipe).collect())
    }
}

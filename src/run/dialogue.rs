//! Runs a program and an interactor side by side, and carries each one's output to the other.
//!
//! Neither sees the end of its input before the other's run is known to be over, and neither ever
//! writes to a closed pipe. So a failure that the other side's end caused is always the later one.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::judge::interaction::Exchange;
use crate::judge::transcript::Transcript;
use crate::model::Excerpt;
use crate::sandbox::{Ending, Execution};
use crate::support::units::ByteSize;

/// After a program's failure, the interactor has this long to reject what it has read before.
const GRACE: Duration = Duration::from_millis(500);
const GLANCE: Duration = Duration::from_millis(5);

pub struct Dialogue {
    pub exchange: Exchange,
    pub transcript: Excerpt,
    /// How much the program wrote.
    pub output: ByteSize,
}

/// Each side is run with its standard input and output.
pub fn hold(
    program: impl FnOnce(BorrowedFd, BorrowedFd) -> io::Result<Execution>,
    interactor: impl FnOnce(BorrowedFd, BorrowedFd) -> io::Result<Execution> + Send,
    output_limit: ByteSize,
) -> io::Result<Dialogue> {
    let transcript = &Mutex::default();
    let (exchange, output) = thread::scope(|scope| -> io::Result<_> {
        let (program_in, to_program) = io::pipe()?;
        let (from_program, program_out) = io::pipe()?;
        let (interactor_in, to_interactor) = io::pipe()?;
        let (from_interactor, interactor_out) = io::pipe()?;
        let held_open = to_interactor.try_clone()?;
        let thread = thread::Builder::new;
        thread().spawn_scoped(scope, move || {
            relay(from_interactor, to_program, '<', ByteSize(u64::MAX), transcript)
        })?;
        let output = thread().spawn_scoped(scope, move || {
            relay(from_program, to_interactor, '>', output_limit, transcript)
        })?;
        let (announce_end, ended) = mpsc::channel();
        let interactor = thread().spawn_scoped(scope, move || {
            let execution = interactor(interactor_in.as_fd(), interactor_out.as_fd());
            let _ = announce_end.send(());
            execution
        })?;

        let program = program(program_in.as_fd(), program_out.as_fd());
        drop((program_in, program_out));
        let has_failed = program.as_ref().is_ok_and(|run| run.ending != Ending::Exited(0));
        let output = joined(output);
        let interactor_was_first = ended.try_recv().is_ok()
            || has_failed && output.0 > 0 && ends_unprompted(&ended, &held_open);
        drop(held_open);
        let exchange =
            Exchange { interactor: joined(interactor)?, program: program?, interactor_was_first };
        Ok((exchange, output))
    })?;
    Ok(Dialogue { exchange, transcript: transcript.lock().excerpt(), output })
}

/// Whether the interactor ends by what it has been sent so far.
fn ends_unprompted(ended: &mpsc::Receiver<()>, its_input: &PipeWriter) -> bool {
    let is_over = |wait| ended.recv_timeout(wait) != Err(mpsc::RecvTimeoutError::Timeout);
    while !is_over(GLANCE) {
        if !rustix::io::ioctl_fionread(its_input).is_ok_and(|unread| unread > 0) {
            return is_over(GRACE);
        }
    }
    true
}

/// Gives how much was written. Past `limit`, the writer's pipe is closed.
fn relay(
    mut from: PipeReader,
    mut to: PipeWriter,
    mark: char,
    limit: ByteSize,
    transcript: &Mutex<Transcript>,
) -> ByteSize {
    let (mut buffer, mut total, mut is_heard) = (vec![0; 64 << 10], ByteSize(0), true);
    while total <= limit {
        let bytes = match from.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
            Ok(count) => &buffer[..count],
        };
        total.0 += bytes.len() as u64;
        transcript.lock().push(mark, bytes);
        is_heard = is_heard && to.write_all(bytes).is_ok();
    }
    total
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

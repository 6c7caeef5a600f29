//! Runs a program and an interactor side by side, and carries each one's output to the other.
//!
//! Neither ever writes to a closed pipe, and the end of one's output reaches the other only once
//! its run is known to be over, or to go on. So a failure that the other side's end caused is
//! always the later one.
//!
//! The calling thread runs the program. One further thread runs the interactor, and two relay.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::judge::evidence::transcript::Transcript;
use crate::judge::verdict::interaction::Exchange;
use crate::model::Excerpt;
use crate::sandbox::{Execution, Termination};
use crate::support::units::ByteSize;

/// After a program's failure, the interactor has this long to reject what it has read before.
const GRACE: Duration = Duration::from_millis(500);
/// A side that still runs this long after its output was closed has closed it on purpose.
const CLOSE_DELAY: Duration = Duration::from_millis(100);
const POLL_STEP: Duration = Duration::from_millis(5);

/// How a transcript marks each side's lines.
const PROGRAM_MARK: char = '>';
const INTERACTOR_MARK: char = '<';

pub struct Dialogue {
    pub exchange: Exchange,
    pub transcript: Excerpt,
    /// How much the program wrote.
    pub output_size: ByteSize,
}

/// What is known once the program's output has ended.
struct ProgramOutput {
    size: ByteSize,
    interactor_had_ended: bool,
    /// The interactor's input, if the program has ended. It is held open, so that the interactor
    /// does not learn of that yet.
    held_input: Option<PipeWriter>,
}

/// Tells other threads whether one side's run is over.
#[derive(Default)]
struct RunEnd {
    is_over: Mutex<bool>,
    changed: Condvar,
}

/// Announces a run's end when it is dropped, so that no thread waits for ever after a panic.
struct EndOnDrop<'a>(&'a RunEnd);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        *self.0.is_over.lock() = true;
        self.0.changed.notify_all();
    }
}

impl RunEnd {
    /// Does `run`, and then announces the end.
    fn announce_after<T>(&self, run: impl FnOnce() -> T) -> T {
        let _announcement = EndOnDrop(self);
        run()
    }

    fn has_come(&self) -> bool {
        *self.is_over.lock()
    }

    /// Waits in steps, so that a pause of the grader does not use up the time.
    fn comes_within(&self, time: Duration) -> bool {
        let mut is_over = self.is_over.lock();
        for _ in 0..time.as_millis() / POLL_STEP.as_millis() {
            self.changed.wait_while_for(&mut is_over, |is_over| !*is_over, POLL_STEP);
        }
        *is_over
    }
}

/// `program` and `interactor` each run their side, given its standard input and output.
pub fn hold(
    program: impl FnOnce(BorrowedFd, OwnedFd) -> io::Result<Execution>,
    interactor: impl FnOnce(BorrowedFd, OwnedFd) -> io::Result<Execution> + Send,
    output_limit: ByteSize,
) -> io::Result<Dialogue> {
    let transcript = &Mutex::default();
    let program_end = &RunEnd::default();
    let interactor_end = &RunEnd::default();
    let (exchange, output_size) = thread::scope(|scope| -> io::Result<_> {
        let (program_in, to_program) = io::pipe()?;
        let (from_program, program_out) = io::pipe()?;
        let (interactor_in, to_interactor) = io::pipe()?;
        let (from_interactor, interactor_out) = io::pipe()?;

        let reply_relay = thread::Builder::new().spawn_scoped(scope, move || {
            relay(from_interactor, &to_program, INTERACTOR_MARK, ByteSize(u64::MAX), transcript);
            // The program's input closes only after this wait.
            interactor_end.comes_within(CLOSE_DELAY);
        })?;
        let output_relay = thread::Builder::new().spawn_scoped(scope, move || {
            let size = relay(from_program, &to_interactor, PROGRAM_MARK, output_limit, transcript);
            let program_has_ended = program_end.comes_within(CLOSE_DELAY);
            ProgramOutput {
                size,
                interactor_had_ended: interactor_end.has_come(),
                held_input: program_has_ended.then_some(to_interactor),
            }
        })?;
        let interactor_run = thread::Builder::new().spawn_scoped(scope, move || {
            interactor_end
                .announce_after(|| interactor(interactor_in.as_fd(), interactor_out.into()))
        })?;
        let program_run =
            program_end.announce_after(|| program(program_in.as_fd(), program_out.into()));
        drop(program_in);

        let output = joined(output_relay);
        let program_failed =
            program_run.as_ref().is_ok_and(|run| run.termination != Termination::Exited(0));
        let mut interactor_was_first = output.interactor_had_ended;
        if let Some(held_input) = output.held_input {
            // The interactor may be about to reject what the program wrote before it failed.
            let may_reject = program_failed && (output.size.0 > 0 || reply_relay.is_finished());
            if may_reject && ends_unprompted(interactor_end, &held_input) {
                interactor_was_first = true;
            }
            drop(held_input);
        }
        let interactor = joined(interactor_run)?;
        Ok((Exchange { interactor, program: program_run?, interactor_was_first }, output.size))
    })?;
    Ok(Dialogue { exchange, transcript: transcript.lock().excerpt(), output_size })
}

/// Whether the interactor ends by what it has been sent so far, without seeing its input close.
fn ends_unprompted(interactor_end: &RunEnd, interactor_input: &PipeWriter) -> bool {
    while !interactor_end.comes_within(POLL_STEP) {
        let has_unread = rustix::io::ioctl_fionread(interactor_input).is_ok_and(|bytes| bytes > 0);
        if !has_unread {
            return interactor_end.comes_within(GRACE);
        }
    }
    true
}

/// Copies one side's output to the other side and to the transcript, and gives its size. Past
/// `limit`, the writer's pipe is closed.
fn relay(
    mut from: PipeReader,
    mut to: &PipeWriter,
    mark: char,
    limit: ByteSize,
    transcript: &Mutex<Transcript>,
) -> ByteSize {
    let mut buffer = vec![0; 64 << 10];
    let mut total = ByteSize(0);
    let mut has_reader = true;
    while total <= limit {
        let bytes = match from.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
            Ok(count) => &buffer[..count],
        };
        total.0 += bytes.len() as u64;
        transcript.lock().push(mark, bytes);
        // Once the reader has gone, the rest is still drained, so that the writer gets no SIGPIPE.
        if has_reader {
            has_reader = to.write_all(bytes).is_ok();
        }
    }
    total
}

/// The thread's result. Its panic goes on in this thread.
fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn a_run_that_panics_is_announced_as_over() {
        let end = RunEnd::default();
        let run = || end.announce_after(|| panic!("on purpose"));
        assert!(catch_unwind(AssertUnwindSafe(run)).is_err());

        let (_unread, mut input) = io::pipe().unwrap();
        input.write_all(b"never read").unwrap();
        assert!(ends_unprompted(&end, &input));
    }
}

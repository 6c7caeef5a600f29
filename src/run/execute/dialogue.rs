//! Runs a program and an interactor side by side, and carries each one's output to the other.
//!
//! Neither ever writes to a closed pipe, and the end of one's output reaches the other only once
//! its run is known to be over, or to go on. So a failure that the other side's end caused is
//! always the later one.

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
const STEP: Duration = Duration::from_millis(5);

pub struct Dialogue {
    pub exchange: Exchange,
    pub transcript: Excerpt,
    /// How much the program wrote.
    pub output: ByteSize,
}

/// Whether one side's run is over.
#[derive(Default)]
struct RunEnd(Mutex<bool>, Condvar);

impl RunEnd {
    fn announce(&self) {
        *self.0.lock() = true;
        self.1.notify_all();
    }

    /// Waits in steps, so that a pause of the grader does not use up the time.
    fn comes_within(&self, time: Duration) -> bool {
        let mut is_over = self.0.lock();
        for _ in 0..time.as_millis() / STEP.as_millis() {
            self.1.wait_while_for(&mut is_over, |is_over| !*is_over, STEP);
        }
        *is_over
    }
}

/// Each side is run with its standard input and output.
pub fn hold(
    program: impl FnOnce(BorrowedFd, OwnedFd) -> io::Result<Execution>,
    interactor: impl FnOnce(BorrowedFd, OwnedFd) -> io::Result<Execution> + Send,
    output_limit: ByteSize,
) -> io::Result<Dialogue> {
    let transcript = &Mutex::default();
    let (program_end, interactor_end) = (&RunEnd::default(), &RunEnd::default());
    let (exchange, output) = thread::scope(|scope| -> io::Result<_> {
        let (program_in, to_program) = io::pipe()?;
        let (from_program, program_out) = io::pipe()?;
        let (interactor_in, to_interactor) = io::pipe()?;
        let (from_interactor, interactor_out) = io::pipe()?;
        let thread = thread::Builder::new;
        let replies = thread().spawn_scoped(scope, move || {
            relay(from_interactor, &to_program, '<', ByteSize(u64::MAX), transcript);
            interactor_end.comes_within(CLOSE_DELAY);
        })?;
        let output = thread().spawn_scoped(scope, move || {
            let output = relay(from_program, &to_interactor, '>', output_limit, transcript);
            let is_held = program_end.comes_within(CLOSE_DELAY);
            (output, interactor_end.comes_within(Duration::ZERO), is_held.then_some(to_interactor))
        })?;
        let interactor = thread().spawn_scoped(scope, move || {
            let execution = interactor(interactor_in.as_fd(), interactor_out.into());
            interactor_end.announce();
            execution
        })?;

        let program = program(program_in.as_fd(), program_out.into());
        program_end.announce();
        drop(program_in);
        let has_failed =
            program.as_ref().is_ok_and(|run| run.termination != Termination::Exited(0));
        let (output, interactor_had_ended, held_open) = joined(output);
        let may_object = has_failed && (output.0 > 0 || replies.is_finished());
        let interactor_was_first = held_open
            .is_some_and(|input| may_object && ends_unprompted(interactor_end, &input))
            || interactor_had_ended;
        let exchange =
            Exchange { interactor: joined(interactor)?, program: program?, interactor_was_first };
        Ok((exchange, output))
    })?;
    Ok(Dialogue { exchange, transcript: transcript.lock().excerpt(), output })
}

/// Whether the interactor ends by what it has been sent so far.
fn ends_unprompted(end: &RunEnd, its_input: &PipeWriter) -> bool {
    while !end.comes_within(STEP) {
        if !rustix::io::ioctl_fionread(its_input).is_ok_and(|unread| unread > 0) {
            return end.comes_within(GRACE);
        }
    }
    true
}

/// Gives how much was written. Past `limit`, the writer's pipe is closed.
fn relay(
    mut from: PipeReader,
    mut to: &PipeWriter,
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

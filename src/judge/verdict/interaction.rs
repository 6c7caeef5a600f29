//! Decides whose failure counts in an interactive case: the program's or the interactor's.

use std::time::Duration;

use super::ruling::Ruling;
use crate::model::{Cause, JudgeFault, Limits, Verdict};
use crate::sandbox::{Execution, Termination};

/// A program that waits this long for the interactor is stopped, to see if they are deadlocked.
pub const IDLE_LIMIT: Duration = Duration::from_secs(3);

/// What was measured of the two sides.
pub struct Exchange {
    pub program: Execution,
    pub interactor: Execution,
    /// The interactor ended before it could know that the program had.
    pub interactor_was_first: bool,
}

impl Exchange {
    /// Whether the program may have run out of wall time because the interactor was at work.
    pub fn needs_more_time(&self, limits: &Limits) -> bool {
        if self.program.idle_time >= IDLE_LIMIT {
            return self.interactor.idle_time < IDLE_LIMIT * 2 / 3;
        }
        let interactor_ended_itself = matches!(
            self.interactor.termination,
            Termination::Exited(_) | Termination::Signalled(_)
        );
        let work = busy_time(&self.program) + self.interactor_work();
        self.program_waited(limits)
            && interactor_ended_itself
            && work > self.program.used.wall_time / 4
    }

    /// The case's ruling, from the program's own failure and the interactor's ruling.
    pub fn decide(&self, failure: Option<Ruling>, interactors: Ruling, limits: &Limits) -> Ruling {
        let Some(failure) = failure else {
            if interactors.verdict == Verdict::JudgeError && !self.interactor_was_first {
                return interactors.and(Cause::ProgramEndedFirst);
            }
            return interactors;
        };
        if interactors.verdict == Verdict::Skipped {
            return interactors;
        }
        // The program's run says nothing about the program, so neither does the interactor.
        if matches!(failure.verdict, Verdict::JudgeError | Verdict::Skipped) {
            return failure;
        }
        // A program often fails only because the interactor has rejected it and gone.
        let gave_nothing = interactors.verdict != Verdict::Accepted
            && interactors.credit.is_none_or(|credit| credit == 0.0);
        if self.interactor_was_first && gave_nothing {
            return interactors;
        }
        if !self.program_waited(limits) {
            return failure;
        }
        if self.interactor_hung() {
            return interactors;
        }
        if self.interactor_was_first {
            return failure;
        }
        if self.interactor_work() > self.program.used.wall_time / 2 {
            return Ruling::judge_error(JudgeFault::InteractorStarved);
        }
        failure.and(Cause::Deadlock)
    }

    /// Whether the program ran out of wall time, with CPU time to spare.
    fn program_waited(&self, limits: &Limits) -> bool {
        matches!(self.program.termination, Termination::WallTime { .. })
            && self.program.used.cpu_time <= limits.time
    }

    /// Whether the interactor was asleep or in a loop, rather than waiting for the program.
    fn interactor_hung(&self) -> bool {
        let run = &self.interactor;
        let timed_out =
            matches!(run.termination, Termination::WallTime { .. } | Termination::CpuTime);
        let slept = busy_time(run) < run.used.wall_time / 10;
        let looped = self.interactor_work() > self.program.used.wall_time / 4;
        timed_out && (slept || looped)
    }

    /// The least time that the interactor was busy while the program ran.
    fn interactor_work(&self) -> Duration {
        let afterwards = self.interactor.used.wall_time.saturating_sub(self.program.used.wall_time);
        busy_time(&self.interactor).saturating_sub(afterwards)
    }
}

/// The time in which a run had a core, or wanted one.
fn busy_time(run: &Execution) -> Duration {
    run.used.cpu_time + run.kept_waiting
}

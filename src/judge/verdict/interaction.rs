//! Whose failure decides an interactive case. Pure.

use std::time::Duration;

use super::execution::Ruling;
use crate::model::{Limits, Verdict};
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
        self.program_waited(limits)
            && matches!(
                self.interactor.termination,
                Termination::Exited(_) | Termination::Signalled(_)
            )
            && busy(&self.program) + self.interactor_work() > self.program.used.wall_time / 4
    }

    /// `failure` is the program's own, and `ruling` the interactor's.
    pub fn decide(&self, failure: Option<Ruling>, ruling: Ruling, limits: &Limits) -> Ruling {
        let Some(mut failure) = failure else { return self.after_a_clean_end(ruling) };
        let is_judges = matches!(failure.verdict, Verdict::JudgeError | Verdict::Skipped);
        let failed_first = self.interactor_was_first
            && ruling.verdict != Verdict::Accepted
            && ruling.credit.is_none_or(|credit| credit == 0.0);
        if ruling.verdict == Verdict::Skipped
            || !is_judges && (failed_first || self.program_waited(limits) && self.interactor_hung())
        {
            return ruling;
        }
        if !is_judges && self.program_waited(limits) && !self.interactor_was_first {
            if self.interactor_work() > self.program.used.wall_time / 2 {
                let cause = "the machine is too busy to run the interactor";
                return Ruling::judge_error(format!("{cause}; try again when it is quieter"));
            }
            failure.message += "\neach side waits for the other: flush the output after every line";
        }
        failure
    }

    fn after_a_clean_end(&self, mut ruling: Ruling) -> Ruling {
        if ruling.verdict == Verdict::JudgeError && !self.interactor_was_first {
            ruling.message += "\nthe program had ended by then; if the interactor expected more, \
                               let it reject at the end of its input";
        }
        ruling
    }

    fn program_waited(&self, limits: &Limits) -> bool {
        matches!(self.program.termination, Termination::WallTime { .. })
            && self.program.used.cpu_time <= limits.time
    }

    /// It was asleep or in a loop, rather than reading what the program might write.
    fn interactor_hung(&self) -> bool {
        let run = &self.interactor;
        matches!(run.termination, Termination::WallTime { .. } | Termination::CpuTime)
            && (busy(run) < run.used.wall_time / 10
                || self.interactor_work() > self.program.used.wall_time / 4)
    }

    /// The least time that it was busy while the program ran.
    fn interactor_work(&self) -> Duration {
        let afterwards = self.interactor.used.wall_time.saturating_sub(self.program.used.wall_time);
        busy(&self.interactor).saturating_sub(afterwards)
    }
}

/// The time in which a run had a core, or wanted one.
fn busy(run: &Execution) -> Duration {
    run.used.cpu_time + run.kept_waiting
}

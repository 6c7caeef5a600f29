//! Shows a run's progress on standard error: a bar on a terminal, a line now and then in a log.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::model::Verdict;
use crate::run::Event;

const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub struct Progress {
    output: Output,
    state: Mutex<State>,
}

enum Output {
    Bar(ProgressBar),
    Log,
    Nothing,
}

struct State {
    phase: &'static str,
    done: usize,
    total: usize,
    failed: usize,
    logged: Instant,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let output = match (quiet, io::stderr().is_terminal()) {
            (true, _) => Output::Nothing,
            (false, false) => Output::Log,
            (false, true) => {
                let style =
                    ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {elapsed} {msg}");
                let bar = ProgressBar::no_length()
                    .with_style(style.expect("a fixed template").progress_chars("=> "));
                bar.enable_steady_tick(Duration::from_millis(200));
                Output::Bar(bar)
            }
        };
        let state = State { phase: "", done: 0, total: 0, failed: 0, logged: Instant::now() };
        Self { output, state: Mutex::new(state) }
    }

    /// Shows a line in place of the bar, for work that has no known end.
    pub fn say(&self, line: String) {
        let mut state = self.state.lock();
        match &self.output {
            Output::Bar(bar) => {
                if bar.message().is_empty() {
                    bar.set_style(ProgressStyle::default_spinner());
                }
                bar.set_message(line);
            }
            Output::Log if state.logged.elapsed() >= LOG_INTERVAL => {
                state.logged = Instant::now();
                let _ = writeln!(io::stderr(), "{line}");
            }
            Output::Log | Output::Nothing => {}
        }
    }

    pub fn observe(&self, event: Event) {
        let mut state = self.state.lock();
        let logged = state.logged;
        let begin = |phase, total| State { phase, total, done: 0, failed: 0, logged };
        let failed_before = state.failed;
        match event {
            Event::Building(total) => *state = begin("building", total),
            Event::Judging(total) => *state = begin("judging", total),
            Event::JudgingMistakes(total) => *state = begin("judging the known mistakes", total),
            Event::Generating(total) => *state = begin("generating", total),
            Event::Built => state.done += 1,
            Event::Judged(verdict) => {
                state.done += 1;
                state.failed +=
                    usize::from(!matches!(verdict, Verdict::Accepted | Verdict::Skipped));
            }
        }
        let State { phase, done, total, failed, .. } = *state;
        match &self.output {
            Output::Bar(bar) => {
                if done == 0 {
                    bar.set_length(total as u64);
                    bar.set_prefix(phase);
                }
                if failed != failed_before {
                    bar.set_message(if failed > 0 {
                        format!("{failed} failed")
                    } else {
                        String::new()
                    });
                }
                bar.set_position(done as u64);
            }
            Output::Log if logged.elapsed() >= LOG_INTERVAL => {
                state.logged = Instant::now();
                let failures =
                    if failed > 0 { format!(", {failed} failed") } else { String::new() };
                let _ = writeln!(io::stderr(), "{phase}: {done} of {total}{failures}");
            }
            Output::Log | Output::Nothing => {}
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Output::Bar(bar) = &self.output {
            bar.finish_and_clear();
        }
    }
}

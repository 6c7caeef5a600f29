//! Shows a run's progress on standard error: a bar on a terminal, a line now and then in a log.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::model::Verdict;
use crate::run::Event;

const LOG_INTERVAL: Duration = Duration::from_secs(5);
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

pub struct Progress(Mutex<State>);

struct State {
    output: Output,
    phase: Phase,
}

enum Output {
    /// The bar appears with the first event, so that work without any draws nothing.
    Terminal(Option<ProgressBar>),
    Log {
        last_line: Instant,
    },
    Hidden,
}

#[derive(Default)]
struct Phase {
    name: &'static str,
    done: usize,
    total: usize,
    failed: usize,
}

impl Progress {
    pub fn on_stderr() -> Self {
        if io::stderr().is_terminal() {
            Self::new(Output::Terminal(None))
        } else {
            Self::new(Output::Log { last_line: Instant::now() })
        }
    }

    pub fn hidden() -> Self {
        Self::new(Output::Hidden)
    }

    fn new(output: Output) -> Self {
        Self(Mutex::new(State { output, phase: Phase::default() }))
    }

    /// Shows a line in place of the bar, for work that has no known end.
    pub fn say(&self, line: String) {
        match &mut self.0.lock().output {
            Output::Terminal(bar) => {
                bar.get_or_insert_with(|| start_drawing(ProgressStyle::default_spinner()))
                    .set_message(line);
            }
            Output::Log { last_line } => log_if_due(last_line, || line),
            Output::Hidden => {}
        }
    }

    pub fn observe(&self, event: Event) {
        let State { output, phase } = &mut *self.0.lock();
        let failed_before = phase.failed;
        phase.advance(event);
        match output {
            Output::Terminal(bar) => {
                let bar = bar.get_or_insert_with(|| start_drawing(bar_style()));
                if phase.done == 0 {
                    bar.set_length(phase.total as u64);
                    bar.set_prefix(phase.name);
                }
                if phase.failed != failed_before {
                    bar.set_message(phase.failures().unwrap_or_default());
                }
                bar.set_position(phase.done as u64);
            }
            Output::Log { last_line } => log_if_due(last_line, || phase.log_line()),
            Output::Hidden => {}
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Output::Terminal(Some(bar)) = &self.0.get_mut().output {
            bar.finish_and_clear();
        }
    }
}

impl Phase {
    fn advance(&mut self, event: Event) {
        let begin = |name, total| Self { name, total, done: 0, failed: 0 };
        match event {
            Event::Building(total) => *self = begin("building", total),
            Event::Judging(total) => *self = begin("judging", total),
            Event::JudgingMistakes(total) => *self = begin("judging the known mistakes", total),
            Event::Generating(total) => *self = begin("generating", total),
            Event::Built | Event::Judged(Verdict::Accepted | Verdict::Skipped) => self.done += 1,
            Event::Judged(_) => {
                self.done += 1;
                self.failed += 1;
            }
        }
    }

    fn failures(&self) -> Option<String> {
        (self.failed > 0).then(|| format!("{} failed", self.failed))
    }

    fn log_line(&self) -> String {
        let Self { name, done, total, .. } = self;
        match self.failures() {
            Some(failures) => format!("{name}: {done} of {total}, {failures}"),
            None => format!("{name}: {done} of {total}"),
        }
    }
}

fn bar_style() -> ProgressStyle {
    ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {elapsed} {msg}")
        .expect("a fixed template")
        .progress_chars("=> ")
}

fn start_drawing(style: ProgressStyle) -> ProgressBar {
    let bar = ProgressBar::no_length().with_style(style);
    bar.enable_steady_tick(REDRAW_INTERVAL);
    bar
}

fn log_if_due(last_line: &mut Instant, line: impl FnOnce() -> String) {
    if last_line.elapsed() >= LOG_INTERVAL {
        *last_line = Instant::now();
        let _ = writeln!(io::stderr(), "{}", line());
    }
}

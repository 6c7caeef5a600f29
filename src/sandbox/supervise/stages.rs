//! Times the stages of a run, such as a suite's tests, each as a whole run is timed.
//!
//! A stage is timed from the second sample that sees it to the last one, so it is never charged
//! with a neighbour's time.

use std::time::Duration;

use super::usage::{Usage, Waits};
use crate::model::Limits;
use crate::sandbox::job::{cpu_time_to_kill, is_starved};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::{Overrun, OverrunEnd, Stages};

/// More of the file that names the stage is not read.
const LONGEST_NAME: u64 = 64 << 10;

pub struct StageTimer<'a> {
    stages: &'a Stages,
    limits: Limits,
    current: Option<Stage>,
}

struct Stage {
    name: String,
    /// The run's counts as the stage's timing began.
    start: Option<Counts>,
    cpu_time: Duration,
    wall_time: Duration,
}

struct Counts {
    cpu_time: Duration,
    wall_time: Duration,
    waits: Waits,
}

impl<'a> StageTimer<'a> {
    pub fn new(stages: &'a Stages, limits: Limits) -> Self {
        Self { stages, limits, current: None }
    }

    /// Call it after each sample. Gives the stage for which the run must be ended, if there is one.
    pub fn update(&mut self, scratch: &Scratch, usage: &Usage, now: Duration) -> Option<Overrun> {
        let name = scratch.peek(&self.stages.file, LONGEST_NAME)?;
        let name = String::from_utf8_lossy(&name);
        let Some(stage) = self.current.as_mut().filter(|stage| stage.name == name) else {
            let late = self.finished_late();
            self.current = Some(Stage {
                name: name.into_owned(),
                start: None,
                cpu_time: Duration::ZERO,
                wall_time: Duration::ZERO,
            });
            return late;
        };

        let start = stage.start.get_or_insert_with(|| Counts {
            cpu_time: usage.cpu_time,
            wall_time: now,
            waits: usage.waits(),
        });
        stage.cpu_time = usage.cpu_time - start.cpu_time;
        stage.wall_time = now - start.wall_time;
        let limits = Limits { time: self.stages.time_limit_of(&stage.name), ..self.limits };
        if stage.cpu_time >= cpu_time_to_kill(&limits) {
            return Some(stage.overrun(limits.time, OverrunEnd::CpuTime));
        }
        if stage.wall_time >= limits.wall_time() {
            let starved = is_starved(usage.waits().since(&start.waits), stage.wall_time);
            return Some(stage.overrun(limits.time, OverrunEnd::WallTime { starved }));
        }
        None
    }

    /// Call it when the current stage has ended by itself. Gives that stage if it took too long.
    pub fn finished_late(&self) -> Option<Overrun> {
        let stage = self.current.as_ref()?;
        let limit = self.stages.time_limit_of(&stage.name);
        (stage.cpu_time > limit).then(|| stage.overrun(limit, OverrunEnd::Finished))
    }
}

impl Stage {
    fn overrun(&self, limit: Duration, end: OverrunEnd) -> Overrun {
        Overrun {
            stage: self.name.clone(),
            limit,
            cpu_time: self.cpu_time,
            wall_time: self.wall_time,
            end,
        }
    }
}

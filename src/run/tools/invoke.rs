//! What the runs of all tools share: their limits, and the error for one that fails.

use std::sync::Arc;
use std::time::Duration;

use crate::judge::verdict::ruling::Ruling;
use crate::model::{Limits, Verdict};
use crate::program::build::Artifact;
use crate::run::Worker;
use crate::run::execute::worker::sandbox_failed;
use crate::sandbox::{Execution, Job};
use crate::support::error::{Error, Result};
use crate::support::units::ByteSize;

/// A checker has its own time limit, and the reference has the case's limits.
pub const TOOL_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: ByteSize::mib(2048),
    output: ByteSize::mib(1024),
};
const WALL_TIME: Duration = Duration::from_secs(45);

/// Runs a validator or a generator, with its data files in its working folder.
pub fn execute(worker: &mut Worker, tool: &Arc<Artifact>, mut job: Job) -> Result<Execution> {
    let work_dir = worker.work_dir(tool).map_err(sandbox_failed)?;
    tool.put_data(work_dir, &[]).map_err(sandbox_failed)?;
    job.wall_time = Some(WALL_TIME);
    tool.allow_warm_start(&mut job);
    worker.execute(tool, job).map_err(sandbox_failed)
}

/// The error for a failed run of the tool called `name`, with what it wrote to standard error.
pub fn failure(name: &str, ruling: Ruling, tool: &Artifact, execution: &Execution) -> Error {
    let said = tool.in_authors_terms(&execution.stderr.message());
    let message = format!("the {name} failed: {}\n{said}", ruling.cause);
    match ruling.verdict {
        Verdict::JudgeError | Verdict::Skipped => Error::judge(message.trim_end()),
        _ => Error::tool(message.trim_end()),
    }
}

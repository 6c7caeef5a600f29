//! Has a problem's generator make an input.

use std::fs::File;
use std::io::Seek;
use std::os::fd::AsFd;

use super::invoke::{self, TOOL_LIMITS};
use crate::judge::verdict::execution::failed_run;
use crate::run::execute::worker::sandbox_failed;
use crate::run::{Tool, Tools, Worker};
use crate::sandbox;
use crate::support::error::Result;
use crate::support::units::ByteSize;

/// The input that the generator prints for `args`. `tools` must hold a generator.
pub fn generate(worker: &mut Worker, tools: &Tools, args: &[String]) -> Result<File> {
    let generator = tools.generator.as_ref().expect("the caller has built a generator");
    let mut output = sandbox::output_file().map_err(sandbox_failed)?;
    let mut job = generator.job(args, TOOL_LIMITS);
    job.stdout = Some(output.as_fd());
    let execution = invoke::execute(worker, generator, job)?;

    let size = ByteSize(output.metadata().map_err(sandbox_failed)?.len());
    if let Some(ruling) =
        failed_run(&execution, &TOOL_LIMITS, size, |code| code == 0, &generator.language)
    {
        return Err(invoke::failure(Tool::Generator.name(), ruling, generator, &execution));
    }
    output.rewind().map_err(sandbox_failed)?;
    Ok(output)
}

//! Asks one of the user's own tools about itself: as by hand, but so that it can be stopped.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use crate::model::Limits;
use crate::sandbox::{self, Execution, FailureKind, Job, Sandbox};
use crate::support::error::{Error, Result};
use crate::support::files::read_at_most;
use crate::support::text::display_path;
use crate::support::units::ByteSize;

/// Wide, since a version manager may first install the version that it is asked about.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(100),
    memory: ByteSize::mib(2048),
    output: ByteSize::mib(256),
};
const LONGEST_ANSWER: u64 = 1 << 20;

/// What the tool prints on standard output, or else on standard error, as `java -version` does.
pub fn ask(sandbox: &Sandbox, tool: &Path, args: &[impl AsRef<OsStr>]) -> Result<String> {
    let broken =
        |cause: String| Error::judge(format!("`{}` does not work ({cause})", display_path(tool)));
    let mut command = vec![OsString::from(tool)];
    command.extend(args.iter().map(Into::into));
    let (execution, printed) = run(sandbox, command).map_err(|error| broken(error.to_string()))?;
    if let Some(failure) = execution.failure(&LIMITS, ByteSize(0)) {
        // A tool that fails by itself says why in its first line.
        let cause = match execution.stderr.message().lines().next() {
            Some(line) if failure.kind == FailureKind::Crash => line.to_owned(),
            _ => failure.cause.to_string(),
        };
        return Err(broken(cause));
    }
    if printed.is_empty() {
        return Ok(execution.stderr.text());
    }
    Ok(String::from_utf8_lossy(&printed).into_owned())
}

fn run(sandbox: &Sandbox, command: Vec<OsString>) -> io::Result<(Execution, Vec<u8>)> {
    let mut output = sandbox::output_file()?;
    let execution = sandbox.work_dir(None)?.run(&Job {
        cwd: env::current_dir().ok(),
        stdout: Some(output.as_fd()),
        ..Job::new(command, &env::vars_os().collect::<Vec<_>>(), LIMITS)
    })?;
    output.rewind()?;
    Ok((execution, read_at_most(output, LONGEST_ANSWER)?))
}

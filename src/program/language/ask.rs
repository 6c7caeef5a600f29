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

/// What the tool prints, on standard error if it prints nothing else.
pub fn ask(sandbox: &Sandbox, tool: &Path, args: &[impl AsRef<OsStr>]) -> Result<String> {
    let broken =
        |cause: String| Error::judge(format!("`{}` does not work ({cause})", display_path(tool)));
    let command: Vec<OsString> =
        [tool.into()].into_iter().chain(args.iter().map(Into::into)).collect();
    let (execution, printed) = run(sandbox, command).map_err(|error| broken(error.to_string()))?;
    if let Some(failure) = execution.failure(&LIMITS, ByteSize(0), 0) {
        let said = execution.stderr.message().lines().next().map(str::to_owned);
        let said = said.filter(|_| failure.kind == FailureKind::Crash);
        return Err(broken(said.unwrap_or(failure.cause.to_string())));
    }
    Ok(match printed.is_empty() {
        true => execution.stderr.text(),
        false => String::from_utf8_lossy(&printed).into_owned(),
    })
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

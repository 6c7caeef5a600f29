//! Turns a job into the C strings and resource limits that its process starts with.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::sandbox::Job;
use crate::sandbox::caps::caps_of;
use crate::sandbox::sys::linux::Launch;

const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// With limits only, in the scratch folder unless `cwd` names another.
pub fn launch_of<'a>(
    job: &Job,
    scratch: &Path,
    cwd: Option<&Path>,
    stdio: [BorrowedFd<'a>; 3],
) -> io::Result<Launch<'a>> {
    let arguments = job.command.iter().map(|argument| c_string(&[argument]));
    let environment =
        job.environment(scratch).map(|(name, value)| c_string(&[name, "=".as_ref(), value]));
    Ok(Launch {
        candidates: candidates(job)?,
        arguments: arguments.collect::<io::Result<_>>()?,
        environment: environment.collect::<io::Result<_>>()?,
        cwd: c_string(&[cwd.unwrap_or(scratch).as_os_str()])?,
        stdio,
        caps: caps_of(job)?,
        is_randomized: job.is_randomized,
        ruleset: None,
        filter: None,
        recorder: None,
    })
}

fn candidates(job: &Job) -> io::Result<Vec<CString>> {
    let program = &job.command[0];
    if program.as_bytes().contains(&b'/') {
        return Ok(vec![c_string(&[program])?]);
    }
    let folders = std::env::split_paths(job.variable("PATH").unwrap_or(DEFAULT_PATH.as_ref()));
    folders.map(|folder| c_string(&[folder.join(program).as_os_str()])).collect()
}

fn c_string(parts: &[&OsStr]) -> io::Result<CString> {
    // With room for the closing NUL, it is allocated once.
    let mut bytes = Vec::with_capacity(parts.iter().map(|part| part.len()).sum::<usize>() + 1);
    parts.iter().for_each(|part| bytes.extend_from_slice(part.as_bytes()));
    Ok(CString::new(bytes)?)
}

//! Turns a job into the C strings and resource limits that its process starts with.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::sandbox::Job;
use crate::sandbox::supervise::caps::caps_of;
use crate::sandbox::sys::spawn::{Launch, Restrictions, Streams};

const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A launch with limits only, to which a level of isolation adds its own.
pub fn launch_of<'a>(
    job: &Job,
    scratch: &Path,
    cwd: &Path,
    streams: Streams<'a>,
) -> io::Result<Launch<'a>> {
    let mut arguments = Vec::new();
    for word in &job.command {
        arguments.push(c_string(word)?);
    }
    let mut environment = Vec::new();
    for (name, value) in job.environment(scratch)? {
        environment.push(c_string(&[name, value].join(OsStr::new("=")))?);
    }
    Ok(Launch {
        candidates: candidates(job)?,
        arguments,
        environment,
        cwd: c_string(cwd.as_os_str())?,
        streams,
        caps: caps_of(job)?,
        is_randomized: job.is_randomized,
        restrictions: Restrictions::None,
        filter: Vec::new(),
        watched: None,
        shield: Vec::new(),
    })
}

/// The paths at which the program may be, in the order in which a shell would try them.
fn candidates(job: &Job) -> io::Result<Vec<CString>> {
    let program = &job.command[0];
    if program.as_bytes().contains(&b'/') {
        return Ok(vec![c_string(program)?]);
    }
    let folders = std::env::split_paths(job.variable("PATH").unwrap_or(DEFAULT_PATH.as_ref()));
    folders.map(|folder| c_string(folder.join(program).as_os_str())).collect()
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    Ok(CString::new(text.as_bytes())?)
}

//! A job in the form that the kernel takes, made once for all the runs that repeat it.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::sandbox::Job;
use crate::sandbox::sys::linux::Launch;
use crate::sandbox::sys::{Cap, caps_of};

const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub struct Start {
    /// The scratch folder that it was made for.
    pub scratch: PathBuf,
    candidates: Vec<CString>,
    arguments: Vec<CString>,
    environment: Vec<CString>,
    cwd: CString,
    caps: Vec<Cap>,
}

impl Start {
    pub fn new(job: &Job, scratch: &Path, cwd: &Path, more_caps: &[Cap]) -> io::Result<Self> {
        let arguments = job.command.iter().map(|argument| joined(&[argument], b""));
        let environment =
            job.environment(scratch).map(|(name, value)| joined(&[name, value], b"="));
        Ok(Self {
            scratch: scratch.to_owned(),
            candidates: candidates(job)?,
            arguments: arguments.collect::<io::Result<_>>()?,
            environment: environment.collect::<io::Result<_>>()?,
            cwd: joined(&[cwd.as_os_str()], b"")?,
            caps: [&caps_of(job)?, more_caps].concat(),
        })
    }

    /// With limits only.
    pub fn launch<'a>(&'a self, stdio: [BorrowedFd<'a>; 3]) -> Launch<'a> {
        let Self { candidates, arguments, environment, cwd, caps, .. } = self;
        Launch { candidates, arguments, environment, cwd, stdio, caps, ruleset: None, filter: None }
    }
}

fn candidates(job: &Job) -> io::Result<Vec<CString>> {
    let program = &job.command[0];
    if program.as_bytes().contains(&b'/') {
        return Ok(vec![joined(&[program], b"")?]);
    }
    let folders = std::env::split_paths(job.variable("PATH").unwrap_or(DEFAULT_PATH.as_ref()));
    folders.map(|folder| joined(&[folder.join(program).as_os_str()], b"")).collect()
}

fn joined(parts: &[&OsStr], separator: &[u8]) -> io::Result<CString> {
    let parts: Vec<_> = parts.iter().map(|part| part.as_bytes()).collect();
    Ok(CString::new(parts.join(separator))?)
}

//! What a helper sets up at each level: once, and then for each run.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

use rustix::fs::Mode;
use rustix::process::{self, DumpableBehavior, Resource};

use super::enter_error::EnterError;
use super::launch::launch_of;
use super::layout::Layout;
use super::{full, partial, record};
use crate::model::Isolation;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::supervise::caps::Cap;
use crate::sandbox::supervise::tree::Membership;
use crate::sandbox::sys::spawn::{Restrictions, Spawned, Streams, spawn};
use crate::sandbox::{Context, Job};

const MAX_OPEN_FILES: u64 = 1024;

/// A level that the helper has entered, before it is told which files programs may see.
pub enum Entered {
    Partial(partial::Entered),
    Full(full::Entered),
}

pub enum Confinement {
    None,
    Partial(partial::Confined),
    Full(full::Confined),
}

impl Entered {
    /// Under `full`, this returns in another process.
    pub fn new(level: Isolation) -> Result<Self, EnterError> {
        process::umask(Mode::WGRP | Mode::WOTH);
        rustix::thread::set_no_new_privs(true)?;
        if level == Isolation::Partial {
            Ok(Self::Partial(partial::enter()?))
        } else {
            Ok(Self::Full(full::enter()?))
        }
    }

    pub fn confine(self, layout: &Layout) -> io::Result<Confinement> {
        let confinement = match self {
            Self::Partial(entered) => Confinement::Partial(entered.confine(layout)?),
            Self::Full(entered) => Confinement::Full(entered.confine(layout)?),
        };
        // Closes the helper's memory and descriptors to the other processes of its user.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(confinement)
    }
}

impl Confinement {
    pub fn open_scratch(&self) -> io::Result<Scratch> {
        match self {
            Self::Full(_) => full::open_scratch(),
            Self::None | Self::Partial(_) => Scratch::temporary(),
        }
    }

    pub fn membership(&self) -> Membership {
        match self {
            Self::Full(_) => Membership::Namespace,
            Self::None | Self::Partial(_) => Membership::Descendants,
        }
    }

    pub fn make_room_to_put(&mut self, size: u64) -> io::Result<()> {
        match self {
            Self::Full(confined) => confined.make_room_to_put(size),
            Self::None | Self::Partial(_) => Ok(()),
        }
    }

    /// Call it once the scratch folder is ready.
    pub fn begin_run(&mut self, job: &Job) -> io::Result<()> {
        match self {
            Self::Full(confined) => confined.begin_run(job),
            Self::None | Self::Partial(_) => Ok(()),
        }
    }

    /// `recorder` is the socket of the thread that records what the program reads.
    pub fn spawn(
        &mut self,
        job: &Job,
        scratch: &Path,
        streams: Streams,
        recorder: Option<BorrowedFd>,
    ) -> io::Result<Spawned> {
        let cwd = match self {
            Self::None => job.cwd.as_deref().unwrap_or(scratch),
            Self::Partial(_) | Self::Full(_) => scratch,
        };
        let mut launch = launch_of(job, scratch, cwd, streams)?;
        match self {
            Self::None => {
                if let Some(socket) = recorder {
                    launch.restrictions =
                        Restrictions::Recorded { filter: record::filter(), socket };
                }
            }
            Self::Partial(confined) => {
                launch.caps.push(Cap::new(Resource::Nofile, MAX_OPEN_FILES));
                launch.caps.push(confined.process_cap());
                launch.restrictions = confined.restrictions(scratch)?;
            }
            Self::Full(confined) => {
                launch.caps.push(Cap::new(Resource::Nofile, MAX_OPEN_FILES));
                launch.restrictions = confined.restrictions();
            }
        }
        spawn(launch).context("set up the program's process and limits")
    }
}

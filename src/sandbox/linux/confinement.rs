//! What a helper sets up at each level: once, and then for each run.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use libc::sock_filter;
use rustix::fs::Mode;
use rustix::process::{self, DumpableBehavior, Pid, Resource};

use super::bpf::Assembler;
use super::enter_error::EnterError;
use super::launch::launch_of;
use super::layout::Layout;
use super::watch::{self, Places};
use super::{filter, full, partial, record};
use crate::model::Isolation;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::supervise::caps::{Cap, MAX_OPEN_FILES};
use crate::sandbox::supervise::tree::Membership;
use crate::sandbox::sys::spawn::{Restrictions, Spawned, Streams, Watched, spawn};
use crate::sandbox::{Context, Job, Watch};

/// A level that the helper has entered, before it is told which files programs may see.
pub struct Entered {
    level: EnteredLevel,
    watch: Watch,
}

enum EnteredLevel {
    Partial(partial::Entered),
    Full(full::Entered),
}

pub struct Confinement {
    level: Level,
    /// What each program enters, where it is not watched. Empty if the helper's own is enough.
    filter: Vec<sock_filter>,
    watching: Option<Watching>,
}

enum Level {
    None,
    Partial(partial::Confined),
    Full(full::Confined),
}

/// What a helper needs to watch its programs. It makes calls for them, and so is under no filter.
struct Watching {
    filter: Assembler,
    layout: Layout,
}

/// What a process is started for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    OneRun,
    /// The process is an interpreter, whose forks will be runs.
    Waiting,
}

impl Entered {
    /// Under `full`, this returns in another process.
    pub fn new(level: Isolation, watch: Watch) -> Result<Self, EnterError> {
        process::umask(Mode::WGRP | Mode::WOTH);
        rustix::thread::set_no_new_privs(true)?;
        let level = if level == Isolation::Partial {
            EnteredLevel::Partial(partial::enter(watch)?)
        } else {
            EnteredLevel::Full(full::enter(watch)?)
        };
        Ok(Self { level, watch })
    }

    pub fn confine(self, layout: Layout) -> io::Result<Confinement> {
        let level = match self.level {
            EnteredLevel::Partial(entered) => Level::Partial(entered.confine(&layout)?),
            EnteredLevel::Full(entered) => Level::Full(entered.confine(&layout)?),
        };
        // Closes the helper's memory and descriptors to the other processes of its user.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;

        let landlock = match &level {
            Level::Partial(confined) => Some(confined.landlock),
            Level::None | Level::Full(_) => None,
        };
        if self.watch == Watch::Off {
            let filter = landlock.map(filter::signals).transpose()?.unwrap_or_default();
            return Ok(Confinement { level, filter, watching: None });
        }
        let watching = Watching { filter: filter::watched(landlock), layout };
        Ok(Confinement { level, filter: filter::whole(landlock)?, watching: Some(watching) })
    }
}

impl Confinement {
    pub fn none() -> Self {
        Self { level: Level::None, filter: Vec::new(), watching: None }
    }

    pub fn level(&self) -> Isolation {
        match self.level {
            Level::None => Isolation::None,
            Level::Partial(_) => Isolation::Partial,
            Level::Full(_) => Isolation::Full,
        }
    }

    pub fn is_watching(&self) -> bool {
        self.watching.is_some()
    }

    pub fn open_scratch(&self) -> io::Result<Scratch> {
        match self.level {
            Level::Full(_) => full::open_scratch(),
            Level::None | Level::Partial(_) => Scratch::temporary(),
        }
    }

    pub fn membership(&self) -> Membership {
        match self.level {
            Level::Full(_) => Membership::Namespace,
            Level::None | Level::Partial(_) => Membership::Descendants,
        }
    }

    pub fn make_room_to_put(&mut self, size: u64) -> io::Result<()> {
        match &mut self.level {
            Level::Full(confined) => confined.make_room_to_put(size),
            Level::None | Level::Partial(_) => Ok(()),
        }
    }

    /// The programs' own `/tmp`, if they have one.
    pub fn tmp(&mut self) -> Option<&mut Scratch> {
        match &mut self.level {
            Level::Full(confined) => confined.tmp(),
            Level::Partial(confined) => confined.tmp(),
            Level::None => None,
        }
    }

    /// Call it when a new scratch folder takes an old one's path, since a ruleset holds to the folder.
    pub fn forget_ruleset(&mut self) {
        if let Level::Partial(confined) = &mut self.level {
            confined.forget_ruleset();
        }
    }

    /// Call it once the scratch folder is ready.
    pub fn begin_run(&mut self, job: &Job, scratch: &Path) -> io::Result<()> {
        match &mut self.level {
            Level::Full(confined) => confined.begin_run(job),
            Level::Partial(confined) => confined.begin_run(scratch),
            Level::None => Ok(()),
        }
    }

    /// The Landlock ruleset of the run that was begun.
    pub fn ruleset(&self) -> Option<BorrowedFd<'_>> {
        match &self.level {
            Level::Full(confined) => confined.ruleset(),
            Level::Partial(confined) => Some(confined.ruleset()),
            Level::None => None,
        }
    }

    pub fn working_folder<'a>(&self, job: &'a Job, scratch: &'a Path) -> &'a Path {
        match self.level {
            Level::None => job.cwd.as_deref().unwrap_or(scratch),
            Level::Partial(_) | Level::Full(_) => scratch,
        }
    }

    /// `listeners` is the socket that gets the listener of a watched or a recorded program.
    pub fn spawn(
        &self,
        job: &Job,
        purpose: Purpose,
        scratch: &Path,
        streams: Streams,
        listeners: Option<BorrowedFd>,
    ) -> io::Result<Spawned> {
        let wider_ruleset;
        let mut launch = launch_of(job, scratch, self.working_folder(job, scratch), streams)?;
        match &self.level {
            Level::None => {}
            Level::Partial(confined) => {
                launch.caps.push(Cap::new(Resource::Nofile, MAX_OPEN_FILES));
                launch.caps.push(confined.process_cap());
                let ruleset = match purpose {
                    Purpose::OneRun => confined.ruleset(),
                    Purpose::Waiting => {
                        wider_ruleset = confined.ruleset_for_any_run()?;
                        wider_ruleset.as_fd()
                    }
                };
                launch.restrictions = Restrictions::Partial { ruleset };
            }
            Level::Full(confined) => {
                launch.caps.push(Cap::new(Resource::Nofile, MAX_OPEN_FILES));
                if let Some(ruleset) = confined.ruleset() {
                    launch.restrictions = Restrictions::Landlock { ruleset };
                }
                if purpose == Purpose::Waiting {
                    launch.shield = filter::shield()?;
                }
            }
        }
        launch.filter = self.filter.clone();
        if let Some(socket) = listeners {
            let filter = match &self.watching {
                Some(watching) => watch::filter_for(job, &watching.filter),
                None => record::filter(),
            };
            launch.watched = Some(Watched { filter, socket });
        }
        spawn(launch).context("set up the program's process and limits")
    }

    /// What a watcher needs to know of the run that `leader` has begun. `None` if this helper
    /// watches no program.
    pub fn watched_run<'a>(
        &'a self,
        job: &Job,
        scratch: &'a Scratch,
        leader: Pid,
    ) -> Option<watch::Run<'a>> {
        let Watching { filter, layout } = self.watching.as_ref()?;
        let (places, landlock) = match &self.level {
            Level::None => return None,
            Level::Partial(confined) => (
                Places::new(layout, scratch, &[], confined.stand_ins()),
                Some(watch::Landlock { abi: confined.landlock, ruleset: confined.ruleset() }),
            ),
            Level::Full(confined) => {
                (Places::new(layout, scratch, confined.temporary_folders(), &[]), None)
            }
        };
        Some(watch::Run { places, filter, landlock, leader, largest_file: job.largest_file() })
    }
}

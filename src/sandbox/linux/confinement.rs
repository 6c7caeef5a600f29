//! What a helper sets up at each level: once, and then for each run.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::Mode;
use rustix::process::{self, DumpableBehavior, Resource};

use super::filter::Filter;
use super::launch::Start;
use super::layout::Layout;
use super::namespaces::{self, Identity};
use super::root::{self, Root};
use super::rules::Rules;
use crate::model::Isolation;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::sys::Cap;
use crate::sandbox::sys::linux::{self as sys, Launch, Spawned};
use crate::sandbox::tree::Reach;
use crate::sandbox::{Doing, Job};

const MOST_OPEN_FILES: u64 = 1024;
/// Under `partial`, how far a user's tasks may outgrow what the whole machine had at the start.
const MOST_NEW_TASKS: u64 = 4096;

/// A level that the machine has been seen to allow, waiting for its layout.
pub enum Prepared {
    Partial { filter: Vec<libc::sock_filter> },
    Full { root: Root, identity: Identity },
}

pub enum Confinement {
    None,
    Partial { rules: Rules, filter: Vec<libc::sock_filter>, most_tasks: u64 },
    Full { root: Root, ruleset: Option<OwnedFd>, shared_memory: Option<Scratch> },
}

impl Prepared {
    /// Under `full`, this returns in another process.
    pub fn new(level: Isolation) -> io::Result<Self> {
        process::umask(Mode::WGRP | Mode::WOTH);
        rustix::thread::set_no_new_privs(true)?;
        if level == Isolation::Partial {
            let filter = Filter::partial(sys::landlock_version().doing("use Landlock")?)?;
            // The helper has to stay free of the programs' filter, so it tries out an empty one.
            sys::install_filter(&Filter::empty()).doing("use seccomp")?;
            return Ok(Self::Partial { filter });
        }
        let identity = namespaces::enter()?;
        // The first process of a namespace gets no other signal, unless it blocks or handles it.
        sys::block_signals(sys::CHILD_SIGNAL);
        if !identity.is_other {
            namespaces::require_process_cap()?;
        }
        let root = Root::begin(identity)?;
        rustix::system::sethostname(b"sandbox").doing("set the host name")?;
        sys::install_filter(&Filter::full()?).doing("use seccomp")?;
        Ok(Self::Full { root, identity })
    }

    pub fn confine(self, layout: &Layout) -> io::Result<(Confinement, Scratch)> {
        let confined = match self {
            Self::Partial { filter } => {
                // Each rule holds a descriptor.
                Cap::new(Resource::Nofile, u64::from(u16::MAX)).apply()?;
                let most_tasks = u64::from(rustix::system::sysinfo().procs) + MOST_NEW_TASKS;
                let rules = Rules::reading(layout);
                (Confinement::Partial { rules, filter, most_tasks }, Scratch::temporary()?)
            }
            Self::Full { root, identity } => {
                let shared_memory = root.finish(layout)?;
                identity.assume()?;
                if identity.is_other && layout.asked_for().any(root::is_closed_to_others) {
                    namespaces::pass_on_file_access()?;
                }
                let writable: Vec<_> =
                    shared_memory.into_iter().chain([root::SCRATCH]).map(Path::new).collect();
                let ruleset = sys::landlock_version()
                    .is_ok()
                    .then(|| Rules::reading_everything().ruleset(&writable))
                    .transpose()?;
                let shared_memory = shared_memory.map(Scratch::mounted_at).transpose()?;
                let scratch = Scratch::mounted_at(root::SCRATCH)?;
                (Confinement::Full { root, ruleset, shared_memory }, scratch)
            }
        };
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(confined)
    }
}

impl Confinement {
    pub fn reach(&self) -> Reach {
        if matches!(self, Self::Full { .. }) { Reach::Namespace } else { Reach::Descendants }
    }

    pub fn make_room_to_put(&mut self, size: u64) -> io::Result<()> {
        if let Self::Full { root, .. } = self { root.make_room_to_put(size) } else { Ok(()) }
    }

    /// Call it once the scratch folder is ready.
    pub fn begin_run(&mut self, job: &Job) -> io::Result<()> {
        let Self::Full { root, shared_memory, .. } = self else { return Ok(()) };
        shared_memory.as_mut().map_or(Ok(()), Scratch::begin_run)?;
        root.begin_run(job.limits.output)
    }

    pub fn start(&self, job: &Job, scratch: &Path) -> io::Result<Start> {
        let open_files = Cap::new(Resource::Nofile, MOST_OPEN_FILES);
        match self {
            Self::None => Start::new(job, scratch, job.cwd.as_deref().unwrap_or(scratch), &[]),
            Self::Partial { most_tasks, .. } => {
                let tasks = Cap::new(Resource::Nproc, *most_tasks);
                Start::new(job, scratch, scratch, &[open_files, tasks])
            }
            Self::Full { .. } => Start::new(job, scratch, scratch, &[open_files]),
        }
    }

    pub fn spawn(&self, start: &Start, stdio: [BorrowedFd; 3]) -> io::Result<Spawned> {
        let spawned = match self {
            Self::None => sys::spawn(start.launch(stdio)),
            Self::Partial { rules, filter, .. } => sys::spawn(Launch {
                ruleset: Some(rules.ruleset(&[&start.scratch])?.as_fd()),
                filter: Some(&mut filter.clone()),
                ..start.launch(stdio)
            }),
            Self::Full { ruleset, .. } => sys::spawn(Launch {
                ruleset: ruleset.as_ref().map(AsFd::as_fd),
                ..start.launch(stdio)
            }),
        };
        spawned.doing("set up the program's process and limits")
    }
}

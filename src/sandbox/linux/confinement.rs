//! What a helper sets up at each level: once, and then for each run.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::ABI;
use rustix::fs::Mode;
use rustix::process::{self, DumpableBehavior, Resource};

use super::filter::Filter;
use super::launch::launch_of;
use super::layout::Layout;
use super::namespaces::{self, Identity};
use super::record;
use super::root::{self, Root};
use super::rules::{Rules, landlock_abi};
use crate::model::Isolation;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::supervise::caps::Cap;
use crate::sandbox::supervise::tree::Membership;
use crate::sandbox::sys::linux::{self as sys, Spawned};
use crate::sandbox::{Context, Job};

const MAX_OPEN_FILES: u64 = 1024;
/// Under `partial`, how far a user's tasks may outgrow what the whole machine had at the start.
const MAX_NEW_TASKS: u64 = 4096;
/// Under `partial`, each run adds a rule for its own `/proc` folder, which is idle once it has ended.
const RUNS_PER_RULESET: u32 = 16;

/// A level that the helper has entered, before it is told which files programs may see.
pub enum Entered {
    Partial { landlock: ABI, filter: Vec<libc::sock_filter> },
    Full { root: Root, identity: Identity },
}

pub enum Confinement {
    None,
    Partial {
        rules: Rules,
        ruleset: Option<KeptRuleset>,
        filter: Vec<libc::sock_filter>,
        caps: [Cap; 2],
    },
    Full {
        root: Root,
        ruleset: Option<OwnedFd>,
        temporary: Vec<Scratch>,
        open_files: Cap,
    },
}

pub struct KeptRuleset {
    ruleset: OwnedFd,
    /// A scratch folder that was used is replaced.
    scratch: PathBuf,
    runs: u32,
}

impl Entered {
    /// Under `full`, this returns in another process.
    pub fn new(level: Isolation) -> io::Result<Self> {
        process::umask(Mode::WGRP | Mode::WOTH);
        rustix::thread::set_no_new_privs(true)?;
        if level == Isolation::Partial {
            let landlock = landlock_abi().context("use Landlock")?;
            let filter = Filter::signals(landlock)?;
            sys::install_filter(&Filter::partial()?).context("use seccomp")?;
            return Ok(Self::Partial { landlock, filter });
        }
        let identity = namespaces::enter()?;
        // The first process of a namespace gets no other signal, unless it blocks or handles it.
        sys::block_signals(sys::CHILD_SIGNAL);
        if !identity.is_another_user {
            namespaces::require_process_cap()?;
        }
        let root = Root::begin(identity)?;
        rustix::system::sethostname(b"sandbox").context("set the host name")?;
        sys::install_filter(&Filter::full()?).context("use seccomp")?;
        Ok(Self::Full { root, identity })
    }

    pub fn confine(self, layout: &Layout) -> io::Result<(Confinement, Scratch)> {
        let open_files = Cap::new(Resource::Nofile, MAX_OPEN_FILES);
        let confined = match self {
            Self::Partial { landlock, filter } => {
                // Each rule holds a descriptor.
                Cap::new(Resource::Nofile, u64::from(u16::MAX)).apply()?;
                let max_tasks = u64::from(rustix::system::sysinfo().procs) + MAX_NEW_TASKS;
                let caps = [open_files, Cap::new(Resource::Nproc, max_tasks)];
                let rules = Rules::reading(layout, landlock);
                (Confinement::Partial { rules, ruleset: None, filter, caps }, Scratch::temporary()?)
            }
            Self::Full { root, identity } => {
                let temporary = root.finish(layout)?;
                identity.switch_to()?;
                if identity.is_another_user && layout.asked_for().any(root::is_closed_to_others) {
                    namespaces::let_programs_read_closed_files()?;
                }
                let writable = [temporary.as_slice(), &[Path::new(root::SCRATCH)]].concat();
                let ruleset = match landlock_abi() {
                    Ok(abi) => Some(Rules::reading_everything(abi).ruleset(&writable)?),
                    Err(_) => None,
                };
                let temporary =
                    temporary.into_iter().map(Scratch::mounted_at).collect::<Result<_, _>>()?;
                let scratch = Scratch::mounted_at(root::SCRATCH.as_ref())?;
                (Confinement::Full { root, ruleset, temporary, open_files }, scratch)
            }
        };
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        Ok(confined)
    }
}

impl Confinement {
    pub fn membership(&self) -> Membership {
        if matches!(self, Self::Full { .. }) {
            Membership::Namespace
        } else {
            Membership::Descendants
        }
    }

    pub fn make_room_to_put(&mut self, size: u64) -> io::Result<()> {
        if let Self::Full { root, .. } = self { root.make_room_to_put(size) } else { Ok(()) }
    }

    /// Call it once the scratch folder is ready.
    pub fn begin_run(&mut self, job: &Job) -> io::Result<()> {
        let Self::Full { root, temporary, .. } = self else { return Ok(()) };
        temporary.iter_mut().try_for_each(Scratch::begin_run)?;
        root.begin_run(job.scratch_space())
    }

    /// `recorder` is the socket of the thread that records what the program reads.
    pub fn spawn(
        &mut self,
        job: &Job,
        scratch: &Path,
        stdio: [BorrowedFd; 3],
        recorder: Option<BorrowedFd>,
    ) -> io::Result<Spawned> {
        let cwd = job.cwd.as_deref().filter(|_| matches!(self, Self::None));
        let mut launch = launch_of(job, scratch, cwd, stdio)?;
        match self {
            Self::None => launch.recorder = recorder.map(|socket| (record::filter(), socket)),
            Self::Partial { rules, ruleset, filter, caps } => {
                let serves = |it: &KeptRuleset| it.runs < RUNS_PER_RULESET && it.scratch == scratch;
                let kept = match ruleset.take().filter(serves) {
                    Some(kept) => kept,
                    None => KeptRuleset {
                        ruleset: rules.ruleset(&[scratch])?,
                        scratch: scratch.into(),
                        runs: 0,
                    },
                };
                let kept = ruleset.insert(kept);
                kept.runs += 1;
                launch.caps.extend(*caps);
                (launch.ruleset, launch.filter) =
                    (Some(kept.ruleset.as_fd()), Some(filter.clone()));
            }
            Self::Full { ruleset, open_files, .. } => {
                launch.caps.push(*open_files);
                launch.ruleset = ruleset.as_ref().map(AsFd::as_fd);
            }
        }
        sys::spawn(launch).context("set up the program's process and limits")
    }
}

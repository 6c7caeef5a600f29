//! Level `partial`: Landlock and seccomp, without namespaces.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::ABI;
use rustix::fs::{Mode, OFlags};
use rustix::process::Resource;

use super::filter;
use super::layout::{Layout, TEMPORARY, TMP};
use super::rules::{Rules, landlock_abi};
use super::watch::StandIn;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::supervise::caps::Cap;
use crate::sandbox::sys::landlock::allow_reading;
use crate::sandbox::sys::seccomp;
use crate::sandbox::{Context, Watch};

/// How far a user's tasks may outgrow what the whole machine had at the start.
const MAX_NEW_TASKS: u64 = 4096;
/// The helper holds a descriptor for each Landlock rule.
const MAX_HELPER_FILES: u64 = 65_535;
/// Each run adds a rule for its own `/proc` folder, which is of no use once the run has ended.
const RUNS_PER_RULESET: u32 = 16;

/// A helper that has found Landlock, before it knows the layout.
pub struct Entered {
    landlock: ABI,
    watch: Watch,
}

pub struct Confined {
    pub landlock: ABI,
    rules: Rules,
    kept: Option<KeptRuleset>,
    process_cap: Cap,
    /// Only a watched program can use these.
    stand_ins: Vec<StandIn>,
}

/// A ruleset that serves several runs, since making one takes two system calls for each rule.
struct KeptRuleset {
    ruleset: OwnedFd,
    /// The folders that the ruleset lets programs write in. One that was used is replaced.
    writable: Vec<PathBuf>,
    runs: u32,
}

pub fn enter(watch: Watch) -> io::Result<Entered> {
    let landlock = landlock_abi().context("use Landlock")?;
    if watch == Watch::Off {
        seccomp::install(&filter::partial()?).context("use seccomp")?;
    }
    Ok(Entered { landlock, watch })
}

impl Entered {
    pub fn confine(self, layout: &Layout) -> io::Result<Confined> {
        Cap::new(Resource::Nofile, MAX_HELPER_FILES).apply()?;
        let max_tasks = u64::from(rustix::system::sysinfo().procs) + MAX_NEW_TASKS;
        let mut stand_ins = Vec::new();
        if self.watch == Watch::On {
            for name in TEMPORARY.map(Path::new) {
                stand_ins.push(StandIn { name, folder: Scratch::temporary()? });
            }
        }
        Ok(Confined {
            landlock: self.landlock,
            rules: Rules::reading(layout, self.landlock),
            kept: None,
            process_cap: Cap::new(Resource::Nproc, max_tasks),
            stand_ins,
        })
    }
}

impl Confined {
    pub fn process_cap(&self) -> Cap {
        self.process_cap
    }

    pub fn stand_ins(&self) -> &[StandIn] {
        &self.stand_ins
    }

    pub fn tmp(&mut self) -> Option<&mut Scratch> {
        let stand_in =
            self.stand_ins.iter_mut().find(|stand_in| stand_in.name == Path::new(TMP))?;
        Some(&mut stand_in.folder)
    }

    pub fn forget_ruleset(&mut self) {
        self.kept = None;
    }

    /// Makes the ruleset ready for one run, which may write in `scratch`.
    pub fn begin_run(&mut self, scratch: &Path) -> io::Result<()> {
        for stand_in in &mut self.stand_ins {
            stand_in.folder.begin_run()?;
        }
        let mut writable = vec![scratch];
        writable.extend(self.stand_ins.iter().map(|stand_in| stand_in.folder.path()));
        let kept = match self.kept.take() {
            Some(kept) if kept.runs < RUNS_PER_RULESET && kept.writable == writable => kept,
            _ => KeptRuleset {
                ruleset: self.rules.ruleset(&writable)?,
                writable: writable.into_iter().map(Path::to_owned).collect(),
                runs: 0,
            },
        };
        self.kept.insert(kept).runs += 1;
        Ok(())
    }

    /// A waiting interpreter's forks can only narrow its rules. So these allow every scratch folder
    /// and every folder of `/proc`.
    pub fn ruleset_for_any_run(&self) -> io::Result<OwnedFd> {
        let scratch_parent = std::env::temp_dir().canonicalize()?;
        let ruleset = self.rules.ruleset(&[&scratch_parent])?;
        let processes = rustix::fs::open("/proc", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        allow_reading(ruleset.as_fd(), processes.as_fd())?;
        Ok(ruleset)
    }

    /// The ruleset of the run that was begun.
    pub fn ruleset(&self) -> BorrowedFd<'_> {
        self.kept.as_ref().expect("a run was begun").ruleset.as_fd()
    }
}

//! Level `partial`: Landlock and seccomp, without namespaces.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::ABI;
use libc::sock_filter;
use rustix::process::Resource;

use super::filter;
use super::layout::Layout;
use super::rules::{Rules, landlock_abi};
use crate::sandbox::Context;
use crate::sandbox::supervise::caps::Cap;
use crate::sandbox::sys::seccomp;
use crate::sandbox::sys::spawn::Restrictions;

/// How far a user's tasks may outgrow what the whole machine had at the start.
const MAX_NEW_TASKS: u64 = 4096;
/// The helper holds a descriptor for each Landlock rule.
const MAX_HELPER_FILES: u64 = 65_535;
/// Each run adds a rule for its own `/proc` folder, which is of no use once the run has ended.
const RUNS_PER_RULESET: u32 = 16;

/// A helper under its seccomp filter, before it knows the layout.
pub struct Entered {
    landlock: ABI,
    signal_filter: Vec<sock_filter>,
}

pub struct Confined {
    rules: Rules,
    kept: Option<KeptRuleset>,
    signal_filter: Vec<sock_filter>,
    process_cap: Cap,
}

/// A ruleset that serves several runs, since making one takes two system calls for each rule.
struct KeptRuleset {
    ruleset: OwnedFd,
    /// The folder that the ruleset lets programs write in. One that was used is replaced.
    scratch: PathBuf,
    runs: u32,
}

pub fn enter() -> io::Result<Entered> {
    let landlock = landlock_abi().context("use Landlock")?;
    let signal_filter = filter::signals(landlock)?;
    seccomp::install(&filter::partial()?).context("use seccomp")?;
    Ok(Entered { landlock, signal_filter })
}

impl Entered {
    pub fn confine(self, layout: &Layout) -> io::Result<Confined> {
        Cap::new(Resource::Nofile, MAX_HELPER_FILES).apply()?;
        let max_tasks = u64::from(rustix::system::sysinfo().procs) + MAX_NEW_TASKS;
        Ok(Confined {
            rules: Rules::reading(layout, self.landlock),
            kept: None,
            signal_filter: self.signal_filter,
            process_cap: Cap::new(Resource::Nproc, max_tasks),
        })
    }
}

impl Confined {
    pub fn process_cap(&self) -> Cap {
        self.process_cap
    }

    /// For one run, which may write in `scratch`.
    pub fn restrictions(&mut self, scratch: &Path) -> io::Result<Restrictions<'_>> {
        let kept = match self.kept.take() {
            Some(kept) if kept.runs < RUNS_PER_RULESET && kept.scratch == scratch => kept,
            _ => {
                let ruleset = self.rules.ruleset(&[scratch])?;
                KeptRuleset { ruleset, scratch: scratch.to_owned(), runs: 0 }
            }
        };
        let kept = self.kept.insert(kept);
        kept.runs += 1;
        let signal_filter = self.signal_filter.clone();
        Ok(Restrictions::Partial { ruleset: kept.ruleset.as_fd(), signal_filter })
    }
}

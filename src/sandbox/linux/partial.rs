//! Level `partial`: Landlock and seccomp, without namespaces.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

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

/// A helper under its seccomp filter, before it knows the layout.
pub struct Entered {
    landlock: ABI,
    signal_filter: Vec<sock_filter>,
}

pub struct Confined {
    rules: Rules,
    /// The ruleset of the latest run, to which that run added its own folder of `/proc`.
    ruleset: Option<OwnedFd>,
    signal_filter: Vec<sock_filter>,
    process_cap: Cap,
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
            ruleset: None,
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
        let ruleset = &*self.ruleset.insert(self.rules.ruleset(&[scratch])?);
        let signal_filter = self.signal_filter.clone();
        Ok(Restrictions::Partial { ruleset: ruleset.as_fd(), signal_filter })
    }
}

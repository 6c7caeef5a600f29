//! Landlock rules: which files a program may read and write.
//!
//! Each program enters its rules as it starts, and the helper stays outside. That is what keeps a
//! program from tracing the helper, and since Landlock's sixth version from signalling it.
//!
//! A ruleset denies all that the kernel's version of Landlock can deny, and is a hard requirement:
//! nothing is dropped in silence. `filter` makes up for what the older versions lack.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, LandlockStatus,
    PathBeneath, RestrictSelf, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::layout::{Appearance, DEVICES, Layout, ShownFor};
use crate::sandbox::Context;
use crate::support::files::walk::readable_children;

/// Under the first version, no file can be renamed or linked into another folder.
pub const FIRST_ABI_TO_MOVE_FILES: ABI = ABI::V2;
const FIRST_ABI_TO_LIMIT_TCP: ABI = ABI::V4;
pub const FIRST_ABI_TO_SCOPE_SIGNALS: ABI = ABI::V6;
/// A newer kernel is used as if it had this version, so that programs behave alike on both.
const NEWEST_ABI: ABI = ABI::V6;

/// What runtimes read to size themselves, and exercises to describe the machine.
const MACHINE_INFO: [&str; 7] = [
    "/proc/cpuinfo",
    "/proc/loadavg",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys/vm",
    "/proc/uptime",
    "/proc/version",
];

/// The version of Landlock to use on this kernel. An error if the kernel has none.
pub fn landlock_abi() -> io::Result<ABI> {
    // With nothing to apply, this only asks the kernel.
    let status = RestrictSelf::default().no_new_privs(false).apply().map_err(io::Error::other)?;
    match status.landlock {
        LandlockStatus::Available { effective_abi, .. } => Ok(effective_abi.min(NEWEST_ABI)),
        LandlockStatus::NotEnabled => Err(Errno::OPNOTSUPP.into()),
        // The crate gives this for any other refusal too.
        LandlockStatus::NotImplemented => {
            Err(io::Error::other("the kernel lacks it, or a container forbids it"))
        }
    }
}

/// What every program of one helper may do outside its writable folders.
pub struct Rules {
    abi: ABI,
    rules: Vec<Rule>,
}

/// What is allowed for a file, or for a folder and all below it.
struct Rule {
    place: OwnedFd,
    access: BitFlags<AccessFs>,
}

impl Rules {
    /// For inside the namespaces, where all that can be seen may be read.
    pub fn reading_everything(abi: ABI) -> Self {
        let mut rules = Self::with_devices(abi);
        rules.allow(Path::new("/"), AccessFs::from_read(abi));
        rules
    }

    /// For outside the namespaces, where these rules alone keep a program to the layout.
    pub fn reading(layout: &Layout, abi: ABI) -> Self {
        let mut rules = Self::with_devices(abi);
        for path in MACHINE_INFO {
            rules.allow(Path::new(path), AccessFs::ReadFile.into());
        }
        let hidden: Vec<&Path> = layout
            .paths()
            .filter(|(_, appearance)| **appearance == Appearance::Hidden)
            .map(|(path, _)| path)
            .collect();
        for (path, appearance) in layout.paths() {
            let Appearance::Shown(origin) = appearance else { continue };
            rules.allow_reading_around(path, &hidden);
            // Python has to list a folder to import from it, though that shows the hidden names.
            if *origin == ShownFor::View && hidden.iter().any(|secret| secret.starts_with(path)) {
                rules.allow(path, AccessFs::ReadDir.into());
            }
        }
        rules
    }

    fn with_devices(abi: ABI) -> Self {
        let mut rules = Self { abi, rules: Vec::new() };
        for device in DEVICES {
            rules.allow(Path::new(device), AccessFs::ReadFile | AccessFs::WriteFile);
        }
        rules
    }

    /// Landlock can only allow, so a folder with something hidden below is allowed piece by piece.
    fn allow_reading_around(&mut self, path: &Path, hidden: &[&Path]) {
        let hidden_below: Vec<&Path> =
            hidden.iter().copied().filter(|secret| secret.starts_with(path)).collect();
        if hidden_below.is_empty() {
            self.allow(path, AccessFs::from_read(self.abi));
        } else if !hidden_below.contains(&path) {
            for child in readable_children(path) {
                self.allow_reading_around(&child, &hidden_below);
            }
        }
    }

    fn allow(&mut self, path: &Path, access: BitFlags<AccessFs>) {
        if let Some(rule) = Rule::open(path, access, self.abi) {
            self.rules.push(rule);
        }
    }

    /// The descriptor of a new ruleset, which also lets programs write in these folders.
    pub fn ruleset(&self, writable: &[&Path]) -> io::Result<OwnedFd> {
        let all_access = AccessFs::from_all(self.abi);
        let writable: Vec<Rule> =
            writable.iter().filter_map(|folder| Rule::open(folder, all_access, self.abi)).collect();
        let mut ruleset =
            deny_all(self.abi).map_err(io::Error::other).context("make a Landlock ruleset")?;
        for rule in self.rules.iter().chain(&writable) {
            ruleset = ruleset
                .add_rule(PathBeneath::new(&rule.place, rule.access))
                .map_err(io::Error::other)
                .context("add a Landlock rule")?;
        }
        Option::from(ruleset).ok_or(Errno::NOSYS).context("make a Landlock ruleset")
    }
}

impl Rule {
    /// `None` for what is absent, and for a link, whose target is allowed by itself or not at all.
    fn open(path: &Path, access: BitFlags<AccessFs>, abi: ABI) -> Option<Self> {
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let place = rustix::fs::open(path, flags, Mode::empty()).ok()?;
        match FileType::from_raw_mode(rustix::fs::fstat(&place).ok()?.st_mode) {
            FileType::Symlink => None,
            FileType::Directory => Some(Self { place, access }),
            _ => Some(Self { place, access: access & AccessFs::from_file(abi) }),
        }
    }
}

fn deny_all(abi: ABI) -> Result<RulesetCreated, RulesetError> {
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(abi))?;
    if abi >= FIRST_ABI_TO_LIMIT_TCP {
        ruleset = ruleset.handle_access(AccessNet::from_all(abi))?;
    }
    if abi >= FIRST_ABI_TO_SCOPE_SIGNALS {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    ruleset.create()
}

/// A test that needs Landlock passes without it, except in CI.
#[cfg(test)]
pub fn landlock_abi_for_test() -> Option<ABI> {
    let abi = landlock_abi().ok();
    if abi.is_none() {
        assert!(std::env::var_os("CI").is_none(), "this kernel has no Landlock");
        eprintln!("skipped: this kernel has no Landlock");
    }
    abi
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::fd::AsFd;
    use std::sync::Arc;

    use super::*;
    use crate::sandbox::View;
    use crate::sandbox::sys::landlock::restrict_self;

    #[test]
    fn every_version_of_landlock_keeps_a_program_to_its_view_and_its_scratch_folder() {
        let Some(newest) = landlock_abi_for_test() else { return };
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for name in ["tool", "tool/cache", "scratch", "other"] {
            fs::create_dir(top.join(name)).unwrap();
            fs::write(top.join(name).join("file"), "").unwrap();
        }
        let hidden = Arc::new(vec![top.join("tool/cache")]);
        let layout = Layout::of(&View { readable: vec![top.join("tool")], hidden });
        let can_read = |name: &str| fs::read(top.join(name)).is_ok();
        let can_write = |name: &str| fs::write(top.join(name), "").is_ok();

        for abi in (1..=newest as i32).map(ABI::from) {
            let ruleset = Rules::reading(&layout, abi).ruleset(&[&top.join("scratch")]).unwrap();
            // A ruleset confines only the thread that enters it.
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    rustix::thread::set_no_new_privs(true).unwrap();
                    restrict_self(ruleset.as_fd()).unwrap();
                    assert!(can_read("tool/file") && can_write("scratch/new"), "version {abi}");
                    assert!(!can_read("tool/cache/file"), "version {abi}");
                    assert!(!can_read("other/file"), "version {abi}");
                    assert!(!can_write("tool/file") && !can_write("other/new"), "version {abi}");
                });
            });
        }
    }
}

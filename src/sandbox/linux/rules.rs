//! Landlock rules: which files a program may read and write.
//!
//! Each program enters its rules as it starts, and the helper stays outside. That is what keeps a
//! program from tracing it, and since Landlock's sixth version from signalling it.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};

use super::layout::{self, DEVICES, Entry, Layout};
use crate::support::collect::CollectVec;

/// The version whose rights we know. An older kernel enforces those that it has.
const KNOWN_ABI: ABI = ABI::V6;
pub const FIRST_TO_SCOPE_SIGNALS: i32 = 6;
/// What runtimes read to size themselves.
const MACHINE_INFO: [&str; 4] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm"];

#[derive(Default)]
pub struct Rules {
    granted: Vec<(OwnedFd, BitFlags<AccessFs>)>,
}

impl Rules {
    /// For inside the namespaces, where all that can be seen may be read.
    pub fn reading_everything() -> Self {
        let mut rules = Self::with_devices();
        rules.grant(Path::new("/"), AccessFs::from_read(KNOWN_ABI));
        rules
    }

    pub fn reading(layout: &Layout) -> Self {
        let mut rules = Self::with_devices();
        for path in MACHINE_INFO {
            rules.grant(Path::new(path), AccessFs::ReadFile.into());
        }
        let hidden = layout.entries().filter(|(_, entry)| **entry == Entry::Hidden);
        let hidden = hidden.map(|(path, _)| path).collect_vec();
        for (path, entry) in layout.entries() {
            if let Entry::Shown { is_system } = entry {
                rules.grant_around(path, &hidden, !is_system);
            }
        }
        rules
    }

    fn with_devices() -> Self {
        let mut rules = Self::default();
        for device in DEVICES {
            rules.grant(Path::new(device), AccessFs::ReadFile | AccessFs::WriteFile);
        }
        rules
    }

    /// Landlock can only allow, so a folder with something hidden below is allowed piece by piece.
    /// Python has to list a folder to import from it, though that shows the hidden files' names.
    fn grant_around(&mut self, path: &Path, hidden: &[&Path], may_list: bool) {
        let below = hidden.iter().copied().filter(|it| it.starts_with(path)).collect_vec();
        if below.is_empty() {
            self.grant(path, AccessFs::from_read(KNOWN_ABI));
        } else if !below.contains(&path) {
            if may_list {
                self.grant(path, AccessFs::ReadDir.into());
            }
            layout::children(path).for_each(|child| self.grant_around(&child, &below, false));
        }
    }

    fn grant(&mut self, path: &Path, access: BitFlags<AccessFs>) {
        self.granted.extend(open(path, access));
    }

    /// A ruleset that also lets programs write in these folders.
    pub fn ruleset(&self, writable: &[&Path]) -> io::Result<OwnedFd> {
        let all = AccessFs::from_all(KNOWN_ABI);
        let writable = writable.iter().filter_map(|path| open(path, all)).collect_vec();
        let create = || {
            let mut ruleset = Ruleset::default()
                .handle_access(all)?
                .handle_access(AccessNet::from_all(KNOWN_ABI))?
                .scope(Scope::from_all(KNOWN_ABI))?
                .create()?;
            for (fd, access) in self.granted.iter().chain(&writable) {
                ruleset = ruleset.add_rule(PathBeneath::new(fd, *access))?;
            }
            Ok::<Option<OwnedFd>, landlock::RulesetError>(ruleset.into())
        };
        create().map_err(io::Error::other)?.ok_or_else(|| io::Error::other("Landlock is off"))
    }
}

/// Nothing for what is absent, or for a link: what it leads to is granted by itself or not at all.
fn open(path: &Path, access: BitFlags<AccessFs>) -> Option<(OwnedFd, BitFlags<AccessFs>)> {
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let fd = rustix::fs::open(path, flags, Mode::empty()).ok()?;
    match FileType::from_raw_mode(rustix::fs::fstat(&fd).ok()?.st_mode) {
        FileType::Symlink => None,
        FileType::Directory => Some((fd, access)),
        _ => Some((fd, access & AccessFs::from_file(KNOWN_ABI))),
    }
}

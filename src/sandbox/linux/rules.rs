//! Landlock rules: which files a program may read and write.
//!
//! Each program enters its rules as it starts, and the helper stays outside. That is what keeps a
//! program from tracing it, and since Landlock's sixth version from signalling it.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use rustix::fs::{FileType, Mode, OFlags};

use super::layout::{self, DEVICES, Entry, Layout};
use crate::sandbox::Context;
use crate::sandbox::sys::landlock::{
    ALL, OF_FILES, READ, READ_FILE, READ_FOLDER, Rights, Ruleset, WRITE_FILE,
};

/// What runtimes read to size themselves.
const MACHINE_INFO: [&str; 4] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm"];

#[derive(Default)]
pub struct Rules {
    granted: Vec<(OwnedFd, Rights)>,
}

impl Rules {
    /// For inside the namespaces, where all that can be seen may be read.
    pub fn reading_everything() -> Self {
        let mut rules = Self::with_devices();
        rules.grant(Path::new("/"), READ);
        rules
    }

    pub fn reading(layout: &Layout) -> Self {
        let mut rules = Self::with_devices();
        for path in MACHINE_INFO {
            rules.grant(Path::new(path), READ_FILE);
        }
        let hidden = layout.entries().filter(|(_, entry)| **entry == Entry::Hidden);
        let hidden: Vec<_> = hidden.map(|(path, _)| path).collect();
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
            rules.grant(Path::new(device), READ_FILE | WRITE_FILE);
        }
        rules
    }

    /// Landlock can only allow, so a folder with something hidden below is allowed piece by piece.
    /// Python has to list a folder to import from it, though that shows the hidden files' names.
    fn grant_around(&mut self, path: &Path, hidden: &[&Path], may_list: bool) {
        let below: Vec<_> = hidden.iter().copied().filter(|it| it.starts_with(path)).collect();
        if below.is_empty() {
            self.grant(path, READ);
        } else if !below.contains(&path) {
            if may_list {
                self.grant(path, READ_FOLDER);
            }
            layout::children(path).for_each(|child| self.grant_around(&child, &below, false));
        }
    }

    fn grant(&mut self, path: &Path, rights: Rights) {
        self.granted.extend(open(path, rights));
    }

    /// A ruleset that also lets programs write in these folders.
    pub fn ruleset(&self, writable: &[&Path]) -> io::Result<Ruleset> {
        let writable: Vec<_> = writable.iter().filter_map(|path| open(path, ALL)).collect();
        let ruleset = Ruleset::new().context("make a Landlock ruleset")?;
        for (place, rights) in self.granted.iter().chain(&writable) {
            ruleset.allow(place.as_fd(), *rights).context("add a Landlock rule")?;
        }
        Ok(ruleset)
    }
}

/// Nothing for what is absent, or for a link: what it leads to is granted by itself or not at all.
fn open(path: &Path, rights: Rights) -> Option<(OwnedFd, Rights)> {
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let fd = rustix::fs::open(path, flags, Mode::empty()).ok()?;
    match FileType::from_raw_mode(rustix::fs::fstat(&fd).ok()?.st_mode) {
        FileType::Symlink => None,
        FileType::Directory => Some((fd, rights)),
        _ => Some((fd, rights & OF_FILES)),
    }
}

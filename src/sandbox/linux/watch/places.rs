//! Whose a path is, for one run.
//!
//! Under `partial` a program cannot have a `/tmp` or a `/dev/shm` of its own, so the helper carries
//! out its calls on those in a *stand-in*: a further scratch folder. Nor does its working folder have the
//! path that its build's had, so it stands in for that.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{Mode, OFlags, ResolveFlags};
use rustix::io::{Errno, Result};

use crate::sandbox::linux::layout::Layout;
use crate::sandbox::scratch::{NAME_PREFIX, Scratch};

pub struct Places<'a> {
    layout: &'a Layout,
    scratch: &'a Scratch,
    /// Under `full`: the program's `/tmp` and `/dev/shm`, which may have shown paths below them.
    mounted: &'a [Scratch],
    stand_ins: &'a [StandIn],
    /// The scratch folder and the stand-ins, without links.
    real_folders: Vec<PathBuf>,
}

pub struct StandIn {
    /// The path by which programs know it.
    pub name: &'static Path,
    pub folder: Scratch,
}

pub enum Place<'a> {
    /// In a folder that the program may write in.
    Own,
    StandIn(InStandIn<'a>),
    /// Readable, or a folder on the way to something that is.
    Shown,
    Outside,
}

pub struct InStandIn<'a> {
    top: &'a Scratch,
    /// Empty for the stand-in itself.
    pub rest: PathBuf,
}

impl<'a> Places<'a> {
    pub fn new(
        layout: &'a Layout,
        scratch: &'a Scratch,
        mounted: &'a [Scratch],
        stand_ins: &'a [StandIn],
    ) -> Self {
        let folders = stand_ins.iter().map(|stand_in| &stand_in.folder).chain([scratch]);
        let real_folders = folders.filter_map(|folder| real_path(folder.as_fd()).ok()).collect();
        Self { layout, scratch, mounted, stand_ins, real_folders }
    }

    /// `path` is absolute. Links are not followed, so no promise may rest on the answer.
    pub fn of(&self, path: &Path) -> Place<'a> {
        let path = without_dots(path);
        if path.starts_with(self.scratch.path()) || self.is_own(&path) {
            return Place::Own;
        }
        if let Some(rest) = self.below_other_scratch(&path) {
            return Place::StandIn(InStandIn { top: self.scratch, rest });
        }
        if self.layout.shows(&path) {
            return Place::Shown;
        }
        let is_on_the_way = self.layout.leads_to_shown(&path)
            || self.scratch.path().starts_with(&path)
            || self.real_folders.iter().any(|folder| folder.starts_with(&path));
        for StandIn { name, folder } in self.stand_ins {
            if let Ok(rest) = path.strip_prefix(name)
                && (path == *name || !is_on_the_way)
            {
                return Place::StandIn(InStandIn { top: folder, rest: rest.to_owned() });
            }
        }
        if is_on_the_way { Place::Shown } else { Place::Outside }
    }

    /// A build writes its folder's path into what it makes, as CMake does for a shared library.
    fn below_other_scratch(&self, path: &Path) -> Option<PathBuf> {
        let mut parts = path.strip_prefix(self.scratch.path().parent()?).ok()?.components();
        let name = parts.next()?.as_os_str().to_str()?;
        if name.starts_with(NAME_PREFIX) { Some(parts.as_path().to_owned()) } else { None }
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Whether `file` lies in one of the program's own folders. The answer lasts, since a program
    /// can neither move nor link a file into them or out of them.
    pub fn hold(&self, file: BorrowedFd) -> bool {
        real_path(file).is_ok_and(|path| self.is_own(&path))
    }

    /// Whether `file` is the top of one of those folders.
    pub fn has_top(&self, file: BorrowedFd) -> bool {
        real_path(file).is_ok_and(|path| self.real_folders.contains(&path))
    }

    fn is_own(&self, path: &Path) -> bool {
        self.real_folders.iter().any(|folder| path.starts_with(folder)) || self.is_mounted(path)
    }

    /// Whether `path` is the program's own only because its folder covers the machine's.
    pub fn is_mounted(&self, path: &Path) -> bool {
        self.mounted.iter().any(|folder| path.starts_with(folder.path()))
            && !self.layout.shows(path)
    }

    /// Under `full`: the folders that have a cap on their space.
    pub fn capped_folders(&self) -> impl Iterator<Item = &Scratch> {
        self.mounted.iter().chain([self.scratch])
    }
}

impl InStandIn<'_> {
    /// The kernel keeps the path, and any link on it, inside the stand-in.
    pub fn open(&self, flags: OFlags, mode: Mode) -> Result<OwnedFd> {
        let path = Path::new(".").join(&self.rest);
        let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_MAGICLINKS;
        rustix::fs::openat2(self.top, path, flags | OFlags::CLOEXEC, mode, resolve)
    }

    /// The path on the machine.
    pub fn real_path(&self) -> PathBuf {
        self.top.path().join(&self.rest)
    }
}

/// A path by which this process reaches the very file that `file` is open on.
pub fn path_of_descriptor(file: BorrowedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn real_path(file: BorrowedFd) -> Result<PathBuf> {
    std::fs::read_link(path_of_descriptor(file)).map_err(|_| Errno::BADF)
}

pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

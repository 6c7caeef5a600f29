//! Reads, writes and empties a folder that an untrusted program has had to itself.
//!
//! Every step goes from an open folder to one name in it, so no link is followed, and no mode or
//! depth is trusted.

use std::ffi::{CString, OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path};

use rustix::fs::{self, AtFlags, Dir, FileType, Mode, OFlags, RawMode, Stat, Timespec, Timestamps};
use rustix::io::Errno;
use rustix::path::Arg;
use serde::{Deserialize, Serialize};

use crate::sandbox::job::MAX_FILES;
use crate::sandbox::sys;

const MAX_LISTED_DEPTH: usize = 64;

/// A file, a folder or a link in a scratch folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Listed {
    /// Relative. No `PathBuf`, since serde refuses one that is not UTF-8.
    pub path: OsString,
    pub kind: ListedKind,
    pub attributes: Attributes,
}

/// A file's permissions, and when it was modified.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Attributes {
    mode: RawMode,
    seconds: i64,
    nanoseconds: u32,
}

impl Attributes {
    fn of(stat: &Stat) -> Self {
        Self {
            mode: stat.st_mode & 0o777,
            seconds: stat.st_mtime as _,
            nanoseconds: stat.st_mtime_nsec as _,
        }
    }
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ListedKind {
    File,
    Folder,
    Link { target: OsString },
}

/// A relative path that cannot leave the folder that it starts from.
pub struct InnerPath<'a> {
    folders: Vec<&'a OsStr>,
    name: &'a OsStr,
    ends_in_slash: bool,
}

impl<'a> InnerPath<'a> {
    pub fn new(path: &'a Path) -> io::Result<Self> {
        let mut folders = Vec::new();
        for part in path.components() {
            match part {
                Component::Normal(name) => folders.push(name),
                Component::CurDir => {}
                _ => return Err(not_inside(path)),
            }
        }
        let name = folders.pop().ok_or_else(|| not_inside(path))?;
        Ok(Self { folders, name, ends_in_slash: path.as_os_str().as_bytes().ends_with(b"/") })
    }
}

fn not_inside(path: &Path) -> io::Error {
    let message = format!("{} is not a path inside the scratch folder", path.display());
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

/// Makes a file, or a folder if the path ends in `/`. Gives how many bytes were written.
pub fn write(top: &OwnedFd, path: &InnerPath, content: &mut dyn Read) -> io::Result<u64> {
    let mut folder = top.try_clone()?;
    for name in &path.folders {
        folder = make_folder(&folder, name)?;
    }
    if path.ends_in_slash {
        make_folder(&folder, path.name)?;
        return Ok(0);
    }
    let flags =
        OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let file = fs::openat(&folder, path.name, flags, Mode::RWXU)?;
    io::copy(content, &mut File::from(file))
}

pub fn link(top: &OwnedFd, path: &InnerPath, target: &Path) -> io::Result<()> {
    let mut folder = top.try_clone()?;
    for name in &path.folders {
        folder = make_folder(&folder, name)?;
    }
    Ok(fs::symlinkat(target, &folder, path.name)?)
}

/// For a file or a folder that was just written. A folder stays open to its owner, since more may
/// be put into it.
pub fn set_attributes(top: &OwnedFd, path: &InnerPath, attributes: Attributes) -> io::Result<()> {
    let mut folder = top.try_clone()?;
    for &name in &path.folders {
        folder = open_folder(&folder, name)?;
    }
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let file = fs::openat(&folder, path.name, flags, Mode::empty())?;
    let mut mode = Mode::from_raw_mode(attributes.mode);
    if file_type(&fs::fstat(&file)?) == FileType::Directory {
        mode |= Mode::RWXU;
    }
    let time = Timespec { tv_sec: attributes.seconds, tv_nsec: attributes.nanoseconds as _ };
    sys::futimens(&file, &Timestamps { last_access: time, last_modification: time })?;
    sys::fchmod(&file, mode)?;
    Ok(())
}

fn make_folder(parent: &OwnedFd, name: &OsStr) -> io::Result<OwnedFd> {
    match fs::mkdirat(parent, name, Mode::RWXU) {
        Ok(()) | Err(Errno::EXIST) => open_folder(parent, name),
        Err(error) => Err(error.into()),
    }
}

/// `None` unless the path leads through folders to a regular file.
pub fn open_file(top: &OwnedFd, path: &InnerPath) -> io::Result<Option<File>> {
    sys::fchmod(top, Mode::RWXU)?;
    let mut folder = top.try_clone()?;
    for &name in &path.folders {
        if !make_usable(&folder, name, FileType::Directory)? {
            return Ok(None);
        }
        folder = open_folder(&folder, name)?;
    }
    if !make_usable(&folder, path.name, FileType::RegularFile)? {
        return Ok(None);
    }
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(Some(fs::openat(&folder, path.name, flags, Mode::empty())?.into()))
}

/// The start of a regular file. A program may be changing the folder, so this changes no mode, and
/// does not wait for a pipe that has taken the file's place.
pub fn peek(top: &OwnedFd, path: &InnerPath, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut folder = top.try_clone()?;
    for &name in &path.folders {
        folder = open_folder(&folder, name)?;
    }
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(fs::openat(&folder, path.name, flags, Mode::empty())?);
    if !file.metadata()?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut bytes = Vec::new();
    file.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What lies below `top` but for its `skipped` names, sorted by path, within bounds on number and depth.
pub fn list(top: &OwnedFd, skipped: &[CString]) -> io::Result<Vec<Listed>> {
    sys::fchmod(top, Mode::RWXU)?;
    let mut listing = Listing { entries: Vec::new(), names_left: MAX_FILES };
    listing.add_folder(top, Path::new(""), skipped)?;
    listing.entries.sort_by(|one, other| Path::new(&one.path).cmp(Path::new(&other.path)));
    Ok(listing.entries)
}

struct Listing {
    entries: Vec<Listed>,
    names_left: usize,
}

impl Listing {
    fn add_folder(
        &mut self,
        folder: &OwnedFd,
        prefix: &Path,
        skipped: &[CString],
    ) -> io::Result<()> {
        let names = first_names(folder, self.names_left)?;
        self.names_left -= names.len();
        for name in names.iter().filter(|name| !skipped.contains(name)) {
            let path = prefix.join(OsStr::from_bytes(name.to_bytes()));
            let stat = stat_in(folder, name)?;
            let kind = match file_type(&stat) {
                FileType::RegularFile => ListedKind::File,
                FileType::Symlink => {
                    let target = fs::readlinkat(folder, name, Vec::new())?;
                    ListedKind::Link { target: OsStr::from_bytes(target.to_bytes()).to_owned() }
                }
                FileType::Directory if path.iter().count() <= MAX_LISTED_DEPTH => {
                    make_usable(folder, name, FileType::Directory)?;
                    self.add_folder(&open_folder(folder, name)?, &path, &[])?;
                    ListedKind::Folder
                }
                _ => continue,
            };
            self.entries.push(Listed {
                path: path.into(),
                kind,
                attributes: Attributes::of(&stat),
            });
        }
        Ok(())
    }
}

/// Removes all but the `kept` names. Nested folders are moved up to the top before they are
/// emptied, so that any depth takes two descriptors and no recursion.
pub fn empty(top: &OwnedFd, kept: &[CString]) -> io::Result<()> {
    sys::fchmod(top, Mode::RWXU)?;
    let mut pending = all_names(top)?;
    pending.retain(|name| !kept.contains(name));
    // A folder that is moved up gets a number as its name.
    let mut number = 0u64;
    while let Some(name) = pending.pop() {
        if !make_usable(top, &name, FileType::Directory)? {
            fs::unlinkat(top, &name, AtFlags::empty())?;
            continue;
        }
        let folder = open_folder(top, &name)?;
        for inner in all_names(&folder)? {
            if !make_usable(&folder, &inner, FileType::Directory)? {
                fs::unlinkat(&folder, &inner, AtFlags::empty())?;
                continue;
            }
            while stat_in(top, number.to_string()).is_ok() {
                number += 1;
            }
            fs::renameat(&folder, &inner, top, number.to_string())?;
            pending.push(CString::new(number.to_string())?);
        }
        fs::unlinkat(top, &name, AtFlags::REMOVEDIR)?;
    }
    Ok(())
}

pub fn open_folder(parent: impl AsFd, name: impl Arg) -> io::Result<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(fs::openat(parent, name, flags, Mode::empty())?)
}

/// The size of `name`, if it is a regular file.
pub fn file_size(folder: &OwnedFd, name: impl Arg) -> Option<u64> {
    match stat_in(folder, name) {
        Ok(stat) if file_type(&stat) == FileType::RegularFile => Some(stat.st_size as u64),
        _ => None,
    }
}

pub fn all_names(folder: &OwnedFd) -> io::Result<Vec<CString>> {
    first_names(folder, usize::MAX)
}

pub fn first_names(folder: &OwnedFd, most: usize) -> io::Result<Vec<CString>> {
    let mut names = Vec::new();
    for entry in Dir::read_from(folder)? {
        if names.len() == most {
            break;
        }
        let entry = entry?;
        let name = entry.file_name();
        if name != c"." && name != c".." {
            names.push(name.to_owned());
        }
    }
    Ok(names)
}

/// Gives whether `name` is of this kind, and if so lets its owner use it, whatever its mode was.
fn make_usable(folder: &OwnedFd, name: impl Arg + Copy, kind: FileType) -> io::Result<bool> {
    let stat = match stat_in(folder, name) {
        Ok(stat) if file_type(&stat) == kind => stat,
        Ok(_) | Err(Errno::NOENT) => return Ok(false),
        Err(error) => return Err(error.into()),
    };
    let needed = if kind == FileType::Directory { Mode::RWXU } else { Mode::RUSR };
    let mode = Mode::from_raw_mode(stat.st_mode);
    if !mode.contains(needed) {
        sys::chmodat(folder, &name.into_c_str()?, mode | needed)?;
    }
    Ok(true)
}

fn stat_in(folder: &OwnedFd, name: impl Arg) -> Result<Stat, Errno> {
    fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)
}

fn file_type(stat: &Stat) -> FileType {
    FileType::from_raw_mode(stat.st_mode)
}

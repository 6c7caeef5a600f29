//! The folder that programs write in, and how it is emptied between runs.
//!
//! Untrusted programs fill it, so no link is followed and no mode or depth is trusted.
//! Nothing here races with a program: it changes things only while none runs.

pub mod disk;

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{self, AtFlags, Dir, FileType, Mode, OFlags, Stat, Timespec, Timestamps};
use rustix::io::Errno;
use rustix::path::Arg;

use super::{Context, sys};

const MAX_LISTED: usize = 10_000;
const MAX_LISTED_DEPTH: usize = 32;
/// How many files are looked at for one that has reached the output limit.
const MAX_WATCHED: usize = 64;
/// A clean folder's time. It is long past, so any change shows however coarse the clock is.
const CLEAN_TIME: Timespec = Timespec { tv_sec: 1_000_000_000, tv_nsec: 0 };

pub struct Scratch {
    path: PathBuf,
    folder: OwnedFd,
    /// A temporary folder is replaced once it has been used. A mount point can only be emptied.
    is_temporary: bool,
    /// What it held from the start: read-only mounts, which stay.
    mounts: Vec<CString>,
    clean: Stat,
    has_run: bool,
    /// The size of what was put for this run.
    put_bytes: u64,
}

impl Scratch {
    pub fn temporary() -> io::Result<Self> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        let folder = tempfile::Builder::new()
            .prefix("ojudge-scratch-")
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(&parent)
            .context(format_args!("make a scratch folder in {} (set TMPDIR)", parent.display()))?;
        Self::open(folder.keep(), true)
    }

    #[cfg(target_os = "linux")]
    pub fn mounted_at(path: &Path) -> io::Result<Self> {
        Self::open(path.into(), false)
    }

    fn open(path: PathBuf, is_temporary: bool) -> io::Result<Self> {
        let folder = open_folder(fs::CWD, &path)?;
        let mounts = if is_temporary { Vec::new() } else { names(&folder, usize::MAX)? };
        let clean = mark_clean(&folder)?;
        Ok(Self { path, folder, is_temporary, mounts, clean, has_run: false, put_bytes: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_temporary(&self) -> bool {
        self.is_temporary
    }

    pub fn put_bytes(&self) -> u64 {
        self.put_bytes
    }

    /// Leaves nothing but what was put since the last run.
    pub fn begin_run(&mut self) -> io::Result<()> {
        self.clear_last_run()?;
        self.has_run = true;
        Ok(())
    }

    /// Whether a file at the top has exactly this size.
    pub fn holds_file_of(&self, size: u64) -> bool {
        let has_size = |name: &CString| {
            fs::statat(&self.folder, name, AtFlags::SYMLINK_NOFOLLOW)
                .is_ok_and(|stat| is(&stat, FileType::RegularFile) && stat.st_size as u64 == size)
        };
        names(&self.folder, MAX_WATCHED).is_ok_and(|names| names.iter().any(has_size))
    }

    fn clear_last_run(&mut self) -> io::Result<()> {
        if self.has_run && !self.is_untouched()? {
            let emptied = empty(&self.folder, &self.mounts);
            if self.is_temporary {
                // Only now, since what the last run wrote may have filled the disk.
                *self = Self::temporary()?;
            } else {
                emptied.context("empty the scratch folder")?;
                (self.clean, self.put_bytes) = (mark_clean(&self.folder)?, 0);
            }
        }
        self.has_run = false;
        Ok(())
    }

    pub fn is_untouched(&self) -> io::Result<bool> {
        // A program could set the times back, but a tmpfs folder's size also counts its entries.
        let state = |stat: &Stat| {
            let times = [stat.st_atime, stat.st_mtime, stat.st_ctime];
            let fractions = [stat.st_atime_nsec, stat.st_mtime_nsec, stat.st_ctime_nsec];
            (stat.st_mode, stat.st_nlink, stat.st_size, times, fractions)
        };
        Ok(state(&fs::fstat(&self.folder)?) == state(&self.clean))
    }

    pub fn put(&mut self, path: &Path, content: &mut dyn Read) -> io::Result<()> {
        self.clear_last_run()?;
        let (mut folders, name) = split(path)?;
        let is_folder = path.as_os_str().as_bytes().ends_with(b"/");
        folders.extend(is_folder.then_some(name));
        let mut write = || -> io::Result<u64> {
            let mut folder = self.folder.try_clone()?;
            for &name in &folders {
                match fs::mkdirat(&folder, name, Mode::RWXU) {
                    Ok(()) | Err(Errno::EXIST) => folder = open_folder(&folder, name)?,
                    Err(error) => return Err(error.into()),
                }
            }
            if is_folder {
                return Ok(0);
            }
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::CLOEXEC;
            let file = fs::openat(&folder, name, flags | OFlags::NOFOLLOW, Mode::RWXU)?;
            io::copy(content, &mut File::from(file))
        };
        self.put_bytes +=
            write().context(format_args!("put {} into the scratch folder", path.display()))?;
        Ok(())
    }

    pub fn take(&mut self, path: &Path) -> io::Result<Option<File>> {
        let (folders, name) = split(path)?;
        sys::fchmod(&self.folder, Mode::RWXU)?;
        let mut folder = self.folder.try_clone()?;
        for name in folders {
            if !make_usable(&folder, name, FileType::Directory)? {
                return Ok(None);
            }
            folder = open_folder(&folder, name)?;
        }
        if !make_usable(&folder, name, FileType::RegularFile)? {
            return Ok(None);
        }
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        Ok(Some(fs::openat(&folder, name, flags, Mode::empty())?.into()))
    }

    pub fn list(&mut self) -> io::Result<Vec<PathBuf>> {
        sys::fchmod(&self.folder, Mode::RWXU)?;
        let (mut found, mut budget) = (Vec::new(), MAX_LISTED);
        list_into(&mut found, &self.folder, Path::new(""), &mut budget)?;
        found.sort();
        Ok(found)
    }
}

impl AsFd for Scratch {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.is_temporary && empty(&self.folder, &self.mounts).is_ok() {
            let _ = std::fs::remove_dir(&self.path);
        }
    }
}

fn mark_clean(folder: &OwnedFd) -> io::Result<Stat> {
    sys::fchmod(folder, Mode::RWXU)?;
    sys::futimens(folder, &Timestamps { last_access: CLEAN_TIME, last_modification: CLEAN_TIME })?;
    Ok(fs::fstat(folder)?)
}

/// A relative path's folders, and its last name.
fn split(path: &Path) -> io::Result<(Vec<&OsStr>, &OsStr)> {
    let names =
        path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
            Component::Normal(name) => Some(name),
            _ => None,
        });
    let split = names.collect::<Option<Vec<_>>>().and_then(|mut folders| {
        let name = folders.pop()?;
        Some((folders, name))
    });
    split.ok_or_else(|| {
        let message = format!("{} is not a path inside the scratch folder", path.display());
        io::Error::new(io::ErrorKind::InvalidInput, message)
    })
}

fn is(stat: &Stat, kind: FileType) -> bool {
    FileType::from_raw_mode(stat.st_mode) == kind
}

fn open_folder(parent: impl AsFd, name: impl Arg) -> io::Result<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(fs::openat(parent, name, flags, Mode::empty())?)
}

/// Whether `name` is of this kind. If so, its owner may now use it.
fn make_usable(folder: &OwnedFd, name: impl Arg + Copy, kind: FileType) -> io::Result<bool> {
    let stat = match fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW) {
        Ok(stat) if is(&stat, kind) => stat,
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

fn names(folder: &OwnedFd, most: usize) -> io::Result<Vec<CString>> {
    let all = Dir::read_from(folder)?.map(|entry| Ok(entry?.file_name().to_owned()));
    all.filter(|name| !matches!(name, Ok(name) if [c".", c".."].contains(&CString::as_c_str(name))))
        .take(most)
        .collect()
}

fn list_into(
    found: &mut Vec<PathBuf>,
    folder: &OwnedFd,
    prefix: &Path,
    budget: &mut usize,
) -> io::Result<()> {
    let names = names(folder, *budget)?;
    *budget -= names.len();
    for name in &names {
        let path = prefix.join(OsStr::from_bytes(name.to_bytes()));
        if is(&fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?, FileType::RegularFile) {
            found.push(path);
        } else if path.iter().count() <= MAX_LISTED_DEPTH
            && make_usable(folder, name.as_c_str(), FileType::Directory)?
        {
            list_into(found, &open_folder(folder, name)?, &path, budget)?;
        }
    }
    Ok(())
}

/// Moves nested folders up to the top before it empties them, so that any depth takes two
/// descriptors and no recursion.
fn empty(top: &OwnedFd, kept: &[CString]) -> io::Result<()> {
    sys::fchmod(top, Mode::RWXU)?;
    let mut pending = names(top, usize::MAX)?;
    pending.retain(|name| !kept.contains(name));
    let mut moved = 0u64;
    while let Some(name) = pending.pop() {
        if !make_usable(top, name.as_c_str(), FileType::Directory)? {
            fs::unlinkat(top, &name, AtFlags::empty())?;
            continue;
        }
        let folder = open_folder(top, &name)?;
        for inner in names(&folder, usize::MAX)? {
            if !make_usable(&folder, inner.as_c_str(), FileType::Directory)? {
                fs::unlinkat(&folder, &inner, AtFlags::empty())?;
                continue;
            }
            while fs::statat(top, moved.to_string(), AtFlags::SYMLINK_NOFOLLOW).is_ok() {
                moved += 1;
            }
            fs::renameat(&folder, &inner, top, moved.to_string())?;
            pending.push(CString::new(moved.to_string())?);
        }
        fs::unlinkat(top, &name, AtFlags::REMOVEDIR)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn deep_and_closed_folders_are_removed_but_not_what_links_lead_to() {
        let outside = tempfile::tempdir().unwrap();
        std::fs::write(outside.path().join("kept"), "").unwrap();
        let mut scratch = Scratch::temporary().unwrap();
        scratch.begin_run().unwrap();
        let used = scratch.path().to_owned();
        symlink(outside.path(), used.join("link")).unwrap();
        let mut folder = scratch.folder.try_clone().unwrap();
        for name in ["0", &"long".repeat(25)].repeat(100) {
            fs::mkdirat(&folder, name, Mode::RWXU).unwrap();
            let inner = open_folder(&folder, name).unwrap();
            fs::fchmod(&folder, Mode::empty()).unwrap();
            folder = inner;
        }
        assert_eq!(scratch.list().unwrap(), Vec::<PathBuf>::new());
        scratch.begin_run().unwrap();
        assert!(!used.exists());
        assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 0);
        assert!(outside.path().join("kept").exists());
    }

    #[test]
    fn only_a_regular_file_reached_through_no_link_is_taken() {
        let mut scratch = Scratch::temporary().unwrap();
        scratch.put(Path::new("real/out"), &mut &b"42"[..]).unwrap();
        symlink("real", scratch.path().join("folder")).unwrap();
        symlink("real/out", scratch.path().join("file")).unwrap();
        for path in ["folder/out", "file", "real", "absent", "real/out/below"] {
            assert!(scratch.take(Path::new(path)).unwrap().is_none(), "{path}");
        }
        let file = scratch.take(Path::new("./real/out")).unwrap().unwrap();
        assert_eq!(io::read_to_string(file).unwrap(), "42");
        assert_eq!(scratch.list().unwrap(), [Path::new("real/out")]);
    }

    #[test]
    fn a_path_that_leaves_the_folder_is_refused() {
        let mut scratch = Scratch::temporary().unwrap();
        for path in ["../x", "/x", "a/../../x", ""] {
            let error = scratch.put(Path::new(path), &mut io::empty()).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::InvalidInput, "{path}");
        }
    }

    #[test]
    fn a_file_that_was_put_lasts_for_one_run() {
        let mut scratch = Scratch::temporary().unwrap();
        scratch.put(Path::new("in"), &mut io::empty()).unwrap();
        scratch.begin_run().unwrap();
        assert!(scratch.path().join("in").exists());
        scratch.begin_run().unwrap();
        assert!(!scratch.path().join("in").exists());
    }
}

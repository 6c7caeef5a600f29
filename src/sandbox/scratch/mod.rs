//! The folder that programs write in, and how it is emptied between runs.
//!
//! Nothing here races with a program: the folder is changed only while none runs.

pub mod disk;
mod untrusted;

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{self, Mode, Stat, Timespec, Timestamps};
pub use untrusted::{Attributes, Listed, ListedKind};
use untrusted::{InnerPath, open_folder};

use super::{Context, sys};

/// How the name of every temporary scratch folder starts.
pub const NAME_PREFIX: &str = "ojudge-scratch-";
/// How many files are looked at for one that has reached the output limit.
const MAX_WATCHED: usize = 64;
/// A clean folder gets this time, long past, so that any change shows however coarse the clock is.
const CLEAN_TIME: Timespec = Timespec { tv_sec: 1_000_000_000, tv_nsec: 0 };

pub struct Scratch {
    path: PathBuf,
    folder: OwnedFd,
    kind: Kind,
    /// The folder's own state while nothing had been written in it.
    clean: Stat,
    /// Whether the folder holds what a run left, and not yet what is put for the next.
    has_run: bool,
    /// The size of what was put for this run.
    put_bytes: u64,
}

enum Kind {
    /// A folder in `$TMPDIR`, which is replaced once it has been used.
    Temporary,
    /// A tmpfs of the sandbox's own, which can only be emptied. The read-only mounts in it stay.
    #[cfg(target_os = "linux")]
    Mounted { inner_mounts: Vec<std::ffi::CString> },
}

impl Scratch {
    pub fn temporary() -> io::Result<Self> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        let path = tempfile::Builder::new()
            .prefix(NAME_PREFIX)
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(&parent)
            .context(format_args!("make a scratch folder in {} (set TMPDIR)", parent.display()))?
            .keep();
        let folder = open_folder(fs::CWD, &path)?;
        Self::new(path, folder, Kind::Temporary)
    }

    #[cfg(target_os = "linux")]
    pub fn mounted_at(path: &Path) -> io::Result<Self> {
        let folder = open_folder(fs::CWD, path)?;
        let inner_mounts = untrusted::all_names(&folder)?;
        Self::new(path.to_owned(), folder, Kind::Mounted { inner_mounts })
    }

    fn new(path: PathBuf, folder: OwnedFd, kind: Kind) -> io::Result<Self> {
        let clean = mark_clean(&folder)?;
        Ok(Self { path, folder, kind, clean, has_run: false, put_bytes: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn is_temporary(&self) -> bool {
        matches!(self.kind, Kind::Temporary)
    }

    /// Leaves nothing but what was put since the last run.
    pub fn begin_run(&mut self) -> io::Result<()> {
        self.clear_last_run()?;
        self.has_run = true;
        Ok(())
    }

    /// Whether a file at the top has exactly this size.
    pub fn holds_file_of(&self, size: u64) -> bool {
        // Listing a folder changes its access time, and it would then be replaced after the run.
        if self.is_untouched().unwrap_or(false) {
            return false;
        }
        let names = untrusted::first_names(&self.folder, MAX_WATCHED).unwrap_or_default();
        names.iter().any(|name| untrusted::file_size(&self.folder, name) == Some(size))
    }

    /// The start of a regular file, read while a program runs.
    pub fn peek(&self, path: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        untrusted::peek(&self.folder, &InnerPath::new(path).ok()?, most_bytes).ok()
    }

    /// Whether the folder's file system has no room for more data, or for another file.
    #[cfg(target_os = "linux")]
    pub fn is_full(&self) -> bool {
        fs::fstatvfs(&self.folder).is_ok_and(|disk| disk.f_bavail == 0 || disk.f_favail == 0)
    }

    fn clear_last_run(&mut self) -> io::Result<()> {
        if self.has_run && !self.is_untouched()? {
            self.clear()?;
        }
        self.has_run = false;
        Ok(())
    }

    fn clear(&mut self) -> io::Result<()> {
        match &self.kind {
            Kind::Temporary => {
                // The old folder is emptied first, since the last run may have filled the disk.
                let _ = untrusted::empty(&self.folder, &[]);
                *self = Self::temporary()?;
            }
            #[cfg(target_os = "linux")]
            Kind::Mounted { inner_mounts } => {
                untrusted::empty(&self.folder, inner_mounts).context("empty the scratch folder")?;
                self.clean = mark_clean(&self.folder)?;
                self.put_bytes = 0;
            }
        }
        Ok(())
    }

    fn is_untouched(&self) -> io::Result<bool> {
        let now = fs::fstat(&self.folder)?;
        let clean = &self.clean;
        // A program could set the times back, but a tmpfs folder's size also counts its entries.
        Ok(now.st_mode == clean.st_mode
            && now.st_nlink == clean.st_nlink
            && now.st_size == clean.st_size
            && (now.st_atime, now.st_atime_nsec) == (clean.st_atime, clean.st_atime_nsec)
            && (now.st_mtime, now.st_mtime_nsec) == (clean.st_mtime, clean.st_mtime_nsec)
            && (now.st_ctime, now.st_ctime_nsec) == (clean.st_ctime, clean.st_ctime_nsec))
    }

    pub fn put(&mut self, path: &Path, content: &mut dyn Read) -> io::Result<()> {
        self.clear_last_run()?;
        self.put_bytes += untrusted::write(&self.folder, &InnerPath::new(path)?, content)
            .context(format_args!("put {} into the scratch folder", path.display()))?;
        Ok(())
    }

    pub fn put_link(&mut self, path: &Path, target: &Path) -> io::Result<()> {
        self.clear_last_run()?;
        untrusted::link(&self.folder, &InnerPath::new(path)?, target)
            .context(format_args!("put {} into the scratch folder", path.display()))
    }

    pub fn set_attributes(&mut self, path: &Path, attributes: Attributes) -> io::Result<()> {
        untrusted::set_attributes(&self.folder, &InnerPath::new(path)?, attributes)
            .context(format_args!("set the mode and the time of {}", path.display()))
    }

    /// Gives the next run's folder the `path` of an earlier scratch folder.
    pub fn move_to(&mut self, path: &Path) -> io::Result<()> {
        self.clear_last_run()?;
        if self.path != path {
            fs::renameat(fs::CWD, &self.path, fs::CWD, path).context("move the scratch folder")?;
            path.clone_into(&mut self.path);
        }
        Ok(())
    }

    pub fn take(&mut self, path: &Path) -> io::Result<Option<File>> {
        untrusted::open_file(&self.folder, &InnerPath::new(path)?)
    }

    /// A link that leads into this folder by its absolute path gets a relative target, since the
    /// next scratch folder may lie elsewhere.
    pub fn list(&mut self) -> io::Result<Vec<Listed>> {
        let mut entries = match &self.kind {
            Kind::Temporary => untrusted::list(&self.folder, &[])?,
            #[cfg(target_os = "linux")]
            Kind::Mounted { inner_mounts } => untrusted::list(&self.folder, inner_mounts)?,
        };
        for Listed { path, kind, .. } in &mut entries {
            if let ListedKind::Link { target } = kind
                && let Ok(inside) = Path::new(target).strip_prefix(&self.path)
            {
                let up_to_top: PathBuf = Path::new(path).iter().skip(1).map(|_| "..").collect();
                *target = Path::new(".").join(up_to_top).join(inside).into();
            }
        }
        Ok(entries)
    }
}

impl AsFd for Scratch {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.is_temporary() && untrusted::empty(&self.folder, &[]).is_ok() {
            let _ = std::fs::remove_dir(&self.path);
        }
    }
}

fn mark_clean(folder: &OwnedFd) -> io::Result<Stat> {
    sys::fchmod(folder, Mode::RWXU)?;
    sys::futimens(folder, &Timestamps { last_access: CLEAN_TIME, last_modification: CLEAN_TIME })?;
    Ok(fs::fstat(folder)?)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn files(scratch: &mut Scratch) -> Vec<PathBuf> {
        let entries = scratch.list().unwrap().into_iter();
        entries
            .filter(|entry| entry.kind == ListedKind::File)
            .map(|entry| entry.path.into())
            .collect()
    }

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
        assert_eq!(files(&mut scratch), Vec::<PathBuf>::new());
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
        assert_eq!(files(&mut scratch), [Path::new("real/out")]);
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

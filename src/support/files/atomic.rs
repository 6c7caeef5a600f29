//! Writes a file whole or not at all. For a user's file, see [`super::user`].

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::support::error::{AtPath, Error, Result};

/// A file's new content, which lies beside it under a hidden name.
pub(super) struct Draft<'a> {
    file: NamedTempFile,
    target: &'a Path,
}

impl<'a> Draft<'a> {
    /// Makes the target's folder if need be.
    pub fn write(
        target: &'a Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let folder = target.parent().unwrap_or(target);
        fs::create_dir_all(folder)?;
        let existing = fs::metadata(target).ok().map(|found| found.permissions());
        let mode = existing.clone().unwrap_or(Permissions::from_mode(0o666));
        let file =
            tempfile::Builder::new().prefix(".ojudge-").permissions(mode).tempfile_in(folder);
        // Only the kind is kept, since tempfile's message names the draft.
        let file = file.map_err(|error| io::Error::from(error.kind()))?;
        if let Some(mode) = existing {
            // This undoes the umask. Some file systems have no modes, and refuse.
            let _ = file.as_file().set_permissions(mode);
        }

        let mut writer = io::BufWriter::new(file.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        Ok(Self { file, target })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn replace_target(self) -> io::Result<()> {
        self.file.persist(self.target).map(drop).map_err(|failure| failure.error)
    }

    /// Fails if the target exists.
    pub fn create_target(self) -> io::Result<()> {
        self.file.persist_noclobber(self.target).map(drop).map_err(|failure| failure.error)
    }
}

/// Replaces one of ojudge's own files, making its folder if need be.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    write_atomically_with(path, |file| file.write_all(content))
}

/// As [`write_atomically`], for content that is streamed.
pub fn write_atomically_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    Draft::write(path, write).and_then(Draft::replace_target).at(path)
}

/// Fails early, before any work, where writing the file is sure to fail.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::file(path, "is a folder").fix("name a file"));
    }
    if is_stream(path) {
        return Ok(());
    }
    let absolute = std::path::absolute(path).at(path)?;
    let nearest = absolute.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&absolute);
    // With the `.`, a file in place of the folder is an error.
    rustix::fs::access(nearest.join("."), rustix::fs::Access::WRITE_OK)
        .map_err(io::Error::from)
        .at(path)
}

/// A device, a pipe or an open descriptor cannot be replaced, only written to.
pub(super) fn is_stream(path: &Path) -> bool {
    ["/dev/fd", "/dev/stdout", "/dev/stderr"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

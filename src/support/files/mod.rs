//! Small file chores that several modules share.

pub mod build_folder;
pub mod glob;
mod junk;
pub mod stamp;
pub mod walk;

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

pub use junk::{Junk, is_backup, is_junk, junk};
use tempfile::TempDir;
use walk::{Unreadable, Walk};

use crate::support::error::{AtPath, Error, Result};

/// Replaces a file whole or not at all, making its folder if need be.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    write_atomically_with(path, |file| file.write_all(content))
}

/// As [`write_atomically`], for content that is streamed.
pub fn write_atomically_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if is_stream(path) {
        let mut stream = fs::OpenOptions::new().append(true).open(path).at(path)?;
        return write(&mut stream).at(path);
    }
    // A link stays, and the file that it leads to is replaced.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).at(path)?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder).at(folder)?;
    let mode = match fs::metadata(path) {
        Ok(existing) => existing.permissions(),
        Err(_) => Permissions::from_mode(0o666),
    };
    let draft = tempfile::Builder::new().prefix(".ojudge-").permissions(mode).tempfile_in(folder);
    // Only the kind is kept, since tempfile's message names the draft.
    let draft = draft.map_err(|error| io::Error::from(error.kind())).at(path)?;

    let mut writer = io::BufWriter::new(draft.as_file());
    write(&mut writer).at(path)?;
    writer.flush().at(path)?;
    drop(writer);
    draft.persist(&target).map_err(|error| error.error).at(path)?;
    Ok(())
}

/// Fails early, before any work, where [`write_atomically`] is sure to fail.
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
fn is_stream(path: &Path) -> bool {
    ["/dev/fd", "/dev/stdout", "/dev/stderr"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// A private folder that is removed when it is dropped.
pub fn temporary_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("ojudge-").permissions(Permissions::from_mode(0o700));
    builder.tempdir().at(std::env::temp_dir())
}

/// What a folder holds, sorted, without junk. An absent folder holds nothing.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    children_where(folder, |_| true)
}

/// As [`children`], keeping only the names that `wanted` accepts.
pub fn children_where(folder: &Path, wanted: impl Fn(&OsStr) -> bool) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in Walk::children_of(folder).skip_junk().entries() {
        let entry = entry.map_err(Unreadable::into_error)?;
        if wanted(entry.file_name()) {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// Whether `name`, joined to a folder, lies below that folder.
pub fn stays_below(name: impl AsRef<Path>) -> bool {
    let mut parts = name.as_ref().as_os_str().as_encoded_bytes().split(|&byte| byte == b'/');
    parts.all(|part| !matches!(part, b"" | b"." | b".."))
}

/// `a/tests` for `./a/src/../tests`, without a look at any link.
pub fn simplified(path: &Path) -> PathBuf {
    let mut simple = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match part {
            Component::ParentDir if simple.file_name().is_some() => {
                simple.pop();
            }
            part => simple.push(part),
        }
    }
    simple
}

/// A path's last part, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A path's last part without its extension, as text.
pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The first bytes of a file, so that one of any size can be looked at.
pub fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    read_at_most(fs::File::open(path)?, most)
}

/// As [`read_start`], for a stream that is open.
pub fn read_at_most(stream: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

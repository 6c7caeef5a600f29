//! Small file chores that several modules share.

mod atomic;
pub mod build_folder;
pub mod glob;
pub mod handed_in;
mod junk;
pub mod stamp;
pub mod user;
pub mod walk;

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

pub use atomic::{check_writable, write_atomically, write_atomically_with};
use etcetera::BaseStrategy;
pub use junk::{AUDIT_MARK, Junk, is_audit_folder, is_backup, is_junk, junk};
use tempfile::TempDir;
use walk::{Unreadable, Walk};

use crate::support::error::{AtPath, Result};

/// The folder that `OJUDGE_CACHE_DIR` names.
pub fn named_cache_folder() -> Option<PathBuf> {
    std::env::var_os("OJUDGE_CACHE_DIR").filter(|name| !name.is_empty()).map(PathBuf::from)
}

/// The named cache folder, or else the user's usual one. It may not exist yet.
pub fn cache_folder() -> Option<PathBuf> {
    named_cache_folder()
        .or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("ojudge")))
}

/// Where copies of replaced files are kept: among the user's state, since a cache may be cleared.
pub fn replaced_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.state_dir()?.join("ojudge/replaced"))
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

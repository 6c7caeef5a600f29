//! The example problems that are compiled into the binary, and unpacked into the cache when needed.

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::Workspace;
use crate::program::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{is_junk, name_of};

static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");
static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub fn ids() -> Vec<String> {
    PROBLEMS.dirs().map(|folder| name_of(folder.path())).collect()
}

/// Every file of one problem, by its path in a workspace.
pub fn files(id: &str) -> Vec<(PathBuf, &'static [u8])> {
    let mut found = Vec::new();
    for (top, folder) in [("problems", &PROBLEMS), ("cases", &CASES)] {
        let mut waiting: Vec<_> = folder.get_entry(id).into_iter().collect();
        while let Some(entry) = waiting.pop() {
            match entry {
                DirEntry::Dir(folder) if is_junk(name_of(folder.path())) => {}
                DirEntry::Dir(folder) => waiting.extend(folder.entries()),
                DirEntry::File(file) => {
                    found.push((Path::new(top).join(file.path()), file.contents()))
                }
            }
        }
    }
    found
}

/// The problem's folder, in the cache.
pub fn unpack(id: &str, cache: &Cache) -> Result<PathBuf> {
    let root = cache.holding("bundled", &files(id))?;
    Ok(Workspace { root }.problem_folder(id))
}

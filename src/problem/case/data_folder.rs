//! Lists a folder of files that a case gives or expects.

use std::path::Path;

use crate::problem::Data;
use crate::support::error::{Error, Result};
use crate::support::files::walk::{DirEntry, Unreadable, Walk};
use crate::support::files::{Junk, junk};

const MOST_FILES: usize = 10_000;

/// Each file by its path below `folder`, and each empty folder by its path and a `/`.
pub fn files_of(folder: &Path) -> Result<Vec<(String, Data)>> {
    let mut files: Vec<(String, Data)> = Vec::new();
    for entry in Walk::new(folder).without_root().follow_links().skip(is_no_data).entries() {
        let entry = entry.map_err(Unreadable::into_error)?;
        let path = entry.path().to_owned();
        let kind = entry.file_type();
        let name = match entry.relative_path().to_str() {
            Some(name) if kind.is_dir() || kind.is_file() => name,
            _ => {
                let cause = "is no ordinary file, or its name is not UTF-8";
                return Err(
                    Error::file(&path, cause).fix("rename it, or move it out of this folder")
                );
            }
        };
        // A folder is listed until something is found in it.
        files.pop_if(|(last, _)| last.ends_with('/') && name.starts_with(last.as_str()));
        if kind.is_dir() {
            files.push((format!("{name}/"), Data::NOTHING));
        } else {
            files.push((name.to_owned(), Data::File(path)));
        }
        if files.len() > MOST_FILES {
            let cause = format!("holds more than {MOST_FILES} files, the limit for a case");
            return Err(Error::file(folder, cause).fix("keep only what the case needs there"));
        }
    }
    Ok(files)
}

/// Only git's and the system's own files are left out, since other hidden files may well be data.
fn is_no_data(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    junk(name) == Some(Junk::Metadata) || name == ".gitkeep" || name == ".git"
}

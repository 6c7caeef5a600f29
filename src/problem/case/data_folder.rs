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
        let name = entry.relative_path().to_str();
        let Some(name) = name.filter(|_| kind.is_dir() || kind.is_file()) else {
            let cause = "is no ordinary file, or its name is not UTF-8";
            return Err(Error::file(&path, cause).fix("rename it, or move it out of this folder"));
        };
        files.pop_if(|(last, _)| last.ends_with('/') && name.starts_with(last.as_str()));
        files.push(match kind.is_dir() {
            true => (format!("{name}/"), Data::NOTHING),
            false => (name.to_owned(), Data::File(path)),
        });
        if files.len() > MOST_FILES {
            let cause = format!("holds more than {MOST_FILES} files, the limit for a case");
            return Err(Error::file(folder, cause).fix("keep only what the case needs there"));
        }
    }
    Ok(files)
}

/// Other hidden files may well be data.
fn is_no_data(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    junk(name) == Some(Junk::Metadata) || name == ".gitkeep" || name == ".git"
}

//! Lists a folder of files that a case gives or expects.

use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::problem::Data;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{Junk, junk};

const MOST_FILES: usize = 10_000;

/// Each file by its path below `folder`, and each empty folder by its path and a `/`.
pub fn files_of(folder: &Path) -> Result<Vec<(String, Data)>> {
    // Other hidden files may well be data.
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name();
        junk(name) != Some(Junk::Metadata) && name != ".gitkeep" && name != ".git"
    };
    let mut files: Vec<(String, Data)> = Vec::new();
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in entries.into_iter().filter_entry(is_wanted) {
        let place = entry.as_ref().map_or_else(walkdir::Error::path, |it| Some(it.path()));
        let path = place.unwrap_or(folder).to_owned();
        let kind = entry.map_err(io::Error::from).at(&path)?.file_type();
        let name = path.strip_prefix(folder).ok().and_then(Path::to_str);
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

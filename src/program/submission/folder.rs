//! Lists the files that a program is chosen from.

use std::path::{Path, PathBuf};

use super::SourceFile;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{self, is_junk};

/// A folder with more files than this is not one program.
const MOST_FILES: usize = 10_000;

pub fn beside(path: &Path) -> Result<Vec<SourceFile>> {
    let path = std::path::absolute(path).at(path)?;
    let all = files::children(path.parent().unwrap_or(&path))?;
    let others = all.iter().filter(|other| other.is_file() && **other != path);
    Ok(others.map(|other| SourceFile::alone(other)).collect::<Vec<_>>())
}

/// The regular files below `folder`. Links are left out: they could lead to anyone's files.
pub fn files_below(folder: &Path, except: &[PathBuf]) -> Result<Vec<SourceFile>> {
    walk(folder, except, |entry| entry.file_type().is_file())
}

/// A problem's own programs often share a header by way of links.
pub fn own_files_below(folder: &Path) -> Result<Vec<SourceFile>> {
    walk(folder, &[], |entry| entry.path().is_file())
}

fn walk(
    folder: &Path,
    except: &[PathBuf],
    is_file: fn(&walkdir::DirEntry) -> bool,
) -> Result<Vec<SourceFile>> {
    let root = folder.canonicalize().at(folder)?;
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        let foreign = || name == "target" || except.iter().any(|path| path == entry.path());
        entry.depth() == 0 || !(is_junk(name) || entry.file_type().is_dir() && foreign())
    };
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(wanted) {
        let entry = entry.map_err(std::io::Error::from).at(folder)?;
        if let (true, Ok(name)) = (is_file(&entry), entry.path().strip_prefix(&root)) {
            found.push(SourceFile::new(name, entry.path()));
        }
        if found.len() > MOST_FILES {
            return Err(Error::file(folder, format!("holds more than {MOST_FILES} files"))
                .fix("name the folder or file that holds just the program"));
        }
    }
    Ok(found)
}

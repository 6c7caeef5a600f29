//! Lists the files that a program is chosen from.

use std::path::{Path, PathBuf};

use super::SourceFile;
use super::kept::keep_only_empty_folders;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::build_folder::BuildFolder;
use crate::support::files::walk::{DirEntry, Unreadable, Walk};
use crate::support::files::{self, handed_in};

/// A folder with more files than this is not one program.
const MOST_FILES: usize = 10_000;

/// The other files in the folder of `path`.
pub fn beside(path: &Path) -> Result<Vec<SourceFile>> {
    let path = std::path::absolute(path).at(path)?;
    let all = files::children(path.parent().unwrap_or(&path))?;
    let others = all.iter().filter(|other| other.is_file() && **other != path);
    Ok(others.map(|other| SourceFile::alone(other)).collect())
}

/// The regular files below `folder`, but for those in the folders of `except`. Links are left out:
/// they could lead to anyone's files.
pub fn files_below(folder: &Path, except: &[PathBuf]) -> Result<Vec<SourceFile>> {
    walk(folder, except, |entry| entry.file_type().is_file())
}

/// As [`files_below`], with links to files: a problem's own programs often share a header that way.
pub fn own_files_below(folder: &Path) -> Result<Vec<SourceFile>> {
    walk(folder, &[], |entry| entry.path().is_file())
}

/// All that a student's `folder` has for its program, hidden files and folders too, but for the
/// folders of `except`. Links are left out.
pub fn handed_in_below(folder: &Path, except: &[PathBuf]) -> Result<Vec<SourceFile>> {
    list_handed_in(folder, except, |entry| entry.file_type().is_file())
}

/// The hidden files and the empty folders that [`files_below`] leaves out, but for backups.
pub fn passive_below(folder: &Path) -> Result<Vec<SourceFile>> {
    let (mut passive, others): (Vec<_>, Vec<_>) =
        handed_in_below(folder, &[])?.into_iter().partition(SourceFile::is_passive);
    passive.retain(|file| !handed_in::is_node_package(&file.name) && !files::is_backup(&file.name));
    keep_only_empty_folders(&mut passive, &others);
    Ok(passive)
}

/// As [`handed_in_below`], for one of a problem's own programs: with links to files.
pub fn own_program_below(folder: &Path) -> Result<Vec<SourceFile>> {
    list_handed_in(folder, &[], |entry| entry.path().is_file())
}

fn list_handed_in(
    folder: &Path,
    except: &[PathBuf],
    is_file: fn(&DirEntry) -> bool,
) -> Result<Vec<SourceFile>> {
    let root = folder.canonicalize().at(folder)?;
    let walk = handed_in::walk(&root).skip(|entry| except.iter().any(|path| path == entry.path()));
    let mut found = Vec::new();
    let mut work_count = 0;
    for entry in walk.entries() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.path.strip_prefix(&root).is_ok_and(handed_in::is_passive) => {
                continue;
            }
            Err(error) => return Err(error.into_error()),
        };
        if entry.file_type().is_dir() && !handed_in::is_environment(entry.path()) {
            found.push(SourceFile::folder(entry.relative_path()));
        } else if is_file(&entry) {
            found.push(SourceFile::new(entry.relative_path(), entry.path()));
            work_count += usize::from(!handed_in::is_passive(entry.relative_path()));
        }
        if work_count > MOST_FILES {
            return Err(too_many_files(folder));
        }
    }
    Ok(found)
}

fn too_many_files(folder: &Path) -> Error {
    Error::file(folder, format!("holds more than {MOST_FILES} files"))
        .fix("name the folder or file that holds just the program")
}

fn walk(
    folder: &Path,
    except: &[PathBuf],
    is_file: fn(&DirEntry) -> bool,
) -> Result<Vec<SourceFile>> {
    let root = folder.canonicalize().at(folder)?;
    let walk = Walk::new(&root)
        .skip_junk()
        .skip_build_folders(BuildFolder::Target)
        .skip(|entry| entry.file_type().is_dir() && except.iter().any(|path| path == entry.path()));
    let mut found = Vec::new();
    for entry in walk.entries() {
        let entry = entry.map_err(Unreadable::into_error)?;
        if is_file(&entry) {
            found.push(SourceFile::new(entry.relative_path(), entry.path()));
        }
        if found.len() > MOST_FILES {
            return Err(too_many_files(folder));
        }
    }
    Ok(found)
}

//! Which of the entries in a student's folder or zip are listed. `test` and `grade` both ask here.
//!
//! All is listed but what a tool has made for its own use. Some of it is *passive*: it goes along
//! with the program, but is never taken for the program, nor for a sign of whose work this is.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use super::build_folder::BuildFolder;
use super::junk::{Junk, junk};
use super::walk::Walk;

/// The hidden folders of version control, editors and interpreters.
const TOOLS_FOLDERS: [&str; 20] = [
    ".git",
    ".hg",
    ".svn",
    ".idea",
    ".vs",
    ".vscode",
    ".settings",
    ".metadata",
    ".history",
    ".gradle",
    ".cache",
    ".ccls-cache",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".ipynb_checkpoints",
    ".tox",
    ".local",
    ".pythonlibs",
    ".sanitizer",
];
/// How the names of ojudge's own files in a working folder start.
const OWN_PREFIX: &str = ".ojudge";
const NODE_PACKAGES: &str = "node_modules";

/// Python puts this file into a virtual environment.
const ENVIRONMENT_MARK: &str = "pyvenv.cfg";
/// What Python puts beside that file. Anything else there is the student's.
const ENVIRONMENT_PARTS: [&str; 9] =
    [ENVIRONMENT_MARK, "bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share"];
const ENVIRONMENT_NAMES: [&str; 2] = ["venv", ".venv"];
/// In a folder `target`, or beside it, these show that it is Cargo's or Maven's.
const TARGET_MARKS: [&str; 3] = ["target/CACHEDIR.TAG", "Cargo.toml", "pom.xml"];

/// A passive folder with more entries than this is some tool's.
const MOST_IN_PASSIVE_FOLDER: usize = 2000;

/// Whether `name` is hidden, or lies in a hidden folder or among Node's packages.
pub fn is_passive(name: &Path) -> bool {
    name.iter().any(is_passive_part)
}

pub fn is_node_package(name: &Path) -> bool {
    name.iter().any(|part| part == NODE_PACKAGES)
}

fn is_passive_part(part: &OsStr) -> bool {
    part == NODE_PACKAGES || junk(part) == Some(Junk::Hidden)
}

/// A walk of what is listed below `folder`.
pub fn walk<'a>(folder: &Path) -> Walk<'a> {
    Walk::new(folder).without_root().skip_audit_folders().skip(|entry| {
        is_made_by_tool(entry.path(), Path::exists)
            || (entry.file_type().is_dir()
                && is_passive_part(entry.file_name())
                && Walk::new(entry.path())
                    .unsorted()
                    .entries()
                    .nth(MOST_IN_PASSIVE_FOLDER)
                    .is_some())
    })
}

/// Whether `folder` is a virtual environment. It counts only for the student's files in it.
pub fn is_environment(folder: &Path) -> bool {
    folder.join(ENVIRONMENT_MARK).exists()
}

/// The entries of an archive, which [`walk`] cannot look at.
pub struct PackedNames<'a> {
    /// By each file and folder: how many entries it is, or holds.
    counts: HashMap<&'a Path, usize>,
    environments: HashSet<&'a Path>,
}

impl<'a> PackedNames<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut counts = HashMap::new();
        let mut environments = HashSet::new();
        for name in names {
            for path in name.ancestors() {
                *counts.entry(path).or_default() += 1;
            }
            if name.ends_with(ENVIRONMENT_MARK) {
                environments.extend(name.parent());
            }
        }
        Self { counts, environments }
    }

    pub fn is_listed(&self, name: &Path) -> bool {
        !self.environments.contains(name) && !name.ancestors().any(|path| self.is_skipped(path))
    }

    fn is_skipped(&self, path: &Path) -> bool {
        let count = self.counts.get(path).copied().unwrap_or(0);
        is_made_by_tool(path, |other| self.counts.contains_key(other))
            || (path.file_name().is_some_and(is_passive_part) && count > MOST_IN_PASSIVE_FOLDER)
    }
}

/// Judges only the last part of `path`. `exists` tells what lies in it and beside it.
fn is_made_by_tool(path: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    let Some(name) = path.file_name() else { return false };
    let name = &*name.to_string_lossy();
    if ENVIRONMENT_PARTS.contains(&name) && exists(&path.with_file_name(ENVIRONMENT_MARK)) {
        return true;
    }
    if ENVIRONMENT_NAMES.contains(&name) {
        return !exists(&path.join(ENVIRONMENT_MARK));
    }
    if BuildFolder::Target.matches(path) {
        return TARGET_MARKS.iter().any(|mark| exists(&path.with_file_name(mark)));
    }
    match junk(name) {
        Some(Junk::Metadata) => true,
        Some(Junk::Generated) => name != NODE_PACKAGES,
        Some(Junk::Hidden) if TOOLS_FOLDERS.contains(&name) => true,
        Some(Junk::Hidden) if name.starts_with(OWN_PREFIX) || name.ends_with(".swp") => true,
        _ => BuildFolder::InsideTarget.matches(path) || exists(&path.join("conda-meta")),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_and_an_archive_list_the_same_files() {
        let listed = [
            ".config.mk",
            "node_modules/pad/index.js",
            "src/target/Aim.java",
            "venv/main.py",
            "work/.obj/.keep",
        ];
        let unlisted = [
            ".git/config",
            ".main.c.swp",
            "__pycache__/a.pyc",
            "conda/bin/tool.py",
            "conda/conda-meta/history",
            "env/bin/activate_this.py",
            "env/pyvenv.cfg",
            "rust/target/CACHEDIR.TAG",
            "venv/lib/x.py",
            "venv/pyvenv.cfg",
        ];
        let all = [&listed[..], &unlisted].concat();
        let folder = tempfile::tempdir().unwrap();
        for name in &all {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        let on_disk: Vec<_> = walk(folder.path()).readable_files().collect();
        assert_eq!(on_disk, listed.map(|name| folder.path().join(name)));

        let packed = PackedNames::new(all.iter().map(Path::new));
        let in_archive: Vec<_> =
            all.iter().copied().filter(|name| packed.is_listed(name.as_ref())).collect();
        assert_eq!(in_archive, listed);
    }
}

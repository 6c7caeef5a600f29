//! Visits the files and folders below a folder, in the order of their names.

use std::io;
use std::path::{Path, PathBuf};

pub use walkdir::DirEntry;
use walkdir::WalkDir;

use super::build_folder::BuildFolder;
use super::junk::{is_audit_folder, is_junk};
use crate::support::error::Error;

type SkipRule<'a> = Box<dyn Fn(&DirEntry) -> bool + 'a>;

/// A walk that gives its root first, and each folder before its content.
///
/// Unless an option says otherwise, a walk goes to any depth, skips nothing, and gives a link
/// without following it. Folders are read as they are reached, so `take` bounds the work.
pub struct Walk<'a> {
    root: PathBuf,
    walk: WalkDir,
    is_sorted: bool,
    skip_rules: Vec<SkipRule<'a>>,
}

impl<'a> Walk<'a> {
    pub fn new(root: impl AsRef<Path>) -> Self {
        let root = root.as_ref().to_owned();
        let walk = WalkDir::new(&root);
        Self { root, walk, is_sorted: true, skip_rules: Vec::new() }
    }

    /// A walk of just what lies directly in `folder`.
    pub fn children_of(folder: impl AsRef<Path>) -> Self {
        Self::new(folder).without_root().max_depth(1)
    }

    pub fn without_root(self) -> Self {
        Self { walk: self.walk.min_depth(1), ..self }
    }

    /// The root has depth 0, and its children have depth 1.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { walk: self.walk.max_depth(depth), ..self }
    }

    /// Gives entries in the system's order, as they are read. Sorting reads a whole folder first,
    /// however large it is.
    pub fn unsorted(self) -> Self {
        Self { is_sorted: false, ..self }
    }

    /// Treats a link as what it leads to. A broken link and a loop are then errors.
    pub fn follow_links(self) -> Self {
        Self { walk: self.walk.follow_links(true), ..self }
    }

    /// Leaves out each entry for which `rule` holds, and all below it. The root is never skipped.
    pub fn skip(mut self, rule: impl Fn(&DirEntry) -> bool + 'a) -> Self {
        self.skip_rules.push(Box::new(rule));
        self
    }

    /// Leaves out hidden files, and what editors, archivers and package managers leave behind.
    pub fn skip_junk(self) -> Self {
        self.skip(|entry| is_junk(entry.file_name()))
    }

    pub fn skip_audit_folders(self) -> Self {
        self.skip(|entry| entry.file_type().is_dir() && is_audit_folder(entry.path()))
    }

    pub fn skip_build_folders(self, kind: BuildFolder) -> Self {
        self.skip(move |entry| entry.file_type().is_dir() && kind.matches(entry.path()))
    }

    /// Every entry, and an error for each place that cannot be read. The walk goes on after one.
    pub fn entries(self) -> impl Iterator<Item = Result<DirEntry, Unreadable>> + use<'a> {
        let Self { root, mut walk, is_sorted, skip_rules } = self;
        if is_sorted {
            walk = walk.sort_by_file_name();
        }
        walk.into_iter()
            .filter_entry(move |entry| {
                entry.depth() == 0 || !skip_rules.iter().any(|rule| rule(entry))
            })
            .map(move |entry| entry.map_err(|error| Unreadable::new(error, &root)))
    }

    /// The entries, passing over what cannot be read.
    pub fn readable_entries(self) -> impl Iterator<Item = DirEntry> + use<'a> {
        self.entries().flatten()
    }

    /// The paths of the regular files, passing over what cannot be read.
    pub fn readable_files(self) -> impl Iterator<Item = PathBuf> + use<'a> {
        self.readable_entries().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
    }
}

/// All that can be read of what lies directly in `folder`, junk too, in no particular order.
pub fn readable_children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    Walk::children_of(folder).unsorted().readable_entries().map(DirEntry::into_path)
}

/// Fails on a kernel where every walk would, so that no folder passes for an empty one.
pub fn require_working_walks() -> Result<(), Error> {
    match Walk::new("/").max_depth(0).entries().next() {
        Some(Err(Unreadable { cause, .. })) if cause.kind() == io::ErrorKind::InvalidInput => {
            let message = "folders cannot be listed here: the kernel rejects a flag of the call \
                           statx (AT_NO_AUTOMOUNT), as the gVisor of 2022 does";
            Err(Error::judge(message).fix("use a newer gVisor, or run ojudge outside it"))
        }
        _ => Ok(()),
    }
}

/// A place that a walk could not read.
#[derive(Debug)]
pub struct Unreadable {
    pub path: PathBuf,
    pub cause: io::Error,
    /// The path is a link to a folder above itself.
    pub is_loop: bool,
}

impl Unreadable {
    fn new(error: walkdir::Error, root: &Path) -> Self {
        let path = error.path().unwrap_or(root).to_owned();
        match error.loop_ancestor() {
            Some(ancestor) => {
                let message = format!("file system loop found to {}", ancestor.display());
                Self { path, cause: io::Error::other(message), is_loop: true }
            }
            None => {
                let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                Self { path, cause, is_loop: false }
            }
        }
    }

    pub fn into_error(self) -> Error {
        Error::io(self.path, self.cause)
    }
}

impl From<Unreadable> for io::Error {
    fn from(Unreadable { path, cause, .. }: Unreadable) -> Self {
        io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use tempfile::TempDir;

    use super::*;

    fn folder_with(files: &[&str]) -> TempDir {
        let folder = TempDir::with_prefix(".hidden").unwrap();
        for file in files {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    fn names(walk: Walk) -> Vec<String> {
        walk.entries().map(|entry| entry.unwrap().relative_path().display().to_string()).collect()
    }

    #[test]
    fn a_walk_is_sorted_and_stops_at_its_depth() {
        let folder = folder_with(&["c", "a/z", "a/y", "b"]);
        assert_eq!(names(Walk::new(&folder).without_root()), ["a", "a/y", "a/z", "b", "c"]);
        assert_eq!(names(Walk::children_of(&folder)), ["a", "b", "c"]);
    }

    #[test]
    fn a_skipped_folder_hides_its_content_but_the_root_is_never_skipped() {
        let folder = folder_with(&[".git/config", "out/CACHEDIR.TAG", "main.c"]);
        let walk = Walk::new(&folder).skip_junk().skip_build_folders(BuildFolder::Tagged);
        assert_eq!(walk.readable_files().collect::<Vec<_>>(), [folder.path().join("main.c")]);
    }

    #[test]
    fn broken_links_and_loops_are_errors_by_name_only_where_links_are_followed() {
        let folder = folder_with(&[]);
        symlink("absent", folder.path().join("broken")).unwrap();
        symlink(".", folder.path().join("loop")).unwrap();
        assert_eq!(names(Walk::new(&folder).without_root()), ["broken", "loop"]);

        let errors = Walk::new(&folder).follow_links().entries().filter_map(Result::err);
        let errors: Vec<_> = errors.map(|error| (error.path, error.is_loop)).collect();
        let expected = [(folder.path().join("broken"), false), (folder.path().join("loop"), true)];
        assert_eq!(errors, expected);
    }
}

//! Finds files and folders by a glob, in which only `**` reaches into subfolders.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::{DirEntry, WalkDir};

use super::is_junk;

#[derive(Clone, Debug)]
pub struct PathGlob {
    pub text: String,
    matcher: GlobMatcher,
}

impl PathGlob {
    pub fn new(text: &str) -> Result<Self, String> {
        let parts = text.trim_end_matches('/').split('/').filter(|part| *part != ".");
        let text = parts.collect::<Vec<_>>().join("/");
        match GlobBuilder::new(&text).literal_separator(true).build() {
            Ok(glob) => Ok(Self { matcher: glob.compile_matcher(), text }),
            Err(error) => Err(format!("`{text}` is not a glob: {}", error.kind())),
        }
    }

    /// Whether it matches the path, or a folder that holds it.
    pub fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|it| it == Path::new(&self.text) || self.matcher.is_match(it))
    }

    pub fn is_match(&self, path: &Path) -> bool {
        self.matcher.is_match(path)
    }

    /// What it matches, relative to `root`. A wildcard matches nothing hidden, and no build folder.
    /// An error is a folder that cannot be read, and so may hide a match.
    pub fn find(&self, root: &Path) -> Vec<Result<PathBuf, PathBuf>> {
        let parts: Vec<_> = self.text.split('/').collect();
        let fixed =
            parts.iter().take_while(|part| !part.contains(['*', '?', '[', '{', '\\'])).count();
        let base = PathBuf::from(parts[..fixed].join("/"));
        let depth = if self.text.contains("**") { usize::MAX } else { parts.len() - fixed };
        let start = root.join(&base);
        let relative = |path: PathBuf| {
            Some(base.components().chain(path.strip_prefix(&start).ok()?.components()).collect())
        };
        let kept = |found| match found {
            Ok(path) => relative(path).filter(|path: &PathBuf| self.is_match(path)).map(Ok),
            Err(folder) => relative(folder).map(Err),
        };
        walk(&start, depth).filter_map(kept).collect::<Vec<_>>()
    }
}

/// The folder and what is below it, without junk and Cargo's products. An error is a folder that may not be read.
pub fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = Result<PathBuf, PathBuf>> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !is_junk(entry.file_name()) && !is_cache()
    };
    let entries = WalkDir::new(folder).follow_links(true).max_depth(depth).sort_by_file_name();
    entries.into_iter().filter_entry(is_wanted).filter_map(|entry| match entry {
        Ok(entry) => Some(Ok(entry.into_path())),
        Err(error) => {
            let is_denied = error.io_error()?.kind() == ErrorKind::PermissionDenied;
            error.path().filter(|_| is_denied).map(|path| Err(path.to_owned()))
        }
    })
}

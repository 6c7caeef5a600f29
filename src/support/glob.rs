//! Finds files and folders by a glob, in which only `**` reaches into subfolders.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::{DirEntry, WalkDir};

use super::files::is_junk;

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
    pub fn find(&self, root: &Path) -> Vec<PathBuf> {
        let parts: Vec<_> = self.text.split('/').collect();
        let fixed =
            parts.iter().take_while(|part| !part.contains(['*', '?', '[', '{', '\\'])).count();
        let base = PathBuf::from(parts[..fixed].join("/"));
        let depth = if self.text.contains("**") { usize::MAX } else { parts.len() - fixed };
        let start = root.join(&base);
        let relative = |path: PathBuf| {
            Some(base.components().chain(path.strip_prefix(&start).ok()?.components()).collect())
        };
        walk(&start, depth)
            .filter_map(relative)
            .filter(|path: &PathBuf| self.is_match(path))
            .collect()
    }
}

/// The folder and what is below it, without junk and Cargo's products.
pub fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !is_junk(entry.file_name()) && !is_cache()
    };
    let entries = WalkDir::new(folder).follow_links(true).max_depth(depth).sort_by_file_name();
    entries.into_iter().filter_entry(is_wanted).flatten().map(DirEntry::into_path)
}

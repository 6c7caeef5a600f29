//! Finds files and folders by a glob, in which only `**` reaches into subfolders.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use memchr::memmem;

use super::build_folder::BuildFolder;
use super::walk::Walk;

const SPECIAL_CHARACTERS: [char; 5] = ['*', '?', '[', '{', '\\'];

#[derive(Clone, Debug)]
pub struct PathGlob {
    pub text: String,
    matcher: GlobMatcher,
    /// Texts that every matching path holds.
    literals: Vec<String>,
}

impl PathGlob {
    pub fn new(text: &str) -> Result<Self, String> {
        let parts = text.trim_end_matches('/').split('/').filter(|part| *part != ".");
        let text = parts.collect::<Vec<_>>().join("/");
        match GlobBuilder::new(&text).literal_separator(true).build() {
            Ok(glob) => {
                Ok(Self { matcher: glob.compile_matcher(), literals: literals_of(&text), text })
            }
            Err(error) => Err(format!("`{text}` is not a glob: {}", error.kind())),
        }
    }

    /// Whether the glob matches `path`, or a folder that holds it.
    pub fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|above| above == Path::new(&self.text) || self.is_match(above))
    }

    /// False only if the glob covers no part of `path`. Far quicker than matching, for thousands of
    /// globs that each try thousands of paths.
    pub fn may_cover_part_of(&self, path: &Path) -> bool {
        let path = path.as_os_str().as_encoded_bytes();
        self.literals.iter().all(|literal| memmem::find(path, literal.as_bytes()).is_some())
    }

    pub fn is_match(&self, path: &Path) -> bool {
        self.matcher.is_match(path)
    }

    /// The matching paths, relative to `root`. A wildcard matches nothing hidden, and no build
    /// folder. An error is a folder that may not be read, and so may hide a match.
    pub fn find(&self, root: &Path) -> Vec<Result<PathBuf, PathBuf>> {
        let parts: Vec<_> = self.text.split('/').collect();
        let fixed = parts.iter().take_while(|part| !part.contains(SPECIAL_CHARACTERS)).count();
        let base = PathBuf::from(parts[..fixed].join("/"));
        let depth = if self.text.contains("**") { usize::MAX } else { parts.len() - fixed };
        let start = root.join(&base);
        let from_root =
            |below_start: &Path| base.components().chain(below_start.components()).collect();

        let mut found = Vec::new();
        for entry in searched(&start).max_depth(depth).entries() {
            match entry {
                Ok(entry) => {
                    let path: PathBuf = from_root(entry.relative_path());
                    if self.is_match(&path) {
                        found.push(Ok(path));
                    }
                }
                Err(unreadable) => {
                    if unreadable.cause.kind() == ErrorKind::PermissionDenied
                        && let Ok(below_start) = unreadable.path.strip_prefix(&start)
                    {
                        found.push(Err(from_root(below_start)));
                    }
                }
            }
        }
        found
    }
}

/// The plain texts of a glob, up to its first class, choice or escape.
fn literals_of(glob: &str) -> Vec<String> {
    let start = glob.split(['[', '{', '\\']).next().unwrap_or_default();
    start.split(['*', '?', '/']).filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

/// A walk of all that a wildcard can match below `folder`.
pub fn searched(folder: &Path) -> Walk<'static> {
    Walk::new(folder).follow_links().skip_junk().skip_build_folders(BuildFolder::Tagged)
}

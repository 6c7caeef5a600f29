//! The files that a build may read besides its sources and its toolchain, and their digests.
//!
//! A library, here, is every file below a path that the user has named: in a language's settings,
//! with `--allow-read`, or in a variable such as `PYTHONPATH`.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::installed::{Installed, package_records};
use crate::program::access::Access;
use crate::program::cache::Cache;
use crate::program::cache::memo::DigestMemo;
use crate::program::language::toolchain::LanguageTools;
use crate::program::language::{Language, NamedPath};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::{Stamp, changed_at};
use crate::support::files::walk::{DirEntry, Walk};
use crate::support::threads::OnceMap;

/// So many files count below each path.
const MOST_FILES: usize = 50_000;
/// Past so much content, a file counts by its size and its times.
const MOST_BYTES: u64 = 1 << 30;

pub struct Libraries {
    access: Access,
    cache_root: PathBuf,
    /// When this command began.
    started: SystemTime,
    file_digests: DigestMemo,
    /// By the digest of a set of paths: the digest of all that is below them.
    content_digests: OnceMap<Digest, Digest>,
    installed: Installed,
}

struct LibraryFile {
    path: PathBuf,
    metadata: Metadata,
}

impl Libraries {
    pub fn new(access: Access, cache: Cache) -> Self {
        Self {
            access,
            cache_root: cache.root().to_owned(),
            started: SystemTime::now(),
            file_digests: DigestMemo::new(cache),
            content_digests: OnceMap::new(),
            installed: Installed::new(),
        }
    }

    /// The paths whose whole content counts for a build. Of a folder that a preprocessor searches,
    /// only the headers that are read count.
    pub fn roots(&self, language: &Language) -> BTreeSet<PathBuf> {
        let mut named = self.named_paths(language);
        if language.syntax.preprocessor {
            named.retain(|named| !named.holds_headers);
        }
        named.into_iter().map(|named| named.path).collect()
    }

    /// The folders that the user has named to be searched for headers.
    pub fn header_folders(&self, language: &Language) -> BTreeSet<PathBuf> {
        let named = self.named_paths(language).into_iter();
        named.filter(|named| named.holds_headers).map(|named| named.path).collect()
    }

    fn named_paths(&self, language: &Language) -> Vec<NamedPath> {
        let mut named = language.commands.paths.clone();
        for (name, value) in &language.commands.env {
            named.extend(NamedPath::in_variable(name.as_ref(), value.as_ref()));
        }
        for (name, value) in &self.access.env {
            named.extend(NamedPath::in_variable(name, value));
        }
        named.extend(self.access.readable.iter().cloned().map(NamedPath::library));
        named
    }

    /// A digest of the installed software that a program with these tools may load as it runs.
    pub fn installed_for_run(&self, tools: &LanguageTools) -> Digest {
        let packages = self.content_digest(&package_records());
        Hasher::new().digest(packages).digest(self.installed.stamp(tools)).finish()
    }

    /// A digest of the installed libraries that a compiler may copy into a program.
    pub fn installed_for_build(&self) -> Digest {
        let packages = self.content_digest(&package_records());
        Hasher::new().digest(packages).digest(self.installed.stamp_for_linker()).finish()
    }

    /// The digest of all files below `roots`, as they were when this command first asked.
    pub fn content_digest(&self, roots: &BTreeSet<PathBuf>) -> Digest {
        let key = Hasher::new().paths(roots).finish();
        self.content_digests.get(key, || self.read_content(roots))
    }

    fn read_content(&self, roots: &BTreeSet<PathBuf>) -> Digest {
        let mut hasher = Hasher::new();
        let mut to_read = Vec::new();
        let mut room = MOST_BYTES;
        for LibraryFile { path, metadata } in self.files_below(roots) {
            hasher.path(&path).json(&metadata.len());
            if metadata.len() > room {
                hasher.digest(Stamp::of_metadata(&metadata).digest());
            } else if metadata.len() > 0 {
                // The files of /proc have no length, and reading one may block.
                room -= metadata.len();
                to_read.push(path);
            }
        }
        let content = self.file_digests.of_files(&to_read);
        hasher.digest(content.unwrap_or_else(|| Stamp::of(&to_read).digest())).finish()
    }

    /// Whether a file below `roots` was written since this command began.
    pub fn have_changed(&self, roots: &BTreeSet<PathBuf>) -> bool {
        self.files_below(roots).iter().any(|file| self.is_newer_than_command(&file.metadata))
    }

    /// A path that `--allow-read` names, and that was written or removed since this command began.
    pub fn changed_grant(&self) -> Option<PathBuf> {
        self.access.readable.iter().find_map(|root| self.changed_below(root))
    }

    fn changed_below(&self, root: &Path) -> Option<PathBuf> {
        if !root.exists() {
            return Some(root.to_owned());
        }
        // No program can read a hidden folder, such as the grades folder.
        let is_hidden = |path: &Path| path.is_dir() && self.access.hides(path);
        if is_hidden(root) || root.ends_with(".git") {
            return None;
        }
        Walk::new(root)
            .skip(|entry| entry.file_name() == ".git")
            .skip(|entry| entry.file_type().is_dir() && is_hidden(entry.path()))
            .readable_entries()
            .map(DirEntry::into_path)
            .filter(|path| path.is_file())
            .take(MOST_FILES)
            .find(|path| fs::metadata(path).is_ok_and(|file| self.is_newer_than_command(&file)))
    }

    fn is_newer_than_command(&self, file: &Metadata) -> bool {
        changed_at(file) >= self.started
    }

    fn files_below(&self, roots: &BTreeSet<PathBuf>) -> Vec<LibraryFile> {
        let is_left_out =
            |path: &Path| path.starts_with(&self.cache_root) || path.ends_with(".git");
        let mut files = Vec::new();
        for root in roots.iter().filter(|root| !is_left_out(root)) {
            let walk = Walk::new(root).follow_links().skip(|entry| is_left_out(entry.path()));
            for path in walk.readable_files().take(MOST_FILES) {
                if let Ok(metadata) = fs::metadata(&path) {
                    files.push(LibraryFile { path, metadata });
                }
            }
        }
        files
    }
}

//! Keys a build by the content of the files that it reads besides its sources.
//!
//! gcc lists the headers that it read, and the list is kept in the cache: a build is found by way
//! of it. For any other tool, every file below a path that the user has named counts.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{Builder, NotBuilt, Recipe};
use crate::program::cache::Draft;
use crate::program::language::{Language, NamedPath};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::{Stamp, changed_at};
use crate::support::files::walk::{DirEntry, Walk};

/// Makes gcc append to a file a make rule with every header, the system's too, whatever its command.
pub const HEADER_LIST_VARIABLE: &str = "SUNPRO_DEPENDENCIES";
pub const HEADER_LIST: &str = ".headers";

const LOCAL_HEADERS: &str = "/usr/local/include";

const MOST_FILES: usize = 50_000;
/// Past so much content, a file counts by its size and its times.
const MOST_BYTES: u64 = 1 << 30;

impl Builder {
    /// The paths that the language's settings, `--allow-read` and `--env` name.
    fn named_paths<'a>(&'a self, language: &'a Language) -> impl Iterator<Item = NamedPath> {
        let of_language =
            language.commands.env.iter().map(|(name, value)| (name.as_ref(), value.as_ref()));
        let given = self.access.env.iter().map(|(name, value)| (&**name, &**value));
        let in_variables = of_language.chain(given).flat_map(NamedPath::in_variable);
        let granted = self.access.readable.iter().cloned().map(NamedPath::library);
        language.commands.paths.iter().cloned().chain(in_variables).chain(granted)
    }

    /// What can be told before a build: all but the folders that are only searched for headers.
    pub(super) fn library_digest(&self, language: &Language) -> Digest {
        self.content_digest(self.libraries(language))
    }

    fn libraries(&self, language: &Language) -> BTreeSet<PathBuf> {
        let counts = |it: &NamedPath| !(it.holds_headers && language.syntax.preprocessor);
        self.named_paths(language).filter(counts).map(|it| it.path).collect()
    }

    /// The recipe's key, joined with the headers that it read last time, as they are now.
    pub(super) fn full_key(&self, recipe: &Recipe) -> Option<Digest> {
        match recipe.language.syntax.preprocessor {
            true => Some(self.key_with(recipe, self.cache.recall("headers", recipe.key)?)),
            false => Some(recipe.key),
        }
    }

    pub(super) fn find(&self, kind: &str, recipe: &Recipe) -> Option<PathBuf> {
        self.cache.find(kind, self.full_key(recipe)?)
    }

    /// A compile error may be about a header that is not there yet, so whole folders count for it.
    pub(super) fn note_compile_error(&self, recipe: &Recipe) {
        if recipe.language.syntax.preprocessor {
            let mut headers = self.headers(&recipe.language, None);
            headers.extend(self.cache.recall::<Vec<_>>("headers", recipe.key).unwrap_or_default());
            headers.insert(LOCAL_HEADERS.into());
            self.cache.remember("headers", recipe.key, &headers);
        }
    }

    /// Puts a build where [`Self::find`] will look.
    pub(super) fn store(
        &self,
        draft: Draft,
        recipe: &Recipe,
        header_list: Option<&str>,
    ) -> Result<PathBuf, NotBuilt> {
        let (language, mut key) = (&recipe.language, recipe.key);
        let mut read = self.libraries(language);
        if language.syntax.preprocessor {
            let headers = self.headers(language, header_list);
            self.cache.remember("headers", recipe.key, &headers);
            read.extend(headers.iter().cloned());
            key = self.key_with(recipe, headers);
        }
        // A file that changed meanwhile may have been read in either state: no later run finds this build.
        if self.files_below(&read).iter().any(|(_, file)| changed_at(file) >= self.started) {
            key = Hasher::new().digest(key).path(draft.folder()).finish();
        }
        Ok(draft.finish(key)?)
    }

    /// Something that `--allow-read` names, and that was written or removed since this command began.
    pub fn changed_grant(&self) -> Option<PathBuf> {
        self.access.readable.iter().find_map(|root| {
            // The grades folder, say.
            let is_hidden = |path: &Path| path.is_dir() && self.access.hides(path);
            if is_hidden(root) || root.ends_with(".git") && root.exists() {
                return None;
            }
            let walk = Walk::new(root).skip(|entry| entry.file_name() == ".git");
            let walk = walk.skip(|entry| entry.file_type().is_dir() && is_hidden(entry.path()));
            let paths = walk.readable_entries().map(DirEntry::into_path);
            let changed = paths.filter(|path| path.is_file()).take(MOST_FILES).find(|path| {
                fs::metadata(path).is_ok_and(|file| changed_at(&file) >= self.started)
            });
            changed.or_else(|| (!root.exists()).then(|| root.clone()))
        })
    }

    fn key_with(&self, recipe: &Recipe, headers: BTreeSet<PathBuf>) -> Digest {
        Hasher::new().digest(recipe.key).digest(self.content_digest(headers)).finish()
    }

    /// The headers in gcc's list, and those that would be read in their place if they were there.
    fn headers(&self, language: &Language, list: Option<&str>) -> BTreeSet<PathBuf> {
        let searched = self.named_paths(language).filter(|it| it.holds_headers);
        let folders: BTreeSet<_> = searched.map(|it| it.path).collect();
        let Some(list) = list else { return folders };
        let mut headers: BTreeSet<_> = absolute_paths(list).filter(|it| !self.is_own(it)).collect();
        let names = folders
            .iter()
            .flat_map(|folder| headers.iter().filter_map(move |it| it.strip_prefix(folder).ok()));
        let rivals: Vec<_> =
            names.flat_map(|name| folders.iter().map(move |it| it.join(name))).collect();
        headers.extend(rivals);
        headers
    }

    fn is_own(&self, path: &Path) -> bool {
        path.starts_with(self.cache.root())
    }

    /// The files are read again only if one of them was touched, and looked at once in a run.
    fn content_digest(&self, paths: BTreeSet<PathBuf>) -> Digest {
        let of_names = Hasher::new().paths(&paths).finish();
        self.contents.get(of_names, || {
            let mut hasher = Hasher::new();
            let mut to_read = Vec::new();
            let mut room = MOST_BYTES;
            for (path, file) in self.files_below(&paths) {
                hasher.path(&path).json(&file.len());
                if file.len() > room {
                    hasher.digest(Stamp::of_metadata(&file).digest());
                } else if file.len() > 0 {
                    // The files of /proc have no length, and reading one may block.
                    room -= file.len();
                    to_read.push(path);
                }
            }
            let content = self.digests.of_files(&to_read);
            hasher.digest(content.unwrap_or_else(|| Stamp::of(&to_read).digest())).finish()
        })
    }

    fn files_below(&self, roots: &BTreeSet<PathBuf>) -> Vec<(PathBuf, Metadata)> {
        let is_left_out = |path: &Path| self.is_own(path) || path.ends_with(".git");
        let mut files = Vec::new();
        for root in roots.iter().filter(|root| !is_left_out(root)) {
            let walk = Walk::new(root).follow_links().skip(|entry| is_left_out(entry.path()));
            for path in walk.readable_files().take(MOST_FILES) {
                if let Ok(file) = fs::metadata(&path) {
                    files.push((path, file));
                }
            }
        }
        files
    }
}

/// Of make rules. The relative ones are the program's own files.
fn absolute_paths(rules: &str) -> impl Iterator<Item = PathBuf> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\\[ \t]|[^ \t\n])+").expect("a fixed pattern"));
    let words = WORD.find_iter(rules).map(|word| word.as_str()).filter(|it| it.starts_with('/'));
    words.map(|it| {
        it.replace("\\ ", " ").replace("\\\t", "\t").replace("\\#", "#").replace("$$", "$").into()
    })
}

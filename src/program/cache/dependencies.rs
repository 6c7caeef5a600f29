//! The files that a build or a run has read, by content, and whether they are still the same.
//!
//! A list of them is kept in the cache under its own digest. Paths in the workspace are relative,
//! so that a list holds for another checkout. A file that was looked for in vain is listed too.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};

use super::memo::DigestMemo;
use super::variables::Variables;
use crate::program::cache::Cache;
use crate::sandbox::{Found, Lookup, Reads};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::changed_at;
use crate::support::files::walk::Walk;
use crate::support::files::{read_start, simplified};
use crate::support::threads::once::Once;

const LISTS: &str = "dependencies";

/// So much of each file is searched for the names of variables.
const SEARCHED_BYTES: u64 = 16 << 20;
/// Tools' own folders, whose content follows from the sources that the tools look at.
const TOOL_CACHES: [&str; 5] = ["__pycache__", "go-build", "telemetry", "ccache", ".ccache"];

#[derive(Default, Serialize, Deserialize)]
struct List {
    /// Each path, whether it was listed as a folder, and the digest of what was there.
    files: BTreeSet<(PathBuf, bool, Digest)>,
    /// Of the variables that these files name, and of the tools' own.
    variables: Option<Digest>,
}

pub struct Dependencies {
    pub cache: Cache,
    /// Each path that some program depends on, as it was first seen.
    seen: Mutex<HashMap<(PathBuf, bool), Option<Digest>>>,
    pub variables: Variables,
    /// Cases and reports: a folder that gains or loses one is unchanged.
    unlisted: RwLock<HashSet<PathBuf>>,
    digests: DigestMemo,
    /// By a path in or near a workspace: which of `variables` it names.
    named: Once<PathBuf, Vec<String>>,
    /// By a workspace and a list. Each path is looked at once.
    checked: Once<(PathBuf, Digest), bool>,
}

impl Dependencies {
    pub fn new(cache: Cache) -> Self {
        let digests = DigestMemo::new(cache.clone());
        let (named, checked) = (Once::new(), Once::new());
        let (seen, unlisted) = Default::default();
        Self { cache, variables: Variables::new(), seen, unlisted, digests, named, checked }
    }

    /// These files, by absolute paths, will not count among the names in their folders.
    pub fn leave_unlisted(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.unlisted.write().extend(files);
    }

    /// The lists that stand for `reads`. `None` if a file has changed since it was read.
    pub fn keep(&self, root: &Path, reads: &Reads) -> Option<Vec<Digest>> {
        let (mut own, mut others, mut is_settled) = (Vec::new(), Vec::new(), true);
        is_settled &= !reads.lookups.iter().any(|it| may_be_stale_bytecode(root, &it.path));
        for lookup in reads.lookups.iter().filter(|it| self.counts(root, it)) {
            let Lookup { path, is_listed, found } = lookup;
            let is_written = || reads.written.iter().any(|it| it.starts_with(path));
            let state = self.state(path, Found::at(path, *is_listed));
            let is_same = Found::at(path, *is_listed) == *found || *is_listed && is_written();
            let state = state.filter(|_| is_same);
            if *is_listed || !is_written() {
                self.seen.lock().entry((path.clone(), *is_listed)).or_insert(state);
            }
            is_settled &= state.is_some();
            let state = state.unwrap_or(Hasher::new().finish());
            let relative = from_workspace(root, path);
            own.extend(relative.map(|it| (it, *is_listed, state)));
            others.extend((!path.starts_with(root)).then(|| (path.clone(), *is_listed, state)));
        }
        let [mut own, others] =
            [own, others].map(|it| List { files: BTreeSet::from_iter(it), variables: None });
        own.variables = Some(self.variables_for(root, &own));
        let keep = |list: List| {
            let key = Hasher::new().json(&list).finish();
            if !self.cache.has(LISTS, key) {
                self.cache.remember(LISTS, key, &list);
            }
            key
        };
        is_settled.then(|| [own, others].map(keep).into())
    }

    /// Whether any file that a program was seen to depend on is other than it was then.
    pub fn have_changed(&self) -> bool {
        let seen = self.seen.lock().clone();
        seen.iter().any(|((path, is_listed), state)| {
            self.state(path, Found::at(path, *is_listed)) != *state
        })
    }

    /// Those of the paths seen that lie in or near a workspace.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        self.named.keys()
    }

    /// Whether a program in the workspace at `root` would find all as it is in these lists.
    pub fn are_unchanged(&self, root: &Path, lists: &[Digest]) -> bool {
        let is_unchanged = |&key: &Digest| {
            self.checked.get((root.to_owned(), key), || {
                let list = self.cache.recall::<List>(LISTS, key);
                let list = list.filter(|list| Hasher::new().json(list).finish() == key);
                list.is_some_and(|list| self.holds(root, &list))
            })
        };
        lists.iter().all(is_unchanged)
    }

    fn holds(&self, root: &Path, list: &List) -> bool {
        let is_same = |(path, is_listed, state): &(PathBuf, bool, Digest)| {
            let key = (root.join(path), *is_listed);
            let known = self.seen.lock().get(&key).copied();
            let now = known.unwrap_or_else(|| self.state(&key.0, Found::at(&key.0, key.1)));
            *self.seen.lock().entry(key).or_insert(now) == Some(*state)
        };
        list.files.iter().all(is_same)
            && list.variables.is_none_or(|it| it == self.variables_for(root, list))
    }

    fn counts(&self, root: &Path, Lookup { path, is_listed, .. }: &Lookup) -> bool {
        let cache = self.cache.root();
        let is_tools = match path.strip_prefix(root) {
            Ok(below) => below.iter().any(|part| part == "__pycache__"),
            Err(_) => path.iter().any(|part| TOOL_CACHES.iter().any(|name| part == *name)),
        };
        let is_ours = path.starts_with(cache) && !root.starts_with(cache);
        let is_above = |folder: &Path| !is_listed && folder.starts_with(path);
        !(is_tools || is_ours || is_above(root) || is_above(cache))
    }

    /// What a program can learn of the path, but for its times. `None` if that cannot be told.
    fn state(&self, path: &Path, found: Found) -> Option<Digest> {
        let mut hasher = Hasher::new();
        hasher.path(&fs::read_link(path).unwrap_or_default());
        match found {
            Found::Nothing => hasher.text("nothing"),
            // What is read by way of a folder is recorded under the folder's real path.
            Found::Folder => hasher.text("folder").path(&turn_taken(path)?),
            Found::File(_) => hasher.digest(self.digests.of_files(&[path.to_owned()])?),
            Found::Listing(_) => hasher.json(&self.names_in(path)?),
            Found::Other if path.canonicalize().ok()?.starts_with("/dev") => hasher.text("device"),
            Found::Other => return None,
        };
        Some(hasher.finish())
    }

    fn names_in(&self, folder: &Path) -> Option<Vec<Vec<u8>>> {
        let unlisted = self.unlisted.read();
        let mut names = Vec::new();
        for entry in Walk::children_of(folder.canonicalize().ok()?).skip_junk().entries() {
            let entry = entry.ok()?;
            if !unlisted.contains(entry.path()) && entry.path() != self.cache.root() {
                names.push(entry.file_name().as_encoded_bytes().to_vec());
            }
        }
        Some(names)
    }

    /// Of the variables that the list's files name.
    fn variables_for(&self, root: &Path, list: &List) -> Digest {
        let named = |path: PathBuf| {
            self.named.get(path.clone(), || {
                let text = path.is_file().then(|| read_start(&path, SEARCHED_BYTES).ok());
                self.variables.named_in(&text.flatten().unwrap_or_default(), root)
            })
        };
        self.variables.digest(list.files.iter().flat_map(|it| named(root.join(&it.0))), root)
    }
}

/// The real path, from where it parts from `path`. It is the same in every checkout.
fn turn_taken(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let shared = real.iter().zip(&simplified(path)).take_while(|(one, other)| one == other).count();
    Some(real.iter().skip(shared).collect())
}

/// Python takes a `.pyc` that has its source's size and whole seconds, even if that was edited since.
fn may_be_stale_bytecode(root: &Path, path: &Path) -> bool {
    let is_stale = || {
        let folder = path.parent().filter(|it| it.ends_with("__pycache__"))?.parent()?;
        from_workspace(root, folder)?;
        let source = fs::metadata(folder.join(path.file_prefix()?).with_extension("py")).ok()?;
        let noted = [source.mtime() as u32, source.len() as u32].map(u32::to_le_bytes).concat();
        let is_older = changed_at(&fs::metadata(path).ok()?) < changed_at(&source);
        Some(is_older && read_start(path, 16).ok()?.ends_with(&noted))
    };
    is_stale().unwrap_or(false)
}

/// For a path that may have been reached from the workspace: one in it, or near it, as a library
/// that is checked out beside it. Hidden folders hold installed tools.
fn from_workspace(root: &Path, path: &Path) -> Option<PathBuf> {
    let (steps, shared) = root.ancestors().enumerate().find(|(_, it)| path.starts_with(it))?;
    let rest = path.strip_prefix(shared).ok()?;
    let is_near = shared.parent().is_some() && !rest.to_string_lossy().starts_with('.');
    let up = std::iter::repeat_n(Component::ParentDir, steps);
    (steps == 0 || is_near).then(|| up.chain(rest.components()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_in_or_near_the_workspace_move_with_it() {
        let moved = |path: &str| from_workspace("/home/a/repo".as_ref(), path.as_ref());
        assert_eq!(moved("/home/a/repo/x/../.y"), Some("x/../.y".into()));
        assert_eq!(moved("/home/a/library/z.py"), Some("../library/z.py".into()));
        assert_eq!([moved("/home/a/.pyenv/os.py"), moved("/usr/lib/libc.so")], [None, None]);
    }
}

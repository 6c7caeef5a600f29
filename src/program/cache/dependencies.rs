//! The files that a build or a run has read, by content, and whether they are still the same.
//!
//! The sandbox records every path that a trusted program looks at, also those where it finds
//! nothing. [`Dependencies::keep`] turns that record into two lists of paths and their states:
//!
//! - the paths in or near the workspace, relative to it, so that the list holds for another checkout;
//! - the paths outside the workspace, as they are. Many programs share such a list.
//!
//! Each list is kept in the cache under its own digest. A stored result names its lists, and is
//! valid for as long as [`Dependencies::are_unchanged`] says so.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Cache;
use super::path_state::{BYTECODE_FOLDER, PathStates, PathUse};
use super::variables::Variables;
use crate::sandbox::{Lookup, Reads, Usage};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::changed_at;
use crate::support::files::{read_start, simplified};
use crate::support::threads::OnceMap;

const CACHE_KIND: &str = "dependencies";

/// So much of each file is searched for the names of variables.
const SEARCHED_BYTES: u64 = 16 << 20;
/// Tools' own folders, whose content follows from the sources that the tools look at.
const TOOL_CACHES: [&str; 5] = [BYTECODE_FOLDER, "go-build", "telemetry", "ccache", ".ccache"];

/// A `.pyc` starts with so many bytes, of which the last eight are its source's mtime and size.
const BYTECODE_HEADER_BYTES: u64 = 16;

#[derive(Default, Serialize, Deserialize)]
struct DependencyList {
    paths: BTreeSet<Dependency>,
    /// In the workspace's list: a digest of the environment's variables.
    variables: Option<Digest>,
}

/// A path, and the state in which a program found it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dependency {
    /// Its path is absolute, or else starts at the workspace.
    pub used: PathUse,
    pub state: Digest,
}

impl DependencyList {
    fn add(&mut self, path: PathBuf, lookup: &Lookup, state: Digest) {
        self.paths.insert(Dependency { used: PathUse { path, usage: lookup.usage }, state });
    }

    fn key(&self) -> Digest {
        Hasher::new().json(self).finish()
    }
}

pub struct Dependencies {
    pub cache: Cache,
    pub variables: Variables,
    pub states: PathStates,
    /// Each path that some program depends on, in the state in which this command first saw it.
    first_states: Mutex<HashMap<PathUse, Option<Digest>>>,
    /// By a path in or near a workspace: the variables whose names occur in that file.
    named_variables: OnceMap<PathBuf, Vec<String>>,
    /// By a workspace and a list's key: whether the list still holds.
    checked_lists: OnceMap<(PathBuf, Digest), bool>,
}

impl Dependencies {
    pub fn new(cache: Cache) -> Self {
        Self {
            variables: Variables::from_environment(),
            states: PathStates::new(cache.clone()),
            first_states: Mutex::default(),
            named_variables: OnceMap::new(),
            checked_lists: OnceMap::new(),
            cache,
        }
    }

    /// Keeps `files`, given by absolute paths, from counting among the names in their folders.
    pub fn leave_unlisted(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.states.leave_unlisted(files);
    }

    /// Stores the lists for the `reads` of a program in the workspace at `root`, and gives their
    /// keys. `None` if it is not certain what the program found, as when a file has changed since.
    pub fn keep(&self, root: &Path, reads: &Reads) -> Option<Vec<Digest>> {
        let mut workspace = DependencyList::default();
        let mut outside = DependencyList::default();
        let mut is_certain =
            !reads.lookups.iter().any(|lookup| may_be_stale_bytecode(root, &lookup.path));
        // Every path is noted even once the outcome is `None`, since `--watch` must look at all.
        for lookup in reads.lookups.iter().filter(|lookup| self.is_dependency(root, lookup)) {
            let state = self.note_state(lookup, reads);
            is_certain &= state.is_some();
            let state = state.unwrap_or_else(|| Hasher::new().finish());
            // A path near the workspace is in both lists: the program may have named it either way.
            if let Some(relative) = relative_to_workspace(root, &lookup.path) {
                workspace.add(relative, lookup, state);
            }
            if !lookup.path.starts_with(root) {
                outside.add(lookup.path.clone(), lookup, state);
            }
        }
        workspace.variables = Some(self.variables_digest(root, &workspace));
        if !is_certain {
            return None;
        }
        Some(vec![self.store(&workspace), self.store(&outside)])
    }

    /// Whether a program in the workspace at `root` would find all as it is in these lists.
    pub fn are_unchanged(&self, root: &Path, lists: &[Digest]) -> bool {
        lists.iter().all(|&key| {
            self.checked_lists.get((root.to_owned(), key), || {
                self.load(key).is_some_and(|list| self.still_holds(root, &list))
            })
        })
    }

    /// What one of the lists holds. `None` if the list is gone or damaged.
    pub fn listed_in(&self, list: Digest) -> Option<BTreeSet<Dependency>> {
        Some(self.load(list)?.paths)
    }

    /// The paths of these lists that a program in the workspace at `root` would now find otherwise.
    pub fn changed(&self, root: &Path, lists: impl IntoIterator<Item = Digest>) -> Vec<PathUse> {
        let mut changed = Vec::new();
        for list in lists.into_iter().filter(|&list| !self.are_unchanged(root, &[list])) {
            for Dependency { used, state } in self.listed_in(list).unwrap_or_default() {
                let here = PathUse { path: root.join(&used.path), usage: used.usage };
                if self.first_state(here.clone()) != Some(state) {
                    changed.push(here);
                }
            }
        }
        changed
    }

    /// Forgets that programs read anything in `folder`, which is about to be removed.
    pub fn forget_below(&self, folder: &Path) {
        self.first_states.lock().retain(|used, _| !used.path.starts_with(folder));
    }

    /// Whether any path that a program depends on has changed since this command first saw it.
    pub fn have_changed(&self) -> bool {
        let first_states = self.first_states.lock().clone();
        first_states.iter().any(|(used, first)| self.states.current(used) != *first)
    }

    /// Adds files that a `build` command has read to those that this command has seen.
    pub fn note_files(&self, files: impl IntoIterator<Item = PathBuf>) {
        for path in files {
            self.first_state(PathUse { path, usage: Usage::Read });
        }
    }

    /// Every path that a program was seen to depend on.
    pub fn paths(&self) -> BTreeSet<PathBuf> {
        self.first_states.lock().keys().map(|used| used.path.clone()).collect()
    }

    /// The state of each file in or near the workspace that programs read, by its path from `root`.
    pub fn files_near(&self, root: &Path) -> BTreeMap<PathBuf, Digest> {
        let mut files = BTreeMap::new();
        for (PathUse { path, usage }, state) in self.first_states.lock().iter() {
            if *usage == Usage::Read
                && path.is_file()
                && let Some(state) = state
                && let Some(relative) = relative_to_workspace(root, &simplified(path))
            {
                files.insert(relative, *state);
            }
        }
        files
    }

    fn is_dependency(&self, root: &Path, lookup: &Lookup) -> bool {
        let path = &lookup.path;
        if is_in_tool_cache(root, path) {
            return false;
        }
        // ojudge's own cache is keyed by content, so only a workspace that lies in it counts.
        let cache = self.cache.root();
        if path.starts_with(cache) && !root.starts_with(cache) {
            return false;
        }
        // The folders on the way to the workspace or the cache differ from one machine to the next.
        let is_on_the_way = root.starts_with(path) || cache.starts_with(path);
        lookup.usage == Usage::List || !is_on_the_way
    }

    /// The state in which the program found a path. `None` if the path has changed since.
    fn note_state(&self, lookup: &Lookup, reads: &Reads) -> Option<Digest> {
        let used = PathUse { path: lookup.path.clone(), usage: lookup.usage };
        let is_listed = used.usage == Usage::List;
        let was_written = reads.written.iter().any(|written| written.starts_with(&used.path));
        // The state is taken first, so that the check below also covers a change made meanwhile.
        let mut state = self.states.current(&used);
        // A folder's stamp changes when the program itself writes into it.
        let is_as_found = used.found_now() == lookup.found || (is_listed && was_written);
        if !is_as_found {
            state = None;
        }
        // A file that programs write themselves would make `--watch` start again and again.
        if is_listed || !was_written {
            self.first_states.lock().entry(used).or_insert(state);
        }
        state
    }

    fn store(&self, list: &DependencyList) -> Digest {
        let key = list.key();
        if !self.cache.has(CACHE_KIND, key) {
            self.cache.remember(CACHE_KIND, key, list);
        }
        key
    }

    /// `None` if the list is gone or damaged.
    fn load(&self, key: Digest) -> Option<DependencyList> {
        let list: DependencyList = self.cache.recall(CACHE_KIND, key)?;
        (list.key() == key).then_some(list)
    }

    fn still_holds(&self, root: &Path, list: &DependencyList) -> bool {
        for Dependency { used, state } in &list.paths {
            let here = PathUse { path: root.join(&used.path), usage: used.usage };
            if self.first_state(here) != Some(*state) {
                return false;
            }
        }
        list.variables.is_none_or(|variables| variables == self.variables_digest(root, list))
    }

    /// The state in which this command first saw a path, which may be now.
    fn first_state(&self, used: PathUse) -> Option<Digest> {
        if let Some(&known) = self.first_states.lock().get(&used) {
            return known;
        }
        // The lock is not held while a file is read.
        let state = self.states.current(&used);
        *self.first_states.lock().entry(used).or_insert(state)
    }

    /// A digest of the variables that a program with these files may read.
    fn variables_digest(&self, root: &Path, list: &DependencyList) -> Digest {
        let mut named = Vec::new();
        for dependency in &list.paths {
            let path = root.join(&dependency.used.path);
            named.extend(self.named_variables.get(path.clone(), || self.variables_in(&path, root)));
        }
        self.variables.digest(named, root)
    }

    fn variables_in(&self, path: &Path, root: &Path) -> Vec<String> {
        if !path.is_file() {
            return Vec::new();
        }
        let text = read_start(path, SEARCHED_BYTES).unwrap_or_default();
        self.variables.named_in(&text, root)
    }
}

/// In the workspace only `__pycache__` is a tool's: the other names may be the user's own folders.
fn is_in_tool_cache(root: &Path, path: &Path) -> bool {
    match path.strip_prefix(root) {
        Ok(in_workspace) => in_workspace.iter().any(|part| part == BYTECODE_FOLDER),
        Err(_) => path.iter().any(|part| TOOL_CACHES.iter().any(|name| part == *name)),
    }
}

/// Whether Python may have run this `.pyc` although its source has been edited since. Python
/// compares only the source's size and its mtime in whole seconds.
fn may_be_stale_bytecode(root: &Path, path: &Path) -> bool {
    let Some(source_path) = source_of_bytecode(root, path) else { return false };
    let Ok(source) = fs::metadata(source_path) else { return false };
    let Ok(bytecode) = fs::metadata(path) else { return false };
    if changed_at(&bytecode) >= changed_at(&source) {
        return false;
    }
    let mtime_and_size =
        [source.mtime() as u32, source.len() as u32].map(u32::to_le_bytes).concat();
    read_start(path, BYTECODE_HEADER_BYTES).is_ok_and(|header| header.ends_with(&mtime_and_size))
}

/// `a/m.py` for `a/__pycache__/m.cpython-312.pyc`, if that lies in or near the workspace.
fn source_of_bytecode(root: &Path, path: &Path) -> Option<PathBuf> {
    let cache_folder = path.parent()?;
    let package = cache_folder.parent()?;
    if !cache_folder.ends_with(BYTECODE_FOLDER) || relative_to_workspace(root, package).is_none() {
        return None;
    }
    Some(package.join(path.file_prefix()?).with_extension("py"))
}

/// The way from the workspace to a path that is in it or near it, such as a library that is checked
/// out beside it. A path is not near if the two share only `/`, or if it lies in a hidden folder
/// such as `~/.pyenv`, where tools are installed.
fn relative_to_workspace(root: &Path, path: &Path) -> Option<PathBuf> {
    let (steps_up, shared) =
        root.ancestors().enumerate().find(|(_, ancestor)| path.starts_with(ancestor))?;
    let way_down = path.strip_prefix(shared).ok()?;
    let is_inside = steps_up == 0;
    let is_near = shared.parent().is_some() && !way_down.to_string_lossy().starts_with('.');
    if !is_inside && !is_near {
        return None;
    }
    let way_up = std::iter::repeat_n(Component::ParentDir, steps_up);
    Some(way_up.chain(way_down.components()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_in_or_near_the_workspace_move_with_it() {
        let moved = |path: &str| relative_to_workspace("/home/a/repo".as_ref(), path.as_ref());
        assert_eq!(moved("/home/a/repo/x/../.y"), Some("x/../.y".into()));
        assert_eq!(moved("/home/a/library/z.py"), Some("../library/z.py".into()));
        assert_eq!([moved("/home/a/.pyenv/os.py"), moved("/usr/lib/libc.so")], [None, None]);
    }
}

//! What each program of a workspace was like when it was last judged, so that `--reuse` can say what
//! has changed. No result depends on this.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files_read::FilesRead;
use super::keys::EntryKey;
use crate::model::{RerunCause, Verdict};
use crate::program::cache::dependencies::Dependencies;
use crate::run::plan::entry::PlanEntry;
use crate::sandbox::Usage;
use crate::support::digest::{Digest, Hasher};
use crate::support::files::simplified;
use crate::support::text::natural_order;

const CACHE_KIND: &str = "last-runs";

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct LastRun {
    version: String,
    /// The program's own files, by their paths from the workspace.
    sources: BTreeMap<String, Option<Digest>>,
    /// Covers the sources and the variables too.
    program: Option<Digest>,
    rules: Option<Digest>,
    variables: BTreeMap<String, u16>,
    file_lists: BTreeSet<Digest>,
    cases: BTreeMap<String, LastCase>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct LastCase {
    digest: Option<Digest>,
    has_passed: bool,
}

impl LastRun {
    /// The entry as it is now, without its cases.
    pub fn of(
        entry: &PlanEntry,
        key: &EntryKey,
        files: Option<FilesRead>,
        dependencies: &Dependencies,
    ) -> Self {
        let mut sources = BTreeMap::new();
        for file in entry.submission.program.files() {
            sources.insert(name_from(&key.workspace, file), Digest::of_file(file).ok());
        }
        let with_time_limit = |rules| Hasher::new().digest(rules).json(&key.time_limit).finish();
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            sources,
            program: key.content.map(|content| content.program),
            rules: key.content.map(|content| with_time_limit(content.rules)),
            variables: dependencies.variables.marks(&key.workspace),
            file_lists: files.unwrap_or_default().lists,
            cases: BTreeMap::new(),
        }
    }

    pub fn add_case(&mut self, name: &str, digest: Option<Digest>, verdict: Verdict) {
        if verdict != Verdict::Skipped {
            let has_passed = verdict == Verdict::Accepted;
            self.cases.insert(name.to_owned(), LastCase { digest, has_passed });
        }
    }

    pub fn recall(key: &EntryKey, dependencies: &Dependencies) -> Option<Self> {
        dependencies.cache.recall(CACHE_KIND, place_of(key))
    }

    /// Keeps this run in place of the `last` one, with the cases that only that one had.
    pub fn remember_after(
        mut self,
        last: Option<Self>,
        key: &EntryKey,
        dependencies: &Dependencies,
    ) {
        if self.cases.is_empty() {
            return;
        }
        for (name, case) in last.iter().flat_map(|last| &last.cases) {
            self.cases.entry(name.clone()).or_insert(*case);
        }
        if last.as_ref() != Some(&self) {
            dependencies.cache.remember(CACHE_KIND, place_of(key), &self);
        }
    }

    /// Never empty.
    pub fn changes_since(
        &self,
        last: &Self,
        workspace: &Path,
        dependencies: &Dependencies,
    ) -> Vec<RerunCause> {
        if self.version != last.version {
            return vec![RerunCause::Version];
        }
        let variables = differing_keys(&self.variables, &last.variables);
        let mut files = differing_keys(&self.sources, &last.sources);
        let has_other_commands = files.is_empty()
            && variables.is_empty()
            && are_known_to_differ(self.program, last.program);
        let mut folders = Vec::new();
        for used in dependencies.changed(workspace, last.file_lists.iter().copied()) {
            let name = name_from(workspace, &used.path);
            match used.usage {
                Usage::List => folders.push(format!("{name}/")),
                Usage::Read | Usage::Write => files.push(name),
            }
        }
        let mut edited = Vec::new();
        let mut failed = Vec::new();
        for (name, case) in &self.cases {
            match last.cases.get(name) {
                Some(before) if before.digest == case.digest && before.has_passed => {}
                Some(before) if before.digest == case.digest => failed.push(name.clone()),
                _ => edited.push(name.clone()),
            }
        }

        let mut causes = Vec::new();
        causes.extend(in_order(files).map(|names| RerunCause::Files { names }));
        causes.extend(in_order(folders).map(|names| RerunCause::Folders { names }));
        causes.extend(in_order(variables).map(|names| RerunCause::Variables { names }));
        if has_other_commands {
            causes.push(RerunCause::Commands);
        }
        if are_known_to_differ(self.rules, last.rules) {
            causes.push(RerunCause::Rules);
        }
        causes.extend(in_order(edited).map(|names| RerunCause::Cases { names }));
        causes.extend(in_order(failed).map(|names| RerunCause::Failures { names }));
        if causes.is_empty() {
            causes.push(RerunCause::NotKept);
        }
        causes
    }
}

fn place_of(key: &EntryKey) -> Digest {
    Hasher::new().path(&key.workspace).text(&key.problem_id).text(&key.submission_name).finish()
}

fn name_from(workspace: &Path, path: &Path) -> String {
    let path = simplified(path);
    let name = path.strip_prefix(workspace).unwrap_or(&path).to_string_lossy();
    if name.is_empty() { ".".to_owned() } else { name.into_owned() }
}

fn are_known_to_differ(one: Option<Digest>, other: Option<Digest>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

fn differing_keys<T: PartialEq>(
    one: &BTreeMap<String, T>,
    other: &BTreeMap<String, T>,
) -> Vec<String> {
    one.keys().chain(other.keys()).filter(|key| one.get(*key) != other.get(*key)).cloned().collect()
}

/// Each name once. `None` without any.
fn in_order(mut names: Vec<String>) -> Option<Vec<String>> {
    names.sort_by(|one, other| natural_order(one, other));
    names.dedup();
    if names.is_empty() { None } else { Some(names) }
}

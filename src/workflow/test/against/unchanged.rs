//! Tells which programs a change does not affect.
//!
//! If the old side has the same program and cases, and every path that the new program looked at is
//! the same in the old checkout, then the old program would do just what the new one did.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::revision::Revision;
use crate::problem::workspace::checkout::Checkout;
use crate::program::cache::dependencies::{Dependencies, Dependency};
use crate::program::cache::path_state::PathUse;
use crate::program::language::Commands;
use crate::program::submission::{Program, Start};
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::store::FilesRead;
use crate::run::{Observer, Runner};
use crate::sandbox::Usage;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::simplified;
use crate::support::groups::distinct;
use crate::support::threads::OnceMap;

/// The file that marks the top of a Python virtual environment.
const VIRTUAL_ENVIRONMENT_MARK: &str = "pyvenv.cfg";

/// How far the two checkouts differ in what a program has looked at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    None,
    /// Only a folder that it listed has other names in it, as when a neighbour was added.
    Names,
    Content,
}

pub struct Comparer<'a> {
    checkout: &'a Checkout,
    revision: Option<&'a Revision>,
    runner: &'a Runner,
    /// By a workspace and a list's key.
    lists: OnceMap<(PathBuf, Digest), Difference>,
    paths: OnceMap<PathUse, Difference>,
}

impl<'a> Comparer<'a> {
    pub fn new(checkout: &'a Checkout, revision: Option<&'a Revision>, runner: &'a Runner) -> Self {
        Self { checkout, revision, runner, lists: OnceMap::new(), paths: OnceMap::new() }
    }

    fn dependencies(&self) -> &Dependencies {
        &self.runner.builder.dependencies
    }

    /// Whether the entries have the same program, apart from the other files that it reads.
    pub fn have_same_program(&self, old: &PlanEntry, new: &PlanEntry) -> bool {
        let definition = self.definition(&old.submission.program);
        definition.is_some() && definition == self.definition(&new.submission.program)
    }

    /// Whether `new` has each case of `old`, and judges it by the same rules.
    pub fn has_same_cases(&self, old: &PlanEntry, new: &PlanEntry) -> bool {
        let rules = |entry: &PlanEntry| entry.problem.rules_digest(|tool| self.definition(tool));
        let old_rules = rules(old);
        if old_rules.is_none() || old_rules != rules(new) {
            return false;
        }
        let memo = &self.runner.case_digests;
        let new_cases: HashMap<_, _> = new.cases.iter().map(|case| (&case.name, case)).collect();
        old.cases.iter().all(|case| {
            let digest = case.digest(memo).ok();
            let new_digest = new_cases.get(&case.name).and_then(|case| case.digest(memo).ok());
            digest.is_some() && digest == new_digest
        })
    }

    /// A digest that is equal for the same program in either checkout.
    fn definition(&self, program: &Program) -> Option<Digest> {
        let Program::Solver(solver) = program else { return self.runner.builder.identify(program) };
        let start = match solver.start.as_ref().ok()? {
            Start::Command(words) => serde_json::json!(words),
            Start::Source(source) => {
                let Commands { build, run, flags, env, .. } = &source.language.commands;
                serde_json::json!([&build.0, &run.0, &flags.0, env, source.language.rules()])
            }
            Start::Copy(program) => serde_json::json!(self.definition(program)?),
        };
        let settings = serde_json::json!([start, solver.build]).to_string();
        // The longer path comes first, since one checkout may lie in the other.
        let mut tops =
            [&self.checkout.tops.old, &self.checkout.tops.new].map(|top| top.to_string_lossy());
        tops.sort_by_key(|top| std::cmp::Reverse(top.len()));
        let settings = settings.replace(&*tops[0], "").replace(&*tops[1], "");
        Some(Hasher::new().text(&settings).digest(Digest::of_file(&solver.file).ok()?).finish())
    }

    /// For the `files` that a program of either side has read.
    pub fn difference(&self, entry: &PlanEntry, files: Option<FilesRead>) -> Difference {
        let Some(FilesRead { lists, has_gaps: false }) = files else { return Difference::Content };
        let workspace = entry.workspace();
        let of_list =
            |list| self.lists.get((workspace.clone(), list), || self.in_list(&workspace, list));
        lists.into_iter().map(of_list).max().unwrap_or(Difference::None)
    }

    fn in_list(&self, workspace: &Path, list: Digest) -> Difference {
        let Some(listed) = self.dependencies().listed_in(list) else { return Difference::Content };
        let mut worst = Difference::None;
        for Dependency { used, .. } in listed {
            let here = PathUse { path: workspace.join(&used.path), usage: used.usage };
            worst = worst.max(self.paths.get(here.clone(), || self.at_path(&here)));
            // A checkout that was made by hand may have a `../library` of its own.
            if self.revision.is_none() && used.path.starts_with("..") {
                let Checkout { root, newer_root, .. } = self.checkout;
                let (old, new) = (root.join(&used.path), newer_root.join(&used.path));
                worst = worst.max(self.between(&old, &new, used.usage));
            }
        }
        worst
    }

    /// Both the path as it was named and the one that its links lead to must be the same.
    fn at_path(&self, used: &PathUse) -> Difference {
        let tops = &self.checkout.tops;
        let mut worst = Difference::None;
        for path in [simplified(&used.path)].into_iter().chain(used.path.canonicalize()) {
            if let Some(old) = tops.in_old(&path) {
                worst = worst.max(self.between(&old, &path, used.usage));
            } else if let Some(new) = tops.in_new(&path) {
                worst = worst.max(self.between(&path, &new, used.usage));
            }
        }
        worst
    }

    fn between(&self, old: &Path, new: &Path, usage: Usage) -> Difference {
        if self.is_in_shared_environment(new) {
            return Difference::None;
        }
        if usage == Usage::List && old.is_dir() && new.is_dir() {
            let is_same = self.names_in(old, new) == self.names_in(new, new);
            return if is_same { Difference::None } else { Difference::Names };
        }
        let state = |path: &Path| {
            self.dependencies().states.current(&PathUse { path: path.to_owned(), usage })
        };
        let old_state = state(old);
        if old_state.is_some() && old_state == state(new) {
            Difference::None
        } else {
            Difference::Content
        }
    }

    /// Whether `path` lies in a virtual environment that only the new checkout has. The old program
    /// uses that too, as it would one that is installed elsewhere.
    fn is_in_shared_environment(&self, path: &Path) -> bool {
        let tops = &self.checkout.tops;
        path.ancestors().any(|folder| {
            tops.in_old(folder)
                .is_some_and(|old| folder.join(VIRTUAL_ENVIRONMENT_MARK).exists() && !old.exists())
        })
    }

    /// The names in one side's `folder`, without those that are part of no commit.
    fn names_in(&self, folder: &Path, new_folder: &Path) -> Option<BTreeSet<OsString>> {
        let mut names = self.dependencies().states.names_in(folder)?;
        names.retain(|name| name != ".git" && !self.checkout.is_ignored(&new_folder.join(name)));
        Some(names.into_iter().collect())
    }

    /// An ignored file of the work tree that the `old` program has missed in its checkout. It has
    /// looked for the file, or has listed the folder in which the `new` program found it.
    pub fn missed_file(&self, old: &HashSet<PathUse>, new: &HashSet<PathUse>) -> Option<PathBuf> {
        let tops = &self.checkout.tops;
        let looked_for = old.iter().filter(|used| used.usage != Usage::Write);
        let looked_for = looked_for.filter_map(|used| tops.in_new(&used.path));

        let old_has_listed_place_of = |path: &Path| {
            let mut above = path.ancestors().filter_map(|above| tops.in_old(above));
            let nearest = above.find(|above| above.exists());
            nearest.is_some_and(|path| old.contains(&PathUse { path, usage: Usage::List }))
        };
        let not_listed = new.difference(old).filter(|used| {
            used.usage == Usage::Read
                && !self.is_in_shared_environment(&used.path)
                && old_has_listed_place_of(&used.path)
        });

        let is_missing = |path: &PathBuf| {
            self.checkout.is_ignored(path)
                && path.exists()
                && tops.in_old(path).is_some_and(|old| !old.exists())
        };
        looked_for.chain(not_listed.map(|used| used.path.clone())).filter(is_missing).min()
    }

    /// The absolute paths in the `files` that a program has read.
    pub fn paths_in(&self, entry: &PlanEntry, files: Option<FilesRead>) -> HashSet<PathUse> {
        let workspace = entry.workspace();
        let lists = files.unwrap_or_default().lists;
        let listed = lists.into_iter().filter_map(|list| self.dependencies().listed_in(list));
        listed
            .flatten()
            .map(|Dependency { used, .. }| PathUse {
                path: simplified(&workspace.join(used.path)),
                usage: used.usage,
            })
            .collect()
    }

    /// Runs the `build` commands of the `old` plan. Fails if they replace one of the files in `lists`,
    /// which the new programs have read: both sides would then run one program.
    pub fn build_old_side(
        &self,
        old: &Plan,
        lists: BTreeSet<Digest>,
        observe: Observer,
    ) -> Result<()> {
        let listed = lists.into_iter().filter_map(|list| self.dependencies().listed_in(list));
        let read = listed.flatten().filter(|dependency| dependency.used.usage == Usage::Read);
        let paths =
            distinct(read.map(|dependency| self.checkout.newer_root.join(dependency.used.path)));
        let state = |path: &PathBuf| {
            self.dependencies().states.current(&PathUse { path: path.clone(), usage: Usage::Read })
        };
        let files: Vec<_> =
            paths.iter().filter(|path| path.is_file()).map(|path| (path, state(path))).collect();
        self.runner.run_build_commands(old, observe);
        match files.into_iter().find(|(path, before)| state(path) != *before) {
            Some((path, _)) => {
                Err(Error::file(simplified(path), "was replaced by the old side's `build`")
                    .fix("have `build` write below the workspace, by a relative path"))
            }
            None => Ok(()),
        }
    }
}

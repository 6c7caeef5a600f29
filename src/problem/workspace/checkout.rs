//! An older checkout of a workspace, which `--against` judges with the settings that it has.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::locate::{Location, finish_loading};
use super::settings::Settings;
use crate::problem::load::manifest;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::{Problem, import};
use crate::program::cache::Cache;
use crate::program::submission::CheckoutTops;
use crate::support::error::Result;

/// All paths are absolute, and hold no links.
pub struct Checkout {
    pub root: PathBuf,
    /// The workspace that is compared with this checkout.
    pub newer_root: PathBuf,
    /// The two repositories, where those are known, and else the two workspaces.
    pub tops: CheckoutTops,
    /// The newer side's files and folders that Git ignores. Empty unless this is a revision.
    pub ignored: HashSet<PathBuf>,
}

impl Checkout {
    pub fn of_workspaces(root: PathBuf, newer_root: PathBuf) -> Self {
        let tops = CheckoutTops { old: root.clone(), new: newer_root.clone() };
        Self { root, newer_root, tops, ignored: HashSet::new() }
    }

    /// For a path of the newer side.
    pub fn is_ignored(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.ignored.contains(above))
    }

    /// Whether `file` lies in the newer repository, and is neither ignored nor in a clone inside it.
    pub fn is_of_newer_commit(&self, file: &Path) -> bool {
        let mut folders = file.ancestors().take_while(|folder| *folder != self.tops.new);
        self.tops.in_old(file).is_some()
            && !self.is_ignored(file)
            && !folders.any(|folder| folder.join(".git").is_dir())
    }

    /// What lies in this checkout where `path` lies in the newer one.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        self.tops.old.join(real.strip_prefix(&self.tops.new).ok()?).canonicalize().ok()
    }

    /// The newer workspace's problem that may stand in for the one at `path`, which cannot be loaded.
    /// Cases that are downloaded or generated are often not committed, so a checkout lacks them.
    /// `None` if the two problems' settings differ, since that would hide the change.
    pub fn stand_in(&self, path: &Path) -> Option<PathBuf> {
        let newer =
            self.newer_root.join(path.strip_prefix(&self.root).ok()?).canonicalize().ok()?;
        let settings = |folder: &Path| fs::read(folder.join(manifest::FILE_NAME)).ok();
        if path.exists() && settings(path) != settings(&newer) {
            return None;
        }
        Some(newer)
    }

    /// The caller's overrides, with this checkout's version of a checker that they name.
    pub fn overrides(&self, overrides: &Overrides) -> Overrides {
        let checker = overrides.checker.clone();
        let checker = checker.map(|checker| self.counterpart(&checker).unwrap_or(checker));
        Overrides { checker, ..overrides.clone() }
    }

    /// This checkout's version of the `newer` problem, which the user has called `name`. A problem
    /// from outside the workspace is the same for both.
    pub fn problem(
        &self,
        newer: &Problem,
        name: &Path,
        settings: &Settings,
        overrides: &Overrides,
        cache: &Cache,
    ) -> Result<Problem> {
        let place = if import::is_packed(name) { name } else { &newer.folders.root };
        let Some(path) = self.counterpart(place) else { return Ok(newer.clone()) };
        let mut problem = match Location::at(path.clone()).load(settings, Cases::Chosen, cache) {
            Ok(problem) => finish_loading(problem, overrides, settings)?,
            Err(_) if self.stand_in(&path).is_some() => return Ok(newer.clone()),
            Err(error) => return Err(error),
        };
        // A problem at the top of a workspace is named after the checkout's folder.
        problem.info.id.clone_from(&newer.info.id);
        Ok(problem)
    }
}

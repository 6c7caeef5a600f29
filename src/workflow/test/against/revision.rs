//! A Git revision that `--against` names, checked out into a temporary folder.
//!
//! The checkout has what was committed, and the user's ignored cases. It gets no other ignored file,
//! since that may have been built from the new sources.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::absent::{self, CloneState};
use super::git::Repository;
use crate::problem::Case;
use crate::problem::load::manifest;
use crate::problem::workspace::checkout::Checkout;
use crate::problem::workspace::locate::ProblemSet;
use crate::program::submission::CheckoutTops;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::files::walk::readable_children;
use crate::support::text::{display_path, shell_words, visible};
use crate::workflow::session::Frontend;

pub struct Revision {
    name: String,
    pub tops: CheckoutTops,
    /// The user's files and folders that Git ignores.
    ignored: HashSet<PathBuf>,
    /// Holds the checkout, until it is dropped.
    _folder: TempDir,
}

impl Revision {
    /// Checks out what `name` stands for in the repository around `folder`. `None` if it is a path.
    pub fn check_out(name: &Path, folder: &Path, frontend: &dyn Frontend) -> Result<Option<Self>> {
        let Some((repository, commit)) = find_commit(name, folder)? else { return Ok(None) };
        if let Some(base) = repository.merge_base(&commit).filter(|base| *base != commit) {
            frontend.warn(&format!(
                "{} has commits that HEAD lacks, so what they improve counts as lost here; merge \
                 them, or pass --against {base:.12}",
                display_path(name)
            ));
        }
        let checked_out = Self::of_commit(&name.to_string_lossy(), &repository, &commit);
        checked_out
            .map(Some)
            .map_err(|error| error.context(format!("{} cannot be checked out", display_path(name))))
    }

    /// Fails unless `name` is a path, or a revision of the repository around `folder`.
    pub fn require_known(name: &Path, folder: &Path) -> Result<()> {
        if find_commit(name, folder)?.is_none() {
            name.metadata().at(name)?;
        }
        Ok(())
    }

    fn of_commit(name: &str, repository: &Repository, commit: &str) -> Result<Self> {
        let folder = temporary_folder()?;
        let parent = folder.path().canonicalize().at(folder.path())?;
        let new = repository.folder.clone();
        let old = parent.join(new.file_name().unwrap_or("top".as_ref()));
        export_with_submodules(repository, commit, &old)?;
        // A path such as `../library` must lead to the same place from both checkouts.
        for neighbour in new.parent().into_iter().flat_map(readable_children) {
            let link = parent.join(neighbour.file_name().unwrap_or_default());
            if link != old && !parent.starts_with(&neighbour) {
                symlink(&neighbour, &link).at(&link)?;
            }
        }
        Ok(Self {
            name: visible(name.as_bytes()),
            tops: CheckoutTops { old, new },
            ignored: repository.ignored()?.into_iter().collect(),
            _folder: folder,
        })
    }

    /// The old workspace that corresponds to the one at `newer_root`. It is empty if that is new.
    pub fn checkout_of(&self, newer_root: &Path) -> Result<Checkout> {
        let below = newer_root.strip_prefix(&self.tops.new).unwrap_or(Path::new(""));
        let root = self.tops.old.join(below);
        fs::create_dir_all(&root).at(&root)?;
        Ok(Checkout {
            root: root.canonicalize().at(&root)?,
            newer_root: self.tops.new.join(below).components().collect(),
            tops: self.tops.clone(),
            ignored: self.ignored.clone(),
        })
    }

    /// Copies the ignored files of today's problems into those problems' old folders. A problem that
    /// has no old folder needs none: [`Checkout::stand_in`] takes all of it from the new side.
    pub fn add_ignored_cases(&self, checkout: &Checkout, set: &ProblemSet) -> Result<()> {
        let mut files = Vec::from_iter(set.settings.file.clone());
        for problem in &set.problems {
            if !self.tops.in_old(&problem.folders.root).is_some_and(|old| old.is_dir()) {
                continue;
            }
            let data = problem.cases.iter().flat_map(Case::data);
            files.extend(data.filter_map(|(_, data)| Some(data.file()?.to_owned())));
            let checkers = problem.check.programs();
            files.extend(
                checkers.iter().flat_map(|checker| checker.program.files()).map(Path::to_owned),
            );
            files.push(problem.folders.root.join(manifest::FILE_NAME));
        }
        for file in files.iter().filter(|file| checkout.is_ignored(file) && file.is_file()) {
            let Some(copy) = self.tops.in_old(file) else { continue };
            if copy.symlink_metadata().is_err() && self.is_own_place(&copy) {
                fs::create_dir_all(copy.parent().unwrap_or(&copy)).at(&copy)?;
                // Through a link, the old side's `build` could write into the user's work tree.
                fs::copy(file, &copy).at(file)?;
            }
        }
        Ok(())
    }

    /// Whether no committed link on the way to `path` leads out of the checkout.
    fn is_own_place(&self, path: &Path) -> bool {
        let nearest = path.ancestors().find_map(|above| above.canonicalize().ok());
        nearest.is_some_and(|real| real.starts_with(&self.tops.old))
    }

    /// `text`, with `REVISION:path` for each path into the checkout, which the user never sees.
    pub fn reworded(&self, text: &str) -> String {
        let folder = display_path(&self.tops.old);
        text.replace(&format!("{folder}/"), &format!("{}:", self.name)).replace(&folder, &self.name)
    }
}

/// The commit that `name` stands for in the repository around `folder`. `None` if it is a path.
fn find_commit(name: &Path, folder: &Path) -> Result<Option<(Repository, String)>> {
    // No name of a branch or a tag starts in these ways.
    let Some(revision) = name.to_str().filter(|name| !name.starts_with(['.', '/'])) else {
        return Ok(None);
    };
    let repository = match Repository::around(folder) {
        Ok(repository) => repository,
        Err(_) if name.exists() => return Ok(None),
        Err(error) => {
            let place =
                format!("{}: no such path, and no revision can be read", display_path(name));
            return Err(error.context(place));
        }
    };
    let commit = match (repository.commit(revision), name.exists()) {
        (Some(commit), false) => commit,
        (None, true) => return Ok(None),
        (Some(_), true) => {
            let as_path = shell_words([format!("./{revision}")]);
            let as_revision = shell_words([format!("{revision}~0")]);
            return Err(Error::file(name, "is both a path and a Git revision")
                .fix(format!("write {as_path} for the path, or {as_revision} for the revision")));
        }
        (None, false) => {
            let clone = if repository.is_shallow() { "shallow clone" } else { "repository" };
            return Err(Error::file(name, format!("no such path, nor a revision of this {clone}"))
                .fix(how_to_fetch(&repository, revision)));
        }
    };
    Ok(Some((repository, commit)))
}

fn how_to_fetch(repository: &Repository, revision: &str) -> String {
    let clone = CloneState {
        is_shallow: repository.is_shallow(),
        remotes: &repository.remotes(),
        has_revision: &|name| repository.commit(name).is_some(),
    };
    absent::advice(revision, &clone)
}

/// A submodule that the user has never cloned stays empty, as it is on the new side.
fn export_with_submodules(repository: &Repository, commit: &str, target: &Path) -> Result<()> {
    fs::create_dir_all(target).at(target)?;
    repository.export(commit, target)?;
    for submodule in repository.submodules(commit)? {
        let Some(clone) = repository.of_submodule(&submodule.path) else { continue };
        if clone.commit(&submodule.commit).is_none() {
            let folder = display_path(&clone.folder);
            let fetch = shell_words(["git", "-C", &folder, "fetch", "origin", &submodule.commit]);
            let cause = format!("this submodule lacks the commit {:.12}", submodule.commit);
            return Err(Error::file(&clone.folder, cause).fix(format!("run `{fetch}`")));
        }
        export_with_submodules(&clone, &submodule.commit, &target.join(&submodule.path))?;
    }
    Ok(())
}

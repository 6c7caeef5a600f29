//! A workspace: a folder with `problems/`, `cases/` and perhaps `ojudge.toml`.

pub mod bundled;
pub mod checkout;
pub mod ledger;
pub mod locate;
pub mod scaffold;
pub mod settings;
pub mod solvers;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::support::error::Result;
use crate::support::files::{children, name_of};
use crate::support::text::natural_order;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    /// The nearest workspace at or above `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        let is_root = |root: &&Path| {
            root.join("problems").is_dir() || root.join(settings::FILE_NAME).is_file()
        };
        trusted_ancestors(folder).find(is_root).map(|root| Self { root: root.to_owned() })
    }

    /// The workspace whose `problems/` holds `folder`.
    pub fn of_problem(folder: &Path) -> Option<Self> {
        Self::above(folder, "problems")
    }

    /// The workspace whose `cases/` holds `folder`.
    pub fn of_cases(folder: &Path) -> Option<Self> {
        Self::above(folder, "cases").filter(|workspace| workspace.root.join("problems").is_dir())
    }

    fn above(folder: &Path, parent_name: &str) -> Option<Self> {
        let parent = folder.parent().filter(|parent| parent.ends_with(parent_name))?;
        Some(Self { root: parent.parent()?.to_owned() })
    }

    pub fn problem_folder(&self, id: &str) -> PathBuf {
        self.root.join("problems").join(id)
    }

    pub fn case_folder(&self, id: &str) -> PathBuf {
        self.root.join("cases").join(id)
    }

    pub fn private_folders(&self) -> [PathBuf; 2] {
        ["problems", "cases"].map(|name| self.root.join(name))
    }

    /// The ids of the problems, among them those that are only a folder of cases.
    pub fn ids(&self) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for folder in self.private_folders() {
            ids.extend(
                children(&folder)?.iter().filter(|path| path.is_dir()).map(|path| name_of(path)),
            );
        }
        ids.sort_by(|one, other| natural_order(one, other));
        ids.dedup();
        Ok(ids)
    }

    /// The folder to load for `id`, if there is such a problem.
    pub fn find(&self, id: &str) -> Option<PathBuf> {
        [self.problem_folder(id), self.case_folder(id)].into_iter().find(|folder| folder.is_dir())
    }
}

/// The nearest `ojudge.toml` at or above `folder`.
pub fn settings_file(folder: &Path) -> Option<PathBuf> {
    trusted_ancestors(folder)
        .map(|above| above.join(settings::FILE_NAME))
        .find(|file| file.is_file())
}

/// Settings name programs to run, so none are taken from a folder such as `/tmp`, where anyone
/// can put them, unless the search starts there.
fn trusted_ancestors(folder: &Path) -> impl Iterator<Item = &Path> {
    const STICKY_AND_OPEN: u32 = 0o1002;
    let is_public = |path: &Path| {
        path.metadata().is_ok_and(|found| found.mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
    };
    folder.ancestors().filter(move |above| *above == folder || !is_public(above))
}

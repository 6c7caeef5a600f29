//! Collects a run's refusals, and tells a path that a program needed from one that it only probed.
//!
//! Under `full` the helper cannot see the machine's files. So it notes every path outside the
//! layout, and the grader keeps those that would have worked by hand.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::places::without_dots;
use crate::model::Refusal;
use crate::sandbox::View;
use crate::sandbox::linux::layout::{Layout, ShownFor};

const MOST_PATHS: usize = 1000;

/// Runtimes look for the machine's settings and services here as they start, and do without them.
const PROBED_FOLDERS: [&str; 9] =
    ["/etc", "/proc", "/sys", "/dev", "/run", "/var/run", "/var/lib", "/var/cache", "/var/db"];

/// Tools look for these in every folder above the one that they work in, or keep a cache there.
const PROBED_NAMES: [&str; 24] = [
    "__pycache__",
    "__init__.py",
    "conftest.py",
    "pyproject.toml",
    "pytest.ini",
    "pyvenv.cfg",
    "setup.cfg",
    "setup.py",
    "tox.ini",
    "node_modules",
    "package.json",
    "Cargo.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
    "go.mod",
    "go.work",
    "Gemfile",
    ".cargo",
    ".editorconfig",
    ".git",
    ".hg",
    ".mvn",
    ".pytest.ini",
    ".svn",
];

#[derive(Default)]
pub struct Refusals {
    /// In the order in which they first came.
    certain: Vec<Refusal>,
    paths: Vec<Refusal>,
    /// What lies in the working folder, but was sought above it by an absolute path.
    sought_above: BTreeSet<PathBuf>,
    opened_in_working_folder: HashSet<PathBuf>,
}

impl Refusals {
    pub fn note(&mut self, refusal: Refusal) {
        add_once(&mut self.certain, refusal);
    }

    /// `path` is absolute, and out of the program's sight.
    pub fn note_reading(&mut self, path: &Path) {
        self.note_path(path, Refusal::Reading);
    }

    /// `path` is absolute, and outside the program's own folders.
    pub fn note_writing(&mut self, path: &Path) {
        self.note_path(path, Refusal::Writing);
    }

    /// `path` is absolute, and was put to a use that its stand-in does not allow.
    pub fn note_temporary(&mut self, path: &Path) {
        self.note(Refusal::TemporaryPath(without_dots(path).to_string_lossy().into_owned()));
    }

    fn note_path(&mut self, path: &Path, refusal: fn(String) -> Refusal) {
        let path = without_dots(path);
        if path.is_absolute() && !is_probed(&path) {
            add_once(&mut self.paths, refusal(path.to_string_lossy().into_owned()));
        }
    }

    /// `name` is relative, and lies in the working folder.
    pub fn note_sought_above(&mut self, name: &Path) {
        if !is_probed(name) && self.sought_above.len() < MOST_PATHS {
            self.sought_above.insert(name.to_owned());
        }
    }

    pub fn note_opened_in_working_folder(&mut self, name: &Path) {
        if self.opened_in_working_folder.len() < MOST_PATHS {
            self.opened_in_working_folder.insert(name.to_owned());
        }
    }

    pub fn into_list(mut self) -> Vec<Refusal> {
        for name in &self.sought_above {
            // A tool that looks for a file in every folder above its own has opened the nearest.
            let mut opened = self.opened_in_working_folder.iter();
            if !opened.any(|file| file.starts_with(name)) {
                self.certain.push(Refusal::DataAbove(name.to_string_lossy().into_owned()));
            }
        }
        [self.certain, self.paths].concat()
    }
}

fn add_once(list: &mut Vec<Refusal>, refusal: Refusal) {
    if list.len() < MOST_PATHS && !list.contains(&refusal) {
        list.push(refusal);
    }
}

fn is_probed(path: &Path) -> bool {
    let is_shared_memory = path.starts_with("/dev/shm");
    let is_in_probed_folder = PROBED_FOLDERS.iter().any(|folder| path.starts_with(folder));
    // Ruby resolves the path of its gems one folder at a time.
    let is_on_the_way = path == Path::new("/var");
    // Every JVM of a user keeps its counters in this folder.
    let is_jvms = path.as_os_str().as_encoded_bytes().starts_with(b"/tmp/hsperfdata_");
    (is_in_probed_folder && !is_shared_memory)
        || is_on_the_way
        || is_jvms
        || path.iter().any(|part| PROBED_NAMES.iter().any(|name| part == *name))
}

/// For the grader: whether the program would have had this without the sandbox, and may have it.
/// What the view hides by name, such as the answers, is no program's due.
pub fn is_loss(refusal: &Refusal, view: &View, layout: &Layout) -> bool {
    let is_hidden = |path: &Path| view.hidden.iter().any(|hidden| path.starts_with(hidden));
    match refusal {
        Refusal::Reading(path) => {
            let Ok(real) = Path::new(path).canonicalize() else { return false };
            // Tools pass through a hidden system folder, such as `/usr/src`, in search of others.
            let is_in_sight = layout.shows(&real)
                || layout.leads_to_shown(&real)
                || layout.paths().any(|(listed, _)| listed == real);
            !is_in_sight && !is_hidden(&real) && !is_probed(&real)
        }
        Refusal::Writing(path) if Path::new(path).is_absolute() => {
            let folder = Path::new(path).parent().and_then(|folder| folder.canonicalize().ok());
            let Some(folder) = folder else { return false };
            match layout.reason_to_show(&folder) {
                Some(ShownFor::View) => true,
                // Only root could write here by hand.
                Some(ShownFor::System) => false,
                None if folder.parent().is_none() || is_hidden(&folder) => false,
                None => rustix::fs::access(&folder, Access::WRITE_OK).is_ok(),
            }
        }
        Refusal::TemporaryPath(path) => !is_hidden(Path::new(path)),
        _ => true,
    }
}

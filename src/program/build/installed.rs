//! Tells when the software that a confined program runs with has changed.
//!
//! What such a program reads is not recorded, and reading all that it could would take long. So the
//! system's packages count by the package manager's record. What was installed beside them counts by
//! each file's size and time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::program::cache::path_state::BYTECODE_FOLDER;
use crate::program::language::toolchain::{LanguageTools, is_system_folder};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::Stamp;
use crate::support::files::walk::{DirEntry, Walk};
use crate::support::threads::OnceMap;

/// The files that dpkg, apk, rpm and pacman change with every package.
const PACKAGE_RECORDS: [&str; 6] = [
    "/var/lib/dpkg/status",
    "/lib/apk/db/installed",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/rpm/Packages",
    "/usr/lib/sysimage/rpm/rpmdb.sqlite",
    "/var/log/pacman.log",
];

/// Where `make install`, npm and their like put libraries for all users.
const LOCAL_LIBRARIES: &str = "/usr/local/lib";
const LOCAL_FOLDERS: [&str; 4] =
    [LOCAL_LIBRARIES, "/usr/local/lib64", "/usr/local/bin", "/usr/local/share/java"];

pub struct Installed {
    /// By a folder: the stamp of all files below it, as this command first saw them.
    stamps: OnceMap<PathBuf, Digest>,
    for_linker: OnceLock<Digest>,
}

impl Installed {
    pub fn new() -> Self {
        Self { stamps: OnceMap::new(), for_linker: OnceLock::new() }
    }

    /// Changes with any file of the tools' installations, such as a package in a virtual environment.
    pub fn stamp(&self, tools: &LanguageTools) -> Digest {
        let of_tools = tools.iter().flat_map(|tool| &tool.readable).map(PathBuf::as_path);
        let mut roots: BTreeSet<&Path> = of_tools.filter(|path| !is_system_folder(path)).collect();
        roots.extend(LOCAL_FOLDERS.map(Path::new));

        let mut hasher = Hasher::new();
        for root in &roots {
            let is_covered = root.ancestors().skip(1).any(|above| roots.contains(above));
            if !is_covered {
                hasher.digest(self.stamps.get(root.to_path_buf(), || stamp_below(root)));
            }
        }
        hasher.finish()
    }

    /// Changes with the static libraries that a linker finds without being told where.
    pub fn stamp_for_linker(&self) -> Digest {
        *self.for_linker.get_or_init(|| {
            let files = Walk::children_of(LOCAL_LIBRARIES).readable_files();
            Stamp::of_installed(files).digest()
        })
    }
}

pub fn package_records() -> BTreeSet<PathBuf> {
    PACKAGE_RECORDS.into_iter().map(PathBuf::from).collect()
}

fn stamp_below(root: &Path) -> Digest {
    let is_unused = |entry: &DirEntry| {
        entry.file_name() == BYTECODE_FOLDER || entry.path().ends_with("share/doc")
    };
    let entries = Walk::new(root).skip(is_unused).readable_entries();
    let files = entries.filter(|entry| !entry.file_type().is_dir()).map(DirEntry::into_path);
    Stamp::of_installed(files).digest()
}

//! Turns a `View` into the files that a confined program sees. Both levels build on this one list.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::sandbox::View;

const SYSTEM: &[&str] = &[
    "/usr",
    "/usr/local",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/opt",
    "/nix/store",
    "/gnu/store",
    "/var/lib/ghc",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
];
/// The beginnings of the names in `/etc` that toolchains need. The rest may hold secrets.
const ETC_PREFIXES: &[&str] = &[
    "ld.so.",
    "ld-musl-",
    "alternatives",
    "localtime",
    "timezone",
    "locale.alias",
    "os-release",
    "mime.types",
    "crypto-policies",
    "java",
    "python",
    "pypy",
    "perl",
    "php",
    "mono",
    "clang",
    "fpc",
    "ldc2.conf",
    "dmd.conf",
];
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// Readable, with all below it.
    Shown { is_system: bool },
    /// Out of sight, though below a shown folder.
    Hidden,
    /// A link with this text, on the way to something shown.
    Link(OsString),
    /// An empty folder, which the path to something shown enters and leaves by `..`.
    EmptyFolder,
}

#[derive(Serialize, Deserialize)]
pub struct Layout {
    /// Parents first. No path leads through a link, and each entry changes what is seen.
    entries: Vec<(OsString, Entry)>,
    /// The view's own paths, free of links.
    asked_for: Vec<OsString>,
}

impl Layout {
    pub fn of(view: &View) -> Self {
        let settings = children(Path::new("/etc")).filter(|path| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            ETC_PREFIXES.iter().any(|start| name.starts_with(start.as_bytes()))
        });
        let in_use = [std::env::home_dir(), std::env::current_dir().ok()].into_iter().flatten();
        let in_use = in_use.filter_map(|folder| folder.canonicalize().ok());
        let mut view = view.clone();
        Arc::make_mut(&mut view.hidden).extend(private_folders(in_use));
        Self::with_system(SYSTEM.iter().map(PathBuf::from).chain(settings), &view)
    }

    fn with_system(system: impl Iterator<Item = PathBuf>, view: &View) -> Self {
        let hidden = view.hidden.iter().map(|path| (path.clone(), Entry::Hidden));
        let mut all = BTreeMap::from_iter(hidden);
        for path in system {
            show(&mut all, &path, true);
        }
        let asked_for: BTreeSet<_> =
            view.readable.iter().filter_map(|path| show(&mut all, path, false)).collect();

        let mut entries = Vec::new();
        let mut enclosing: Vec<(PathBuf, bool)> = Vec::new();
        for (path, entry) in all {
            while enclosing.pop_if(|(folder, _)| !path.starts_with(folder)).is_some() {}
            let is_seen = enclosing.last().is_some_and(|(_, is_shown)| *is_shown);
            match entry {
                Entry::Shown { .. } if !is_seen => enclosing.push((path.clone(), true)),
                Entry::Hidden if is_seen && path.exists() => enclosing.push((path.clone(), false)),
                Entry::Link(_) | Entry::EmptyFolder if !is_seen => {}
                _ => continue,
            }
            entries.push((path.into(), entry));
        }
        Self { entries, asked_for: asked_for.into_iter().map(Into::into).collect() }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Path, &Entry)> {
        self.entries.iter().map(|(path, entry)| (Path::new(path), entry))
    }

    /// Whether programs see the machine's own `path`, whose folders are free of links.
    pub fn shows(&self, path: &Path) -> bool {
        let decides = |(above, entry): &(&Path, &Entry)| {
            path.starts_with(above) && **entry != Entry::EmptyFolder
        };
        self.entries().filter(decides).last().is_some_and(|(_, entry)| *entry != Entry::Hidden)
    }

    pub fn asked_for(&self) -> impl Iterator<Item = &Path> {
        self.asked_for.iter().map(Path::new)
    }
}

/// Users' files inside system folders: `/usr/src`, where container images keep projects, and a
/// home or current folder in a place such as `/opt`.
fn private_folders(in_use: impl Iterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    let is_own = |folder: &PathBuf| {
        let places = ["/opt", "/usr/home", "/usr/local/home", "/usr/local/src"];
        places.iter().any(|place| folder.starts_with(place))
    };
    in_use.filter(is_own).chain(["/usr/src".into()])
}

pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Adds what `path` leads to, and the way there. Gives where it leads.
fn show(all: &mut BTreeMap<PathBuf, Entry>, path: &Path, is_system: bool) -> Option<PathBuf> {
    let mut way = Vec::new();
    let real = follow(PathBuf::new(), path, &mut way)?;
    if real.starts_with("/proc") || real.starts_with("/dev") && !real.starts_with("/dev/shm") {
        // A program has its own of these.
        return None;
    }
    for (step, entry) in way {
        all.entry(step).or_insert(entry);
    }
    if real.parent().is_none() {
        for child in children(&real) {
            // Asking for everything is not asking for what was hidden by name.
            if all.get(&child) != Some(&Entry::Hidden) {
                show(all, &child, is_system);
            }
        }
        return None;
    }
    if !(is_system && all.get(&real) == Some(&Entry::Hidden)) {
        all.insert(real.clone(), Entry::Shown { is_system });
    }
    Some(real)
}

/// Walks `path` from `real` as the kernel would, and notes what the walk depends on.
fn follow(mut real: PathBuf, path: &Path, way: &mut Vec<(PathBuf, Entry)>) -> Option<PathBuf> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                way.push((real.clone(), Entry::EmptyFolder));
                real.pop();
            }
            _ => {
                let next = real.join(part);
                if !next.symlink_metadata().ok()?.is_symlink() {
                    real = next;
                    continue;
                }
                let target = fs::read_link(&next).ok()?;
                way.push((next, Entry::Link(target.clone().into())));
                if way.iter().filter(|(_, it)| *it != Entry::EmptyFolder).count() > MAX_LINKS {
                    return None;
                }
                real = follow(real, &target, way)?;
            }
        }
    }
    Some(real)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    const SHOWN: Entry = Entry::Shown { is_system: false };

    fn entries(top: &Path, readable: &[&str], hidden: &[&str]) -> Vec<(String, Entry)> {
        let top = top.canonicalize().unwrap();
        let below = |names: &[&str]| names.iter().map(|name| top.join(name)).collect();
        let view = View { readable: below(readable), hidden: Arc::new(below(hidden)) };
        let name = |path: &Path| path.strip_prefix(&top).unwrap().display().to_string();
        let layout = Layout::with_system(std::iter::empty(), &view);
        layout.entries().map(|(path, entry)| (name(path), entry.clone())).collect()
    }

    #[test]
    fn the_nearest_enclosing_entry_decides_what_is_seen() {
        let top = tempfile::tempdir().unwrap();
        for folder in ["tool/lib", "tool/cache/built", "tool/cache/other", "tool-x", "cases"] {
            fs::create_dir_all(top.path().join(folder)).unwrap();
        }
        let readable = ["tool/cache/built", "tool", "tool/lib", "absent"];
        let hidden = ["tool/cache", "tool/cache/other", "tool/absent", "tool-x", "cases"];
        assert_eq!(
            entries(top.path(), &readable, &hidden),
            [("tool", SHOWN), ("tool/cache", Entry::Hidden), ("tool/cache/built", SHOWN)]
                .map(|(name, entry)| (name.to_owned(), entry))
        );
    }

    #[test]
    fn a_system_folder_that_is_itself_hidden_stays_hidden() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().canonicalize().unwrap();
        let view = View { readable: Vec::new(), hidden: Arc::new(vec![folder.clone()]) };
        assert_eq!(Layout::with_system([folder].into_iter(), &view).entries().count(), 0);
    }

    #[test]
    fn a_home_or_working_folder_in_opt_is_hidden_but_not_a_daemons_in_usr() {
        let in_use = ["/opt/course", "/usr/sbin", "/", "/options"].map(PathBuf::from);
        let hidden: Vec<_> = private_folders(in_use.into_iter()).collect();
        assert_eq!(hidden, ["/opt/course", "/usr/src"].map(PathBuf::from));
    }

    #[test]
    fn every_link_of_a_chain_is_kept_and_a_loop_is_passed_over() {
        let top = tempfile::tempdir().unwrap();
        fs::write(top.path().join("real"), "").unwrap();
        for (link, target) in [("a", "b"), ("b", "real"), ("loop", "loop")] {
            symlink(target, top.path().join(link)).unwrap();
        }
        assert_eq!(
            entries(top.path(), &["a", "loop"], &[]),
            [("a", Entry::Link("b".into())), ("b", Entry::Link("real".into())), ("real", SHOWN)]
                .map(|(name, entry)| (name.to_owned(), entry))
        );
    }
}

//! Turns a `View` into the files that a confined program sees. Both levels build on this one list.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::sandbox::View;
use crate::support::files::walk::readable_children;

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
    "/etc/protocols",
    "/etc/services",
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
/// Where programs expect to write, besides their working folder.
pub const TEMPORARY: [&str; 2] = [TMP, "/dev/shm"];
pub const TMP: &str = "/tmp";
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/// Linux follows no more links than this in one path.
const MAX_LINKS: usize = 40;
/// Where a home folder or the current folder may lie inside a system folder.
const PLACES_OF_USERS: [&str; 4] = ["/opt", "/usr/home", "/usr/local/home", "/usr/local/src"];

/// How a path appears to a confined program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Appearance {
    /// Readable, with all below it.
    Shown(ShownFor),
    /// Out of sight, though below a shown folder.
    Hidden,
    /// A link with this text, on the way to something shown.
    Link(OsString),
    /// An empty folder, which the path to something shown enters and leaves by `..`.
    EmptyFolder,
}

/// Why a path is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShownFor {
    /// Every program sees it.
    System,
    /// The view names it as readable.
    View,
}

/// Paths are kept as `OsString`, since serde refuses a `PathBuf` that is not UTF-8.
#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    /// Parents come first. No path leads through a link, and each changes what is seen.
    paths: Vec<(OsString, Appearance)>,
    /// The view's own paths, free of links.
    asked_for: Vec<OsString>,
}

impl Layout {
    pub fn of(view: &View) -> Self {
        let mut system: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
        system
            .extend(readable_children(Path::new("/etc")).filter(|path| is_toolchain_setting(path)));

        let in_use: Vec<PathBuf> = [std::env::home_dir(), std::env::current_dir().ok()]
            .into_iter()
            .flatten()
            .filter_map(|folder| folder.canonicalize().ok())
            .collect();
        let mut view = view.clone();
        Arc::make_mut(&mut view.hidden).extend(private_folders(in_use));
        Self::with_system(&system, &view)
    }

    fn with_system(system: &[PathBuf], view: &View) -> Self {
        let mut all = BTreeMap::new();
        for path in view.hidden.iter() {
            all.insert(path.clone(), Appearance::Hidden);
        }
        for path in system {
            show(&mut all, path, ShownFor::System);
        }
        let mut asked_for = BTreeSet::new();
        for path in &view.readable {
            if let Some(real) = show(&mut all, path, ShownFor::View) {
                asked_for.insert(real);
            }
        }
        Self {
            paths: without_redundant(all),
            asked_for: asked_for.into_iter().map(OsString::from).collect(),
        }
    }

    pub fn paths(&self) -> impl DoubleEndedIterator<Item = (&Path, &Appearance)> {
        self.paths.iter().map(|(path, appearance)| (Path::new(path), appearance))
    }

    /// Whether programs see the machine's own `path`, whose folders are free of links.
    pub fn shows(&self, path: &Path) -> bool {
        // The nearest enclosing path decides, and comes last.
        for (enclosing, appearance) in self.paths().rev() {
            if path.starts_with(enclosing) && *appearance != Appearance::EmptyFolder {
                return *appearance != Appearance::Hidden;
            }
        }
        false
    }

    /// Why programs see the machine's own `path`, if they do.
    pub fn reason_to_show(&self, path: &Path) -> Option<ShownFor> {
        let mut enclosing = self.paths().filter(|(folder, _)| path.starts_with(folder));
        match enclosing.next_back()? {
            (_, Appearance::Shown(reason)) => Some(*reason),
            _ => None,
        }
    }

    /// Whether `path` is a folder on the way to something that programs see.
    pub fn leads_to_shown(&self, path: &Path) -> bool {
        self.paths()
            .any(|(inner, appearance)| *appearance != Appearance::Hidden && inner.starts_with(path))
    }

    pub fn asked_for(&self) -> impl Iterator<Item = &Path> {
        self.asked_for.iter().map(Path::new)
    }
}

fn is_toolchain_setting(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    ETC_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
}

/// Users' files inside system folders: `/usr/src`, where container images keep projects, and a
/// home or current folder in a place such as `/opt`.
fn private_folders(mut folders: Vec<PathBuf>) -> Vec<PathBuf> {
    folders.retain(|folder| PLACES_OF_USERS.iter().any(|place| folder.starts_with(place)));
    folders.push("/usr/src".into());
    folders
}

/// Keeps the paths that change what is seen: there is no need to show what lies in a shown folder,
/// or to hide what does not.
fn without_redundant(all: BTreeMap<PathBuf, Appearance>) -> Vec<(OsString, Appearance)> {
    struct Enclosing {
        folder: PathBuf,
        is_shown: bool,
    }

    let mut kept = Vec::new();
    let mut stack: Vec<Enclosing> = Vec::new();
    for (path, appearance) in all {
        stack.retain(|enclosing| path.starts_with(&enclosing.folder));
        let is_seen = stack.last().is_some_and(|enclosing| enclosing.is_shown);
        match appearance {
            Appearance::Shown(_) if !is_seen => {
                stack.push(Enclosing { folder: path.clone(), is_shown: true });
            }
            Appearance::Hidden if is_seen && path.exists() => {
                stack.push(Enclosing { folder: path.clone(), is_shown: false });
            }
            Appearance::Link(_) | Appearance::EmptyFolder if !is_seen => {}
            _ => continue,
        }
        kept.push((path.into(), appearance));
    }
    kept
}

/// Adds what `path` leads to, and the way there. Gives the path without its links.
fn show(all: &mut BTreeMap<PathBuf, Appearance>, path: &Path, origin: ShownFor) -> Option<PathBuf> {
    let mut way = Vec::new();
    let real = follow(PathBuf::new(), path, &mut way)?;
    // A program has its own `/proc` and `/dev`.
    let is_device = real.starts_with("/dev") && !real.starts_with("/dev/shm");
    if is_device || real.starts_with("/proc") {
        return None;
    }
    for (step, appearance) in way {
        all.entry(step).or_insert(appearance);
    }
    let is_root = real.parent().is_none();
    if is_root {
        for child in readable_children(&real) {
            // Asking for everything is not asking for what was hidden by name.
            if all.get(&child) != Some(&Appearance::Hidden) {
                show(all, &child, origin);
            }
        }
        return None;
    }
    let stays_hidden = origin == ShownFor::System && all.get(&real) == Some(&Appearance::Hidden);
    if !stays_hidden {
        all.insert(real.clone(), Appearance::Shown(origin));
    }
    Some(real)
}

/// Walks `path` from `real` as the kernel would, and notes in `way` what the walk depends on.
fn follow(mut real: PathBuf, path: &Path, way: &mut Vec<(PathBuf, Appearance)>) -> Option<PathBuf> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                way.push((real.clone(), Appearance::EmptyFolder));
                real.pop();
            }
            _ => {
                let next = real.join(part);
                if !next.symlink_metadata().ok()?.is_symlink() {
                    real = next;
                    continue;
                }
                let target = fs::read_link(&next).ok()?;
                way.push((next, Appearance::Link(target.clone().into())));
                let links = way.iter().filter(|(_, step)| matches!(step, Appearance::Link(_)));
                if links.count() > MAX_LINKS {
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

    const SHOWN: Appearance = Appearance::Shown(ShownFor::View);

    fn layout_below(top: &Path, readable: &[&str], hidden: &[&str]) -> Vec<(String, Appearance)> {
        let top = top.canonicalize().unwrap();
        let below = |names: &[&str]| names.iter().map(|name| top.join(name)).collect();
        let view = View { readable: below(readable), hidden: Arc::new(below(hidden)) };
        let name = |path: &Path| path.strip_prefix(&top).unwrap().display().to_string();
        let layout = Layout::with_system(&[], &view);
        layout.paths().map(|(path, appearance)| (name(path), appearance.clone())).collect()
    }

    #[test]
    fn the_nearest_enclosing_path_decides_what_is_seen() {
        let top = tempfile::tempdir().unwrap();
        for folder in ["tool/lib", "tool/cache/built", "tool/cache/other", "tool-x", "cases"] {
            fs::create_dir_all(top.path().join(folder)).unwrap();
        }
        let readable = ["tool/cache/built", "tool", "tool/lib", "absent"];
        let hidden = ["tool/cache", "tool/cache/other", "tool/absent", "tool-x", "cases"];
        assert_eq!(
            layout_below(top.path(), &readable, &hidden),
            [("tool", SHOWN), ("tool/cache", Appearance::Hidden), ("tool/cache/built", SHOWN)]
                .map(|(name, appearance)| (name.to_owned(), appearance))
        );
    }

    #[test]
    fn a_system_folder_that_is_itself_hidden_stays_hidden() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().canonicalize().unwrap();
        let view = View { readable: Vec::new(), hidden: Arc::new(vec![folder.clone()]) };
        assert_eq!(Layout::with_system(&[folder], &view).paths().count(), 0);
    }

    #[test]
    fn a_home_or_working_folder_in_opt_is_hidden_but_not_a_daemons_in_usr() {
        let in_use = ["/opt/course", "/usr/sbin", "/", "/options"].map(PathBuf::from);
        let hidden = private_folders(in_use.into());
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
            layout_below(top.path(), &["a", "loop"], &[]),
            [
                ("a", Appearance::Link("b".into())),
                ("b", Appearance::Link("real".into())),
                ("real", SHOWN)
            ]
            .map(|(name, appearance)| (name.to_owned(), appearance))
        );
    }
}

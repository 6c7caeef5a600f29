//! The questions that `--against` asks Git. None changes the user's work tree, index or references.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::error::{Error, Result};
use crate::support::files::temporary_folder;
use crate::support::text::visible_lines;

/// Git sets these for a hook. They would lead every call to that one repository and its index.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];
/// Without these, a checkout may start a hook or a daemon, or write beside the user's index.
const QUIET_SETTINGS: [&str; 3] =
    ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false"];
/// How `git ls-tree` starts the entry of a submodule.
const SUBMODULE_START: &[u8] = b"160000 commit ";

pub struct Repository {
    /// Where Git is started: the top of the work tree, or else the Git folder of a submodule.
    pub folder: PathBuf,
}

pub struct Submodule {
    /// From the top of its repository.
    pub path: PathBuf,
    pub commit: String,
}

impl Repository {
    /// The error has Git's own words.
    pub fn around(folder: &Path) -> Result<Self> {
        let top = output(git(folder).args(["rev-parse", "--show-toplevel"]))?;
        Ok(Self { folder: path_in_line(&top) })
    }

    /// The full name of the commit that `revision` stands for.
    pub fn commit(&self, revision: &str) -> Option<String> {
        if revision.starts_with('-') {
            return None;
        }
        self.answer(&["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")])
    }

    /// Where the history of `HEAD` left that of `commit`, if the clone reaches back so far.
    pub fn merge_base(&self, commit: &str) -> Option<String> {
        self.answer(&["merge-base", commit, "HEAD"])
    }

    pub fn is_shallow(&self) -> bool {
        self.answer(&["rev-parse", "--is-shallow-repository"]).is_some_and(|said| said == "true")
    }

    pub fn remotes(&self) -> Vec<String> {
        self.answer(&["remote"]).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// The ignored files, and the folders that hold nothing else. The paths are absolute.
    pub fn ignored(&self) -> Result<Vec<PathBuf>> {
        let options = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let listed = output(git(&self.folder).arg("ls-files").args(options))?;
        Ok(records(&listed).map(|path| self.folder.join(OsStr::from_bytes(path))).collect())
    }

    /// Writes the files of `commit` into the empty folder `target`, by way of an index of its own.
    /// Git applies line ends, filters such as LFS, and a sparse checkout's patterns as usual.
    pub fn export(&self, commit: &str, target: &Path) -> Result<()> {
        let git_folder = output(git(&self.folder).args(["rev-parse", "--absolute-git-dir"]))?;
        let index_folder = temporary_folder()?;
        let mut command = git(target);
        command.env("GIT_DIR", path_in_line(&git_folder)).env("GIT_WORK_TREE", target);
        command.env("GIT_INDEX_FILE", index_folder.path().join("index"));
        for setting in QUIET_SETTINGS {
            command.args(["-c", setting]);
        }
        output(command.args(["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]))?;
        Ok(())
    }

    pub fn submodules(&self, commit: &str) -> Result<Vec<Submodule>> {
        let tree = output(git(&self.folder).args(["ls-tree", "-r", "-z", "--full-tree", commit]))?;
        Ok(records(&tree).filter_map(submodule_in).collect())
    }

    /// The clone of the submodule at `path`, also if that has been removed from the work tree.
    /// `None` if it was never cloned.
    pub fn of_submodule(&self, path: &Path) -> Option<Self> {
        let in_work_tree = self.folder.join(path);
        if in_work_tree.join(".git").exists() {
            return Some(Self { folder: in_work_tree });
        }
        let modules = self.answer(&["rev-parse", "--git-path", "modules"])?;
        let folder = self.folder.join(modules).join(path);
        folder.join("HEAD").is_file().then_some(Self { folder })
    }

    /// `None` if the command fails.
    fn answer(&self, arguments: &[&str]) -> Option<String> {
        let said = output(git(&self.folder).args(arguments)).ok()?;
        Some(String::from_utf8_lossy(&said).trim_end().to_owned())
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null());
    for name in HOOK_VARIABLES {
        command.env_remove(name);
    }
    // A removed submodule's Git folder still names a work tree, which Git would fail to enter.
    if folder.join("HEAD").is_file() && folder.join("objects").is_dir() {
        command.env("GIT_DIR", folder).env("GIT_WORK_TREE", folder);
    }
    command
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|cause| {
        Error::input(format!("git cannot be started: {cause}")).fix("install Git")
    })?;
    if !output.status.success() {
        return Err(Error::input(format!(
            "git says: {}",
            visible_lines(output.stderr.trim_ascii_end())
        )));
    }
    Ok(output.stdout)
}

fn path_in_line(line: &[u8]) -> PathBuf {
    OsStr::from_bytes(line.strip_suffix(b"\n").unwrap_or(line)).into()
}

/// The entries of an output under `-z`.
fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

fn submodule_in(entry: &[u8]) -> Option<Submodule> {
    let mut fields = entry.strip_prefix(SUBMODULE_START)?.splitn(2, |&byte| byte == b'\t');
    let commit = String::from_utf8(fields.next()?.to_vec()).ok()?;
    Some(Submodule { commit, path: OsStr::from_bytes(fields.next()?).into() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_tree_gives_just_its_submodules_whatever_their_names(
            entries in prop::collection::vec((any::<bool>(), prop::collection::vec(1..=255_u8, 1..20)), 0..5),
        ) {
            let mut tree = Vec::new();
            for (is_submodule, path) in &entries {
                let start = if *is_submodule { SUBMODULE_START } else { b"100644 blob " };
                tree.extend([start, b"1f\t", path, b"\0"].concat());
            }
            let found: Vec<_> = records(&tree).filter_map(submodule_in).collect();
            let wanted = entries.iter().filter(|(is_submodule, _)| *is_submodule);
            prop_assert!(found.iter().all(|submodule| submodule.commit == "1f"));
            let paths = found.iter().map(|submodule| submodule.path.as_os_str().as_bytes());
            prop_assert!(paths.eq(wanted.map(|(_, path)| &path[..])));
        }
    }
}

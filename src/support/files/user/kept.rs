//! Keeps copies of the files that a command replaces or removes.
//!
//! Each command has a dated folder in the [`replaced_folder`]. No copy can become a case there, or
//! get into a handout, and confined programs cannot read it.

use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::place::in_resolved_folder;
use crate::support::files::walk::{Walk, readable_children};
use crate::support::files::{replaced_folder, temporary_folder};
use crate::support::text::display_path;
use crate::support::units::{ByteSize, plural};

const LONGEST_STAY: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// For the folders of all earlier commands together.
const LARGEST_TOTAL: ByteSize = ByteSize::mib(1024);

#[derive(Default)]
pub struct KeptFiles {
    /// Made for the first file.
    folder: Option<PathBuf>,
    originals: HashSet<PathBuf>,
    /// The copies of which the user has not been told yet.
    untold: Vec<PathBuf>,
}

impl KeptFiles {
    /// Only a file's first version is kept: any later one was written by this command.
    pub fn add(&mut self, path: &Path) -> io::Result<()> {
        let original = in_resolved_folder(path)?;
        let is_first_version = self.originals.insert(original.clone());
        if !is_first_version || fs::metadata(path)?.len() == 0 {
            return Ok(());
        }
        let folder = match &self.folder {
            Some(folder) => folder,
            None => self.folder.insert(new_folder()?),
        };
        let copy = folder.join(name_of_copy(&original));
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::copy(path, &copy)?;
        self.untold.push(copy);
        Ok(())
    }

    /// Notes a file that this command has made, of which no copy is needed later.
    pub fn pass_over(&mut self, path: &Path) {
        self.originals.insert(path.to_owned());
    }

    pub fn take_notice(&mut self) -> Option<String> {
        let folder = self.folder.as_ref()?;
        match &std::mem::take(&mut self.untold)[..] {
            [] => None,
            [copy] => Some(format!("the old file is kept as {}", display_path(copy))),
            copies => Some(format!(
                "copies of {} are in {}",
                plural(copies.len(), "old file"),
                display_path(folder)
            )),
        }
    }
}

/// The path below the current folder, or else below the root.
fn name_of_copy(original: &Path) -> &Path {
    let here = std::env::current_dir().unwrap_or_default();
    let below = original.strip_prefix(here).unwrap_or(original);
    below.strip_prefix("/").unwrap_or(below)
}

fn new_folder() -> io::Result<PathBuf> {
    let date = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%SZ-").to_string();
    let mut builder = tempfile::Builder::new();
    builder.prefix(&date).rand_bytes(4);
    let all = match replaced_folder() {
        Some(all) if make_private(&all).is_ok() => all,
        // A user without a home folder has only the temporary one.
        _ => temporary_folder().map_err(io::Error::other)?.keep(),
    };
    trim(&all, LARGEST_TOTAL);
    Ok(builder.tempdir_in(all)?.keep())
}

fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
}

struct SizedFolder {
    path: PathBuf,
    size: u64,
}

/// Removes the folders that are too old, and then the largest until the rest fit. What was written
/// by hand is small, so it outlasts generated cases and reports.
fn trim(all: &Path, largest_total: ByteSize) {
    let mut folders = Vec::new();
    for path in readable_children(all) {
        let modified = path.metadata().and_then(|folder| folder.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_STAY)) {
            // Another ojudge may be removing it too.
            let _ = fs::remove_dir_all(&path);
            continue;
        }
        let files = Walk::new(&path).unsorted().readable_files().flat_map(fs::metadata);
        folders.push(SizedFolder { size: files.map(|file| file.len()).sum(), path });
    }
    folders.sort_by_key(|folder| folder.size);
    let mut total = 0;
    for folder in folders {
        total += folder.size;
        if total > largest_total.0 {
            let _ = fs::remove_dir_all(&folder.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;
    use crate::support::files::{children, name_of};

    #[test]
    fn old_folders_go_and_then_the_largest() {
        let all = tempfile::tempdir().unwrap();
        for (name, size) in [("old", 1), ("small", 10), ("large", 95), ("middle", 50)] {
            fs::create_dir(all.path().join(name)).unwrap();
            fs::write(all.path().join(name).join("file"), vec![0; size]).unwrap();
        }
        let old = fs::File::open(all.path().join("old")).unwrap();
        old.set_modified(SystemTime::now() - 2 * LONGEST_STAY).unwrap();

        trim(all.path(), ByteSize(100));
        let left: Vec<_> = children(all.path()).unwrap().iter().map(|path| name_of(path)).collect();
        assert_eq!(left, ["middle", "small"]);
    }
}

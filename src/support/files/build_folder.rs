//! Tells the folders that build tools write into.
//!
//! There are several tests, because a mistake has a different price in each place. A test by name
//! alone works inside a zip, but would take a problem or a group called `target` for a build.

use std::ffi::OsStr;
use std::path::Path;

/// Cargo and other tools put this file into their output. See <https://bford.info/cachedir/>.
const CACHE_TAG: &str = "CACHEDIR.TAG";
/// Where Cargo and Maven write.
const TARGET: &str = "target";
const TARGET_SUBFOLDERS: [&str; 3] = ["target/debug", "target/release", "target/classes"];
const USUAL_NAMES: [&str; 4] = ["build", TARGET, "dist", "vendor"];
const CLION_PREFIX: &str = "cmake-build-";
const MARKS: [&str; 3] = [CACHE_TAG, "CMakeCache.txt", "build.ninja"];

/// A way to tell a build folder.
#[derive(Clone, Copy, Debug)]
pub enum BuildFolder {
    /// Holds `CACHEDIR.TAG`.
    Tagged,
    /// Is called `target`, and holds `CACHEDIR.TAG`.
    TaggedTarget,
    /// Is called `target`.
    Target,
    /// Is one of the folders that Cargo or Maven make inside `target`.
    InsideTarget,
    /// Has a name that build folders often have. This is only a guess.
    UsualName,
}

impl BuildFolder {
    /// Only `Tagged` and `TaggedTarget` look at the disk.
    pub fn matches(self, folder: &Path) -> bool {
        match self {
            Self::Tagged => folder.join(CACHE_TAG).exists(),
            Self::TaggedTarget => Self::Target.matches(folder) && Self::Tagged.matches(folder),
            Self::Target => folder.ends_with(TARGET),
            Self::InsideTarget => TARGET_SUBFOLDERS.iter().any(|end| folder.ends_with(end)),
            Self::UsualName => folder.file_name().is_some_and(is_usual_name),
        }
    }

    /// Whether `path` is such a folder, or lies below one.
    pub fn covers(self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.matches(folder))
    }
}

fn is_usual_name(name: &OsStr) -> bool {
    USUAL_NAMES.iter().any(|usual| name.eq_ignore_ascii_case(usual))
        || name.as_encoded_bytes().starts_with(CLION_PREFIX.as_bytes())
}

/// Whether `file` shows that its folder holds a build, with the paths of the machine that made it.
pub fn marks_build_folder(file: &Path) -> bool {
    MARKS.iter().any(|mark| file.ends_with(mark))
}

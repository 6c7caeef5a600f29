//! Where a problem's files are.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Folders {
    /// Holds problem.toml, or the top of a package.
    pub root: PathBuf,
    /// Holds the cases, which a workspace may keep apart from the problem.
    pub cases: PathBuf,
    /// All folders that may hold answers or solutions, free of links.
    pub private: Vec<PathBuf>,
}

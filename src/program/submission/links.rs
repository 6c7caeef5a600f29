//! Refuses a submission that is named through a link to someone else's files. A clone can hold such
//! a link, and a compiler quotes what it cannot compile.

use std::path::{Path, PathBuf};

use crate::support::error::{AtPath, Error, Result};
use crate::support::text::display_path;

/// Fails if `path` is a link that leaves its own folder, or if a link on the way to it leads into
/// the problem's `private` folders. Links that lie in those folders are the author's own.
pub fn refuse_foreign(path: &Path, private: &[PathBuf]) -> Result<()> {
    let is_private = |path: &Path| private.iter().any(|folder| path.starts_with(folder));
    // Without a last `/` or `/.`, through which the link would be followed.
    let whole: PathBuf = std::path::absolute(path).at(path)?.components().collect();
    for link in whole.ancestors().filter(|step| step.is_symlink()) {
        let folder = link.parent().unwrap_or(link).canonicalize().at(link)?;
        let target = link.canonicalize().at(link)?;
        let leaves_folder = link == whole && !target.starts_with(&folder);
        if !is_private(&folder) && (leaves_folder || is_private(&target)) {
            let cause = format!("is a link to {}, which is not followed", display_path(&target));
            return Err(Error::file(link, cause)
                .fix("if that is the program to judge, name it by its own path"));
        }
    }
    Ok(())
}

//! Refuses a submission that is named through a link to someone else's files. A clone can hold such
//! a link, and a compiler quotes what it cannot compile.

use std::path::{Path, PathBuf};

use crate::support::error::{AtPath, Error, Result};
use crate::support::text::display_path;

/// Fails if `path` is a link that leaves its own folder, or if a link on the way to it leads into
/// the problem's `private` folders.
pub fn refuse_foreign(path: &Path, private: &[PathBuf]) -> Result<()> {
    // Without a last `/` or `/.`, through which the link would be followed.
    let whole: PathBuf = std::path::absolute(path).at(path)?.components().collect();
    for link in whole.ancestors().filter(|step| step.is_symlink()) {
        let folder = link.parent().unwrap_or(link).canonicalize().at(link)?;
        let target = link.canonicalize().at(link)?;
        let leaves_folder = !target.starts_with(&folder);
        // A clone may itself lie below the problem's folder, and link among its own files.
        let enters_problem = private.iter().any(|private| {
            target.starts_with(private) && (leaves_folder || private.starts_with(&folder))
        });
        if enters_problem || (link == whole && leaves_folder) {
            let cause = format!("is a link to {}, which is not followed", display_path(&target));
            return Err(Error::file(link, cause)
                .fix("if that is the program to judge, name it by its own path"));
        }
    }
    Ok(())
}

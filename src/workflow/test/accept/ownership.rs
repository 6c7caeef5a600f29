//! Tells the answers that are not a program's to write: a reference's, and another problem's.

use std::path::{Path, PathBuf};

use crate::problem::Problem;
use crate::program::submission::Program;
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{Error, Result};
use crate::support::text::display_path;

/// Fails if the problem has a reference, and the entry's program is another.
pub fn require_no_other_reference(entry: &PlanEntry) -> Result<()> {
    let references = &entry.problem.authoring.solutions;
    let Some(first) = references.first() else { return Ok(()) };
    let entry_points = match &entry.submission.program {
        // Any word may name the script.
        Program::Command(words) => real_paths(words),
        program => real_paths(program.files().first()),
    };
    let is_reference = real_paths(references)
        .iter()
        .any(|reference| entry_points.iter().any(|path| path.starts_with(reference)));
    if is_reference {
        return Ok(());
    }
    let cause = format!(
        "--accept is refused for {}: the answers come from the reference, {}",
        entry.submission.name,
        display_path(first)
    );
    Err(Error::file(&entry.problem.folders.root, cause)
        .fix("accept the reference's outputs, or make this program the reference"))
}

fn real_paths(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

/// Whether the file, once links are followed, lies in the problem's own folders.
pub fn lies_in_problem(real_path: &Path, problem: &Problem) -> bool {
    let folders = real_paths([&problem.folders.root, &problem.folders.cases]);
    folders.iter().any(|folder| real_path.starts_with(folder))
}

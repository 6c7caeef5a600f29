//! The user's files that a shard's programs were seen to read, such as a library. The merge refuses
//! shards that read two versions of one.

use std::collections::BTreeMap;
use std::path::Path;

use super::workspace;
use crate::model::StoredDigest;
use crate::problem::workspace::locate::{Listed, ProblemSet};
use crate::program::build::Builder;
use crate::support::error::Result;
use crate::support::files::build_folder::BuildFolder;
use crate::support::files::is_junk;

/// By each file's path from the workspace. Call this after the run.
pub fn files_read(set: &ProblemSet, builder: &Builder) -> Result<BTreeMap<String, StoredDigest>> {
    let solvers: Vec<_> = set.programs.iter().filter_map(Listed::solver).collect();
    let root = match solvers.first() {
        Some(solver) => solver.root.clone(),
        None => workspace::root()?,
    };
    let is_source =
        |path: &Path| set.settings.languages.iter().any(|language| language.is_code(path));
    let build_inputs = builder.build_commands.inputs().into_keys();
    builder.dependencies.note_files(build_inputs.filter(|path| is_source(path)));

    // What a `build` command makes may differ between machines, so only sources count beside one.
    let has_build = solvers.iter().any(|solver| solver.build.is_some());
    let mut files = BTreeMap::new();
    for (path, state) in builder.dependencies.files_near(&root) {
        let is_generated =
            path.iter().any(is_junk) || BuildFolder::Tagged.covers(&root.join(&path));
        if !is_generated && (!has_build || is_source(&path)) {
            files.insert(path.to_string_lossy().into_owned(), state.into());
        }
    }
    Ok(files)
}

//! Gathers what goes into the build of a suite: its tests, its runner and a submission's files.

use std::path::PathBuf;

use super::context::Context;
use super::failure::NotBuilt;
use crate::program::language::Languages;
use crate::program::submission::{Assignment, Source, SourceFile, Suite};

const CACHE_KIND: &str = "runners";

/// The suite's tests, laid over a submission's `files`, as one project.
pub fn source(
    context: &Context,
    languages: &Languages,
    suite: &Suite,
    files: &[SourceFile],
    assignment: Assignment,
) -> Result<Source, NotBuilt> {
    let tool = suite.framework.find(languages, &context.toolchains)?.tool;
    let runners: Vec<_> = suite
        .framework
        .runner_files()
        .map(|file| (PathBuf::from(file.name), file.text.as_bytes()))
        .collect();
    // A source's files are read from disk, so the embedded ones are written to the cache first.
    let folder = context.cache.holding(CACHE_KIND, &runners)?;
    let runners =
        runners.iter().map(|(name, _)| SourceFile::new(name, folder.join(name))).collect();
    Ok(suite.source(files.to_vec(), runners, &tool, assignment, languages))
}

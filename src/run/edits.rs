//! Tells whether files were edited while a plan was carried out.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::plan::Entry;
use crate::problem::Case;
use crate::program::submission::Program;
use crate::support::digest::{Digest, Hasher};

/// It changes whenever one of some files is written or replaced, even under its old date.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(Digest);

impl Stamp {
    pub fn of_case(case: &Case) -> Self {
        Self::of(case.data().filter_map(|(_, data)| data.file()))
    }

    /// Of the sources of the entry's program, and of its problem's checker.
    pub fn of_sources(entry: &Entry) -> Self {
        let checkers = entry.problem.check.programs().into_iter().map(|checker| &checker.program);
        let files = checkers.chain([&entry.submission.program]).flat_map(|program| match program {
            Program::Source(source) => &source.files[..],
            _ => &[],
        });
        Self::of(files.map(|file| file.path.as_path()))
    }

    fn of<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        let mut hasher = Hasher::new();
        for found in paths.map(fs::metadata) {
            hasher.json(&found.ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec())));
        }
        Self(hasher.finish())
    }
}

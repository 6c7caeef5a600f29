//! Runs the cases of a project with `shared_folder` in order, each among the files that the case
//! before it left.
//!
//! The files are copied out of the sandbox after each run. So a run that is repeated, as after a
//! disturbance, starts from the same files as the first did.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::model::CaseResult;
use crate::sandbox::{Listed, ListedKind, WorkDir};
use crate::support::units::ByteSize;

const MOST_BYTES: ByteSize = ByteSize::mib(1024);

/// By the cases' names.
pub type SharedFolderResults = HashMap<String, CaseResult>;

#[derive(Default)]
pub struct SharedFolder {
    /// What the case before left. `None` for the first case.
    before: Option<LeftFiles>,
    /// What the latest run of the present case left.
    after: Option<LeftFiles>,
}

pub struct LeftFiles {
    entries: Vec<Listed>,
    /// Each file's copy is named by its index among the `entries`.
    copies: TempDir,
}

impl SharedFolder {
    pub fn left_by_case_before(&self) -> Option<&LeftFiles> {
        self.before.as_ref()
    }

    pub fn note_run(&mut self, left: LeftFiles) {
        self.after = Some(left);
    }

    /// Call it once a case is judged.
    pub fn go_to_next_case(&mut self) {
        if self.after.is_some() {
            self.before = self.after.take();
        }
    }
}

impl LeftFiles {
    /// Copies what the run that has just ended left.
    pub fn take(work_dir: &mut WorkDir) -> io::Result<Self> {
        let left = Self { entries: work_dir.entries()?, copies: tempfile::tempdir()? };
        let mut room = MOST_BYTES.0;
        for (index, Listed { path, kind }) in left.entries.iter().enumerate() {
            if *kind == ListedKind::File
                && let Some(file) = work_dir.take(path.as_ref())?
            {
                room -= io::copy(&mut file.take(room), &mut File::create(left.copy(index))?)?;
            }
        }
        if room == 0 {
            return Err(io::Error::other(format!(
                "it left {MOST_BYTES} or more for the next case"
            )));
        }
        Ok(left)
    }

    /// Puts the files into the folder of the next run, except where the `case_files` go.
    pub fn put(&self, work_dir: &mut WorkDir, case_files: &[&str]) -> io::Result<()> {
        for (index, Listed { path, kind }) in self.entries.iter().enumerate() {
            let path = Path::new(path);
            if case_files.iter().any(|name| path.starts_with(name)) {
                continue;
            }
            match kind {
                ListedKind::File => work_dir.put(path, &mut File::open(self.copy(index))?)?,
                ListedKind::Folder => work_dir.put(&path.join(""), &mut io::empty())?,
                ListedKind::Link { target } => work_dir.put_link(path, target.as_ref())?,
            }
        }
        Ok(())
    }

    fn copy(&self, index: usize) -> PathBuf {
        self.copies.path().join(index.to_string())
    }
}

//! Runs the cases of a project with `shared_folder` in order, each among the files that the case
//! before it left there and in `/tmp`.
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
use crate::support::files::temporary_folder;
use crate::support::units::ByteSize;

const MOST_BYTES: ByteSize = ByteSize::mib(1024);

/// By the cases' names.
pub type SharedFolderResults = HashMap<String, CaseResult>;

#[derive(Default)]
pub struct SharedFolder {
    /// The working folder's path in every run, since the files may name it.
    path: Option<PathBuf>,
    working: Handover,
    tmp: Handover,
}

/// The files of one folder, on their way from case to case.
#[derive(Default)]
struct Handover {
    /// What the case before left. `None` for the first case.
    before: Option<LeftFiles>,
    /// What the latest run of the present case left.
    after: Option<LeftFiles>,
}

struct LeftFiles {
    entries: Vec<Listed>,
    /// Each file's copy is named by its index among the `entries`.
    copies: TempDir,
}

impl SharedFolder {
    pub fn is_at_first_case(&self) -> bool {
        self.working.before.is_none()
    }

    /// Gives the next run what the case before left, except where the `given_files` go.
    pub fn put(&self, work_dir: &mut WorkDir, given_files: &[&str]) -> io::Result<()> {
        if let Some(path) = &self.path {
            work_dir.move_to(path)?;
        }
        for left in self.working.before.iter().chain(&self.tmp.before) {
            left.put(work_dir, given_files)?;
        }
        Ok(())
    }

    /// Copies what the run that has just ended left.
    pub fn take(&mut self, work_dir: &mut WorkDir) -> io::Result<()> {
        self.path = Some(work_dir.locate()?);
        self.working.after = Some(LeftFiles::take(work_dir.entries()?, work_dir)?);
        if let Some(entries) = work_dir.entries_in_tmp()? {
            self.tmp.after = Some(LeftFiles::take(entries, work_dir)?);
        }
        Ok(())
    }

    /// Call it once a case is judged.
    pub fn go_to_next_case(&mut self) {
        for handover in [&mut self.working, &mut self.tmp] {
            if handover.after.is_some() {
                handover.before = handover.after.take();
            }
        }
    }
}

impl LeftFiles {
    fn take(entries: Vec<Listed>, work_dir: &mut WorkDir) -> io::Result<Self> {
        let left = Self { entries, copies: temporary_folder().map_err(io::Error::other)? };
        let mut room = MOST_BYTES.0;
        for (index, Listed { path, kind, .. }) in left.entries.iter().enumerate() {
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

    fn put(&self, work_dir: &mut WorkDir, given_files: &[&str]) -> io::Result<()> {
        let mut written = Vec::new();
        for (index, Listed { path, kind, attributes }) in self.entries.iter().enumerate() {
            let path = Path::new(path);
            if given_files.iter().any(|name| path.starts_with(name)) {
                continue;
            }
            match kind {
                ListedKind::File => work_dir.put(path, &mut File::open(self.copy(index))?)?,
                ListedKind::Folder => work_dir.put(&path.join(""), &mut io::empty())?,
                ListedKind::Link { target } => {
                    work_dir.put_link(path, target.as_ref())?;
                    continue;
                }
            }
            written.push((path, *attributes));
        }
        // Putting a file changes its folder's time, so the attributes come last.
        for (path, attributes) in written {
            work_dir.set_attributes(path, attributes)?;
        }
        Ok(())
    }

    fn copy(&self, index: usize) -> PathBuf {
        self.copies.path().join(index.to_string())
    }
}

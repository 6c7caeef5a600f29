//! The one way to write a user's file.
//!
//! A command tells its [`UserFiles`] what it reads and what it will write, in any order, and a
//! clash is refused before anything is judged. A file is then written whole or not at all, and what
//! it replaces is kept. Commands that only add files use [`create`] and [`move_to_new_place`].

mod clash;
mod kept;
mod place;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use clash::{Input, Strictness};
pub use clash::{Output, Role};
use kept::KeptFiles;
use parking_lot::Mutex;
pub use place::resolved;

use super::atomic::{Draft, is_stream};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};

/// The files of one command.
#[derive(Default)]
pub struct UserFiles {
    declared: Mutex<clash::Declared>,
    kept: Mutex<KeptFiles>,
}

impl UserFiles {
    /// Declares files that the command reads. No output may be one of them, or replace a file
    /// inside one that is a folder.
    pub fn reads(&self, role: Role, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        self.declare_inputs(role, Strictness::Needed, paths)
    }

    /// As [`Self::reads`], for files that were only found lying there, and so may be an earlier
    /// run's output.
    pub fn may_read(&self, role: Role, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        self.declare_inputs(role, Strictness::Found, paths)
    }

    fn declare_inputs(
        &self,
        role: Role,
        strictness: Strictness,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<()> {
        let inputs = paths.into_iter().map(|path| Input {
            path: path.as_ref().to_owned(),
            role,
            strictness,
        });
        self.declared.lock().add_inputs(inputs.collect())
    }

    /// Declares files that the command will write, or folders that it will fill.
    pub fn will_write(&self, outputs: impl IntoIterator<Item = Output>) -> Result<()> {
        self.declared.lock().add_outputs(outputs.into_iter().collect())
    }

    /// Writes a file that was declared. A link stays, and the file that it leads to is replaced.
    pub fn write(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if is_stream(path) {
            let mut stream = fs::OpenOptions::new().append(true).open(path).at(path)?;
            return write(&mut stream).at(path);
        }
        let target = resolved(path).at(path)?;
        let draft = Draft::write(&target, write).at(path)?;
        if !target.exists() {
            self.kept.lock().pass_over(&target);
        } else if Digest::of_file(&target).ok() != Digest::of_file(draft.path()).ok() {
            self.keep(&target)?;
        }
        draft.replace_target().at(path)
    }

    /// Writes a copy of the file `from` to `path`, as [`Self::write`] does.
    pub fn copy(&self, from: &Path, path: &Path) -> Result<()> {
        let mut content = fs::File::open(from).at(from)?;
        self.write(path, |out| io::copy(&mut content, out).map(drop))
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        self.keep(path)?;
        fs::remove_file(path).at(path)
    }

    /// Keeps a copy of a file that is about to be replaced or removed.
    pub fn keep(&self, path: &Path) -> Result<()> {
        self.kept.lock().add(path).map_err(|cause| {
            Error::file(path, format!("stays as it is, since no copy can be kept: {cause}"))
                .fix("move it away, or set XDG_STATE_HOME to a folder that has room")
        })
    }

    /// A line that says where the files are that were kept since the last call, if there are any.
    pub fn take_notice(&self) -> Option<String> {
        self.kept.lock().take_notice()
    }
}

/// Writes a file that does not exist yet, whole or not at all.
pub fn create(path: &Path, content: &[u8]) -> Result<()> {
    let draft = Draft::write(path, |out| out.write_all(content)).at(path)?;
    draft.create_target().at(path)
}

/// Moves a finished file or folder to a path at which there is nothing yet.
pub fn move_to_new_place(from: &Path, to: &Path) -> Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(Error::file(to, "exists already").fix("move it away, and try again"));
    }
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder).at(to)?;
    }
    fs::rename(from, to).at(to)
}

//! Copies files into a problem that is being written. Never replaces one.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::problem::Data;
use crate::program::submission::{Form, SourceFile};
use crate::support::error::{AtPath, Result};
use crate::support::files::write_atomically;

const EXECUTABLE_BITS: u32 = 0o111;

/// The copy gets the usual permissions of a new file, and is executable if the original is.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let copy = copy_content(from, to)?;
    let executable = from.metadata().at(from)?.permissions().mode() & EXECUTABLE_BITS;
    let usual = copy.metadata().at(to)?.permissions().mode();
    copy.set_permissions(Permissions::from_mode(usual | executable)).at(to)
}

/// Copies each file or empty folder to its name below `folder`.
pub fn copy_all(files: &[SourceFile], folder: &Path) -> Result<()> {
    for file in files {
        let to = folder.join(&file.name);
        match file.form {
            Form::Folder => fs::create_dir_all(&to).at(&to)?,
            _ => copy(&file.path, &to)?,
        }
    }
    Ok(())
}

pub fn copy_data(data: &Data, to: &Path) -> Result<()> {
    match data {
        Data::File(path) => copy_content(path, to).map(drop),
        Data::Bytes(bytes) => write_atomically(to, bytes),
    }
}

fn copy_content(from: &Path, to: &Path) -> Result<File> {
    let mut source = File::open(from).at(from)?;
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder).at(to)?;
    }
    let mut copy = File::create_new(to).at(to)?;
    io::copy(&mut source, &mut copy).at(to)?;
    Ok(copy)
}

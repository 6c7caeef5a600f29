//! Copies files into a problem that is being written. Never replaces one.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::problem::Data;
use crate::support::error::{AtPath, Result};
use crate::support::files::write_atomically;

/// `kept` are the bits of its mode that the copy takes over.
pub fn copy(from: &Path, to: &Path, kept: u32) -> Result<()> {
    let mut source = File::open(from).at(from)?;
    let mode = source.metadata().at(from)?.permissions().mode();
    let made = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(to));
    let mut copy = made.at(to)?;
    io::copy(&mut source, &mut copy).at(to)?;
    let usual = copy.metadata().at(to)?.permissions().mode();
    copy.set_permissions(Permissions::from_mode(usual | mode & kept)).at(to)
}

pub fn copy_data(data: &Data, to: &Path) -> Result<()> {
    match data {
        Data::File(path) => copy(path, to, 0),
        Data::Bytes(bytes) => write_atomically(to, bytes),
    }
}

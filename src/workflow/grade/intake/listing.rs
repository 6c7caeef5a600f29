//! Lists a folder or a zip as the same flat items. No link is followed.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::archive::{
    self, Allowance, Archive, ArchiveLimits, Entry, NameDecoder, Refusal,
};
use crate::support::error::{Error, Result};
use crate::support::files;

pub struct Item {
    /// A relative path, with `/` between its parts.
    pub name: String,
    pub content: Content,
}

pub enum Content {
    Folder,
    File(PathBuf),
    /// In the archive that is open beside the listing.
    Packed(Box<Entry>),
    /// Why it cannot be read.
    Refused(String),
}

impl Item {
    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }
}

/// `target` alone may be a problem's name.
fn is_build_output(folder: &Path) -> bool {
    ["target/debug", "target/release", "target/classes"].iter().any(|end| folder.ends_with(end))
}

/// All below `folder`, but for the teacher's own files and folders, which are given free of links.
pub fn list_folder(folder: &Path, own: &[PathBuf], limits: ArchiveLimits) -> Result<Vec<Item>> {
    let wanted = |entry: &walkdir::DirEntry| {
        !files::is_junk(entry.file_name())
            && !is_build_output(entry.path())
            && !own.iter().any(|own| own == entry.path())
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(limits.depth + 1).sort_by_file_name();
    let mut allowance = Allowance::new(limits);
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(wanted) {
        allowance.take_entry().map_err(|cause| Error::file(folder, cause))?;
        found.push(match entry {
            Ok(entry) => {
                let kind = match entry.file_type() {
                    kind if kind.is_symlink() => Err("is a link".to_owned()),
                    kind if kind.is_dir() && entry.depth() > limits.depth => {
                        Err(format!("lies more than {} folders deep", limits.depth))
                    }
                    kind if kind.is_dir() || kind.is_file() => Ok(kind),
                    _ => Err("is not a plain file".to_owned()),
                };
                (entry.into_path(), kind)
            }
            Err(error) => match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) if path != folder => {
                    (path.to_owned(), Err(format!("cannot be read: {cause}")))
                }
                _ => return Err(Error::file(folder, error)),
            },
        });
    }
    let raw_name =
        |path: &Path| path.strip_prefix(folder).unwrap_or(path).as_os_str().as_bytes().to_vec();
    let raw_names: Vec<_> = found.iter().map(|(path, _)| raw_name(path)).collect();
    let decoder = NameDecoder::for_names(raw_names.iter().map(Vec::as_slice));
    let items = found.into_iter().zip(&raw_names).map(|((path, kind), raw_name)| {
        let name = decoder.decode(raw_name);
        let content = match kind {
            Ok(kind) if kind.is_dir() => Content::Folder,
            Ok(_) => Content::File(path),
            Err(fault) => Content::Refused(archive::about(&name, &fault)),
        };
        Item { name, content }
    });
    Ok(items.collect())
}

pub fn list_zip(path: &Path, limits: ArchiveLimits) -> Result<(Archive, Vec<Item>), Refusal> {
    let (mut archive, entries) = Archive::open(path, limits)?;
    let escapes = |name: &str| name.starts_with('/') || name.split('/').any(|part| part == "..");
    let wanted = |name: &str| {
        !name.split('/').any(files::is_junk) && !Path::new(name).ancestors().any(is_build_output)
    };
    let folders = std::mem::take(&mut archive.folders).into_iter().filter_map(|name| {
        let name = name.trim_start_matches("./").trim_end_matches('/').to_owned();
        (wanted(&name) && !escapes(&name) && !name.is_empty())
            .then_some(Item { name, content: Content::Folder })
    });
    let files = entries.into_iter().filter(|entry| wanted(&entry.name) || escapes(&entry.name));
    let files = files.map(|entry| Item {
        name: entry.name.clone(),
        content: entry
            .fault
            .clone()
            .map_or_else(|| Content::Packed(entry.into()), Content::Refused),
    });
    Ok((archive, folders.chain(files).collect()))
}

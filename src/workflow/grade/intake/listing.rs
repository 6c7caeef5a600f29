//! Lists a folder or a zip as the same flat items. No link is followed.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use crate::support::archive::{
    self, Archive, ArchiveLimits, NameDecoder, PackedFile, Quota, UnpackError, Utf8Names,
};
use crate::support::error::{Error, Result};
use crate::support::files::handed_in::{self, PackedNames};
use crate::support::files::walk::Unreadable;
use crate::support::text::decode;

/// A file or a folder of a download.
pub struct Item {
    /// A relative path, with `/` between its parts.
    pub name: String,
    pub content: Content,
}

pub enum Content {
    Folder,
    File(PathBuf),
    /// In the archive that is open beside the listing.
    Packed(Box<PackedFile>),
    /// Why the item cannot be read.
    Refused(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemKind {
    File,
    Folder,
}

/// A file or a folder at the top of a download. Its name tells whose it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TopItem<'a> {
    pub name: &'a str,
    pub kind: ItemKind,
}

impl Item {
    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// Whether the item is hidden, and so says nothing of whose it is.
    pub fn is_passive(&self) -> bool {
        handed_in::is_passive(self.name.as_ref()) && !points_outside(&self.name)
    }

    /// The item itself, or the outermost folder that it is in.
    pub fn top(&self) -> TopItem<'_> {
        match self.name.split_once('/') {
            Some((folder, _)) => TopItem { name: folder, kind: ItemKind::Folder },
            None if self.is_folder() => TopItem { name: &self.name, kind: ItemKind::Folder },
            None => TopItem { name: &self.name, kind: ItemKind::File },
        }
    }

    /// The item's path inside [`Self::top`]. Empty for an item at the top.
    pub fn below_top(&self) -> &str {
        self.name.split_once('/').map_or("", |(_, rest)| rest)
    }
}

/// All that is below `folder`, but for the `excluded` files and folders, which are canonical.
pub fn list_folder(
    folder: &Path,
    excluded: &[PathBuf],
    limits: ArchiveLimits,
) -> Result<Vec<Item>> {
    let walk = handed_in::walk(folder)
        .max_depth(limits.depth + 1)
        .skip(|entry| excluded.iter().any(|path| path == entry.path()));
    let mut quota = Quota::new(limits);
    let mut found = Vec::new();
    for entry in walk.entries() {
        let (path, content) = match &entry {
            Ok(entry) if entry.file_type().is_dir() && handed_in::is_environment(entry.path()) => {
                continue;
            }
            Ok(entry) => (entry.path(), content_of(entry, limits.depth)),
            Err(Unreadable { path, cause, .. }) if path == folder => {
                return Err(Error::file(folder, cause));
            }
            Err(Unreadable { path, cause, .. }) => {
                (path.as_path(), Content::Refused(format!("cannot be read: {cause}")))
            }
        };
        let name = path.strip_prefix(folder).unwrap_or(path);
        // The size of a passive folder is bounded already.
        if !handed_in::is_passive(name.parent().unwrap_or(name)) {
            quota
                .add_entry()
                .map_err(|error| error.with_fix(folder, "grade the class in parts"))?;
        }
        found.push((name.as_os_str().as_bytes().to_vec(), content));
    }

    // The names' encoding is guessed from all of them together.
    let decoder = NameDecoder::for_names(found.iter().map(|(raw_name, _)| raw_name.as_slice()));
    let mut items = Vec::new();
    for (raw_name, mut content) in found {
        let name = decoder.decode(&raw_name, &decode(&raw_name), Utf8Names::Expected);
        if let Content::Refused(fault) = &mut content {
            *fault = archive::entry_fault(&name, fault);
        }
        items.push(Item { name, content });
    }
    Ok(items)
}

fn content_of(entry: &DirEntry, max_depth: usize) -> Content {
    let kind = entry.file_type();
    if kind.is_symlink() {
        Content::Refused("is a link".to_owned())
    } else if kind.is_file() {
        Content::File(entry.path().to_owned())
    } else if !kind.is_dir() {
        Content::Refused("is not a plain file".to_owned())
    } else if entry.depth() > max_depth {
        Content::Refused(format!("lies more than {max_depth} folders deep"))
    } else {
        Content::Folder
    }
}

/// The open zip, and its items. Nothing is unpacked yet.
pub fn list_zip(path: &Path, limits: ArchiveLimits) -> Result<(Archive, Vec<Item>), UnpackError> {
    let (archive, entries) = Archive::open(path, limits)?;
    let file_names: Vec<_> = entries.iter().map(|entry| PathBuf::from(&entry.name)).collect();
    let packed = PackedNames::new(file_names.iter().map(PathBuf::as_path));
    let is_ignored = |name: &str| !packed.is_listed(name.as_ref());
    let mut items = Vec::new();
    for folder in &archive.folders {
        let name = folder.trim_start_matches("./").trim_end_matches('/');
        if !name.is_empty() && !is_ignored(name) && !points_outside(name) {
            items.push(Item { name: name.to_owned(), content: Content::Folder });
        }
    }
    for entry in entries {
        // A name that points outside is reported, even where it also looks like junk.
        if is_ignored(&entry.name) && !points_outside(&entry.name) {
            continue;
        }
        let name = entry.name.clone();
        let content = match &entry.fault {
            Some(fault) => Content::Refused(fault.clone()),
            None => Content::Packed(Box::new(entry)),
        };
        items.push(Item { name, content });
    }
    Ok((archive, items))
}

fn points_outside(name: &str) -> bool {
    name.starts_with('/') || name.split('/').any(|part| part == "..")
}

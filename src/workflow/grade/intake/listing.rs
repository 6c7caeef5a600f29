//! Lists a folder or a zip as the same flat items. No link is followed.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::support::archive::{
    self, Archive, ArchiveLimits, NameDecoder, PackedFile, Quota, UnpackError, Utf8Names,
};
use crate::support::error::{Error, Result};
use crate::support::files::build_folder::BuildFolder;
use crate::support::files::is_junk;
use crate::support::files::walk::{Unreadable, Walk};
use crate::support::text::decode;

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
    /// Why it cannot be read.
    Refused(String),
}

impl Item {
    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }
}

/// All below `folder`, but for the teacher's own files and folders, which are given free of links.
pub fn list_folder(folder: &Path, own: &[PathBuf], limits: ArchiveLimits) -> Result<Vec<Item>> {
    // A folder that is just called `target` may be a problem's.
    let walk = Walk::new(folder)
        .without_root()
        .max_depth(limits.depth + 1)
        .skip_junk()
        .skip(|entry| BuildFolder::InsideTarget.matches(entry.path()))
        .skip(|entry| own.iter().any(|own| own == entry.path()));
    let mut quota = Quota::new(limits);
    let mut found = Vec::new();
    for entry in walk.entries() {
        quota.add_entry().map_err(|error| error.with_fix(folder, "grade the class in parts"))?;
        let refused = |fault: &str| Content::Refused(fault.to_owned());
        let (path, content) = match &entry {
            Ok(entry) => (
                entry.path(),
                match entry.file_type() {
                    kind if kind.is_symlink() => refused("is a link"),
                    kind if kind.is_file() => Content::File(entry.path().to_owned()),
                    kind if !kind.is_dir() => refused("is not a plain file"),
                    _ if entry.depth() <= limits.depth => Content::Folder,
                    _ => refused(&format!("lies more than {} folders deep", limits.depth)),
                },
            ),
            Err(Unreadable { path, cause, .. }) if path == folder => {
                return Err(Error::file(folder, cause));
            }
            Err(Unreadable { path, cause, .. }) => {
                (path.as_path(), refused(&format!("cannot be read: {cause}")))
            }
        };
        found.push((path.strip_prefix(folder).unwrap_or(path).as_os_str().to_owned(), content));
    }
    let decoder = NameDecoder::for_names(found.iter().map(|(name, _)| name.as_bytes()));
    let items = found.into_iter().map(|(raw, mut content)| {
        let name = decoder.decode(raw.as_bytes(), &decode(raw.as_bytes()), Utf8Names::Expected);
        if let Content::Refused(fault) = &mut content {
            *fault = archive::entry_fault(&name, fault);
        }
        Item { name, content }
    });
    Ok(items.collect::<Vec<_>>())
}

pub fn list_zip(path: &Path, limits: ArchiveLimits) -> Result<(Archive, Vec<Item>), UnpackError> {
    let (mut archive, entries) = Archive::open(path, limits)?;
    let escapes = |name: &str| name.starts_with('/') || name.split('/').any(|part| part == "..");
    let wanted = |name: &str| {
        !name.split('/').any(is_junk) && !BuildFolder::InsideTarget.covers(Path::new(name))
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
    Ok((archive, folders.chain(files).collect::<Vec<_>>()))
}

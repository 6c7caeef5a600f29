//! Unpacks one student's items, zips within zips included.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::hand_in::{FileNote, HandIn, StudentFile, folders};
use super::listing::{Content, Item, list_zip};
use super::names::is_zip;
use super::{Intake, STUDENT_LIMITS, ZIP_NESTING};
use crate::support::archive::{self, Archive, Quota, UnpackError};
use crate::support::error::Result;
use crate::support::files::{read_start, stays_below};
use crate::support::text::decode;

/// In bytes, as file systems count.
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 800;

/// An item of the download whose owner is known.
pub struct StudentItem {
    /// The student's own name for it.
    pub name: String,
    /// Its name in the download.
    pub original: String,
    pub content: Content,
    pub attachment: Option<u64>,
    pub date: String,
}

/// Files are unpacked under numbers, so that no name of a student's ever becomes a path.
pub struct Unpacker<'a> {
    folder: &'a Path,
    count: usize,
}

impl<'a> Unpacker<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, count: 0 }
    }

    /// Where the content can be read.
    pub fn fetch(
        &mut self,
        content: Content,
        archive: Option<&mut Archive>,
        quota: &mut Quota,
    ) -> Result<PathBuf, UnpackError> {
        match (content, archive) {
            (Content::File(path), _) => quota.add_entry().map(|()| path),
            (Content::Packed(entry), Some(archive)) => {
                self.count += 1;
                let path = self.folder.join(self.count.to_string());
                archive.extract(*entry, &path, quota).map(|()| path)
            }
            (Content::Refused(fault), _) => Err(fault.into()),
            _ => unreachable!("folders are left out, and a packed item comes with its archive"),
        }
    }

    /// Adds a file to `files`; a zip adds what it holds, as a folder of its name.
    fn add(
        &mut self,
        file: StudentFile,
        nesting: usize,
        quota: &mut Quota,
        files: &mut Vec<StudentFile>,
    ) -> Result<(), UnpackError> {
        // What follows a platform's prefix, or a zip's name without `.zip`, can be `..`.
        if !stays_below(&file.name) {
            return Err("its name points outside the student's folder".to_owned().into());
        }
        if !is_zip(&file.name) {
            files.push(file);
            return Ok(());
        }
        if nesting == ZIP_NESTING {
            return Err(format!("zips lie more than {ZIP_NESTING} deep in one another").into());
        }
        let folder = &file.name[..file.name.len() - ".zip".len()];
        let (mut archive, items) = list_zip(&file.path, STUDENT_LIMITS)?;
        for Item { name, content } in items.into_iter().filter(|item| !item.is_folder()) {
            let path = self.fetch(content, Some(&mut archive), quota)?;
            let original = format!("{}/{name}", file.original);
            let inner = StudentFile { name: format!("{folder}/{name}"), original, path, ..file };
            self.add(inner, nesting + 1, quota, files)?;
        }
        Ok(())
    }
}

/// A fault found inside the zip `name`, in words.
pub fn zip_fault(name: &str, cause: &str) -> String {
    archive::entry_fault(name, &format!("cannot be unpacked: {cause}"))
}

/// Ana Lima, from the line `Name: Ana Lima (alima)` that Blackboard's receipt starts with.
fn name_on_receipt(path: &Path) -> Option<String> {
    let text = decode(&read_start(path, 4096).ok()?);
    let (_, rest) = text.lines().next()?.split_once([':', '：'])?;
    Some(rest.rsplit_once('(')?.0.trim().to_owned())
}

impl Intake<'_> {
    /// Fills `hand_in` with the files of `items`.
    pub(super) fn unpack(
        &self,
        ids: &[String],
        (mut hand_in, mut items): (HandIn, Vec<StudentItem>),
        mut archive: Option<&mut Archive>,
        unpacker: &mut Unpacker,
        quota: &mut Quota,
    ) -> Result<HandIn> {
        hand_in.order_uploads(items.iter().map(|item| item.date.as_str()));
        // Should the limits be reached, it is the earlier uploads that are refused.
        items.sort_by_cached_key(|item| Reverse((hand_in.upload_of(&item.date), item.attachment)));
        let is_receipt = |item: &StudentItem| item.name.is_empty() && !item.date.is_empty();
        let has_files = !items.iter().all(is_receipt);
        let mut fetched = Vec::new();
        for item in items {
            let (is_receipt, upload) = (is_receipt(&item), hand_in.upload_of(&item.date));
            let StudentItem { name, original, content, attachment, .. } = item;
            let name = if is_receipt { original.clone() } else { name };
            match unpacker.fetch(content, archive.as_deref_mut(), quota) {
                Ok(path) => {
                    if is_receipt && hand_in.name.is_empty() {
                        hand_in.name = name_on_receipt(&path).unwrap_or_default();
                    }
                    // Alone, a receipt stands for text that was typed into the page.
                    if !(is_receipt && has_files) {
                        fetched.push(StudentFile { name, original, path, attachment, upload });
                    }
                }
                Err(UnpackError::Content(text)) => {
                    hand_in.faults.push(FileNote { name, upload, text })
                }
                Err(UnpackError::Machine(error)) => return Err(error),
            }
        }
        for file in self.latest_copies(ids, fetched, &mut hand_in.copies) {
            let (name, upload, mut files) = (file.name.clone(), file.upload, Vec::new());
            match unpacker.add(file, 0, quota, &mut files) {
                Ok(()) => hand_in.files.append(&mut files),
                Err(UnpackError::Content(cause)) => {
                    hand_in.faults.push(FileNote { text: zip_fault(&name, &cause), name, upload })
                }
                Err(UnpackError::Machine(error)) => return Err(error),
            }
        }
        hand_in.files.sort_by(|a, b| (a.upload, &a.name).cmp(&(b.upload, &b.name)));
        for upload in hand_in.files.chunk_by(|a, b| a.upload == b.upload) {
            hand_in.faults.extend(self.unusable_names(upload));
        }
        Ok(hand_in)
    }

    /// The sources that could not lie side by side in a folder, as a build needs them to.
    fn unusable_names(&self, files: &[StudentFile]) -> Vec<FileNote> {
        let names =
            || files.iter().map(|file| file.name.as_str()).filter(|name| self.is_code(name));
        let mut taken: HashSet<_> = names().flat_map(folders).collect();
        let fault = |name| {
            let fault = if !taken.insert(name) {
                "has the name of another entry"
            } else if name.len() > LONGEST_PATH
                || name.split('/').any(|part| part.len() > LONGEST_NAME)
            {
                "has too long a name"
            } else {
                return None;
            };
            let text = archive::entry_fault(name, fault);
            Some(FileNote { name: name.to_owned(), upload: files[0].upload, text })
        };
        names().filter_map(fault).collect::<Vec<_>>()
    }
}

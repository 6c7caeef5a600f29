//! Unpacks one student's items, zips within zips included.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::hand_in::{FileNote, HandIn, StudentFile, folders, matches_choice};
use super::layout::{StudentItem, StudentItems};
use super::listing::{Content, Item, list_zip};
use super::names::{is_zip, stem, without_copy_number};
use super::{Intake, STUDENT_LIMITS, ZIP_NESTING};
use crate::support::archive::{self, Archive, Quota, UnpackError};
use crate::support::error::Result;
use crate::support::text::visible;

/// In bytes, as file systems count.
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 800;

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
        if !crate::support::files::stays_below(&file.name) {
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
            let inner = StudentFile { name: format!("{folder}/{name}"), original, path };
            self.add(inner, nesting + 1, quota, files)?;
        }
        Ok(())
    }
}

/// A fault found inside the zip `name`, in words.
pub fn zip_fault(name: &str, cause: &str) -> String {
    archive::entry_fault(name, &format!("cannot be unpacked: {cause}"))
}

impl Intake<'_> {
    pub(super) fn unpack(
        &self,
        id: &str,
        owned: StudentItems,
        mut archive: Option<&mut Archive>,
        unpacker: &mut Unpacker,
        quota: &mut Quota,
    ) -> Result<HandIn> {
        let StudentItems { name, late, feedback_upload_name, items } = owned;
        let mut hand_in = HandIn { name, late, feedback_upload_name, ..HandIn::default() };
        for StudentItem { item, original, .. } in self.latest_uploads(id, items, &mut hand_in.notes)
        {
            let Item { name, content } = item;
            let mut files = Vec::new();
            let added = unpacker.fetch(content, archive.as_deref_mut(), quota).and_then(|path| {
                let file = StudentFile { name: name.clone(), original, path };
                unpacker.add(file, 0, quota, &mut files).map_err(|error| match error {
                    UnpackError::Content(cause) => zip_fault(&name, &cause).into(),
                    machine => machine,
                })
            });
            match added {
                Ok(()) => hand_in.files.append(&mut files),
                Err(UnpackError::Content(cause)) => {
                    hand_in.faults.push(FileNote { name, text: cause })
                }
                Err(UnpackError::Machine(error)) => return Err(error),
            }
        }
        hand_in.files.sort_by(|a, b| a.name.cmp(&b.name));
        hand_in.faults.extend(self.unusable_names(&hand_in.files));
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
            Some(FileNote { name: name.to_owned(), text: archive::entry_fault(name, fault) })
        };
        names().filter_map(fault).collect()
    }

    /// `q1-1` is a copy of `q1` although it also spells `q11`, unless it is a problem's very id.
    fn copied_from(&self, name: &str) -> Option<String> {
        let is_id = self.all_problems().any(|id| id.eq_ignore_ascii_case(stem(name)));
        without_copy_number(name)
            .filter(|first| !self.is_problem(stem(name)) || self.is_problem(stem(first)) && !is_id)
    }

    /// Of the files that Canvas has numbered as copies of one, keeps the teacher's choice or else
    /// the last, under the first's name: `#include "util.h"` must find `util-1.h`.
    fn latest_uploads(
        &self,
        id: &str,
        items: Vec<StudentItem>,
        notes: &mut Vec<FileNote>,
    ) -> Vec<StudentItem> {
        let (uploads, mut kept): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|owned| owned.attachment.is_some());
        let mut copies = BTreeMap::<String, Vec<StudentItem>>::new();
        let names: HashSet<_> = uploads.iter().map(|upload| upload.item.name.clone()).collect();
        for upload in uploads {
            let mut name = upload.item.name.clone();
            // `hw-2-1.py` goes where `hw-2.py` does.
            while let Some(first) = self.copied_from(&name) {
                name = first;
                if !names.contains(&name) {
                    break;
                }
            }
            copies.entry(name).or_default().push(upload);
        }
        let is_chosen = |upload: &StudentItem| {
            let mut chosen =
                self.problems.iter().filter_map(|problem| self.adjustments.file(id, problem));
            chosen.any(|chosen| matches_choice(&upload.original, chosen.get_ref()))
        };
        for (name, mut uploads) in copies {
            uploads.sort_by_key(|upload| (is_chosen(upload), upload.attachment));
            let Some(mut counts) = uploads.pop() else { continue };
            if !uploads.is_empty() && !is_chosen(&counts) {
                let shown = |upload: &StudentItem| visible(upload.item.name.as_bytes());
                let earlier = uploads.iter().map(shown).collect::<Vec<_>>().join(", ");
                let text = format!("{} counts, as it was uploaded after {earlier}", shown(&counts));
                notes.push(FileNote { name: name.clone(), text });
            }
            counts.item.name = name;
            kept.push(counts);
        }
        kept
    }
}

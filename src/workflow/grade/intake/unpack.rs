//! Unpacks one student's items, zips within zips included.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::choice::FileChoice;
use super::classify::Classifier;
use super::hand_in::{Extra, Fault, HandIn, StudentFile};
use super::listing::{Content, Item, list_zip};
use super::names::{folders_above, is_zip};
use super::{Intake, STUDENT_LIMITS, ZIP_NESTING, copies, uploads};
use crate::program::submission::SourceFile;
use crate::support::archive::{self, Archive, Quota, UnpackError};
use crate::support::error::Result;
use crate::support::files::{read_start, stays_below};
use crate::support::text::decode;

// In bytes, as file systems count.
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 800;

/// One owner's items, before they are unpacked.
#[derive(Default)]
pub struct PackedHandIn {
    /// What the items' names say. It holds no files yet.
    pub hand_in: HandIn,
    pub items: Vec<StudentItem>,
    /// The folders and the hidden files.
    pub extras: Vec<StudentItem>,
}

/// An item of the download whose owner is known.
pub struct StudentItem {
    /// The student's own name for the item.
    pub name: String,
    /// The item's name in the download.
    pub original: String,
    pub content: Content,
    pub attachment: Option<u64>,
    pub date: String,
}

impl StudentItem {
    /// Whether this is the text file that Blackboard adds to each upload.
    fn is_receipt(&self) -> bool {
        self.name.is_empty() && !self.date.is_empty()
    }
}

/// One student's extras. They have a quota of their own, so that they never cost the work its room.
struct Extras {
    found: Vec<Extra>,
    quota: Quota,
}

impl Extras {
    fn new() -> Self {
        Self { found: Vec::new(), quota: Quota::new(STUDENT_LIMITS) }
    }

    /// Their bytes count towards the class's, by way of the student's `quota`.
    fn add_to(self, hand_in: &mut HandIn, quota: &mut Quota) {
        hand_in.extras.extend(self.found);
        quota.bytes += self.quota.bytes;
    }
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

    /// Gives a path at which the content can be read, and unpacks it if need be.
    pub fn fetch(
        &mut self,
        content: Content,
        archive: Option<&mut Archive>,
        quota: &mut Quota,
    ) -> Result<PathBuf, UnpackError> {
        match content {
            Content::File(path) => {
                quota.add_entry()?;
                Ok(path)
            }
            Content::Packed(entry) => {
                let archive = archive.expect("a packed item comes with its archive");
                self.count += 1;
                let path = self.folder.join(self.count.to_string());
                archive.extract(*entry, &path, quota)?;
                Ok(path)
            }
            Content::Refused(fault) => Err(UnpackError::Content(fault)),
            Content::Folder => unreachable!("folders are never fetched"),
        }
    }

    /// The finished hand-in of the students `ids`.
    pub fn unpack(
        &mut self,
        intake: &Intake,
        ids: &[String],
        packed: PackedHandIn,
        mut archive: Option<&mut Archive>,
        quota: &mut Quota,
    ) -> Result<HandIn> {
        let PackedHandIn { mut hand_in, items, extras: extra_items } = packed;
        uploads::set_dates(&mut hand_in, items.iter().map(|item| item.date.as_str()));
        let fetched = self.fetch_all(&mut hand_in, items, archive.as_deref_mut(), quota)?;
        let mut extras = Extras::new();
        for StudentItem { name, content, date, .. } in extra_items {
            let upload = hand_in.upload_of(&date);
            self.fetch_extra(Item { name, content }, upload, archive.as_deref_mut(), &mut extras)?;
        }
        extras.add_to(&mut hand_in, quota);

        let mut choices = Vec::new();
        for id in ids {
            let problems = intake.classifier.problems.iter();
            choices.extend(
                problems.filter_map(|problem| FileChoice::of(intake.adjustments, id, problem)),
            );
        }
        let copies = copies::tell_apart(intake.classifier, fetched, &choices);
        let numbered = HandIn { numbered_sources: copies.numbered_sources, ..hand_in.clone() };
        let copies::Parts { files: parts, chosen, numbered_sources } = copies.as_parts;
        let in_parts = HandIn { numbered_sources, chosen_copies: chosen, ..hand_in.clone() };
        let previous = self.other_reading(intake, hand_in.clone(), copies.previous)?;
        hand_in.as_named = self.other_reading(intake, numbered, copies.as_named)?;
        hand_in.as_parts = self.other_reading(intake, in_parts, parts)?;
        hand_in.with_previous_copies = previous;
        hand_in.chosen_copies = copies.chosen;
        self.with_files(intake, hand_in, copies.latest, quota)
    }

    /// The hand-in with these `files` in place of those that count, if there are any.
    fn other_reading(
        &mut self,
        intake: &Intake,
        hand_in: HandIn,
        files: Vec<StudentFile>,
    ) -> Result<Option<Box<HandIn>>> {
        if files.is_empty() {
            return Ok(None);
        }
        let hand_in = self.with_files(intake, hand_in, files, &mut Quota::new(STUDENT_LIMITS))?;
        Ok(Some(Box::new(hand_in)))
    }

    /// Adds the files to the hand-in, each zip as a folder.
    fn with_files(
        &mut self,
        intake: &Intake,
        mut hand_in: HandIn,
        files: Vec<StudentFile>,
        quota: &mut Quota,
    ) -> Result<HandIn> {
        let mut extras = Extras::new();
        for file in files {
            match self.expand(&file, 0, quota, &mut extras) {
                Ok(files) => hand_in.files.extend(files),
                Err(UnpackError::Content(cause)) => {
                    let text = zip_fault(&file.name, &cause);
                    hand_in.faults.push(Fault::of_file(&file.name, file.upload, text));
                }
                Err(UnpackError::Machine(error)) => return Err(error),
            }
        }
        extras.add_to(&mut hand_in, quota);
        hand_in
            .files
            .sort_by(|one, other| (one.upload, &one.name).cmp(&(other.upload, &other.name)));
        for upload in hand_in.files.chunk_by(|one, next| one.upload == next.upload) {
            hand_in.faults.extend(unusable_names(intake.classifier, upload));
        }
        Ok(hand_in)
    }

    /// The files of the items. An item that cannot be fetched becomes a fault of the hand-in.
    fn fetch_all(
        &mut self,
        hand_in: &mut HandIn,
        mut items: Vec<StudentItem>,
        mut archive: Option<&mut Archive>,
        quota: &mut Quota,
    ) -> Result<Vec<StudentFile>> {
        // Should the limits be reached, it is the earlier uploads that are refused.
        items.sort_by_key(|item| Reverse((hand_in.upload_of(&item.date), item.attachment)));
        // Alone, a receipt stands for text that was typed into the page.
        let has_only_receipts = items.iter().all(StudentItem::is_receipt);
        let mut files = Vec::new();
        for item in items {
            let is_receipt = item.is_receipt();
            let upload = hand_in.upload_of(&item.date);
            let StudentItem { name, original, content, attachment, .. } = item;
            let name = if is_receipt { original.clone() } else { name };
            let path = match self.fetch(content, archive.as_deref_mut(), quota) {
                Ok(path) => path,
                Err(UnpackError::Content(text)) => {
                    hand_in.faults.push(Fault::of_file(&name, upload, text));
                    continue;
                }
                Err(UnpackError::Machine(error)) => return Err(error),
            };
            if is_receipt && hand_in.name.is_empty() {
                hand_in.name = name_on_receipt(&path).unwrap_or_default();
            }
            if !is_receipt || has_only_receipts {
                files.push(StudentFile { name, original, path, attachment, upload });
            }
        }
        Ok(files)
    }

    /// An extra that cannot be fetched, such as a link, is passed over.
    fn fetch_extra(
        &mut self,
        item: Item,
        upload: usize,
        archive: Option<&mut Archive>,
        extras: &mut Extras,
    ) -> Result<()> {
        let Item { name, content } = item;
        if !stays_below(&name) || is_too_long(&name) {
            return Ok(());
        }
        let file = match content {
            Content::Folder => SourceFile::folder(name),
            content => match self.fetch(content, archive, &mut extras.quota) {
                Ok(path) => SourceFile::new(name, path),
                Err(UnpackError::Content(_)) => return Ok(()),
                Err(UnpackError::Machine(error)) => return Err(error),
            },
        };
        extras.found.push(Extra { file, upload });
        Ok(())
    }

    /// The file itself or, for a zip, all that it holds, as a folder of the zip's name. `nesting`
    /// counts the student's zips that the file is in.
    fn expand(
        &mut self,
        file: &StudentFile,
        nesting: usize,
        quota: &mut Quota,
        extras: &mut Extras,
    ) -> Result<Vec<StudentFile>, UnpackError> {
        // What follows a platform's prefix, or a zip's name without `.zip`, can be `..`.
        if !stays_below(&file.name) {
            return Err("its name points outside the student's folder".to_owned().into());
        }
        if !is_zip(&file.name) {
            return Ok(vec![file.clone()]);
        }
        if nesting == ZIP_NESTING {
            return Err(format!("zips lie more than {ZIP_NESTING} deep in one another").into());
        }
        let folder = &file.name[..file.name.len() - ".zip".len()];
        let (mut archive, items) = list_zip(&file.path, STUDENT_LIMITS)?;
        let mut files = Vec::new();
        for item in items {
            if item.is_folder() || item.is_passive() {
                let item = Item { name: format!("{folder}/{}", item.name), ..item };
                self.fetch_extra(item, file.upload, Some(&mut archive), extras)?;
                continue;
            }
            let Item { name, content } = item;
            let inner = StudentFile {
                name: format!("{folder}/{name}"),
                original: format!("{}/{name}", file.original),
                path: self.fetch(content, Some(&mut archive), quota)?,
                attachment: file.attachment,
                upload: file.upload,
            };
            files.extend(self.expand(&inner, nesting + 1, quota, extras)?);
        }
        Ok(files)
    }
}

/// A fault found inside the zip `name`, in words.
pub fn zip_fault(name: &str, cause: &str) -> String {
    archive::entry_fault(name, &format!("cannot be unpacked: {cause}"))
}

/// Ana Lima, from the line `Name: Ana Lima (alima)` that Blackboard's receipt starts with.
fn name_on_receipt(path: &Path) -> Option<String> {
    let text = decode(&read_start(path, 4096).ok()?);
    let (_label, rest) = text.lines().next()?.split_once([':', '：'])?;
    let (name, _login) = rest.rsplit_once('(')?;
    Some(name.trim().to_owned())
}

/// A fault for each source of one upload that could not lie in a folder beside the others, as a
/// build needs it to.
fn unusable_names(classifier: Classifier, upload: &[StudentFile]) -> Vec<Fault> {
    let code: Vec<_> = upload.iter().filter(|file| classifier.is_code(&file.name)).collect();
    let mut taken: HashSet<_> = code.iter().flat_map(|file| folders_above(&file.name)).collect();
    let mut faults = Vec::new();
    for StudentFile { name, upload, .. } in code {
        let fault = if !taken.insert(name) {
            "has the name of another entry"
        } else if is_too_long(name) {
            "has too long a name"
        } else {
            continue;
        };
        faults.push(Fault::of_file(name, *upload, archive::entry_fault(name, fault)));
    }
    faults
}

fn is_too_long(name: &str) -> bool {
    name.len() > LONGEST_PATH || name.split('/').any(|part| part.len() > LONGEST_NAME)
}

//! All that one student handed in.

use std::path::PathBuf;

use super::names::has_extension;
use super::platforms::PlatformName;
use crate::model::{DoubtCause, Layout};
use crate::support::files::read_start;
use crate::support::text::{first_few, visible};

const DOCUMENTS: &[&str] = &["pdf", "doc", "docx", "odt", "md", "png", "jpg"];

#[derive(Clone, Default)]
pub struct HandIn {
    pub layout: Option<Layout>,
    /// As far as the download gives one. It may be a group's.
    pub name: String,
    /// Why the work is this student's, where its name does not simply hold their id.
    pub ownership: Option<String>,
    pub late: bool,
    pub feedback_upload_name: Option<String>,
    /// The uploads' dates, the earliest first. Most layouts have one upload, without a date.
    pub(super) uploads: Vec<String>,
    /// The dates could not be read, so that order is arbitrary.
    pub(super) is_unordered: bool,
    /// By upload, then by name.
    pub(super) files: Vec<StudentFile>,
    pub(super) faults: Vec<FileNote>,
    pub(super) copies: Vec<ChosenCopy>,
}

impl HandIn {
    /// Whether the teacher's `choice` names any of its files or folders.
    pub fn has_file(&self, choice: &str) -> bool {
        self.files.iter().any(|file| file.is_chosen_by(choice))
    }

    /// Whether it holds nothing in which a program could be.
    pub fn is_documents(&self) -> bool {
        let is_document = |file: &StudentFile| has_extension(&file.name, DOCUMENTS);
        self.faults.is_empty() && self.files.iter().all(is_document)
    }
}

#[derive(Clone)]
pub(super) struct StudentFile {
    /// Relative to the student's own folder.
    pub name: String,
    /// Its name in the download.
    pub original: String,
    pub path: PathBuf,
    pub attachment: Option<u64>,
    /// A place in [`HandIn::uploads`].
    pub upload: usize,
}

impl StudentFile {
    /// Whether the teacher's `choice` names this file or a folder above it.
    pub fn is_chosen_by(&self, choice: &str) -> bool {
        let mut paths = [&*self.name, &self.original].into_iter().chain(folders(&self.name));
        paths.any(|path| matches_choice(path, choice.trim_end_matches('/')))
    }

    pub fn starts_with(&self, mark: &[u8]) -> bool {
        read_start(&self.path, mark.len() as u64).is_ok_and(|start| start == mark)
    }

    /// A PDF, a Word file, rich text or an archive, whatever it is called.
    pub fn is_document(&self) -> bool {
        let marks: [&[u8]; 4] = [b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"];
        marks.iter().any(|mark| self.starts_with(mark))
    }
}

/// The file `name` was chosen among its copies.
#[derive(Clone)]
pub(super) struct ChosenCopy {
    pub name: String,
    pub upload: usize,
    pub cause: DoubtCause,
}

/// Something to say of the file `name`.
#[derive(Clone)]
pub(super) struct FileNote {
    pub name: String,
    pub upload: usize,
    pub text: String,
}

/// Whether `chosen` is the end of `name`: the teacher need not spell out folders or a platform's prefix.
pub(super) fn matches_choice(name: &str, chosen: &str) -> bool {
    let is_prefix = |head: &str| {
        !head.contains('/')
            && PlatformName::readings(name, false).iter().any(|name| name.file == chosen)
    };
    name.strip_suffix(chosen)
        .is_some_and(|head| head.is_empty() || head.ends_with('/') || is_prefix(head))
}

/// The folders on the way to a file, outermost first.
pub(super) fn folders(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.match_indices('/').map(|(at, _)| &name[..at])
}

pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    first_few(names.into_iter().map(|name| visible(name.as_bytes())))
}

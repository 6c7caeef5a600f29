//! All that one student handed in.

use std::fmt;
use std::path::PathBuf;

use super::names::name_ends_in;
use crate::model::{DoubtCause, Layout, UnclearCause};
use crate::program::submission::SourceFile;
use crate::support::files::read_start;

const DOCUMENT_EXTENSIONS: &[&str] = &["pdf", "doc", "docx", "odt", "md", "png", "jpg"];
/// How a PDF, a zip or new Word file, an old Word file and rich text start.
const DOCUMENT_SIGNATURES: [&[u8]; 4] = [b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"];

#[derive(Clone, Default)]
pub struct HandIn {
    pub layout: Option<Layout>,
    /// The student's or their group's, as far as the download gives one.
    pub name: String,
    pub ownership: Option<Ownership>,
    /// The platform marks the work as late.
    pub late: bool,
    pub feedback_upload_name: Option<String>,
    /// The same work, if the numbers in its files' names are the student's and not Canvas's.
    pub as_named: Option<Box<Self>>,
    /// The same work, if some of those numbers are the student's, and some Canvas's.
    pub as_parts: Option<Box<Self>>,
    /// The same work, with the copy before the last of each file that has several.
    pub with_previous_copies: Option<Box<Self>>,
    /// In a hand-in `as_named` or `as_parts`: the sources that could also be copies of one another.
    pub numbered_sources: Vec<PathBuf>,
    /// The earliest first. Most layouts have one upload, whose date is empty.
    pub(super) upload_dates: Vec<String>,
    /// By upload, then by name.
    pub(super) files: Vec<StudentFile>,
    pub(super) extras: Vec<Extra>,
    pub(super) faults: Vec<Fault>,
    pub(super) chosen_copies: Vec<ChosenCopy>,
}

impl HandIn {
    /// Whether it holds nothing in which a program could be.
    pub fn has_only_documents(&self) -> bool {
        self.faults.is_empty() && self.files.iter().all(StudentFile::is_report)
    }

    /// Whether the order of `upload_dates` is arbitrary, because they could not be read.
    pub(super) fn is_unordered(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault.cause, UnclearCause::UnorderedUploads(_)))
    }

    pub(super) fn upload_of(&self, date: &str) -> usize {
        self.upload_dates.iter().position(|known| known == date).unwrap_or_default()
    }
}

/// Why work is a student's, where its name does not simply hold their id.
#[derive(Clone)]
pub enum Ownership {
    TeamName,
    /// With Brightspace's number for the user.
    BrightspaceUser(String),
    /// With the group's name.
    MoodleGroup(String),
}

impl fmt::Display for Ownership {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TeamName => f.write_str("handed in under the team's name"),
            Self::BrightspaceUser(number) => {
                write!(f, "Brightspace user {number}, found on the roster by name")
            }
            Self::MoodleGroup(name) => write!(f, "the work of the group {name}"),
        }
    }
}

#[derive(Clone)]
pub(super) struct StudentFile {
    /// Relative to the student's own folder.
    pub name: String,
    /// The file's name in the download.
    pub original: String,
    pub path: PathBuf,
    /// Canvas's number for the file.
    pub attachment: Option<u64>,
    /// A position in [`HandIn::upload_dates`].
    pub upload: usize,
}

impl StudentFile {
    pub fn starts_with(&self, signature: &[u8]) -> bool {
        read_start(&self.path, signature.len() as u64).is_ok_and(|start| start == signature)
    }

    /// Goes by the file's name.
    pub fn is_report(&self) -> bool {
        name_ends_in(&self.name, DOCUMENT_EXTENSIONS)
    }

    /// Goes by the file's content, whatever it is called.
    pub fn is_document(&self) -> bool {
        DOCUMENT_SIGNATURES.iter().any(|signature| self.starts_with(signature))
    }
}

/// A folder or a hidden file. It goes along with the student's work, but never says which that is.
#[derive(Clone)]
pub(super) struct Extra {
    /// Named relative to the student's own folder.
    pub file: SourceFile,
    pub upload: usize,
}

/// Names a file of one upload.
#[derive(Clone)]
pub(super) struct FileInUpload {
    pub name: String,
    pub upload: usize,
}

#[derive(Clone)]
pub(super) struct Fault {
    /// `None` for a fault of the whole hand-in.
    pub file: Option<FileInUpload>,
    pub cause: UnclearCause,
}

impl Fault {
    /// `text` names the file and says what is wrong with it.
    pub fn of_file(name: &str, upload: usize, text: String) -> Self {
        let file = FileInUpload { name: name.to_owned(), upload };
        Self { file: Some(file), cause: UnclearCause::BadFile(text) }
    }
}

/// A file that was chosen among its copies.
#[derive(Clone)]
pub(super) struct ChosenCopy {
    pub file: FileInUpload,
    pub cause: DoubtCause,
}

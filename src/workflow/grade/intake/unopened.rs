//! Tells the files in which a student's real program may lie, and which ojudge does not open.

use std::path::Path;

use super::classify::Classifier;
use super::hand_in::StudentFile;
use super::names::{last_part, name_ends_in, stem};
use crate::program::submission::{SourceFile, same_name};

const ARCHIVE_EXTENSIONS: &[&str] = &[
    "7z", "rar", "tar", "tgz", "tbz", "tbz2", "txz", "gz", "bz2", "xz", "zst", "lz", "lzma",
    "zipx", "cab", "alz", "egg", "sitx", "dmg", "iso", "bundle", "jar", "war", "whl",
];
/// How a zip, a 7z, a RAR, a gzip, an xz and a zstd file start.
const ARCHIVE_SIGNATURES: [&[u8]; 6] =
    [b"PK\x03\x04", b"7z\xbc\xaf", b"Rar!\x1a", b"\x1f\x8b\x08", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];
const NOTEBOOK_EXTENSIONS: &[&str] = &["ipynb"];

/// Sources in languages that courses use, that are not set up here or count only alone.
const OTHER_SOURCE_EXTENSIONS: &[&str] = &[
    "kt", "scala", "rb", "php", "pas", "hs", "ml", "swift", "m", "r", "jl", "lua", "pl", "ts",
    "dart", "f90", "asm", "vb", "fs", "rkt", "lisp", "pyw",
];
/// What a word processor adds to a source's name. A printout of a source has such a name too.
const DOCUMENT_EXTENSIONS: &[&str] = &["rtf", "doc", "docx", "odt", "pdf"];

/// Whether the file is an archive, by its name or, where that tells nothing, by its content.
pub(super) fn is_packed(file: &StudentFile) -> bool {
    if last_part(&file.name).contains('.') {
        return name_ends_in(&file.name, ARCHIVE_EXTENSIONS)
            || name_ends_in(&file.name, NOTEBOOK_EXTENSIONS);
    }
    ARCHIVE_SIGNATURES.iter().any(|signature| file.starts_with(signature))
}

/// `all` are the student's files, among them `file`.
pub(super) fn may_hide_source(
    classifier: Classifier,
    file: &StudentFile,
    all: &[&StudentFile],
) -> bool {
    let name = &file.name;
    let inner_name = stem(name);
    if name_ends_in(name, &["txt"]) {
        // `main.py.txt` is how Notepad saves a program.
        return classifier.is_source(inner_name);
    }
    if name_ends_in(name, DOCUMENT_EXTENSIONS) {
        let is_printout = all.iter().any(|other| same_name(last_part(&other.name), inner_name));
        return classifier.is_source(inner_name) && !is_printout;
    }
    is_packed(file) || (name_ends_in(name, OTHER_SOURCE_EXTENSIONS) && !classifier.is_code(name))
}

/// Whether a student's file `name` is what the teacher's own file is: it has that name, or is of
/// that kind and no archive.
pub fn is_like(name: &str, teachers: &SourceFile) -> bool {
    let name = Path::new(name);
    let is_archive = name_ends_in(&name.to_string_lossy(), ARCHIVE_EXTENSIONS);
    let has_extension = name.extension().is_some() && name.extension() == teachers.name.extension();
    name.file_name() == teachers.name.file_name() || (has_extension && !is_archive)
}

//! Tells the files in which a student's real program may lie, and which ojudge does not open.

use std::path::Path;

use super::STUDENT_LIMITS;
use super::classify::Classifier;
use super::hand_in::StudentFile;
use super::names::{folders_above, is_number, is_zip, last_part, name_ends_in, stem};
use crate::program::notebook::{Notebook, has_notebook_name, is_without_code, script_name};
use crate::program::submission::{Project, SourceFile, same_name};
use crate::support::archive::Archive;

const ARCHIVE_EXTENSIONS: &[&str] = &[
    "7z", "rar", "tar", "tgz", "tbz", "tbz2", "txz", "zipx", "cab", "alz", "egg", "sitx", "dmg",
    "iso", "bundle", "arj",
];
/// Zips that tools make, mostly of compiled code.
const PACKAGE_EXTENSIONS: &[&str] = &["jar", "war", "whl"];
const LIBRARY_FOLDERS: &[&str] = &["lib", "libs"];
/// Each of these holds one file, whose name comes before it.
const COMPRESSION_EXTENSIONS: &[&str] = &["gz", "bz2", "xz", "zst", "lz", "lzma", "z"];
/// What browsers add to the name of an unfinished download.
const DOWNLOAD_EXTENSIONS: &[&str] = &["crdownload", "part", "download"];
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// How a 7z and a RAR file start.
const ARCHIVE_SIGNATURES: [&[u8]; 2] = [b"7z\xbc\xaf", b"Rar!\x1a"];
/// How a gzip, an xz and a zstd file start, and so many a format of data.
const COMPRESSION_SIGNATURES: [&[u8]; 3] = [b"\x1f\x8b\x08", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];

/// Sources in languages that courses use, that are not set up here or count only alone.
const OTHER_SOURCE_EXTENSIONS: &[&str] = &[
    "kt", "scala", "rb", "php", "pas", "hs", "ml", "swift", "lua", "dart", "f90", "asm", "vb",
    "fs", "rkt", "lisp", "pyw",
];
/// Languages in which plots, scripts and declarations often come along with another's program.
const SIDE_SOURCE_EXTENSIONS: &[&str] = &["m", "r", "jl", "pl", "ts"];
/// What a word processor adds to a source's name. A printout of a source has such a name too.
const DOCUMENT_EXTENSIONS: &[&str] = &["rtf", "doc", "docx", "odt", "pdf"];

/// Whether the file is an archive, by its name or by its content.
pub(super) fn is_packed(file: &StudentFile) -> bool {
    let starts_with_any =
        |signatures: &[&[u8]]| signatures.iter().any(|start| file.starts_with(start));
    if is_archive_name(&file.name) || starts_with_any(&ARCHIVE_SIGNATURES) {
        return true;
    }
    !last_part(&file.name).contains('.')
        && (file.starts_with(ZIP_SIGNATURE) || starts_with_any(&COMPRESSION_SIGNATURES))
}

/// `final.7z`, `final.7z.001`, `final.tar.Z` and `final.gz` are such names, and `input.txt.gz` is
/// none.
fn is_archive_name(name: &str) -> bool {
    let Some((inner, extension)) = last_part(name).rsplit_once('.') else { return false };
    if name_ends_in(name, COMPRESSION_EXTENSIONS) {
        return !inner.contains('.') || is_archive_name(inner);
    }
    if is_number(extension) || name_ends_in(name, DOWNLOAD_EXTENSIONS) {
        return is_archive_name(inner);
    }
    is_zip(name) || name_ends_in(name, ARCHIVE_EXTENSIONS) || name_ends_in(name, PACKAGE_EXTENSIONS)
}

/// Whether the file is a zip, under whatever name, that lists a source.
fn is_zip_of_sources(classifier: Classifier, file: &StudentFile) -> bool {
    file.starts_with(ZIP_SIGNATURE)
        && Archive::open(&file.path, STUDENT_LIMITS)
            .is_ok_and(|(_, entries)| entries.iter().any(|entry| classifier.is_source(&entry.name)))
}

/// `main.py`, from `main.py (1)`.
fn without_download_number(name: &str) -> Option<&str> {
    let (original, number) = name.strip_suffix(')')?.rsplit_once('(')?;
    if is_number(number) { Some(original.trim_end()) } else { None }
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
    if name_ends_in(name, PACKAGE_EXTENSIONS) {
        // Some libraries come with their sources.
        let is_library =
            folders_above(name).any(|folder| LIBRARY_FOLDERS.contains(&last_part(folder)));
        return !is_library && is_zip_of_sources(classifier, file);
    }
    if classifier.is_code(name) {
        return has_notebook_name(name.as_ref());
    }
    if name_ends_in(name, SIDE_SOURCE_EXTENSIONS) {
        return classifier.is_problem(inner_name) || same_name(inner_name, "main");
    }
    name_ends_in(name, OTHER_SOURCE_EXTENSIONS)
        || (name_ends_in(name, COMPRESSION_EXTENSIONS) && classifier.is_source(inner_name))
        || without_download_number(name)
            .is_some_and(|name| classifier.is_source(name) || is_archive_name(name))
        || is_packed(file)
        || is_zip_of_sources(classifier, file)
}

/// Whether a student's file `name` is what the teacher's own file is: it has that name, or is of
/// that kind and no archive.
pub fn is_like(name: &str, teachers: &SourceFile) -> bool {
    let name = Path::new(name);
    let is_archive = is_archive_name(&name.to_string_lossy());
    let has_extension = name.extension().is_some() && name.extension() == teachers.name.extension();
    name.file_name() == teachers.name.file_name() || (has_extension && !is_archive)
}

/// Whether `name` is a notebook among `files` whose code is judged, or is tried if points are lost.
/// So is one without any code. `project` is the problem's.
pub fn is_opened_notebook(name: &str, files: &[SourceFile], project: Option<&Project>) -> bool {
    let named = |name: &Path| files.iter().find(|file| file.name == name);
    let name = Path::new(name);
    if !has_notebook_name(name) {
        return false;
    }
    if named(name).is_some_and(|file| is_without_code(name, &file.path)) {
        return true;
    }
    let Some(Ok(notebook)) = named(name).map(|file| Notebook::read(&file.path)) else {
        return false;
    };
    project.is_none_or(|project| {
        let export = named(&script_name(name));
        project.runs_notebooks() && export.is_none_or(|export| notebook.is_all_in(&export.path))
    })
}

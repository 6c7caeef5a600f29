//! Chooses the files that are no code, but that a program finds in its working folder.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::executable::is_native_file;
use super::scan::quoted_names;
use super::{Assignment, Need, Source, SourceFile, has_extension};
use crate::model::{DoubtCause, DropReason};
use crate::program::language::{Language, Languages};
use crate::support::files::{name_of, stem_of};
use crate::support::units::ByteSize;

/// Data files are copied for every run, so their count and their total size are limited.
const MOST_FILES: usize = 200;
const LARGEST_TOTAL: ByteSize = ByteSize::mib(32);
/// A larger file that no source names is a report or a picture.
const LARGEST_UNNAMED: ByteSize = ByteSize::mib(1);

/// Build products are no data files: an old build must never stand in for a source.
const NEVER_DATA_EXTENSIONS: [&str; 9] =
    ["class", "o", "obj", "a", "dll", "exe", "pdb", "pyc", "gch"];

/// A file that may become one of a program's data files.
struct Candidate {
    file: SourceFile,
    /// A source of the program has its name in a string.
    is_named: bool,
    size: u64,
}

/// Adds the data files among `own` and the supplied ones. `folder` is where the sources were.
pub fn add(
    source: &mut Source,
    own: &[SourceFile],
    folder: &Path,
    assignment: Assignment,
    languages: &Languages,
) {
    let files = data_files(&source.language, own, folder, assignment, languages);
    if files.is_empty() {
        return;
    }
    // As in `ojudge test . .`, where any other file may be an answer.
    let is_in_problem = own.first().is_some_and(|file| {
        assignment.private.iter().any(|private| private.join(&file.name) == file.path)
    });

    let mut room = LARGEST_TOTAL.0;
    for Candidate { file, is_named, size } in by_priority(files, source) {
        let is_over_limits = size > room
            || source.data.len() == MOST_FILES
            || (!is_named && size > LARGEST_UNNAMED.0);
        let drop_reason = if !file.is_supplied && is_named_like_input_or_output(&file.name) {
            Some(DropReason::NamedLikeInputOrOutput)
        } else if !file.is_supplied && is_in_problem {
            Some(DropReason::AmongProblemsFiles)
        } else if is_over_limits {
            Some(DropReason::OverLimits)
        } else {
            None
        };

        if let Some(reason) = drop_reason {
            // A file that the cases give or expect is not missed.
            if is_named && !assignment.case_files.contains(&file.name.to_str()) {
                source.doubts.push(DoubtCause::DroppedData { file: file.name, reason }.into());
            }
        } else if can_be_copied(&file, &source.data) {
            room -= size;
            let need = if is_named { Need::Included } else { Need::Unlikely };
            source.data.push(SourceFile { need, ..file });
        }
    }
}

/// The files that are no code, under their names in the working folder. Of two with one name the
/// teacher's wins, and then the one from the sources' `folder`.
fn data_files(
    language: &Language,
    own: &[SourceFile],
    folder: &Path,
    assignment: Assignment,
    languages: &Languages,
) -> Vec<SourceFile> {
    let mut files: Vec<_> =
        assignment.supplied.of(language).iter().map(SourceFile::as_supplied).collect();
    let (beside_sources, elsewhere): (Vec<_>, Vec<_>) =
        own.iter().partition(|file| file.name.starts_with(folder));
    for file in beside_sources.into_iter().chain(elsewhere) {
        let name = file.name.strip_prefix(folder).unwrap_or(&file.name);
        files.push(SourceFile::new(name, &file.path));
    }
    files.retain(|file| is_data(&file.name, language, languages));
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.name.clone()));
    files
}

fn is_data(name: &Path, language: &Language, languages: &Languages) -> bool {
    // A script's companion, such as a JSON file, may be opened as well as imported.
    let is_header = !language.interpreted && language.is_companion(name);
    languages.of_file(name).is_none() && !is_header && !has_extension(name, &NEVER_DATA_EXTENSIONS)
}

/// The teacher's files first, then those that `source` names, and the small before the large.
fn by_priority(files: Vec<SourceFile>, source: &Source) -> Vec<Candidate> {
    let quoted = quoted_names(&source.files);
    let mut candidates = Vec::new();
    for file in files {
        let is_named = quoted.contains(&name_of(&file.name));
        let size = fs::metadata(&file.path).map_or(0, |metadata| metadata.len());
        candidates.push(Candidate { file, is_named, size });
    }
    candidates.sort_by_key(|candidate| {
        (!candidate.file.is_supplied, !candidate.is_named, candidate.size)
    });
    candidates
}

/// Many a program reads its author's `input.txt` if that is there, and standard input otherwise.
fn is_named_like_input_or_output(name: &Path) -> bool {
    matches!(stem_of(name).to_lowercase().as_str(), "input" | "in" | "output" | "out")
        || has_extension(name, &["in", "inp", "out", "ans"])
}

/// Whether it is readable, is no executable, and fits beside the files that are `taken` already.
fn can_be_copied(file: &SourceFile, taken: &[SourceFile]) -> bool {
    matches!(is_native_file(&file.path), Ok(false))
        && !taken.iter().any(|other| file.clashes_with(other))
}

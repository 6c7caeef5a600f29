//! Chooses the files that are no code, but that a plain program finds in its working folder.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::driver::package_of;
use super::kept::{Kept, keep_only_empty_folders};
use super::scan::{quoted_names, text_of};
use super::{Assignment, Form, Need, Source, SourceFile, has_extension, same_name};
use crate::model::{DoubtCause, DropReason};
use crate::program::language::Languages;
use crate::support::files::handed_in::is_node_package;
use crate::support::files::{name_of, stem_of};
use crate::support::units::ByteSize;

/// How much data is copied for every run.
const USUAL_ROOM: Room = Room { files: 200, bytes: ByteSize::mib(32).0 };
/// How much more is copied for a program that fails without it.
const TRIAL_ROOM: Room = Room { files: 10_000, bytes: ByteSize::mib(256).0 };
/// A larger file that no source names is most likely a report or a picture.
const LARGEST_UNNAMED: ByteSize = ByteSize::mib(1);

/// The extensions of the inputs and outputs that a student has tried the program with.
const TRIAL_EXTENSIONS: [&str; 4] = ["in", "inp", "out", "ans"];

#[derive(Clone, Copy)]
struct Room {
    files: usize,
    bytes: u64,
}

impl Room {
    /// Takes the room for a file of `size`, if there is enough.
    fn take(&mut self, size: u64) -> bool {
        let fits = self.files > 0 && size <= self.bytes;
        if fits {
            self.files -= 1;
            self.bytes -= size;
        }
        fits
    }
}

/// A file that may become one of a program's data files.
struct Candidate {
    file: SourceFile,
    /// A source of the program has its name in a string.
    is_named: bool,
    size: u64,
}

/// When a program gets a file.
enum Given {
    Always,
    /// In a trial, after the program has failed without it.
    IfMissed,
    /// The program has no use for it.
    Never,
    Refused(DropReason),
}

/// Adds the data files among `handed_in` and the supplied ones. `folder` is where the sources were.
pub fn add(
    source: &mut Source,
    handed_in: &[SourceFile],
    folder: &Path,
    assignment: Assignment,
    languages: &Languages,
) {
    let mut kept = Kept::sort(handed_in);
    // As in `ojudge test . .`, where any other file may be an answer.
    let is_in_problem = kept.work.first().is_some_and(|file| {
        assignment.private.iter().any(|private| private.join(&file.name) == file.path)
    });
    keep_only_empty_folders(&mut kept.passive, &kept.work);
    kept.work
        .retain(|file| !source.language.is_code(&file.name) || !source.has_file_at(&file.path));
    kept.leave_out_products(assignment.rules);
    if !is_in_problem {
        source.left_out.products = named_from(folder, &kept.left_out.products);
    }

    let files = data_files(source, &kept, folder, assignment, languages);
    let mut usual_room = USUAL_ROOM;
    let mut trial_room = TRIAL_ROOM;
    for candidate in by_priority(files, source) {
        let given = if is_in_problem && !candidate.file.is_supplied {
            Given::Refused(DropReason::AmongProblemsFiles)
        } else {
            when_given(&candidate, source, assignment, languages)
        };
        let Candidate { file, is_named, size } = candidate;
        let is_in_way = |other: &SourceFile| other.clashes_with(&file);
        let reason = match given {
            Given::Never => continue,
            _ if source.data.iter().any(is_in_way) => continue,
            Given::Always if usual_room.take(size) => {
                let is_for_compiler =
                    is_named || file.is_passive() || has_extension(&file.name, &["class"]);
                let need = if is_for_compiler { Need::Included } else { Need::Unlikely };
                source.data.push(SourceFile { need, ..file });
                continue;
            }
            Given::Always | Given::IfMissed if trial_room.take(size) => {
                source.left_out.data.push(file);
                continue;
            }
            Given::Always | Given::IfMissed => DropReason::OverLimits,
            Given::Refused(reason) => reason,
        };
        // A file that the cases give or expect is not missed.
        if is_named && !assignment.case_files.contains(&file.name.to_str()) {
            if reason == DropReason::NamedLikeInputOrOutput && trial_room.take(size) {
                source.left_out.trial_inputs.push(file.clone());
            }
            source.doubts.push(DoubtCause::DroppedData { file: file.name, reason }.into());
        }
    }
}

fn when_given(
    Candidate { file, is_named, size }: &Candidate,
    source: &Source,
    assignment: Assignment,
    languages: &Languages,
) -> Given {
    let name = &file.name;
    if is_node_package(name) {
        return Given::IfMissed;
    }
    if file.is_tool_setting() && !is_named {
        // A `.gitkeep` is there for its folder's sake.
        return if name.ends_with(".gitkeep") { Given::Always } else { Given::Never };
    }
    // A program may read or start a source in another language.
    if languages.of_file(name).is_some() && !file.is_passive() {
        let is_allowed = file.is_supplied || !assignment.rules.forbids(file, languages);
        return if *is_named && is_allowed { Given::IfMissed } else { Given::Never };
    }
    if !file.is_supplied && file.form == Form::File {
        if stands_for_standard_stream(name, assignment.id) {
            return Given::Refused(DropReason::NamedLikeInputOrOutput);
        }
        if has_extension(name, &TRIAL_EXTENSIONS) {
            return if mentions_extension(source, name) { Given::IfMissed } else { Given::Never };
        }
    }
    if !is_named && *size > LARGEST_UNNAMED.0 { Given::IfMissed } else { Given::Always }
}

/// The files that are not the program's own, under their names in the working folder. Of two with
/// one name the teacher's wins, and then the one from the sources' `folder`.
fn data_files(
    source: &Source,
    kept: &Kept,
    folder: &Path,
    assignment: Assignment,
    languages: &Languages,
) -> Vec<SourceFile> {
    let language = &source.language;
    let supplied = assignment.supplied;
    let teachers = supplied.of(language).iter().chain(supplied.passive_of(language));
    let mut files: Vec<_> = teachers.map(SourceFile::as_supplied).collect();
    files.extend(named_from(folder, &[&kept.work[..], &kept.passive].concat()));
    files.extend(resources_in_package(source, &kept.work, folder));
    files.retain(|file| {
        // A script's companion, such as a JSON file, may be opened as well as imported.
        let is_header = !language.interpreted && language.is_companion(&file.name);
        let is_own_language =
            languages.of_file(&file.name).is_some() && language.is_source(&file.name);
        file.is_passive() || !(is_header || is_own_language)
    });
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.name.clone()));
    keep_only_empty_folders(&mut files, &source.files);
    files
}

/// A Java class looks for the files beside its source under its package's path.
fn resources_in_package(source: &Source, files: &[SourceFile], folder: &Path) -> Vec<SourceFile> {
    if !source.language.syntax.class_based {
        return Vec::new();
    }
    let texts: Vec<_> = source.files.iter().map(text_of).collect();
    if !texts.iter().any(|text| text.contains("getResource")) {
        return Vec::new();
    }
    let Some(line) = texts.iter().find_map(|text| package_of(text.as_bytes())) else {
        return Vec::new();
    };
    let line = String::from_utf8_lossy(line);
    let package = line.trim_start_matches("package").trim_matches([' ', '\t', ';']);
    let package: PathBuf = package.split('.').collect();
    let in_package = |file: &SourceFile| {
        let name = package.join(file.name.strip_prefix(folder).ok()?);
        Some(SourceFile { name, ..file.clone() })
    };
    files.iter().filter_map(in_package).collect()
}

/// The files below `folder`, named from there, and then the others under their own names.
fn named_from(folder: &Path, files: &[SourceFile]) -> Vec<SourceFile> {
    let (beside_sources, elsewhere): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.name.starts_with(folder));
    let mut named = Vec::new();
    for file in beside_sources.into_iter().chain(elsewhere) {
        let name = file.name.strip_prefix(folder).unwrap_or(&file.name);
        named.push(SourceFile { name: name.to_owned(), ..file.clone() });
    }
    named
}

/// The teacher's files first, then those that `source` names, and the small before the large. A file
/// that cannot be read is left out.
fn by_priority(files: Vec<SourceFile>, source: &Source) -> Vec<Candidate> {
    if files.is_empty() {
        return Vec::new();
    }
    let quoted = quoted_names(&source.files);
    let mut candidates = Vec::new();
    for file in files {
        let is_named = quoted.contains(&name_of(&file.name));
        let mut size = 0;
        if file.form.has_content() {
            let Ok(metadata) = File::open(&file.path).and_then(|opened| opened.metadata()) else {
                continue;
            };
            size = metadata.len();
        }
        candidates.push(Candidate { file, is_named, size });
    }
    candidates.sort_by_key(|candidate| {
        (!candidate.file.is_supplied, !candidate.is_named, candidate.size)
    });
    candidates
}

/// Many a program reads its author's `input.txt` if that is there, and standard input otherwise.
fn stands_for_standard_stream(name: &Path, problem_id: &str) -> bool {
    let stem = stem_of(name);
    matches!(stem.to_lowercase().as_str(), "input" | "in" | "output" | "out")
        || (same_name(&stem, problem_id) && has_extension(name, &TRIAL_EXTENSIONS))
}

/// Whether a string in a source ends in the extension of `name`, as one that names the file must.
fn mentions_extension(source: &Source, name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default().to_string_lossy();
    let endings = ['"', '\'', '`'].map(|quote| format!(".{extension}{quote}"));
    source.files.iter().map(text_of).any(|text| endings.iter().any(|end| text.contains(end)))
}

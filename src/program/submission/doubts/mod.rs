//! Notes what, in a submission's files, may explain a failure that is not the program's fault.
//!
//! This file looks at the files that were not judged, `supplied` at how the student's files fit
//! the teacher's, and `text` at the files that a lone source names.

mod supplied;
mod text;

use std::path::PathBuf;

pub use text::include_out_of_reach;

use super::scan::{ScannedFile, differs};
use super::{Assignment, Need, Program, Source, SourceFile};
use crate::model::{BuildInfo, Doubt, DoubtCause};
use crate::program::language::{Language, Languages};
use crate::program::notebook::{is_without_code, script_name};
use crate::support::text::display_path;

impl Program {
    /// The doubts that remain once the program's build is known.
    pub fn doubts(&self, build: Option<&BuildInfo>) -> Vec<Doubt> {
        let Self::Source(source) = self else { return Vec::new() };
        let mut doubts = source.doubts.clone();
        if let Some(build) = build
            && let Some(cause) = dropped_sources(source, build)
        {
            doubts.push(cause.into());
        }
        doubts
    }
}

/// Adds the doubts that reading the files gives. `handed_in` is all that the program was chosen from.
pub fn add(
    source: &mut Source,
    handed_in: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) {
    let language = &source.language;
    let supplied_files = assignment.supplied.of(language);
    let judged = judged_code(source, handed_in);
    let unused: Vec<_> = handed_in.iter().filter(|file| !source.has_file_at(&file.path)).collect();

    let causes = [
        other_solutions(&judged, &unused, supplied_files, assignment, languages),
        lost_changes(&unused, supplied_files, language),
        supplied::bypassed_driver(source, assignment, languages),
        supplied::unreached_by_driver(source),
    ];
    source.doubts.extend(causes.into_iter().flatten().map(Doubt::from));
}

/// The student's code in the program, under the names with which it was handed in.
fn judged_code<'a>(source: &'a Source, handed_in: &'a [SourceFile]) -> Vec<&'a SourceFile> {
    let mut judged = Vec::new();
    for file in &source.files {
        if file.is_supplied || file.need == Need::Unlikely || !source.language.is_code(&file.name) {
            continue;
        }
        let original = handed_in.iter().find(|original| original.path == file.path);
        judged.push(original.unwrap_or(file));
    }
    judged
}

/// The unused sources that could be the solution too.
fn other_solutions(
    judged: &[&SourceFile],
    unused: &[&SourceFile],
    supplied: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) -> Option<DoubtCause> {
    let entry_point = judged.first()?;
    let mut others = Vec::new();
    for &file in unused {
        if let Some(language) = languages.of_file(&script_name(&file.name))
            && supplied_namesake(file, supplied).is_none()
            && !assignment.rules.is_starter(file)
            && !is_students_test(file, language)
            && !is_without_code(&file.name, &file.path)
        {
            others.push(file.own_name());
        }
    }
    if others.is_empty() {
        return None;
    }
    Some(DoubtCause::ChosenFile { judged: display_path(&entry_point.own_name()), others })
}

fn is_students_test(file: &SourceFile, language: &Language) -> bool {
    let scanned = ScannedFile::read(file.clone(), language);
    // Many a solution is called `test.py`.
    scanned.is_test_script() || (scanned.may_be_test() && scanned.stem() != "test")
}

/// The student's edited copies of supplied files, which the teacher's have replaced.
fn lost_changes(
    unused: &[&SourceFile],
    supplied: &[SourceFile],
    language: &Language,
) -> Option<DoubtCause> {
    let mut files = Vec::new();
    for file in unused {
        if language.is_code(&file.name)
            && let Some(namesake) = supplied_namesake(file, supplied)
            && differs(file, namesake)
        {
            files.push(file.name.clone());
        }
    }
    if files.is_empty() {
        return None;
    }
    Some(DoubtCause::ReplacedBySupplied { files })
}

/// The supplied file with the same name as `file`, in any folder.
fn supplied_namesake<'a>(file: &SourceFile, supplied: &'a [SourceFile]) -> Option<&'a SourceFile> {
    supplied.iter().find(|other| other.name.file_name() == file.name.file_name())
}

/// The sources that looked like parts of the program, but that its build had to leave out.
fn dropped_sources(source: &Source, build: &BuildInfo) -> Option<DoubtCause> {
    let files: Vec<PathBuf> = source
        .files
        .iter()
        .filter(|file| file.need == Need::Likely)
        .filter(|file| build.left_out.iter().any(|name| file.name == *name))
        .map(|file| file.name.clone())
        .collect();
    if files.is_empty() {
        return None;
    }
    Some(DoubtCause::DroppedSources { files })
}

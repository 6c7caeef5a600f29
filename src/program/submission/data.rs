//! Chooses the files that are no code, but that a program finds in its working folder.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::executable::is_native;
use super::scan::quoted_names;
use super::{Assignment, Need, Source, SourceFile};
use crate::model::{Doubt, DoubtKind};
use crate::program::language::Languages;
use crate::support::files::{name_of, read_start, stem_of};
use crate::support::text::display_path;
use crate::support::units::ByteSize;

/// They are copied for every run.
const MOST_FILES: usize = 200;
const LARGEST: ByteSize = ByteSize::mib(32);
/// A larger file that no source names is a report or a picture.
const LARGEST_UNNAMED: ByteSize = ByteSize::mib(1);

/// An old build must never stand in for a source.
const BUILD_PRODUCTS: [&str; 9] = ["class", "o", "obj", "a", "dll", "exe", "pdb", "pyc", "gch"];

/// Adds the data files among `own` and the supplied ones. `folder` is where the sources were.
pub fn add(
    source: &mut Source,
    own: &[SourceFile],
    folder: &Path,
    assignment: Assignment,
    languages: &Languages,
) {
    let language = &source.language;
    let is_data = |file: &SourceFile| {
        languages.of_file(&file.name).is_none()
            && (language.interpreted || !language.is_companion(&file.name))
            && !has_extension(&file.name, &BUILD_PRODUCTS)
    };
    let supplied = assignment.supplied.of(language).iter();
    let mut files: Vec<_> =
        supplied.map(|it| SourceFile { is_supplied: true, ..it.clone() }).collect();
    let (beside, above): (Vec<_>, Vec<_>) = own.iter().partition(|it| it.name.starts_with(folder));
    for file in beside.into_iter().chain(above) {
        files.push(SourceFile::new(
            file.name.strip_prefix(folder).unwrap_or(&file.name),
            &file.path,
        ));
    }
    let mut names = HashSet::new();
    files.retain(|file| is_data(file) && names.insert(file.name.clone()));
    if files.is_empty() {
        return;
    }

    let quoted = quoted_names(&source.files);
    let is_named = |file: &SourceFile| quoted.contains(&name_of(&file.name));
    let size = |file: &SourceFile| fs::metadata(&file.path).map_or(0, |it| it.len());
    files.sort_by_cached_key(|file| (!file.is_supplied, !is_named(file), size(file)));
    // As in `ojudge test . .`, where any other file may be an answer.
    let is_in_problem = own.first().is_some_and(|file| {
        assignment.private.iter().any(|folder| folder.join(&file.name) == file.path)
    });
    let mut room = LARGEST.0;
    for file in files {
        let (size, is_named) = (size(&file), is_named(&file));
        let clashes = |other: &SourceFile| {
            other.name.starts_with(&file.name) || file.name.starts_with(&other.name)
        };
        let (fault, remedy) = if !file.is_supplied && is_trial_stream(&file.name) {
            (
                "is named like a trial's input or output",
                "give it another name, or supply it with the problem",
            )
        } else if !file.is_supplied && is_in_problem {
            ("lies among the problem's own files", "give the program a folder of its own")
        } else if size > room
            || source.data.len() == MOST_FILES
            || !is_named && size > LARGEST_UNNAMED.0
        {
            ("is past the limits on data files", "let programs read a copy with --allow-read")
        } else {
            let is_readable = read_start(&file.path, 4).is_ok_and(|start| !is_native(&start));
            if is_readable && !source.data.iter().any(clashes) {
                room -= size;
                source.data.push(SourceFile {
                    need: if is_named { Need::Included } else { Need::Unlikely },
                    ..file
                });
            }
            continue;
        };
        if is_named && !assignment.case_files.contains(&file.name.to_str()) {
            let cause = format!(
                "the program names {}, which was left out as it {fault}",
                display_path(&file.name)
            );
            source.doubts.push(Doubt::new(DoubtKind::LeftOut, cause, remedy));
        }
    }
}

/// Many a program reads its author's `input.txt` if that is there, and standard input otherwise.
fn is_trial_stream(name: &Path) -> bool {
    ["input", "in", "output", "out"].contains(&&*stem_of(name).to_lowercase())
        || has_extension(name, &["in", "inp", "out", "ans"])
}

fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    name.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

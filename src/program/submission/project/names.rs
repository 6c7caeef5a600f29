//! Gives a student's files the names by which a suite's tests look for them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::files::is_build_file;
use crate::model::DoubtCause;
use crate::program::language::{Language, Languages};
use crate::program::submission::kept::Kept;
use crate::program::submission::scan::{differs, is_package_entry, scan};
use crate::program::submission::{Assignment, SourceFile, driver, names_of, same_name};
use crate::support::files::stem_of;

/// Whether `name` is `expected` but for its letter case, its separators, and what a browser or a
/// file manager adds to a copy, as in `Lab (1).py`.
pub fn is_variant(name: &Path, expected: &Path) -> bool {
    static COPY_MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?: ?\([0-9]+\)|(?: -)? [Cc]opy(?: [0-9]+)?)+$").expect("a fixed pattern")
    });
    let lower_extension = |path: &Path| path.extension().map(|found| found.to_ascii_lowercase());
    name.parent() == expected.parent()
        && lower_extension(name) == lower_extension(expected)
        && same_name(&COPY_MARK.replace(&stem_of(name), ""), &stem_of(expected))
}

/// Whether `name` opens a package that is imported as the module `expected` is: `lab/__init__.py`
/// for `lab.py`.
pub fn is_package_for(name: &Path, expected: &Path) -> bool {
    is_package_entry(name)
        && name.extension() == expected.extension()
        && name.parent() == Some(&expected.with_extension(""))
}

/// Finds the student's file for each of the `expected` names. Gives a doubt if there are several.
pub fn fit(
    kept: &mut Kept,
    expected: &[PathBuf],
    assignment: Assignment,
    languages: &Languages,
) -> Option<DoubtCause> {
    let mut doubt = None;
    // A Java file is named after its class.
    for language in languages.iter().filter(|language| !language.syntax.class_based) {
        let supplied = &assignment.supplied.default;
        let mut wanted: Vec<_> = expected.iter().filter(|name| language.is_source(name)).collect();
        wanted.retain(|name| supplied.iter().all(|file| file.name != **name));
        if wanted.is_empty() {
            continue;
        }
        let has_any = wanted.iter().any(|name| kept.work.iter().any(|file| answers(file, name)));
        let starts = unused_sources(&kept.work, language, assignment);

        for name in &wanted {
            let mut candidates = kept.work.clone();
            candidates.retain(|file| answers(file, name));
            let is_lone = starts.len() == 1;
            let takes_any_name = if language.interpreted {
                let stem = stem_of(name);
                !has_any || (is_lone && (stem == driver::MODULE || stem == assignment.id))
            } else {
                is_lone && wanted.len() == 1
            };
            if candidates.is_empty() && takes_any_name {
                candidates.clone_from(&starts);
            }
            doubt = doubt.or(choose(kept, name, &candidates, language));
        }
    }
    doubt
}

/// Removes the sources that [`fit`] could take in place of the one that lies at `chosen`.
pub fn remove_rivals(
    handed_in: &mut Vec<SourceFile>,
    chosen: &Path,
    expected: &[PathBuf],
    languages: &Languages,
) {
    let Some(chosen) = handed_in.iter().find(|file| file.path == chosen).cloned() else { return };
    let Some(language) = languages.of_file(&chosen.name) else { return };
    let expected: Vec<_> = expected
        .iter()
        .filter(|name| language.is_source(name))
        .filter_map(|name| Some(chosen.name.with_file_name(name.file_name()?)))
        .collect();
    let sources = scan(handed_in, language);
    let is_rival = |file: &SourceFile| match expected.iter().find(|name| answers(&chosen, name)) {
        Some(name) => answers(file, name),
        None => {
            language.interpreted
                && !expected.is_empty()
                && language.is_source(&file.name)
                && !sources.iter().any(|user| user.uses(&file.name, language))
        }
    };
    handed_in.retain(|file| *file == chosen || !is_rival(file));
}

fn answers(file: &SourceFile, name: &Path) -> bool {
    is_variant(&file.name, name) || is_package_for(&file.name, name)
}

/// Gives `name` to the one of the `candidates` that is meant, if that can be told.
fn choose(
    kept: &mut Kept,
    name: &Path,
    candidates: &[SourceFile],
    language: &Language,
) -> Option<DoubtCause> {
    let first = candidates.first()?;
    if candidates.iter().any(|other| differs(first, other)) {
        let files = names_of(candidates);
        return Some(DoubtCause::SeveralCandidates { wanted: name.to_owned(), files });
    }
    give_name(kept, first, name, language);
    None
}

/// The student's own sources in `language` that none of the others imports.
fn unused_sources(
    work: &[SourceFile],
    language: &Language,
    assignment: Assignment,
) -> Vec<SourceFile> {
    let mut sources = scan(work, language);
    sources.retain(|source| {
        let is_supplied = assignment.supplied.default.iter().any(|file| file.name == source.name());
        language.is_source(source.name())
            && !is_supplied
            && !assignment.rules.is_starter(&source.file)
    });
    if sources.len() > 1 {
        sources.retain(|source| !source.is_test_script());
    }
    let unused = sources
        .iter()
        .filter(|source| !sources.iter().any(|user| user.uses(source.name(), language)));
    unused.map(|source| source.file.clone()).collect()
}

/// A script gets `name` as a second one, since the student's other files may import it. A compiled
/// source is renamed, unless a build file of the student's may name it.
fn give_name(kept: &mut Kept, file: &SourceFile, name: &Path, language: &Language) {
    let mut all = kept.work.iter().chain(&kept.passive);
    if all.any(|other| other.name == name || is_package_for(&other.name, name)) {
        return;
    }
    if language.interpreted {
        kept.passive.push(SourceFile::new(name, &file.path));
    } else if !kept.work.iter().any(|other| is_build_file(&other.name))
        && let Some(own) = kept.work.iter_mut().find(|own| *own == file)
    {
        own.name = name.to_owned();
    }
}

//! Puts a program together from its entry point, the author's other files and the teacher's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scan::{ScannedFile, add_imported, header_flags, scan};
use super::{Assignment, Need, Source, SourceFile, driver};
use crate::program::language::Language;

/// Whether a program could start from `file`, which is one of `all`.
pub fn is_start(file: &ScannedFile, all: &[ScannedFile], language: &Language) -> bool {
    if !language.is_source(&file.file.name) {
        return false;
    }
    if !language.interpreted {
        return file.has_main || language.syntax.main.is_none();
    }
    let is_main = |it: &ScannedFile| it.stem().eq_ignore_ascii_case("main");
    let mut users = all.iter().filter(|user| {
        !user.is_test_script() && !user.may_be_test() && user.uses(&file.file.name, language)
    });
    !file.is_test_script()
        && (is_main(file) || if file.has_main { !users.any(is_main) } else { users.count() == 0 })
}

/// The entry point, the files that cannot start a program of their own, and the supplied ones.
/// With the folder that held the program, which its files are no longer named for.
pub fn assemble(
    own: &[ScannedFile],
    entry: usize,
    assignment: Assignment,
    language: &Arc<Language>,
) -> (Source, PathBuf) {
    let is_test = |it: &ScannedFile| {
        let is_likely = it.may_be_test() && !own[entry].may_be_test();
        language.is_source(&it.file.name) && is_likely
            || language.interpreted && it.is_test_script()
    };
    let (mut kept, mut rest) = (vec![own[entry].clone()], Vec::new());
    for (_, other) in own.iter().enumerate().filter(|(at, _)| *at != entry) {
        let is_part = !is_start(other, own, language) && !is_test(other);
        if is_part { &mut kept } else { &mut rest }.push(other.clone());
    }

    let mut supplied = scan(assignment.supplied.of(language), language);
    supplied.iter_mut().for_each(|it| it.file.is_supplied = true);
    kept.retain(|it| !it.is_replaced_by(&supplied));
    rest.retain(|it| !it.is_replaced_by(&supplied));
    kept.iter_mut().skip(1).for_each(|part| part.file.need = Need::Likely);
    let folder = strip_shared_folder(&mut kept, &mut rest);
    if let Some(at) = driver::find(&supplied, own, assignment.id, language) {
        if !kept.iter().chain(&rest).any(|it| supplied[at].uses(&it.file.name, language))
            && let Some(module) =
                driver::wanted_module(&supplied[at], &supplied, assignment.id, language)
            && let Some(ScannedFile { file, .. }) = kept.first_mut()
            && language.is_source(&file.name)
        {
            let extension = file.name.extension().unwrap_or_default();
            file.name = file.name.with_file_name(module).with_extension(extension);
        }
        kept.insert(0, supplied.remove(at));
    }
    kept.extend(supplied);
    let (language, files) = complete(kept, rest, language);
    (Source::new(language, files), folder)
}

/// Adds those of the `spares` that the program turns out to need.
pub fn with_spares(source: Source, spares: &[SourceFile]) -> Source {
    let language = &source.language;
    let mut spares = scan(spares, language);
    let is_taken = |it: &ScannedFile| source.files.iter().any(|file| file.name == it.file.name);
    spares.retain(|spare| (language.interpreted || !spare.has_main) && !is_taken(spare));
    if spares.is_empty() {
        return source;
    }
    let (language, files) = complete(scan(&source.files, language), spares, language);
    Source { language, files, ..source }
}

/// The `kept` files and those of the `rest` that they import, or that the compiler may miss.
fn complete(
    mut kept: Vec<ScannedFile>,
    mut rest: Vec<ScannedFile>,
    language: &Arc<Language>,
) -> (Arc<Language>, Vec<SourceFile>) {
    add_imported(&mut kept, &mut rest, language);
    // Other languages' imports name every file that is needed.
    if language.building.separate_compilation
        || !language.interpreted && language.syntax.import.is_none()
    {
        // Under a driver, a helper may have kept the `main` that it was tried out with.
        let is_driven = language.building.separate_compilation
            && kept.first().is_some_and(|it| it.file.is_supplied);
        rest.retain(|it| is_driven || !is_start(it, &[], language));
        rest.iter_mut().for_each(|it| it.file.need = Need::Unlikely);
        kept.extend(rest);
    }
    let file = |(at, ScannedFile { file, .. }): (usize, &ScannedFile)| {
        let is_found = language.syntax.folder_is_package
            && file.name.parent() != kept[0].file.name.parent()
            || kept
                .iter()
                .any(|user| user.file.need != Need::Unlikely && user.includes(&file.name));
        let need = if at > 0 && is_found { Need::Included } else { file.need };
        SourceFile { need, ..file.clone() }
    };
    let mut language = language.clone();
    if language.syntax.preprocessor {
        for flag in header_flags(&kept) {
            Arc::make_mut(&mut language).add_flag(flag);
        }
    }
    (language, kept.iter().enumerate().map(file).collect::<Vec<_>>())
}

/// Drops the folders that hold the whole program, so that supplied files come to lie beside it.
fn strip_shared_folder(kept: &mut [ScannedFile], others: &mut [ScannedFile]) -> PathBuf {
    let Some(first) = kept.first().map(|it| it.file.name.clone()) else { return PathBuf::new() };
    let holds_all = |folder: &&Path| kept.iter().all(|it| it.file.name.starts_with(folder));
    let shared = first.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    for ScannedFile { file, .. } in kept.iter_mut().chain(others) {
        if let Ok(name) = file.name.strip_prefix(shared) {
            file.name = name.to_owned();
        }
    }
    shared.to_owned()
}

//! Puts a program together from its entry point, the author's other files and the teacher's.

use std::path::Path;
use std::sync::Arc;

use super::scan::{ScannedFile, add_imported, header_folders, scan};
use super::{Need, Source, SourceFile};
use crate::program::language::Language;

/// The name under which a supplied driver can import a submission's entry point.
const DRIVEN_MODULE: &str = "solution";

/// Whether a program could start from `file`, which is one of `all`.
pub fn is_start(file: &ScannedFile, all: &[ScannedFile], language: &Language) -> bool {
    if !language.is_source(&file.file.name) {
        return false;
    }
    if !language.interpreted {
        return file.has_main || language.main.is_none();
    }
    let is_main = |it: &ScannedFile| it.stem().eq_ignore_ascii_case("main");
    let mut users = all.iter().filter(|user| {
        !user.is_test_script() && !user.may_be_test() && user.uses(&file.file.name, language)
    });
    !file.is_test_script()
        && (is_main(file) || if file.has_main { !users.any(is_main) } else { users.count() == 0 })
}

/// The entry point, the files that cannot start a program of their own, and the `supplied` ones.
pub fn assemble(
    own: &[ScannedFile],
    entry: usize,
    supplied: &[SourceFile],
    language: &Arc<Language>,
) -> Source {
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

    let supplied = scan(supplied, language);
    kept.retain(|it| !is_replaced(it, &supplied));
    rest.retain(|it| !is_replaced(it, &supplied));
    kept.iter_mut().skip(1).for_each(|part| part.file.need = Need::Likely);
    strip_shared_folder(&mut kept, &mut rest);
    let (drivers, helpers): (Vec<_>, Vec<_>) =
        supplied.into_iter().partition(|it| is_driver(it, language));
    if let Some(driver) = drivers.first()
        && !kept.iter().chain(&rest).any(|it| driver.uses(&it.file.name, language))
        && let Some(entry) = kept.first_mut()
    {
        let module = entry.file.name.with_file_name(DRIVEN_MODULE);
        let module = module.with_extension(entry.file.name.extension().unwrap_or_default());
        if driver.uses(&module, language) {
            entry.file.name = module;
        }
    }
    source_of(drivers.into_iter().chain(kept).chain(helpers).collect(), rest, language)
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
    source_of(scan(&source.files, language), spares, language)
}

/// A program of the `kept` files and those of the `rest` that they import, or that the compiler may miss.
fn source_of(
    mut kept: Vec<ScannedFile>,
    mut rest: Vec<ScannedFile>,
    language: &Arc<Language>,
) -> Source {
    add_imported(&mut kept, &mut rest, language);
    // Other languages' imports name every file that is needed.
    if language.is_c_family() || !language.interpreted && language.import.is_none() {
        rest.retain(|it| !is_start(it, &[], language));
        rest.iter_mut().for_each(|it| it.file.need = Need::Unlikely);
        kept.extend(rest);
    }
    let file = |(at, ScannedFile { file, .. }): (usize, &ScannedFile)| {
        let is_found = language.folder_is_package
            && file.name.parent() != kept[0].file.name.parent()
            || kept
                .iter()
                .any(|user| user.file.need != Need::Unlikely && user.includes(&file.name));
        let need = if at > 0 && is_found { Need::Included } else { file.need };
        SourceFile { need, ..file.clone() }
    };
    let mut language = language.clone();
    if language.is_c_family() {
        for folder in header_folders(&kept) {
            Arc::make_mut(&mut language).add_flag(format!("-iquote./{folder}"));
        }
    }
    Source { language, files: kept.iter().enumerate().map(file).collect() }
}

/// Drops the folders that hold the whole program, so that supplied files come to lie beside it.
fn strip_shared_folder(kept: &mut [ScannedFile], others: &mut [ScannedFile]) {
    let Some(first) = kept.first().map(|it| it.file.name.clone()) else { return };
    let holds_all = |folder: &&Path| kept.iter().all(|it| it.file.name.starts_with(folder));
    let shared = first.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    for ScannedFile { file, .. } in kept.iter_mut().chain(others) {
        if let Ok(name) = file.name.strip_prefix(shared) {
            file.name = name.to_owned();
        }
    }
}

pub fn is_driver(supplied: &ScannedFile, language: &Language) -> bool {
    supplied.has_main || language.interpreted && supplied.stem().eq_ignore_ascii_case("main")
}

/// Whether one of the `supplied` files goes in its place.
pub fn is_replaced(own: &ScannedFile, supplied: &[ScannedFile]) -> bool {
    supplied.iter().any(|other| other.file.name.file_name() == own.file.name.file_name())
}

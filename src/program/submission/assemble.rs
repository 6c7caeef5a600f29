//! Puts a program together from its entry point, the author's other files and the teacher's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scan::{ScannedFile, add_imported, scan};
use super::{Assignment, Need, Source, SourceFile, driver, headers};
use crate::program::language::Language;

/// A program that was put together from some of a submission's files.
#[derive(Debug)]
pub struct Assembled {
    pub source: Source,
    /// The folder that held the whole program. The names of the program's files start below it.
    pub folder: PathBuf,
}

impl Assembled {
    /// For a program whose files keep the names with which they were handed in.
    pub fn at_top(source: Source) -> Self {
        Self { source, folder: PathBuf::new() }
    }
}

/// Whether a program could start from `file`, which is one of `all`.
pub fn can_start(file: &ScannedFile, all: &[ScannedFile], language: &Language) -> bool {
    if !language.is_source(file.name()) {
        return false;
    }
    if !language.interpreted {
        return file.has_main || language.syntax.main.is_none();
    }
    if file.is_test_script() {
        return false;
    }
    if file.is_named_main() {
        return true;
    }
    let mut importers = all.iter().filter(|other| {
        !other.is_test_script() && !other.may_be_test() && other.uses(file.name(), language)
    });
    if file.has_main {
        // A module may have a `main` to try itself out with.
        !importers.any(ScannedFile::is_named_main)
    } else {
        importers.next().is_none()
    }
}

/// The program that starts from `own[entry_index]`: with those of the student's `own` files that
/// cannot start a program themselves, and with the supplied ones.
pub fn assemble(
    own: &[ScannedFile],
    entry_index: usize,
    assignment: Assignment,
    language: &Arc<Language>,
) -> Assembled {
    let entry_point = &own[entry_index];
    let mut kept = vec![entry_point.clone()];
    let mut rest = Vec::new();
    for (index, file) in own.iter().enumerate() {
        if index == entry_index {
            continue;
        }
        if can_start(file, own, language) || is_test_beside(file, entry_point, language) {
            rest.push(file.clone());
        } else {
            kept.push(file.clone());
        }
    }

    let mut supplied = scan(assignment.supplied.of(language), language);
    for scanned in &mut supplied {
        scanned.file.is_supplied = true;
    }
    kept.retain(|file| !file.is_replaced_by(&supplied));
    rest.retain(|file| !file.is_replaced_by(&supplied));
    for part in kept.iter_mut().skip(1) {
        part.file.need = Need::Likely;
    }
    let folder = strip_shared_folder(&mut kept, &mut rest);

    if let Some(driver_index) = driver::find(&supplied, own, assignment.id, language) {
        let driver = &supplied[driver_index];
        let imports_student =
            kept.iter().chain(&rest).any(|file| driver.uses(file.name(), language));
        if !imports_student
            && let Some(module) = driver::wanted_module(driver, &supplied, assignment.id, language)
            && let Some(solution) = kept.first_mut()
            && language.is_source(solution.name())
        {
            rename_to_module(&mut solution.file, &module);
        }
        kept.insert(0, supplied.remove(driver_index));
    }
    kept.extend(supplied);

    let mut source = Source::new(language.clone(), Vec::new());
    set_files(&mut source, kept, rest);
    Assembled { source, folder }
}

/// Adds those of the `spares` that the program turns out to need.
pub fn add_spares(source: &mut Source, spares: &[SourceFile]) {
    let language = &source.language;
    let mut spares = scan(spares, language);
    spares.retain(|spare| language.interpreted || !spare.has_main);
    spares.retain(|spare| source.files.iter().all(|file| file.name != spare.name()));
    if !spares.is_empty() {
        let kept = scan(&source.files, language);
        set_files(source, kept, spares);
    }
}

/// Whether `file` is a test of the program that starts from `entry_point`.
fn is_test_beside(file: &ScannedFile, entry_point: &ScannedFile, language: &Language) -> bool {
    if language.interpreted && file.is_test_script() {
        return true;
    }
    // If the entry point looks like a test too, all may merely lie in a folder called `test`.
    language.is_source(file.name()) && file.may_be_test() && !entry_point.may_be_test()
}

/// Gives `file` the name under which a driver imports it. Its folder and its extension stay.
fn rename_to_module(file: &mut SourceFile, module: &Path) {
    let extension = file.name.extension().unwrap_or_default();
    file.name = file.name.with_file_name(module).with_extension(extension);
}

/// Makes the program of the `kept` files, and of those of the `rest` that they import or that the
/// compiler may miss.
fn set_files(source: &mut Source, mut kept: Vec<ScannedFile>, mut rest: Vec<ScannedFile>) {
    let language = &source.language;
    add_imported(&mut kept, &mut rest, language);
    if needs_unnamed_files(language) {
        // Under a driver, a helper may have kept the `main` that it was tried out with.
        let is_driven = language.building.separate_compilation
            && kept.first().is_some_and(|first| first.file.is_supplied);
        for mut other in rest {
            if is_driven || !can_start(&other, &[], language) {
                other.file.need = Need::Unlikely;
                kept.push(other);
            }
        }
    }

    source.files = kept.iter().map(|scanned| scanned.file.clone()).collect();
    for file in source.files.iter_mut().skip(1) {
        if is_found_by_compiler(file, &kept, language) {
            file.need = Need::Included;
        }
    }
    if language.syntax.preprocessor {
        for flag in headers::search_flags(&kept) {
            Arc::make_mut(&mut source.language).add_flag(flag);
        }
    }
}

/// Whether a program can need a source that none of its imports names.
fn needs_unnamed_files(language: &Language) -> bool {
    language.building.separate_compilation
        || (!language.interpreted && language.syntax.import.is_none())
}

/// Whether the compiler reads `file` without being given it. `program` starts with its entry point.
fn is_found_by_compiler(file: &SourceFile, program: &[ScannedFile], language: &Language) -> bool {
    let is_in_other_package =
        language.syntax.folder_is_package && file.name.parent() != program[0].name().parent();
    is_in_other_package
        || program.iter().any(|user| user.file.need != Need::Unlikely && user.includes(&file.name))
}

/// Drops the folders that hold all the `kept` files, so that supplied files come to lie beside
/// them. Gives what it dropped.
fn strip_shared_folder(kept: &mut [ScannedFile], others: &mut [ScannedFile]) -> PathBuf {
    let Some(first) = kept.first() else { return PathBuf::new() };
    let shared = first
        .name()
        .ancestors()
        .skip(1)
        .find(|folder| kept.iter().all(|file| file.name().starts_with(folder)))
        .map(Path::to_owned)
        .unwrap_or_default();
    for ScannedFile { file, .. } in kept.iter_mut().chain(others) {
        if let Ok(name) = file.name.strip_prefix(&shared) {
            file.name = name.to_owned();
        }
    }
    shared
}

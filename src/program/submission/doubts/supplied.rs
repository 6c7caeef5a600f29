//! Doubts about how a student's files fit the teacher's driver.

use crate::model::DoubtCause;
use crate::program::language::{Language, Languages};
use crate::program::submission::scan::{ScannedFile, scan, text_of};
use crate::program::submission::{Assignment, Source, SourceFile, driver};

/// The program starts by itself, because the problem has a driver only for another language.
pub fn bypassed_driver(
    source: &Source,
    assignment: Assignment,
    languages: &Languages,
) -> Option<DoubtCause> {
    let entry_point = source.files.first()?;
    if entry_point.is_supplied {
        return None;
    }
    let driven = languages
        .iter()
        .find(|other| other.name != source.language.name && has_driver(other, assignment))?;
    Some(DoubtCause::DriverBypassed {
        language: source.language.name.clone(),
        driver_language: driven.name.clone(),
    })
}

fn has_driver(language: &Language, assignment: Assignment) -> bool {
    if !assignment.supplies(language) {
        return false;
    }
    let supplied = scan(assignment.supplied.of(language), language);
    driver::find(&supplied, &[], assignment.id, language).is_some()
}

/// The first thing that keeps the driver from calling the student's code, which is `judged`.
pub fn clash_with_driver(source: &Source, judged: &[&SourceFile]) -> Option<DoubtCause> {
    let driver = source.files.first().filter(|entry_point| entry_point.is_supplied)?;
    let language = &source.language;
    if !language.interpreted {
        return judged.iter().find_map(|file| compiled_clash(file, driver, language));
    }
    if !reaches_student(source, driver) {
        return Some(DoubtCause::DriverImportsNothing { driver: driver.name.clone() });
    }
    judged.iter().find_map(|file| runs_on_import(file, driver))
}

/// Whether a supplied script imports a file of the student's, or the driver at least mentions one.
fn reaches_student(source: &Source, driver: &SourceFile) -> bool {
    let language = &source.language;
    let driver_text = text_of(driver);
    let (supplied, own): (Vec<_>, Vec<_>) =
        scan(&source.files, language).into_iter().partition(|scanned| scanned.file.is_supplied);
    own.iter().any(|module| {
        supplied.iter().any(|user| user.uses(module.name(), language))
            || driver_text.contains(&module.stem())
    })
}

fn runs_on_import(file: &SourceFile, driver: &SourceFile) -> Option<DoubtCause> {
    let line = driver::first_line_run_on_import(&text_of(file))?;
    Some(DoubtCause::RunsOnImport { file: file.name.clone(), line, driver: driver.name.clone() })
}

fn compiled_clash(
    file: &SourceFile,
    driver: &SourceFile,
    language: &Language,
) -> Option<DoubtCause> {
    // The linker joins separately compiled files, whatever namespaces they declare.
    if !language.building.separate_compilation && !have_same_package(file, driver) {
        return Some(DoubtCause::OtherPackage {
            file: file.name.clone(),
            driver: driver.name.clone(),
        });
    }
    // Where there are classes, each may have a `main`.
    if !language.syntax.class_based && ScannedFile::read(file.clone(), language).has_main {
        return Some(DoubtCause::SecondMain {
            file: file.name.clone(),
            driver: driver.name.clone(),
        });
    }
    None
}

fn have_same_package(one: &SourceFile, other: &SourceFile) -> bool {
    driver::package_of(text_of(one).as_bytes()) == driver::package_of(text_of(other).as_bytes())
}

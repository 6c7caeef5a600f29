//! Doubts about how a student's files fit the teacher's driver.

use crate::model::DoubtCause;
use crate::program::language::{Language, Languages};
use crate::program::submission::scan::{scan, text_of};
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

/// The driver is a script that does not call the student's code.
pub fn unreached_by_driver(source: &Source) -> Option<DoubtCause> {
    let driver = source.files.first().filter(|entry_point| entry_point.is_supplied)?;
    if !source.language.interpreted || reaches_student(source, driver) {
        return None;
    }
    Some(DoubtCause::DriverImportsNothing { driver: driver.name.clone() })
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

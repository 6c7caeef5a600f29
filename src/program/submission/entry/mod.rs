//! Finds the one program among a submission's files: its language and its entry point.

mod choice;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::slice;
use std::sync::Arc;

use super::assemble::{Assembled, assemble};
use super::scan::{ScannedFile, differs, scan};
use super::{Assignment, Source, SourceFile, driver, names_of};
use crate::model::UnclearCause;
use crate::program::language::{Language, Languages};

/// Comparing every file with every other must stay quick.
const MOST_SOURCES: usize = 500;

/// A submission's files in one language.
struct LanguageFiles<'a> {
    language: &'a Arc<Language>,
    files: Vec<ScannedFile>,
}

pub fn choose(
    files: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) -> Result<Assembled, UnclearCause> {
    let files = without_ineligible_sources(files, assignment, languages)?;
    // A lone source is the program, and need not be searched.
    if let [only] = files.as_slice()
        && let Some(language) = languages.of_file(&only.name)
        && assignment.supplied.of(language).is_empty()
    {
        let folder = only.name.parent().unwrap_or(Path::new("")).to_owned();
        return Ok(Assembled { source: Source::new(language.clone(), files), folder });
    }

    let mut by_language = scan_by_language(&files, assignment, languages)?;
    for own in &mut by_language {
        rename_drivers_namesake(own, assignment);
    }
    let choice::EntryPoint { own, index } = choice::entry_point(&by_language, assignment)?;
    let assembled = assemble(&own.files, index, assignment, own.language);
    if !files.iter().any(|file| assembled.source.has_file_at(&file.path)) {
        let files = names_of(own.files.iter().map(|scanned| &scanned.file));
        return Err(UnclearCause::AllReplacedBySupplied { files });
    }
    Ok(assembled)
}

/// `files`, less the sources in a language that is not allowed, or in which only the starter came
/// back.
fn without_ineligible_sources(
    files: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) -> Result<Vec<SourceFile>, UnclearCause> {
    let rules = assignment.rules;
    let (forbidden, allowed): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| rules.forbids(file, languages));
    let work: Vec<_> = allowed.iter().copied().filter(|file| !rules.is_starter(file)).collect();
    let has_work_in =
        |language: &Arc<Language>| work.iter().any(|file| language.is_code(&file.name));
    let eligible: Vec<SourceFile> = allowed
        .iter()
        .copied()
        .filter(|file| languages.of_file(&file.name).is_none_or(has_work_in))
        .cloned()
        .collect();

    let has_source = eligible.iter().any(|file| languages.of_file(&file.name).is_some());
    if !has_source
        && let Some(file) = forbidden.first()
        && let Some(language) = languages.of_file(&file.name)
    {
        return Err(rules.refusal(file, language));
    }
    let has_starter = work.len() < allowed.len();
    if has_starter && !languages.iter().any(has_work_in) {
        return Err(UnclearCause::NoSourceBesideStarter { others: names_of(work) });
    }
    Ok(eligible)
}

/// The files of each language in which the program could be. An error if there is none.
fn scan_by_language<'a>(
    files: &[SourceFile],
    assignment: Assignment,
    languages: &'a Languages,
) -> Result<Vec<LanguageFiles<'a>>, UnclearCause> {
    let source_languages: Vec<_> =
        files.iter().filter_map(|file| languages.of_file(&file.name)).collect();
    if source_languages.len() > MOST_SOURCES {
        return Err(UnclearCause::TooManySources { most: MOST_SOURCES });
    }

    let mut by_language = Vec::new();
    for language in languages.iter() {
        let is_present = if source_languages.is_empty() {
            // A header alone is a whole submission where the teacher supplies the rest.
            assignment.supplies(language)
                && files.iter().any(|file| language.is_companion(&file.name))
        } else {
            source_languages.iter().any(|used| used.id == language.id)
        };
        if is_present {
            by_language.push(LanguageFiles { language, files: scan(files, language) });
        }
    }

    if by_language.is_empty() {
        return Err(UnclearCause::NoKnownExtension {
            files: names_of(files),
            known_extensions: languages.main_extensions(),
        });
    }
    Ok(by_language)
}

/// A student's only source is the solution, even if it has the driver's name: many are called
/// `main`. A new name keeps the driver from replacing it.
fn rename_drivers_namesake(own: &mut LanguageFiles, assignment: Assignment) {
    let language = own.language;
    // A Java file's name is its class's.
    if language.syntax.class_based {
        return;
    }
    let supplied = scan(assignment.supplied.of(language), language);
    let Some(driver_index) = driver::find(&supplied, &[], assignment.id, language) else { return };
    let driver = &supplied[driver_index];

    let has_other_work = own.files.iter().any(|file| {
        language.is_source(file.name()) && !file.may_be_test() && !file.is_replaced_by(&supplied)
    });
    if has_other_work {
        return;
    }
    let Some(extension) = driver.name().extension() else { return };
    let new_name = match driver::wanted_module(driver, &supplied, assignment.id, language) {
        Some(module) => module,
        None if language.interpreted => return,
        // The linker takes a file of any name.
        None => Path::new(driver::MODULE).with_extension(extension),
    };

    let namesake = own.files.iter_mut().find(|file| file.is_replaced_by(slice::from_ref(driver)));
    // A namesake that imports the solution is a copy of the driver.
    if let Some(namesake) = namesake
        && differs(&namesake.file, &driver.file)
        && !namesake.uses(&new_name, language)
    {
        namesake.file.name.set_file_name(new_name);
    }
}

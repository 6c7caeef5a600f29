//! Finds the one program among a submission's files: its language and its entry point.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assemble::{assemble, is_start};
use super::scan::{ScannedFile, same_name, scan};
use super::{Assignment, Source, SourceFile, doubts, driver};
use crate::program::language::{Language, Languages};
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, first_few};

/// Comparing every file with every other must stay quick.
const MOST_SOURCES: usize = 500;

/// The scripts that may start one named for the problem. Any other that imports it is only trying it out.
const LAUNCHERS: [&str; 5] = ["main", "run", "app", "driver", "index"];

/// A submission's files in one language.
struct LanguageFiles<'a> {
    language: &'a Arc<Language>,
    files: Vec<ScannedFile>,
}

/// With the folder that held it. The error says why there is no one program, and what would settle it.
pub fn choose(
    files: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) -> Result<(Source, PathBuf)> {
    let files = &candidates(files, assignment, languages)?[..];
    let used: Vec<_> = files.iter().filter_map(|file| languages.of_file(&file.name)).collect();
    if let ([_], [language]) = (files, &used[..])
        && assignment.supplied.of(language).is_empty()
    {
        return Ok((Source::new(Arc::clone(language), files.to_vec()), PathBuf::new()));
    }
    if used.len() > MOST_SOURCES {
        let cause = format!("more than {MOST_SOURCES} source files are too many for one program");
        return Err(Error::input(cause));
    }
    let is_present = |language: &&Arc<Language>| {
        // A header alone is a whole submission where the teacher supplies the rest.
        let is_header = |file: &SourceFile| language.is_companion(&file.name);
        used.iter().any(|it| it.id == language.id)
            || used.is_empty() && assignment.supplies(language) && files.iter().any(is_header)
    };
    let found = |language| LanguageFiles { language, files: scan(files, language) };
    let mut by_language: Vec<_> = languages.iter().filter(is_present).map(found).collect();
    if by_language.is_empty() {
        let among = if files.is_empty() { "" } else { " among " };
        let (names, known) = (names(files.iter()), languages.extension_list());
        return Err(Error::input(format!(
            "no source file{among}{names}; the known kinds are {known}"
        )));
    }
    by_language.iter_mut().for_each(|own| _ = rename_drivers_namesake(own, assignment));
    let (own, entry) = find_entry(&by_language, assignment)?;
    let (source, folder) = assemble(&own.files, entry, assignment, own.language);
    if source.files.iter().all(|used| files.iter().all(|file| file.path != used.path)) {
        return Err(Error::input(format!(
            "nothing is left to judge: the supplied files go in place of {}",
            names(own.files.iter().map(|it| &it.file))
        )));
    }
    Ok((source, folder))
}

/// Without the sources in a language that is not allowed, or of which only the starter came back.
fn candidates(
    files: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) -> Result<Vec<SourceFile>> {
    let (rules, mut files) = (assignment.rules, files.to_vec());
    let forbidden: Vec<_> = files.extract_if(.., |file| rules.forbids(file, languages)).collect();
    let work: Vec<_> = files.iter().filter(|file| !rules.is_starter(file)).cloned().collect();
    let is_used = |language: &Arc<Language>| work.iter().any(|file| language.is_code(&file.name));
    let has_starter = work.len() < files.len();
    files.retain(|file| languages.of_file(&file.name).is_none_or(is_used));
    let has_source = files.iter().any(|file| languages.of_file(&file.name).is_some());
    match forbidden.iter().find_map(|file| Some((file, languages.of_file(&file.name)?))) {
        Some((file, language)) if !has_source => Err(Error::input(rules.refusal(file, language))),
        _ if has_starter && !languages.iter().any(is_used) => Err(Error::input(format!(
            "the starter's sources came back unchanged, and no other is among {}",
            names(work.iter())
        ))),
        _ => Ok(files),
    }
}

/// A student's only source is the solution, even if it has the driver's name: many are called `main`.
fn rename_drivers_namesake(own: &mut LanguageFiles, assignment: Assignment) -> Option<()> {
    let language = own.language;
    let supplied = scan(assignment.supplied.of(language), language);
    let found = &supplied[driver::find(&supplied, &[], assignment.id, language)?];
    let is_work = |it: &ScannedFile| language.is_source(&it.file.name) && !it.may_be_test();
    // A Java file's name is its class's.
    if language.syntax.class_based
        || own.files.iter().any(|it| is_work(it) && !it.is_replaced_by(&supplied))
    {
        return None;
    }
    let linked = Path::new(driver::MODULE).with_extension(found.file.name.extension()?);
    let wanted = driver::wanted_module(found, &supplied, assignment.id, language);
    let name = wanted.or((!language.interpreted).then_some(linked))?;
    let namesake =
        own.files.iter_mut().find(|it| it.is_replaced_by(std::slice::from_ref(found)))?;
    // One that imports the solution is a copy of the driver.
    let is_solution =
        doubts::differs(&namesake.file, &found.file) && !namesake.uses(&name, language);
    is_solution.then(|| namesake.file.name.set_file_name(name))
}

/// A language's files, and a place among them.
type Entry<'a> = (&'a LanguageFiles<'a>, usize);

fn find_entry<'a>(by_language: &'a [LanguageFiles], assignment: Assignment) -> Result<Entry<'a>> {
    if let [own] = by_language
        && let Some(entry) = called_by_driver(own, assignment)
    {
        return Ok((own, entry));
    }
    let file = |&(own, at): &Entry<'a>| &own.files[at];
    let all = by_language.iter().flat_map(|own| (0..own.files.len()).map(move |at| (own, at)));
    let mut sources: Vec<_> =
        all.filter(|it| it.0.language.is_source(&file(it).file.name)).collect();
    let mut starts = sources.clone();
    starts.retain(|it| is_start(file(it), &it.0.files, it.0.language));
    // An unchanged starter file starts the program only if none of the student's own can.
    let is_work = |it: &Entry<'a>| !assignment.rules.is_starter(&file(it).file);
    if starts.iter().any(is_work) {
        starts.retain(is_work);
        sources.retain(is_work);
    }
    // A file named for the problem that is only a part of another program leaves the start to that.
    let is_part_of = |part: &Entry<'a>, start: &Entry<'a>| {
        let language = part.0.language;
        let launches = LAUNCHERS.iter().any(|name| same_name(&file(start).stem(), name))
            && file(start).uses(&file(part).file.name, language);
        let is_other = start.0.language.id == language.id && start.1 != part.1;
        !file(part).has_main && is_other && (!language.interpreted || launches)
    };
    let mut named = sources.clone();
    named.retain(|it| {
        same_name(&file(it).stem(), assignment.id)
            && !starts.iter().any(|start| is_part_of(it, start))
    });
    let is_driven = matches!(by_language, [own] if assignment.supplies(own.language));
    match [&named[..], &starts, &sources].into_iter().find(|found| !found.is_empty()) {
        None => Ok((&by_language[0], 0)),
        Some([only]) => Ok(*only),
        Some([first, ..]) if is_driven && starts.is_empty() => Ok(*first),
        Some(several) => {
            let fault = match named.is_empty() && starts.is_empty() {
                true => "no file has a main",
                false => "several files could be the solution",
            };
            let (files, id) = (names(several.iter().map(|it| &file(it).file)), assignment.id);
            let cause =
                format!("{fault}: {files}; the one named after the problem, {id}, would count");
            Err(Error::input(cause))
        }
    }
}

/// The one source that a supplied driver asks for, whatever the student tried it out with.
fn called_by_driver(own: &LanguageFiles, assignment: Assignment) -> Option<usize> {
    let language = own.language;
    let supplied = scan(assignment.supplied.of(language), language);
    driver::find(&supplied, &own.files, assignment.id, language)?;
    let signs: [&dyn Fn(&ScannedFile) -> bool; 3] = [
        &|it| supplied.iter().any(|user| user.uses(&it.file.name, language)),
        &|it| same_name(&it.stem(), assignment.id),
        &|it| supplied.iter().any(|header| header.stem() == it.stem()),
    ];
    let sources = (own.files.iter().enumerate())
        .filter(|(_, it)| language.is_source(&it.file.name) && !it.is_replaced_by(&supplied))
        .filter(|(_, it)| !assignment.rules.is_starter(&it.file));
    signs.iter().find_map(|sign| {
        let mut found = sources.clone().filter(|(_, it)| sign(it));
        found.next().filter(|_| found.next().is_none()).map(|(at, _)| at)
    })
}

fn names<'a>(files: impl Iterator<Item = &'a SourceFile>) -> String {
    first_few(files.map(|file| display_path(&file.name)))
}

#[cfg(test)]
mod tests;

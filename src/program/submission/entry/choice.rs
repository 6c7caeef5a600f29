//! Chooses, among a student's sources, the one from which the program starts.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::LanguageFiles;
use crate::model::UnclearCause;
use crate::program::language::defined_names;
use crate::program::submission::assemble::can_start;
use crate::program::submission::scan::{ScannedFile, same_name, scan, text_of};
use crate::program::submission::{Assignment, driver, names_of, only_one};

/// The scripts that may start one named for the problem. Any other that imports it is only trying
/// it out.
const LAUNCHERS: [&str; 5] = ["main", "run", "app", "driver", "index"];

/// A line at the top level of a Python script that does more than define something.
static ACTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:(?:if|for|while|try|with)\b|[\w.]+ *\(|[\w, *]+=.*\()")
        .expect("a fixed pattern")
});

/// One of the student's files, as the place where the program may start.
#[derive(Clone, Copy)]
pub(super) struct EntryPoint<'a> {
    pub own: &'a LanguageFiles<'a>,
    /// Into `own.files`.
    pub index: usize,
}

impl<'a> EntryPoint<'a> {
    fn scanned(&self) -> &'a ScannedFile {
        &self.own.files[self.index]
    }

    fn can_start(&self) -> bool {
        can_start(self.scanned(), &self.own.files, self.own.language)
    }

    fn is_notebook(&self) -> bool {
        self.scanned().file.is_notebook()
    }

    /// Whether it is a Python script that would do nothing for the cases.
    fn is_idle(&self, assignment: Assignment) -> bool {
        let language = self.own.language;
        let is_called = assignment.rules.function.is_some() || assignment.supplies(language);
        language.id == "python" && !is_called && !ACTION.is_match(&text_of(&self.scanned().file))
    }

    /// Whether it is only a part of the program that starts from `start`.
    fn is_part_of(&self, start: &Self) -> bool {
        let language = self.own.language;
        let is_other_file = start.own.language.id == language.id && start.index != self.index;
        if self.scanned().has_main || !is_other_file {
            return false;
        }
        if !language.interpreted {
            return true;
        }
        let start = start.scanned();
        LAUNCHERS.iter().any(|launcher| same_name(&start.stem(), launcher))
            && start.uses(self.scanned().name(), language)
    }
}

/// The source that a driver or `[function]` asks for, or else the one that is named for the problem,
/// or else the only one that can start a program, or else the only one. `by_language` is not empty.
pub(super) fn entry_point<'a>(
    by_language: &'a [LanguageFiles],
    assignment: Assignment,
) -> Result<EntryPoint<'a>, UnclearCause> {
    if let [own] = by_language
        && let Some(called) = called_by_driver(own, assignment)
    {
        return Ok(called);
    }

    let mut sources: Vec<_> = by_language.iter().flat_map(sources_of).collect();
    if let Some(defining) = with_called_functions(&sources, assignment) {
        return Ok(defining);
    }
    let mut starts: Vec<_> = sources.iter().copied().filter(EntryPoint::can_start).collect();
    // An unchanged starter file starts the program only if none of the student's own can.
    let is_work = |source: &EntryPoint| !assignment.rules.is_starter(&source.scanned().file);
    if starts.iter().any(is_work) {
        starts.retain(is_work);
        sources.retain(is_work);
    }
    // A notebook beside a program is for trying that out.
    if starts.iter().any(EntryPoint::is_notebook) {
        if starts.iter().any(|start| !start.is_notebook() && !start.is_idle(assignment)) {
            starts.retain(|start| !start.is_notebook());
            sources.retain(|source| !source.is_notebook());
        } else {
            starts.retain(EntryPoint::is_notebook);
        }
    }
    let named: Vec<_> = sources
        .iter()
        .copied()
        .filter(|source| same_name(&source.scanned().stem(), assignment.id))
        .filter(|source| !starts.iter().any(|start| source.is_part_of(start)))
        .collect();

    let best = if !named.is_empty() {
        &named
    } else if !starts.is_empty() {
        &starts
    } else {
        &sources
    };
    let teacher_supplies_rest = matches!(by_language, [own] if assignment.supplies(own.language));
    match best.as_slice() {
        // Only headers were handed in.
        [] => Ok(EntryPoint { own: &by_language[0], index: 0 }),
        [only] => Ok(*only),
        [first, ..] if teacher_supplies_rest && starts.is_empty() => Ok(*first),
        several => {
            let sources = names_of(several.iter().map(|source| &source.scanned().file));
            let problem = assignment.id.to_owned();
            if named.is_empty() && starts.is_empty() {
                Err(UnclearCause::NoEntryPoint { sources, problem })
            } else {
                Err(UnclearCause::SeveralEntryPoints { sources, problem })
            }
        }
    }
}

/// The files that are sources, and not headers.
fn sources_of<'a>(own: &'a LanguageFiles<'a>) -> impl Iterator<Item = EntryPoint<'a>> {
    (0..own.files.len())
        .map(move |index| EntryPoint { own, index })
        .filter(move |file| own.language.is_source(file.scanned().name()))
}

/// Under `[function]`, the one source that has all of the called functions that the student defines.
fn with_called_functions<'a>(
    sources: &[EntryPoint<'a>],
    assignment: Assignment,
) -> Option<EntryPoint<'a>> {
    let called = &assignment.rules.function.as_ref()?.called;
    let names_in = |source: &EntryPoint| called & &defined_names(&text_of(&source.scanned().file));
    let work: Vec<_> = sources
        .iter()
        .filter(|source| source.own.language.running.function_driver.is_some())
        .filter(|source| !assignment.rules.is_starter(&source.scanned().file))
        .collect();
    let defined: BTreeSet<_> = work.iter().flat_map(|source| names_in(source)).collect();
    let defining = **only_one(work.iter().filter(|source| names_in(source) == defined))?;

    // A module in a package may only work when it is imported from above.
    let folders_above = || defining.scanned().name().ancestors().skip(2);
    let may_be_in_package = sources.iter().any(|other| {
        folders_above().any(|folder| other.scanned().name().parent() == Some(folder))
            && !other.scanned().imports.is_empty()
    });
    (!defined.is_empty() && !may_be_in_package).then_some(defining)
}

/// The one source that a supplied driver asks for, whatever the student tried it out with.
fn called_by_driver<'a>(own: &'a LanguageFiles, assignment: Assignment) -> Option<EntryPoint<'a>> {
    let language = own.language;
    let supplied = scan(assignment.supplied.of(language), language);
    let has_driver = driver::find(&supplied, &own.files, assignment.id, language).is_some();
    if !has_driver {
        return None;
    }
    let work: Vec<_> = sources_of(own)
        .filter(|source| !source.scanned().is_replaced_by(&supplied))
        .filter(|source| !assignment.rules.is_starter(&source.scanned().file))
        .collect();

    let imported = work
        .iter()
        .filter(|source| supplied.iter().any(|user| user.uses(source.scanned().name(), language)));
    let named_for_problem =
        work.iter().filter(|source| same_name(&source.scanned().stem(), assignment.id));
    let named_for_header = work
        .iter()
        .filter(|source| supplied.iter().any(|header| header.stem() == source.scanned().stem()));
    only_one(imported).or(only_one(named_for_problem)).or(only_one(named_for_header)).copied()
}

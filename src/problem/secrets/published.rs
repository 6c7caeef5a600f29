//! The files that an author gives to every student. None can be withheld, so a secret is an error.

use super::content::Content;
use super::inventory::{Inventory, Likeness, Secret};
use crate::problem::Problem;
use crate::program::submission::own_files_below;
use crate::support::error::{Error, Result};
use crate::support::files::is_backup;

/// The supplied files, the starter code, and the public suites' libraries inside the problem.
pub fn files_of(problem: &Problem) -> Result<Vec<Content>> {
    let setup = &problem.submission;
    let for_everyone = setup.supplied.all().chain(&setup.rules.starter);
    let mut files: Vec<_> =
        for_everyone.flat_map(|file| Content::of_file_and_packed(&file.path)).collect();

    let public_suites = problem.suites.iter().filter(|suite| suite.is_public);
    let libraries = public_suites.flat_map(|public| &public.suite.framework.libraries);
    for library in libraries.filter(|library| library.starts_with(&problem.folders.root)) {
        for file in own_files_below(library)? {
            files.extend(Content::of_file_and_packed(&file.path));
        }
    }
    Ok(files)
}

/// Secret inputs and helpers pass: to put one here is how an author says that it is no secret.
pub fn refuse_secrets(files: &[Content], problem: &Problem, inventory: &Inventory) -> Result<()> {
    let supplied = problem.submission.supplied.all();
    let supplied: Vec<_> =
        supplied.flat_map(|file| Content::of_file_and_packed(&file.path)).collect();
    for file in files {
        let is_supplied = supplied.iter().any(|other| other.is_copy_of(file));
        for secret in &inventory.files {
            let refused_from = match secret.secret {
                // A case may well expect a supplied text to be printed as it is.
                Secret::Answer { .. } if is_supplied && !is_named_like(file, &secret.content) => {
                    continue;
                }
                Secret::Test { .. } | Secret::Reference if is_backup(file.path()) => {
                    Likeness::Trace
                }
                Secret::Answer { .. } | Secret::Test { .. } | Secret::Settings => Likeness::Copy,
                _ => continue,
            };
            if inventory.likeness(file, secret) >= Some(refused_from) {
                return Err(given_away(file, &secret.secret));
            }
        }
    }
    refuse_whole_suites(files, inventory)
}

/// Whether the file has the name of this `answer`, or an extension that only answers have.
fn is_named_like(file: &Content, answer: &Content) -> bool {
    let extension = file.path().extension().unwrap_or_default();
    file.file_name() == answer.file_name() || extension == "out" || extension == "ans"
}

/// Only its author knows which files of a command's suite are tests. With all of them, some are.
fn refuse_whole_suites(files: &[Content], inventory: &Inventory) -> Result<()> {
    let mut suites: Vec<&Secret> = inventory.files.iter().map(|file| &file.secret).collect();
    suites.retain(|secret| matches!(secret, Secret::SuiteData { .. }));
    suites.dedup();
    for suite in suites {
        let Secret::SuiteData { group } = suite else { continue };
        let tests = Secret::Test { group: group.clone() };
        if inventory.files.iter().all(|file| file.secret != tests) {
            refuse_all_of(suite, files, inventory)?;
        }
    }
    Ok(())
}

/// Starter code may share any part of the reference or of another right program, but not all of it.
pub fn refuse_whole_programs(files: &[Content], inventory: &Inventory) -> Result<()> {
    let mut programs: Vec<&Secret> = inventory.files.iter().map(|file| &file.secret).collect();
    programs.retain(|secret| matches!(secret, Secret::Reference | Secret::RightExample { .. }));
    programs.dedup();
    programs.into_iter().try_for_each(|program| refuse_all_of(program, files, inventory))
}

/// Fails if `files` have a copy of every part of the `secret`.
fn refuse_all_of(secret: &Secret, files: &[Content], inventory: &Inventory) -> Result<()> {
    let mut last_copy = None;
    for part in inventory.files.iter().filter(|file| file.secret == *secret) {
        if part.content.is_too_short_to_tell() {
            continue;
        }
        last_copy = files.iter().find(|file| file.is_same_code(&part.content));
        if last_copy.is_none() {
            return Ok(());
        }
    }
    match last_copy {
        Some(copy) => Err(given_away(copy, secret)),
        None => Ok(()),
    }
}

fn given_away(file: &Content, secret: &Secret) -> Error {
    Error::file(file.path(), format!("holds {secret}, and students would get it"))
        .fix("remove the file from this folder, or make public what students may see")
}

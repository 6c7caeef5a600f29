//! The one gate for secrets: decides what public runs and handouts may have of a problem's files.
//!
//! Files reach students in two ways. *Published* ones are there on purpose, such as the starter code
//! and a public case's answer; a secret among them is an error. *Swept* ones only lie in a folder
//! that a public case or suite receives whole; a secret among them is withheld.
//!
//! Both are compared with the [`Inventory`] of all that only secret cases, secret suites and the
//! author use, in one way: [`Inventory::likeness`]. Comparing cannot tell whether a public case
//! needs a swept file after all, so `workflow::session::secrets` asks the reference.

mod content;
mod inventory;
mod mentions;
mod published;
mod swept;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::inventory::Inventory;
pub use self::swept::Suspect;
use super::{Given, Problem};
use crate::program::language::Languages;
use crate::support::error::Result;

/// The swept files that seem to hold a secret. Fails if a published file holds one.
pub fn suspects(problem: &Problem, languages: &Languages) -> Result<Vec<Suspect>> {
    let published = published::files_of(problem)?;
    let swept = swept::files_of(problem);
    if published.is_empty() && swept.is_empty() {
        return Ok(Vec::new());
    }
    let mut inventory = Inventory::of(problem, languages)?;
    let meant = swept.iter().filter(|file| file.is_meant()).map(|file| &file.content);
    for file in published.iter().chain(meant) {
        inventory.add_public(file);
    }
    published::refuse_secrets(&published, problem, &inventory)?;

    let mut suspects = Vec::new();
    let mut reaching_students = published;
    for file in swept {
        match file.suspect(&inventory)? {
            Some(suspect) => suspects.push(suspect),
            None => reaching_students.extend(file.packed.into_iter().chain([file.content])),
        }
    }
    published::refuse_whole_programs(&reaching_students, &inventory)?;
    Ok(suspects)
}

/// Fails if one of these `files`, which are about to be published, holds a secret of the problem.
pub fn refuse_in(files: &[PathBuf], problem: &Problem, languages: &Languages) -> Result<()> {
    let files: Vec<_> =
        files.iter().flat_map(|path| content::Content::of_file_and_packed(path)).collect();
    let inventory = Inventory::of(problem, languages)?;
    published::refuse_secrets(&files, problem, &inventory)?;
    published::refuse_whole_programs(&files, &inventory)
}

impl Problem {
    /// The problem, with these files taken from its public cases and its public suites.
    pub fn withholding(&self, suspects: &[&Suspect], languages: &Languages) -> Self {
        let withheld: HashSet<&Path> = suspects.iter().map(|suspect| &*suspect.path).collect();
        let uncertain = suspects.iter().filter(|suspect| !suspect.is_certain);
        let uncertain: HashSet<&Path> = uncertain.map(|suspect| &*suspect.path).collect();
        let mut problem = self.clone();
        for case in problem.cases.iter_mut().filter(|case| case.public) {
            let Given { files, withheld_files, .. } = &mut case.given;
            let taken = files.extract_if(.., |(_, data)| withheld.contains(data.place()));
            withheld_files.extend(taken.filter(|(_, data)| uncertain.contains(data.place())));
        }
        for public in problem.suites.iter_mut().filter(|suite| suite.is_public) {
            let suite = Arc::make_mut(&mut public.suite);
            suite.tests.retain(|file| !withheld.contains(&*file.path));
            public.program = suite.program(languages);
        }
        problem
    }
}

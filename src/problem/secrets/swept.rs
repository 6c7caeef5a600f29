//! The files that a public case or suite receives only because they lie in its folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::content::Content;
use super::inventory::{Inventory, Secret, SecretFile, given_files, run_name};
use super::mentions::Mentions;
use crate::problem::Problem;
use crate::support::error::{Error, Result};
use crate::support::files::{is_backup, name_of, stem_of};

/// Extensions of archives and of compiled code.
const OPAQUE: [&str; 11] =
    ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar", "pyc", "class", "o"];

/// A swept file that seems to hold a secret.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub path: PathBuf,
    pub secret: Secret,
    /// Students must not get the file even if a public case needs it. Any other suspect that a
    /// public case needs was no secret.
    pub is_certain: bool,
}

impl Suspect {
    /// For a certain secret that a public case or suite cannot do without.
    pub fn needed_in_public(&self) -> Error {
        let cause = format!("holds {}, and a public case or suite uses it", self.secret);
        Error::file(&self.path, cause).fix(
            "remove the file, or make what uses it secret; to run public tests in a secret suite \
             too, give both copies one name, and that suite tests of its own",
        )
    }
}

pub struct SweptFile {
    pub content: Content,
    /// In the run's working folder.
    name: String,
    use_in_run: UseInRun,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum UseInRun {
    CaseData,
    Test,
    SuiteData,
}

pub fn files_of(problem: &Problem) -> Vec<SweptFile> {
    let mut files = Vec::new();
    let mut seen: HashSet<&Path> = mentioned_in_public(problem);
    for case in problem.cases.iter().filter(|case| case.public) {
        for file in given_files(case).filter(|file| seen.insert(file.path)) {
            files.push(SweptFile {
                content: Content::of_file(file.path),
                name: file.name.to_owned(),
                use_in_run: UseInRun::CaseData,
            });
        }
    }
    for public in problem.suites.iter().filter(|suite| suite.is_public) {
        for file in public.suite.tests.iter().filter(|file| seen.insert(&file.path)) {
            let is_test = public.suite.framework.is_test_file(&file.name);
            files.push(SweptFile {
                content: Content::of_file(&file.path),
                name: run_name(file),
                use_in_run: if is_test { UseInRun::Test } else { UseInRun::SuiteData },
            });
        }
    }
    files
}

/// The files that some public case singles out, and so publishes. A mere hint counts only where
/// there is no reference to ask.
fn mentioned_in_public(problem: &Problem) -> HashSet<&Path> {
    let takes_hints = problem.authoring.solutions.is_empty();
    let mut mentioned = HashSet::new();
    for case in problem.cases.iter().filter(|case| case.public && !case.given.files.is_empty()) {
        let mentions = Mentions::of(case);
        for file in given_files(case) {
            if mentions.names(file.name) || (takes_hints && mentions.hints_at(file.name)) {
                mentioned.insert(file.path);
            }
        }
    }
    mentioned
}

impl SweptFile {
    pub fn suspect(&self, inventory: &Inventory) -> Result<Option<Suspect>> {
        // A suite's file replaces every program's of its name. The reference has its own, so its run
        // could not show whether students need this one.
        if self.use_in_run != UseInRun::CaseData && inventory.reference_names.contains(&self.name) {
            self.refuse_part_of_reference(inventory)?;
            return Ok(None);
        }
        let path = self.content.path().to_owned();
        let matches = inventory.files.iter().filter(|secret| self.gives_away(secret, inventory));
        if let Some(surest) = matches.max_by_key(|secret| self.is_certain_copy(secret)) {
            let is_certain = self.is_certain_copy(surest);
            return Ok(Some(Suspect { path, secret: surest.secret.clone(), is_certain }));
        }
        // Only a reference's run can show that such a file is not needed.
        if self.use_in_run == UseInRun::SuiteData && inventory.has_reference() && self.is_opaque() {
            return Ok(Some(Suspect { path, secret: Secret::Unknown, is_certain: false }));
        }
        Ok(None)
    }

    fn refuse_part_of_reference(&self, inventory: &Inventory) -> Result<()> {
        let is_original = |secret: &SecretFile| {
            secret.secret == Secret::Reference
                && secret.name == self.name
                && secret.content.is_same_code(&self.content)
        };
        if !inventory.files.iter().any(is_original) {
            return Ok(());
        }
        let cause = "holds the reference's code, which would replace each student's own";
        Err(Error::file(self.content.path(), cause)
            .fix("remove the file; if students are to have it, move it to supplied/"))
    }

    fn gives_away(&self, secret: &SecretFile, inventory: &Inventory) -> bool {
        let original = &secret.content;
        if self.content.is_same_file(original) {
            return true;
        }
        // Public and secret tests are often much alike, and share their helpers.
        if self.use_in_run == UseInRun::Test || self.name == secret.name {
            match secret.secret {
                Secret::Test { .. } => return self.content.is_same_code(original),
                Secret::SuiteData { .. } | Secret::CaseData { .. } => return false,
                _ => {}
            }
        }
        if self.is_backup_of(secret) {
            return true;
        }
        match secret.secret {
            Secret::Input { .. } | Secret::Answer { .. } => {
                self.content.is_copy_of(original) && !inventory.is_public_text(original)
            }
            Secret::CaseData { .. } | Secret::Settings | Secret::Unknown => {
                self.content.is_copy_of(original)
            }
            Secret::Test { .. }
            | Secret::SuiteData { .. }
            | Secret::Reference
            | Secret::RightExample { .. } => {
                self.content.is_copy_of(original) || self.content.has_most_of(original)
            }
        }
    }

    fn is_certain_copy(&self, secret: &SecretFile) -> bool {
        match secret.secret {
            Secret::Answer { .. } | Secret::Settings => self.content.is_same_file(&secret.content),
            Secret::Reference | Secret::Test { .. } => self.content.is_same_code(&secret.content),
            _ => false,
        }
    }

    fn is_backup_of(&self, secret: &SecretFile) -> bool {
        let name = Path::new(&self.name);
        let stem = stem_of(Path::new(&secret.name));
        !stem.is_empty() && is_backup(name) && name_of(name).contains(&stem)
    }

    fn is_opaque(&self) -> bool {
        let name = Path::new(&self.name);
        let extension = name.extension().unwrap_or_default();
        is_backup(name) || OPAQUE.iter().any(|opaque| extension.eq_ignore_ascii_case(opaque))
    }
}

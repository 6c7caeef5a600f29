//! The files that a public case or suite receives only because they lie in its folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::content::Content;
use super::inventory::{Inventory, Secret, SecretFile, given_files, run_name};
use super::mentions::Mentions;
use crate::problem::Problem;
use crate::support::error::Error;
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
        Error::file(&self.path, cause).fix("remove the file, or make what uses it secret")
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

/// The files that some public case singles out, and so publishes.
fn mentioned_in_public(problem: &Problem) -> HashSet<&Path> {
    let mut mentioned = HashSet::new();
    for case in problem.cases.iter().filter(|case| case.public && !case.given.files.is_empty()) {
        let mentions = Mentions::of(case);
        for file in given_files(case) {
            if mentions.has_whole_folder || mentions.has(file.name) {
                mentioned.insert(file.path);
            }
        }
    }
    mentioned
}

impl SweptFile {
    pub fn suspect(&self, inventory: &Inventory) -> Option<Suspect> {
        // A suite's file replaces every program's of its name. The reference has its own, so its run
        // could not show that students need this one.
        if self.use_in_run != UseInRun::CaseData && inventory.reference_names.contains(&self.name) {
            return None;
        }
        let matches = inventory.files.iter().filter(|secret| self.gives_away(secret));
        if let Some(surest) = matches.max_by_key(|secret| self.is_certain_copy(secret)) {
            return Some(Suspect {
                path: self.content.path().to_owned(),
                secret: surest.secret.clone(),
                is_certain: self.is_certain_copy(surest),
            });
        }
        // Only a reference's run can show that such a file is not needed.
        let has_reference = !inventory.reference_names.is_empty();
        if self.use_in_run == UseInRun::SuiteData && has_reference && self.is_opaque() {
            let path = self.content.path().to_owned();
            return Some(Suspect { path, secret: Secret::Unknown, is_certain: false });
        }
        None
    }

    fn gives_away(&self, secret: &SecretFile) -> bool {
        if self.content.is_same_file(&secret.content) {
            return true;
        }
        // Public and secret tests are often much alike, so it takes a name such as `test_a copy.py`.
        if self.use_in_run == UseInRun::Test && !self.is_named_after(secret) {
            return false;
        }
        let is_shared_on_purpose = self.name == secret.name;
        match secret.secret {
            Secret::Input { .. } | Secret::Answer { .. } | Secret::Settings | Secret::Unknown => {
                self.content.is_copy_of(&secret.content) || self.is_backup_of(secret)
            }
            Secret::CaseData { .. } if is_shared_on_purpose => false,
            Secret::CaseData { .. } => {
                self.content.is_copy_of(&secret.content) || self.is_backup_of(secret)
            }
            Secret::Test { .. } | Secret::SuiteData { .. } if is_shared_on_purpose => false,
            Secret::Test { .. }
            | Secret::SuiteData { .. }
            | Secret::Reference
            | Secret::ExampleSubmission => {
                self.content.is_copy_of(&secret.content)
                    || self.content.has_most_of(&secret.content)
                    || self.is_backup_of(secret)
            }
        }
    }

    fn is_certain_copy(&self, secret: &SecretFile) -> bool {
        match secret.secret {
            Secret::Answer { .. } | Secret::Settings => self.content.is_same_file(&secret.content),
            Secret::Reference => self.content.is_copy_of(&secret.content),
            Secret::Test { .. } => self.is_named_after(secret),
            _ => false,
        }
    }

    /// Whether the name is the secret's with something added, before or after its extension.
    fn is_named_after(&self, secret: &SecretFile) -> bool {
        let name = name_of(Path::new(&self.name));
        let original = Path::new(&secret.name);
        name != name_of(original) && name.contains(&stem_of(original))
    }

    fn is_backup_of(&self, secret: &SecretFile) -> bool {
        !secret.name.is_empty() && is_backup(Path::new(&self.name)) && self.is_named_after(secret)
    }

    fn is_opaque(&self) -> bool {
        let name = Path::new(&self.name);
        let extension = name.extension().unwrap_or_default();
        is_backup(name) || OPAQUE.iter().any(|opaque| extension.eq_ignore_ascii_case(opaque))
    }
}

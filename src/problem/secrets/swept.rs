//! The files that a public case or suite receives only because they lie in its folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::content::Content;
use super::inventory::{Inventory, Likeness, Secret, SecretFile, given_files, run_name};
use super::mentions::Mentions;
use crate::problem::{Data, Problem, ReadAs};
use crate::program::submission::{SourceFile, Suite, is_build_file, is_runner_setting};
use crate::support::error::{Error, Result};
use crate::support::files::{is_backup, name_of, stem_of};
use crate::support::text::decode;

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
    /// What the file holds, if it is a zip.
    pub packed: Vec<Content>,
    /// In the run's working folder.
    name: String,
    use_in_run: UseInRun,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum UseInRun {
    CaseData,
    /// A suite's test, or a file that its runner reads or one of those names.
    Meant,
    SuiteData,
}

pub fn files_of(problem: &Problem) -> Vec<SweptFile> {
    let mut files = Vec::new();
    let mut seen: HashSet<&Path> = mentioned_in_public(problem);
    for case in problem.cases.iter().filter(|case| case.public) {
        for file in given_files(case).filter(|file| seen.insert(file.path)) {
            files.push(SweptFile {
                content: Content::of_file(file.path),
                packed: Content::of_packed(file.path),
                name: file.name.to_owned(),
                use_in_run: UseInRun::CaseData,
            });
        }
    }
    for public in problem.suites.iter().filter(|suite| suite.is_public) {
        let suite = &public.suite;
        let named = words_in_tests(suite);
        for file in suite.tests.iter().filter(|file| seen.insert(&file.path)) {
            let is_meant = is_run_unasked(file, suite) || named.contains(&name_of(&file.name));
            files.push(SweptFile {
                content: Content::of_file(&file.path),
                packed: Content::of_packed(&file.path),
                name: run_name(file),
                use_in_run: if is_meant { UseInRun::Meant } else { UseInRun::SuiteData },
            });
        }
    }
    files
}

fn is_run_unasked(file: &SourceFile, suite: &Suite) -> bool {
    suite.path == file.path
        || suite.framework.is_test_file(&file.name)
        || suite.framework.is_settings_file(&file.name)
        || is_runner_setting(file)
        || is_build_file(&file.name)
}

/// The words that could be the names of files.
fn words_in_tests(suite: &Suite) -> HashSet<String> {
    let ends_word = |c: char| !c.is_alphanumeric() && !"._-".contains(c);
    let mut words = HashSet::new();
    for file in suite.tests.iter().filter(|file| is_run_unasked(file, suite)) {
        let text = Data::File(file.path.clone()).read(ReadAs::Text).unwrap_or_default();
        words.extend(decode(&text).split(ends_word).map(str::to_owned));
    }
    words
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
    /// Whether it is among a suite's files on purpose. A copy of a secret is a suspect even so.
    pub fn is_meant(&self) -> bool {
        self.use_in_run == UseInRun::Meant
    }

    pub fn suspect(&self, inventory: &Inventory) -> Result<Option<Suspect>> {
        // A suite's file replaces every program's of its name. The reference has its own, so its run
        // could not show whether students need this one.
        if self.use_in_run != UseInRun::CaseData && inventory.reference_names.contains(&self.name) {
            self.refuse_part_of_reference(inventory)?;
            return Ok(None);
        }
        let path = self.content.path().to_owned();
        let suspects = inventory.files.iter().filter_map(|secret| {
            let parts = self.packed.iter().chain([&self.content]);
            let likeness = parts.filter_map(|part| self.likeness(part, secret, inventory)).max()?;
            let is_certain = is_certain(&secret.secret, likeness);
            Some(Suspect { path: path.clone(), secret: secret.secret.clone(), is_certain })
        });
        let surest = suspects.max_by_key(|suspect| suspect.is_certain);
        if surest.is_none() && self.is_open_to_doubt(inventory) && self.content.is_binary() {
            return Ok(Some(Suspect { path, secret: Secret::Unknown, is_certain: false }));
        }
        Ok(surest)
    }

    /// Whether a weak sign is enough, since the reference's run will clear a file that is needed.
    fn is_open_to_doubt(&self, inventory: &Inventory) -> bool {
        inventory.has_reference() && !self.is_meant()
    }

    /// `part` is the file itself, or one that is packed in it.
    fn likeness(
        &self,
        part: &Content,
        secret: &SecretFile,
        inventory: &Inventory,
    ) -> Option<Likeness> {
        // Public and secret runs often have the same data and helpers.
        let is_data = matches!(secret.secret, Secret::SuiteData { .. } | Secret::CaseData { .. });
        let is_shared = is_data && (self.is_meant() || self.name == secret.name);
        match inventory.likeness(part, secret) {
            Some(Likeness::SameFile) => Some(Likeness::SameFile),
            _ if is_shared => None,
            Some(Likeness::Copy) => Some(Likeness::Copy),
            _ if self.is_backup_of(secret) => Some(Likeness::Trace),
            trace if self.is_open_to_doubt(inventory) => trace,
            _ => None,
        }
    }

    fn refuse_part_of_reference(&self, inventory: &Inventory) -> Result<()> {
        let is_original = |secret: &SecretFile| {
            secret.secret == Secret::Reference
                && secret.name == self.name
                && inventory.likeness(&self.content, secret) >= Some(Likeness::Copy)
        };
        if !inventory.files.iter().any(is_original) {
            return Ok(());
        }
        let cause = "holds the reference's code, which would replace each student's own";
        Err(Error::file(self.content.path(), cause)
            .fix("remove the file; if students are to have it, move it to supplied/"))
    }

    fn is_backup_of(&self, secret: &SecretFile) -> bool {
        let name = Path::new(&self.name);
        if !is_backup(name) {
            return false;
        }
        let stem = stem_of(Path::new(&secret.name));
        !stem.is_empty() && name_of(name).contains(&stem)
    }
}

/// A copy of an answer may be an input that a case expects back unchanged. A copy of code is no chance.
fn is_certain(secret: &Secret, likeness: Likeness) -> bool {
    match secret {
        Secret::Answer { .. } | Secret::Settings => likeness == Likeness::SameFile,
        Secret::Reference | Secret::Test { .. } => likeness >= Likeness::Copy,
        _ => false,
    }
}

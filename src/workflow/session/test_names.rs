//! Gives each test of the reference's runs its id, the name of its case, and the name that students
//! see if it is secret.

use std::collections::{HashMap, HashSet};

use crate::judge::suite::command_id::{self, CommandId};
use crate::judge::suite::test_report::{ReportedTest, TestIds};
use crate::problem::{ListedTest, TestTraits, Visibility};
use crate::support::text::clip;

const LONGEST_NAME: usize = 150;

/// A test of the reference's first run, under its lasting id.
pub struct KnownTest {
    pub test: ReportedTest,
    /// What takes the place of its name, if that differs from run to run.
    steady_name: Option<String>,
}

/// The tests of `first`. `None` if `second`, another run with the reference, has other tests.
pub fn known_tests(
    first: &[ReportedTest],
    second: &[ReportedTest],
    ids: TestIds,
) -> Option<Vec<KnownTest>> {
    if first.len() != second.len() {
        return None;
    }
    match ids {
        TestIds::Attribute => known_by_runner(first, second),
        TestIds::Path => Some(known_by_path(first, second)),
    }
}

fn known_by_runner(first: &[ReportedTest], second: &[ReportedTest]) -> Option<Vec<KnownTest>> {
    let second: HashMap<_, _> = second.iter().map(|test| (&test.id, test)).collect();
    let function =
        |test: &ReportedTest| test.source_name.clone().unwrap_or_else(|| family_name(test));
    // A random argument may come twice by chance, so all tests of its function get numbers.
    let mut varying = HashSet::new();
    for test in first {
        if full_name(second.get(&test.id)?) != full_name(test) {
            varying.insert(function(test));
        }
    }
    let known = |test: &ReportedTest| KnownTest {
        test: test.clone(),
        steady_name: varying.get(&function(test)).cloned(),
    };
    Some(first.iter().map(known).collect())
}

fn known_by_path(first: &[ReportedTest], second: &[ReportedTest]) -> Vec<KnownTest> {
    let mut known = Vec::new();
    for (test, id) in first.iter().zip(command_id::ids_of(first, second)) {
        let steady_name = match CommandId::parse(&id) {
            CommandId::Named { .. } => None,
            CommandId::Varying { family: "", .. } => Some("test".to_owned()),
            CommandId::Varying { .. } => Some(family_name(test)),
        };
        known.push(KnownTest { test: ReportedTest { id, ..test.clone() }, steady_name });
    }
    known
}

fn family_name(test: &ReportedTest) -> String {
    command_id::family(test).trim().replace('\t', ".")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Public,
    Secret,
}

/// For each test, a name for its case that no other has, and its id.
pub fn name_cases(tests: &[&KnownTest], audience: Audience) -> Vec<ListedTest> {
    let mut names = Numbering::default();
    let mut source_names = Numbering::default();
    let mut listed = Vec::new();
    for KnownTest { test, steady_name } in tests {
        let whole = clip(full_name(test).as_bytes(), LONGEST_NAME);
        let name = match (steady_name, whole.find(['[', '('])) {
            (Some(steady), _) => names.numbered(steady),
            (None, Some(arguments_start)) if audience == Audience::Secret => {
                names.numbered(&whole[..arguments_start])
            }
            (None, _) => names.plain_if_free(&whole),
        };
        let source_name = test.source_name.as_deref().map(|source_name| {
            let clipped = clip(source_name.as_bytes(), LONGEST_NAME);
            if clipped == whole {
                source_names.plain_if_free(&clipped)
            } else {
                source_names.numbered(&clipped)
            }
        });
        listed.push(ListedTest { name, id: test.id.clone(), source_name, traits: traits_of(test) });
    }
    listed
}

fn traits_of(ReportedTest { seen, .. }: &ReportedTest) -> TestTraits {
    TestTraits {
        weight: seen.weight,
        visibility: if seen.is_hidden { Visibility::Hidden } else { Visibility::AsGroup },
        hint: seen.hint.clone(),
        usual_tricks: Some(seen.tricks.clone()),
    }
}

/// Gives out names, and none of them twice.
#[derive(Default)]
struct Numbering {
    counts: HashMap<String, usize>,
    taken: HashSet<String>,
}

impl Numbering {
    fn plain_if_free(&mut self, name: &str) -> String {
        if self.counts.contains_key(name) || !self.taken.insert(name.to_owned()) {
            return self.numbered(name);
        }
        self.counts.insert(name.to_owned(), 1);
        name.to_owned()
    }

    fn numbered(&mut self, name: &str) -> String {
        let count = self.counts.entry(name.to_owned()).or_default();
        loop {
            *count += 1;
            let numbered = format!("{name}[{count}]");
            if self.taken.insert(numbered.clone()) {
                return numbered;
            }
        }
    }
}

pub fn full_name(ReportedTest { class, name, .. }: &ReportedTest) -> String {
    if class.is_empty() || class == name {
        return name.clone();
    }
    format!("{class}.{name}").trim_end_matches('.').to_owned()
}

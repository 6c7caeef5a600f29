//! The ids of a command's tests. Its report has only names, which may repeat, and may vary from run
//! to run.
//!
//! A test's *path* is the names of the `testsuite` elements around it, its class and its own name,
//! with tabs between them. An id is the shortest end of that path that no other test shares, or
//! else a position.

use std::collections::{HashMap, HashSet};

use super::test_report::ReportedTest;
use crate::program::framework::select::TestName;

/// Comes before the position of a test among those with the same path.
const REPEATED: &str = "\n#";
/// Comes between a [`family`] whose names vary, and a position in it such as `2/5`.
const VARYING: &str = "\n*";
/// The class and the name.
const SHORTEST_PATH: usize = 2;

/// An id, taken apart.
pub enum CommandId<'a> {
    /// Without a position, the id stands for every test whose path ends so.
    Named { path_end: &'a str, position: Option<usize> },
    /// An empty family holds every test.
    Varying { family: &'a str, position: usize, size: usize },
}

impl<'a> CommandId<'a> {
    pub fn parse(id: &'a str) -> Self {
        if let Some((family, place)) = id.rsplit_once(VARYING)
            && let Some((position, size)) = place.split_once('/')
            && let (Ok(position), Ok(size)) = (position.parse(), size.parse())
        {
            return Self::Varying { family, position, size };
        }
        if let Some((path_end, position)) = id.rsplit_once(REPEATED)
            && let Ok(position) = position.parse()
        {
            return Self::Named { path_end, position: Some(position) };
        }
        Self::Named { path_end: id, position: None }
    }

    /// What a command can select the test by. `None` if that varies.
    pub fn name(&self) -> Option<TestName<'a>> {
        let Self::Named { path_end, .. } = self else { return None };
        let mut parts = path_end.rsplit('\t');
        let name = parts.next()?;
        Some(TestName { class: parts.next().unwrap_or_default(), name })
    }
}

/// The ids of the tests of `first`, in its order. `second` is another run with the same program,
/// and has as many tests.
pub fn ids_of(first: &[ReportedTest], second: &[ReportedTest]) -> Vec<String> {
    let names_in_second: HashSet<_> = second.iter().map(|test| (&test.class, &test.name)).collect();
    // A random name may come twice by chance, so one that varies takes its family with it.
    let varying: HashSet<_> = first
        .iter()
        .filter(|test| !names_in_second.contains(&(&test.class, &test.name)))
        .map(family)
        .collect();
    let first = Index::new(first);
    let second = Index::new(second);
    let do_families_vary =
        varying.iter().any(|name| first.family(name).len() != second.family(name).len());

    let mut ids = Vec::new();
    for (index, test) in first.tests.iter().enumerate() {
        let family = if do_families_vary { String::new() } else { family(test) };
        if do_families_vary || varying.contains(&family) {
            let members = first.family(&family);
            ids.push(format!("{family}{VARYING}{}/{}", position_in(members, index), members.len()));
        } else {
            ids.push(named_id(index, &first, &second));
        }
    }
    ids
}

fn named_id(index: usize, first: &Index, second: &Index) -> String {
    let parts: Vec<_> = first.tests[index].id.split('\t').collect();
    let path_end = |length: usize| parts[parts.len() - length..].join("\t");
    for length in SHORTEST_PATH..=parts.len() {
        let id = path_end(length);
        // The name of a `testsuite` may vary too, as a temporary file's does.
        if first.ending_in(&id).len() == 1 && second.ending_in(&id).len() == 1 {
            return id;
        }
    }
    let id = path_end(SHORTEST_PATH);
    format!("{id}{REPEATED}{}", position_in(&first.ending_in(&id), index))
}

/// Counts from 1.
fn position_in(sorted_indices: &[usize], index: usize) -> usize {
    sorted_indices.partition_point(|&other| other <= index)
}

/// The reports on the tests with these `ids`, each under its id. `reported` have paths as their ids.
pub fn identify(reported: &[ReportedTest], ids: &[&str]) -> Vec<ReportedTest> {
    let index = Index::new(reported);
    let mut identified = Vec::new();
    for &id in ids {
        if let Some(test) = index.find(&CommandId::parse(id)) {
            identified.push(ReportedTest { id: id.to_owned(), ..test.clone() });
        }
    }
    identified
}

/// The first word of a test's class and that of its name, which the tests of one table share.
pub fn family(test: &ReportedTest) -> String {
    format!("{}\t{}", first_word(&test.class), first_word(&test.name))
}

fn first_word(text: &str) -> &str {
    text.split(|character: char| !character.is_alphabetic()).next().unwrap_or_default()
}

/// The tests of one report, which are known by their indices.
struct Index<'a> {
    tests: &'a [ReportedTest],
    by_last_part: HashMap<&'a str, Vec<usize>>,
    by_family: HashMap<String, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(tests: &'a [ReportedTest]) -> Self {
        let mut by_last_part: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_family: HashMap<_, Vec<_>> = HashMap::new();
        for (index, test) in tests.iter().enumerate() {
            by_last_part.entry(last_part(&test.id)).or_default().push(index);
            by_family.entry(family(test)).or_default().push(index);
        }
        by_family.insert(String::new(), (0..tests.len()).collect());
        Self { tests, by_last_part, by_family }
    }

    fn family(&self, name: &str) -> &[usize] {
        self.by_family.get(name).map_or(&[], Vec::as_slice)
    }

    fn ending_in(&self, path_end: &str) -> Vec<usize> {
        let mut found = self.by_last_part.get(last_part(path_end)).cloned().unwrap_or_default();
        found.retain(|&index| {
            let start = self.tests[index].id.strip_suffix(path_end);
            start.is_some_and(|start| start.is_empty() || start.ends_with('\t'))
        });
        found
    }

    fn find(&self, id: &CommandId) -> Option<&'a ReportedTest> {
        let index = match *id {
            CommandId::Named { path_end, position: Some(position) } => {
                *self.ending_in(path_end).get(position.checked_sub(1)?)?
            }
            // Of several reports, a failure counts, and a skip only if there is no other.
            CommandId::Named { path_end, position: None } => {
                self.ending_in(path_end).into_iter().min_by_key(|&index| {
                    let test = &self.tests[index];
                    (test.is_skipped, test.has_passed())
                })?
            }
            // In a family that has grown, positions mean nothing.
            CommandId::Varying { family, size, .. } if self.family(family).len() > size => {
                return None;
            }
            CommandId::Varying { family, position, .. } => {
                *self.family(family).get(position.checked_sub(1)?)?
            }
        };
        Some(&self.tests[index])
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('\t').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::suite::test_report::{TestIds, read};

    /// Each of `tests` is `suite:name`, and fails if a `!` follows.
    fn report(tests: &str) -> Vec<ReportedTest> {
        let mut xml = String::new();
        for test in tests.split(", ") {
            let fault = if test.ends_with('!') { "<failure/>" } else { "" };
            let (suite, name) = test.trim_end_matches('!').split_once(':').unwrap();
            xml += &format!(
                "<testsuite name='{suite}'><testcase classname='c' name='{name}'>{fault}</testcase></testsuite>"
            );
        }
        read(&format!("<testsuites>{xml}</testsuites>"), TestIds::Path).tests
    }

    /// For each of the reference's tests: `+` if the student passes, `-` if not, and `?` if absent.
    fn results(first: &str, second: &str, student: &str) -> String {
        let student = report(student);
        let sign = |id: &String| match identify(&student, &[id]).first() {
            Some(test) if test.has_passed() => '+',
            Some(_) => '-',
            None => '?',
        };
        ids_of(&report(first), &report(second)).iter().map(sign).collect()
    }

    #[test]
    fn tests_of_one_name_are_told_apart_by_their_suites_or_else_by_their_order() {
        let tests = "a:x, b:x, b:y, b:y";
        assert_eq!(results(tests, tests, "a:x, b:x!, b:y!, b:y"), "+--+");
        assert_eq!(results(tests, tests, "b:x"), "?+??");
        assert_eq!(results("1:x, 2:x", "3:x, 4:x", "5:x, 6:x!"), "+-");
    }

    #[test]
    fn names_that_vary_count_by_their_position() {
        let first = "a:fixed, a:add 1, a:add 2";
        let second = "a:fixed, a:add 2, a:add 3";
        assert_eq!(results(first, second, "a:add 8, a:add 9!, a:fixed"), "++-");
        assert_eq!(results(first, second, "a:add 7, a:add 8, a:add 9!, a:other"), "???");
        assert_eq!(results("a:qw, a:er", "a:ty, a:ui", "a:op!, a:as"), "-+");
    }

    #[test]
    fn an_id_that_fits_several_tests_fails_with_any_of_them() {
        assert!(!identify(&report("a:x, b:x!"), &["c\tx"])[0].has_passed());
    }
}

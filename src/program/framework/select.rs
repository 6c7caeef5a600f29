//! The ways to make a suite's command run only some of its tests.

use std::ffi::OsString;

use crate::program::language::Language;

/// A test as a command's report names it.
#[derive(Clone, Copy)]
pub struct TestName<'a> {
    pub class: &'a str,
    pub name: &'a str,
}

/// No suite has this test.
pub const NO_TEST: TestName = TestName { class: "ojudge", name: "ojudge_no_such_test" };

impl TestName<'_> {
    /// Other words for `{test}` than the name, which select this test and none of the `others`.
    pub fn stricter_spellings(&self, others: &[TestName]) -> Vec<String> {
        let mut spellings = Vec::new();
        let with_class = self.with_class();
        if !self.class.is_empty()
            && others.iter().all(|other| !other.with_class().ends_with(&with_class))
        {
            spellings.push(with_class);
        }
        if others.iter().all(|other| other.name != self.name) {
            spellings.push(self.as_pattern());
        }
        spellings
    }

    fn with_class(&self) -> String {
        format!("{}.{}", self.class, self.name)
    }

    /// A regular expression for the whole name. Go matches each level of a subtest's name apart.
    fn as_pattern(&self) -> String {
        let levels: Vec<_> = self.name.split('/').map(regex::escape).collect();
        format!("^{}$", levels.join("$/^"))
    }
}

/// A framework that takes the tests to run from an environment variable.
struct Filter {
    /// The id of the tests' language.
    language: &'static str,
    variable: &'static str,
    value: fn(&[TestName]) -> String,
}

const FILTERS: [Filter; 2] = [
    Filter { language: "cpp", variable: "GTEST_FILTER", value: googletest_filter },
    Filter { language: "go", variable: "GOFLAGS", value: go_flags },
];

fn googletest_filter(tests: &[TestName]) -> String {
    let names: Vec<_> = tests.iter().map(TestName::with_class).collect();
    names.join(":")
}

fn go_flags(tests: &[TestName]) -> String {
    let patterns: Vec<_> = tests.iter().map(TestName::as_pattern).collect();
    format!("-run={}", patterns.join("|"))
}

/// The variables that select `tests` in the frameworks that a `project` may use. Only a run shows
/// whether its command heeds them.
pub fn variables(project: &Language, tests: &[TestName]) -> Vec<(OsString, OsString)> {
    let Some(toolset) = &project.project else { return Vec::new() };
    let mut variables = Vec::new();
    for filter in &FILTERS {
        if toolset.languages.iter().any(|language| language.id == filter.language) {
            variables.push((filter.variable.into(), (filter.value)(tests).into()));
        }
    }
    variables
}

//! Polygon's packages, which `problem.xml` describes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::config::{self, LARGEST_CONFIG, quoted};
use super::draft::{Draft, FULL_POINTS};
use super::testlib;
use super::xml::{self, element, elements, text_of};
use crate::model::{Scoring, Verdict};
use crate::problem::{
    Case, CaseSettings, Check, Checker, Expectation, Protocol, ScoreUnit, ValidatorArgs,
};
use crate::support::error::{Error, Result};
use crate::support::files::name_of;

const FILE_NAME: &str = "problem.xml";
const MOST_TESTS: usize = 100_000;

pub fn is_package(folder: &Path) -> bool {
    let path = folder.join(FILE_NAME);
    path.is_file() && !super::fps::is_fps(&path)
}

pub fn load(draft: &mut Draft) -> Result<()> {
    let path = draft.named(&draft.root(), FILE_NAME)?;
    let text = config::read_text(&path, LARGEST_CONFIG)?;
    let document = xml::parse(&path, &text)?;
    let top = document.root_element();
    let names = elements(top, "names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    if let Some(title) = english.or(names.first()).and_then(|name| name.attribute("value")) {
        draft.problem.info.title = title.to_owned();
    }
    let mut package = Package { draft, path, top };
    package.read_check()?;
    package.read_judging()?;
    package.add_supplied_files()?;
    package.add_validators();
    package.add_solutions();
    Ok(())
}

struct Package<'a, 'x> {
    draft: &'x mut Draft<'a>,
    path: PathBuf,
    top: Node<'x, 'x>,
}

/// A group that is in the draft.
#[derive(Clone, Copy)]
struct AddedGroup {
    index: usize,
    /// Otherwise the group's points are the sum of its tests'.
    states_points: bool,
}

impl Package<'_, '_> {
    fn lacks(&self, what: &str) -> Error {
        Error::file(&self.path, format!("has no <{what}>")).fix("export the package again")
    }

    fn value(&self, testset: Node, name: &str) -> Result<String> {
        element(testset, name).map(text_of).ok_or_else(|| self.lacks(name))
    }

    fn source(&self, program: Node) -> Result<PathBuf> {
        let name = element(program, "source").and_then(|source| source.attribute("path"));
        self.draft.named(&self.path, name.ok_or_else(|| self.lacks("source"))?)
    }

    fn scores_in_percent(&self) -> bool {
        let key = "treat-points-from-checker-as-percent";
        element(self.top, "judging").and_then(|judging| judging.attribute(key)) == Some("true")
    }

    /// testlib's standard checkers only accept or reject.
    fn may_give_partial_credit(&self) -> bool {
        let name =
            element(self.top, "assets/checker").and_then(|checker| checker.attribute("name"));
        !name.is_some_and(|name| name.starts_with("std::"))
    }

    fn checker(&self, node: Node) -> Result<Checker> {
        let score = if self.scores_in_percent() { ScoreUnit::Percent } else { ScoreUnit::Points };
        self.draft.checker(&self.source(node)?, Protocol::Testlib, score)
    }

    fn read_check(&mut self) -> Result<()> {
        let checker = match element(self.top, "assets/checker") {
            Some(node) if self.source(node).is_err() && self.replace_standard_checker(node) => None,
            Some(node) => Some(self.checker(node)?),
            None => None,
        };
        let interactor = element(self.top, "assets/interactor");
        match (interactor.map(|node| self.checker(node)).transpose()?, checker) {
            (Some(interactor), checker) => {
                self.draft.problem.check = Check::Interactive { interactor, checker };
            }
            (None, Some(checker)) => self.draft.problem.check = Check::Checker(checker),
            (None, None) if element(self.top, "assets/checker").is_some() => {}
            (None, None) => self.draft.warn(&self.path, "names no checker: lines are compared"),
        }
        Ok(())
    }

    fn replace_standard_checker(&mut self, checker: Node) -> bool {
        let name = checker.attribute("name").and_then(|name| name.strip_prefix("std::"));
        let name = name.unwrap_or_default().trim_end_matches(".cpp");
        element(self.top, "assets/interactor").is_none()
            && testlib::replace_standard_checker(self.draft, &self.path, name)
    }

    fn read_judging(&mut self) -> Result<()> {
        let judging = element(self.top, "judging").ok_or_else(|| self.lacks("judging"))?;
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            let cause = "runs a program twice (run-count), which is not supported";
            return Err(Error::file(&self.path, cause));
        }
        if !self.draft.problem.check.is_interactive() {
            let input_file = self.file_in_place_of("stdin", judging.attribute("input-file"))?;
            let output_file = self.file_in_place_of("stdout", judging.attribute("output-file"))?;
            self.draft.problem.case_setup.input_file = input_file;
            self.draft.problem.case_setup.output_file = output_file;
        }

        let testsets = elements(judging, "testset");
        let main = testsets.iter().find(|set| set.attribute("name") == Some("tests"));
        let main = *main.or(testsets.first()).ok_or_else(|| self.lacks("testset"))?;
        for other in testsets.iter().filter(|&&set| set != main) {
            let name = quoted(other.attribute("name").unwrap_or_default());
            self.draft
                .warn(&self.path, format!("the testset {name} is not run, only the main one"));
        }
        let time = self.value(main, "time-limit")?;
        let memory = self.value(main, "memory-limit")?;
        self.draft.problem.limits.time = config::time(&self.path, &time, "ms")?;
        self.draft.problem.limits.memory = config::size(&self.path, &memory, "b")?;
        self.add_tests(main)
    }

    /// `None` if `name` stands for the standard `stream`.
    fn file_in_place_of(&self, stream: &str, name: Option<&str>) -> Result<Option<String>> {
        match name {
            Some(name) if !name.is_empty() && name != stream => {
                config::file_name(&self.path, name.to_owned()).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A testset need not list its tests, so `listed` may be 0.
    fn test_count(&self, testset: Node, listed: usize) -> Result<usize> {
        let Some(stated) = element(testset, "test-count") else { return Ok(listed) };
        match text_of(stated).trim().parse() {
            Ok(count) if count <= MOST_TESTS && (listed == 0 || count == listed) => Ok(count),
            _ => Err(config::wrong_value(&self.path, "<test-count> is not the number of tests")),
        }
    }

    fn add_tests(&mut self, testset: Node) -> Result<()> {
        let tests = elements(testset, "tests/test");
        let count = self.test_count(testset, tests.len())?;
        let declared = elements(testset, "groups/group");
        let has_points = tests.iter().chain(&declared).any(|node| node.has_attribute("points"));
        let mut groups = if has_points { self.add_groups(&declared)? } else { HashMap::new() };
        let input_pattern = self.value(testset, "input-path-pattern")?;
        let answer_pattern = self.value(testset, "answer-path-pattern");
        let is_interactive = self.draft.problem.check.is_interactive();
        for number in 1..=count {
            let attribute = |key| tests.get(number - 1).and_then(|test| test.attribute(key));
            let input = self.test_file(&input_pattern, number)?;
            let answer =
                answer_pattern.clone().and_then(|pattern| self.test_file(&pattern, number));
            let answer = if is_interactive { answer.ok() } else { Some(answer?) };

            let own_group = attribute("group").filter(|name| !name.is_empty());
            let group_name = if has_points { own_group.unwrap_or("tests") } else { "tests" };
            let group = *groups.entry(group_name.to_owned()).or_insert_with(|| {
                let index = if has_points {
                    self.draft.add_group(group_name, 0.0, Scoring::Each)
                } else {
                    self.draft.add_group(group_name, FULL_POINTS, Scoring::All)
                };
                AddedGroup { index, states_points: !has_points }
            });

            let case = Case {
                group: group.index,
                // The statement shows an interactive sample's dialogue, not what the interactor reads.
                public: attribute("sample") == Some("true") && !is_interactive,
                ..Case::of_files(case_name(&input, number), input, answer)
            };
            let validator_args = own_group.map(validator_args);
            let name =
                self.draft.add_case(case, CaseSettings { validator_args, ..Default::default() });
            self.add_points(group, name, attribute("points"))?;
        }
        for group in &mut self.draft.problem.info.groups {
            if group.case_points.len() == group.case_count {
                group.points = group.case_points.values().sum();
            }
        }
        Ok(())
    }

    fn add_points(&mut self, added: AddedGroup, case: String, stated: Option<&str>) -> Result<()> {
        let points = match stated {
            Some(text) => config::amount(&self.path, text)?,
            None if added.states_points => return Ok(()),
            None => 0.0,
        };
        let group = self.draft.group(added.index);
        if group.scoring == Scoring::Each {
            group.case_points.insert(case, points);
        } else if !added.states_points {
            group.points += points;
        }
        Ok(())
    }

    /// Gives the groups by their names in the package.
    fn add_groups(&mut self, declared: &[Node]) -> Result<HashMap<String, AddedGroup>> {
        let mut groups = HashMap::new();
        let name = |group: &Node| group.attribute("name").unwrap_or_default().to_owned();
        for group in declared {
            let scoring = match group.attribute("points-policy").unwrap_or("each-test") {
                "complete-group" => Scoring::All,
                "each-test" => Scoring::Each,
                other => {
                    let cause = format!("{} is no known points-policy", quoted(other));
                    return Err(config::wrong_value(&self.path, cause));
                }
            };
            let points = group.attribute("points").map(|text| config::amount(&self.path, text));
            let points = points.transpose()?;
            let index = self.draft.add_group(&name(group), points.unwrap_or_default(), scoring);
            groups.insert(name(group), AddedGroup { index, states_points: points.is_some() });
        }
        for (index, group) in declared.iter().enumerate() {
            for dependency in elements(*group, "dependencies/dependency") {
                let required = dependency.attribute("group").unwrap_or_default();
                let required = groups.get(required).ok_or_else(|| {
                    let cause = format!("a dependency names no group: {}", quoted(required));
                    config::wrong_value(&self.path, cause)
                })?;
                self.draft.require(index, required.index);
                if self.scores_in_percent() && self.may_give_partial_credit() {
                    let text = "a group earns nothing if one that it depends on is partly right";
                    self.draft.cannot_do(&self.path, text);
                }
            }
        }
        Ok(groups)
    }

    fn test_file(&self, pattern: &str, number: usize) -> Result<PathBuf> {
        let name = with_number(pattern, number).ok_or_else(|| {
            let cause = format!("{} is no pattern such as tests/%02d", quoted(pattern));
            config::wrong_value(&self.path, cause)
        })?;
        self.draft.named(&self.path, &name).map_err(|error| {
            if self.draft.root().join(name.trim()).exists() {
                return error;
            }
            error.fix("only a full package holds every test: download the Linux one from Polygon")
        })
    }

    fn add_supplied_files(&mut self) -> Result<()> {
        for resource in elements(self.top, "files/resources/file") {
            let assets = elements(resource, "assets/asset");
            if assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
                let name = resource.attribute("path").unwrap_or_default();
                self.draft.supply(self.draft.named(&self.path, name)?);
            }
        }
        Ok(())
    }

    fn add_validators(&mut self) {
        let places = ["assets/validator", "assets/validators/validator"];
        for validator in places.iter().flat_map(|place| elements(self.top, place)) {
            match self.source(validator) {
                Ok(path) => self.draft.add_validator(&path),
                Err(error) => self.draft.skip_in_verify("validator".as_ref(), error),
            }
        }
    }

    fn add_solutions(&mut self) {
        for solution in elements(self.top, "assets/solutions/solution") {
            match self.source(solution) {
                Ok(path) => self.add_solution(path, solution.attribute("tag").unwrap_or_default()),
                Err(error) => self.draft.skip_in_verify("solution".as_ref(), error),
            }
        }
    }

    fn add_solution(&mut self, path: PathBuf, tag: &str) {
        let Some((folder, rule)) = expected_of(tag) else {
            self.draft.skip_in_verify(&path, format!("not run: its tag is {}", quoted(tag)));
            return;
        };
        self.draft.add_example(folder, &path, vec![rule]);
        let authoring = &mut self.draft.problem.authoring;
        let is_run = authoring.examples.iter().flatten().any(|example| example.path == path);
        if tag == "main" && is_run {
            authoring.solutions = vec![path];
        }
    }
}

/// Fills the `%d` or `%02d` of a pattern. `None` if the pattern has neither.
fn with_number(pattern: &str, number: usize) -> Option<String> {
    let (start, rest) = pattern.split_once('%')?;
    let (width, end) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{start}{number:0width$}{end}"))
}

/// The input's name, or the test's number where that name does not tell the tests apart.
fn case_name(input: &Path, number: usize) -> String {
    let name = name_of(&input.with_extension(""));
    if name.contains(|c: char| c.is_ascii_digit()) { name } else { format!("{number:02}") }
}

fn validator_args(group: &str) -> ValidatorArgs {
    ValidatorArgs::All(["--testset", "tests", "--group", group].map(str::to_owned).into())
}

/// The folder that a solution with this tag belongs in, and what it must do.
fn expected_of(tag: &str) -> Option<(&'static str, Expectation)> {
    use Verdict::*;
    let folder = match tag {
        "main" | "accepted" => "accepted",
        "wrong-answer" | "presentation-error" => "wrong_answer",
        "time-limit-exceeded" => "time_limit_exceeded",
        "memory-limit-exceeded" => "memory_limit_exceeded",
        "runtime-error" => "run_time_error",
        "rejected" => "rejected",
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            return Some(("brute_force", Expectation::verdict(&[TimeLimit, MemoryLimit])));
        }
        "time-limit-exceeded-or-accepted" => {
            let rule =
                Expectation { untimed: true, ..Expectation::verdict(&[Accepted, TimeLimit]) };
            return Some(("borderline", rule));
        }
        _ => return None,
    };
    Some((folder, Expectation::of_folder(folder)?))
}

//! Polygon's packages, which `problem.xml` describes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::config::{self, LARGEST_CONFIG, element, elements, quoted, text_of};
use super::draft::{Draft, FULL_POINTS};
use super::testlib;
use crate::model::{Scoring, Verdict};
use crate::problem::{Case, CaseSettings, Check, Expectation, Protocol, ScoreUnit, ValidatorArgs};
use crate::program::submission::SourceFile;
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
    let document = config::parse_xml(&path, &text)?;
    let top = document.root_element();
    let names = elements(top, "names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    if let Some(title) = english.or(names.first()).and_then(|name| name.attribute("value")) {
        draft.problem.info.title = title.to_owned();
    }
    let mut package = Package { draft, path, top };
    package.check()?;
    package.judging()?;
    package.programs()
}

struct Package<'a, 'x> {
    draft: &'x mut Draft<'a>,
    path: PathBuf,
    top: Node<'x, 'x>,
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

    fn check(&mut self) -> Result<()> {
        let score = if self.scores_in_percent() { ScoreUnit::Percent } else { ScoreUnit::Points };
        let program = |package: &Self, node| {
            package.draft.checker(&package.source(node)?, Protocol::Testlib, score)
        };
        let checker = match element(self.top, "assets/checker") {
            Some(node) if self.source(node).is_err() && self.replace_standard_checker(node) => None,
            Some(node) => Some(program(self, node)?),
            None => None,
        };
        let interactor = element(self.top, "assets/interactor");
        match (interactor.map(|node| program(self, node)).transpose()?, checker) {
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

    fn judging(&mut self) -> Result<()> {
        let judging = element(self.top, "judging").ok_or_else(|| self.lacks("judging"))?;
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            let cause = "runs a program twice (run-count), which is not supported";
            return Err(Error::file(&self.path, cause));
        }
        let file = |key, stream| {
            let name = judging.attribute(key).filter(|&name| !name.is_empty() && name != stream);
            let name = name.filter(|_| !self.draft.problem.check.is_interactive());
            name.map(|name| config::file_name(&self.path, name.to_owned())).transpose()
        };
        let files = (file("input-file", "stdin")?, file("output-file", "stdout")?);
        (self.draft.problem.case_setup.input_file, self.draft.problem.case_setup.output_file) =
            files;

        let testsets = elements(judging, "testset");
        let main = testsets.iter().find(|set| set.attribute("name") == Some("tests"));
        let main = *main.or(testsets.first()).ok_or_else(|| self.lacks("testset"))?;
        for other in testsets.iter().filter(|&&set| set != main) {
            let name = quoted(other.attribute("name").unwrap_or_default());
            self.draft
                .warn(&self.path, format!("the testset {name} is not run, only the main one"));
        }
        let (time, memory) = (self.value(main, "time-limit")?, self.value(main, "memory-limit")?);
        self.draft.problem.limits.time = config::time(&self.path, &time, "ms")?;
        self.draft.problem.limits.memory = config::size(&self.path, &memory, "b")?;
        self.tests(main)
    }

    fn tests(&mut self, testset: Node) -> Result<()> {
        let tests = elements(testset, "tests/test");
        let count = match element(testset, "test-count").map(text_of) {
            None => tests.len(),
            Some(count) => (count.trim().parse().ok())
                .filter(|&count| count <= MOST_TESTS && (tests.is_empty() || count == tests.len()))
                .ok_or_else(|| {
                    config::wrong_value(&self.path, "<test-count> is not the number of tests")
                })?,
        };
        let declared = elements(testset, "groups/group");
        let has_points = tests.iter().chain(&declared).any(|node| node.has_attribute("points"));
        let mut groups = if has_points { self.groups(&declared)? } else { HashMap::new() };
        let input_pattern = self.value(testset, "input-path-pattern")?;
        let answer_pattern = self.value(testset, "answer-path-pattern");
        for number in 1..=count {
            let attribute = |key| tests.get(number - 1).and_then(|test| test.attribute(key));
            let input = self.test_file(&input_pattern, number)?;
            let answer =
                answer_pattern.clone().and_then(|pattern| self.test_file(&pattern, number));
            let is_interactive = self.draft.problem.check.is_interactive();
            let answer = if is_interactive { answer.ok() } else { Some(answer?) };
            let own_group = attribute("group").filter(|name| !name.is_empty());
            let name = own_group.filter(|_| has_points).unwrap_or("tests");
            let (group, states_points) =
                *groups.entry(name.to_owned()).or_insert_with(|| match has_points {
                    true => (self.draft.add_group(name, 0.0, Scoring::Each), false),
                    false => (self.draft.add_group(name, FULL_POINTS, Scoring::All), true),
                });
            let args =
                own_group.map(|name| ["--testset", "tests", "--group", name].map(str::to_owned));
            let validator_args = args.map(|args| ValidatorArgs::All(args.into()));
            let name = name_of(&input.with_extension(""));
            let has_digit = name.contains(|c: char| c.is_ascii_digit());
            let name = if has_digit { name } else { format!("{number:02}") };
            // The statement shows an interactive sample's dialogue, not what the interactor reads.
            let public = attribute("sample") == Some("true") && !is_interactive;
            let case = Case { group, public, ..Case::of_files(name, input, answer) };
            let name =
                self.draft.add_case(case, CaseSettings { validator_args, ..Default::default() });
            let Some(points) = attribute("points").or((!states_points).then_some("0")) else {
                continue;
            };
            let points = config::amount(&self.path, points)?;
            match (self.draft.group(group).scoring, states_points) {
                (Scoring::Each, _) => {
                    self.draft.group(group).case_points.insert(name, points);
                }
                (_, false) => self.draft.group(group).points += points,
                (_, true) => {}
            }
        }
        for group in &mut self.draft.problem.info.groups {
            if group.case_points.len() == group.case_count {
                group.points = group.case_points.values().sum();
            }
        }
        Ok(())
    }

    /// By name: each group's index, and whether it states its own points.
    fn groups(&mut self, declared: &[Node]) -> Result<HashMap<String, (usize, bool)>> {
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
            groups.insert(name(group), (index, points.is_some()));
        }
        for (index, group) in declared.iter().enumerate() {
            for dependency in elements(*group, "dependencies/dependency") {
                let required = dependency.attribute("group").unwrap_or_default();
                let &(required, _) = groups.get(required).ok_or_else(|| {
                    let cause = format!("a dependency names no group: {}", quoted(required));
                    config::wrong_value(&self.path, cause)
                })?;
                self.draft.require(index, required);
                if self.scores_in_percent() {
                    let text = "a group earns nothing if one that it depends on is partly right";
                    self.draft.warn(&self.path, text);
                }
            }
        }
        Ok(groups)
    }

    fn test_file(&self, pattern: &str, number: usize) -> Result<PathBuf> {
        let name = pattern.split_once('%').and_then(|(start, rest)| {
            let (width, end) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
            Some(format!("{start}{number:0width$}{end}"))
        });
        let name = name.ok_or_else(|| {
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

    fn programs(&mut self) -> Result<()> {
        for resource in elements(self.top, "files/resources/file") {
            let assets = elements(resource, "assets/asset");
            if assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
                let path =
                    self.draft.named(&self.path, resource.attribute("path").unwrap_or_default())?;
                self.draft
                    .problem
                    .submission
                    .supplied
                    .default
                    .push(SourceFile::new(name_of(&path), path));
            }
        }
        let validators = ["assets/validator", "assets/validators/validator"];
        for validator in validators.iter().flat_map(|place| elements(self.top, place)) {
            match self.source(validator) {
                Ok(path) => self.draft.add_validator(&path),
                Err(error) => self.draft.skip_in_verify("validator".as_ref(), error),
            }
        }
        for solution in elements(self.top, "assets/solutions/solution") {
            let tag = solution.attribute("tag").unwrap_or_default();
            match (self.source(solution), expected_of(tag)) {
                (Ok(path), Some((folder, rule))) => {
                    self.draft.add_example(folder, &path, vec![rule]);
                    let is_run = self
                        .draft
                        .problem
                        .authoring
                        .examples
                        .iter()
                        .flatten()
                        .any(|it| it.path == path);
                    if tag == "main" && is_run {
                        self.draft.problem.authoring.solutions = vec![path];
                    }
                }
                (Ok(path), None) => {
                    self.draft
                        .skip_in_verify(&path, format!("not run: its tag is {}", quoted(tag)));
                }
                (Err(error), _) => self.draft.skip_in_verify("solution".as_ref(), error),
            }
        }
        Ok(())
    }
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

//! Library Checker's problems: `info.toml`, generators in place of cases, and `hash.json`.

mod sources;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use self::sources::{Grader, Sources};
use super::config::{LARGEST_CONFIG, OtherKeys, quoted, read_text};
use super::draft::{Draft, FULL_POINTS};
use super::loading::Loading;
use crate::model::{Scoring, Verdict};
use crate::problem::parts::generation::{Generation, PlannedCase, PlannedFile};
use crate::problem::{Case, CaseSettings, Check, Expectation, Problem, Protocol, ScoreUnit};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::{name_of, stays_below, stem_of};
use crate::support::groups::distinct;
use crate::support::settings::toml_file::TomlFile;
use crate::support::units::{ByteSize, LONGEST_DURATION};

const INFO: &str = "info.toml";
const DIGESTS: &str = "hash.json";
const REFERENCE: &str = "correct.cpp";
/// `info.toml` states none.
const MEMORY_LIMIT: ByteSize = ByteSize::mib(1024);

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    /// In seconds.
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Test>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    /// Some case gets this verdict.
    expect: Option<Verdict>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// The solution is a function, which `grader/grader.cpp` calls.
    function: bool,
}

pub fn is_package(folder: &Path) -> bool {
    folder.join(INFO).is_file() && folder.join("gen").is_dir()
}

/// A program that only `verify` needs, so that the problem still loads if it cannot be copied.
struct OptionalProgram<'a> {
    name: String,
    /// `None` for the verifier.
    solution: Option<&'a Solution>,
    /// The path of the program's copy among the sources.
    copy: Result<PathBuf>,
}

/// The draft's top is a folder of the cache, which has copies of the problem's programs.
pub fn load(folder: &Path, loading: &Loading) -> Result<Problem> {
    let path = folder.join(INFO);
    let info: Info = TomlFile::read(&path)?.parse()?;
    let time = time_limit(&path, info.timelimit)?;
    let mut sources = Sources::new(&path, &info.params, &loading.settings.languages)?;
    let mut cases = planned_cases(folder, &info, &mut sources)?;
    let checker = sources.add(info.checker.as_deref().unwrap_or("checker.cpp"), Grader::Without)?;
    let reference = sources.add(&format!("sol/{REFERENCE}"), Grader::Without)?;
    let optional = optional_programs(&info, &mut sources);

    let top = sources.write(loading.cache)?;
    for case in &mut cases {
        case.source = top.join(&case.source);
    }
    let generation = Generation { key: cache_key(&top, &cases), cases };
    let case_folder = loading.cache.place(Generation::CACHE_KIND, generation.key);
    let mut problem = loading.problem_in(&top, |draft| {
        draft.warn_of_keys(&path, &info.others, "forum");
        if let Some(title) = &info.title {
            draft.problem.info.title.clone_from(title);
        }
        draft.problem.limits.time = time;
        draft.problem.limits.memory = MEMORY_LIMIT;
        let checker = draft.checker(&top.join(&checker), Protocol::Testlib, ScoreUnit::Auto)?;
        draft.problem.check = Check::Checker(checker);
        draft.problem.authoring.solutions.push(top.join(&reference));
        add_cases(draft, &generation.cases, &case_folder);
        for program in &optional {
            program.add_to(draft, &top);
        }
        Ok(())
    })?;
    problem.folders.root = folder.to_owned();
    problem.folders.cases = case_folder;
    problem.origin.generation = Some(generation);
    Ok(problem)
}

fn time_limit(path: &Path, seconds: f64) -> Result<Duration> {
    match Duration::try_from_secs_f64(seconds) {
        Ok(time) if !time.is_zero() && time <= LONGEST_DURATION => Ok(time),
        _ => {
            Err(Error::file(path, "`timelimit` is out of range")
                .fix("give it in seconds, as in 5.0"))
        }
    }
}

/// `top` is named after the content of the sources in it.
fn cache_key(top: &Path, cases: &[PlannedCase]) -> Digest {
    let mut key = Hasher::new();
    key.text(&name_of(top));
    for case in cases {
        key.json(&case.files.each_ref().map(|file| (&file.name, &file.sha256)));
    }
    key.finish()
}

fn add_cases(draft: &mut Draft, cases: &[PlannedCase], case_folder: &Path) {
    let group = draft.add_group("tests", FULL_POINTS, Scoring::All);
    for PlannedCase { name, files: [input, answer], .. } in cases {
        let input = case_folder.join(&input.name);
        let answer = case_folder.join(&answer.name);
        let case = Case {
            group,
            public: name.starts_with("example_"),
            ..Case::of_files(name.clone(), input, Some(answer))
        };
        draft.add_case(case, CaseSettings::default());
    }
}

fn optional_programs<'a>(info: &'a Info, sources: &mut Sources) -> Vec<OptionalProgram<'a>> {
    let name = info.verifier.as_deref().unwrap_or("verifier.cpp").to_owned();
    let verifier =
        OptionalProgram { copy: sources.add(&name, Grader::Without), name, solution: None };
    let mut programs = Vec::new();
    for solution in info.solutions.iter().filter(|solution| solution.name != REFERENCE) {
        let name = format!("sol/{}", solution.name);
        let grader = if solution.function { Grader::With } else { Grader::Without };
        let copy = sources.add(&name, grader);
        programs.push(OptionalProgram { name, solution: Some(solution), copy });
    }
    programs.push(verifier);
    programs
}

impl OptionalProgram<'_> {
    fn add_to(&self, draft: &mut Draft, top: &Path) {
        match (&self.copy, self.solution) {
            (Err(error), _) => {
                draft.skip_in_verify(self.name.as_ref(), format!("not run: {error}"))
            }
            (Ok(copy), Some(solution)) => {
                let (folder, rule) = solution.expectation();
                draft.add_example(folder, &top.join(copy), vec![rule]);
            }
            (Ok(copy), None) => draft.add_validator(&top.join(copy)),
        }
    }
}

/// Each case's `source` is relative to the folder that `sources` will be written to.
fn planned_cases(folder: &Path, info: &Info, sources: &mut Sources) -> Result<Vec<PlannedCase>> {
    let path = folder.join(DIGESTS);
    let wrong = |cause: String| {
        Error::file(&path, cause).fix("restore it, or write it anew with `generate.py --dev`")
    };
    let text = read_text(&path, LARGEST_CONFIG)?;
    let mut digests: HashMap<String, String> =
        serde_json::from_str(&text).map_err(|cause| wrong(cause.to_string()))?;
    let mut planned_file = |name: String| match digests.remove(&name) {
        Some(sha256) if stays_below(&name) => Ok(PlannedFile { name, sha256 }),
        _ => Err(wrong(format!("has no digest for {}", quoted(&name)))),
    };
    let mut cases = Vec::new();
    for Test { name: file, number } in &info.tests {
        for index in 0..*number {
            let name = format!("{}_{index:02}", stem_of(file.as_ref()));
            let (source, args) = if file.ends_with(".in") {
                (sources.add_data(&format!("gen/{name}.in"))?, None)
            } else {
                (
                    sources.add(&format!("gen/{file}"), Grader::Without)?,
                    Some(vec![index.to_string()]),
                )
            };
            let files = [planned_file(format!("{name}.in"))?, planned_file(format!("{name}.out"))?];
            cases.push(PlannedCase { name, source, args, files });
        }
    }
    match digests.keys().min() {
        Some(name) => Err(wrong(format!("has {}, which no test of {INFO} makes", quoted(name)))),
        None => Ok(cases),
    }
}

/// In Library Checker, a program that runs out of memory crashes.
fn verdicts_for(verdict: Verdict) -> Vec<Verdict> {
    match verdict {
        Verdict::RuntimeError => vec![Verdict::RuntimeError, Verdict::MemoryLimit],
        other => vec![other],
    }
}

impl Solution {
    /// The folder of `submissions/` that the solution would lie in, and what it must do.
    fn expectation(&self) -> (&'static str, Expectation) {
        use Verdict::*;
        let allowed = [
            (self.allow_wa, WrongAnswer),
            (self.allow_re, RuntimeError),
            (self.allow_tle, TimeLimit),
        ];
        let allowed =
            allowed.into_iter().filter_map(|(is_allowed, verdict)| is_allowed.then_some(verdict));
        let expected = self.expect.filter(|&verdict| verdict != Accepted);
        let permitted = distinct(allowed.chain(expected).chain([Accepted]).flat_map(verdicts_for));
        let kind = match expected {
            None if permitted == [Accepted] => {
                return ("accepted", Expectation::verdict(&permitted));
            }
            None => "brute_force",
            Some(WrongAnswer) => "wrong_answer",
            Some(TimeLimit) => "time_limit_exceeded",
            Some(_) => "run_time_error",
        };
        let required = expected.map(verdicts_for).unwrap_or_default();
        (kind, Expectation { permitted, required, ..Expectation::default() })
    }
}

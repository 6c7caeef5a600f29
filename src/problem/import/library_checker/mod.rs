//! Library Checker's problems: `info.toml`, generators in place of cases, and `hash.json`.

mod sources;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use self::sources::Sources;
use super::config::{LARGEST_CONFIG, OtherKeys, quoted, read_text};
use super::draft::Draft;
use crate::model::{Scoring, Verdict};
use crate::problem::parts::generation::{Generation, PlannedCase, PlannedFile};
use crate::problem::{Case, CaseSettings, Check, Expectation, Problem, Protocol, ScoreUnit};
use crate::program::cache::Cache;
use crate::program::language::Languages;
use crate::support::digest::Hasher;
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
    /// It is a function, which `grader/grader.cpp` calls.
    function: bool,
}

pub fn is_package(folder: &Path) -> bool {
    folder.join(INFO).is_file() && folder.join("gen").is_dir()
}

/// `from` fills in a draft whose top is a folder of the cache, which has the problem's programs.
pub fn load(
    folder: &Path,
    languages: &Languages,
    cache: &Cache,
    from: impl Fn(&Path, &dyn Fn(&mut Draft) -> Result<()>) -> Result<Problem>,
) -> Result<Problem> {
    let path = folder.join(INFO);
    let info: Info = TomlFile::read(&path)?.parse()?;
    let time = Duration::try_from_secs_f64(info.timelimit).ok();
    let time =
        time.filter(|time| !time.is_zero() && *time <= LONGEST_DURATION).ok_or_else(|| {
            Error::file(&path, "`timelimit` is out of range").fix("give it in seconds, as in 5.0")
        })?;
    let mut sources = Sources::new(&path, &info.params, languages)?;
    let mut cases = planned_cases(folder, &info, &mut sources)?;
    let checker = sources.add(info.checker.as_deref().unwrap_or("checker.cpp"), false)?;
    let reference = sources.add(&format!("sol/{REFERENCE}"), false)?;
    // Only `verify` needs these.
    let verifier = info.verifier.as_deref().unwrap_or("verifier.cpp");
    let verifier = (verifier.to_owned(), None, sources.add(verifier, false));
    let solutions = info.solutions.iter().filter(|it| it.name != REFERENCE).map(|solution| {
        let name = format!("sol/{}", solution.name);
        let added = sources.add(&name, solution.function);
        (name, Some(solution), added)
    });
    let others: Vec<_> = solutions.chain([verifier]).collect();

    let top = sources.write(cache)?;
    let mut key = Hasher::new();
    key.text(&name_of(&top));
    for case in &mut cases {
        case.source = top.join(&case.source);
        key.json(&case.files.each_ref().map(|file| (&file.name, &file.sha256)));
    }
    let generation = Generation { key: key.finish(), cases };
    let case_folder = cache.place(Generation::CACHE_KIND, generation.key);
    let mut problem = from(&top, &|draft| {
        draft.warn_of_keys(&path, &info.others, "forum");
        draft.problem.info.title = info.title.clone().unwrap_or(draft.problem.id().to_owned());
        (draft.problem.limits.time, draft.problem.limits.memory) = (time, MEMORY_LIMIT);
        let checker = draft.checker(&top.join(&checker), Protocol::Testlib, ScoreUnit::Auto)?;
        draft.problem.check = Check::Checker(checker);
        draft.problem.authoring.solutions.push(top.join(&reference));
        let group = draft.add_group("tests", 100.0, Scoring::All);
        for PlannedCase { name, files, .. } in &generation.cases {
            let [input, answer] = files.each_ref().map(|file| case_folder.join(&file.name));
            let (public, case) =
                (name.starts_with("example_"), Case::of_files(name.clone(), input, Some(answer)));
            draft.add_case(Case { group, public, ..case }, CaseSettings::default());
        }
        for (name, solution, added) in &others {
            match (added, solution.map(Solution::expectation)) {
                (Err(error), _) => draft.skip_in_verify(name.as_ref(), format!("not run: {error}")),
                (Ok(at), Some((kind, rule))) => draft.add_example(kind, &top.join(at), vec![rule]),
                (Ok(at), None) => draft.add_validator(&top.join(at)),
            }
        }
        Ok(())
    })?;
    problem.folders.root = folder.to_owned();
    problem.folders.cases = case_folder;
    problem.origin.generation = Some(generation);
    Ok(problem)
}

/// Their sources are below the folder that `sources` will be written to.
fn planned_cases(folder: &Path, info: &Info, sources: &mut Sources) -> Result<Vec<PlannedCase>> {
    let path = folder.join(DIGESTS);
    let wrong = |cause: String| {
        Error::file(&path, cause).fix("restore it, or write it anew with `generate.py --dev`")
    };
    let text = read_text(&path, LARGEST_CONFIG)?;
    let mut digests: HashMap<String, String> =
        serde_json::from_str(&text).map_err(|cause| wrong(cause.to_string()))?;
    let mut cases = Vec::new();
    for Test { name: file, number } in &info.tests {
        for index in 0..*number {
            let name = format!("{}_{index:02}", stem_of(file.as_ref()));
            let [input, answer] = ["in", "out"].map(|extension| {
                let name = format!("{name}.{extension}");
                match digests.remove(&name).filter(|_| stays_below(&name)) {
                    Some(sha256) => Ok(PlannedFile { name, sha256 }),
                    None => Err(wrong(format!("has no digest for {}", quoted(&name)))),
                }
            });
            let (source, args): (PathBuf, _) = match file.ends_with(".in") {
                true => (sources.add_data(&format!("gen/{name}.in"))?, None),
                false => {
                    (sources.add(&format!("gen/{file}"), false)?, Some(vec![index.to_string()]))
                }
            };
            cases.push(PlannedCase { name, source, args, files: [input?, answer?] });
        }
    }
    match digests.keys().min() {
        Some(name) => Err(wrong(format!("has {}, which no test of {INFO} makes", quoted(name)))),
        None => Ok(cases),
    }
}

impl Solution {
    /// With the folder of `submissions/` that it would lie in.
    fn expectation(&self) -> (&'static str, Expectation) {
        use Verdict::*;
        // There, a program that runs out of memory crashes.
        let alike = |it| if it == RuntimeError { vec![it, MemoryLimit] } else { vec![it] };
        let allowed = [
            (self.allow_wa, WrongAnswer),
            (self.allow_re, RuntimeError),
            (self.allow_tle, TimeLimit),
        ];
        let allowed = allowed.into_iter().filter_map(|(is_allowed, it)| is_allowed.then_some(it));
        let expected = self.expect.filter(|&verdict| verdict != Accepted);
        let permitted = distinct(allowed.chain(expected).chain([Accepted]).flat_map(alike));
        let kind = match expected {
            None if permitted == [Accepted] => {
                return ("accepted", Expectation::verdict(&permitted));
            }
            None => "brute_force",
            Some(WrongAnswer) => "wrong_answer",
            Some(TimeLimit) => "time_limit_exceeded",
            Some(_) => "run_time_error",
        };
        let required = expected.map(alike).unwrap_or_default();
        (kind, Expectation { permitted, required, ..Expectation::default() })
    }
}

//! The jury's submissions, and what their folders and `submissions.yaml` expect of them.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Dialect, programs_in};
use crate::model::Verdict::{self, *};
use crate::problem::Expectation;
use crate::problem::import::config::{self, LARGEST_CONFIG, List, quoted};
use crate::problem::import::draft::Draft;
use crate::support::error::{Error, Result};
use crate::support::files::{children, name_of};

/// The verdicts that Kattis calls a run-time error.
const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];

/// DOMjudge's comment for a submission with several possible verdicts.
const RESULTS_MARK: &str = "@EXPECTED_RESULTS@:";

#[derive(Deserialize)]
struct Rule {
    permitted: Option<List>,
    required: Option<List>,
    score: Option<List>,
    message: Option<String>,
    entrypoint: Option<PathBuf>,
    #[serde(default)]
    use_for_time_limit: Value,
    /// Rules for some cases only, and what says nothing about verdicts.
    #[serde(flatten)]
    other: Map<String, Value>,
}

/// A key of `submissions.yaml`, and its rule.
struct ListedRule<'a> {
    pattern: &'a str,
    glob: GlobMatcher,
    rule: &'a Value,
}

pub fn add(draft: &mut Draft, dialect: Dialect) -> Result<()> {
    let top = draft.root().join("submissions");
    let file = top.join("submissions.yaml");
    draft.confine(&file)?;
    let listed: Map<String, Value> =
        if file.is_file() { config::read_yaml(&file)? } else { Map::new() };
    let mut rules = Vec::new();
    for (pattern, rule) in listed.iter().filter(|(_, rule)| !rule.is_null()) {
        let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
        let glob = glob.map_err(|error| config::wrong_value(&file, error))?;
        rules.push(ListedRule { pattern, glob: glob.compile_matcher(), rule });
    }
    for folder in children(&top)?.iter().filter(|path| path.is_dir()) {
        let folder_name = name_of(folder);
        for path in programs_in(draft, folder)? {
            let mut expected = expectations(&path, &folder_name, &rules, dialect)
                .map_err(|cause| config::wrong_value(&file, cause))?;
            // The default validator's words are not ojudge's.
            if draft.problem.check.programs().is_empty() {
                expected.iter_mut().for_each(|rule| rule.message = None);
            }
            if expected.iter().all(says_nothing) {
                draft.skip_in_verify(&path, "not run: nothing says which verdict it should get");
            } else {
                draft.add_example(&folder_name, &path, expected);
            }
        }
    }
    Ok(())
}

fn expectations(
    submission: &Path,
    folder: &str,
    rules: &[ListedRule],
    dialect: Dialect,
) -> Result<Vec<Expectation>> {
    // A pattern starts at `submissions/`.
    let names = [folder.to_owned(), format!("{folder}/{}", name_of(submission))];
    let mut usual = expected_by_comment(submission).or_else(|| of_folder(folder, dialect));
    let mut expected = Vec::new();
    for ListedRule { pattern, glob, rule } in rules {
        if names.iter().any(|name| glob.is_match(name)) {
            // Under the folder's very name, a rule changes the usual one.
            let start = if *pattern == folder { usual.take() } else { None };
            read_rule(rule, start.unwrap_or_default(), &mut expected)?;
        }
    }
    if let Some(usual) = usual {
        expected.push(usual);
    }
    Ok(expected)
}

/// Whether every verdict would meet the expectation.
fn says_nothing(expectation: &Expectation) -> bool {
    let silent = Expectation {
        untimed: expectation.untimed,
        entry_point: expectation.entry_point.clone(),
        ..Expectation::default()
    };
    *expectation == silent
}

fn of_folder(name: &str, dialect: Dialect) -> Option<Expectation> {
    let some =
        |required: &[Verdict]| Expectation { required: required.to_vec(), ..Default::default() };
    let only = |required: &[Verdict]| Expectation {
        permitted: [&[Accepted], required].concat(),
        ..some(required)
    };
    Some(match name {
        "wrong_answer" if dialect.is_legacy && dialect.is_scoring => some(&[WrongAnswer]),
        "time_limit_exceeded" if dialect.is_legacy => some(&[TimeLimit]),
        "run_time_error" if dialect.is_legacy => some(&CRASHES),
        "wrong_answer" if !dialect.is_legacy => only(&[WrongAnswer]),
        "time_limit_exceeded" => only(&[TimeLimit]),
        "run_time_error" => only(&CRASHES),
        other => return Expectation::of_folder(other),
    })
}

fn expected_by_comment(path: &Path) -> Option<Expectation> {
    let text = config::read_text(path, LARGEST_CONFIG).ok()?;
    let (_, rest) = text.split_once(RESULTS_MARK)?;
    let listed = rest.lines().next()?;
    let words = listed.split([',', ' ', '\t']).filter_map(|word| verdicts(word).ok());
    let one_of: Vec<_> = words.flatten().copied().collect();
    if one_of.is_empty() {
        return None;
    }
    let untimed = one_of.contains(&TimeLimit) && one_of.len() > 1;
    Some(Expectation { untimed, ..Expectation::verdict(&one_of) })
}

fn verdicts(word: &str) -> Result<&'static [Verdict]> {
    Ok(match word.to_ascii_uppercase().replace('-', "_").as_str() {
        "AC" | "ACCEPTED" | "CORRECT" => &[Accepted],
        "WA" | "WRONG_ANSWER" | "NO_OUTPUT" => &[WrongAnswer],
        "TLE" | "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => &[TimeLimit],
        "RTE" | "RUN_TIME_ERROR" | "RUN_ERROR" => &CRASHES,
        "OUTPUT_LIMIT" => &[OutputLimit],
        "COMPILER_ERROR" => &[CompileError],
        _ => return Err(Error::input(format!("{} is not AC, WA, TLE or RTE", quoted(word)))),
    })
}

/// Adds `start` as `written` changes it, and the rules for some cases below that.
fn read_rule(written: &Value, mut start: Expectation, rules: &mut Vec<Expectation>) -> Result<()> {
    let rule = Rule::deserialize(written).map_err(Error::input)?;
    let all = |list: List| -> Result<Vec<Verdict>> {
        Ok(list.0.iter().map(|word| verdicts(word)).collect::<Result<Vec<_>>>()?.concat())
    };
    if let Some(list) = rule.permitted {
        start.permitted = all(list)?;
        start.verdict = Vec::new();
    }
    if let Some(list) = rule.required {
        start.required = all(list)?;
    }
    if let Some(List(ends)) = rule.score {
        let number = |end: &String| end.parse::<f64>().ok().filter(|score| score.is_finite());
        match (ends.first().and_then(number), ends.last().and_then(number)) {
            (Some(least), Some(most)) => start.score = Some((least, most).into()),
            _ => return Err(Error::input("a `score` is one number, or a list of two")),
        }
    }
    start.message = rule.message.filter(|text| !text.is_empty());
    start.entry_point = rule.entrypoint;
    start.untimed |= rule.use_for_time_limit == false;
    let bound = Expectation { cases: start.cases.clone(), ..Expectation::default() };
    rules.push(start);
    match rule.use_for_time_limit.as_str() {
        Some("lower") => rules.push(Expectation {
            permitted: [&[Accepted, WrongAnswer], &CRASHES[..]].concat(),
            ..bound
        }),
        Some("upper") => rules.push(Expectation { required: vec![TimeLimit], ..bound }),
        Some(other) => {
            return Err(Error::input(format!("{} is not false, lower or upper", quoted(other))));
        }
        None => {}
    }
    for (cases, below) in
        rule.other.iter().filter(|(key, below)| below.is_object() && *key != "authors")
    {
        read_rule(below, Expectation { cases: Some(cases.clone()), ..Default::default() }, rules)?;
    }
    Ok(())
}

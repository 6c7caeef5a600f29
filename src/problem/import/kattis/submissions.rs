//! The jury's submissions, and what their folders and `submissions.yaml` expect of them.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Dialect, programs_in};
use crate::model::Verdict::{self, *};
use crate::problem::Expectation;
use crate::problem::import::config::{self, LARGEST_CONFIG, List, quoted};
use crate::problem::import::draft::Draft;
use crate::support::error::{Error, Result};
use crate::support::files::{children, name_of};

/// Kattis has one verdict for all of these.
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

pub fn add(draft: &mut Draft, dialect: Dialect) -> Result<()> {
    let top = draft.root().join("submissions");
    let file = top.join("submissions.yaml");
    draft.confine(&file)?;
    let listed: Map<String, Value> =
        if file.is_file() { config::read_yaml(&file)? } else { Map::new() };
    let mut globs = Vec::new();
    for (pattern, rule) in listed.iter().filter(|(_, rule)| !rule.is_null()) {
        let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
        let glob = glob.map_err(|error| config::wrong_value(&file, error))?;
        globs.push((pattern, glob.compile_matcher(), rule));
    }
    for folder in children(&top)?.iter().filter(|path| path.is_dir()) {
        let folder_name = name_of(folder);
        for path in programs_in(draft, folder)? {
            let own = name_of(&path);
            let names = [folder_name.clone(), format!("{folder_name}/{own}"), own];
            let mut usual = expected_by_comment(&path).or_else(|| of_folder(&folder_name, dialect));
            let mut expected = Vec::new();
            for (pattern, glob, rule) in &globs {
                if names.iter().any(|name| glob.is_match(name)) {
                    // Under the folder's very name, a rule changes the usual one.
                    let start = usual.take_if(|_| **pattern == folder_name).unwrap_or_default();
                    read_rule(rule, start, &mut expected)
                        .map_err(|it| config::wrong_value(&file, it))?;
                }
            }
            expected.extend(usual);
            let is_empty = |it: &Expectation| {
                let (untimed, entry_point) = (it.untimed, it.entry_point.clone());
                *it == Expectation { untimed, entry_point, ..Default::default() }
            };
            if expected.iter().all(is_empty) {
                draft.skip_in_verify(&path, "not run: nothing says which verdict it should get");
            } else {
                draft.add_example(&folder_name, &path, expected);
            }
        }
    }
    Ok(())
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
    let listed = text.split_once(RESULTS_MARK)?.1.lines().next()?;
    let words = listed.split([',', ' ', '\t']).filter_map(|word| verdicts(word).ok());
    let one_of: Vec<_> = words.flatten().copied().collect();
    let untimed = one_of.contains(&TimeLimit) && one_of.len() > 1;
    (!one_of.is_empty()).then(|| Expectation { untimed, ..Expectation::verdict(&one_of) })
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
        (start.permitted, start.verdict) = (all(list)?, Vec::new());
    }
    if let Some(list) = rule.required {
        start.required = all(list)?;
    }
    if let Some(List(ends)) = rule.score {
        let [least, most] = [ends.first(), ends.last()]
            .map(|end| end?.parse::<f64>().ok().filter(|it| it.is_finite()));
        let wrong = || Error::input("a `score` is one number, or a list of two");
        start.score = Some(least.zip(most).ok_or_else(wrong)?.into());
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

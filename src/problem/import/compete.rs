//! A YAML file of cases, as cargo-compete and snowchains keep one for each problem.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::config::{self, OtherKeys, Scalar};
use super::draft::{Draft, FULL_POINTS};
use crate::model::{CompareMode, Comparison, Scoring};
use crate::problem::load::discover::find_cases;
use crate::problem::{Case, CaseSettings, Check, Data};
use crate::support::error::{Error, Result};
use crate::support::files::read_start;
use crate::support::text::decode;

#[derive(Default, Deserialize)]
#[serde(default)]
struct TestSuite {
    timelimit: Option<Scalar>,
    r#match: Option<Value>,
    cases: Vec<InlineCase>,
    extend: Vec<Extension>,
}

#[derive(Deserialize)]
struct InlineCase {
    name: Option<Scalar>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<Scalar>,
    r#match: Option<Value>,
}

/// More cases, in files.
#[derive(Deserialize)]
struct Extension {
    r#type: String,
    path: Option<String>,
    #[serde(flatten)]
    other: OtherKeys,
}

pub fn is_suite(path: &Path) -> bool {
    let is_yaml = path.extension().is_some_and(|end| end == "yml" || end == "yaml");
    if !is_yaml || !path.is_file() {
        return false;
    }
    let start = read_start(path, 4096).unwrap_or_default();
    decode(&start).lines().any(|line| line.trim_end() == "type: Batch")
}

/// The draft's root is the folder that holds the file.
pub fn load(draft: &mut Draft, path: &Path) -> Result<()> {
    let suite: TestSuite = config::read_yaml(path)?;
    if let Some(time) = config::optional_time(path, suite.timelimit.as_ref(), "s")? {
        draft.problem.limits.time = time;
    }
    if let Some(value) = &suite.r#match {
        draft.problem.check = Check::Compare(comparison(path, value)?);
    }
    draft.problem.submission.online_judge = false;
    let group = draft.add_group("tests", FULL_POINTS, Scoring::Each);
    for (inline, number) in suite.cases.into_iter().zip(1_usize..) {
        let settings = CaseSettings {
            time_limit: config::optional_time(path, inline.timelimit.as_ref(), "s")?,
            comparison: inline.r#match.map(|value| comparison(path, &value)).transpose()?,
            ..CaseSettings::default()
        };
        let name = inline.name.map_or(number.to_string(), |name| name.0);
        let input = Data::Bytes(inline.r#in.into_bytes());
        let answer = inline.out.map(|text| Data::Bytes(text.into_bytes()));
        draft.add_case(Case { group, ..Case::new(name, Some(input), answer) }, settings);
    }
    for extension in suite.extend {
        add_extension(draft, path, extension, group)?;
    }
    Ok(())
}

fn add_extension(draft: &mut Draft, path: &Path, extension: Extension, group: usize) -> Result<()> {
    let ("Text", Some(folder)) = (extension.r#type.as_str(), &extension.path) else {
        draft.warn_of_key(path, &extension.r#type);
        return Ok(());
    };
    draft.warn_of_keys(path, &extension.other, "in out");
    let folder = draft.root().join(folder);
    draft.confine(&folder)?;
    if !folder.is_dir() {
        return Ok(());
    }
    for found in find_cases(&folder)? {
        let case = Case::of_files(found.name, found.input, found.answer);
        draft.add_case(Case { group, ..case }, CaseSettings::default());
    }
    Ok(())
}

fn comparison(path: &Path, value: &Value) -> Result<Comparison> {
    let in_mode = |mode| Comparison { mode, ..Comparison::default() };
    match (value.as_str(), value.get("Float")) {
        (Some("Exact"), _) => Ok(in_mode(CompareMode::Exact)),
        (Some("Lines"), _) => Ok(in_mode(CompareMode::Lines)),
        (Some("SplitWhitespace"), _) => Ok(in_mode(CompareMode::Tokens)),
        (_, Some(errors)) => Ok(Comparison {
            absolute_tolerance: errors["absolute_error"].as_f64().or(Some(0.0)),
            relative_tolerance: errors["relative_error"].as_f64(),
            ..in_mode(CompareMode::Tokens)
        }),
        _ => Err(Error::file(path, "this `match` is not supported")
            .fix("use Exact, Lines, SplitWhitespace or Float, and name a checker with --checker")),
    }
}

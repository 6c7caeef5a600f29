//! A YAML file of cases, as cargo-compete and snowchains keep one for each problem.

use std::path::Path;
use std::time::Duration;

use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::Value;

use super::config::{self, OtherKeys, Scalar, quoted};
use super::draft::{Draft, FULL_POINTS};
use crate::model::{CompareMode, Comparison, Scoring};
use crate::problem::load::discover::find_cases;
use crate::problem::{Case, CaseSettings, Check, Data, ExitCodes};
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
    timelimit: Option<Scalar>,
    r#match: Option<Value>,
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
    if let Some(time) = time_limit(path, suite.timelimit.as_ref())? {
        draft.problem.limits.time = time;
    }
    if let Some(value) = &suite.r#match {
        draft.problem.check = Check::Compare(comparison(path, value)?);
    }
    draft.problem.submission.online_judge = false;
    let group = draft.add_group("tests", FULL_POINTS, Scoring::Each);
    for (inline, number) in suite.cases.into_iter().zip(1_usize..) {
        let settings = own_settings(path, inline.timelimit.as_ref(), inline.r#match.as_ref())?;
        let name = inline.name.map_or(number.to_string(), |name| name.0);
        let input = Data::Bytes(inline.r#in.into_bytes());
        let answer = inline.out.map(|text| Data::Bytes(text.into_bytes()));
        add_case(draft, Case { group, ..Case::new(name, Some(input), answer) }, settings);
    }
    for extension in suite.extend {
        add_extension(draft, path, extension, group)?;
    }
    Ok(())
}

fn add_extension(draft: &mut Draft, path: &Path, extension: Extension, group: usize) -> Result<()> {
    let ("Text", Some(folder)) = (extension.r#type.as_str(), &extension.path) else {
        draft.cannot_do(
            path,
            format!("cases of the type {} are not supported", quoted(&extension.r#type)),
        );
        return Ok(());
    };
    draft.warn_of_keys(path, &extension.other, "in out");
    let folder = draft.root().join(folder);
    draft.confine(&folder)?;
    if !folder.is_dir() {
        return Ok(());
    }
    let settings = own_settings(path, extension.timelimit.as_ref(), extension.r#match.as_ref())?;
    for found in find_cases(&folder)? {
        let case = Case::of_files(found.name, found.input, found.answer);
        add_case(draft, Case { group, ..case }, settings.clone());
    }
    Ok(())
}

/// A case without an answer accepts any output of a run that ends well.
fn add_case(draft: &mut Draft, mut case: Case, settings: CaseSettings) {
    if case.expected.output.is_none() {
        case.expected.exit_code = Some(ExitCodes::OneOf(vec![0]));
    }
    draft.add_case(case, settings);
}

fn own_settings(path: &Path, time: Option<&Scalar>, how: Option<&Value>) -> Result<CaseSettings> {
    Ok(CaseSettings {
        time_limit: time_limit(path, time)?,
        comparison: how.map(|how| comparison(path, how)).transpose()?,
        ..CaseSettings::default()
    })
}

/// A limit may have several parts, as in `2s 500ms`.
fn time_limit(path: &Path, written: Option<&Scalar>) -> Result<Option<Duration>> {
    let Some(Scalar(text)) = written else { return Ok(None) };
    let seconds = match text.parse::<SignedDuration>() {
        Ok(time) => time.as_secs_f64().to_string(),
        Err(_) => text.clone(),
    };
    config::time(path, &seconds, "s").map(Some)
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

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
struct Suite {
    timelimit: Option<Scalar>,
    r#match: Option<Value>,
    cases: Vec<Entry>,
    extend: Vec<Extension>,
}

#[derive(Deserialize)]
struct Entry {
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
    let is_batch = |start: Vec<u8>| decode(&start).lines().any(|it| it.trim_end() == "type: Batch");
    path.extension().is_some_and(|it| it == "yml" || it == "yaml")
        && path.is_file()
        && read_start(path, 4096).is_ok_and(is_batch)
}

/// The draft's root is the folder that holds the file.
pub fn load(draft: &mut Draft, path: &Path) -> Result<()> {
    let suite: Suite = config::read_yaml(path)?;
    let time = |text: Option<Scalar>| text.map(|it| config::time(path, &it.0, "s")).transpose();
    let how = |value: Option<Value>| value.map(|it| comparison(path, &it)).transpose();
    draft.problem.limits.time = time(suite.timelimit)?.unwrap_or(draft.problem.limits.time);
    draft.problem.check = Check::Compare(how(suite.r#match)?.unwrap_or_default());
    draft.problem.submission.online_judge = false;
    let group = draft.add_group("tests", FULL_POINTS, Scoring::Each);
    for (entry, number) in suite.cases.into_iter().zip(1_usize..) {
        let name = entry.name.map_or(number.to_string(), |it| it.0);
        let bytes = |text: String| Data::Bytes(text.into_bytes());
        let (time_limit, comparison) = (time(entry.timelimit)?, how(entry.r#match)?);
        let settings = CaseSettings { time_limit, comparison, ..CaseSettings::default() };
        draft.add_case(
            Case { group, ..Case::new(name, Some(bytes(entry.r#in)), entry.out.map(bytes)) },
            settings,
        );
    }
    for Extension { r#type, path: folder, other } in suite.extend {
        let Some(folder) = folder.filter(|_| r#type == "Text").map(|it| draft.root().join(it))
        else {
            draft.warn_of_key(path, &r#type);
            continue;
        };
        draft.warn_of_keys(path, &other, "in out");
        draft.confine(&folder)?;
        for found in folder.is_dir().then(|| find_cases(&folder)).transpose()?.into_iter().flatten()
        {
            let case = Case::of_files(found.name, found.input, found.answer);
            draft.add_case(Case { group, ..case }, CaseSettings::default());
        }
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

//! Luogu's test data: pairs of files, and a `config.yml` that is keyed by their names.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::config::{self, OtherKeys, Scalar, quoted};
use super::draft::{Draft, FULL_POINTS};
use super::hydro::config_file;
use crate::model::Scoring;
use crate::problem::load::discover::CaseFiles;
use crate::problem::{Case, CaseSettings, Check, Protocol, ScoreUnit};
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::groups::distinct;
use crate::support::units::ByteSize;

const CASE_KEYS: [&str; 5] = ["timeLimit", "memoryLimit", "score", "subtaskId", "isPretest"];

/// What the config says under the name of a case's file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CaseKeys {
    time_limit: Option<Scalar>,
    memory_limit: Option<Scalar>,
    score: Option<Scalar>,
    subtask_id: Option<u32>,
    #[serde(flatten)]
    other: OtherKeys,
}

struct ConfiguredCase {
    case: Case,
    keys: CaseKeys,
    score: Option<f64>,
}

impl ConfiguredCase {
    fn subtask(&self) -> u32 {
        self.keys.subtask_id.unwrap_or(0)
    }
}

pub fn is_package(folder: &Path) -> bool {
    let Some(path) = config_file(folder) else { return false };
    let Ok(Value::Object(tables)) = config::read_yaml(&path) else { return false };
    tables.iter().any(|(name, table)| {
        // A miswritten table is reported, rather than passed over.
        let is_case = name.contains('.') || folder.join(format!("{name}.in")).is_file();
        name.ends_with(".in") || is_case && CASE_KEYS.iter().any(|key| table.get(key).is_some())
    })
}

pub fn load(draft: &mut Draft) -> Result<()> {
    let root = draft.root();
    draft.confine(&root)?;
    let path = config_file(&root).unwrap_or_default();
    let tables = config::read_yaml(&path)?;
    draft.problem.limits.time = Duration::from_secs(1);
    draft.problem.limits.memory = ByteSize::mib(128);
    add_programs(draft)?;
    let cases = configured_cases(draft, &path, tables)?;

    // The cases without a score share the points that the others leave.
    let stated: Vec<f64> = cases.iter().filter_map(|case| case.score).collect();
    let left = (FULL_POINTS - stated.iter().sum::<f64>()).max(0.0);
    let share = left / (cases.len() - stated.len()).max(1) as f64;

    let mut groups = BTreeMap::new();
    for id in distinct(cases.iter().map(ConfiguredCase::subtask)) {
        groups.insert(id, draft.add_group(&format!("subtask{id}"), 0.0, Scoring::Each));
    }
    for configured in cases {
        let group = groups[&configured.subtask()];
        let ConfiguredCase { case, keys, score } = configured;
        draft.warn_of_keys(&path, &keys.other, "isPretest");
        let settings = CaseSettings {
            time_limit: config::optional_time(&path, keys.time_limit.as_ref(), "ms")?,
            memory_limit: config::optional_size(&path, keys.memory_limit.as_ref(), "kb")?,
            ..CaseSettings::default()
        };
        let name = draft.add_case(Case { group, ..case }, settings);
        draft.add_case_points(group, name, score.unwrap_or(share));
    }
    Ok(())
}

/// Gives each case the table that is named after its input, or else after its answer.
fn configured_cases(
    draft: &mut Draft,
    path: &Path,
    mut tables: HashMap<String, Option<CaseKeys>>,
) -> Result<Vec<ConfiguredCase>> {
    let mut cases = Vec::new();
    for CaseFiles { name, input, answer } in draft.discovered_cases()? {
        let of_input = tables.remove(&name_of(&input));
        let of_answer = answer.as_ref().and_then(|answer| tables.remove(&name_of(answer)));
        let keys = of_input.or(of_answer).flatten().unwrap_or_default();
        let score = config::optional_amount(path, keys.score.as_ref())?;
        cases.push(ConfiguredCase { case: Case::of_files(name, input, answer), keys, score });
    }
    if let Some(name) = tables.keys().min() {
        return Err(Error::file(path, format!("names {}, which is no case's file", quoted(name)))
            .fix("add the file, or correct its name"));
    }
    Ok(cases)
}

/// An empty `interactive_lib.cpp` makes the checker an interactor. Any other joins each submission.
fn add_programs(draft: &mut Draft) -> Result<()> {
    let root = draft.root();
    let mut is_interactive = false;
    let library = root.join("interactive_lib.cpp");
    if library.is_file() {
        is_interactive = config::read_text(&library, config::LARGEST_CONFIG)?.trim().is_empty();
        if !is_interactive {
            draft.supply(library);
        }
    }
    let checker = root.join("checker.cpp");
    if checker.is_file() {
        let checker = draft.checker(&checker, Protocol::Testlib, ScoreUnit::Share)?;
        draft.problem.check = if is_interactive {
            Check::Interactive { interactor: checker, checker: None }
        } else {
            Check::Checker(checker)
        };
    }
    let validator = root.join("validator.cpp");
    if validator.is_file() {
        draft.add_validator(&validator);
    }
    Ok(())
}

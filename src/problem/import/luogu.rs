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
use crate::program::submission::SourceFile;
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::groups::distinct;
use crate::support::units::ByteSize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    time_limit: Option<Scalar>,
    memory_limit: Option<Scalar>,
    score: Option<Scalar>,
    subtask_id: Option<u32>,
    #[serde(flatten)]
    other: OtherKeys,
}

pub fn is_package(folder: &Path) -> bool {
    let keys = config_file(folder).and_then(|path| config::read_yaml::<Value>(&path).ok());
    let is_entry = |(name, entry): (&String, &Value)| {
        let keys = ["timeLimit", "memoryLimit", "score", "subtaskId", "isPretest"];
        // A miswritten entry is reported, rather than passed over.
        let is_case = name.contains('.') || folder.join(format!("{name}.in")).is_file();
        name.ends_with(".in") || is_case && keys.iter().any(|key| entry.get(key).is_some())
    };
    keys.as_ref().and_then(Value::as_object).is_some_and(|keys| keys.iter().any(is_entry))
}

pub fn load(draft: &mut Draft) -> Result<()> {
    let root = draft.root();
    draft.confine(&root)?;
    let path = config_file(&root).unwrap_or_default();
    let mut entries: HashMap<String, Option<Entry>> = config::read_yaml(&path)?;
    draft.problem.limits.time = Duration::from_secs(1);
    draft.problem.limits.memory = ByteSize::mib(128);
    programs(draft)?;

    let mut cases = Vec::new();
    for CaseFiles { name, input, answer } in draft.discovered_cases()? {
        let [of_input, of_answer] =
            [Some(&input), answer.as_ref()].map(|file| entries.remove(&name_of(file?)));
        let entry = of_input.or(of_answer).flatten().unwrap_or_default();
        let score = entry.score.as_ref().map(|text| config::amount(&path, &text.0)).transpose()?;
        cases.push((Case::of_files(name, input, answer), entry, score));
    }
    if let Some(name) = entries.keys().min() {
        return Err(Error::file(&path, format!("names {}, which is no case's file", quoted(name)))
            .fix("add the file, or correct its name"));
    }
    let given: Vec<_> = cases.iter().filter_map(|(.., score)| *score).collect();
    let left = (FULL_POINTS - given.iter().sum::<f64>()).max(0.0);
    let share = left / (cases.len() - given.len()).max(1) as f64;
    let ids = distinct(cases.iter().map(|(_, it, _)| it.subtask_id.unwrap_or(0)));
    let add = |id| (id, draft.add_group(&format!("subtask{id}"), 0.0, Scoring::Each));
    let groups = BTreeMap::from_iter(ids.into_iter().map(add));
    for (case, entry, score) in cases {
        draft.warn_of_keys(&path, &entry.other, "isPretest");
        let time = entry.time_limit.map(|text| config::time(&path, &text.0, "ms"));
        let memory = entry.memory_limit.map(|text| config::size(&path, &text.0, "kb"));
        let (time_limit, memory_limit) = (time.transpose()?, memory.transpose()?);
        let group = groups[&entry.subtask_id.unwrap_or(0)];
        let settings = CaseSettings { time_limit, memory_limit, ..CaseSettings::default() };
        let name = draft.add_case(Case { group, ..case }, settings);
        draft.add_case_points(group, name, score.unwrap_or(share));
    }
    Ok(())
}

/// An empty `interactive_lib.cpp` makes the checker an interactor. Any other joins each submission.
fn programs(draft: &mut Draft) -> Result<()> {
    let file = |name: &str| Some(draft.root().join(name)).filter(|path| path.is_file());
    let (checker, library, validator) =
        (file("checker.cpp"), file("interactive_lib.cpp"), file("validator.cpp"));
    let checker = checker.map(|path| draft.checker(&path, Protocol::Testlib, ScoreUnit::Share));
    let text = library.as_ref().map(|path| config::read_text(path, config::LARGEST_CONFIG));
    let talks = text.transpose()?.is_some_and(|text| text.trim().is_empty());
    match checker.transpose()? {
        Some(interactor) if talks => {
            draft.problem.check = Check::Interactive { interactor, checker: None };
        }
        Some(checker) => draft.problem.check = Check::Checker(checker),
        None => {}
    }
    let library = library.filter(|_| !talks).map(|path| SourceFile::new(name_of(&path), path));
    draft.problem.submission.supplied.default.extend(library);
    validator.iter().for_each(|path| draft.add_validator(path));
    Ok(())
}

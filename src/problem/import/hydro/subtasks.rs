//! Hydro's subtasks: their cases, their limits, and how it shares out the points.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::{memory_limit, time_limit};
use crate::model::Scoring;
use crate::problem::import::config::{self, List, OtherKeys, Scalar, quoted};
use crate::problem::import::draft::{Draft, FULL_POINTS};
use crate::problem::load::discover::CaseFiles;
use crate::problem::{Case, CaseSettings, Data};
use crate::support::error::{Error, Result};

/// The inputs that Hydro finds by itself: `a1.in`, `a.in1`, `a 1-2.in` and `1-a.in`.
static FOUND_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    let spellings = [
        r"[A-Za-z0-9_.-]*\d\.(in|IN|txt|TXT|in\.txt|IN\.TXT)",
        r"(input/)?[^\d/]*\.(in|IN)\d+",
        r"[^\d/]*\d+[-_]\d+\.(in|IN)",
        r"\d+[-_][^/]*\.(in|IN)",
    ];
    Regex::new(&format!("^({})$", spellings.join("|"))).expect("a valid pattern")
});

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Subtask {
    id: Option<u32>,
    score: Option<Scalar>,
    #[serde(rename = "type")]
    kind: Option<Kind>,
    #[serde(rename = "if")]
    requires: List,
    time: Option<Scalar>,
    memory: Option<Scalar>,
    cases: Vec<ListedCase>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Min,
    Max,
    Sum,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ListedCase {
    id: Option<u64>,
    /// The case was found as an input without an answer.
    #[serde(skip)]
    lacks_answer: bool,
    input: Option<Scalar>,
    output: Option<Scalar>,
    score: Option<Scalar>,
    time: Option<Scalar>,
    memory: Option<Scalar>,
    #[serde(flatten)]
    other: OtherKeys,
}

impl ListedCase {
    /// `path` is the config's.
    fn case(&self, draft: &Draft, path: &Path) -> Result<Case> {
        let data = |name: &Option<Scalar>| match name.as_ref().map(|name| name.0.as_str()) {
            None | Some("" | "/dev/null") => Ok(Data::NOTHING),
            Some(name) => draft.named(path, name).map(Data::File),
        };
        let input = data(&self.input)?;
        let answer = if self.lacks_answer { None } else { Some(data(&self.output)?) };
        let file = input.place().strip_prefix(draft.root()).unwrap_or("empty".as_ref());
        let name = file.with_extension("").to_string_lossy().into_owned();
        Ok(Case::new(name, Some(input), answer))
    }
}

/// How the ids that Hydro gives the cases stand to the numbers in their names.
#[derive(PartialEq, Eq)]
pub enum CaseIds {
    AsInNames,
    Other,
}

/// `path` is the config's, whose own `cases` replace its `subtasks`.
pub fn add(
    draft: &mut Draft,
    path: &Path,
    cases: Option<Vec<ListedCase>>,
    subtasks: Option<Vec<Subtask>>,
) -> Result<CaseIds> {
    let mut subtasks = match cases.filter(|cases| !cases.is_empty()) {
        Some(cases) => vec![Subtask { cases, kind: Some(Kind::Sum), ..Subtask::default() }],
        None => subtasks.unwrap_or_default(),
    };
    for (subtask, position) in subtasks.iter_mut().zip(1..) {
        subtask.id.get_or_insert(position);
    }
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        discover(draft, &mut subtasks)?;
    }
    subtasks.sort_by_key(|subtask| subtask.id);
    let scores = share_out(path, FULL_POINTS, subtasks.iter().map(|subtask| &subtask.score))?;
    let mut groups = BTreeMap::new();
    for (subtask, score) in subtasks.iter().zip(scores) {
        let id = subtask.id.unwrap_or_default().to_string();
        let group = add_subtask(draft, path, &format!("subtask{id}"), subtask, score)?;
        groups.insert(id, group);
    }
    for (group, subtask) in subtasks.iter().enumerate() {
        for id in &subtask.requires.0 {
            let required = groups.get(id).ok_or_else(|| {
                Error::file(path, format!("`if` names {}, which is no subtask's id", quoted(id)))
                    .fix("give each subtask an `id`; without one, they count from 1")
            })?;
            draft.require(group, *required);
        }
    }
    let listed = subtasks.iter().flat_map(|subtask| subtask.cases.iter().zip(1..));
    let ids = listed.map(|(case, place)| case.id.unwrap_or(place));
    let are_as_in_names = draft.problem.cases.iter().zip(ids).all(|(case, id)| case.number() == id);
    Ok(if are_as_in_names { CaseIds::AsInNames } else { CaseIds::Other })
}

fn add_subtask(
    draft: &mut Draft,
    path: &Path,
    name: &str,
    subtask: &Subtask,
    score: f64,
) -> Result<usize> {
    draft.warn_of_keys(path, &subtask.other, "");
    let stated = || subtask.cases.iter().map(|case| &case.score);
    let worths = stated().map(|own| Ok(points(path, own)?.unwrap_or(score)));
    let worths = worths.collect::<Result<Vec<_>>>()?;
    let (scoring, total) = match subtask.kind.unwrap_or(Kind::Min) {
        Kind::Sum => (Scoring::Each, 0.0),
        Kind::Min => (Scoring::All, worths.iter().copied().fold(score, f64::min)),
        Kind::Max => (Scoring::Max, worths.iter().copied().fold(0.0, f64::max)),
    };
    if scoring == Scoring::Max && worths.iter().any(|&worth| worth != total) {
        draft.cannot_do(
            path,
            format!("in {name}, any case earns {total}: lower scores are not supported"),
        );
    }
    let group = draft.add_group(name, total, scoring);
    let subtask_time = time_limit(path, &subtask.time)?;
    let subtask_memory = memory_limit(path, &subtask.memory)?;
    for (listed, share) in subtask.cases.iter().zip(share_out(path, score, stated())?) {
        draft.warn_of_keys(path, &listed.other, "");
        let case = Case { group, ..listed.case(draft, path)? };
        let settings = CaseSettings {
            time_limit: time_limit(path, &listed.time)?.or(subtask_time),
            memory_limit: memory_limit(path, &listed.memory)?.or(subtask_memory),
            ..CaseSettings::default()
        };
        let name = draft.add_case(case, settings);
        if scoring == Scoring::Each {
            draft.add_case_points(group, name, share);
        }
    }
    Ok(group)
}

/// Finds the cases of a package that lists none: `a2-1.in` or `2_1.in` is in subtask 2, and any
/// other case in subtask 1.
fn discover(draft: &mut Draft, subtasks: &mut Vec<Subtask>) -> Result<()> {
    let root = draft.root();
    let mut cases = draft.discovered_cases()?;
    let below =
        |file: &Path| file.strip_prefix(&root).unwrap_or(file).to_string_lossy().into_owned();
    let is_found = |case: &CaseFiles| FOUND_INPUT.is_match(&below(&case.input));
    let rule = "Hydro finds only numbered cases beside its config, such as 1.in and a2.in";
    if cases.iter().any(is_found) {
        for case in cases.extract_if(.., |case| !is_found(case)) {
            draft.warn(&case.input, format!("is not judged: {rule}"));
        }
    } else if !cases.is_empty() {
        draft.warn(&root, format!("its cases are judged here, but {rule}"));
    }
    for CaseFiles { name, input, answer } in cases {
        let numbered = subtask_in(&name);
        let id = numbered.or(Some(1));
        let place = subtasks.iter().position(|subtask| subtask.id == id).unwrap_or_else(|| {
            let kind = Some(if numbered.is_some() { Kind::Min } else { Kind::Sum });
            subtasks.push(Subtask { id, kind, ..Subtask::default() });
            subtasks.len() - 1
        });
        subtasks[place].cases.push(ListedCase {
            id: Some(Case::of_files(name, input.clone(), None).number()),
            lacks_answer: answer.is_none(),
            input: Some(Scalar(below(&input))),
            output: answer.map(|file| Scalar(below(&file))),
            ..ListedCase::default()
        });
    }
    Ok(())
}

/// The 2 of `a2-1` or `2_1`.
fn subtask_in(case: &str) -> Option<u32> {
    let is_digit = |c: char| c.is_ascii_digit();
    let start = case.trim_end_matches(is_digit).strip_suffix(['-', '_'])?;
    start[start.trim_end_matches(is_digit).len()..].parse().ok()
}

/// To Hydro, a score of 0 is none.
fn points(path: &Path, score: &Option<Scalar>) -> Result<Option<f64>> {
    let points = config::optional_amount(path, score.as_ref())?;
    Ok(points.filter(|&points| points > 0.0))
}

/// Gives each part its stated score. The parts without one share what is left of `total` in whole
/// points, and the last of them get the remainder.
fn share_out<'a>(
    path: &Path,
    total: f64,
    scores: impl Iterator<Item = &'a Option<Scalar>>,
) -> Result<Vec<f64>> {
    let stated = scores.map(|score| points(path, score)).collect::<Result<Vec<_>>>()?;
    let mut left = (total - stated.iter().flatten().sum::<f64>()).max(0.0);
    let mut waiting = stated.iter().filter(|score| score.is_none()).count() as f64;
    let mut shares = Vec::new();
    for score in stated {
        if let Some(score) = score {
            shares.push(score);
            continue;
        }
        let share = if waiting > 1.0 { (left / waiting).floor() } else { left };
        shares.push(share);
        left -= share;
        waiting -= 1.0;
    }
    Ok(shares)
}

//! A problem's example submissions, and the verdicts and scores that they should get.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::Verdict;
use crate::problem::load::programs::is_document;
use crate::program::language::Languages;
use crate::program::submission::{Assignment, Submission};
use crate::support::error::{Error, Result};
use crate::support::files::{children, name_of};
use crate::support::text::nearest;

/// The subfolders of `submissions/` whose name says what is expected.
const FOLDERS: [&str; 10] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "memory_limit_exceeded",
    "output_limit_exceeded",
    "run_time_error",
    "compile_error",
    "partially_accepted",
    "rejected",
    "brute_force",
];

#[derive(Clone, Debug)]
pub struct Example {
    /// The path below `submissions/`: a folder, a slash and its own name.
    pub name: String,
    pub path: PathBuf,
    /// All of these must hold.
    pub expected: Vec<Expectation>,
}

/// What a submission must do. An empty list asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    /// A case, a folder of cases or a glob for either. Without it, all cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// The verdict of the first failing case, or `AC` if none fails, is one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verdict: Vec<Verdict>,
    /// Every case gets one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<Verdict>,
    /// The least and the most points that the cases earn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<[f64; 2]>,
    /// The cases earn some of their points, but not all.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The checker or the interactor says this on some case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The submission is not used to infer or check the time limit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub untimed: bool,
    /// For a folder with several programs: the file that starts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_point: Option<PathBuf>,
}

impl Expectation {
    pub fn verdict(one_of: &[Verdict]) -> Self {
        Self { verdict: one_of.to_vec(), ..Self::default() }
    }

    /// What the name of a subfolder of `submissions/` promises.
    pub fn of_folder(name: &str) -> Option<Self> {
        use Verdict::*;
        let exhausted = [TimeLimit, MemoryLimit, RuntimeError];
        Some(match name {
            "accepted" => Self::verdict(&[Accepted]),
            "wrong_answer" => Self::verdict(&[WrongAnswer]),
            "time_limit_exceeded" => Self::verdict(&[TimeLimit]),
            "memory_limit_exceeded" => Self::verdict(&[MemoryLimit]),
            "output_limit_exceeded" => Self::verdict(&[OutputLimit]),
            "run_time_error" => Self::verdict(&[RuntimeError]),
            "compile_error" => Self::verdict(&[CompileError]),
            "partially_accepted" => Self { partial: true, ..Self::default() },
            "rejected" => {
                Self::verdict(&[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError])
            }
            "brute_force" => Self {
                permitted: [&[Accepted], &exhausted[..]].concat(),
                required: exhausted.to_vec(),
                ..Self::default()
            },
            _ => return None,
        })
    }
}

impl Example {
    pub fn submission(&self, assignment: Assignment, languages: &Languages) -> Result<Submission> {
        let entry = self.expected.iter().find_map(|rule| rule.entry_point.as_deref());
        let found = match entry {
            Some(entry) if self.path.is_dir() => {
                Submission::own_with_entry(&self.path, entry, assignment, languages)
            }
            _ => Submission::own(&self.path, assignment, languages),
        };
        Ok(Submission { name: self.name.clone(), ..found? })
    }

    /// Whether the example is meant to fail with this verdict, among others perhaps.
    pub fn shows(&self, verdict: Verdict) -> bool {
        let names = |rule: &Expectation| {
            rule.verdict.contains(&verdict) || rule.required.contains(&verdict)
        };
        self.expected.iter().any(names)
    }
}

/// The programs in `submissions/`. `listed` is what `problem.toml` expects of a program or a folder.
pub fn examples(
    folder: &Path,
    listed: &BTreeMap<String, Vec<Expectation>>,
) -> Result<Vec<Example>> {
    let programs = |folder: &Path| -> Result<Vec<PathBuf>> {
        let mut found = children(folder)?;
        found.retain(|path| !is_document(path));
        Ok(found)
    };
    let mut examples = Vec::new();
    for kind in programs(folder)? {
        let kind_name = name_of(&kind);
        let shared = (listed.get(&kind_name).cloned())
            .or_else(|| Expectation::of_folder(&kind_name).map(|rule| vec![rule]));
        if !kind.is_dir() {
            return Err(no_expected_verdict(&kind));
        }
        for path in programs(&kind)? {
            let name = format!("{kind_name}/{}", name_of(&path));
            let expected = listed.get(&name).or(shared.as_ref());
            let expected = expected.ok_or_else(|| no_expected_verdict(&kind))?.clone();
            examples.push(Example { name, path, expected });
        }
    }
    match listed.keys().find(|name| !folder.join(name).exists()) {
        Some(absent) => Err(Error::file(folder.join(absent), "is not there")
            .fix("correct its name under [[submissions]] in problem.toml")),
        None => Ok(examples),
    }
}

fn no_expected_verdict(path: &Path) -> Error {
    let fix = match nearest(&name_of(path), FOLDERS) {
        Some(meant) if path.is_dir() => format!("did you mean {meant}?"),
        _ => format!("move it into one of {}", FOLDERS.join(", ")),
    };
    Error::file(path, "its name tells no verdict").fix(fix)
}

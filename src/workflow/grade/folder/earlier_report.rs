//! What a grades folder's report, from the run before, says of its problems, totals and verdicts.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{GradesFolder, RESULTS};
use crate::model::{Doubt, Verdict};

/// The part of a report that is compared. Passing over the rest keeps a large regrade quick.
#[derive(Default, Deserialize)]
pub struct EarlierReport {
    pub problems: Vec<EarlierProblem>,
    /// `None` if the report has no class, or cannot be read whole.
    pub class: Option<EarlierClass>,
    pub shard: Option<IgnoredAny>,
    pub results: Vec<EarlierResult>,
}

#[derive(Deserialize)]
pub struct EarlierProblem {
    pub id: String,
    pub digest: Option<String>,
}

#[derive(Deserialize)]
pub struct EarlierClass {
    pub students: Vec<EarlierStudent>,
}

#[derive(Deserialize)]
pub struct EarlierStudent {
    pub id: String,
    pub name: String,
    pub total: Option<f64>,
}

#[derive(Deserialize)]
pub struct EarlierResult {
    pub student: Option<String>,
    pub problem: String,
    pub digest: Option<String>,
    #[serde(default)]
    pub doubts: Vec<Doubt>,
    pub cases: Vec<EarlierCase>,
}

#[derive(Deserialize)]
pub struct EarlierCase {
    pub verdict: Verdict,
    pub doubt: Option<IgnoredAny>,
}

impl EarlierReport {
    /// A report that cannot be read whole was edited, and replacing it gives a warning of its own.
    /// Its problems still tell whether the folder is another assignment's.
    fn parse(json: &[u8]) -> Self {
        #[derive(Deserialize)]
        struct OnlyProblems {
            problems: Vec<OnlyId>,
        }
        #[derive(Deserialize)]
        struct OnlyId {
            id: String,
        }
        serde_json::from_slice(json).unwrap_or_else(|_| {
            let ids =
                serde_json::from_slice(json).map_or(Vec::new(), |it: OnlyProblems| it.problems);
            let problems = ids.into_iter().map(|OnlyId { id }| EarlierProblem { id, digest: None });
            Self { problems: problems.collect(), ..Self::default() }
        })
    }
}

impl GradesFolder {
    /// It is read once, so it stays the same after the folder is written.
    pub fn earlier_report(&self) -> &EarlierReport {
        let read = || fs::read(self.root.join(RESULTS)).unwrap_or_default();
        self.earlier_report.get_or_init(|| EarlierReport::parse(&read()))
    }

    /// The ids of the problems whose grades the folder holds.
    pub(super) fn graded_problems(&self) -> BTreeSet<String> {
        self.earlier_report().problems.iter().map(|problem| problem.id.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_report_still_names_its_problems() {
        let whole = r#"{"problems": [{"id": "sum"}], "class": {"students": []},
            "results": [{"problem": "sum", "cases": [{"verdict": "AC"}]}]}"#;
        let read = |json: &str| {
            let EarlierReport { problems, class, results, .. } =
                EarlierReport::parse(json.as_bytes());
            (problems.len(), class.is_some(), results.len())
        };
        assert_eq!(read(whole), (1, true, 1));
        assert_eq!(read(&whole.replace("AC", "fine")), (1, false, 0));
        assert_eq!(read(&whole.replace(r#""id""#, r#""digest": 1, "id""#)), (1, false, 0));
        assert_eq!(read(&whole[..30]), (0, false, 0));
    }
}

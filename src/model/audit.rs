//! What `audit` found: new cases that would stop programs which pass the problem's own.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::support::groups::distinct;

/// Programs go by a student's id, or else by their `submission` in the report's results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Audit {
    /// There was no class, so the programs are mutants of the reference.
    pub of_mutants: bool,
    /// Each input is a call, and each answer its value.
    pub is_of_function: bool,
    /// How many programs were built. The report's results have those that pass the problem's cases.
    pub programs: usize,
    pub seed: u64,
    /// How many new inputs the programs were given.
    pub inputs_tried: usize,
    /// The best first.
    pub proposals: Vec<Proposal>,
    /// Further proposals would stop further programs, but wait for the teacher's word on these.
    pub has_more: bool,
    /// An input that stops further programs, but that the reference does not seem to be written for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_back: Option<HeldBack>,
    /// A new input on which the reference fails, though it may well be valid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference_failure: Option<ReferenceFailure>,
    /// The words of the command, up to its `--add`.
    pub command: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Proposal {
    /// The path of the input's file.
    pub file: String,
    pub input: String,
    /// The program's arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    pub answer: String,
    /// The problem's validator accepts the input.
    pub validated: bool,
    /// How the input differs from all of the problem's cases, where no validator vouches for it.
    pub unlike: Vec<String>,
    /// The programs that fail on it.
    pub stops: Vec<String>,
    /// What those do instead, the commonest first.
    pub outcomes: Vec<ProposalOutcome>,
    /// Most of the class agrees on another output, so the reference may be the wrong one.
    pub doubts_reference: bool,
}

/// One way to fail on a proposal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ProposalOutcome {
    pub verdict: Verdict,
    /// Under `WA`: the start of what the programs print.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The cause in one line.
    pub message: String,
    pub programs: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReferenceFailure {
    pub input: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct HeldBack {
    pub input: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    pub unlike: Vec<String>,
    pub stops: Vec<String>,
}

impl Audit {
    /// How many programs fail on some proposal.
    pub fn stopped(&self) -> usize {
        let all = self.proposals.iter().flat_map(|proposal| &proposal.stops);
        distinct(all).len()
    }
}

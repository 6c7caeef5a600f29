//! What makes a report one part of a larger run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::StoredDigest;

/// A run's programs are dealt to the shards whole. The cases of a run that has one program, and in
/// `grade` the students, are dealt in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// How many cases, or in `grade` students, the whole run has.
    pub total: usize,
    /// A digest of each thing that all shards must have in common, by that thing's name.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub basis: BTreeMap<String, StoredDigest>,
    /// Only if programs were dealt whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub programs: Option<DealtPrograms>,
    /// A digest of each of the user's files that the programs read, by its path from the workspace.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub files: BTreeMap<String, StoredDigest>,
}

/// The programs that one shard got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DealtPrograms {
    /// For each of the shard's results: its place among those of the whole run, from 0.
    pub places: Vec<usize>,
    /// How many cases these programs have together.
    pub cases: usize,
}

impl Shard {
    /// Whether other shards have further cases of this shard's program.
    pub fn splits_a_program(&self) -> bool {
        self.count > 1 && self.programs.is_none()
    }

    /// The version that all digests of its basis have.
    pub fn digest_version(&self) -> Option<&str> {
        self.basis.values().next().map(StoredDigest::version)
    }
}

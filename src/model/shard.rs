//! What makes a report one part of a larger run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::StoredDigest;

/// The run's cases, or in `grade` its students, are dealt to the shards in turn.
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
}

impl Shard {
    /// The version that all digests of its basis have.
    pub fn digest_version(&self) -> Option<&str> {
        self.basis.values().next().map(StoredDigest::version)
    }
}

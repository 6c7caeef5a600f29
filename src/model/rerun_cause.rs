//! Why `--reuse` could not take a program's results from the cache.

use serde::{Deserialize, Serialize};

/// One thing that differs from the last time that the program was judged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RerunCause {
    /// Its own files, or files that it read or looked for.
    Files { names: Vec<String> },
    /// Folders that it listed have other names in them.
    Folders { names: Vec<String> },
    /// Variables of the environment.
    Variables { names: Vec<String> },
    /// Its commands, its flags or its tools.
    Commands,
    /// The problem's limits, comparison or checker.
    Rules,
    /// The version of ojudge.
    Version,
    /// Cases that are new or edited.
    Cases { names: Vec<String> },
    /// Cases that did not pass, and so always run again.
    Failures { names: Vec<String> },
    /// Nothing is known to have changed, but the cache has no result.
    NotKept,
}

//! How a time limit is measured, and how `verify` checks it.

use std::time::Duration;

/// How the time limit should stand to the example submissions.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// The problem states no time limit, so one is measured before anything is judged.
    pub inferred: bool,
    /// The limit is at least the slowest accepted run times this.
    pub accepted_margin: f64,
    /// A submission that is meant to be too slow takes at least the limit times this.
    pub too_slow_margin: f64,
    /// An inferred limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        let resolution = Duration::from_secs(1);
        Self { inferred: false, accepted_margin: 2.0, too_slow_margin: 1.5, resolution }
    }
}

//! The flags that `stress` and `audit` share.

use std::time::Duration;

use crate::support::units::parse_duration;
use crate::workflow::explore::Budget;

#[derive(clap::Args)]
pub struct SearchOptions {
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Search for this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Try at most this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    rounds: Option<u64>,
}

impl SearchOptions {
    /// `usual_time` holds if neither a time nor a number of rounds is given.
    pub fn budget(&self, usual_time: Duration) -> Budget {
        match (self.time, self.rounds) {
            (None, None) => Budget { time: Some(usual_time), rounds: None },
            (time, rounds) => Budget { time, rounds },
        }
    }
}

//! The `limits` of `problem.yaml`, and DOMjudge's places for a time limit.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use super::{DOMJUDGE_FILE, Dialect};
use crate::problem::Timing;
use crate::problem::import::config::{self, LARGEST_CONFIG, OtherKeys, Scalar};
use crate::problem::import::draft::Draft;
use crate::support::error::Result;
use crate::support::settings::values::Factor;
use crate::support::units::ByteSize;

/// Keys that only say what a judge must offer at least.
const GUARANTEES: &str = "compilation_time compilation_memory validation_memory validation_output";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    time_limit: Option<Scalar>,
    time_resolution: Option<Scalar>,
    time_multiplier: Option<Factor>,
    time_safety_margin: Option<Factor>,
    time_multipliers: Multipliers,
    memory: Option<Scalar>,
    output: Option<Scalar>,
    code: Option<Scalar>,
    pub validation_time: Option<Scalar>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Default, Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<Factor>,
    time_limit_to_tle: Option<Factor>,
    #[serde(flatten)]
    other: OtherKeys,
}

pub fn set(draft: &mut Draft, path: &Path, limits: &Limits, dialect: Dialect) -> Result<()> {
    draft.warn_of_keys(path, &limits.other, GUARANTEES);
    draft.warn_of_keys(path, &limits.time_multipliers.other, "");
    let mut stated = config::optional_time(path, limits.time_limit.as_ref(), "s")?;
    if stated.is_none() {
        stated = domjudge_time_limit(draft)?;
    }
    let memory = config::optional_size(path, limits.memory.as_ref(), "mib")?;
    let output = config::optional_size(path, limits.output.as_ref(), "mib")?;
    let problem = &mut draft.problem;
    problem.submission.rules.code_limit = config::optional_size(path, limits.code.as_ref(), "kib")?;
    problem.limits.time = stated.unwrap_or(problem.limits.time);
    problem.limits.memory = memory.unwrap_or(ByteSize::mib(2048));
    problem.limits.output = Some(output.unwrap_or(ByteSize::mib(8)));

    let usual_accepted = if dialect.is_legacy { 5.0 } else { 2.0 };
    let usual_too_slow = if dialect.is_legacy { 2.0 } else { 1.5 };
    let accepted = limits.time_multipliers.ac_to_time_limit.or(limits.time_multiplier);
    let too_slow = limits.time_multipliers.time_limit_to_tle.or(limits.time_safety_margin);
    let resolution = config::optional_time(path, limits.time_resolution.as_ref(), "s")?;
    problem.timing = Timing {
        inferred: stated.is_none(),
        accepted_margin: accepted.map_or(usual_accepted, |factor| factor.0),
        too_slow_margin: too_slow.map_or(usual_too_slow, |factor| factor.0),
        resolution: resolution.unwrap_or(problem.timing.resolution),
    };
    Ok(())
}

/// The first line of `.timelimit`, or else the key `timelimit` of DOMjudge's own file.
fn domjudge_time_limit(draft: &Draft) -> Result<Option<Duration>> {
    for (name, key) in [(".timelimit", ""), (DOMJUDGE_FILE, "timelimit")] {
        let path = draft.root().join(name);
        if !path.is_file() {
            continue;
        }
        draft.confine(&path)?;
        let text = config::read_text(&path, LARGEST_CONFIG)?;
        if let Some(rest) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
            let seconds = rest.trim_matches([' ', '=', '"', '\'']);
            return config::time(&path, seconds, "s").map(Some);
        }
    }
    Ok(None)
}

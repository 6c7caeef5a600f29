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

/// What a judge must offer at least.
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
    let size = |text: &Option<Scalar>, usual| {
        text.as_ref().map_or(Ok(ByteSize::mib(usual)), |text| config::size(path, &text.0, "mib"))
    };
    let time =
        |text: &Option<Scalar>| text.as_ref().map(|it| config::time(path, &it.0, "s")).transpose();
    let stated =
        time(&limits.time_limit)?.map_or_else(|| domjudge_time_limit(draft), |it| Ok(Some(it)))?;
    let problem = &mut draft.problem;
    problem.limits.time = stated.unwrap_or(problem.limits.time);
    problem.limits.memory = size(&limits.memory, 2048)?;
    problem.limits.output = Some(size(&limits.output, 8)?);
    let (accepted, too_slow) = if dialect.is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let Multipliers { ac_to_time_limit, time_limit_to_tle, .. } = limits.time_multipliers;
    problem.timing = Timing {
        inferred: stated.is_none(),
        accepted_margin: ac_to_time_limit.or(limits.time_multiplier).map_or(accepted, |it| it.0),
        too_slow_margin: time_limit_to_tle
            .or(limits.time_safety_margin)
            .map_or(too_slow, |it| it.0),
        resolution: time(&limits.time_resolution)?.unwrap_or(problem.timing.resolution),
    };
    Ok(())
}

fn domjudge_time_limit(draft: &Draft) -> Result<Option<Duration>> {
    for (name, key) in [(".timelimit", ""), (DOMJUDGE_FILE, "timelimit")] {
        let path = draft.root().join(name);
        if path.is_file() {
            draft.confine(&path)?;
            let text = config::read_text(&path, LARGEST_CONFIG)?;
            if let Some(rest) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
                return config::time(&path, rest.trim_matches([' ', '=', '"', '\'']), "s")
                    .map(Some);
            }
        }
    }
    Ok(None)
}

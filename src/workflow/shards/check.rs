//! Checks that some reports are exactly the shards of one run.

use std::collections::HashMap;

use crate::model::{Shard, SubmissionResult};
use crate::report::saved::SavedReport;
use crate::run::plan::shard::Part;
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible};

/// A message names no more missing shards than this.
const MOST_NAMED: usize = 20;

/// A report, and which shard it says that it is.
pub struct SavedShard {
    pub shard: Shard,
    pub saved: SavedReport,
}

/// `shards` are sorted by their index, and there is at least one.
pub fn require_whole_run(shards: &[SavedShard]) -> Result<()> {
    for shard in shards {
        require_intact(shard)?;
        require_same_run(shard, &shards[0])?;
    }
    require_each_once(shards)?;
    require_same_files(shards)?;
    require_none_missing(shards)
}

fn require_intact(SavedShard { shard, saved }: &SavedShard) -> Result<()> {
    let part = Part::from(shard);
    let report = &saved.report;
    let again = format!("run --shard {part} again");
    if report.interrupted {
        return Err(saved.error(format!("shard {part} was interrupted")).fix(again));
    }
    let held = match &report.class {
        Some(class) => class.students.len(),
        None => report.results.iter().map(|result| result.cases.len()).sum(),
    };
    let is_known = |result: &SubmissionResult| report.problem(&result.problem).is_some();
    let is_complete = || match &shard.programs {
        Some(dealt) => held == dealt.cases && report.results.len() == dealt.places.len(),
        None => held == part.size(shard.total),
    };
    if part.is_valid() && is_complete() && report.results.iter().all(is_known) {
        return Ok(());
    }
    Err(saved.error(format!("the report is damaged: it is not all of shard {part}")).fix(again))
}

fn require_same_run(this: &SavedShard, first: &SavedShard) -> Result<()> {
    let first_path = display_path(&first.saved.path);
    if this.shard.count != first.shard.count {
        let part = Part::from(&this.shard);
        let first_part = Part::from(&first.shard);
        let cause = format!("it is shard {part}, but {first_path} is shard {first_part}");
        return Err(this.saved.error(cause).fix("name the shards of one run only"));
    }
    if this.shard.digest_version() != first.shard.digest_version() {
        let cause = format!("it was written by another version of ojudge than {first_path}");
        return Err(this.saved.error(cause).fix("run every shard with the same version"));
    }
    if let Some(difference) = difference(this, first) {
        let cause = format!("it is of another run than {first_path}: they differ in {difference}");
        return Err(this
            .saved
            .error(cause)
            .fix("run every shard on the same files, with the same flags"));
    }
    Ok(())
}

/// In words, what differs between the runs that two shards are of.
fn difference(one: &SavedShard, other: &SavedShard) -> Option<String> {
    let mut names = Vec::new();
    for (name, digest) in &one.shard.basis {
        if other.shard.basis.get(name).is_some_and(|other_digest| other_digest != digest) {
            names.push(name.as_str());
        }
    }
    if !names.is_empty() {
        return Some(visible(names.join("; ").as_bytes()));
    }
    let judge_the_same = one.shard.basis == other.shard.basis
        && one.shard.programs.is_some() == other.shard.programs.is_some()
        && one.shard.total == other.shard.total
        && one.saved.report.problems.len() == other.saved.report.problems.len();
    if judge_the_same { None } else { Some("what they judge".to_owned()) }
}

/// Shards read different files, so only those that two of them have read can be compared.
fn require_same_files(shards: &[SavedShard]) -> Result<()> {
    let mut first_reads = HashMap::new();
    for SavedShard { shard, saved } in shards {
        for (file, digest) in &shard.files {
            let (first_digest, first_report) =
                *first_reads.entry(file).or_insert((digest, &saved.path));
            if digest != first_digest {
                let cause = format!(
                    "its programs read another {} than those of {}",
                    visible(file.as_bytes()),
                    display_path(first_report)
                );
                return Err(saved.error(cause).fix("run every shard on the same files"));
            }
        }
    }
    Ok(())
}

fn require_each_once(shards: &[SavedShard]) -> Result<()> {
    for (earlier, later) in shards.iter().zip(&shards[1..]) {
        if earlier.shard.index == later.shard.index {
            let part = Part::from(&earlier.shard);
            let earlier_path = display_path(&earlier.saved.path);
            let cause = format!("shard {part} is there twice: here, and in {earlier_path}");
            return Err(later.saved.error(cause).fix("name each shard once"));
        }
    }
    Ok(())
}

fn require_none_missing(shards: &[SavedShard]) -> Result<()> {
    let count = shards[0].shard.count;
    let named: Vec<_> = (1..=count)
        .filter(|index| shards.binary_search_by_key(index, |saved| saved.shard.index).is_err())
        .take(MOST_NAMED)
        .map(|index| Part { index, count }.to_string())
        .collect();
    let named = named.join(", ");
    let cause = match count - shards.len() {
        0 => return Ok(()),
        1 => format!("shard {named} is missing"),
        2..=MOST_NAMED => format!("shards {named} are missing"),
        missing => format!("shards {named} and {} more are missing", missing - MOST_NAMED),
    };
    Err(Error::input(cause).fix(format!("run what is missing, and name all {count} reports")))
}

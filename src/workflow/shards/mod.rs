//! Merges saved reports: the shards of one run, or runs of different programs.

mod assemble;
mod check;
mod runs;

use std::fmt;

use crate::model::{Isolation, ProblemInfo, Report};
use crate::report::saved::SavedReport;
use crate::support::error::{Error, Result};
use crate::support::groups::distinct;
use crate::support::text::display_path;
use crate::workflow::test::baseline;

pub fn merge(mut saved: Vec<SavedReport>) -> Result<Report> {
    let Some(first) = saved.first() else { return Err(Error::input("no report is named")) };
    if let Some(other) = saved.iter().find(|other| kind(&other.report) != kind(&first.report)) {
        let first_path = display_path(&first.path);
        let cause =
            format!("it is {}, but {first_path} is {}", kind(&other.report), kind(&first.report));
        return Err(other.error(cause).fix("name reports of one kind"));
    }
    if first.report.shard.is_some() {
        return assemble::merge(saved);
    }
    let Some(second) = saved.get(1) else { return Ok(saved.remove(0).report) };
    if first.report.class.is_some() {
        return Err(second
            .error(format!("it holds a whole class, as {} does", display_path(&first.path)))
            .fix("name one; to grade a class in parts, use --shard"));
    }
    runs::merge(saved)
}

/// Only reports of one kind are merged.
#[derive(PartialEq, Eq)]
enum Kind {
    Class { is_shard: bool },
    Verify,
    Test { is_shard: bool, has_baseline: bool },
}

fn kind(report: &Report) -> Kind {
    let is_shard = report.shard.is_some();
    if report.class.is_some() {
        Kind::Class { is_shard }
    } else if !report.findings.is_empty() {
        Kind::Verify
    } else {
        Kind::Test { is_shard, has_baseline: report.baseline.is_some() }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Class { is_shard: true } => "a shard of a class",
            Self::Class { is_shard: false } => "a whole class",
            Self::Verify => "from verify",
            Self::Test { is_shard: true, has_baseline: true } => {
                "a shard of a test against a baseline"
            }
            Self::Test { is_shard: true, has_baseline: false } => "a shard of a test",
            Self::Test { is_shard: false, has_baseline: true } => "a whole test against a baseline",
            Self::Test { is_shard: false, has_baseline: false } => "a whole test",
        })
    }
}

/// All of the merged report but its results.
fn merge_headers(reports: &mut [Report], problems: Vec<ProblemInfo>) -> Report {
    let weakest = reports.iter().map(|report| report.isolation).min();
    Report {
        interrupted: reports.iter().any(|report| report.interrupted),
        problems,
        without_cases: distinct(reports.iter().flat_map(|report| report.without_cases.clone())),
        baseline: reports
            .iter_mut()
            .filter_map(|report| report.baseline.take())
            .reduce(baseline::join),
        ..Report::new(weakest.unwrap_or(Isolation::None), Vec::new())
    }
}

//! Merges saved reports: the shards of one run, or runs of different programs.

mod shards;

use std::collections::HashMap;

use crate::model::{Isolation, ProblemInfo, Report};
use crate::report::saved::SavedReport;
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible};
use crate::workflow::test::baseline;

pub fn merge(mut saved: Vec<SavedReport>) -> Result<Report> {
    let Some(first) = saved.first() else { return Err(Error::input("no report is named")) };
    if let Some(other) = saved.iter().find(|other| kind(&other.report) != kind(&first.report)) {
        let (its, firsts) = (kind(&other.report), kind(&first.report));
        let cause = format!("it is {its}, but {} is {firsts}", display_path(&first.path));
        return Err(other.error(cause).fix("name reports of one kind"));
    }
    match &saved[..] {
        [first, ..] if first.report.shard.is_some() => shards::merge(saved),
        [_] => Ok(saved.remove(0).report),
        [first, second, ..] if first.report.class.is_some() => Err(second
            .error(format!("it holds a whole class, as {} does", display_path(&first.path)))
            .fix("name one; to grade a class in parts, use --shard")),
        _ => merge_runs(saved),
    }
}

fn kind(report: &Report) -> &'static str {
    match (report.class.is_some(), report.shard.is_some(), report.baseline.is_some()) {
        (true, true, _) => "a shard of a class",
        (true, false, _) => "a whole class",
        _ if !report.findings.is_empty() => "from verify",
        (false, true, true) => "a shard of a test against a baseline",
        (false, true, false) => "a shard of a test",
        (false, false, true) => "a whole test against a baseline",
        (false, false, false) => "a whole test",
    }
}

/// Whole runs, no two of one program on one problem.
fn merge_runs(saved: Vec<SavedReport>) -> Result<Report> {
    let (mut programs, mut known) = (HashMap::new(), HashMap::new());
    let mut problems = Vec::new();
    for one in &saved {
        for result in &one.report.results {
            if let Some(earlier) = programs.insert((&result.problem, &result.submission), one) {
                let program = format!("{} on {}", result.submission, result.problem);
                let (program, earlier) = (visible(program.as_bytes()), display_path(&earlier.path));
                return Err(one
                    .error(format!("{program} is there twice: here, and in {earlier}"))
                    .fix("name one of them; to split a run, use --shard"));
            }
        }
        for problem in &one.report.problems {
            let scoring = |problem: &ProblemInfo| (problem.case_count, problem.groups.clone());
            match known.insert(&problem.id, (scoring(problem), one)) {
                None => problems.push(problem.clone()),
                Some((same, _)) if same == scoring(problem) => {}
                Some((_, earlier)) => {
                    let (id, earlier) =
                        (visible(problem.id.as_bytes()), display_path(&earlier.path));
                    return Err(one
                        .error(format!("its {id} has other cases or groups than that of {earlier}"))
                        .fix("judge both on the same problem data, or render them apart"));
                }
            }
        }
    }
    let mut reports: Vec<_> = saved.into_iter().map(|one| one.report).collect();
    let mut merged = merge_headers(&mut reports, problems);
    for report in reports {
        merged.results.extend(report.results);
        merged.findings.extend(report.findings);
    }
    Ok(merged)
}

/// All of the merged report but its results.
fn merge_headers(reports: &mut [Report], problems: Vec<ProblemInfo>) -> Report {
    let weakest = reports.iter().map(|report| report.isolation).min();
    Report {
        interrupted: reports.iter().any(|report| report.interrupted),
        problems,
        baseline: reports
            .iter_mut()
            .filter_map(|report| report.baseline.take())
            .reduce(baseline::join),
        ..Report::new(weakest.unwrap_or(Isolation::None), Vec::new())
    }
}

//! Merges saved reports: the shards of one run, or runs of different programs.

mod assemble;

use std::collections::{HashMap, HashSet};

use crate::model::{DigestMatch, Group, Isolation, ProblemInfo, Report};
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
        [first, ..] if first.report.shard.is_some() => assemble::merge(saved),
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
fn merge_runs(mut saved: Vec<SavedReport>) -> Result<Report> {
    while let Some((id, error)) = find_clash(&saved) {
        if !tell_apart(&mut saved, &id) {
            return Err(error);
        }
    }
    let mut ids = HashSet::new();
    let problems = saved.iter().flat_map(|one| &one.report.problems);
    let problems: Vec<_> = problems.filter(|problem| ids.insert(&problem.id)).cloned().collect();
    let mut reports: Vec<_> = saved.into_iter().map(|one| one.report).collect();
    let mut merged = merge_headers(&mut reports, problems);
    for report in reports {
        merged.results.extend(report.results);
        merged.findings.extend(report.findings);
    }
    Ok(merged)
}

/// The id of a problem on which two reports cannot be merged as they are, and why not.
fn find_clash(saved: &[SavedReport]) -> Option<(String, Error)> {
    let (mut programs, mut problems) = (HashMap::new(), HashMap::new());
    for one in saved {
        for result in &one.report.results {
            let program = (&result.problem, baseline::plain_path(&result.submission));
            if let Some(earlier) = programs.insert(program, one) {
                let program = format!("{} on {}", result.submission, result.problem);
                let (program, earlier) = (visible(program.as_bytes()), display_path(&earlier.path));
                let error = one.error(format!("{program} is there twice: here, and in {earlier}"));
                let fix = "name one of them, or judge two programs under two paths; to split a run, use --shard";
                return Some((result.problem.clone(), error.fix(fix)));
            }
        }
        for problem in &one.report.problems {
            let (first, earlier) = *problems.entry(&problem.id).or_insert((problem, one));
            if scoring(first) != scoring(problem) {
                let (id, earlier) = (visible(problem.id.as_bytes()), display_path(&earlier.path));
                let error =
                    one.error(format!("its {id} has other cases or groups than that of {earlier}"));
                return Some((problem.id.clone(), error.fix("render them apart")));
            }
        }
    }
    None
}

fn scoring(problem: &ProblemInfo) -> (usize, &[Group]) {
    (problem.case_count, &problem.groups)
}

/// Renames the different problems that share an id, such as two folders named `tests`, each for
/// the first report that has it: `tests (a.json)`. False if they are all one problem.
fn tell_apart(saved: &mut [SavedReport], id: &str) -> bool {
    let mut known: Vec<(ProblemInfo, String)> = Vec::new();
    for SavedReport { path, report } in saved {
        let Some(problem) = report.problems.iter_mut().find(|it| it.id == id) else { continue };
        let is_same = |other: &ProblemInfo| {
            let digests = other.digest.as_ref().zip(problem.digest.as_ref());
            scoring(other) == scoring(problem)
                && digests.is_none_or(|(one, other)| one.compare(other) != DigestMatch::Different)
        };
        let new_id = match known.iter().find(|(other, _)| is_same(other)) {
            Some((_, new_id)) => new_id.clone(),
            None => known
                .push_mut((problem.clone(), format!("{id} ({})", display_path(path))))
                .1
                .clone(),
        };
        if problem.title == id {
            problem.title.clone_from(&new_id);
        }
        let results = report.results.iter_mut().map(|result| &mut result.problem);
        let findings = report.findings.iter_mut().map(|finding| &mut finding.problem);
        let compared = report.baseline.iter_mut().flat_map(|it| {
            let changes = it.changes.iter_mut().map(|change| &mut change.problem);
            changes.chain(it.totals.iter_mut().map(|total| &mut total.problem))
        });
        let uses = results.chain(findings).chain(compared);
        uses.chain([&mut problem.id]).filter(|it| *it == id).for_each(|it| it.clone_from(&new_id));
    }
    known.len() > 1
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

//! Merges whole runs, no two of one program on one problem.

use std::collections::{HashMap, HashSet};

use super::merge_headers;
use crate::model::{DigestMatch, ProblemInfo, Report};
use crate::report::saved::SavedReport;
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible};
use crate::workflow::test::baseline;

pub fn merge(mut saved: Vec<SavedReport>) -> Result<Report> {
    // A clash may only come from two different problems that have one id.
    while let Some(clash) = find_clash(&saved) {
        let different_problems = rename_by_report(&mut saved, &clash.problem_id);
        if different_problems < 2 {
            return Err(clash.error);
        }
    }
    let mut ids = HashSet::new();
    let problems = saved.iter().flat_map(|run| &run.report.problems);
    let problems = problems.filter(|problem| ids.insert(&problem.id)).cloned().collect();
    let mut reports: Vec<_> = saved.into_iter().map(|run| run.report).collect();
    let mut merged = merge_headers(&mut reports, problems);
    for report in reports {
        merged.results.extend(report.results);
        merged.findings.extend(report.findings);
    }
    Ok(merged)
}

/// Why two reports cannot be merged as they are.
struct Clash {
    problem_id: String,
    error: Error,
}

fn find_clash(saved: &[SavedReport]) -> Option<Clash> {
    let mut programs = HashMap::new();
    let mut problems = HashMap::new();
    for run in saved {
        for result in &run.report.results {
            let program = (&result.problem, baseline::plain_path(&result.submission));
            if let Some(earlier) = programs.insert(program, &run.path) {
                let program = format!("{} on {}", result.submission, result.problem);
                let program = visible(program.as_bytes());
                let earlier = display_path(earlier);
                let error =
                    run.error(format!("{program} is there twice: here, and in {earlier}")).fix(
                        "name one of them, or judge two programs under two paths; to split a run, \
                     use --shard",
                    );
                return Some(Clash { problem_id: result.problem.clone(), error });
            }
        }
        for problem in &run.report.problems {
            let (first, earlier) = *problems.entry(&problem.id).or_insert((problem, &run.path));
            if !are_scored_alike(first, problem) {
                let id = visible(problem.id.as_bytes());
                let earlier = display_path(earlier);
                let error = run
                    .error(format!("its {id} has other cases or groups than that of {earlier}"))
                    .fix("render them apart");
                return Some(Clash { problem_id: problem.id.clone(), error });
            }
        }
    }
    None
}

fn are_scored_alike(one: &ProblemInfo, other: &ProblemInfo) -> bool {
    one.case_count == other.case_count && one.groups == other.groups
}

/// Whether nothing in two reports shows that these are different problems.
fn may_be_same(one: &ProblemInfo, other: &ProblemInfo) -> bool {
    if let (Some(digest), Some(other_digest)) = (&one.digest, &other.digest)
        && digest.compare(other_digest) == DigestMatch::Different
    {
        return false;
    }
    are_scored_alike(one, other)
}

/// Renames the problems called `id`, such as two folders named `tests`, each for the first report
/// that has it: `tests (a.json)`. Gives how many different problems there were.
fn rename_by_report(saved: &mut [SavedReport], id: &str) -> usize {
    let mut new_ids: Vec<(ProblemInfo, String)> = Vec::new();
    for SavedReport { path, report } in saved {
        let Some(problem) = report.problem(id) else { continue };
        let new_id = match new_ids.iter().find(|(known, _)| may_be_same(known, problem)) {
            Some((_, new_id)) => new_id.clone(),
            None => {
                let new_id = format!("{id} ({})", display_path(path));
                new_ids.push((problem.clone(), new_id.clone()));
                new_id
            }
        };
        rename_problem(report, id, &new_id);
    }
    new_ids.len()
}

fn rename_problem(report: &mut Report, old_id: &str, new_id: &str) {
    let rename = |name: &mut String| {
        if name == old_id {
            *name = new_id.to_owned();
        }
    };
    if let Some(problem) = report.problems.iter_mut().find(|problem| problem.id == old_id) {
        rename(&mut problem.id);
        rename(&mut problem.title);
    }
    for result in &mut report.results {
        rename(&mut result.problem);
    }
    for finding in &mut report.findings {
        rename(&mut finding.problem);
    }
    if let Some(baseline) = &mut report.baseline {
        for change in &mut baseline.changes {
            rename(&mut change.problem);
        }
        for total in &mut baseline.totals {
            rename(&mut total.problem);
        }
    }
}

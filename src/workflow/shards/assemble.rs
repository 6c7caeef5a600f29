//! Puts a run's shards together into the report that one whole run would have made.

use super::check::{SavedShard, require_whole_run};
use super::merge_headers;
use crate::judge::score;
use crate::model::{CaseResult, Class, Report, Shard, SubmissionResult, Verdict};
use crate::report::saved::SavedReport;
use crate::run::plan::basis::Basis;
use crate::support::error::Result;
use crate::workflow::test::baseline::totals;

/// There is at least one report, and each is a shard.
pub fn merge(reports: Vec<SavedReport>) -> Result<Report> {
    let mut shards = Vec::new();
    for mut saved in reports {
        if let Some(shard) = saved.report.shard.take() {
            shards.push(SavedShard { shard, saved });
        }
    }
    shards.sort_by_key(|saved| saved.shard.index);
    require_whole_run(&shards)?;

    let first_shard = shards[0].shard.clone();
    let dealt = shards.iter().filter_map(|saved| saved.shard.programs.as_ref());
    let places: Vec<usize> = dealt.flat_map(|dealt| dealt.places.clone()).collect();
    let mut reports: Vec<_> = shards.into_iter().map(|shard| shard.saved.report).collect();
    let problems = reports[0].problems.clone();
    // Every shard counts all that the run as a whole left out.
    let left_out = reports[0].baseline.as_ref().map_or(0, |changes| changes.left_out);
    let mut merged = merge_headers(&mut reports, problems);
    if let Some(changes) = &mut merged.baseline {
        changes.left_out = left_out;
        totals::gate(changes);
        // Shards that split one program have each counted it.
        if first_shard.splits_a_program() {
            let is_timed = changes.totals.iter().any(|total| total.time.is_some());
            changes.unchanged = if is_timed { None } else { changes.unchanged.min(Some(1)) };
        }
    }
    if reports[0].class.is_some() {
        join_students(&mut merged, reports);
    } else if first_shard.programs.is_some() {
        merged.results = join_programs(reports, places);
    } else {
        join_cases(&mut merged, reports, &first_shard);
    }
    Ok(merged)
}

/// `places` has one item for each of the reports' results.
fn join_programs(reports: Vec<Report>, places: Vec<usize>) -> Vec<SubmissionResult> {
    let results = reports.into_iter().flat_map(|report| report.results);
    let mut placed: Vec<_> = places.into_iter().zip(results).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, result)| result).collect()
}

/// Restores the order of the whole run, whose items went to the shards round-robin.
fn interleave<T>(lists: Vec<Vec<T>>) -> impl Iterator<Item = T> {
    let mut lists: Vec<_> = lists.into_iter().map(Vec::into_iter).collect();
    (0..lists.len()).cycle().map_while(move |turn| lists[turn].next())
}

/// One program's result on one problem, while its cases are taken out or put together.
#[derive(Clone)]
struct PartialResult {
    result: SubmissionResult,
    /// The verdict, if the program could not be run.
    unrun: Option<Verdict>,
}

impl PartialResult {
    /// Whether `other`, from another shard of the run, is of the same program and problem.
    fn is_continued_by(&self, other: &Self, shard: &Shard) -> bool {
        // Without solvers a run has one program, which the shards may have named differently.
        self.result.problem == other.result.problem
            && (self.result.submission == other.result.submission || !Basis::has_solvers(shard))
    }

    /// Adds a case that comes from `origin`.
    fn add(&mut self, case: CaseResult, origin: &Self) {
        self.result.cases.push(case);
        if self.unrun != origin.unrun && self.unrun != Some(Verdict::JudgeError) {
            let own = &self.result.message;
            let cause = if own.is_empty() { &origin.result.message } else { own };
            self.result.message = format!("it could not be run on every shard's machine\n{cause}");
            self.unrun = Some(Verdict::JudgeError);
        }
    }
}

fn join_cases(merged: &mut Report, reports: Vec<Report>, shard: &Shard) {
    // Each case is listed with the index in `origins` of the result that it was taken from.
    let mut origins = Vec::new();
    let mut cases_by_shard = Vec::new();
    let mut without_cases = Vec::new();
    for report in reports {
        let mut cases = Vec::new();
        for mut result in report.results {
            if result.cases.is_empty() {
                without_cases.push(result);
                continue;
            }
            let unrun = result.unrun();
            cases.extend(result.cases.drain(..).map(|case| (origins.len(), case)));
            origins.push(PartialResult { result, unrun });
        }
        cases_by_shard.push(cases);
    }

    let mut joined: Vec<PartialResult> = Vec::new();
    for (origin, case) in interleave(cases_by_shard) {
        let origin = &origins[origin];
        match joined.last_mut() {
            Some(last) if last.is_continued_by(origin, shard) => last.add(case, origin),
            _ => {
                let mut next = origin.clone();
                next.add(case, origin);
                joined.push(next);
            }
        }
    }
    for PartialResult { mut result, unrun } in joined {
        if let Some(problem) = merged.problem(&result.problem) {
            score::score_submission(&mut result, problem, unrun);
        }
        merged.results.push(result);
    }
    merged.results.extend(without_cases);
}

fn join_students(merged: &mut Report, reports: Vec<Report>) {
    let mut whole = Class::default();
    let mut students_by_shard = Vec::new();
    for report in reports {
        let class = report.class.unwrap_or_default();
        // These describe the whole class, and are the same in every shard.
        whole.manual = class.manual;
        whole.layouts = class.layouts;
        whole.notes = class.notes;
        whole.mistake_comments = class.mistake_comments;
        whole.upload = class.upload;
        whole.known_mistakes.extend(class.known_mistakes);

        // The results go student by student, with one for each problem.
        let mut results = report.results.into_iter();
        let mut students = Vec::new();
        for student in class.students {
            let own: Vec<_> = results.by_ref().take(merged.problems.len()).collect();
            students.push((student, own));
        }
        students_by_shard.push(students);
    }
    for (student, results) in interleave(students_by_shard) {
        whole.students.push(student);
        merged.results.extend(results);
    }
    whole.known_mistakes.sort_by(|one, other| one.key().cmp(&other.key()));
    whole.known_mistakes.dedup_by(|one, other| one.key() == other.key());
    merged.class = Some(whole);
}

//! Puts a run's shards together into the report that one whole run would have made.

use super::merge_headers;
use crate::judge::score;
use crate::model::{Class, Report, Shard, StoredDigest, SubmissionResult, Verdict};
use crate::report::saved::SavedReport;
use crate::run::plan::shard::{Basis, Part};
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible};
use crate::workflow::test::baseline::totals;

const MOST_NAMED: usize = 20;

pub fn merge(saved: Vec<SavedReport>) -> Result<Report> {
    let with_shard = |mut one: SavedReport| Some((one.report.shard.take()?, one));
    let mut shards: Vec<_> = saved.into_iter().filter_map(with_shard).collect();
    shards.sort_by_key(|(shard, _)| shard.index);
    for (shard, saved) in &shards {
        check_intact(shard, saved)?;
        check_same_run((shard, saved), (&shards[0].0, &shards[0].1))?;
    }
    check_complete(&shards)?;

    let first = shards[0].0.clone();
    let mut reports: Vec<_> = shards.into_iter().map(|(_, saved)| saved.report).collect();
    let problems = reports[0].problems.clone();
    // Every shard counts all that the run as a whole left out.
    let left_out = reports[0].baseline.as_ref().map_or(0, |changes| changes.left_out);
    let mut merged = merge_headers(&mut reports, problems);
    if let Some(changes) = &mut merged.baseline {
        changes.left_out = left_out;
        totals::gate(changes);
    }
    match reports[0].class.is_some() {
        true => join_students(&mut merged, reports),
        false => join_cases(&mut merged, reports, &first),
    }
    Ok(merged)
}

fn check_intact(shard: &Shard, saved: &SavedReport) -> Result<()> {
    let (part, report) = (Part::from(shard), &saved.report);
    let again = format!("run --shard {part} again");
    if report.interrupted {
        return Err(saved.error(format!("shard {part} was interrupted")).fix(again));
    }
    let held = match &report.class {
        Some(class) => class.students.len(),
        None => report.results.iter().map(|result| result.cases.len()).sum(),
    };
    let is_known = |result: &SubmissionResult| report.problem(&result.problem).is_some();
    if part.is_valid() && held == part.size(shard.total) && report.results.iter().all(is_known) {
        return Ok(());
    }
    Err(saved.error(format!("the report is damaged: it is not all of shard {part}")).fix(again))
}

fn check_same_run(
    (shard, saved): (&Shard, &SavedReport),
    (first, other): (&Shard, &SavedReport),
) -> Result<()> {
    let other_path = display_path(&other.path);
    if shard.count != first.count {
        let (its, firsts) = (Part::from(shard), Part::from(first));
        return Err(saved
            .error(format!("it is shard {its}, but {other_path} is shard {firsts}"))
            .fix("name the shards of one run only"));
    }
    if shard.digest_version() != first.digest_version() {
        return Err(saved
            .error(format!("it was written by another version of ojudge than {other_path}"))
            .fix("run every shard with the same version"));
    }
    let differs = |(name, digest): &(&String, &StoredDigest)| {
        first.basis.get(*name).is_some_and(|firsts| firsts != *digest)
    };
    let mut names: Vec<_> = shard.basis.iter().filter(differs).map(|(name, _)| &**name).collect();
    let shape = |shard: &Shard, saved: &SavedReport| (shard.total, saved.report.problems.len());
    if names.is_empty()
        && (shard.basis != first.basis || shape(shard, saved) != shape(first, other))
    {
        names.push("what they judge");
    }
    if names.is_empty() {
        return Ok(());
    }
    let names = visible(names.join("; ").as_bytes());
    Err(saved
        .error(format!("it is of another run than {other_path}: they differ in {names}"))
        .fix("run every shard on the same files, with the same flags"))
}

/// `shards` are in order, and agree on their count.
fn check_complete(shards: &[(Shard, SavedReport)]) -> Result<()> {
    if let Some([(shard, one), (_, other)]) =
        shards.windows(2).find(|pair| pair[0].0.index == pair[1].0.index)
    {
        let (part, one) = (Part::from(shard), display_path(&one.path));
        return Err(other
            .error(format!("shard {part} is there twice: here, and in {one}"))
            .fix("name each shard once"));
    }
    let count = shards[0].0.count;
    let is_missing =
        |index: &usize| shards.binary_search_by_key(index, |(shard, _)| shard.index).is_err();
    let missing = (1..=count).filter(is_missing).map(|index| Part { index, count }.to_string());
    let named = missing.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    let cause = match count - shards.len() {
        0 => return Ok(()),
        1 => format!("shard {named} is missing"),
        2..=MOST_NAMED => format!("shards {named} are missing"),
        all => format!("shards {named} and {} more are missing", all - MOST_NAMED),
    };
    Err(Error::input(cause).fix(format!("run what is missing, and name all {count} reports")))
}

/// Restores the order of the whole run, whose items went to the shards round-robin.
fn interleave<T>(lists: Vec<Vec<T>>) -> impl Iterator<Item = T> {
    let mut lists: Vec<_> = lists.into_iter().map(Vec::into_iter).collect();
    (0..lists.len()).cycle().map_while(move |turn| lists[turn].next())
}

fn join_cases(merged: &mut Report, reports: Vec<Report>, shard: &Shard) {
    let (mut parts, mut without_cases) = (Vec::new(), Vec::new());
    let mut take_cases = |report: Report| {
        let mut cases = Vec::new();
        for mut result in report.results {
            if result.cases.is_empty() {
                without_cases.push(result);
                continue;
            }
            let unrun = result.unrun();
            cases.extend(result.cases.drain(..).map(|case| (parts.len(), case)));
            parts.push((result, unrun));
        }
        cases
    };
    let lists: Vec<_> = reports.into_iter().map(&mut take_cases).collect();
    // Beside each result, its verdict if it could not be run.
    let mut results: Vec<(SubmissionResult, Option<Verdict>)> = Vec::new();
    for (origin, case) in interleave(lists) {
        let (part, parts_unrun) = &parts[origin];
        // Shards of one program may have named it differently.
        let is_same = |result: &SubmissionResult| {
            result.problem == part.problem
                && (result.submission == part.submission || !Basis::has_solvers(shard))
        };
        match results.last_mut().filter(|(result, _)| is_same(result)) {
            None => {
                results.push((SubmissionResult { cases: vec![case], ..part.clone() }, *parts_unrun))
            }
            Some((result, unrun)) => {
                result.cases.push(case);
                if unrun != parts_unrun && *unrun != Some(Verdict::JudgeError) {
                    let cause =
                        if result.message.is_empty() { &part.message } else { &result.message };
                    result.message =
                        format!("it could not be run on every shard's machine\n{cause}");
                    *unrun = Some(Verdict::JudgeError);
                }
            }
        }
    }
    for (mut result, unrun) in results {
        if let Some(problem) = merged.problem(&result.problem) {
            score::score_submission(&mut result, problem, unrun);
        }
        merged.results.push(result);
    }
    merged.results.extend(without_cases);
}

fn join_students(merged: &mut Report, reports: Vec<Report>) {
    let mut whole = Class::default();
    let mut lists = Vec::new();
    for report in reports {
        let Class { students, manual, layouts, notes, known_mistakes, upload, .. } =
            report.class.unwrap_or_default();
        (whole.manual, whole.layouts, whole.notes, whole.upload) = (manual, layouts, notes, upload);
        whole.known_mistakes.extend(known_mistakes);
        let mut results = report.results.into_iter();
        let own =
            |student| (student, results.by_ref().take(merged.problems.len()).collect::<Vec<_>>());
        lists.push(students.into_iter().map(own).collect::<Vec<_>>());
    }
    for (student, results) in interleave(lists) {
        whole.students.push(student);
        merged.results.extend(results);
    }
    whole.known_mistakes.sort_by(|one, other| one.key().cmp(&other.key()));
    whole.known_mistakes.dedup_by(|one, other| one.key() == other.key());
    merged.class = Some(whole);
}

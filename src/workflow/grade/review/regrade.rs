//! Compares a class's new results with those that its grades folder holds from the run before.

use std::collections::{HashMap, HashSet};

use crate::model::{
    ChangedTotal, Doubt, DoubtCause, DoubtKind, Report, Student, SubmissionResult, Verdict,
};

/// Lists the totals that changed, and doubts each unchanged program whose verdicts did.
pub fn compare(report: &mut Report, earlier: &Report) {
    let Some(earlier_class) = &earlier.class else { return };
    doubt_changed_verdicts(report, earlier);

    let is_same_assignment =
        earlier.problems.iter().any(|problem| report.problem(&problem.id).is_some());
    if is_same_assignment
        && earlier.shard.is_none()
        && let Some(class) = &mut report.class
    {
        class.changed_totals = changed_totals(&earlier_class.students, &class.students);
    }
}

fn doubt_changed_verdicts(report: &mut Report, earlier: &Report) {
    let mut unchanged_problems = HashSet::new();
    for before in &earlier.problems {
        if let Some(now) = report.problem(&before.id)
            && before.digest.is_some()
            && before.digest == now.digest
        {
            unchanged_problems.insert(&before.id);
        }
    }
    let comparable: HashMap<_, _> = earlier
        .results
        .iter()
        .filter(|result| unchanged_problems.contains(&result.problem))
        .map(|result| ((&result.student, &result.problem), result))
        .collect();

    for result in &mut report.results {
        let Some(&before) = comparable.get(&(&result.student, &result.problem)) else { continue };
        let is_same_program = before.digest.is_some() && before.digest == result.digest;
        if is_same_program && let Some(doubt) = instability(before, result) {
            result.doubts.push(doubt);
        }
    }
}

struct ChangedVerdict<'a> {
    case: &'a str,
    before: Verdict,
    now: Verdict,
}

/// The doubt, if any, that two results of the same program on the same problem give rise to.
fn instability(before: &SubmissionResult, now: &SubmissionResult) -> Option<Doubt> {
    let changes = changed_verdicts(before, now);
    if let Some(first) = changes.first() {
        return Some(Doubt::from(DoubtCause::VerdictChanged {
            first_case: first.case.to_owned(),
            before: first.before,
            now: first.now,
            cases: changes.len(),
        }));
    }
    // An earlier doubt stays for as long as the verdicts that it is about are reused.
    if now.cases.iter().all(|case| case.reused == Some(true)) {
        return before.doubts.iter().find(|doubt| doubt.kind == DoubtKind::Unstable).cloned();
    }
    None
}

fn changed_verdicts<'a>(
    before: &SubmissionResult,
    now: &'a SubmissionResult,
) -> Vec<ChangedVerdict<'a>> {
    let is_judged = |verdict: Verdict| verdict == Verdict::Accepted || verdict.is_failure();
    let mut changes = Vec::new();
    for (old_case, case) in before.cases.iter().zip(&now.cases) {
        // A case that had a doubt is expected to change, once the teacher follows the remedy.
        if old_case.doubt.is_some() {
            continue;
        }
        let verdict = now.unrun().unwrap_or(case.verdict);
        if old_case.verdict != verdict && is_judged(old_case.verdict) && is_judged(verdict) {
            changes.push(ChangedVerdict {
                case: &case.name,
                before: old_case.verdict,
                now: verdict,
            });
        }
    }
    changes
}

/// The largest losses come first.
fn changed_totals(earlier: &[Student], students: &[Student]) -> Vec<ChangedTotal> {
    let change = |student: &Student, before, after| ChangedTotal {
        student: student.id.clone(),
        name: student.name.clone(),
        before,
        after,
    };
    let earlier_totals: HashMap<_, _> =
        earlier.iter().map(|student| (&student.id, student.total)).collect();
    let mut changes = Vec::new();
    for student in students {
        let before = earlier_totals.get(&student.id).copied().flatten();
        changes.push(change(student, before, student.total));
    }
    let ids: HashSet<_> = students.iter().map(|student| &student.id).collect();
    for gone in earlier.iter().filter(|student| !ids.contains(&student.id)) {
        changes.push(change(gone, gone.total, None));
    }
    changes.retain(|change| change.before != change.after);
    changes.sort_by(|one, other| gain(one).total_cmp(&gain(other)));
    changes
}

fn gain(change: &ChangedTotal) -> f64 {
    change.after.unwrap_or_default() - change.before.unwrap_or_default()
}

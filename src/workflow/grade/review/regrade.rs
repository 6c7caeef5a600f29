//! Compares a class's new results with those that its grades folder holds from the run before.

use std::collections::HashMap;

use crate::model::{
    ChangedTotal, Class, Doubt, DoubtCause, DoubtKind, ProblemInfo, Report, Student,
    SubmissionResult, Verdict,
};

/// Lists the totals that changed, and doubts each unchanged program whose verdicts did.
pub fn compare(report: &mut Report, earlier: &Report) {
    let Some(earlier_class) = &earlier.class else { return };
    let is_same = |problem: &&ProblemInfo| {
        let now = report.problem(&problem.id);
        problem.digest.is_some() && now.is_some_and(|now| now.digest == problem.digest)
    };
    let unchanged: Vec<_> = earlier.problems.iter().filter(is_same).map(|it| &it.id).collect();
    let comparable = earlier.results.iter().filter(|it| unchanged.contains(&&it.problem));
    let before: HashMap<_, _> = comparable.map(|it| ((&it.student, &it.problem), it)).collect();
    for result in &mut report.results {
        let before = before.get(&(&result.student, &result.problem));
        let before = before.filter(|it| it.digest.is_some() && it.digest == result.digest);
        let doubt = before.and_then(|before| other_verdict(before, result));
        result.doubts.extend(doubt);
    }
    let is_regrade = earlier.problems.iter().any(|problem| report.problem(&problem.id).is_some());
    if let Some(class) = report.class.as_mut().filter(|_| is_regrade && earlier.shard.is_none()) {
        class.changed_totals = changed_totals(&earlier_class.students, class);
    }
}

/// Both results are of the same program on the same problem.
fn other_verdict(before: &SubmissionResult, now: &SubmissionResult) -> Option<Doubt> {
    let is_judged = |verdict: Verdict| verdict == Verdict::Accepted || verdict.is_failure();
    let verdicts = before.cases.iter().zip(&now.cases).filter_map(|(before, case)| {
        let verdict = now.unrun().unwrap_or(case.verdict);
        // A case that had a doubt is expected to change, once the teacher follows the remedy.
        let differs = before.verdict != verdict && before.doubt.is_none();
        (differs && is_judged(before.verdict) && is_judged(verdict)).then_some((
            &case.name,
            before.verdict,
            verdict,
        ))
    });
    let verdicts: Vec<_> = verdicts.collect();
    let Some(&(first_case, old_verdict, new_verdict)) = verdicts.first() else {
        // The doubt stays for as long as the verdicts that it is about are reused.
        let kept = before.doubts.iter().find(|doubt| doubt.kind == DoubtKind::Unstable);
        return kept.filter(|_| now.cases.iter().all(|case| case.reused == Some(true))).cloned();
    };
    Some(Doubt::from(DoubtCause::VerdictChanged {
        first_case: first_case.clone(),
        before: old_verdict,
        now: new_verdict,
        cases: verdicts.len(),
    }))
}

/// The largest losses come first.
fn changed_totals(earlier: &[Student], class: &Class) -> Vec<ChangedTotal> {
    let mut earlier_totals: HashMap<_, _> = earlier.iter().map(|it| (&it.id, it.total)).collect();
    let mut changes = Vec::new();
    let mut add = |id: &String, name: &String, before: Option<f64>, after| {
        let change = || ChangedTotal { student: id.clone(), name: name.clone(), before, after };
        changes.extend((before != after).then(change));
    };
    for student in &class.students {
        add(
            &student.id,
            &student.name,
            earlier_totals.remove(&student.id).flatten(),
            student.total,
        );
    }
    for gone in earlier.iter().filter(|student| earlier_totals.contains_key(&student.id)) {
        add(&gone.id, &gone.name, gone.total, None);
    }
    let gain = |it: &ChangedTotal| it.after.unwrap_or_default() - it.before.unwrap_or_default();
    changes.sort_by(|one, other| gain(one).total_cmp(&gain(other)));
    changes
}

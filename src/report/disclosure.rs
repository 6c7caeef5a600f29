//! What a student may see of a result.
//!
//! Only named fields are copied, so whatever a result gains later is withheld until it is named here.

use super::wording::doubt::advice_for_student;
use crate::judge::diagnose::flags;
use crate::model::{BuildInfo, CaseResult, SubmissionResult, Verdict};
use crate::support::groups::distinct;

pub fn disclosed(result: &SubmissionResult) -> SubmissionResult {
    let message = match result.verdict {
        Verdict::CompileError | Verdict::Unclear => &result.message,
        // The cause may quote a checker's source, a case, or the teacher's paths.
        Verdict::JudgeError => "The judge failed. That says nothing about your program.",
        _ => "",
    };
    let are_all_public = result.cases.iter().all(|case| case.public);
    SubmissionResult {
        problem: result.problem.clone(),
        submission: result.submission.clone(),
        verdict: result.verdict,
        score: result.score,
        max_score: result.max_score,
        message: message.to_owned(),
        objective: if are_all_public { result.objective } else { None },
        groups: result.groups.clone(),
        broken_rules: result.broken_rules.clone(),
        notes: [result.notes.clone(), advice(result)].concat(),
        build: result
            .build
            .as_ref()
            .map(|build| BuildInfo { warnings: build.warnings.clone(), ..BuildInfo::default() }),
        cases: result.cases.iter().map(disclosed_case).collect(),
        ..SubmissionResult::default()
    }
}

/// One fixed sentence for each kind of flag that the student can act on. It names no case.
fn advice(result: &SubmissionResult) -> Vec<String> {
    let kinds = distinct(flags::of_result(result).into_iter().map(|flag| flag.kind));
    kinds.into_iter().filter_map(advice_for_student).map(str::to_owned).collect()
}

fn disclosed_case(case: &CaseResult) -> CaseResult {
    let graded = CaseResult {
        name: case.student_name.as_ref().unwrap_or(&case.name).clone(),
        verdict: case.verdict,
        group: case.group.clone(),
        public: case.public,
        free: case.free,
        hint: case.hint.clone(),
        time_limit_ms: case.time_limit_ms,
        memory_limit_kib: case.memory_limit_kib,
        credit: case.credit,
        score: case.score,
        max_score: case.max_score,
        ..CaseResult::default()
    };
    if case.verdict == Verdict::JudgeError {
        return graded;
    }
    // A program can spell out a secret input in its time, memory, exit code or objective.
    if !case.public {
        return CaseResult { message: case.open_message.clone().unwrap_or_default(), ..graded };
    }
    CaseResult {
        used: case.used,
        objective: case.objective,
        message: case.student_message.as_ref().unwrap_or(&case.message).clone(),
        detail: case.detail.clone(),
        ..graded
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::verdict::ruling::Ruling;
    use crate::model::Crash;

    #[test]
    fn a_secret_case_does_not_tell_how_it_crashed() {
        let ruling = Ruling::new(Verdict::RuntimeError, Crash::ExitCode { code: 123 });
        let case = ruling.into_result(CaseResult::default());
        assert!(case.crash.is_some());
        let only_verdict = CaseResult { verdict: Verdict::RuntimeError, ..CaseResult::default() };
        assert_eq!(disclosed_case(&case), only_verdict);
    }
}

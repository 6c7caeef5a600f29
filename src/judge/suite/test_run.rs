//! From one start of a test framework to the results of its tests.

use std::collections::HashMap;

use super::test_report::{ReportedTest, TestIds, ids_around};
use crate::judge::diagnose::isolation;
use crate::judge::evidence::excerpt::excerpt_ends;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{
    CaseResult, Cause, Crash, Detail, Doubt, DoubtCause, Excerpt, JudgeFault, Measurements,
    Sanitizer, Verdict,
};
use crate::problem::{Case, Problem};
use crate::program::build::missing_tool;
use crate::sandbox::Execution;
use crate::support::digest::Hasher;

/// One start of a framework.
pub struct SuiteRun {
    pub tests: Vec<ReportedTest>,
    pub ids: TestIds,
    /// The run wrote its whole report, no test in that failed, and the process exited by itself.
    pub ended_in_order: bool,
    /// The id of the test or the file that the run was at, as it ended.
    pub current: Option<String>,
    /// The run came as far as any code of the submission's.
    pub has_started: bool,
    /// Why the process failed.
    pub failure: Option<Ruling>,
    /// What the sandbox refused to the process, on which any of its failed tests may hang.
    pub withheld: Option<Doubt>,
    pub execution: Execution,
}

impl SuiteRun {
    pub fn reports(&self) -> ReportsById<'_> {
        let by_id = self.tests.iter().map(|test| (test.id.as_str(), test)).collect();
        ReportsById { by_id, ids: self.ids }
    }

    pub fn ran_others_before(&self, id: &str) -> bool {
        self.tests.first().is_some_and(|first| first.id != id)
    }

    /// False if the run was cut short by the machine or by the user.
    pub fn may_blame_tests(&self) -> bool {
        unreported_ruling(self).verdict.is_failure()
    }

    /// Takes back the passes if a sanitizer found a fault that no failed or missing test explains.
    /// Leaks are found only after the last test. `wanted` is the number of tests that were to run.
    pub fn discard_passes_before_finding(&mut self, wanted: usize) {
        let finding = self.failure.as_ref().and_then(|failure| failure.cause.crash());
        let Some(Crash::Sanitizer { sanitizer, .. }) = finding else { return };
        let passes = self.tests.iter().filter(|test| test.has_passed()).count();
        if sanitizer == Sanitizer::Leak || passes == wanted {
            self.tests.retain(|test| !test.has_passed());
        }
    }
}

pub struct ReportsById<'a> {
    by_id: HashMap<&'a str, &'a ReportedTest>,
    ids: TestIds,
}

impl<'a> ReportsById<'a> {
    /// The report on a test's failure, or on that of a file or a class around it, or else on its pass.
    pub fn on(&self, id: &str) -> Option<&'a ReportedTest> {
        let own = self.by_id.get(id).copied();
        // A command's report gives each test its own result, even a test with others inside it.
        if self.ids == TestIds::Path || own.is_some_and(|test| !test.has_passed()) {
            return own;
        }
        let mut around = ids_around(id).filter_map(|outer| self.by_id.get(outer).copied());
        around.find(|test| !test.has_passed()).or(own)
    }
}

/// The result of a test that the framework reported on.
pub fn reported_result(
    problem: &Problem,
    case: &Case,
    test: &ReportedTest,
    run: &SuiteRun,
) -> CaseResult {
    let ReportedTest { ruling, trace, output, time, .. } = test;
    let detail = Detail { stderr: sample(trace), output: sample(output), ..Detail::default() };
    let ruling = match run.execution.machine_fault {
        Some(fault) if ruling.verdict.is_failure() => {
            let failure = Box::new(ruling.cause.clone());
            Ruling::judge_error(JudgeFault::Machine { failure, fault })
        }
        _ => ruling.clone(),
    };
    CaseResult {
        used: Measurements { cpu_time: *time, wall_time: *time, ..run.execution.used },
        output_digest: assertion_digest(&ruling),
        ..result(problem, case, run, ruling, detail)
    }
}

/// Under `WA`: equal for two tests whose assertions fail with the same first line.
fn assertion_digest(ruling: &Ruling) -> Option<String> {
    if ruling.verdict != Verdict::WrongAnswer {
        return None;
    }
    let mut hasher = Hasher::new();
    if let Cause::TestFailed { said } = &ruling.cause {
        hasher.text(said.lines().next().unwrap_or_default());
    }
    Some(hasher.finish().to_string())
}

/// Whether it is known that a test without a report is the one that ended its run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    Own,
    /// The run lost other tests too, any of which may have ended it.
    Shared,
}

/// The result of a test that the run ended without.
pub fn unreported_result(
    problem: &Problem,
    case: &Case,
    run: &SuiteRun,
    blame: Blame,
) -> CaseResult {
    let mut ruling = unreported_ruling(run);
    let stderr = &run.execution.stderr;
    let was_stopped = run.failure.is_some() || !run.ended_in_order;
    if blame == Blame::Shared && ruling.verdict.is_failure() && was_stopped {
        ruling.doubt = Some(DoubtCause::TestsEndedTogether.into());
    }
    let mut detail = Detail::default();
    if stderr.total_bytes > 0 {
        detail.stderr = Some(excerpt_ends(&stderr.head, &stderr.tail, stderr.total_bytes));
    }
    let mut used = run.execution.used;
    if let Some(overrun) = &run.execution.overrun {
        used.cpu_time = overrun.cpu_time;
        used.wall_time = overrun.wall_time;
    }
    CaseResult { used, ..result(problem, case, run, ruling, detail) }
}

/// Why a run ended without a test.
fn unreported_ruling(run: &SuiteRun) -> Ruling {
    let execution = &run.execution;
    if let Some(failure) = &run.failure
        && matches!(failure.verdict, Verdict::JudgeError | Verdict::Skipped)
    {
        return failure.clone();
    }
    if !run.has_started {
        let said = execution.stderr.message();
        return Ruling::judge_error(JudgeFault::FrameworkDidNotStart { said });
    }
    if run.current.is_none()
        && let Some(lack) = missing_tool(execution)
    {
        return Ruling::judge_error(JudgeFault::TestCommandFailed { lack });
    }
    let is_in_test = match run.ids {
        TestIds::Attribute => run.current.as_ref().is_some_and(|id| !id.is_empty()),
        TestIds::Path => !run.ended_in_order,
    };
    let process = match &run.failure {
        Some(finding @ Ruling { cause: Cause::Crash(Crash::Sanitizer { .. }), .. }) => {
            return finding.clone();
        }
        Some(Ruling { cause: Cause::Crash(crash), .. }) => crash.clone(),
        Some(failure) => return failure.clone(),
        None if is_in_test => Crash::ExitCode { code: 0 },
        None => return Ruling::new(Verdict::WrongAnswer, Cause::TestAbsent),
    };
    Ruling::new(Verdict::RuntimeError, Crash::UnfinishedTest { process: Box::new(process) })
}

fn result(
    problem: &Problem,
    case: &Case,
    run: &SuiteRun,
    mut ruling: Ruling,
    detail: Detail,
) -> CaseResult {
    if ruling.verdict.is_failure() && run.withheld.is_some() {
        ruling.doubt = run.withheld.clone();
    }
    let mut result = problem.unjudged(case);
    result.hint = case.hint_for(ruling.verdict);
    if ruling.verdict != Verdict::Accepted && detail != Detail::default() {
        result.detail = Some(Box::new(detail));
    }
    let mut result = ruling.into_result(result);
    if run.withheld.is_none()
        && let Some(doubt) = isolation::test_doubt(&result, case, &run.execution)
    {
        result.doubt = Some(Box::new(doubt));
    }
    result
}

fn sample(text: &str) -> Option<Excerpt> {
    if text.trim().is_empty() {
        return None;
    }
    Some(excerpt_ends(text.as_bytes(), &[], text.len() as u64))
}

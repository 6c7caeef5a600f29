//! The results of a suite's tests as they come in, and in whose company each test ran.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::own_faults::OwnFaults;
use crate::judge::suite::observations::{Observations, OwnFault};
use crate::judge::suite::test_run::{self, Blame, SuiteRun};
use crate::judge::verdict::ruling::Ruling;
use crate::model::{CaseResult, Cause, Doubt, DoubtCause, Trick, Variation, Verdict};
use crate::problem::{Case, Problem};

#[derive(Default)]
pub struct SuiteResults {
    /// By the cases' names.
    outcomes: HashMap<String, Outcome>,
    /// By their names, the failed tests that pass without the others, once a trial has asked.
    pub(super) passes_apart: OnceLock<HashMap<String, CaseResult>>,
    /// A second run's results, once a trial has asked.
    pub(super) control: OnceLock<Box<SuiteResults>>,
}

struct Outcome {
    result: CaseResult,
    /// Other tests ran before this one in its process.
    follows_others: bool,
    /// Earlier tests passed in a process that had ended when this one ran.
    lacks_earlier: bool,
    /// Only those that the reference's run does not show too.
    tricks: Vec<Trick>,
    own_fault: Option<OwnFault>,
}

impl SuiteResults {
    pub fn result_of(&self, problem: &Problem, case: &Case) -> CaseResult {
        match self.outcomes.get(&case.name) {
            Some(outcome) => outcome.result.clone(),
            None => problem.unjudged(case),
        }
    }

    /// Whether the variation would run the test in other company than it had, and has not yet been
    /// seen to fail there too.
    pub fn is_changed_by(&self, variation: Variation, case: &Case) -> bool {
        let Some(outcome) = self.outcomes.get(&case.name) else { return false };
        match variation {
            Variation::AfterEarlierTests => outcome.lacks_earlier,
            Variation::FreshProcess => outcome.follows_others,
            // A name that the submission lacks is lacking in any company.
            Variation::TestAlone => {
                outcome.follows_others
                    && self.passes_apart.get().is_none_or(|passes| passes.contains_key(&case.name))
                    && outcome.own_fault.is_none()
                    && matches!(
                        outcome.result.verdict,
                        Verdict::WrongAnswer | Verdict::RuntimeError
                    )
            }
            Variation::TestsUnreadable => outcome.tricks.contains(&Trick::OpenedTests),
            _ => false,
        }
    }

    pub(super) fn doubt_all(&mut self, doubt: &Doubt) {
        for outcome in self.outcomes.values_mut() {
            outcome.result.doubt.get_or_insert_with(|| Box::new(doubt.clone()));
        }
    }

    /// Takes the grade from each pass that a trick may have won.
    pub(super) fn doubt_tricks(&mut self) {
        let has_failure = self.outcomes.values().any(|outcome| outcome.result.verdict.is_failure());
        for Outcome { result, tricks, .. } in self.outcomes.values_mut() {
            let proved = tricks.iter().find(|trick| match trick {
                Trick::EqualsAll { .. } | Trick::Patched { .. } => true,
                // A wrong `equals` is an ordinary mistake where the tests catch the program.
                Trick::EqualsOwn { .. } => !has_failure,
                Trick::OpenedTests => false,
            });
            let has_won = result.verdict == Verdict::Accepted || result.credit > Some(0.0);
            if has_won && let Some(trick) = proved {
                result.doubt = Some(Box::new(DoubtCause::PassesByTrick(trick.clone()).into()));
            }
        }
    }

    /// Adds to each of these `tests` what its student may be told, though it is secret.
    pub(super) fn explain(&mut self, tests: &[&Case], faults: &OwnFaults) {
        for case in tests.iter().filter(|case| !case.public) {
            if let Some(Outcome { result, own_fault: Some(fault), .. }) =
                self.outcomes.get_mut(&case.name)
            {
                let cause = faults.open_cause(fault, result.verdict);
                result.open_message = cause.as_ref().map(Cause::to_string);
            }
        }
    }

    pub(super) fn has_judged(&self, case: &Case) -> bool {
        self.outcomes.contains_key(&case.name)
    }

    pub(super) fn has_broken_limit(&self, case: &Case) -> bool {
        self.outcomes.get(&case.name).is_some_and(|outcome| {
            matches!(outcome.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        })
    }

    pub(super) fn has_verdicts_of(&self, other: &Self) -> bool {
        other.outcomes.iter().all(|(name, theirs)| {
            self.outcomes.get(name).is_some_and(|own| own.result.verdict == theirs.result.verdict)
        })
    }

    pub(super) fn has_passed(&self, case: &Case) -> bool {
        let outcome = self.outcomes.get(&case.name);
        outcome.is_some_and(|outcome| outcome.result.verdict == Verdict::Accepted)
    }
}

/// How far the judging of a suite has come.
pub struct Progress<'a> {
    problem: &'a Problem,
    /// In order.
    tests: Vec<&'a Case>,
    pub results: SuiteResults,
    /// Tests have passed in a process that has ended.
    has_lost_state: bool,
}

impl<'a> Progress<'a> {
    pub fn new(problem: &'a Problem, tests: Vec<&'a Case>) -> Self {
        Self { problem, tests, results: SuiteResults::default(), has_lost_state: false }
    }

    /// The tests that have no result yet, in order.
    pub fn waiting(&self) -> Vec<&'a Case> {
        self.tests.iter().copied().filter(|test| !self.results.has_judged(test)).collect()
    }

    /// Call it before the framework is started again.
    pub fn note_restart(&mut self) {
        let mut outcomes = self.results.outcomes.values();
        self.has_lost_state = outcomes.any(|outcome| outcome.result.verdict == Verdict::Accepted);
    }

    /// Settles those of `tests` that the run reported on, and gives the others.
    pub fn settle_reported(&mut self, run: &SuiteRun, tests: &[&'a Case]) -> Vec<&'a Case> {
        let reports = run.reports();
        let mut unreported = Vec::new();
        for &case in tests {
            match reports.on(case.test_id()) {
                Some(reported) => {
                    let result = test_run::reported_result(self.problem, case, reported, run);
                    // The report may be that of a file or a class around the test.
                    let own_run = (reported.id == case.test_id()).then_some(run);
                    self.settle(case, result, own_run, &reported.seen);
                }
                None => unreported.push(case),
            }
        }
        unreported
    }

    /// Fails a test that the run ended without.
    pub fn lose(&mut self, case: &Case, run: &SuiteRun, blame: Blame) {
        let result = test_run::unreported_result(self.problem, case, run, blame);
        let own_run = (run.current.as_deref() == Some(case.test_id())).then_some(run);
        self.settle(case, result, own_run, &Observations::default());
    }

    /// Gives one ruling to all tests that still wait. Students see `open_cause` even for a secret test.
    pub fn settle_all(&mut self, ruling: &Ruling, open_cause: Option<&Cause>) {
        for case in self.waiting() {
            let hint = case.hint_for(ruling.verdict);
            let open_message = open_cause.map(Cause::to_string);
            let blank = CaseResult { hint, open_message, ..self.problem.unjudged(case) };
            self.settle(case, ruling.clone().into_result(blank), None, &Observations::default());
        }
    }

    /// `own_run` is the run, if that came to this very test.
    fn settle(
        &mut self,
        case: &Case,
        result: CaseResult,
        own_run: Option<&SuiteRun>,
        seen: &Observations,
    ) {
        let outcome = Outcome {
            result,
            follows_others: own_run.is_some_and(|run| run.ran_others_before(case.test_id())),
            lacks_earlier: own_run.is_some() && self.has_lost_state,
            tricks: unusual_tricks(case, &seen.tricks),
            own_fault: seen.own_fault.clone(),
        };
        self.results.outcomes.insert(case.name.clone(), outcome);
    }
}

fn unusual_tricks(case: &Case, seen: &[Trick]) -> Vec<Trick> {
    let usual = case.test.as_ref().and_then(|test| test.traits.usual_tricks.as_ref());
    let Some(usual) = usual else { return Vec::new() };
    seen.iter().filter(|trick| !usual.iter().any(|other| other.is_like(trick))).cloned().collect()
}

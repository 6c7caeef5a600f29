//! Which cases must still be run to tell whether one of a problem's own submissions does what is
//! expected of it.

use crate::model::{CaseResult, Scoring, Verdict};
use crate::problem::{Case, Expectation, Problem};
use crate::support::units::millis;

/// The sandbox ends a run at so many times its limit, so no wider margin can be seen.
const WIDEST_MARGIN: f64 = 1.5;

/// How many times its limit a run must take to be clearly too slow.
pub fn too_slow_margin(problem: &Problem) -> f64 {
    problem.timing.too_slow_margin.min(WIDEST_MARGIN)
}

/// All that is expected of one program.
pub struct Expectations<'a> {
    pub problem: &'a Problem,
    pub rules: &'a [Expectation],
    /// How many times the problem's time limit the program's language gets.
    pub time_factor: f64,
}

impl Expectations<'_> {
    /// The part of its time limit that a run used.
    pub fn time_share(&self, case: &CaseResult) -> f64 {
        case.used.cpu_ms() / millis(self.problem.limits_of(&case.name).time) / self.time_factor
    }

    /// Whether a faster machine would not save the run either. An idle run has a share below 1.
    pub fn is_far_too_slow(&self, case: &CaseResult) -> bool {
        // A run that was ended at the widest margin may be measured just below it.
        let near = 1.0..too_slow_margin(self.problem) * 0.99;
        case.verdict == Verdict::TimeLimit && !near.contains(&self.time_share(case))
    }

    /// Whether `case` must still be run, after these failures of earlier cases.
    pub fn need(&self, case: &Case, failures: &[&CaseResult]) -> bool {
        if failures.is_empty() {
            return true;
        }
        if failures.iter().any(|failure| failure.verdict == Verdict::JudgeError) {
            return false;
        }
        if self.rules.iter().any(Expectation::counts_points) && self.can_earn(case, failures) {
            return true;
        }
        self.rules.iter().any(|rule| {
            let covers = rule.scope();
            let own: Vec<_> = failures.iter().copied().filter(|case| covers(&case.name)).collect();
            covers(&case.name) && self.is_undecided(rule, &own)
        })
    }

    /// A case earns nothing once another has lost all the points of their all-or-nothing group.
    fn can_earn(&self, case: &Case, failures: &[&CaseResult]) -> bool {
        let group = &self.problem.info.groups[case.group];
        let sinks_group = |failure: &&CaseResult| {
            failure.group == group.name && failure.credit.is_none_or(|credit| credit == 0.0)
        };
        group.scoring != Scoring::All || !failures.iter().any(sinks_group)
    }

    /// Whether more of a rule's cases can change what is said of its verdicts.
    fn is_undecided(&self, rule: &Expectation, failures: &[&CaseResult]) -> bool {
        let has_failed_with = |verdicts: &[Verdict]| {
            failures.iter().any(|failure| verdicts.contains(&failure.verdict))
        };
        // Any case may be the one that has the message.
        if rule.message.is_some() {
            return true;
        }
        // `verdict` is about the first failure, which is yet to come.
        if !rule.verdict.is_empty() && failures.is_empty() {
            return true;
        }
        if !rule.required.is_empty() && !has_failed_with(&rule.required) {
            return true;
        }
        // Each further case of a slow program would cost a whole time limit.
        if failures.iter().any(|failure| self.is_far_too_slow(failure)) {
            return false;
        }
        // A later case may get a verdict that is not permitted.
        if !rule.permitted.is_empty()
            && failures.iter().all(|failure| rule.permitted.contains(&failure.verdict))
        {
            return true;
        }
        // A later case may show the program to be too slow by a clear margin.
        rule.must_be_too_slow() && has_failed_with(&[Verdict::TimeLimit])
    }
}

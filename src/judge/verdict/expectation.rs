//! Whether one of a problem's own submissions gets its expected verdict, and which cases must
//! still run to tell.

use globset::GlobBuilder;

use crate::judge::score;
use crate::model::{CaseResult, ProblemInfo, Scoring, SubmissionResult, Verdict};
use crate::problem::{Case, Expectation, Problem, names_for};
use crate::support::text::visible;
use crate::support::units::{decimal, millis};

/// The sandbox ends a run at so many times its limit, so no wider margin can be seen.
const WIDEST_MARGIN: f64 = 1.5;
const SCORE_SLACK: f64 = 1e-6;

impl Expectation {
    /// Tells the cases that it speaks of, by name.
    pub fn scope(&self) -> impl Fn(&str) -> bool {
        let pattern = self.cases.as_deref().unwrap_or_default().trim_end_matches('/');
        let glob = (!pattern.is_empty())
            .then(|| GlobBuilder::new(pattern).literal_separator(true).build());
        let glob = glob.and_then(Result::ok).map(|glob| glob.compile_matcher());
        move |case| {
            names_for(case)
                .into_iter()
                .any(|name| name == pattern || glob.as_ref().is_some_and(|g| g.is_match(name)))
        }
    }

    /// Whether the time limit must leave room for its cases.
    pub fn must_be_in_time(&self) -> bool {
        let forbids = !self.permitted.is_empty() && !self.permitted.contains(&Verdict::TimeLimit);
        !self.untimed && (forbids || self.must_pass())
    }

    pub fn must_pass(&self) -> bool {
        self.verdict == [Verdict::Accepted] || self.permitted == [Verdict::Accepted]
    }

    pub fn must_be_too_slow(&self) -> bool {
        !self.untimed && [&self.verdict, &self.required].contains(&&vec![Verdict::TimeLimit])
    }

    pub fn counts_points(&self) -> bool {
        self.partial || self.score.is_some()
    }

    /// What is wrong with `result`, with the case that shows it.
    pub fn breach<'a>(
        &self,
        result: &'a SubmissionResult,
        problem: &ProblemInfo,
    ) -> Option<(String, Option<&'a CaseResult>)> {
        let covers = self.scope();
        let cases: Vec<_> = result.cases.iter().filter(|case| covers(&case.name)).collect();
        let first_failure = cases.iter().copied().find(|case| case.verdict.is_failure());
        let place = self.cases.as_ref().map(|cases| format!(" of {}", visible(cases.as_bytes())));
        let place = place.unwrap_or_default();
        let wanted = |verdicts: &[Verdict]| {
            let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
            format!("but should get {}", codes.join(" or "))
        };
        let unlike = |case: Option<&'a CaseResult>, verdicts| match case {
            Some(case) => (format!("{}, {}", verdict_on(case), wanted(verdicts)), Some(case)),
            None => {
                let weak = "the cases are too weak";
                (format!("passes every case{place}, {}: {weak}", wanted(verdicts)), None)
            }
        };
        let forbids =
            |verdicts: &[Verdict], verdict| !verdicts.is_empty() && !verdicts.contains(&verdict);
        let is_forbidden = |case: &&CaseResult| {
            case.verdict != Verdict::Skipped && forbids(&self.permitted, case.verdict)
        };
        if cases.is_empty() {
            return Some((format!("something is expected{place}, which names no case"), None));
        } else if forbids(&self.verdict, first_failure.map_or(Verdict::Accepted, |c| c.verdict)) {
            return Some(unlike(first_failure, &self.verdict));
        } else if let Some(case) = cases.iter().copied().find(is_forbidden) {
            return Some(unlike(Some(case), &self.permitted));
        } else if cases.iter().all(|case| forbids(&self.required, case.verdict)) {
            return Some(unlike(first_failure, &self.required));
        } else if let Some(text) = &self.message
            && !cases.iter().any(|case| case.message.contains(text))
        {
            let text = visible(text.as_bytes());
            return Some((format!("no case{place} has `{text}` in its message"), first_failure));
        }
        let (earned, most) = points(result, problem, &covers);
        let wanted = match self.score {
            Some([least, most]) if earned < least - SCORE_SLACK || earned > most + SCORE_SLACK => {
                let mut bounds = vec![decimal(least, 4), decimal(most, 4)];
                bounds.dedup();
                bounds.join(" to ")
            }
            _ if self.partial && (earned < SCORE_SLACK || earned > most - SCORE_SLACK) => {
                "some but not all".to_owned()
            }
            _ => return None,
        };
        let (earned, most) = (decimal(earned, 4), decimal(most, 4));
        Some((
            format!("earns {earned} of the {most} points{place}, but should earn {wanted}"),
            None,
        ))
    }
}

/// `WA on sample/1`.
pub fn verdict_on(case: &CaseResult) -> String {
    format!("{} on {}", case.verdict, visible(case.name.as_bytes()))
}

/// What some cases earn, and the most that they could. A skipped case earns nothing.
pub fn points(
    result: &SubmissionResult,
    problem: &ProblemInfo,
    covers: impl Fn(&str) -> bool,
) -> (f64, f64) {
    let mut whole = result.clone();
    for case in whole.cases.iter_mut().filter(|case| case.verdict == Verdict::Skipped) {
        case.verdict = Verdict::WrongAnswer;
    }
    score::score_submission(&mut whole, problem, None);
    let cases = whole.cases.iter().filter(|case| covers(&case.name));
    cases.fold((0.0, 0.0), |sum, case| (sum.0 + case.score.unwrap_or(0.0), sum.1 + case.max_score))
}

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

    /// Whether a faster machine would not save the run either. An idle one has a share below 1.
    pub fn is_far_too_slow(&self, case: &CaseResult) -> bool {
        // A run that was ended at the widest margin may be measured just below it.
        let near = 1.0..too_slow_margin(self.problem) * 0.99;
        case.verdict == Verdict::TimeLimit && !near.contains(&self.time_share(case))
    }

    /// Whether `case` must still be run, after these failures of earlier cases.
    pub fn need(&self, case: &Case, failures: &[&CaseResult]) -> bool {
        if failures.is_empty() {
            return true;
        } else if failures.iter().any(|failure| failure.verdict == Verdict::JudgeError) {
            return false;
        }
        let group = &self.problem.info.groups[case.group];
        let sinks_group = |failure: &&CaseResult| {
            failure.group == group.name && failure.credit.is_none_or(|credit| credit == 0.0)
        };
        let can_earn = group.scoring != Scoring::All || !failures.iter().any(sinks_group);
        self.rules.iter().any(|rule| {
            let covers = rule.scope();
            let own: Vec<_> = failures.iter().copied().filter(|case| covers(&case.name)).collect();
            rule.counts_points() && can_earn || covers(&case.name) && self.is_undecided(rule, &own)
        })
    }

    /// Whether more of a rule's cases can change what is said of its verdicts.
    fn is_undecided(&self, rule: &Expectation, failures: &[&CaseResult]) -> bool {
        let seen = |verdicts: &[Verdict]| failures.iter().any(|it| verdicts.contains(&it.verdict));
        let is_hopeless = failures.iter().any(|case| self.is_far_too_slow(case));
        let all_permitted = failures.iter().all(|case| rule.permitted.contains(&case.verdict));
        rule.message.is_some()
            || !rule.verdict.is_empty() && failures.is_empty()
            || !rule.required.is_empty() && !seen(&rule.required)
            // Each further case of a slow program would cost a whole time limit.
            || !is_hopeless && !rule.permitted.is_empty() && all_permitted
            || !is_hopeless && rule.must_be_too_slow() && seen(&[Verdict::TimeLimit])
    }
}

//! Whether one of a problem's own submissions does what is expected of it.

use globset::GlobBuilder;

use crate::judge::score;
use crate::model::{CaseResult, ProblemInfo, SubmissionResult, Verdict};
use crate::problem::{Expectation, names_for};

const SCORE_SLACK: f64 = 1e-6;

/// A way in which a result falls short of an expectation.
pub struct Breach<'a> {
    pub rule: &'a Expectation,
    pub kind: BreachKind<'a>,
    /// The case that shows the breach best. `None` if no one case does.
    pub case: Option<&'a CaseResult>,
}

pub enum BreachKind<'a> {
    /// The rule's `cases` name no case.
    NoCases,
    Verdict {
        wanted: &'a [Verdict],
    },
    /// The checker says this on no case.
    Message {
        wanted: &'a str,
    },
    /// The points are not from `least` to `most`.
    Score {
        points: Points,
        least: f64,
        most: f64,
    },
    /// The cases earn all of their points, or none.
    NotPartial {
        points: Points,
    },
}

/// What some cases earn, and the most that they could.
#[derive(Clone, Copy, Default)]
pub struct Points {
    pub earned: f64,
    pub full: f64,
}

impl Expectation {
    /// A function that tells, by a case's name, whether the expectation is about that case.
    pub fn scope(&self) -> impl Fn(&str) -> bool {
        let pattern = self.cases.as_deref().unwrap_or_default().trim_end_matches('/');
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let matcher = glob.ok().map(|glob| glob.compile_matcher());
        move |case| {
            names_for(case).into_iter().any(|name| {
                name == pattern || matcher.as_ref().is_some_and(|matcher| matcher.is_match(name))
            })
        }
    }

    /// Whether the time limit must leave room for the expectation's cases.
    pub fn must_be_in_time(&self) -> bool {
        !self.untimed && (excludes(&self.permitted, Verdict::TimeLimit) || self.must_pass())
    }

    pub fn must_pass(&self) -> bool {
        self.verdict == [Verdict::Accepted] || self.permitted == [Verdict::Accepted]
    }

    pub fn must_be_too_slow(&self) -> bool {
        !self.untimed
            && (self.verdict == [Verdict::TimeLimit] || self.required == [Verdict::TimeLimit])
    }

    pub fn counts_points(&self) -> bool {
        self.partial || self.score.is_some()
    }

    /// The first way in which `result` falls short, if there is any.
    pub fn breach<'a>(
        &'a self,
        result: &'a SubmissionResult,
        problem: &ProblemInfo,
    ) -> Option<Breach<'a>> {
        let breach = |kind, case| Some(Breach { rule: self, kind, case });
        let covers = self.scope();
        let cases: Vec<_> = result.cases.iter().filter(|case| covers(&case.name)).collect();
        if cases.is_empty() {
            return breach(BreachKind::NoCases, None);
        }

        let first_failure = cases.iter().copied().find(|case| case.verdict.is_failure());
        let overall = first_failure.map_or(Verdict::Accepted, |case| case.verdict);
        if excludes(&self.verdict, overall) {
            return breach(BreachKind::Verdict { wanted: &self.verdict }, first_failure);
        }
        let mut judged = cases.iter().copied().filter(|case| case.verdict != Verdict::Skipped);
        if let Some(case) = judged.find(|case| excludes(&self.permitted, case.verdict)) {
            return breach(BreachKind::Verdict { wanted: &self.permitted }, Some(case));
        }
        if cases.iter().all(|case| excludes(&self.required, case.verdict)) {
            return breach(BreachKind::Verdict { wanted: &self.required }, first_failure);
        }
        let mut checkers_words = cases.iter().filter_map(|case| case.checker_message.as_ref());
        if let Some(wanted) = &self.message
            && !checkers_words.any(|words| words.contains(wanted))
        {
            return breach(BreachKind::Message { wanted }, first_failure);
        }

        let points = points(result, problem, &covers);
        if let Some([least, most]) = self.score
            && (points.earned < least - SCORE_SLACK || points.earned > most + SCORE_SLACK)
        {
            return breach(BreachKind::Score { points, least, most }, None);
        }
        let is_all_or_nothing =
            points.earned < SCORE_SLACK || points.earned > points.full - SCORE_SLACK;
        if self.partial && is_all_or_nothing {
            return breach(BreachKind::NotPartial { points }, None);
        }
        None
    }
}

/// An empty list sets no condition, so it excludes nothing.
fn excludes(verdicts: &[Verdict], verdict: Verdict) -> bool {
    !verdicts.is_empty() && !verdicts.contains(&verdict)
}

/// The points of the cases whose names `covers` accepts. A skipped case earns nothing.
pub fn points(
    result: &SubmissionResult,
    problem: &ProblemInfo,
    covers: impl Fn(&str) -> bool,
) -> Points {
    let mut whole = result.clone();
    for case in whole.cases.iter_mut().filter(|case| case.verdict == Verdict::Skipped) {
        case.verdict = Verdict::WrongAnswer;
    }
    score::score_submission(&mut whole, problem, None);

    let mut points = Points::default();
    for case in whole.cases.iter().filter(|case| covers(&case.name)) {
        points.earned += case.score.unwrap_or(0.0);
        points.full += case.max_score;
    }
    points
}

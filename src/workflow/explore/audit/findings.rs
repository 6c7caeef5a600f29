//! The inputs that stop some programs, and the choice of the few that stop the most.
//!
//! An input counts by how likely the statement is to allow it. So one that is like the cases beats
//! an odd one that stops the same programs, and is worth proposing beside it. Each doubtful way to
//! be unlike the cases is proposed once, since the teacher's word on one input settles them all.

use super::panel::Members;
use crate::model::{CaseResult, Unlike, plausibility};
use crate::problem::Case;
use crate::workflow::explore::variety::given_bytes;

/// No more are kept, so that memory does not grow with the time searched.
const MOST_FINDINGS: usize = 200;
/// A second input for a program is worth proposing if it is so much likelier to be allowed.
const CLEARLY_LIKELIER: f64 = 0.25;

pub struct Finding {
    /// With the reference's answers.
    pub case: Case,
    pub unlike: Vec<Unlike>,
    pub stops: Members,
    /// The input is a generator's, and no validator can vouch for an edit of it.
    pub must_stay_whole: bool,
    /// Each program's result under the problem's own limits. Empty until the finding is settled.
    pub results: Vec<CaseResult>,
}

#[derive(Default)]
pub struct Findings(Vec<Finding>);

impl Finding {
    pub fn is_settled(&self) -> bool {
        !self.results.is_empty()
    }

    fn plausibility(&self) -> f64 {
        plausibility(&self.unlike)
    }

    fn shares_doubt_with(&self, other: &Self) -> bool {
        self.unlike.iter().any(|own| own.oddity.is_doubtful() && other.unlike.contains(own))
    }

    /// Whether `other` would never be chosen beside this one.
    fn outdoes(&self, other: &Self) -> bool {
        if !self.stops.is_superset(&other.stops) || self.plausibility() < other.plausibility() {
            return false;
        }
        if other.is_settled() && !self.is_settled() {
            return false;
        }
        self.is_settled()
            || self.stops.len() > other.stops.len()
            || self.plausibility() > other.plausibility()
            || given_bytes(&self.case) <= given_bytes(&other.case)
    }

    /// How many more programs it is expected to stop for good than the `others` do.
    fn gain_over(&self, others: &[&Self]) -> f64 {
        if others.iter().any(|other| self.shares_doubt_with(other)) {
            return 0.0;
        }
        let own = self.plausibility();
        let gain_for = |member: &usize| {
            let stopping = others.iter().filter(|other| other.stops.contains(member));
            match stopping.map(|other| other.plausibility()).reduce(f64::max) {
                None => own,
                Some(best) if own >= best + CLEARLY_LIKELIER => own - best,
                Some(_) => 0.0,
            }
        };
        self.stops.iter().map(gain_for).sum()
    }
}

impl Findings {
    pub fn would_keep(&self, finding: &Finding) -> bool {
        !finding.stops.is_empty() && !self.0.iter().any(|kept| kept.outdoes(finding))
    }

    pub fn add(&mut self, finding: Finding) {
        if !self.would_keep(&finding) {
            return;
        }
        self.0.retain(|kept| !finding.outdoes(kept));
        self.0.push(finding);
        if self.0.len() > MOST_FINDINGS {
            let chosen = self.choose(MOST_FINDINGS / 2);
            let spare = (0..self.0.len()).filter(|index| !chosen.contains(index));
            let worth = |index: &usize| self.0[*index].gain_over(&[]);
            let weakest = spare.min_by(|one, other| worth(one).total_cmp(&worth(other)));
            self.0.remove(weakest.expect("half of them are spare"));
        }
    }

    pub fn all(&self) -> &[Finding] {
        &self.0
    }

    pub fn remove(&mut self, index: usize) -> Finding {
        self.0.remove(index)
    }

    pub fn take_where(&mut self, is_taken: impl Fn(&Finding) -> bool) -> Vec<Finding> {
        self.0.extract_if(.., |finding| is_taken(finding)).collect()
    }

    /// Whether further programs would be stopped, once the best `most` findings are cases.
    pub fn has_more_than(&self, most: usize) -> bool {
        let chosen: Vec<_> = self.choose(most).into_iter().map(|index| &self.0[index]).collect();
        let stopped: Members = chosen.iter().flat_map(|finding| &finding.stops).copied().collect();
        self.0.iter().any(|finding| !finding.stops.is_subset(&stopped))
    }

    /// Every program that some finding stops.
    pub fn stopped(&self) -> Members {
        self.0.iter().flat_map(|finding| &finding.stops).copied().collect()
    }

    /// The indices of at most `most` findings that together stop the most, the best first.
    pub fn choose(&self, most: usize) -> Vec<usize> {
        let mut chosen: Vec<usize> = Vec::new();
        while chosen.len() < most
            && let Some(best) = self.best_beside(&chosen)
        {
            chosen.push(best);
            // A later choice may leave an earlier one with nothing to add.
            if let Some(position) = (0..chosen.len()).find(|&at| self.is_spare(at, &chosen)) {
                chosen.remove(position);
            }
        }
        chosen
    }

    fn best_beside(&self, chosen: &[usize]) -> Option<usize> {
        let others: Vec<&Finding> = chosen.iter().map(|&index| &self.0[index]).collect();
        let gains = self.0.iter().map(|finding| finding.gain_over(&others)).enumerate();
        let rank = |index: usize| (!self.0[index].is_settled(), given_bytes(&self.0[index].case));
        let best = gains.filter(|&(_, gain)| gain > 0.0).min_by(|one, other| {
            other.1.total_cmp(&one.1).then_with(|| rank(one.0).cmp(&rank(other.0)))
        });
        best.map(|(index, _)| index)
    }

    /// Whether, for each program that the chosen finding `at` stops, another is as plausible.
    fn is_spare(&self, at: usize, chosen: &[usize]) -> bool {
        let own = &self.0[chosen[at]];
        let others =
            chosen.iter().filter(|&&index| index != chosen[at]).map(|&index| &self.0[index]);
        let rivals: Vec<_> =
            others.filter(|other| other.plausibility() >= own.plausibility()).collect();
        own.stops.iter().all(|member| rivals.iter().any(|rival| rival.stops.contains(member)))
    }

    /// The chosen findings, the best first.
    pub fn into_chosen(self, most: usize) -> Vec<Finding> {
        let chosen = self.choose(most);
        let mut all: Vec<Option<Finding>> = self.0.into_iter().map(Some).collect();
        chosen.into_iter().filter_map(|index| all[index].take()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Oddity;
    use crate::problem::Data;

    fn finding(input: &str, stops: &[usize], oddities: &[Oddity]) -> Finding {
        Finding {
            case: Case::new(input.to_owned(), Some(Data::Bytes(input.into())), None),
            unlike: oddities.iter().map(|&oddity| Unlike { oddity, area: None }).collect(),
            stops: stops.iter().copied().collect(),
            must_stay_whole: false,
            results: Vec::new(),
        }
    }

    fn chosen(all: impl IntoIterator<Item = Finding>) -> Vec<String> {
        let mut findings = Findings::default();
        all.into_iter().for_each(|finding| findings.add(finding));
        findings.into_chosen(5).into_iter().map(|finding| finding.case.name).collect()
    }

    #[test]
    fn the_fewest_and_shortest_inputs_are_chosen() {
        let all = [
            finding("middle", &[1, 2, 4, 5], &[]),
            finding("left and long", &[0, 1, 2], &[]),
            finding("left", &[0, 1, 2], &[]),
            finding("right", &[3, 4, 5], &[]),
        ];
        assert_eq!(chosen(all), ["left", "right"]);
    }

    #[test]
    fn an_odd_input_does_not_hide_one_that_is_like_the_cases() {
        let odd = finding("odd", &[0, 1, 2, 3, 4, 5], &[Oddity::NotInOrder]);
        assert_eq!(chosen([odd, finding("plain", &[0], &[])]), ["odd", "plain"]);
        let tie = finding("tie", &[0, 1], &[Oddity::EqualNumbers]);
        assert_eq!(chosen([tie, finding("plain", &[0, 1], &[])]), ["plain"]);
    }

    #[test]
    fn the_teacher_is_asked_once_about_each_doubtful_kind_of_input() {
        let pair = |oddity| [finding("a", &[0, 1], &[oddity]), finding("b", &[2], &[oddity])];
        assert_eq!(chosen(pair(Oddity::Negative)), ["a"]);
        assert_eq!(chosen(pair(Oddity::Larger)), ["a", "b"]);
    }

    #[test]
    fn only_so_many_are_kept() {
        let mut findings = Findings::default();
        for member in 0..MOST_FINDINGS + 3 {
            findings.add(finding("a", &[member], &[]));
        }
        assert_eq!(findings.all().len(), MOST_FINDINGS);
    }
}

//! Shrinks the best findings, and judges every program on them under the problem's own limits.

use super::findings::{Finding, Findings};
use super::referee::Answer;
use super::search::Search;
use super::signs::Signs;
use crate::problem::Case;
use crate::run::Worker;
use crate::workflow::explore::shrink::{Candidates, OracleAnswer};
use crate::workflow::explore::variety::{Part, given_bytes};

/// A part of an input is shrunk by at most so many candidates. A count, unlike a time, gives the
/// same result on any machine.
const MOST_CANDIDATES: usize = 300;
/// An input is shrunk for a few of the programs that it stops: the *witnesses*. If another program
/// then passes, it becomes one too. After so many, the input stays as it is, unless it is too long
/// to read.
const MOST_WITNESSES: usize = 4;
/// An input of more bytes is shrunk even at the cost of some of the programs that it stops.
const LONGEST_READABLE: usize = 120;
/// So many findings are settled for each proposal, at most.
const ATTEMPTS_FOR_EACH: usize = 3;

pub struct Settled {
    /// The best first.
    pub findings: Vec<Finding>,
    /// Findings that would stop further programs are left over.
    pub has_more: bool,
}

pub fn best(search: &Search, signs: &Signs, mut findings: Findings, most: usize) -> Settled {
    let first_unsettled = |findings: &Findings| {
        findings.choose(most).into_iter().find(|&index| !findings.all()[index].is_settled())
    };
    for attempt in 1..=most * ATTEMPTS_FOR_EACH {
        let Some(index) = first_unsettled(&findings) else { break };
        (search.status)(format!("shrinking: input {attempt}"));
        let settled = settle(search, signs, findings.remove(index));
        findings.add(settled);
    }
    // Where attempts ran out, what is left may stop programs only under the search's short limit.
    let is_complete = first_unsettled(&findings).is_none();
    let has_more = findings.has_more_than(most);
    findings.take_where(|finding| !finding.is_settled());
    let findings = findings.into_chosen(most);
    Settled { has_more: has_more && (is_complete || findings.len() == most), findings }
}

/// The best of the findings that are held back, if it stops a program that none of the `proposed` does.
pub fn best_held_back(
    search: &Search,
    signs: &Signs,
    mut held_back: Findings,
    proposed: &[Finding],
) -> Option<Finding> {
    let adds_nothing = |finding: &Finding| {
        finding.stops.iter().all(|member| proposed.iter().any(|one| one.stops.contains(member)))
    };
    held_back.take_where(adds_nothing);
    let settled = settle(search, signs, held_back.into_chosen(1).pop()?);
    (!adds_nothing(&settled)).then_some(settled)
}

fn settle(search: &Search, signs: &Signs, mut finding: Finding) -> Finding {
    if !finding.must_stay_whole
        && let Some(smaller) = shrunk_for_all(search, signs, &finding)
    {
        finding.unlike = search.unlike(&smaller);
        finding.case = smaller;
    }
    finding.results = search.panel.results(&search.referee.tools, &finding.case);
    let members = 0..finding.results.len();
    finding.stops =
        members.filter(|&member| finding.results[member].verdict.is_failure()).collect();
    finding
}

/// A smaller case that stops all the programs that the finding does, or at least its witnesses.
fn shrunk_for_all(search: &Search, signs: &Signs, finding: &Finding) -> Option<Case> {
    let stops: Vec<usize> = finding.stops.iter().copied().collect();
    let mut witnesses = vec![*stops.first()?];
    loop {
        let mut shrinking =
            Shrinking { search, signs, finding, witnesses: &witnesses, best: finding.case.clone() };
        Part::ALL.into_iter().for_each(|part| shrinking.run(part));
        let smaller = shrinking.best;
        let passes =
            |worker: &mut Worker, &member: &usize| !is_stopped(search, worker, member, &smaller);
        let passed = search.panel.runner.map_until(stops.iter(), passes, |&has_passed| has_passed);
        if passed.last() != Some(&true) {
            return Some(smaller);
        }
        if witnesses.len() == MOST_WITNESSES {
            return (given_bytes(&finding.case) > LONGEST_READABLE).then_some(smaller);
        }
        witnesses.insert(0, stops[passed.len() - 1]);
    }
}

fn is_stopped(search: &Search, worker: &mut Worker, member: usize, case: &Case) -> bool {
    search.panel.judge(worker, member, &search.referee.hurried, case).verdict.is_failure()
}

struct Shrinking<'a> {
    search: &'a Search<'a>,
    signs: &'a Signs<'a>,
    finding: &'a Finding,
    witnesses: &'a [usize],
    best: Case,
}

impl Shrinking<'_> {
    fn run(&mut self, part: Part) {
        let mut left = MOST_CANDIDATES;
        let start = self.best.clone();
        self.search
            .variety
            .shrink(&start, part, |candidates| self.choose(part, candidates, &mut left));
    }

    fn choose(&mut self, part: Part, candidates: Candidates, left: &mut usize) -> OracleAnswer {
        let mut tried = self.search.panel.runner.map_until(
            candidates.take(*left),
            |worker, text| self.if_as_good(worker, part.replaced(&self.best, text)),
            Option::is_some,
        );
        *left -= tried.len();
        match tried.pop().flatten() {
            Some(case) => {
                self.best = case;
                OracleAnswer::Accepted { index: tried.len(), input: part.of(&self.best) }
            }
            None if *left == 0 || self.search.panel.runner.is_interrupted() => OracleAnswer::Stop,
            None => OracleAnswer::NoneAccepted,
        }
    }

    /// The candidate with its answers, if it is sound and stops the witnesses.
    fn if_as_good(&self, worker: &mut Worker, candidate: Case) -> Option<Case> {
        let search = self.search;
        if given_bytes(&candidate) > given_bytes(&self.best) || search.rejected.is_like(&candidate)
        {
            return None;
        }
        let Ok(Answer::Given(case)) = search.answer(worker, &candidate) else { return None };
        let unlike = search.unlike(&case);
        let is_held_back = self.signs.are_unexpected(&self.finding.case, &self.finding.unlike);
        let is_as_good = unlike.iter().all(|one| self.finding.unlike.contains(one))
            && self.signs.are_unexpected(&case, &unlike) == is_held_back
            && self.witnesses.iter().all(|&member| is_stopped(search, worker, member, &case))
            && search.referee.confirm(worker, &case).is_ok();
        is_as_good.then_some(*case)
    }
}

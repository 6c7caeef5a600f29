//! Shrinks the best findings, and judges every program on them under the problem's own limits.

use super::findings::{Finding, Findings};
use super::panel::Members;
use super::referee::Answer;
use super::search::Search;
use crate::problem::Case;
use crate::run::Worker;
use crate::workflow::explore::shrink::{Candidates, OracleAnswer};
use crate::workflow::explore::variety::{Part, size};

/// A part of an input is shrunk by at most so many candidates. A count, unlike a time, gives the
/// same result on any machine.
const MOST_CANDIDATES: usize = 300;
/// An input is shrunk for a few of the programs that it stops: the *witnesses*. If another program
/// then passes, it becomes one too. After so many, the input stays as it is.
const MOST_WITNESSES: usize = 4;
/// So many findings are settled for each proposal, at most.
const ATTEMPTS_FOR_EACH: usize = 3;

pub struct Settled {
    /// The best first.
    pub findings: Vec<Finding>,
    /// Findings that would stop further programs are left over.
    pub has_more: bool,
}

pub fn best(search: &Search, mut findings: Findings, most: usize) -> Settled {
    for attempt in 1..=most * ATTEMPTS_FOR_EACH {
        let mut chosen = findings.choose(most).into_iter();
        let Some(index) = chosen.find(|&index| !findings.all()[index].is_settled()) else { break };
        (search.status)(format!("shrinking: input {attempt}"));
        let settled = settle(search, findings.remove(index));
        findings.add(settled);
    }
    let all_stopped = findings.stopped();
    findings.keep_settled();
    let findings = findings.into_chosen(most);
    let stopped: Members = findings.iter().flat_map(|finding| &finding.stops).copied().collect();
    Settled { has_more: findings.len() == most && !all_stopped.is_subset(&stopped), findings }
}

fn settle(search: &Search, mut finding: Finding) -> Finding {
    if !finding.must_stay_whole
        && let Some(smaller) = shrunk_for_all(search, &finding)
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

/// A smaller case that stops all the programs that the finding does.
fn shrunk_for_all(search: &Search, finding: &Finding) -> Option<Case> {
    let stops: Vec<usize> = finding.stops.iter().copied().collect();
    let mut witnesses = vec![*stops.first()?];
    while witnesses.len() <= MOST_WITNESSES {
        let mut shrinking =
            Shrinking { search, finding, witnesses: &witnesses, best: finding.case.clone() };
        Part::ALL.into_iter().for_each(|part| shrinking.run(part));
        let smaller = shrinking.best;
        let passes =
            |worker: &mut Worker, &member: &usize| !is_stopped(search, worker, member, &smaller);
        let passed = search.panel.runner.map_until(stops.iter(), passes, |&has_passed| has_passed);
        if passed.last() != Some(&true) {
            return Some(smaller);
        }
        witnesses.insert(0, stops[passed.len() - 1]);
    }
    None
}

fn is_stopped(search: &Search, worker: &mut Worker, member: usize, case: &Case) -> bool {
    search.panel.judge(worker, member, &search.referee.hurried, case).verdict.is_failure()
}

struct Shrinking<'a> {
    search: &'a Search<'a>,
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
        if size(&candidate) > size(&self.best) || search.rejected.is_like(&candidate) {
            return None;
        }
        let Ok(Answer::Given(case)) = search.answer(worker, &candidate) else { return None };
        let is_as_good = search.unlike(&case).iter().all(|one| self.finding.unlike.contains(one))
            && self.witnesses.iter().all(|&member| is_stopped(search, worker, member, &case))
            && search.referee.confirm(worker, &case).is_ok();
        is_as_good.then_some(*case)
    }
}

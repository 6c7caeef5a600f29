//! Makes a report of settled findings: a proposal for each, and a result for each program.

use std::cmp::Reverse;

use super::entrants::{Entrant, Origin};
use super::findings::Finding;
use super::folder::AuditFolder;
use crate::model::{
    Audit, CaseResult, DiffSide, HeldBack, Proposal, ProposalOutcome, Report, SubmissionResult,
    Verdict,
};
use crate::problem::{Data, Problem};
use crate::run::Runner;
use crate::support::groups::grouped;
use crate::support::text::display_path;
use crate::workflow::explore::answers::in_memory;

/// Fewer programs than this are no majority to doubt the reference by.
const FEWEST_VOTERS: usize = 3;

/// `audit` has all but its proposals.
pub fn report(
    runner: &Runner,
    problem: &Problem,
    programs: &[Entrant],
    findings: &[Finding],
    folder: &AuditFolder,
    mut audit: Audit,
) -> Report {
    for (index, finding) in findings.iter().enumerate() {
        let file = display_path(&folder.input_path(index));
        audit.proposals.push(proposal(problem, programs, finding, file));
    }
    let mut results = Vec::new();
    for (member, program) in programs.iter().enumerate() {
        let mut cases = Vec::new();
        for (finding, proposal) in findings.iter().zip(&audit.proposals) {
            let result = finding.results[member].clone();
            cases.push(CaseResult {
                name: proposal.file.clone(),
                public: false,
                hint: None,
                ..result
            });
        }
        results.push(result_of(problem, program, cases));
    }
    Report {
        problems: vec![problem.info.clone()],
        audit: Some(audit),
        ..Report::new(runner.isolation(), results)
    }
}

pub fn held_back(programs: &[Entrant], finding: &Finding) -> HeldBack {
    HeldBack {
        input: String::from_utf8_lossy(in_memory(finding.case.input())).into_owned(),
        args: finding.case.given.args.clone(),
        unlike: finding.unlike.iter().map(ToString::to_string).collect(),
        stops: finding.stops.iter().map(|&member| programs[member].id().to_owned()).collect(),
    }
}

fn result_of(problem: &Problem, program: &Entrant, cases: Vec<CaseResult>) -> SubmissionResult {
    let mut result = program.entry(problem).blank_result();
    let failure = cases.iter().map(|case| case.verdict).find(|verdict| verdict.is_failure());
    result.verdict = failure.unwrap_or(Verdict::Accepted);
    result.cases = cases;
    if let Origin::Student { id, name } = &program.origin {
        result.student = Some(id.clone());
        result.name = Some(name.clone());
        // The file may lie where an archive was unpacked.
        result.file = None;
    }
    result
}

fn proposal(problem: &Problem, programs: &[Entrant], finding: &Finding, file: String) -> Proposal {
    let text = |data: &Data| String::from_utf8_lossy(in_memory(data)).into_owned();
    let outcomes = outcomes(programs, finding);
    let students =
        programs.iter().filter(|program| matches!(program.origin, Origin::Student { .. }));
    let voters = students.count();
    let is_majority = |outcome: &ProposalOutcome| {
        outcome.verdict == Verdict::WrongAnswer && outcome.programs.len() * 2 > voters
    };
    Proposal {
        file,
        input: text(finding.case.input()),
        args: finding.case.given.args.clone(),
        answer: text(finding.case.answer()),
        validated: !problem.authoring.validators.is_empty(),
        unlike: finding.unlike.iter().map(ToString::to_string).collect(),
        stops: finding.stops.iter().map(|&member| programs[member].id().to_owned()).collect(),
        doubts_reference: voters >= FEWEST_VOTERS && outcomes.first().is_some_and(is_majority),
        outcomes,
    }
}

fn outcomes(programs: &[Entrant], finding: &Finding) -> Vec<ProposalOutcome> {
    let alike = grouped(finding.stops.iter().map(|&member| {
        let result = &finding.results[member];
        ((result.verdict, result.output_digest.as_deref()), member)
    }));
    let mut outcomes = Vec::new();
    for members in alike.into_values() {
        let result = &finding.results[members[0]];
        outcomes.push(ProposalOutcome {
            verdict: result.verdict,
            output: (result.verdict == Verdict::WrongAnswer).then(|| printed(result)),
            message: result.message.lines().next().unwrap_or_default().to_owned(),
            programs: members.iter().map(|&member| programs[member].id().to_owned()).collect(),
        });
    }
    outcomes.sort_by_key(|outcome| Reverse(outcome.programs.len()));
    outcomes
}

/// As much of a program's output as its result shows.
fn printed(result: &CaseResult) -> String {
    let Some(detail) = &result.detail else { return String::new() };
    let Some(diff) = &detail.diff else {
        return detail.output.as_ref().map(|output| output.text.clone()).unwrap_or_default();
    };
    let own_lines = diff.lines.iter().filter(|line| line.side != DiffSide::Expected);
    let texts: Vec<String> =
        own_lines.map(|line| line.spans.iter().map(|span| span.text.as_str()).collect()).collect();
    texts.join("\n")
}

//! The sentences about an audit that the terminal and the page share.

use crate::model::{Audit, HeldBack, ProposalOutcome, Report, Verdict};
use crate::support::text::shell_words;
use crate::support::units::plural;

pub const REFERENCE_IN_DOUBT: &str =
    "most of the class agrees on another output, so the reference may be the wrong one";
pub const REFERENCE_FAILS: &str =
    "The reference fails on an input that may well be valid, so that is no proposal:";
pub const IF_ALLOWED: &str = "If the statement allows it, write it into a file and --add that.";

/// `30 of 41 programs pass the 3 cases · 412 new inputs tried`.
pub fn tally(report: &Report, audit: &Audit) -> String {
    let cases = report.problems.first().map_or(0, |problem| problem.case_count);
    format!(
        "{} of {} {} the {} · {} tried",
        report.results.len(),
        plural(audit.programs, if audit.of_mutants { "mutant" } else { "program" }),
        if report.results.len() == 1 { "passes" } else { "pass" },
        if cases == 1 { "case".to_owned() } else { plural(cases, "case") },
        plural(audit.inputs_tried, "new input"),
    )
}

pub fn conclusion(report: &Report, audit: &Audit) -> String {
    let passing = report.results.len();
    let stopped = audit.stopped();
    if passing == 0 && audit.of_mutants {
        return "The cases stop every mutant of the reference.".to_owned();
    }
    if passing == 0 {
        return "No program passes the cases, so there is nothing to audit.".to_owned();
    }
    if audit.inputs_tried == 0 {
        return "No variation of the cases is valid, and answered by the reference.".to_owned();
    }
    if stopped == 0 && audit.held_back.is_some() {
        return "No input that is likely to be valid tells any of those from the reference.".into();
    }
    if stopped == 0 {
        return "No new input tells any of those from the reference.".to_owned();
    }
    let cases = plural(audit.proposals.len(), "new case");
    let (fail, them) = if stopped == 1 { ("fails", "it") } else { ("fail", "them all") };
    if audit.has_more {
        return format!(
            "More than {stopped} of those {passing} fail on other inputs. {cases} would stop \
             {stopped}, and another audit would then find the rest:"
        );
    }
    format!("{stopped} of those {passing} {fail} on other inputs. {cases} would stop {them}:")
}

/// What to do next, and the command for it. `None` if no proposal can be recommended.
pub fn next_step(audit: &Audit) -> Option<(&'static str, String)> {
    let sound = audit.proposals.iter().filter(|proposal| !proposal.doubts_reference);
    let files: Vec<&str> = sound.map(|proposal| proposal.file.as_str()).collect();
    let first = audit.proposals.first()?;
    let advice = if files.is_empty() {
        "Check the reference's answer against the statement. If it is right:"
    } else if first.validated {
        "The validator accepts each input. To make cases of them:"
    } else {
        "There is no validator, so check that the statement allows each input. Then:"
    };
    let files = if files.is_empty() { vec![first.file.as_str()] } else { files };
    let words = audit.command.iter().map(String::as_str).chain(["--add"]).chain(files);
    Some((advice, shell_words(words)))
}

pub fn unlike(ways: &[String]) -> Option<String> {
    if ways.is_empty() {
        return None;
    }
    Some(format!("unlike your cases: {}", ways.join("; ")))
}

pub fn held_back(held: &HeldBack) -> String {
    format!(
        "This input would stop {}, but is no proposal, as the reference does not seem to expect it:",
        held.stops.len()
    )
}

/// `2 crash`, or for a wrong answer `6 print`, which the output is to follow.
pub fn what_they_do(outcome: &ProposalOutcome, audit: &Audit) -> String {
    let count = outcome.programs.len();
    let (of_one, of_many) = match outcome.verdict {
        Verdict::WrongAnswer if audit.is_of_function => ("returns", "return"),
        Verdict::WrongAnswer => ("prints", "print"),
        Verdict::TimeLimit => ("takes too long", "take too long"),
        Verdict::MemoryLimit => ("takes too much memory", "take too much memory"),
        Verdict::OutputLimit => ("prints too much", "print too much"),
        _ => ("crashes", "crash"),
    };
    format!("{count} {}", if count == 1 { of_one } else { of_many })
}

/// A student's name, if the download gave one, for the id by which a proposal knows a program.
pub fn program_name<'a>(report: &'a Report, id: &'a str) -> &'a str {
    let result = report.results.iter().find(|result| result.student.as_deref() == Some(id));
    match result.and_then(|result| result.name.as_deref()) {
        Some(name) if !name.is_empty() => name,
        _ => id,
    }
}

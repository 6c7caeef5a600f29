//! The page of a run without a class: a baseline's changes, `verify`'s findings, and each program.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::page::{PLAIN, caveats, footer, subject};
use super::submission;
use super::widgets::{badge, lines, note, out_of, text, tile, title, verbatim};
use crate::judge::diagnose::flags;
use crate::model::{Changes, Finding, ProblemInfo, Report, Status, SubmissionResult, Verdict};

pub fn page(report: &Report) -> String {
    let kind = if report.findings.is_empty() { "Test report" } else { "Verification" };
    let heading = subject(report);
    let mut problems: Vec<_> = report.problems.iter().collect();
    problems.sort_by_cached_key(|problem| {
        Reverse(findings_of(report, problem).map(|found| found.status.max(Status::Skipped)).max())
    });
    let body = html! {
        div.sheet {
            header.top {
                div { p.kind { (kind) } h1 { (heading) } }
                dl.tiles { (tiles(report)) }
            }
            main {
                (caveats(report))
                @if let Some(changes) = &report.baseline { (baseline(changes)) }
                @for problem in problems { (findings(report, problem)) }
                (programs(report))
            }
            (footer(report))
        }
    };
    PLAIN.around(&format!("{heading} · {kind}"), body)
}

fn tiles(report: &Report) -> Markup {
    let share = |count: usize, all: usize| out_of(Some(count as f64), all as f64);
    let found = |status| report.count_findings(status);
    let results = &report.results;
    let accepted = results.iter().filter(|result| result.passes()).count();
    let passed = results.iter().map(|result| result.count(Verdict::Accepted)).sum();
    html! {
        @if report.findings.is_empty() {
            @if results.len() > 1 { (tile("Accepted", share(accepted, results.len()))) }
            @if !report.without_cases.is_empty() {
                (tile("Skipped without cases", html! { b { (report.without_cases.len()) } }))
            }
            (tile("Cases passed", share(passed, results.iter().map(|result| result.cases.len()).sum())))
        } @else {
            @let made = report.findings.len() - found(Status::Skipped);
            (tile("Checks passed", share(found(Status::Passed), made)))
            @for (label, status) in [
                ("Warnings", Status::Warning),
                ("Faults", Status::Fault),
                ("Judge errors", Status::JudgeError),
            ] {
                @if found(status) > 0 { (tile(label, html! { b { (found(status)) } })) }
            }
        }
    }
}

fn problem_title(problem: &ProblemInfo) -> String {
    title(problem) + problem.origin()
}

/// Judge errors come first, then the other programs that need reading, and the rest are folded.
fn programs(report: &Report) -> Markup {
    let (mut open, folded): (Vec<_>, Vec<_>) =
        report.results.iter().partition(|result| needs_reading(report, result));
    open.sort_by_key(|result| (result.verdict != Verdict::JudgeError, result.passes()));
    html! {
        @for result in open { section.card { (program(report, result)) } }
        @if !folded.is_empty() {
            section.card {
                h2 { @if report.findings.is_empty() { "Accepted" } @else { "Programs" } }
                ul.cases { @for result in folded { li { (folded_program(report, result)) } } }
            }
        }
    }
}

fn needs_reading(report: &Report, result: &SubmissionResult) -> bool {
    // Beside the findings, which say what matters, the runs are only for looking up.
    if !report.findings.is_empty() {
        return false;
    }
    report.results.len() == 1
        || result.verdict != Verdict::Accepted
        || !flags::of_result(result).is_empty()
}

fn program(report: &Report, result: &SubmissionResult) -> Markup {
    let problem = report.problem(&result.problem);
    html! {
        (submission::heading(&problem.map_or(text(&result.problem), problem_title), result, None))
        @for doubt in flags::of_result(result) { p.notice { "Hint: " (note(&doubt.to_string())) } }
        (submission::body(result, problem))
    }
}

fn folded_program(report: &Report, result: &SubmissionResult) -> Markup {
    html! {
        details {
            summary.case {
                (badge(result.verdict)) " "
                span.name {
                    @if report.problems.len() > 1 { (text(&result.problem)) " · " }
                    (text(&result.submission)) " "
                    @if let Some(total) = result.total() { i.tag { "objective " (total.to_string()) } " " }
                }
                (out_of(result.score, result.max_score))
            }
            div.card { (program(report, result)) }
        }
    }
}

fn baseline(changes: &Changes) -> Markup {
    html! {
        section.card {
            h2 { "Against " code { (text(&changes.file)) } }
            p.notice[changes.is_worse()] { (changes.summary()) }
            ul.listing {
                @for change in &changes.changes {
                    li {
                        span.badge.WA[change.worse] { (change.kind.label()) }
                        div {
                            b { (text(&change.problem)) } " · " (text(&change.submission))
                            @if let Some(case) = &change.case { " · " code { (text(case)) } }
                            p.faint { (lines(&change.message)) }
                        }
                        @if let Some(verdict) = change.after { (badge(verdict)) }
                    }
                }
            }
        }
    }
}

fn findings_of<'a>(report: &'a Report, problem: &ProblemInfo) -> impl Iterator<Item = &'a Finding> {
    report.findings.iter().filter(|found| found.problem == problem.id)
}

/// What went wrong comes first.
fn findings(report: &Report, problem: &ProblemInfo) -> Markup {
    let mut own: Vec<_> = findings_of(report, problem).collect();
    own.sort_by_key(|found| Reverse(found.status.max(Status::Skipped)));
    html! {
        @if !own.is_empty() {
            section.card {
                h2 { (problem_title(problem)) }
                ul.listing { @for found in own { (finding(found)) } }
            }
        }
    }
}

fn finding(finding: &Finding) -> Markup {
    let coloured_as = match finding.status {
        Status::Passed => Verdict::Accepted,
        Status::Skipped => Verdict::Skipped,
        Status::Warning => Verdict::Unclear,
        Status::Fault => Verdict::WrongAnswer,
        Status::JudgeError => Verdict::JudgeError,
    };
    let (summary, rest) = finding.parts();
    html! {
        li {
            span.badge.(coloured_as) { (finding.status.label()) }
            div {
                b { (text(&finding.subject)) }
                p.faint { (note(summary)) }
                @if !rest.is_empty() { figure { (verbatim(rest)) } }
            }
        }
    }
}

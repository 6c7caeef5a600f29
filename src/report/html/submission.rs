//! One program on one problem. It shows all that the result holds, whoever is to read it.

use maud::{Markup, html};

use super::widgets::{badge, out_of, prose, strip, text, verbatim};
use super::{evidence, groups};
use crate::model::{
    CaseResult, Mark, ProblemInfo, Report, SourceText, Student, SubmissionResult, Verdict,
};
use crate::support::units::{ByteSize, decimal, display_ms, plural};

/// How many failures are unfolded at first.
const OPEN_FAILURES: usize = 3;

/// The verdict and the points: those of the `mark`, if there is one.
pub fn heading(title: &str, result: &SubmissionResult, mark: Option<&Mark>) -> Markup {
    html! {
        header.outcome {
            h2 { (title) }
            (out_of(mark.map_or(result.score, |mark| mark.points), result.max_score))
            p {
                (badge(result.verdict)) " " (result.verdict.meaning())
                @if result.has_run() {
                    " · " (result.count(Verdict::Accepted)) " of "
                    (plural(result.cases.len(), "case")) " passed"
                }
                @if let Some(total) = result.total() { " · objective " b { (total.to_string()) } }
                @if !result.submission.is_empty() { " · " code { (text(&result.submission)) } }
                @if mark.is_some_and(|mark| mark.overridden) {
                    " · " b { "points set by the teacher" }
                }
            }
            (strip(&result.cases))
        }
    }
}

/// The notes, the reason why it could not run, the groups' points, and the cases.
pub fn body(result: &SubmissionResult, problem: Option<&ProblemInfo>) -> Markup {
    let is_compile_error = result.verdict == Verdict::CompileError;
    html! {
        @for note in &result.notes { p.notice { (prose(note)) } }
        @if !result.message.is_empty() {
            figure.cause.(result.verdict) {
                @if is_compile_error { figcaption { "The compiler's message" } }
                (verbatim(&result.message))
            }
        }
        @if !is_compile_error || result.has_run() { (groups::render(result, problem)) }
        @if result.has_run() {
            (cases(result))
        } @else if !result.cases.is_empty() {
            details.more { summary { (plural(result.cases.len(), "case")) ", not run" } (cases(result)) }
        }
        @if let Some(build) = result.build.as_ref().filter(|build| !build.warnings.is_empty()) {
            details.more open[result.verdict != Verdict::Accepted || build.warns_of_unset_variable()] {
                summary { "The compiler's warnings" }
                (verbatim(&build.warnings))
            }
        }
        @if let Some(build) = result.build.as_ref().filter(|build| !build.command.is_empty()) {
            p.faint {
                code { (text(&build.command)) }
                @if !build.version.is_empty() { " · " (text(&build.version)) }
            }
        }
    }
}

/// Judge errors come first, then failures with evidence.
fn cases(result: &SubmissionResult) -> Markup {
    let mut cases: Vec<_> = result.cases.iter().collect();
    cases.sort_by_key(|case| match case.verdict {
        Verdict::JudgeError => 0,
        verdict if verdict.is_failure() && evidence::exists(case) => 1,
        verdict if verdict.is_failure() => 2,
        _ => 3,
    });
    html! {
        ol.cases {
            @for (place, case) in cases.into_iter().enumerate() {
                @if evidence::exists(case) {
                    li data-case=(text(&case.name)) {
                        details open[place < OPEN_FAILURES && case.verdict != Verdict::Accepted] {
                            summary.case { (case_line(case)) }
                            (evidence::render(case))
                            @if let Some(command) = result.rerun_command(case) {
                                figure.again { figcaption { "Run it again" } (verbatim(&command)) }
                            }
                        }
                    }
                } @else {
                    li.case { (case_line(case)) }
                }
            }
        }
    }
}

fn case_line(case: &CaseResult) -> Markup {
    html! {
        (badge(case.verdict)) " "
        span.name {
            (text(&case.name)) " "
            @if case.public { i.tag { "public" } " " }
            @if let Some(limit) = case.time_limit_ms { i.tag { "time limit " (display_ms(limit)) } " " }
            @if let Some(limit) = case.memory_limit_kib { i.tag { "memory limit " (ByteSize::kib(limit)) } " " }
            @if case.passes_in_vain() { i.tag { "points depend on other cases" } " " }
            @if let Some(value) = case.value() { i.tag { "objective " (value.to_string()) } " " }
            @if let Some(credit) = case.credit.filter(|credit| *credit > 0.0 && *credit < 1.0) {
                i.tag { (decimal(credit * 100.0, 2)) "% credit" } " "
            }
        }
        (out_of(case.score, case.max_score)) " "
        small {
            @if case.used.wall_ms() > 0.0 {
                (display_ms(case.used.cpu_ms())) " · " (case.used.memory())
            }
        }
    }
}

pub fn manual_marks(report: &Report, student: &Student) -> Markup {
    html! {
        ul.groups aria-label="Manual marks" {
            @for mark in report.class.iter().flat_map(|class| &class.manual) {
                @let points = student.manual_points(mark);
                li {
                    (prose(&mark.name)) " " (out_of(points, mark.max_points))
                    @if points.is_none() { " · not marked yet" }
                }
            }
        }
    }
}

pub fn source(source: &SourceText) -> Markup {
    let count = source.text.trim_ascii_end().lines().count().max(1);
    html! {
        figure.source {
            figcaption {
                (text(&source.name))
                @if source.cut { " (cut short)" }
            }
            div.scroll {
                pre.numbers aria-hidden="true" { @for number in 1..=count { (number) "\n" } }
                (verbatim(&source.text))
            }
        }
    }
}

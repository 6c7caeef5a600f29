//! One program on one problem. It shows all that the result holds, whoever is to read it.

use maud::{Markup, html};

use super::widgets::{badge, excused_badge, note, out_of, prose, strip, text, title, verbatim};
use super::{evidence, groups};
use crate::model::{
    CaseResult, Mark, ProblemInfo, Report, SourceText, Student, SubmissionResult, Verdict,
};
use crate::report::sum;
use crate::support::units::{ByteSize, decimal, display_ms, plural};

/// How many failures are unfolded at first.
const OPEN_FAILURES: usize = 3;
/// More passed cases than this are folded, so that they do not part one failure from the next.
const MOST_OPEN_PASSES: usize = 10;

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
                @if !result.broken_rules.is_empty() {
                    " · " b { (plural(result.broken_rules.len(), "rule")) " broken" }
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

/// Stands for all of a problem from which the student is excused.
pub fn excused(title: &str) -> Markup {
    html! { header.outcome { h2 { (title) } p { (excused_badge()) " no work is expected" } } }
}

/// The notes, the reason why it could not run, the groups' points, and the cases.
pub fn body(result: &SubmissionResult, problem: Option<&ProblemInfo>) -> Markup {
    let is_compile_error = result.verdict == Verdict::CompileError;
    html! {
        @for rule in &result.broken_rules { p.notice { b { (note(&rule.to_string())) } } }
        @for remark in &result.notes { p.notice { (note(remark)) } }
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

fn cases(result: &SubmissionResult) -> Markup {
    let mut cases: Vec<_> = result.cases.iter().collect();
    cases.sort_by_key(|case| rank(case));
    let mut folded = Vec::new();
    if result.count(Verdict::Accepted) > MOST_OPEN_PASSES {
        folded.extend(cases.extract_if(.., |case| is_plain_pass(case)));
    }
    html! {
        (case_list(result, &cases))
        @if !folded.is_empty() {
            details.more { summary { (plural(folded.len(), "passed case")) } (case_list(result, &folded)) }
        }
    }
}

/// Judge errors come first, and then the failures that show the most.
fn rank(case: &CaseResult) -> u8 {
    match case.detail.as_deref() {
        _ if case.verdict == Verdict::JudgeError => 0,
        _ if !case.verdict.is_failure() => 5,
        Some(detail) if detail.diff.is_some() => 1,
        Some(_) => 2,
        None if evidence::exists(case) => 3,
        None => 4,
    }
}

/// Whether the case passed with all its points, and has no value to be read.
fn is_plain_pass(case: &CaseResult) -> bool {
    let has_lost_points = case.score.is_some_and(|score| score < case.max_score);
    case.verdict == Verdict::Accepted && !has_lost_points && case.value().is_none()
}

fn case_list(result: &SubmissionResult, cases: &[&CaseResult]) -> Markup {
    html! {
        ol.cases {
            @for (place, case) in cases.iter().enumerate() {
                @if evidence::exists(case) {
                    li data-case=(text(&case.name)) {
                        details open[place < OPEN_FAILURES && case.verdict != Verdict::Accepted] {
                            summary.case { (case_line(case)) }
                            (evidence::render(case))
                            @if let Some(command) = result.rerun_command(case) {
                                figure.command { figcaption { "Run it again" } (verbatim(&command)) }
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
            @if case.free { i.tag { "counts as passed for everyone" } " " }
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

/// How the total comes about, and what its terms are.
pub fn sum(report: &Report, student: &Student) -> Markup {
    let Some(class) = &report.class else { return html! {} };
    let manual = class.manual.iter().map(|mark| prose(&mark.name));
    let terms: Vec<_> = report.problems.iter().map(title).chain(manual).collect();
    html! {
        @if let Some(sum) = sum::of_total(report, student) {
            p.sum { (sum) @if terms.len() > 1 { " " small { (terms.join(" + ")) } } }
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

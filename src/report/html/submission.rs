//! One program on one problem. It shows all that the result holds, whoever is to read it.

use maud::{Markup, html};

use super::evidence;
use super::widgets::{badge, out_of, prose, strip, text, verbatim};
use crate::model::{CaseResult, Mark, SourceText, SubmissionResult, Verdict};
use crate::support::units::{decimal, display_ms, plural};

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
pub fn body(result: &SubmissionResult) -> Markup {
    let is_compilers = result.verdict == Verdict::CompileError;
    html! {
        @for note in &result.notes { p.notice { (prose(note)) } }
        @if !result.message.is_empty() {
            figure.cause.(result.verdict) {
                @if is_compilers { figcaption { "The compiler's message" } }
                (verbatim(&result.message))
            }
        }
        @if result.groups.len() > 1 && !is_compilers {
            ul.groups aria-label="Points by group" {
                @for group in result.groups.iter().filter(|group| group.max_score > 0.0) {
                    li.short[group.score < group.max_score] {
                        (text(&group.name)) " " (out_of(Some(group.score), group.max_score))
                    }
                }
            }
        }
        @if result.has_run() {
            (cases(result))
        } @else if !result.cases.is_empty() {
            details.more { summary { (plural(result.cases.len(), "case")) ", not run" } (cases(result)) }
        }
        @if let Some(build) = result.build.as_ref().filter(|build| !build.warnings.is_empty()) {
            details.more open[result.verdict != Verdict::Accepted] {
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
                    li {
                        details open[place < OPEN_FAILURES && case.verdict != Verdict::Accepted] {
                            summary.case { (case_line(case)) }
                            (evidence::render(case))
                            @if let Some(command) = result.again(case) {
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

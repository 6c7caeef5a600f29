//! Why a case failed: its message, the difference, and excerpts of the streams.

use maud::{Markup, html};

use super::widgets::{note, text, verbatim};
use crate::model::{CaseResult, Diff, DiffSide, Excerpt};
use crate::report::excerpts::{self, Labelled};
use crate::support::units::ByteSize;

pub fn exists(case: &CaseResult) -> bool {
    !case.message.is_empty() || case.detail.is_some() || case.hint.is_some()
}

pub fn render(case: &CaseResult) -> Markup {
    html! {
        @if !case.message.is_empty() { figure.message { (verbatim(&case.message)) } }
        @if let Some(hint) = &case.hint { figure.hint { figcaption { "Hint" } p.prose { (note(hint)) } } }
        @if let Some(detail) = &case.detail {
            @if let Some(command) = &detail.command {
                figure.command { figcaption { "Command" } (verbatim(command)) }
            }
            @for diff in detail.diffs() { (differences(diff)) }
            @for given in excerpts::given(detail) { (labelled(&given)) }
            @if let Some(file) = &case.input_file {
                figure { figcaption { "The whole input is in " code { (text(file)) } } }
            }
            (stream("Interaction (< to the program, > from it)", &detail.transcript))
            @for pair in excerpts::pairs(detail) {
                div.beside { @for side in &pair.texts { (labelled(side)) } }
            }
            (stream("Standard error", &detail.stderr))
        }
    }
}

fn stream(label: &str, excerpt: &Option<Excerpt>) -> Markup {
    html! { @if let Some(excerpt) = excerpt { (figure(label, excerpt)) } }
}

fn labelled(Labelled { label, excerpt }: &Labelled) -> Markup {
    let mut label = text(label);
    label[..1].make_ascii_uppercase();
    figure(&label, excerpt)
}

fn figure(label: &str, excerpt: &Excerpt) -> Markup {
    html! {
        figure {
            figcaption {
                (label)
                @if excerpt.total_bytes == 0 {
                    " (empty)"
                } @else if excerpt.cut {
                    " (" (ByteSize(excerpt.total_bytes)) ", cut short)"
                }
            }
            @if excerpt.total_bytes > 0 { (verbatim(&excerpt.text)) }
        }
    }
}

fn differences(diff: &Diff) -> Markup {
    html! {
        figure.diff {
            figcaption {
                "Difference " @if let Some(label) = &diff.label { "in " (text(label)) " " }
                span.expected { "− expected" } " " span.actual { "+ output" }
            }
            div.scroll {
                table {
                    @for line in &diff.lines {
                        @let (class, sign) = match line.side {
                            DiffSide::Both => (None, ""),
                            DiffSide::Expected => (Some("expected"), "−"),
                            DiffSide::Actual => (Some("actual"), "+"),
                        };
                        tr class=[class] {
                            th { (line.number) }
                            th { (sign) }
                            td {
                                @for span in &line.spans {
                                    @let words = text(&span.text);
                                    @if span.changed { mark { (words) } } @else { (words) }
                                }
                            }
                        }
                    }
                    @if diff.cut { tr { th {} th {} td { "…" } } }
                }
            }
        }
    }
}

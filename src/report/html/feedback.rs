//! The page that one student gets.

use maud::html;

use super::page::PLAIN;
use super::submission;
use super::widgets::{name, out_of, points, prose, tile, title};
use crate::model::{Record, Report};
use crate::report::disclosure::disclosed;

pub fn page(report: &Report, record: &Record) -> String {
    let student = record.student;
    let has_secrets = record.results.iter().flat_map(|result| &result.cases).any(|it| !it.public);
    let body = html! {
        div.sheet {
            header.top {
                div {
                    p.kind { "Feedback" }
                    h1 { (name(student)) }
                    @if !student.name.is_empty() { p.faint { (prose(&student.id)) } }
                }
                dl.tiles {
                    @if student.late { (tile("Handed in", html! { b { "late" } })) }
                    @if student.penalty != 0.0 {
                        (tile("Penalty", html! { b { "−" (points(Some(student.penalty))) } }))
                    }
                    @if student.total.is_some() {
                        (tile("Total", out_of(student.total, report.full_points())))
                    } @else {
                        (tile("Total", html! { b { "not graded" } }))
                    }
                }
            }
            main {
                @if !student.comment.is_empty() {
                    section.card {
                        h2 { "From your teacher" }
                        p.prose { (prose(&student.comment)) }
                    }
                }
                @for (problem, (result, mark)) in report.problems.iter().zip(record.marked()) {
                    @let result = disclosed(result);
                    section.card {
                        (submission::heading(&title(problem), &result, Some(mark)))
                        (submission::body(&result))
                    }
                }
            }
            @if has_secrets {
                footer { "Cases that are not public show only their verdict and points." }
            }
        }
    };
    PLAIN.around(&format!("Feedback for {}", name(student)), body)
}

//! The page that one student gets.

use maud::{Markup, html};

use super::page::PLAIN;
use super::submission;
use super::widgets::{name, out_of, points, prose, tile, title};
use crate::model::{Record, Report, Student};
use crate::report::disclosure::disclosed;
use crate::support::units::plural;

/// Whom a page is for.
#[derive(Clone, Copy)]
enum Reader {
    Student,
    Group,
}

pub fn page(report: &Report, record: &Record) -> String {
    let student = record.student;
    let body = html! {
        header.top {
            div {
                p.kind { "Feedback" }
                h1 { (name(student)) }
                p.faint {
                    @if !student.name.is_empty() { (prose(&student.id)) }
                    @if let Some(team) = &student.team {
                        @if !student.name.is_empty() { " · " } "team " (prose(team))
                    }
                }
            }
            dl.tiles { (tiles(report, student)) }
        }
        main {
            (from_the_teacher(report, student))
            (work(report, record, Reader::Student))
        }
    };
    PLAIN.around(&format!("Feedback for {}", name(student)), html! { div.sheet { (body) } })
}

/// For a group whose members' grades or comments differ: how the work did, and nothing personal.
pub fn group_page(report: &Report, record: &Record) -> String {
    let body = html! {
        header.top { div { p.kind { "Feedback" } h1 { "Your group's work" } } }
        main {
            p.notice { "This page shows what the programs earned. Each member's own grade may differ." }
            (work(report, record, Reader::Group))
        }
    };
    PLAIN.around("Feedback for your group", html! { div.sheet { (body) } })
}

fn tiles(report: &Report, student: &Student) -> Markup {
    let full = report.full_points();
    let sheet = report.class.as_ref().and_then(|class| class.upload.as_ref());
    // Canvas takes no grade for one who is excused.
    let is_uploaded = student.on_roster == Some(true) && !student.exempt;
    let scaled = sheet.filter(|sheet| is_uploaded && sheet.max_grade != full);
    html! {
        @if student.late {
            @let days = student.days_late.map(|days| plural(days as usize, "day"));
            (tile("Handed in", html! { b { @if let Some(days) = days { (days) " " } "late" } }))
        }
        @if student.penalty != 0.0 {
            (tile("Penalty", html! { b { "−" (points(Some(student.penalty))) } }))
        }
        @if student.total.is_some() {
            (tile("Total", out_of(student.total, full)))
        } @else {
            (tile("Total", html! { b { "not graded" } }))
        }
        @if let Some(sheet) = scaled {
            @if let Some(grade) = student.total.and_then(|total| sheet.grade(total, full)) {
                (tile(&format!("In {}", sheet.platform.name()), out_of(Some(grade), sheet.max_grade)))
            }
        }
    }
}

fn from_the_teacher(report: &Report, student: &Student) -> Markup {
    html! {
        @if !student.comment.is_empty() || !student.manual.is_empty() {
            section.card {
                h2 { "From your teacher" }
                (submission::manual_marks(report, student))
                @if !student.comment.is_empty() { p.prose { (prose(&student.comment)) } }
            }
        }
    }
}

fn work(report: &Report, record: &Record, reader: Reader) -> Markup {
    html! {
        @for (problem, (result, mark)) in report.problems.iter().zip(record.marked()) {
            @let result = disclosed(result);
            @let own_mark = match reader { Reader::Student => Some(mark), Reader::Group => None };
            section.card {
                (submission::heading(&title(problem), &result, own_mark))
                @if result.has_run() && result.cases.iter().any(|case| !case.public) {
                    p.faint {
                        "Cases that are not marked public are secret, so that a program has to solve \
                         the whole task and not just the examples. Their input and output are not shown."
                    }
                }
                (submission::body(&result, Some(problem)))
            }
        }
    }
}

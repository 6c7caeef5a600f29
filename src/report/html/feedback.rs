//! The page that one student gets.

use maud::{Markup, html};

use super::page::PLAIN;
use super::submission;
use super::widgets::{name, note, out_of, points, prose, tile, title};
use crate::model::{Mark, ProblemInfo, Record, Report, Student, SubmissionResult};
use crate::report::attention::EXCUSED;
use crate::report::disclosure::disclosed;
use crate::support::units::plural;

/// Whom a page is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    /// All members of the student's group, who have one grade and one comment.
    Group,
    /// A group whose members' grades or comments differ. Its page has nothing personal.
    UnequalGroup,
}

pub fn page(report: &Report, record: &Record, reader: Reader) -> String {
    let student = record.student;
    let heading = match student.team.as_ref().or(student.group.as_ref()) {
        _ if reader == Reader::Student => name(student),
        Some(group) => prose(group),
        None => "Your group".to_owned(),
    };
    let shows_grade = reader != Reader::UnequalGroup;
    let body = html! {
        header.top {
            div {
                p.kind { "Feedback" @if reader != Reader::Student { " for a group" } }
                h1 { (heading) }
                @if reader == Reader::Student { (id_and_team(student)) }
            }
            @if shows_grade {
                dl.tiles { (tiles(report, student)) }
                (submission::sum(report, student))
            }
        }
        main {
            @if shows_grade {
                (from_the_teacher(report, student))
            } @else {
                p.notice { "This page shows what the programs earned. Each member's own grade may differ." }
            }
            (work(report, record, reader))
        }
    };
    PLAIN.around(&format!("Feedback for {heading}"), html! { div.sheet { (body) } })
}

fn id_and_team(student: &Student) -> Markup {
    html! {
        p.faint {
            @if !student.name.is_empty() { (prose(&student.id)) }
            @if let Some(team) = &student.team {
                @if !student.name.is_empty() { " · " } "team " (prose(team))
            }
        }
    }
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
        } @else if student.excused {
            (tile("Total", html! { b { (EXCUSED) } }))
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
    let has_marks = !student.manual.is_empty() && !student.needs_no_total();
    html! {
        @if has_marks || !student.comment.is_empty() {
            section.card {
                h2 { "From your teacher" }
                @if has_marks { (submission::manual_marks(report, student)) }
                @if !student.comment.is_empty() { p.prose { (note(&student.comment)) } }
            }
        }
    }
}

fn work(report: &Report, record: &Record, reader: Reader) -> Markup {
    html! {
        @for (problem, (result, mark)) in report.problems.iter().zip(record.marked()) {
            section.card {
                @if reader == Reader::UnequalGroup {
                    (program(problem, result, None))
                } @else if record.student.is_excused_from(result.verdict, mark) {
                    (submission::excused(&title(problem)))
                } @else {
                    (program(problem, result, Some(mark)))
                }
            }
        }
    }
}

fn program(problem: &ProblemInfo, result: &SubmissionResult, mark: Option<&Mark>) -> Markup {
    let result = disclosed(result);
    html! {
        (submission::heading(&title(problem), &result, mark))
        @if result.has_run() && result.cases.iter().any(|case| !case.public) {
            p.faint {
                "Cases that are not marked public are secret, so that a program has to solve \
                 the whole task and not just the examples. Their input and output are not shown."
            }
        }
        (submission::body(&result, Some(problem)))
    }
}

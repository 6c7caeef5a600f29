//! The table of grades: a row for each student, and a column for each problem.

use maud::{Markup, html};

use super::ClassPage;
use crate::model::{Mark, SubmissionResult};
use crate::report::html::widgets::{badge, points, prose, strip, title};
use crate::support::units::plural;

/// The other rows wait in a template, where they cost the browser no layout.
const SHOWN_ROWS: usize = 300;
/// With more problems than this, a cell's ticks go below its points.
const ROOMY_PROBLEMS: usize = 2;

pub fn render(page: &ClassPage) -> Markup {
    let count = page.records.len();
    let rows = |numbers: std::ops::Range<usize>| {
        html! { @for number in numbers { (row(page, number)) } }
    };
    let heading = |label: &str| html! { th scope="col" { button { (label) } } };
    html! {
        section.card #students {
            header.bar {
                h2 { "Students" }
                span.faint #count role="status" { (plural(count, "student")) }
                button.chip #filter hidden title="Show everyone again" {}
                input #search type="search" aria-label="Search students" autocomplete="off"
                    placeholder="Search names, ids, verdicts, notes" aria-keyshortcuts="/";
            }
            noscript { p.notice { "Sorting, searching and the students' work need JavaScript." } }
            div.scroll {
                table #grades .compact[page.report.problems.len() > ROOMY_PROBLEMS] data-shown=(SHOWN_ROWS) {
                    thead {
                        tr {
                            (heading("Student")) (heading("Id"))
                            @for problem in &page.report.problems { (heading(&title(problem))) }
                            @for mark in &page.class.manual { (heading(&prose(&mark.name))) }
                            (heading("Total")) (heading("Notes"))
                        }
                    }
                    tbody { (rows(0..count.min(SHOWN_ROWS))) }
                }
                button.link #more hidden {}
            }
            template #rest { (rows(SHOWN_ROWS..count)) }
        }
    }
}

fn row(page: &ClassPage, number: usize) -> Markup {
    let record = &page.records[number];
    let student = record.student;
    let mistakes = page.groups.iter().filter_map(|groups| groups.group_of(number)?.mistake());
    html! {
        tr data-student=(number) {
            th scope="row" { (page.student_button(number, None)) }
            td.faint { (prose(&student.id)) }
            @for (place, (result, mark)) in record.marked().enumerate() { (cell(place, result, mark)) }
            @for given in page.class.manual.iter().map(|mark| student.manual_points(mark)) {
                td.manual data-points=(sort_key(given)) { (points(given)) }
            }
            td.total data-points=(sort_key(student.total)) { (points(student.total)) }
            td.notes {
                div.brief {
                    @for note in &student.notes {
                        span.flagged[student.attention.contains(note)] { (prose(note)) } " "
                    }
                    @for mistake in mistakes { i { (mistake) } " " }
                }
            }
        }
    }
}

fn cell(place: usize, result: &SubmissionResult, mark: &Mark) -> Markup {
    html! {
        td data-problem=(place) data-points=(sort_key(mark.points)) {
            button.result {
                (badge(result.verdict)) " "
                b {
                    (points(mark.points))
                    @if mark.overridden { abbr title="set by the teacher" { "*" } }
                }
                (strip(&result.cases))
            }
        }
    }
}

fn sort_key(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

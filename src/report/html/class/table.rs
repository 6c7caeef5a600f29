//! The table of grades: a row for each student, and a column for each problem.

use maud::{Markup, html};

use super::ClassPage;
use crate::model::{Mark, Student, SubmissionResult};
use crate::report::html::widgets::{badge, excused_badge, note, points, prose, strip, title};
use crate::support::units::plural;

/// The other rows wait in a template, where they cost the browser no layout.
const SHOWN_ROWS: usize = 300;
/// With more problems than this, a cell's ticks go below its points.
const ROOMY_PROBLEMS: usize = 2;
/// So many characters of notes fill about two lines of a row.
const NOTES_LENGTH: usize = 100;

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
            @for (place, (result, mark)) in record.marked().enumerate() { (cell(student, place, result, mark)) }
            @for given in page.class.manual.iter().map(|mark| student.manual_points(mark)) {
                td.manual data-points=(sort_key(given)) { (points(given)) }
            }
            td.total data-points=(sort_key(student.total)) { (points(student.total)) }
            td.notes {
                @for mistake in mistakes { p { i { (mistake) } " " } }
                (notes(student))
            }
        }
    }
}

/// Whole notes only, those that need attention first, and then the shortest. The others
/// are there for the search.
fn notes(student: &Student) -> Markup {
    let mut notes: Vec<_> = student.notes.iter().collect();
    notes.sort_by_key(|text| (!student.attention.contains(text), text.len()));
    let mut length = 0;
    let fitting = notes.iter().take_while(|text| {
        length += text.chars().count();
        length <= NOTES_LENGTH
    });
    let (shown, rest) = notes.split_at(fitting.count().max(1).min(notes.len()));
    let paragraph = |text: &String| {
        html! {
            p.flagged[student.attention.contains(text)].brief[*text == student.comment] { (note(text)) " " }
        }
    };
    html! {
        @for text in shown { (paragraph(text)) }
        @if !rest.is_empty() { div data-more=(rest.len()) { @for text in rest { (paragraph(text)) } } }
    }
}

fn cell(student: &Student, place: usize, result: &SubmissionResult, mark: &Mark) -> Markup {
    html! {
        td data-problem=(place) data-points=(sort_key(mark.points)) {
            button.result {
                @if student.is_excused_from(result.verdict, mark) { (excused_badge()) } @else { (badge(result.verdict)) }
                " "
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

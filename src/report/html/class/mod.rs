//! The teacher's page for a class.

mod attention;
mod charts;
mod mistakes;
mod panels;
mod table;

use std::io::{self, Write};

use maud::{Markup, Render, html};
use mistakes::FailureGroups;

use super::page::{CLASS, caveats, footer, subject};
use super::widgets::{name, out_of, tile, title};
use crate::model::{Class, Record, Report, SubmissionResult, note_label};

/// A student's place in `records` is the number by which the page's parts refer to them.
struct ClassPage<'a> {
    report: &'a Report,
    class: &'a Class,
    records: Vec<Record<'a>>,
    /// One for each problem.
    groups: Vec<FailureGroups<'a>>,
}

pub fn render(report: &Report, class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let mut page = ClassPage { report, class, records: report.records(), groups: vec![] };
    page.groups =
        (0..report.problems.len()).map(|problem| FailureGroups::find(&page, problem)).collect();
    out.write_all(CLASS.start(&format!("{} · Class report", subject(report))).as_bytes())?;
    out.write_all(body(&page).0.as_bytes())?;
    panels::write(&page, out)?;
    out.write_all(CLASS.end().as_bytes())
}

fn body(page: &ClassPage) -> Markup {
    let report = page.report;
    html! {
        div.sheet.wide {
            header.top {
                div { p.kind { "Class report · not for students" } h1 { (subject(report)) } }
                dl.tiles { (tiles(page)) }
            }
            main {
                (caveats(report))
                div.pair { (attention::render(page)) (charts::histogram(page)) }
                (attention::changed_totals(page))
                (table::render(page))
                @for (at, problem) in report.problems.iter().enumerate() {
                    @if report.problems.len() > 1 { h2.part { (title(problem)) } }
                    div.pair { (page.groups[at].render(page)) (charts::pass_rates(page, at)) }
                }
            }
            (footer(report))
        }
        (panels::dialog())
    }
}

fn tiles(page: &ClassPage) -> Markup {
    let mut totals: Vec<_> =
        page.class.students.iter().filter_map(|student| student.total).collect();
    totals.sort_by(f64::total_cmp);
    let count = totals.len();
    let full = page.report.full_points();
    let tenths = |points: f64| (points * 10.0).round() / 10.0;
    let mean = (count > 0).then(|| totals.iter().sum::<f64>() / count as f64);
    let median = (count > 0).then(|| totals[(count - 1) / 2].midpoint(totals[count / 2]));
    html! {
        (tile("Graded", out_of(Some(count as f64), page.records.len() as f64)))
        @if page.class.excused() > 0 { (tile("Excused", html! { b { (page.class.excused()) } })) }
        (tile("Mean total", out_of(mean.map(tenths), full)))
        (tile("Median", out_of(median.map(tenths), full)))
    }
}

impl<'a> ClassPage<'a> {
    /// Each student's number, with their result.
    fn results(&self, problem: usize) -> impl Iterator<Item = (usize, &'a SubmissionResult)> {
        self.records.iter().map(move |record| &record.results[problem]).enumerate()
    }

    /// How the label of a filter on `problem` starts. Empty if there is only one problem.
    fn label_of(&self, problem: usize) -> String {
        note_label(&title(&self.report.problems[problem]), self.report.problems.len())
    }

    /// A student's name, as a button that opens their work on `problem`, or on all problems.
    fn student_button(&self, student: usize, problem: Option<usize>) -> Markup {
        html! {
            button.link data-student=(student) data-problem=[problem] {
                bdi { (name(self.records[student].student)) }
            }
        }
    }
}

/// A button that narrows the table to these students, whom `label` describes.
fn filter(class: &str, label: &str, students: &[usize], content: impl Render) -> Markup {
    let numbers: Vec<_> = students.iter().map(usize::to_string).collect();
    html! {
        button class=(class) title=(label) data-only=(numbers.join(" "))
            disabled[students.is_empty()] { (content) }
    }
}

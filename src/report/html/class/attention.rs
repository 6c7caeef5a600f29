//! Who needs the teacher's attention and why, and whose total a regrade changed.

use std::collections::HashSet;

use maud::{Markup, html};

use super::{ClassPage, filter};
use crate::model::{ClassFlag, note_label};
use crate::report::attention::{self, Topic};
use crate::report::html::widgets::{badge, note, prose};
use crate::support::units::plural;

const LISTED_STUDENTS: usize = 6;

pub fn render(page: &ClassPage) -> Markup {
    let class = page.class;
    let topics = attention::topics(&page.records);
    let flagged = attention::students(&topics);
    let has_remarks = !class.flags.is_empty() || !class.notes.is_empty();
    html! {
        section.card #attention {
            header.bar {
                h2 { "Needs your attention" }
                div.bar { @for topic in &topics { (chip(topic)) } }
            }
            @if has_remarks {
                div.remarks {
                    @for flag in &class.flags { (class_flag(page, flag)) }
                    @for remark in &class.notes { p.notice { (note(remark)) } }
                }
            } @else if flagged.is_empty() {
                p.faint { "Nothing: " (attention::graded_text(class)) "." }
            }
            ul.listing {
                @for &number in flagged.iter().take(LISTED_STUDENTS) {
                    li {
                        (page.student_button(number, None))
                        div { @for remark in &class.students[number].attention { p { (note(remark)) } } }
                    }
                }
            }
            @if flagged.len() > LISTED_STUDENTS {
                @let content = format!("Show all {} in the table", flagged.len());
                p { (filter("link", "Needs your attention", &flagged, content)) }
            }
            @for advice in topics.iter().filter_map(|topic| topic.reason.advice()) {
                p.faint { (note(advice)) "." }
            }
        }
    }
}

fn chip(Topic { reason, students }: &Topic) -> Markup {
    let content = html! {
        @if let Some(verdict) = reason.verdict() { (badge(verdict)) } @else { span.badge { (reason.label()) } }
        " " (students.len())
    };
    filter("chip", &reason.title(), students, content)
}

fn class_flag(page: &ClassPage, flag: &ClassFlag) -> Markup {
    let ids: HashSet<_> = flag.students.iter().collect();
    let mut students: Vec<_> = (0..page.records.len()).collect();
    students.retain(|&number| ids.contains(&page.class.students[number].id));
    let problem = note_label(&flag.problem, page.report.problems.len());
    let label = prose(&(problem + &flag.doubt.cause.replace('`', "")));
    html! {
        p.notice { (note(&attention::flag_text(flag))) ". " (filter("link", &label, &students, "Show them")) }
    }
}

pub fn changed_totals(page: &ClassPage) -> Markup {
    let changes = &page.class.changed_totals;
    html! {
        @if !changes.is_empty() {
            section.card #changes {
                h2 { (plural(changes.len(), "total")) " changed in this regrade" }
                ul {
                    @for change in changes {
                        li {
                            bdi { (prose(&change.student)) " " (prose(&change.name)) } " "
                            b { (attention::change_text(change)) }
                        }
                    }
                }
            }
        }
    }
}

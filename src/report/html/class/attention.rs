//! Who needs the teacher's attention, and what to do about it.

use maud::{Markup, html};

use super::{ClassPage, filter};
use crate::model::{Record, Verdict};
use crate::report::html::widgets::{badge, prose};

const LISTED_STUDENTS: usize = 6;

/// The most pressing first.
const KINDS: [(Verdict, &str); 4] = [
    (Verdict::JudgeError, "JE is not the student's fault: mend its cause, and grade again. "),
    (Verdict::Unclear, "UNCLEAR: set “file” or “points” in the adjustments file."),
    (Verdict::CompileError, ""),
    (Verdict::Missing, ""),
];

pub fn render(page: &ClassPage) -> Markup {
    let records = &page.records;
    let mut flagged: Vec<_> = (0..records.len()).collect();
    flagged.retain(|&number| !records[number].student.attention.is_empty());
    flagged.sort_by_key(|&number| {
        KINDS.iter().take_while(|(verdict, _)| !is_unsettled(&records[number], *verdict)).count()
    });
    let those = |wanted: &dyn Fn(&Record) -> bool| -> Vec<_> {
        flagged.iter().copied().filter(|&number| wanted(&records[number])).collect()
    };
    let kinds = KINDS.map(|(kind, advice)| (kind, advice, those(&|it| is_unsettled(it, kind))));
    let kinds: Vec<_> = kinds.into_iter().filter(|(.., students)| !students.is_empty()).collect();
    let strangers = those(&|record| record.student.on_roster == Some(false));
    html! {
        section.card #attention {
            header.bar {
                h2 { "Needs your attention" }
                div.bar {
                    @for (kind, _, students) in &kinds {
                        @let label = format!("{kind}: {}", kind.meaning());
                        @let content = html! { (badge(*kind)) " " (students.len()) };
                        (filter("chip", &label, students, content))
                    }
                    @if !strangers.is_empty() {
                        @let content = html! { span.badge { "not on roster" } " " (strangers.len()) };
                        (filter("chip", "Not on the roster", &strangers, content))
                    }
                }
            }
            @if flagged.is_empty() && page.class.notes.is_empty() {
                p.faint { "Nothing: everyone has a grade." }
            }
            ul.listing {
                @for &number in flagged.iter().take(LISTED_STUDENTS) {
                    li {
                        (page.student_button(number, None))
                        div.brief { (prose(&records[number].student.attention.join(" · "))) }
                    }
                }
            }
            @if flagged.len() > LISTED_STUDENTS {
                @let content = format!("Show all {} in the table", flagged.len());
                p { (filter("link", "Needs your attention", &flagged, content)) }
            }
            p.faint { @for (_, advice, _) in &kinds { (advice) } }
            @if !page.class.notes.is_empty() {
                div.remarks { @for note in &page.class.notes { p.notice { (prose(note)) } } }
            }
        }
    }
}

/// Whether a result has this verdict, and the teacher has set no points for it.
fn is_unsettled(record: &Record, verdict: Verdict) -> bool {
    record.marked().any(|(result, mark)| result.verdict == verdict && !mark.overridden)
}

//! Each student's work, kept out of the document until it is asked for.
//!
//! The markup is cut into pieces, and written as JSON: a list of pieces for each student. A piece
//! that came before is written as its number, so that an input, a diff or a source that many
//! students share is stored once.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::LazyLock;

use maud::{Markup, html};
use regex::Regex;
use serde::Serialize;

use super::ClassPage;
use crate::report::attention::EXCUSED;
use crate::report::html::submission;
use crate::report::html::widgets::{name, note, out_of, prose, title};
use crate::support::digest::{Digest, Hasher};

/// A piece starts at each of these tags, which separate what students share from what they do not.
static CUT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("<li|</?small|<figure|<pre|</details|</?aside").expect("a fixed pattern")
});

pub fn dialog() -> Markup {
    html! {
        dialog #panel aria-labelledby="who" {
            nav {
                button.chip #previous title="Previous student (← or k)" { "← Previous" }
                button.chip #next title="Next student (→ or j)" { "Next →" }
                button.chip #close title="Close (Esc)" { "Close" }
            }
            div #work tabindex="-1" {}
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Piece<'a> {
    New(&'a str),
    /// The number of an equal piece that came before.
    Repeated(usize),
}

/// No piece can end the script element: maud leaves no `<` in users' text, and makes no script here.
pub fn write(page: &ClassPage, out: &mut dyn Write) -> io::Result<()> {
    let mut numbers: HashMap<Digest, usize> = HashMap::new();
    out.write_all(br#"<script type="application/json" id="panels">["#)?;
    for student in 0..page.records.len() {
        let markup = panel(page, student).into_string();
        let mut pieces = Vec::new();
        for text in cut_into_pieces(&markup) {
            let digest = Hasher::new().text(text).finish();
            if let Some(&number) = numbers.get(&digest) {
                pieces.push(Piece::Repeated(number));
            } else {
                numbers.insert(digest, numbers.len());
                pieces.push(Piece::New(text));
            }
        }
        let separator = if student == 0 { "" } else { "," };
        write!(out, "{separator}\n{}", serde_json::to_string(&pieces)?)?;
    }
    out.write_all(b"]</script>")
}

fn cut_into_pieces(markup: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for tag in CUT.find_iter(markup) {
        pieces.push(&markup[start..tag.start()]);
        start = tag.start();
    }
    pieces.push(&markup[start..]);
    pieces
}

fn panel(page: &ClassPage, number: usize) -> Markup {
    let record = &page.records[number];
    let student = record.student;
    html! {
        header.who {
            h2 #who { (name(student)) }
            p.faint {
                (prose(&student.id)) " · "
                @if student.needs_no_total() {
                    (EXCUSED)
                } @else {
                    "total " (out_of(student.total, page.report.full_points()))
                }
            }
        }
        div.standing {
            (submission::sum(page.report, student))
            @if !student.needs_no_total() { (submission::manual_marks(page.report, student)) }
            ul {
                @for remark in &student.notes {
                    li.prose.flagged[student.attention.contains(remark)] { (note(remark)) }
                }
            }
        }
        @for (place, (result, mark)) in record.marked().enumerate() {
            section.work data-part=(place) {
                @let problem = &page.report.problems[place];
                div {
                    @if student.is_excused_from(result.verdict, mark) {
                        (submission::excused(&title(problem)))
                    } @else {
                        (submission::heading(&title(problem), result, Some(mark)))
                    }
                    @if let Some(group) = page.groups[place].group_of(number) { (group.aside(&page.label_of(place))) }
                    (submission::body(result, Some(problem)))
                }
                @if !result.sources.is_empty() {
                    div.sources { @for source in &result.sources { (submission::source(source)) } }
                }
            }
        }
    }
}

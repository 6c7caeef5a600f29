//! The small parts that every page is made of.

use maud::{Markup, html};

use crate::model::{CaseResult, ProblemInfo, Student, Verdict};
use crate::report::attention::EXCUSED;
use crate::report::notes::{self, Part};
use crate::support::groups::grouped;
use crate::support::text::{visible, visible_lines};
use crate::support::units::decimal;

/// Stands for a grade that is empty, which is not 0.
pub const NO_GRADE: &str = "–";

/// One line of a user's text, with what cannot be seen spelled out.
pub fn text(line: &str) -> String {
    visible(line.as_bytes())
}

/// As [`text`], for several lines.
pub fn lines(lines: &str) -> String {
    visible_lines(lines.as_bytes())
}

/// As [`lines`], for names and notes, in which any kind of space is a space.
pub fn prose(prose: &str) -> String {
    lines(&prose.replace(|c: char| c.is_whitespace() && c != '\n', " "))
}

/// As [`prose`], with what it quotes in backticks as code.
pub fn note(note: &str) -> Markup {
    html! {
        @for part in notes::parts(&prose(note)) {
            @match part {
                Part::Words(words) => (words),
                Part::Code(words) => code.quoted { (words) },
            }
        }
    }
}

/// Text that keeps its layout.
pub fn verbatim(content: &str) -> Markup {
    // A parser drops the line end that follows `<pre>`, but not one that follows `<code>`.
    html! { pre { code { (lines(content)) } } }
}

pub fn name(student: &Student) -> String {
    prose(if student.name.is_empty() { &student.id } else { &student.name })
}

pub fn title(problem: &ProblemInfo) -> String {
    prose(if problem.title.is_empty() { &problem.id } else { &problem.title })
}

pub fn points(points: Option<f64>) -> String {
    points.map_or(NO_GRADE.to_owned(), |points| decimal(points, 2))
}

/// `70 / 100`.
pub fn out_of(earned: Option<f64>, full: f64) -> Markup {
    html! { span.points { b { (points(earned)) } " / " (decimal(full, 2)) } }
}

pub fn badge(verdict: Verdict) -> Markup {
    html! { span.badge.(verdict) title=(verdict.meaning()) { (verdict) } }
}

pub fn excused_badge() -> Markup {
    html! { span.badge { (EXCUSED) } }
}

/// A tick for each case, in order, drawn with one element for each verdict.
pub fn strip(cases: &[CaseResult]) -> Markup {
    /// More ticks than this would blur, so they are drawn without gaps.
    const MOST_APART: usize = 60;
    /// Fewer ticks than this leave room, rather than grow wide.
    const LEAST_WIDTH: usize = 20;
    let mut ticks = Vec::new();
    let mut start = 0;
    for run in cases.chunk_by(|one, next| one.verdict == next.verdict) {
        ticks.push((run[0].verdict, format!("M{start} 1h{}", run.len())));
        start += run.len();
    }
    let paths = grouped(ticks);
    html! {
        @if paths.iter().any(|(verdict, _)| *verdict != Verdict::Skipped) {
            svg.strip.apart[cases.len() <= MOST_APART] aria-hidden="true"
                viewBox={ "0 0 " (cases.len().max(LEAST_WIDTH)) " 2" } preserveAspectRatio="none" {
                @for (verdict, path) in &paths { path.(verdict) d=(path.concat()) {} }
            }
        }
    }
}

/// A figure in a page's header.
pub fn tile(label: &str, value: Markup) -> Markup {
    html! { div { dt { (label) } dd { (value) } } }
}

//! One case on the terminal: its line, and the evidence for its failure.

use std::io::{self, Write};

use super::style::{BAD, FAINT, GOOD, of_verdict, padded, paint, write_indented};
use crate::model::{CaseResult, Diff, DiffSide, Excerpt, Verdict};
use crate::report::excerpts::{self, Pair};
use crate::support::text::visible;
use crate::support::units::{ByteSize, display_ms};

pub const INDENT: &str = "      ";
/// A small input is kept whole, but may have more lines than a screen.
const EXCERPT_LINES: usize = 50;
/// A longer answer or output would push its diff off the screen.
const LINES_AFTER_DIFF: usize = 12;

pub fn case_line(case: &CaseResult, name_width: usize) -> String {
    let verdict = paint(of_verdict(case.verdict), format!("{:<3}", case.verdict));
    let name = padded(&visible(case.name.as_bytes()), name_width);
    if case.verdict == Verdict::Skipped {
        return format!("  {verdict} {}", name.trim_end());
    }
    let time = display_ms(case.used.cpu_ms());
    let memory = case.used.memory();
    let value = case.value().map(|value| format!("  {value:>12}")).unwrap_or_default();
    format!("  {verdict} {name}  {time:>7}  {memory:>8}{value}")
}

/// A failed case's message and evidence.
pub fn failure(case: &CaseResult, out: &mut dyn Write) -> io::Result<()> {
    write_indented(&case.message, INDENT, out)?;
    if let Some(hint) = &case.hint {
        write_indented(&format!("hint: {hint}"), INDENT, out)?;
    }
    let Some(detail) = case.detail.as_deref() else { return Ok(()) };
    if let Some(command) = &detail.command {
        for line in command.lines() {
            writeln!(out, "{INDENT}{} {}", paint(FAINT, "command:"), visible(line.as_bytes()))?;
        }
    }
    for text in excerpts::given(detail) {
        write_excerpt(&text.label, text.excerpt, out)?;
    }
    for diff in detail.diffs() {
        differences(diff, out)?;
    }
    section("transcript, < interactor, > program", &detail.transcript, out)?;
    for Pair { texts, has_diff } in excerpts::pairs(detail) {
        let is_long = texts.iter().any(|text| text.excerpt.text.lines().count() > LINES_AFTER_DIFF);
        if has_diff && is_long {
            continue;
        }
        for text in texts {
            write_excerpt(&text.label, text.excerpt, out)?;
        }
    }
    section("standard error", &detail.stderr, out)
}

/// As [`failure`], without colours or a margin.
pub fn plain_failure(case: &CaseResult) -> String {
    let mut painted = Vec::new();
    failure(case, &mut painted).expect("writing to memory cannot fail");
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&painted)).to_string();
    let lines: Vec<_> =
        text.lines().map(|line| line.strip_prefix(INDENT).unwrap_or(line)).collect();
    lines.join("\n")
}

pub fn section(label: &str, excerpt: &Option<Excerpt>, out: &mut dyn Write) -> io::Result<()> {
    excerpt.as_ref().map_or(Ok(()), |excerpt| write_excerpt(label, excerpt, out))
}

fn write_excerpt(label: &str, excerpt: &Excerpt, out: &mut dyn Write) -> io::Result<()> {
    let label = visible(label.as_bytes());
    let is_long = excerpt.text.lines().count() > EXCERPT_LINES;
    let size = match (excerpt.total_bytes, excerpt.cut || is_long) {
        (0, _) => " (empty)".to_owned(),
        (bytes, true) => format!(" ({}, cut short)", ByteSize(bytes)),
        (_, false) => String::new(),
    };
    writeln!(out, "{INDENT}{}", paint(FAINT, format!("{label}{size}:")))?;
    // The bar keeps a program's text from passing for ours, or for a CI system's commands.
    let bar = paint(FAINT, "│");
    for line in excerpt.text.lines().take(EXCERPT_LINES) {
        writeln!(out, "{INDENT}  {bar} {}", visible(line.as_bytes()))?;
    }
    if is_long {
        writeln!(out, "{INDENT}  {bar} …")?;
    }
    Ok(())
}

fn differences(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    let place = diff.label.as_ref().map(|label| format!(" in {}", visible(label.as_bytes())));
    writeln!(
        out,
        "{INDENT}{} {} {}",
        paint(FAINT, format!("difference{}:", place.unwrap_or_default())),
        paint(GOOD, "- expected"),
        paint(BAD, "+ output")
    )?;
    let width =
        diff.lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or_default();
    for line in &diff.lines {
        let (sign, style) = match line.side {
            DiffSide::Both => (' ', anstyle::Style::new()),
            DiffSide::Expected => ('-', GOOD),
            DiffSide::Actual => ('+', BAD),
        };
        write!(
            out,
            "{INDENT}  {} {} ",
            paint(style, sign),
            paint(FAINT, format!("{:>width$} │", line.number))
        )?;
        for span in &line.spans {
            let style = if span.changed { style.bold().invert() } else { style };
            write!(out, "{}", paint(style, visible(span.text.as_bytes())))?;
        }
        writeln!(out)?;
    }
    if diff.cut {
        writeln!(out, "{INDENT}    {}", paint(FAINT, format!("{:>width$} │ …", "")))?;
    }
    Ok(())
}

//! Colours and alignment for the terminal. `anstream` drops the colours where they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::model::Verdict;
use crate::support::text::visible_lines;
use std::io::{self, Write};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const JUDGES: Style = AnsiColor::Magenta.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const STRONG: Style = Style::new().bold();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD.bold(),
        Verdict::JudgeError => JUDGES.bold(),
        verdict if verdict.is_failure() => BAD.bold(),
        _ => DOUBTFUL.bold(),
    }
}

/// `text`, with spaces after it up to `width` columns.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(columns(text))))
}

/// The width of `text` on a terminal. Colours take none.
pub fn columns(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(unicode_width::UnicodeWidthStr::width).sum()
}

/// One line for each row, with the columns aligned. One overlong cell does not widen its column.
pub fn aligned<const N: usize>(rows: &[[String; N]]) -> impl Iterator<Item = String> {
    const WIDEST_COLUMN: usize = 50;
    let widest = |at: usize| rows.iter().map(|row| columns(&row[at])).max().unwrap_or_default();
    let widths: [_; N] = std::array::from_fn(|at| widest(at).min(WIDEST_COLUMN));
    rows.iter().map(move |row| {
        let cells: [_; N] = std::array::from_fn(|at| padded(&row[at], widths[at]));
        cells.join("  ").trim_end().to_owned()
    })
}

/// Writes a user's or a program's text, escaped, with `indent` before each line.
pub fn write_indented(text: &str, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    for line in visible_lines(text.as_bytes()).lines() {
        writeln!(out, "{indent}{line}")?;
    }
    Ok(())
}

/// Writes the rows with their columns aligned, below a heading.
pub fn write_table<const N: usize>(rows: &[[String; N]], out: &mut dyn Write) -> io::Result<()> {
    for line in aligned(rows) {
        writeln!(out, "  {line}")?;
    }
    Ok(())
}

//! GitHub Actions' workflow commands: annotates failures, and escapes commands in users' text.

use std::io::{self, Write};
use std::sync::LazyLock;

use regex::Regex;

use super::suites::{self, TestStatus, TestView};
use crate::model::{Report, Verdict};
use crate::support::text::{shortened, visible};

/// GitHub's limits on one step's annotations of each level, and on the length of each.
const MOST_ANNOTATIONS: usize = 10;
const MOST_CHARACTERS: usize = 4000;
const MOST_TITLE_CHARACTERS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Error,
    Warning,
    Notice,
}

/// A name and a value, such as `file` and a path.
type Property = (&'static str, String);

/// `locate` turns a submission's path into the one that the repository knows it by.
pub fn annotate(
    report: &Report,
    locate: &dyn Fn(&str) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut tests = Vec::new();
    for suite in suites::of_report(report) {
        tests.extend(suite.tests.into_iter().map(|test| (suite.name.clone(), test)));
    }
    for change in report.changes().filter(|change| !change.worse) {
        tests.push((suites::BASELINE.to_owned(), suites::of_change(report, change)));
    }
    tests.sort_by_key(|(_, test)| test.status);

    for level in [Level::Error, Level::Warning] {
        let own: Vec<_> =
            tests.iter().filter(|(_, test)| level_of(report, test) == Some(level)).collect();
        // If there are too many, the last annotation counts the rest.
        let shown = if own.len() > MOST_ANNOTATIONS { MOST_ANNOTATIONS - 1 } else { own.len() };
        for (suite, test) in &own[..shown] {
            let title = format!("{} {} in {suite}", test.label, test.name);
            let mut properties = place_of(test, locate);
            properties.push(("title", shortened(&title, MOST_TITLE_CHARACTERS)));
            write_command(level, &properties, &test.explanation(), out)?;
        }
        if shown < own.len() {
            let rest = format!("and {} more; the log has them", own.len() - shown);
            write_command(level, &[("title", "ojudge".to_owned())], &rest, out)?;
        }
    }
    if let Some(baseline) = &report.baseline {
        let title = format!("Since {}", visible(baseline.file.as_bytes()));
        write_command(Level::Notice, &[("title", title)], &baseline.summary(), out)?;
    }
    Ok(())
}

/// Only what fails the run is an error.
fn level_of(report: &Report, test: &TestView) -> Option<Level> {
    let is_unclear = test.result.is_some_and(|result| result.verdict == Verdict::Unclear);
    match test.status {
        TestStatus::Error => Some(Level::Error),
        TestStatus::Failed if report.class.is_some() && is_unclear => Some(Level::Warning),
        TestStatus::Failed if report.class.is_some() || test.known => None,
        TestStatus::Failed => Some(Level::Error),
        TestStatus::Warning => Some(Level::Warning),
        TestStatus::Skipped | TestStatus::Passed => None,
    }
}

/// The submission's file, and the line of it that a compiler complains of.
fn place_of(test: &TestView, locate: &dyn Fn(&str) -> String) -> Vec<Property> {
    let Some(file) = test.result.and_then(|result| result.file.as_deref()) else {
        return Vec::new();
    };
    let mut place = vec![("file", locate(file))];
    if test.verdict == Some(Verdict::CompileError)
        && let Some(line) = first_error_line(test.message, file)
    {
        place.push(("line", line));
    }
    place
}

/// The first line of `file` that a compiler's message names, other than in a warning.
fn first_error_line(message: &str, file: &str) -> Option<String> {
    let name = regex::escape(file.rsplit('/').next().unwrap_or(file));
    // Rust puts the place on a line of its own, without a severity.
    let place = format!(r"(?m)(?:^|[ /]){name}:(?<line>\d+)(?::\d+)?(?:$|: (?<severity>\w*))");
    let error = Regex::new(&place).ok()?.captures_iter(message).find(|found| {
        found
            .name("severity")
            .is_none_or(|severity| !matches!(severity.as_str(), "warning" | "note"))
    })?;
    Some(error["line"].to_owned())
}

fn write_command(
    level: Level,
    properties: &[Property],
    message: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let command = match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Notice => "notice",
    };
    let properties: Vec<_> = properties
        .iter()
        .map(|(name, value)| format!("{name}={}", escape_property(value)))
        .collect();
    let message = escape_data(&shortened(message, MOST_CHARACTERS));
    let line = format!("::{command} {}::{message}", properties.join(","));
    writeln!(out, "{}", line.replace("##[", r"##\["))
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

/// How a format can escape `:` and `[` without changing their meaning.
#[derive(Clone, Copy)]
pub struct Escapes {
    colon: &'static str,
    bracket: &'static str,
}

impl Escapes {
    pub const TEXT: Self = Self { colon: r"\:", bracket: r"\[" };
    pub const JSON: Self = Self { colon: r"\u003a", bracket: r"\u005b" };
    pub const MARKUP: Self = Self { colon: "&#58;", bracket: "&#91;" };
}

/// The runner obeys `::name::` at a line's start, and the older `##[name]` anywhere in a line.
pub fn escape_commands(text: &str, escapes: Escapes) -> String {
    text.split_inclusive(['\n', '\r']).map(|line| escape_line(line, escapes)).collect()
}

fn escape_line(line: &str, escapes: Escapes) -> String {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(\s*):(:[\w-]+(?: .*)?::)").expect("a fixed expression"));
    // A colour in the middle of a command must not hide it: the log may drop colours later.
    let plain = anstream::adapter::strip_str(line).to_string();
    if !plain.contains("##[") && !COMMAND.is_match(&plain) {
        return line.to_owned();
    }
    let plain = plain.replace("##[", &format!("##{}", escapes.bracket));
    COMMAND.replace(&plain, format!("${{1}}{}$2", escapes.colon)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_command_are_escaped() {
        let text = "  ::error file=a::x\nsee ##[add-mask]y\r::debug::\nstd::a::b\n";
        let safe = "  \\::error file=a::x\nsee ##\\[add-mask]y\r\\::debug::\nstd::a::b\n";
        assert_eq!(escape_commands(text, Escapes::TEXT), safe);
    }

    #[test]
    fn colours_hide_no_command_and_stay_on_other_lines() {
        let text = "#\x1b[1m#[error]\n\x1b[1mbold\x1b[0m\n";
        assert_eq!(escape_commands(text, Escapes::TEXT), "##\\[error]\n\x1b[1mbold\x1b[0m\n");
    }
}

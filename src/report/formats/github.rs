//! GitHub Actions' workflow commands: annotates failures, and escapes commands in users' text.

use std::io::{self, Write};
use std::sync::LazyLock;

use regex::Regex;

use super::suites;
use super::suites::{Test, TestStatus};
use crate::model::{Report, Verdict};
use crate::support::text::{shortened, visible};

/// GitHub's limits on one step's annotations of each level, and on the length of each.
const MOST_ANNOTATIONS: usize = 10;
const MOST_CHARACTERS: usize = 4000;
const MOST_TITLE_CHARACTERS: usize = 200;

/// `locate` turns a submission's path into the one that the repository knows it by.
pub fn annotate(
    report: &Report,
    locate: &dyn Fn(&str) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let suites = suites::of_report(report);
    let tests = suites.iter().flat_map(|suite| suite.tests.iter().map(|test| (&*suite.name, test)));
    let harmless = report.changes().filter(|change| !change.worse);
    let harmless: Vec<_> = harmless.map(|change| suites::of_change(report, change)).collect();
    let mut tests: Vec<_> =
        tests.chain(harmless.iter().map(|test| (suites::BASELINE, test))).collect();
    tests.sort_by_key(|(_, test)| test.status);

    for wanted in ["error", "warning"] {
        let own: Vec<_> =
            tests.iter().filter(|(_, test)| level(report, test) == Some(wanted)).collect();
        let shown = if own.len() > MOST_ANNOTATIONS { MOST_ANNOTATIONS - 1 } else { own.len() };
        for (suite, test) in &own[..shown] {
            let title = format!("{} {} in {suite}", test.label, test.name);
            let mut properties = place(test, locate);
            properties.push(("title", shortened(&title, MOST_TITLE_CHARACTERS)));
            command(wanted, &properties, &test.explanation(), out)?;
        }
        if shown < own.len() {
            let rest = format!("and {} more; the log has them", own.len() - shown);
            command(wanted, &[("title", "ojudge".to_owned())], &rest, out)?;
        }
    }
    let Some(baseline) = &report.baseline else { return Ok(()) };
    let title = format!("Since {}", visible(baseline.file.as_bytes()));
    command("notice", &[("title", title)], &baseline.summary(), out)
}

/// Only what fails the run is an error.
fn level(report: &Report, test: &Test) -> Option<&'static str> {
    let is_unclear = || test.result.is_some_and(|result| result.verdict == Verdict::Unclear);
    match test.status {
        TestStatus::Error => Some("error"),
        TestStatus::Failed if report.class.is_some() => is_unclear().then_some("warning"),
        TestStatus::Failed => (!test.known).then_some("error"),
        TestStatus::Warning => Some("warning"),
        TestStatus::Skipped | TestStatus::Passed => None,
    }
}

/// The submission's file, and the line of it that a compiler complains of.
fn place(test: &Test, locate: &dyn Fn(&str) -> String) -> Vec<(&'static str, String)> {
    let Some(file) = test.result.and_then(|result| result.file.as_deref()) else {
        return Vec::new();
    };
    let mut place = vec![("file", locate(file))];
    if test.label == Verdict::CompileError.code() {
        let name = regex::escape(file.rsplit('/').next().unwrap_or(file));
        // A warning's line is not the cause. Rust puts the place on a line of its own.
        let at_line = Regex::new(&format!(r"(?m)(?:^|[ /]){name}:(\d+)(?::\d+)?(?:$|: (\w*))"));
        let line = at_line.ok().and_then(|pattern| {
            let is_harmless = |word: regex::Match| matches!(word.as_str(), "warning" | "note");
            let mut found = pattern.captures_iter(test.message);
            Some(found.find(|found| !found.get(2).is_some_and(is_harmless))?[1].to_owned())
        });
        place.extend(line.map(|line| ("line", line)));
    }
    place
}

fn command(
    level: &str,
    properties: &[(&str, String)],
    message: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |(name, value): &(&str, String)| {
        format!("{name}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    let message = data(&shortened(message, MOST_CHARACTERS));
    let line = format!("::{level} {}::{message}", properties.join(","));
    writeln!(out, "{}", line.replace("##[", r"##\["))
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
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(\s*):(:[\w-]+(?: .*)?::)").expect("a fixed expression"));
    let line = |line: &str| {
        // Colours may be dropped further on, which would join what they part.
        let plain = anstream::adapter::strip_str(line).to_string();
        if !plain.contains("##[") && !COMMAND.is_match(&plain) {
            return line.to_owned();
        }
        let plain = plain.replace("##[", &format!("##{}", escapes.bracket));
        COMMAND.replace(&plain, format!("${{1}}{}$2", escapes.colon)).into_owned()
    };
    text.split_inclusive(['\n', '\r']).map(line).collect()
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

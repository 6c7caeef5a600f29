//! Warns of settings and case files that are valid, but most likely not what their author meant.

use std::io::Read;

use crate::model::Comparison;
use crate::problem::{Check, Data, Problem};
use crate::support::files::read_at_most;
use crate::support::text::{clean, display_path, visible};
use crate::support::threads::{Threads, cores};
use crate::support::units::plural;

/// Only so much of each file is read, so that large cases cost nothing.
const START_BYTES: u64 = 4096;
/// For so many files, it pays to start a thread that reads them.
const FILES_PER_THREAD: usize = 250;

pub fn warnings(problem: &Problem) -> Vec<String> {
    let mut warnings = Vec::from_iter(wide_tolerance(problem));
    let id = visible(problem.id().as_bytes());
    let idle = [unused_flags(problem), unsanitized_suite(problem), hidden_crash(problem)];
    warnings.extend(idle.into_iter().flatten().map(|warning| format!("{id}: {warning}")));
    if problem.keeps_bytes() {
        return warnings;
    }
    let files: Vec<_> = problem.cases.iter().flat_map(|case| case.data()).map(|it| it.1).collect();
    let wanted = files.len() / FILES_PER_THREAD;
    let oddities = match (wanted > 1).then(|| Threads::new(wanted.min(cores()))) {
        Some(Ok(threads)) => threads.map(&files, |data| oddity(data)),
        _ => files.iter().map(|data| oddity(data)).collect::<Vec<_>>(),
    };
    let found = oddities.into_iter().zip(files);
    let mut odd: Vec<_> =
        found.filter_map(|(oddity, data)| Some((oddity?, data.place()))).collect();
    odd.sort_by_key(|(oddity, _)| *oddity);
    warnings.extend(odd.chunk_by(|one, other| one.0 == other.0).map(|alike| {
        let ((oddity, path), count) = (alike[0], plural(alike.len(), "such case file"));
        let fix = "save it as UTF-8 with LF or CRLF line ends";
        format!("{}: {oddity} ({count} in all); {fix}", display_path(path))
    }));
    warnings
}

/// As from `1e6` in place of `1e-6`, or from a count of digits.
fn wide_tolerance(problem: &Problem) -> Option<String> {
    let Check::Compare(usual) = &problem.check else { return None };
    let own = problem.case_setup.settings.values().filter_map(|it| it.comparison.as_ref());
    let too_wide = |how: &Comparison| {
        (how.relative_tolerance.filter(|&it| it >= 1.0))
            .or(how.absolute_tolerance.filter(|&it| it > 1.0))
    };
    let tolerance = [usual].into_iter().chain(own).find_map(too_wide)?;
    Some(format!(
        "{}: a tolerance of {tolerance} accepts numbers that are far off; it is the error that is \
         allowed, as in 1e-6 for six digits",
        visible(problem.id().as_bytes())
    ))
}

fn unused_flags(problem: &Problem) -> Option<&'static str> {
    let has_flags =
        problem.submission.rules.language_tables.values().any(|it| it.contains_key("flags"));
    (has_flags && problem.submission.project.is_some()).then_some(
        "`flags` under [languages] do not reach a project; put them into its `build`, as in \
         \"make CFLAGS=-ansi\", or into a supplied makefile",
    )
}

fn unsanitized_suite(problem: &Problem) -> Option<&'static str> {
    let is_command = problem.suites.iter().any(|it| it.suite.framework.language.is_empty());
    (problem.submission.rules.sanitize && is_command).then_some(
        "`sanitize` does not reach what a suite's command compiles; add -fsanitize=address,undefined \
         to that command's own flags",
    )
}

/// A pipeline's exit code is that of its last command.
fn hidden_crash(problem: &Problem) -> Option<&'static str> {
    let commands = problem.cases.iter().flat_map(|case| &case.given.command);
    let mut lines = commands.filter(|it| it.words()[0] == "sh").filter_map(|it| it.shell_line());
    let is_piped = |line: &str| {
        line.split_once("{program}").is_some_and(|it| it.1.replace("||", "").contains('|'))
    };
    lines.any(is_piped).then_some(
        "a `command` pipes the program into another, so its crash or exit code goes unseen; to count \
         them, write [\"bash\", \"-c\", \"set -o pipefail; …\"]",
    )
}

/// What an editor hides in a file, and a right program neither reads nor prints.
fn oddity(data: &Data) -> Option<&'static str> {
    // Each oddity has one of these bytes. Most files have none, and cost one read.
    let (mut file, mut raw) = (data.open(true).ok()?, [0; START_BYTES as usize]);
    let count = file.read(&mut raw).ok()?;
    memchr::memchr3(0, b'\r', 0x1a, &raw[..count])?;

    let start =
        clean(raw[..count].chain(file)).and_then(|it| read_at_most(it, START_BYTES)).ok()?;
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    let is_wide = |[a, b]: &[u8; 2]| *a.min(b) == 0 && is_text(a.max(b));
    let text = start.strip_suffix(b"\x1a").unwrap_or(&start);
    if !text.iter().all(is_text) {
        let is_utf16 = start.len() > 1 && start.as_chunks().0.iter().all(is_wide);
        return is_utf16
            .then_some("looks like UTF-16 without a byte-order mark, so it is read as bytes");
    }
    if text.trim_ascii_end().windows(2).any(|pair| pair[0] == b'\r' && !b"\r\n".contains(&pair[1]))
    {
        return Some("has lines that end in CR alone, which is not read as a line end");
    }
    (text.len() < start.len()).then_some("ends in DOS's Ctrl-Z, which is read as part of the text")
}

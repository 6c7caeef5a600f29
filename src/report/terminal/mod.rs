//! The report as a person reads it: the verdict, the place, the cause, and the next step.

pub mod changes;
pub mod checkup;
pub mod class_summary;
pub mod findings;
pub mod listing;
pub mod progress;
pub mod stress;
pub mod style;

use std::collections::HashSet;
use std::io::{self, Write};

use style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, columns, of_verdict, padded, paint};

use super::Verbosity;
use crate::judge::diagnose::flags;
use crate::model::{
    BuildInfo, CaseResult, Diff, DiffSide, Excerpt, GroupScore, Report, SubmissionResult, Verdict,
};
use crate::support::text::{clip, visible, visible_lines};
use crate::support::units::{ByteSize, decimal, display_ms, plural};

/// How many of one program's failures are shown in full, and how many more on a line each.
const FULL_FAILURES: usize = 3;
const LISTED_FAILURES: usize = 200;

/// Among more programs than this, one that passes gets a single line.
const FULL_PASSES: usize = 10;

const SUMMARY_COLUMNS: usize = 100;
/// A small input is kept whole, but may have more lines than a screen.
const EXCERPT_LINES: usize = 50;
const INDENT: &str = "      ";

pub fn render(report: &Report, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let is_brief = |result: &SubmissionResult| {
        verbosity == Verbosity::Normal
            && report.results.len() > FULL_PASSES
            && result.verdict == Verdict::Accepted
    };
    for (index, result) in report.results.iter().enumerate() {
        if index > 0 && is_brief(result) && !is_brief(&report.results[index - 1]) {
            writeln!(out)?;
        }
        if verbosity == Verbosity::Quiet || is_brief(result) {
            writeln!(out, "{}  ({})", summary(result), title(report, result))?;
            // Even a quiet run says why the judge's side failed.
            let cause = result.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
            if matches!(result.verdict, Verdict::JudgeError | Verdict::Unclear) {
                indented(cause.map_or(&result.message, |case| &case.message), INDENT, out)?;
            }
            continue;
        }
        if index > 0 {
            writeln!(out)?;
        }
        one_result(report, result, verbosity, out)?;
    }
    if report.results.len() > 1 {
        let accepted =
            report.results.iter().filter(|result| result.verdict == Verdict::Accepted).count();
        writeln!(out, "\n{accepted} of {} accepted", plural(report.results.len(), "program"))?;
    }
    let unanswered: usize = report.problems.iter().map(|problem| problem.unanswered).sum();
    if unanswered > 0 {
        writeln!(out, "skipped {} without an answer", plural(unanswered, "input"))?;
    }
    changes::render(report, verbosity, out)?;
    if let Some(shard) = &report.shard {
        let own: usize = report.results.iter().map(|result| result.cases.len()).sum();
        let (part, all) = (format!("{}/{}", shard.index, shard.count), plural(shard.total, "case"));
        writeln!(
            out,
            "shard {part}: {own} of {all}; `ojudge report` merges the shards' JSON reports"
        )?;
    }
    if report.interrupted {
        writeln!(out, "interrupted: the remaining cases were skipped")?;
    }
    Ok(())
}

pub fn title(report: &Report, result: &SubmissionResult) -> String {
    let origin = report.problem(&result.problem).map_or("", |problem| problem.origin());
    let student = result.student.as_ref().map(|id| format!("{id} · ")).unwrap_or_default();
    visible(format!("{}{origin} · {student}{}", result.problem, result.submission).as_bytes())
}

fn one_result(
    report: &Report,
    result: &SubmissionResult,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let verbose = verbosity == Verbosity::Verbose;
    let cases = plural(result.cases.len(), "case");
    writeln!(out, "{} · {cases}", paint(STRONG, title(report, result)))?;
    let shows_build = verbose || result.verdict == Verdict::CompileError;
    if let Some(BuildInfo { command, version, .. }) = result.build.as_ref().filter(|_| shows_build)
    {
        let line = if version.is_empty() { command } else { &format!("{command}  ({version})") };
        writeln!(out, "  {}", paint(FAINT, visible(line.as_bytes())))?;
    }
    if verbose {
        result.build.iter().try_for_each(|build| indented(&build.warnings, "  ", out))?;
        writeln!(out, "  {}", paint(FAINT, format!("isolation: {}", report.isolation)))?;
    }
    indented(&result.message, "  ", out)?;

    let has_failed =
        |case: &CaseResult| !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped);
    let shows_output = |case: &CaseResult| case.detail.iter().any(|it| it.output.is_some());
    let is_shown = |case: &&CaseResult| {
        verbose || has_failed(case) || case.value().is_some() || shows_output(case)
    };
    let mut shown: Vec<_> = result.cases.iter().filter(is_shown).collect();
    if !verbose {
        // The judge's own failures must not be lost among the program's, nor new ones among known.
        let worse =
            report.changes().filter(|change| change.worse && change.problem == result.problem);
        let worse: HashSet<_> = worse.filter_map(|change| change.case.as_ref()).collect();
        shown.sort_by_key(|case| {
            (case.verdict != Verdict::JudgeError, !has_failed(case), !worse.contains(&case.name))
        });
    }
    let most = if verbose { usize::MAX } else { FULL_FAILURES + LISTED_FAILURES };
    let unlisted = shown.split_off(shown.len().min(most));
    let widths = shown.iter().map(|case| columns(&visible(case.name.as_bytes())));
    let width = widths.max().unwrap_or_default().min(40);
    let mut offered_shrinking = false;
    for (index, case) in shown.iter().enumerate() {
        write!(out, "{}", case_line(case, width))?;
        if has_failed(case) && (verbose || index < FULL_FAILURES) {
            writeln!(out)?;
            failure(case, out)?;
            if let Some(command) = result.again(case) {
                writeln!(out, "{INDENT}{} {command}", paint(FAINT, "again:"))?;
            }
            if let Some(command) = result.shrink(case).filter(|_| !offered_shrinking) {
                writeln!(out, "{INDENT}{} {command}", paint(FAINT, "shrink:"))?;
                offered_shrinking = true;
            }
            if index + 1 < shown.len() {
                writeln!(out)?;
            }
        } else if has_failed(case) {
            let summary = case.message.lines().next().unwrap_or_default();
            writeln!(out, "  {}", clip(summary.as_bytes(), SUMMARY_COLUMNS))?;
        } else {
            writeln!(out)?;
            for detail in case.detail.iter().filter(|_| verbose || shows_output(case)) {
                section("output, not checked", &detail.output, out)?;
                section("standard error", &detail.stderr, out)?;
            }
        }
    }
    if !unlisted.is_empty() {
        writeln!(out, "  and {} more; -v shows them all", unlisted.len())?;
    }
    if !shown.is_empty() || !result.message.is_empty() {
        writeln!(out)?;
    }
    for doubt in flags::of_result(result) {
        let hint = visible(doubt.to_string().as_bytes());
        writeln!(out, "{} {hint}", paint(DOUBTFUL.bold(), "hint:"))?;
    }
    let is_short = result.verdict != Verdict::Accepted || result.score != Some(result.max_score);
    if result.groups.len() > 1 && (verbose || is_short && result.verdict != Verdict::CompileError) {
        let group = |GroupScore { name, score, max_score }: &GroupScore| {
            format!(
                "{} {}/{}",
                visible(name.as_bytes()),
                decimal(*score, 2),
                decimal(*max_score, 2)
            )
        };
        let groups: Vec<_> =
            result.groups.iter().filter(|group| group.max_score > 0.0).map(group).collect();
        writeln!(out, "{}", paint(FAINT, format!("points: {}", groups.join(", "))))?;
    }
    writeln!(out, "{}", summary(result))
}

pub fn case_line(case: &CaseResult, name_width: usize) -> String {
    let verdict = paint(of_verdict(case.verdict), format!("{:<3}", case.verdict));
    let name = padded(&visible(case.name.as_bytes()), name_width);
    if case.verdict == Verdict::Skipped {
        return format!("  {verdict} {}", name.trim_end());
    }
    let (time, memory) = (display_ms(case.used.cpu_ms()), case.used.memory());
    let value = case.value().map(|value| format!("  {value:>12}")).unwrap_or_default();
    format!("  {verdict} {name}  {time:>7}  {memory:>8}{value}")
}

/// A failed case's message and evidence.
pub fn failure(case: &CaseResult, out: &mut dyn Write) -> io::Result<()> {
    indented(&case.message, INDENT, out)?;
    case.hint.iter().try_for_each(|hint| indented(&format!("hint: {hint}"), INDENT, out))?;
    let Some(detail) = case.detail.as_deref() else { return Ok(()) };
    if let Some(command) = &detail.command {
        for line in command.lines() {
            writeln!(out, "{INDENT}{} {}", paint(FAINT, "command:"), visible(line.as_bytes()))?;
        }
    }
    section("input", &detail.input, out)?;
    detail.diffs().try_for_each(|diff| differences(diff, out))?;
    section("transcript, < interactor, > program", &detail.transcript, out)?;
    section("output", &detail.output, out)?;
    section("standard error", &detail.stderr, out)?;
    section("the reference's answer", &detail.answer, out)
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

fn section(label: &str, excerpt: &Option<Excerpt>, out: &mut dyn Write) -> io::Result<()> {
    let Some(excerpt) = excerpt else { return Ok(()) };
    let is_long = excerpt.text.lines().count() > EXCERPT_LINES;
    let size = match (excerpt.total_bytes, excerpt.cut || is_long) {
        (0, _) => " (empty)".to_owned(),
        (bytes, true) => format!(" ({}, cut short)", ByteSize(bytes)),
        (_, false) => String::new(),
    };
    writeln!(out, "{INDENT}{}", paint(FAINT, format!("{label}{size}:")))?;
    // The bar keeps a program's text from passing for ours, or for a CI system's commands.
    let mut lines = excerpt.text.lines().take(EXCERPT_LINES).chain(is_long.then_some("…"));
    lines.try_for_each(|line| {
        writeln!(out, "{INDENT}  {} {}", paint(FAINT, "│"), visible(line.as_bytes()))
    })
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

/// `WA  21 of 24 cases, 70 of 100 points, slowest 31 ms`.
pub fn summary(result: &SubmissionResult) -> String {
    let skipped = result.count(Verdict::Skipped);
    let has_run = result.has_run();
    let mut parts = Vec::new();
    if !has_run || result.verdict == Verdict::JudgeError {
        parts.push(result.verdict.meaning().to_owned());
    }
    if has_run {
        let cases = plural(result.cases.len(), "case");
        parts.push(format!("{} of {cases}", result.count(Verdict::Accepted)));
        parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
        let reused = result.cases.iter().filter(|case| case.reused == Some(true)).count();
        parts.extend((reused > 0 && result.student.is_none()).then(|| format!("{reused} reused")));
    }
    match result.score {
        Some(score) if result.max_score > 0.0 => {
            parts.push(format!("{} of {} points", decimal(score, 2), decimal(result.max_score, 2)))
        }
        None if result.verdict == Verdict::JudgeError => parts.push("no score".to_owned()),
        _ => {}
    }
    parts.extend(result.total().map(|total| format!("objective {total}")));
    if has_run {
        let slowest = result.cases.iter().map(|case| case.used.cpu_ms()).fold(0.0, f64::max);
        parts.push(format!("slowest {}", display_ms(slowest)));
    }
    format!("{}  {}", paint(of_verdict(result.verdict), result.verdict), parts.join(", "))
}

pub fn indented(message: &str, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    visible_lines(message.as_bytes()).lines().try_for_each(|line| writeln!(out, "{indent}{line}"))
}

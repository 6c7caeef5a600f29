//! One program's result on the terminal: its build, the cases worth showing, hints and a summary.

use std::collections::HashSet;
use std::io::{self, Write};

use super::case::{INDENT, case_line, failure, section};
use super::style::{DOUBTFUL, FAINT, STRONG, columns, of_verdict, paint, write_indented};
use crate::judge::diagnose::flags;
use crate::model::{BuildInfo, CaseResult, Report, SubmissionResult, Verdict};
use crate::report::Verbosity;
use crate::support::text::{clip, visible};
use crate::support::units::{decimal, display_ms, plural};

/// How many of one program's failures are shown in full, and how many more on a line each.
const FULL_FAILURES: usize = 3;
const LISTED_FAILURES: usize = 200;

const SUMMARY_COLUMNS: usize = 100;
const WIDEST_NAME: usize = 40;

pub fn title(report: &Report, result: &SubmissionResult) -> String {
    let origin = report.problem(&result.problem).map_or("", |problem| problem.origin());
    let student = result.student.as_ref().map(|id| format!("{id} · ")).unwrap_or_default();
    visible(format!("{}{origin} · {student}{}", result.problem, result.submission).as_bytes())
}

pub fn render_briefly(
    report: &Report,
    result: &SubmissionResult,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{}  ({})", summary(result), title(report, result))?;
    // Even a quiet run says why there is no score.
    if matches!(result.verdict, Verdict::JudgeError | Verdict::Unclear) {
        let unjudged = result.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
        write_indented(unjudged.map_or(&result.message, |case| &case.message), INDENT, out)?;
    }
    Ok(())
}

pub fn render(
    report: &Report,
    result: &SubmissionResult,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_verbose = verbosity == Verbosity::Verbose;
    writeln!(
        out,
        "{} · {}",
        paint(STRONG, title(report, result)),
        plural(result.cases.len(), "case")
    )?;
    if let Some(build) = &result.build {
        if is_verbose || result.verdict == Verdict::CompileError {
            writeln!(out, "  {}", paint(FAINT, build_line(build)))?;
        }
        if is_verbose || result.verdict.is_failure() || build.warns_of_unset_variable() {
            write_indented(&build.warnings, "  ", out)?;
        }
    }
    if is_verbose {
        writeln!(out, "  {}", paint(FAINT, format!("isolation: {}", report.isolation)))?;
    }
    write_indented(&result.message, "  ", out)?;

    let cases =
        if is_verbose { result.cases.iter().collect() } else { notable_cases(report, result) };
    write_cases(result, &cases, verbosity, out)?;
    if !cases.is_empty() || !result.message.is_empty() {
        writeln!(out)?;
    }

    for rule in &result.broken_rules {
        writeln!(out, "{}", paint(STRONG, rule))?;
    }
    for doubt in flags::of_result(result) {
        let hint = visible(doubt.to_string().as_bytes());
        writeln!(out, "{} {hint}", paint(DOUBTFUL.bold(), "hint:"))?;
    }
    let has_full_points =
        result.verdict == Verdict::Accepted && result.score == Some(result.max_score);
    // A suite's tests may not compile while others pass.
    let is_unbuilt = result.verdict == Verdict::CompileError && !result.has_run();
    let groups_explain_score = !has_full_points && !is_unbuilt;
    if result.groups.len() > 1 && (is_verbose || groups_explain_score) {
        writeln!(out, "{}", paint(FAINT, points_by_group(result)))?;
    }
    writeln!(out, "{}", summary(result))
}

pub fn render_rerun_causes(result: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    if result.ran_again.is_empty() {
        return Ok(());
    }
    let causes: Vec<_> = result.ran_again.iter().map(ToString::to_string).collect();
    writeln!(out, "{INDENT}{}", paint(FAINT, format!("ran again: {}", causes.join("; "))))
}

fn build_line(BuildInfo { command, version, .. }: &BuildInfo) -> String {
    let line = if version.is_empty() { command.clone() } else { format!("{command}  ({version})") };
    visible(line.as_bytes())
}

fn has_failed(case: &CaseResult) -> bool {
    !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped)
}

/// A passing case has its output kept only if there is no answer to check it against.
fn has_output(case: &CaseResult) -> bool {
    case.detail.as_ref().is_some_and(|detail| detail.output.is_some())
}

/// The cases that are shown without `-v`, the most pressing first.
fn notable_cases<'a>(report: &Report, result: &'a SubmissionResult) -> Vec<&'a CaseResult> {
    let mut cases: Vec<_> = result
        .cases
        .iter()
        .filter(|case| has_failed(case) || case.value().is_some() || has_output(case))
        .collect();
    let regressed: HashSet<_> = report
        .changes()
        .filter(|change| change.worse && change.problem == result.problem)
        .filter_map(|change| change.case.as_ref())
        .collect();
    // The judge's own failures must not be lost among the program's, nor new ones among known.
    cases.sort_by_key(|case| {
        (case.verdict != Verdict::JudgeError, !has_failed(case), !regressed.contains(&case.name))
    });
    cases
}

fn write_cases(
    result: &SubmissionResult,
    cases: &[&CaseResult],
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_verbose = verbosity == Verbosity::Verbose;
    let most = if is_verbose { usize::MAX } else { FULL_FAILURES + LISTED_FAILURES };
    let (listed, unlisted) = cases.split_at(cases.len().min(most));
    let name_widths = listed.iter().map(|case| columns(&visible(case.name.as_bytes())));
    let name_width = name_widths.max().unwrap_or_default().min(WIDEST_NAME);
    let mut has_offered_shrinking = false;
    for (index, case) in listed.iter().enumerate() {
        let line = case_line(case, name_width);
        if !has_failed(case) {
            writeln!(out, "{line}")?;
            if (is_verbose || has_output(case))
                && let Some(detail) = &case.detail
            {
                section("output, not checked", &detail.output, out)?;
                section("standard error", &detail.stderr, out)?;
            }
        } else if is_verbose || index < FULL_FAILURES {
            writeln!(out, "{line}")?;
            failure(case, out)?;
            if let Some(command) = result.rerun_command(case) {
                writeln!(out, "{INDENT}{} {command}", paint(FAINT, "again:"))?;
            }
            if !has_offered_shrinking && let Some(command) = result.shrink_command(case) {
                writeln!(out, "{INDENT}{} {command}", paint(FAINT, "shrink:"))?;
                has_offered_shrinking = true;
            }
            if index + 1 < listed.len() {
                writeln!(out)?;
            }
        } else {
            let first_line = case.message.lines().next().unwrap_or_default();
            writeln!(out, "{line}  {}", clip(first_line.as_bytes(), SUMMARY_COLUMNS))?;
        }
    }
    if !unlisted.is_empty() {
        writeln!(out, "  and {} more; -v shows them all", unlisted.len())?;
    }
    Ok(())
}

/// `points: sample 0/20, secret 80/80`.
fn points_by_group(result: &SubmissionResult) -> String {
    let mut groups = Vec::new();
    for group in result.groups.iter().filter(|group| group.max_score > 0.0) {
        let name = visible(group.name.as_bytes());
        groups.push(format!("{name} {}/{}", decimal(group.score, 2), decimal(group.max_score, 2)));
    }
    format!("points: {}", groups.join(", "))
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
        if skipped > 0 {
            parts.push(format!("{skipped} skipped"));
        }
        let reused = result.cases.iter().filter(|case| case.reused == Some(true)).count();
        if reused > 0 && result.student.is_none() {
            parts.push(format!("{reused} reused"));
        }
    }
    if !result.broken_rules.is_empty() {
        parts.push(format!("{} broken", plural(result.broken_rules.len(), "rule")));
    }
    match result.score {
        Some(score) if result.max_score > 0.0 => {
            parts.push(format!("{} of {} points", decimal(score, 2), decimal(result.max_score, 2)))
        }
        None if result.verdict == Verdict::JudgeError => parts.push("no score".to_owned()),
        _ => {}
    }
    if let Some(total) = result.total() {
        parts.push(format!("objective {total}"));
    }
    if has_run {
        let slowest = result.cases.iter().map(|case| case.used.cpu_ms()).fold(0.0, f64::max);
        parts.push(format!("slowest {}", display_ms(slowest)));
    }
    format!("{}  {}", paint(of_verdict(result.verdict), result.verdict), parts.join(", "))
}

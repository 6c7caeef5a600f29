//! Markdown for a pull request's comment or a job's summary: the outcome first, then the evidence.

mod page;

use std::io::{self, Write};

use page::{Page, block, inline, note};

use super::suites::TestStatus::{Error, Failed, Passed, Skipped, Warning};
use super::suites::{self, SuiteKind, SuiteView};
use crate::judge::diagnose::flags;
use crate::model::{Changes, Class, Report, SubmissionResult, Verdict};
use crate::report::attention::{self, EXCUSED};
use crate::report::sum;
use crate::support::text::visible_lines;
use crate::support::units::{decimal, display_ms, plural};

/// How many failures are shown with their evidence. The others get a row each.
const FULL_FAILURES: usize = 5;

pub fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let suites = suites::of_report(report);
    let mut page = Page::default();
    page.add(&format!("## ojudge: {}", headline(report, &suites)));
    if let Some(shard) = &report.shard {
        page.add(&format!("This is shard {} of {}, not the whole run.", shard.index, shard.count));
    }
    match &report.class {
        Some(class) => {
            for_your_attention(&mut page, report, class);
            grades(&mut page, report, class);
        }
        None if report.findings.is_empty() => {
            programs(&mut page, report);
            hints(&mut page, report);
            if let Some(baseline) = &report.baseline {
                changes(&mut page, baseline);
            }
            failures(&mut page, &suites);
            objectives(&mut page, report);
        }
        None => {
            checks(&mut page, &suites);
            failures(&mut page, &suites);
        }
    }
    out.write_all(page.finish().as_bytes())
}

fn headline(report: &Report, suites: &[SuiteView]) -> String {
    let tests = || suites.iter().flat_map(|suite| &suite.tests);
    let count = |status| tests().filter(|test| test.status == status).count();
    let mark = |is_good| if is_good { "✅ " } else { "❌ " };
    let (mark, outcome) = if let Some(class) = &report.class {
        ("", attention::graded_text(class))
    } else if let Some(baseline) = &report.baseline {
        (mark(!baseline.is_worse()), baseline.summary())
    } else if report.findings.is_empty() {
        let cases = plural(report.results.iter().map(|result| result.cases.len()).sum(), "case");
        (mark(count(Passed) == tests().count()), format!("{} of {cases} passed", count(Passed)))
    } else {
        let passed = plural(count(Passed), "check");
        let faults = plural(count(Failed), "fault");
        (mark(count(Failed) == 0), format!("{passed} passed, {faults}"))
    };
    match count(Error) {
        _ if report.interrupted => format!("⚠️ interrupted; {outcome}"),
        0 => format!("{mark}{outcome}"),
        _ => format!("⚠️ the judge's side failed (JE); {outcome}"),
    }
}

fn programs(page: &mut Page, report: &Report) {
    let mut results: Vec<_> = report.results.iter().collect();
    results.sort_by_key(|result| result.passes());
    let header = ["Problem", "Submission", "Verdict", "Cases", "Points", "Slowest"];
    page.table(&header, results.into_iter().map(|result| program_row(report, result)));
    if !report.without_cases.is_empty() {
        let solvers = plural(report.without_cases.len(), "solver");
        page.add(&format!("Skipped {solvers} without cases."));
    }
    for account in report.results.iter().filter_map(SubmissionResult::account).take(FULL_FAILURES) {
        page.add(&block(&visible_lines(account.as_bytes())));
    }
}

fn program_row(report: &Report, result: &SubmissionResult) -> Vec<String> {
    let unchosen = report.case_count(result).saturating_sub(result.cases.len());
    let failed = result.cases.iter().filter(|case| case.verdict.is_failure()).count();
    let counts: Vec<_> = [
        (result.count(Verdict::Accepted), "passed"),
        (failed, "failed"),
        (result.count(Verdict::JudgeError), "not judged"),
        (unchosen + result.count(Verdict::Skipped), "not run"),
    ]
    .into_iter()
    .filter(|(count, _)| *count > 0)
    .map(|(count, what)| format!("{count} {what}"))
    .collect();
    let points = match result.score {
        Some(score) => format!("{} of {}", decimal(score, 2), decimal(result.max_score, 2)),
        None => "no score".to_owned(),
    };
    let ran = result.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
    let slowest = ran.map(|case| case.used.cpu_ms()).reduce(f64::max);
    vec![
        inline(&result.problem),
        inline(&result.submission),
        format!("**{}**", result.verdict),
        counts.join(", "),
        points,
        slowest.map(display_ms).unwrap_or_default(),
    ]
}

fn hints(page: &mut Page, report: &Report) {
    let mut rows = Vec::new();
    for result in &report.results {
        for doubt in flags::of_result(result) {
            rows.push(vec![inline(&result.submission), note(&doubt.cause), note(&doubt.remedy)]);
        }
    }
    page.table(&["Submission", "Hint", "Remedy"], rows.into_iter());
}

fn objectives(page: &mut Page, report: &Report) {
    let results = || report.results.iter().filter(|result| result.objective.is_some());
    if results().next().is_some() {
        page.add("### Objectives");
    }
    let row = |result: &SubmissionResult, case: &str, value: Option<f64>| {
        let value = value.map_or("none".to_owned(), |value| value.to_string());
        vec![inline(&result.problem), inline(&result.submission), case.to_owned(), value]
    };
    let totals = results().map(|result| row(result, "**total**", result.total()));
    let cases = results().flat_map(|result| {
        result.cases.iter().map(|case| row(result, &inline(&case.name), case.value()))
    });
    page.table(&["Problem", "Submission", "Case", "Value"], totals.chain(cases));
}

fn changes(page: &mut Page, baseline: &Changes) {
    if baseline.changes.is_empty() {
        return page.add(&format!("No case has changed since {}.", inline(&baseline.file)));
    }
    page.add(&format!("### Changes since {}", inline(&baseline.file)));
    let rows = baseline.changes.iter().map(|change| {
        let stress = if change.worse { "**" } else { "" };
        vec![
            format!("{stress}{}{stress}", change.kind.label()),
            inline(&change.problem),
            inline(&change.submission),
            inline(change.case.as_deref().unwrap_or("all cases")),
            inline(&change.message),
        ]
    });
    page.table(&["Change", "Problem", "Submission", "Case", "Details"], rows);
}

fn checks(page: &mut Page, suites: &[SuiteView]) {
    let row = |suite: &SuiteView| {
        let count = |status| suite.tests.iter().filter(|test| test.status == status).count();
        let counts =
            [Passed, Failed, Warning, Error, Skipped].map(|status| count(status).to_string());
        [inline(&suite.name)].into_iter().chain(counts).collect::<Vec<_>>()
    };
    let header = ["Problem", "Passed", "Faults", "Warnings", "Judge errors", "Not made"];
    page.table(&header, suites.iter().map(row));
}

fn failures(page: &mut Page, suites: &[SuiteView]) {
    // The table of changes has shown the regressions.
    let suites: Vec<_> =
        suites.iter().filter(|suite| suite.kind != SuiteKind::Regressions).collect();
    let mut tests = Vec::new();
    for suite in &suites {
        let prefix = if suites.len() > 1 { format!("{} · ", suite.name) } else { String::new() };
        for test in suite.tests.iter().filter(|test| test.status <= Warning) {
            tests.push((inline(&format!("{prefix}{}", test.name)), test));
        }
    }
    if tests.is_empty() {
        return;
    }
    // The judge's own failures, and new ones, must not be lost among the rest.
    tests.sort_by_key(|(_, test)| (test.status, test.known));
    page.add("### Failures");
    let full_count = tests.iter().take(FULL_FAILURES).take_while(|(_, test)| !test.known).count();
    let (in_full, on_a_row) = tests.split_at(full_count);
    for (name, test) in in_full {
        page.add(&format!("**{}** {name}\n\n{}", test.label, block(&test.explanation())));
    }
    let rows = on_a_row.iter().map(|(name, test)| {
        let known = if test.known { " (known)" } else { "" };
        vec![format!("{}{known}", test.label), name.clone(), inline(&test.summary())]
    });
    page.table(&["Verdict", "Where", "Message"], rows);
}

fn for_your_attention(page: &mut Page, report: &Report, class: &Class) {
    let notes = attention::class_notes(class);
    let flagged = attention::students(&attention::topics(&report.records()));
    if !flagged.is_empty() || !notes.is_empty() {
        page.add("### For your attention");
    }
    page.table(&["Note"], notes.iter().map(|text| vec![note(text)]));

    let flagged_rows = flagged.iter().map(|&number| {
        let student = &class.students[number];
        let notes: Vec<_> = student.attention.iter().map(|text| note(text)).collect();
        vec![inline(&student.id), inline(&student.name), notes.join("; ")]
    });
    page.table(&["Student", "Name", "Why"], flagged_rows);

    let changed_rows = class.changed_totals.iter().map(|change| {
        vec![inline(&change.student), inline(&change.name), attention::change_text(change)]
    });
    page.table(&["Student", "Name", "Changed total"], changed_rows);
}

fn grades(page: &mut Page, report: &Report, class: &Class) {
    page.add("### Grades");
    let problems: Vec<_> = report.problems.iter().map(|problem| inline(&problem.id)).collect();
    let mut header = vec!["Student", "Name"];
    header.extend(problems.iter().map(String::as_str));
    header.push("Total");
    // The problems' columns alone explain a total that has no manual mark and no penalty.
    let has_penalties = class.students.iter().any(|student| student.penalty > 0.0);
    let has_sums = has_penalties || !class.manual.is_empty();
    if has_sums {
        header.push("Sum");
    }
    let rows = class.students.iter().map(|student| {
        let grade = |points| match points {
            None if student.excused => EXCUSED.to_owned(),
            _ => attention::grade_text(points),
        };
        let mut row = vec![inline(&student.id), inline(&student.name)];
        row.extend(student.marks.iter().map(|mark| grade(mark.points)));
        row.push(grade(student.total));
        if has_sums {
            row.push(sum::of_total(report, student).unwrap_or_default());
        }
        row
    });
    page.table(&header, rows);
}

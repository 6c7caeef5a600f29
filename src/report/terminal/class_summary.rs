//! A class's results as the teacher reads them in the terminal: how it went, and who needs attention.

use std::collections::HashSet;
use std::io::{self, Write};

use super::style::{DOUBTFUL, STRONG, of_verdict, paint, write_table};
use crate::model::{Class, ProblemInfo, Report, Student, Verdict};
use crate::report::attention::Topic;
use crate::report::{Verbosity, attention};
use crate::support::groups::counted;
use crate::support::text::visible;
use crate::support::units::{decimal, plural};

/// Without `-v`, more students than this with one reason are counted, and only a few are named.
const MOST_LISTED: usize = 8;
const EXAMPLES: usize = 3;
const MOST_CHANGES: usize = 20;

pub fn render(
    report: &Report,
    class: &Class,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    if verbosity == Verbosity::Verbose {
        let row = |student: &Student| {
            let total = student.total.map_or("-".to_owned(), |total| decimal(total, 2));
            [label(&student.id, &student.name), format!("{total:>6}  {}", student.notes.join("; "))]
        };
        table(class.students.iter().map(row), out)?;
        writeln!(out)?;
    }
    if verbosity != Verbosity::Quiet {
        for problem in &report.problems {
            one_problem(report, class, problem, out)?;
        }
    }
    if !class.layouts.is_empty() {
        let layouts: Vec<_> = class.layouts.iter().map(ToString::to_string).collect();
        writeln!(out, "layout: {}", layouts.join(", "))?;
    }
    let cases = report.results.iter().flat_map(|result| &result.cases);
    let judged = cases.filter(|case| case.verdict != Verdict::Skipped);
    let reused = judged.clone().filter(|case| case.reused == Some(true)).count();
    let ran = plural(judged.count() - reused, "case");
    writeln!(out, "{}; {ran} run, {reused} reused", attention::graded_text(class))?;
    changed_totals(class, verbosity, out)?;
    for_your_attention(report, class, verbosity, out)
}

/// `sum · 3 AC, 1 WA · mean 80 of 100`.
fn one_problem(
    report: &Report,
    class: &Class,
    problem: &ProblemInfo,
    out: &mut dyn Write,
) -> io::Result<()> {
    let results: Vec<_> =
        report.results.iter().filter(|result| result.problem == problem.id).collect();
    let excused: HashSet<_> =
        class.students.iter().filter(|student| student.exempt).map(|student| &student.id).collect();
    let mut verdicts = Vec::new();
    for result in &results {
        let is_excused = result.student.as_ref().is_some_and(|id| excused.contains(id));
        if !(is_excused && result.verdict == Verdict::Missing) {
            verdicts.push(result.verdict);
        }
    }
    let counts: Vec<_> = counted(verdicts)
        .into_iter()
        .map(|(verdict, count)| format!("{count} {}", paint(of_verdict(verdict), verdict)))
        .collect();
    let title = paint(STRONG, visible(problem.id.as_bytes()));
    write!(out, "{title}{} · {}", problem.origin(), counts.join(", "))?;

    if let Some(scored) = results.iter().find(|result| result.score.is_some()) {
        let scores: Vec<_> = results.iter().filter_map(|result| result.score).collect();
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        write!(out, " · mean {} of {}", decimal(mean, 1), decimal(scored.max_score, 2))?;
    }
    writeln!(out)
}

fn changed_totals(class: &Class, verbosity: Verbosity, out: &mut dyn Write) -> io::Result<()> {
    let changes = &class.changed_totals;
    if changes.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{}", paint(STRONG, format!("{} changed:", plural(changes.len(), "total"))))?;
    let most = if verbosity == Verbosity::Verbose { usize::MAX } else { MOST_CHANGES };
    let listed = changes.iter().take(most);
    table(
        listed.map(|change| [label(&change.student, &change.name), attention::change_text(change)]),
        out,
    )?;
    if changes.len() > most {
        writeln!(out, "  and {} more; index.html lists them all", changes.len() - most)?;
    }
    Ok(())
}

fn for_your_attention(
    report: &Report,
    class: &Class,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let topics = attention::topics(&report.records());
    let class_notes = attention::class_notes(class);
    if topics.is_empty() && class_notes.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{}", paint(DOUBTFUL.bold(), "For your attention:"))?;
    for note in class_notes {
        writeln!(out, "  {}", visible(note.as_bytes()))?;
    }

    let is_too_long =
        |topic: &Topic| verbosity != Verbosity::Verbose && topic.students.len() > MOST_LISTED;
    let mut rows = Vec::new();
    let mut listed = HashSet::new();
    for topic in &topics {
        let count = topic.students.len();
        let (named, count_label) = if !is_too_long(topic) {
            (count, None)
        } else if topic.reason.is_routine() {
            (0, Some(format!("{count} students")))
        } else {
            (EXAMPLES, Some(format!("{count} students in all")))
        };
        for &number in &topic.students[..named] {
            if listed.insert(number) {
                rows.extend(attention_rows(&class.students[number]));
            }
        }
        if let Some(label) = count_label {
            rows.push([label, topic.reason.title()]);
        }
    }
    table(rows.into_iter(), out)?;
    if topics.iter().any(is_too_long) {
        writeln!(out, "index.html, grades.csv and -v name every student")?;
    }
    for advice in topics.iter().filter_map(|topic| topic.reason.advice()) {
        writeln!(out, "{advice}")?;
    }
    Ok(())
}

/// A row for each of the student's notes. Only the first names the student.
fn attention_rows(student: &Student) -> impl Iterator<Item = [String; 2]> {
    student.attention.iter().enumerate().map(|(index, note)| {
        let who = if index == 0 { label(&student.id, &student.name) } else { String::new() };
        [who, note.clone()]
    })
}

fn label(id: &str, name: &str) -> String {
    format!("{id} {name}").trim_end().to_owned()
}

fn table(rows: impl Iterator<Item = [String; 2]>, out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<_> = rows.map(|row| row.map(|cell| visible(cell.as_bytes()))).collect();
    write_table(&rows, out)
}

//! A class's results as the teacher reads them in the terminal: how it went, and who needs attention.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use super::Verbosity;
use super::style::{DOUBTFUL, STRONG, aligned, of_verdict, paint};
use crate::model::{Class, ProblemInfo, Report, Student, SubmissionResult, Verdict};
use crate::support::text::visible;
use crate::support::units::{decimal, plural};

pub fn render(
    report: &Report,
    class: &Class,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    if verbosity == Verbosity::Verbose {
        table(out, class.students.iter(), |student| {
            let total = student.total.map_or("-".to_owned(), |total| decimal(total, 2));
            vec![format!("{total:>6}  {}", student.notes.join("; "))]
        })?;
        writeln!(out)?;
    }
    if verbosity != Verbosity::Quiet {
        for problem in &report.problems {
            one_problem(report, problem, out)?;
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
    let students = plural(class.students.len(), "student");
    writeln!(out, "{} of {students} graded; {ran} run, {reused} reused", class.graded())?;
    attention(report, class, out)
}

fn one_problem(report: &Report, problem: &ProblemInfo, out: &mut dyn Write) -> io::Result<()> {
    let results = || report.results.iter().filter(|result| result.problem == problem.id);
    let mut counts = BTreeMap::<Verdict, usize>::new();
    let exempt = report.class.iter().flat_map(|class| &class.students).filter(|it| it.exempt);
    let exempt: HashSet<_> = exempt.map(|student| Some(&student.id)).collect();
    let is_excused = |it: &SubmissionResult| {
        it.verdict == Verdict::Missing && exempt.contains(&it.student.as_ref())
    };
    for result in results().filter(|result| !is_excused(result)) {
        *counts.entry(result.verdict).or_default() += 1;
    }
    let counts = counts
        .iter()
        .map(|(&verdict, count)| format!("{count} {}", paint(of_verdict(verdict), verdict)));
    let origin = problem.origin();
    let title = paint(STRONG, visible(problem.id.as_bytes()));
    write!(out, "{title}{origin} · {}", counts.collect::<Vec<_>>().join(", "))?;
    let scores: Vec<_> = results().filter_map(|result| result.score).collect();
    if let Some(scored) = results().find(|result| result.score.is_some()) {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        write!(out, " · mean {} of {}", decimal(mean, 1), decimal(scored.max_score, 2))?;
    }
    writeln!(out)
}

fn attention(report: &Report, class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let students = class.students.iter().filter(|student| !student.attention.is_empty());
    if students.clone().next().is_none() && class.notes.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{}", paint(DOUBTFUL.bold(), "For your attention:"))?;
    table(out, students.clone(), |student| student.attention.clone())?;
    for note in &class.notes {
        writeln!(out, "  {}", visible(note.as_bytes()))?;
    }
    let mut notes = students.flat_map(|student| &student.attention);
    if notes.any(|note| note.contains(Verdict::Unclear.code())) {
        writeln!(
            out,
            "UNCLEAR leaves the grade empty: set `file` or `points` for the student in the adjustments file"
        )?;
    }
    if report.results.iter().any(|result| result.verdict == Verdict::JudgeError) {
        writeln!(
            out,
            "JE is not the student's fault, and leaves the grade empty: mend its cause, and grade again"
        )?;
    }
    Ok(())
}

/// Each student's id and name, with their lines beside them.
fn table<'a>(
    out: &mut dyn Write,
    students: impl Iterator<Item = &'a Student>,
    lines: impl Fn(&Student) -> Vec<String>,
) -> io::Result<()> {
    let mut rows = Vec::new();
    for student in students {
        let mut label = format!("{} {}", student.id, student.name).trim_end().to_owned();
        for line in lines(student) {
            rows.push([std::mem::take(&mut label), line].map(|cell| visible(cell.as_bytes())));
        }
    }
    aligned(&rows).try_for_each(|line| writeln!(out, "  {line}"))
}

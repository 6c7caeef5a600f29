//! A class's results as the teacher reads them in the terminal: how it went, and who needs attention.

use std::collections::HashSet;
use std::io::{self, Write};

use super::style::{DOUBTFUL, STRONG, aligned, of_verdict, paint};
use crate::model::{Class, ProblemInfo, Report, Student, SubmissionResult, Verdict};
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
    let is_verbose = verbosity == Verbosity::Verbose;
    changed_totals(class, is_verbose, out)?;
    for_your_attention(report, class, is_verbose, out)
}

fn one_problem(report: &Report, problem: &ProblemInfo, out: &mut dyn Write) -> io::Result<()> {
    let results = || report.results.iter().filter(|result| result.problem == problem.id);
    let exempt = report.class.iter().flat_map(|class| &class.students).filter(|it| it.exempt);
    let exempt: HashSet<_> = exempt.map(|student| Some(&student.id)).collect();
    let is_excused = |it: &SubmissionResult| {
        it.verdict == Verdict::Missing && exempt.contains(&it.student.as_ref())
    };
    let counts = counted(results().filter(|it| !is_excused(it)).map(|it| it.verdict));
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

fn changed_totals(class: &Class, is_verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let changes = &class.changed_totals;
    if changes.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{}", paint(STRONG, format!("{} changed:", plural(changes.len(), "total"))))?;
    let most = if is_verbose { usize::MAX } else { MOST_CHANGES };
    let listed = changes.iter().take(most);
    table(listed.map(|it| [label(&it.student, &it.name), attention::change_text(it)]), out)?;
    if changes.len() > most {
        writeln!(out, "  and {} more; index.html lists them all", changes.len() - most)?;
    }
    Ok(())
}

fn for_your_attention(
    report: &Report,
    class: &Class,
    is_verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let topics = attention::topics(&report.records());
    let flags = class.flags.iter().map(attention::flag_text);
    let of_class: Vec<_> = flags.chain(class.notes.iter().cloned()).collect();
    if topics.is_empty() && of_class.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{}", paint(DOUBTFUL.bold(), "For your attention:"))?;
    of_class.iter().try_for_each(|note| writeln!(out, "  {}", visible(note.as_bytes())))?;
    let (mut rows, mut listed, mut is_cut) = (Vec::new(), HashSet::new(), false);
    for Topic { reason, students } in &topics {
        let is_counted = !is_verbose && students.len() > MOST_LISTED;
        let most = match is_counted {
            true if reason.is_routine() => 0,
            true => EXAMPLES,
            false => usize::MAX,
        };
        for &place in students.iter().take(most).filter(|&&place| listed.insert(place)) {
            let student = &class.students[place];
            let mut label = label(&student.id, &student.name);
            rows.extend(
                student.attention.iter().map(|it| [std::mem::take(&mut label), it.clone()]),
            );
        }
        let in_all = if most == 0 { "" } else { " in all" };
        rows.extend(
            is_counted.then(|| [format!("{} students{in_all}", students.len()), reason.title()]),
        );
        is_cut |= is_counted;
    }
    table(rows.into_iter(), out)?;
    if is_cut {
        writeln!(out, "index.html, grades.csv and -v name every student")?;
    }
    topics.iter().filter_map(|topic| topic.reason.advice()).try_for_each(|it| writeln!(out, "{it}"))
}

fn label(id: &str, name: &str) -> String {
    format!("{id} {name}").trim_end().to_owned()
}

fn table(rows: impl Iterator<Item = [String; 2]>, out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<_> = rows.map(|row| row.map(|cell| visible(cell.as_bytes()))).collect();
    aligned(&rows).try_for_each(|line| writeln!(out, "  {line}"))
}

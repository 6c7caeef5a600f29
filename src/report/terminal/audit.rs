//! An audit's proposals, as the teacher reads them in the terminal.

use std::io::{self, Write};
use std::path::Path;

use super::style::{DOUBTFUL, STRONG, paint, write_indented};
use crate::judge::evidence::excerpt::excerpt_of_lines;
use crate::model::{Audit, Proposal, ProposalOutcome, Report};
use crate::report::Verbosity;
use crate::report::wording::audit as words;
use crate::support::text::{display_path, shell_words, visible};

const NAMED_PROGRAMS: usize = 3;
const SHOWN_OUTCOMES: usize = 3;
const SHOWN_LINES: usize = 12;
const LONGEST_SENTENCE: usize = 84;

pub fn render(
    report: &Report,
    audit: &Audit,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let id = report.problems.first().map_or("", |problem| &problem.id);
    writeln!(out, "{} · {}", paint(STRONG, visible(id.as_bytes())), words::tally(report, audit))?;
    writeln!(out, "\n{}", words::conclusion(report, audit))?;
    for proposal in &audit.proposals {
        if verbosity != Verbosity::Quiet {
            writeln!(out)?;
        }
        heading(report, proposal, verbosity, out)?;
        if verbosity != Verbosity::Quiet {
            details(audit, proposal, out)?;
        }
    }
    if let Some(held) = &audit.held_back {
        writeln!(out, "\n{}", words::held_back(held))?;
        given(&held.input, &held.args, out)?;
        write_indented(&words::unlike(&held.unlike).unwrap_or_default(), "      ", out)?;
        writeln!(out, "{}", words::IF_ALLOWED)?;
    }
    if let Some(failure) = &audit.reference_failure {
        writeln!(out, "\n{}", paint(DOUBTFUL, words::REFERENCE_FAILS))?;
        given(&failure.input, &failure.args, out)?;
        write_indented(&failure.message, "      ", out)?;
    }
    if let Some((advice, command)) = words::next_step(audit) {
        writeln!(out, "\n{advice}\n  {}", visible(command.as_bytes()))?;
        let page = Path::new(&audit.proposals[0].file).with_file_name("index.html");
        writeln!(
            out,
            "--reject bars a proposal's like; {} has each program's output",
            display_path(&page)
        )?;
    }
    Ok(())
}

/// `audit/1.in  stops 8: ana, bo, chen and 5 more`.
fn heading(
    report: &Report,
    proposal: &Proposal,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    let count = proposal.stops.len();
    let named = if verbosity == Verbosity::Verbose { count } else { count.min(NAMED_PROGRAMS) };
    let names: Vec<_> =
        proposal.stops[..named].iter().map(|id| words::program_name(report, id)).collect();
    let file = paint(STRONG, visible(proposal.file.as_bytes()));
    write!(out, "  {file}  stops {count}: {}", visible(names.join(", ").as_bytes()))?;
    if named < count {
        write!(out, " and {} more", count - named)?;
    }
    writeln!(out)
}

fn details(audit: &Audit, proposal: &Proposal, out: &mut dyn Write) -> io::Result<()> {
    given(&proposal.input, &proposal.args, out)?;
    let (shown, others) = proposal.outcomes.split_at(proposal.outcomes.len().min(SHOWN_OUTCOMES));
    let other_count: usize = others.iter().map(|outcome| outcome.programs.len()).sum();
    let rest = (other_count > 0).then(|| format!("{other_count} more fail in other ways"));

    let answer = or_nothing(&proposal.answer);
    let mut clauses: Vec<_> = shown.iter().map(|outcome| clause(audit, outcome)).collect();
    clauses.extend(rest.clone());
    let sentence = format!("{answer}, but {}", listed(clauses));
    // Where only spaces or line ends differ, the sentence would show no difference.
    let looks_right = |outcome: &ProposalOutcome| {
        outcome.output.as_deref().is_some_and(|output| output.trim() == answer.trim())
    };
    if !sentence.contains('\n')
        && sentence.len() <= LONGEST_SENTENCE
        && !shown.iter().any(looks_right)
    {
        field("expected", &sentence, out)?;
    } else {
        field("expected", answer, out)?;
        let lines = shown.iter().map(|outcome| {
            format!("{} × {}: {}", outcome.programs.len(), outcome.verdict, outcome.message)
        });
        field("but", &lines.chain(rest).collect::<Vec<_>>().join("\n"), out)?;
    }
    if let Some(unlike) = words::unlike(&proposal.unlike) {
        write_indented(&unlike, "      ", out)?;
    }
    if proposal.doubts_reference {
        writeln!(out, "      {}", paint(DOUBTFUL, words::REFERENCE_IN_DOUBT))?;
    }
    Ok(())
}

fn given(input: &str, args: &[String], out: &mut dyn Write) -> io::Result<()> {
    if !args.is_empty() {
        field("arguments", &shell_words(args), out)?;
    }
    if args.is_empty() || !input.is_empty() {
        field("input", if input.trim().is_empty() { "(empty)" } else { input }, out)?;
    }
    Ok(())
}

fn clause(audit: &Audit, outcome: &ProposalOutcome) -> String {
    let what = words::what_they_do(outcome, audit);
    match &outcome.output {
        Some(output) => format!("{what} {}", or_nothing(output)),
        None => what,
    }
}

/// `a, b and c`.
fn listed(mut clauses: Vec<String>) -> String {
    let last = clauses.pop().unwrap_or_default();
    if clauses.is_empty() { last } else { format!("{} and {last}", clauses.join(", ")) }
}

fn or_nothing(text: &str) -> &str {
    if text.trim().is_empty() { "nothing" } else { text.trim_end_matches('\n') }
}

/// A label, and beside it the first lines of a text.
fn field(label: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    let excerpt = excerpt_of_lines(text.as_bytes(), text.len() as u64, SHOWN_LINES);
    for (index, line) in excerpt.text.lines().enumerate() {
        writeln!(out, "      {:<9} {line}", if index == 0 { label } else { "" })?;
    }
    Ok(())
}

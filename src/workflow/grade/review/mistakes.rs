//! Judges a problem's known wrong submissions, so that a student's failure can be given a name.

use std::collections::HashSet;

use super::sources;
use crate::judge::diagnose::likeness;
use crate::model::{KnownMistake, SubmissionResult};
use crate::problem::{Example, Problem};
use crate::program::submission::Program;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::store::Store;
use crate::run::{Event, Observer, Runner};
use crate::support::error::Result;
use crate::support::text::visible;
use crate::workflow::grade::request::Fresh;

const COMMENT_STARTS: [&str; 6] = ["//", "/*", "# ", "\"\"\"", "'''", "-- "];
const COMMENT_ENDS: [&str; 3] = ["*/", "\"\"\"", "'''"];

/// How the known wrong submissions fail. `results` are the students'.
pub fn judge(
    runner: &Runner,
    store: &dyn Store,
    problems: &[Problem],
    results: &[SubmissionResult],
    fresh: &Fresh,
    observe: Observer,
) -> Result<Vec<KnownMistake>> {
    let mut entries = Vec::new();
    for problem in problems {
        for example in examples_worth_running(problem, results) {
            // Whatever is wrong with an example changes no grade, and is for `verify` to report.
            if let Ok(submission) = example.submission(problem.assignment(), runner.languages()) {
                let fresh = *fresh == Fresh::Everyone;
                entries.push(PlanEntry { fresh, ..PlanEntry::new(problem, submission) });
            }
        }
    }
    let plan = Plan { store: Some(store), ..Plan::new(entries) };
    let relabel = |event| match event {
        Event::Judging(count) => observe(Event::JudgingMistakes(count)),
        other => observe(other),
    };
    let judged = runner.run(&plan, &relabel)?.results;

    let mut mistakes = Vec::new();
    for (entry, result) in plan.entries.iter().zip(judged) {
        let failures = likeness::failures(&result);
        if result.score.is_some() && !failures.is_empty() {
            mistakes.push(KnownMistake {
                problem: result.problem,
                submission: result.submission,
                mistake: description(&entry.submission.program).unwrap_or_default(),
                failures,
            });
        }
    }
    mistakes.sort_by(|one, other| one.key().cmp(&other.key()));
    Ok(mistakes)
}

/// The examples that show a failure which some student has. The slow ones are costly to run.
fn examples_worth_running<'a>(
    problem: &'a Problem,
    results: &[SubmissionResult],
) -> Vec<&'a Example> {
    let failures: HashSet<_> = results
        .iter()
        .filter(|result| result.problem == problem.id() && result.verdict.is_failure())
        .map(|result| result.verdict)
        .collect();
    let examples = problem.authoring.examples.iter().flatten();
    examples.filter(|example| failures.iter().any(|&verdict| example.shows(verdict))).collect()
}

/// What the author says is wrong with the program, in the comment that its source opens with.
fn description(program: &Program) -> Option<String> {
    let Program::Source(source) = program else { return None };
    let entry_point = source.files.iter().find(|file| !file.is_supplied)?;
    let texts = sources::read(std::slice::from_ref(entry_point));
    first_comment(&texts.first()?.text)
}

/// The first line of the comment that a source opens with.
fn first_comment(source: &str) -> Option<String> {
    let mut lines =
        source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("#!"));
    let first_line = lines.next()?;
    let comment = COMMENT_STARTS.iter().find_map(|start| first_line.strip_prefix(start))?;
    let words = without_comment_marks(comment);
    if words.is_empty() {
        // The comment's opening mark stands on a line of its own.
        return lines.next().map(without_comment_marks);
    }
    Some(words)
}

fn without_comment_marks(mut line: &str) -> String {
    for end in COMMENT_ENDS {
        line = line.trim_end_matches(end);
    }
    visible(line.trim_start_matches(['/', '*', '!']).trim().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named_by_the_opening_comment() {
        for source in [
            "// Off by one.\n// More.",
            "#!/bin/sh\n\n# Off by one.",
            "\"\"\"Off by one.\"\"\"",
            "/**\n * Off by one.\n */",
        ] {
            assert_eq!(first_comment(source).as_deref(), Some("Off by one."), "{source}");
        }
        assert_eq!(first_comment("#include <stdio.h>\n// Reads."), None);
    }
}

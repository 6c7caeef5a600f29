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

/// Only those are run whose verdict some student got: the slow ones are costly.
pub fn judge(
    runner: &Runner,
    store: &dyn Store,
    problems: &[Problem],
    results: &[SubmissionResult],
    fresh: bool,
    observe: Observer,
) -> Result<Vec<KnownMistake>> {
    let failed = results.iter().filter(|result| result.verdict.is_failure());
    let seen: HashSet<_> = failed.map(|result| (result.problem.as_str(), result.verdict)).collect();
    let mut known = Vec::new();
    for problem in problems {
        // Whatever is wrong with them changes no grade, and is for `verify` to report.
        let examples = problem.authoring.examples.iter().flatten();
        let is_seen = |example: &&Example| {
            seen.iter().any(|&(id, verdict)| id == problem.id() && example.shows(verdict))
        };
        for example in examples.filter(is_seen) {
            if let Ok(submission) = example.submission(problem.assignment(), runner.languages()) {
                known.push(PlanEntry { fresh, ..PlanEntry::new(problem, submission) });
            }
        }
    }
    let plan = Plan { store: Some(store), ..Plan::new(known) };
    let relabel = |event| match event {
        Event::Judging(count) => observe(Event::JudgingMistakes(count)),
        other => observe(other),
    };
    let results = runner.run(&plan, &relabel)?.results;
    let judged = plan.entries.iter().zip(results).filter(|(_, result)| result.score.is_some());
    let mistakes = judged.map(|(entry, result)| KnownMistake {
        mistake: description(&entry.submission.program).unwrap_or_default(),
        failures: likeness::failures(&result),
        problem: result.problem,
        submission: result.submission,
    });
    let mut mistakes: Vec<_> = mistakes.filter(|known| !known.failures.is_empty()).collect();
    mistakes.sort_by(|one, other| one.key().cmp(&other.key()));
    Ok(mistakes)
}

fn description(program: &Program) -> Option<String> {
    let Program::Source(source) = program else { return None };
    let entry = source.files.iter().find(|file| !file.is_supplied)?;
    first_comment(&sources::read(std::slice::from_ref(entry)).first()?.text)
}

/// The first line of the comment that a source opens with.
fn first_comment(source: &str) -> Option<String> {
    let mut lines =
        source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("#!"));
    let first = lines.next()?;
    let marks = ["//", "/*", "# ", "\"\"\"", "'''", "-- "];
    let opened = marks.iter().find_map(|mark| first.strip_prefix(mark))?;
    let bare = |line: &str| {
        let line =
            ["*/", "\"\"\"", "'''"].iter().fold(line, |line, mark| line.trim_end_matches(mark));
        visible(line.trim_start_matches(['/', '*', '!']).trim().as_bytes())
    };
    Some(bare(opened)).filter(|words| !words.is_empty()).or_else(|| lines.next().map(bare))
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

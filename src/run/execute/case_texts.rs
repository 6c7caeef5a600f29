//! Adds a failed case's own texts to its evidence: the files that it gives, and its answers.

use std::io::Read;

use super::batch::Outputs;
use super::case_run::CaseRun;
use super::evidence::sample;
use super::worker::unreadable_output;
use crate::judge::evidence::excerpt::excerpt;
use crate::model::{CaseResult, Detail, Diff, DiffSide, Excerpt, NamedExcerpt, Verdict};
use crate::problem::{Case, Channel, Data, ReadAs};
use crate::support::error::{AtPath, Result};

/// A case may have thousands of files, and a report holds the evidence of each student's failure.
const MOST_FILES: usize = 3;
const MOST_ANSWERS: usize = 5;
/// A file with a zero among so many first bytes is not text.
const PROBED_BYTES: u64 = 512;

pub fn add(run: &CaseRun, outputs: &Outputs, result: &mut CaseResult) -> Result<()> {
    let mut evidence = result.detail.take().unwrap_or_default();
    evidence.files = given_files(run.case, &evidence)?;
    if run.problem.function().is_none() {
        add_answers(run.case, outputs, &mut evidence)?;
    } else if matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        // A call that ends has the expected value in its message.
        evidence.answer = Some(excerpt_of(run.case.answer())?);
    }
    if *evidence != Detail::default() {
        result.detail = Some(evidence);
    }
    Ok(())
}

/// The text files that the command or the input names. If they name none, all of a few.
fn given_files(case: &Case, evidence: &Detail) -> Result<Vec<NamedExcerpt>> {
    let command = evidence.command.as_deref().unwrap_or_default();
    let input = evidence.input.as_ref().map_or("", |input| &input.text);
    let is_named = |name: &str| command.contains(name) || input.contains(name);

    let mut files: Vec<_> =
        case.given.files.iter().filter(|(name, _)| !name.ends_with('/')).collect();
    if files.len() > MOST_FILES || files.iter().any(|(name, _)| is_named(name)) {
        files.retain(|(name, _)| is_named(name));
    }
    let mut shown = Vec::new();
    for (name, data) in files.into_iter().take(MOST_FILES) {
        if is_text(data)? {
            shown.push(NamedExcerpt { name: name.clone(), excerpt: excerpt_of(data)? });
        }
    }
    Ok(shown)
}

/// Adds each answer that the program did not give, and that no diff shows whole.
fn add_answers(case: &Case, outputs: &Outputs, evidence: &mut Detail) -> Result<()> {
    for ((channel, data), file) in case.answers().zip(&outputs.files) {
        if evidence.more_answers.len() == MOST_ANSWERS {
            break;
        }
        let answer = excerpt_of(data)?;
        let mut output = file.as_ref().map(sample).transpose().map_err(unreadable_output)?;
        let diff = evidence.diffs().find(|diff| diff.label.as_deref() == channel.label());
        if !is_worth_showing(&answer, output.as_ref(), diff) || !is_text(data)? {
            continue;
        }
        // Standard error is shown in any case, and an empty output says nothing.
        output.take_if(|output| channel == Channel::Stderr || output.total_bytes == 0);
        match channel.label() {
            Some(name) if channel != case.output_channel() => {
                let named = |excerpt| NamedExcerpt { name: name.to_owned(), excerpt };
                evidence.more_answers.push(named(answer));
                evidence.more_outputs.extend(output.map(named));
            }
            _ => {
                evidence.answer = Some(answer);
                evidence.output = output.or(evidence.output.take());
            }
        }
    }
    Ok(())
}

fn is_worth_showing(answer: &Excerpt, output: Option<&Excerpt>, diff: Option<&Diff>) -> bool {
    if answer.total_bytes == 0 {
        return false;
    }
    let (Some(output), Some(diff)) = (output, diff) else {
        return output.is_none_or(|output| output.text != answer.text);
    };
    // The first lines of a long answer add nothing to a diff.
    let is_in_diff = shows_whole(diff, DiffSide::Expected, answer)
        && shows_whole(diff, DiffSide::Actual, output);
    !answer.cut && !is_in_diff
}

/// Whether the text's characters all come, in order, on this side. A diff may add marks for space.
fn shows_whole(diff: &Diff, side: DiffSide, text: &Excerpt) -> bool {
    let lines = diff.lines.iter().filter(|line| line.side == side || line.side == DiffSide::Both);
    let shown: String = lines.flat_map(|line| &line.spans).map(|span| span.text.as_str()).collect();
    let mut shown = shown.chars();
    text.text.chars().filter(|c| !c.is_whitespace()).all(|wanted| shown.any(|c| c == wanted))
}

fn excerpt_of(data: &Data) -> Result<Excerpt> {
    let size = data.size()?;
    data.open(ReadAs::Text).and_then(|content| excerpt(content, size.0)).at(data.place())
}

fn is_text(data: &Data) -> Result<bool> {
    let mut start = Vec::new();
    let content = data.open(ReadAs::Text).at(data.place())?;
    content.take(PROBED_BYTES).read_to_end(&mut start).at(data.place())?;
    Ok(!start.contains(&0))
}

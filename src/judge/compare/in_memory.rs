//! The comparisons that leave out a part of the output, such as its prompts. They hold both texts
//! in memory.

use std::io;

use memchr::memmem;

use super::absence::{self, Explanation};
use super::cursor::{Cursor, Open};
use super::streams::{Mismatch, compare_streams};
use super::{hint, search};
use crate::judge::diff::{Spot, trim_end, trim_start};
use crate::model::{CompareMode, Comparison, DiffLine, DiffSide};
use crate::problem::{Answer, Data};

pub fn compare(how: &Comparison, answer: &Answer, output: &[u8]) -> io::Result<Option<Mismatch>> {
    let Some(Explanation { mut message, diff }) = difference(how, answer, output)? else {
        return Ok(None);
    };
    let mut doubt = None;
    for (looser, hint) in hint::candidates_in_memory(how, &answer.compared) {
        let answer = Answer::read(&looser, &Data::Bytes(answer.text.clone()));
        if let Ok(answer) = answer
            && difference(&looser, &answer, output)?.is_none()
        {
            message = format!("{}\n{}", message.lines().next().unwrap_or_default(), hint.cause);
            doubt = Some(hint);
            break;
        }
    }
    Ok(Some(Mismatch { message, diff, doubt }))
}

fn difference(how: &Comparison, answer: &Answer, output: &[u8]) -> io::Result<Option<Explanation>> {
    let (wanted, got) = (&answer.compared[..], &how.extracted(output)[..]);
    let found = match how.mode {
        CompareMode::Lines | CompareMode::Tokens | CompareMode::Exact => {
            return difference_of_matches(how, answer, output, got);
        }
        CompareMode::Ending => search::ending(how, wanted, got)
            .err()
            .map(|wrong| absence::wrong_ending(how, wanted, got, wrong)),
        CompareMode::Contains => search::contains(how, wanted, got)
            .err()
            .map(|missing| absence::missing_line(wanted, got, missing)),
        CompareMode::Substring => (!has_substring(how, wanted, got)).then(|| {
            let line = wanted.len() - trim_start(wanted).len()..trim_end(wanted).len();
            let missing = search::MissingLine { line, after: 0, is_too_early: false };
            absence::missing_line(wanted, got, missing)
        }),
        CompareMode::Regex => {
            let matches = |text| answer.pattern.as_ref().is_some_and(|it| it.is_match(text));
            (!matches(got) && !matches(trim_end(got)))
                .then(|| absence::no_match_of_answer(wanted, got))
        }
    };
    Ok(found.map(|found| match &how.extract {
        Some(pattern) => {
            let note = format!("only what matches {} is compared and shown", pattern.quoted());
            Explanation { message: format!("{}\n{note}", found.message), ..found }
        }
        None => found,
    }))
}

fn has_substring(how: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let wanted = trim_start(trim_end(answer));
    match how.ignore_case {
        true => memmem::find(&output.to_ascii_lowercase(), &wanted.to_ascii_lowercase()).is_some(),
        false => memmem::find(output, wanted).is_some(),
    }
}

/// Compares what `extract` took, but shows the difference in the texts that it came from.
fn difference_of_matches(
    how: &Comparison,
    answer: &Answer,
    output: &[u8],
    extracted: &[u8],
) -> io::Result<Option<Explanation>> {
    let open_answer: Open = &|| Ok(Box::new(&answer.compared[..]));
    let open_output: Open = &|| Ok(Box::new(extracted));
    let found =
        compare_streams(how, &mut Cursor::new(open_answer)?, &mut Cursor::new(open_output)?)?;
    Ok(found.map(|Mismatch { message, diff, .. }| {
        let Some(pattern) = &how.extract else { return Explanation { message, diff } };
        let spot = |side, text| {
            let is_changed =
                |line: &&DiffLine| line.side == side && line.spans.iter().any(|span| span.changed);
            let (line, mut passed) = (diff.lines.iter().find(is_changed)?.number, 0);
            let part = pattern.find_all(text, how.ignore_case).find(|part| {
                passed += 1 + memchr::memchr_iter(b'\n', &text[part.clone()]).count() as u64;
                passed >= line
            });
            part.map(|part| Spot { text, part })
        };
        match (spot(DiffSide::Expected, &answer.text[..]), spot(DiffSide::Actual, output)) {
            (None, None) => Explanation { message, diff },
            (expected, actual) => absence::wrong_match(pattern, output, expected, actual),
        }
    }))
}

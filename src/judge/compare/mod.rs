//! The built-in comparisons: `streams` for those of whole outputs, and `in_memory` for those that
//! leave out a part.

mod absence;
mod cursor;
mod describe;
mod edges;
mod hint;
mod in_memory;
mod layout;
mod lookalikes;
mod near_miss;
mod normalize;
#[cfg(test)]
mod partial_tests;
#[cfg(test)]
mod properties;
mod scan;
mod search;
mod streams;
#[cfg(test)]
mod tests;
mod value;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use self::cursor::{Cursor, Open};
use self::near_miss::Texts;
use self::normalize::normalize_output;
use self::streams::compare_streams;
pub use self::value::QUOTED_COLUMNS;
use crate::model::{
    Cause, CompareMode, Comparison, Diff, Difference, Doubt, DoubtCause, KinderComparison, Remark,
};
use crate::problem::{Answer, Data, ReadAs};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::read_at_most;
use crate::support::text::without_colours;

/// A longer output is not searched for a prompt, so that a wrong answer stays cheap.
const LARGEST_WITH_PROMPTS: u64 = 64 << 10;
/// So much of a wrong output tells it from another.
const DIGESTED_BYTES: u64 = 1 << 20;

/// How an output differs from its answer.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    pub difference: Difference,
    pub remarks: Vec<Remark>,
    pub diff: Diff,
    /// Names a kinder comparison that accepts the whole output.
    pub doubt: Option<Doubt>,
}

impl Mismatch {
    fn new(difference: Difference, diff: Diff) -> Self {
        Self { difference, remarks: Vec::new(), diff, doubt: None }
    }

    /// `label` names the output, unless it is the case's main one.
    pub fn cause(&self, label: Option<String>) -> Cause {
        let difference = self.difference.clone();
        Cause::WrongOutput { label, difference, remarks: self.remarks.clone() }
    }

    /// Where no kinder comparison accepts the output, looks for a small thing that fails it.
    pub fn explain_near_miss(
        &mut self,
        how: &Comparison,
        input: &Data,
        answer: &Data,
        output: &File,
    ) -> io::Result<()> {
        let is_value = how.mode == CompareMode::Value;
        if self.doubt.is_some() || is_value || output.metadata()?.len() > LARGEST_WITH_PROMPTS {
            return Ok(());
        }
        let read =
            |data: &Data, read_as| read_at_most(data.open(read_as)?, LARGEST_WITH_PROMPTS + 1);
        let answer = read(answer, ReadAs::for_mode(how.mode))?;
        if answer.len() as u64 > LARGEST_WITH_PROMPTS {
            return Ok(());
        }
        let texts = Texts { answer, output: read_start(how, output, u64::MAX)? };
        if let Some(causes) = near_miss::find(how, &read(input, ReadAs::Text)?, &texts) {
            let doubt = Doubt::from(DoubtCause::NearMiss(causes));
            self.remarks.retain(|remark| !matches!(remark, Remark::AnswerIsNotLast));
            self.remarks.push(Remark::NearlyRight(Box::new(doubt.clone())));
            self.doubt = Some(doubt);
        }
        Ok(())
    }

    /// Records that a kinder comparison accepts the output, and says so unless a remark is there.
    fn suggest(&mut self, kinder: KinderComparison) {
        let doubt = Doubt::from(DoubtCause::StrictComparison(kinder));
        if self.remarks.is_empty() {
            self.remarks.push(Remark::NearlyRight(Box::new(doubt.clone())));
        }
        self.doubt = Some(doubt);
    }
}

/// Compares `output`, from its start, with the answer. `None` means that it is accepted.
/// The file's own position is neither used nor moved.
pub fn compare(how: &Comparison, answer: &Data, output: &File) -> io::Result<Option<Mismatch>> {
    let Some(mut mismatch) = find_mismatch(how, answer, output)? else { return Ok(None) };
    // Reading an answer as text changes some of its bytes, but a program may be meant to print them.
    if !how.is_in_memory()
        && answer.size().map_err(io::Error::other)?.0 == output.metadata()?.len()
        && bytes_before_answer(answer, ReadAs::Bytes, output)?.is_some()
    {
        return Ok(None);
    }
    mismatch.remarks.extend(lookalikes::remark(&mismatch.diff));
    Ok(Some(mismatch))
}

/// If the output ends with all of the answer's bytes: how many it has before them.
fn bytes_before_answer(answer: &Data, read_as: ReadAs, output: &File) -> io::Result<Option<u64>> {
    let answer_size = answer.size().map_err(io::Error::other)?.0;
    let Some(offset) = output.metadata()?.len().checked_sub(answer_size) else { return Ok(None) };
    let open_answer: Open = &|| Ok(answer.open(read_as)?);
    let open_output: Open = &|| Ok(Box::new(FromOffset { file: output, offset }));
    let exact = Comparison { mode: CompareMode::Exact, ..Comparison::default() };
    let is_same =
        scan::matches(&exact, &mut Cursor::new(open_answer)?, &mut Cursor::new(open_output)?)?;
    Ok(is_same.then_some(offset))
}

/// Whether the output is the answer itself, after prompts if `how` passes over those. Most right
/// outputs are, and so need not be held in memory.
fn repeats_large_answer(how: &Comparison, answer: &Data, output: &File) -> io::Result<bool> {
    let is_large = answer.size().map_err(io::Error::other)?.0 > LARGEST_WITH_PROMPTS;
    if !is_large || how.trim || matches!(how.mode, CompareMode::Regex | CompareMode::Value) {
        return Ok(false);
    }
    let Some(offset) = bytes_before_answer(answer, ReadAs::for_mode(how.mode), output)? else {
        return Ok(false);
    };
    if offset == 0 || how.extract.is_some() {
        return Ok(offset == 0);
    }
    // More space than one after a prompt could be an indent, which may count.
    let last_two = read_at_most(FromOffset { file: output, offset: offset.saturating_sub(2) }, 2)?;
    Ok(match last_two[..offset.min(2) as usize] {
        [.., b'\n'] => true,
        [last_of_prompt, b' '] => last_of_prompt.is_ascii_graphic(),
        _ => false,
    })
}

fn find_mismatch(how: &Comparison, answer: &Data, output: &File) -> io::Result<Option<Mismatch>> {
    if how.is_in_memory() {
        if output.metadata()?.len() > Comparison::LARGEST_IN_MEMORY.0 {
            return Err(io::Error::other(how.too_large("the output")));
        }
        if repeats_large_answer(how, answer, output)? {
            return Ok(None);
        }
        let answer = Answer::read(how, answer).map_err(io::Error::other)?;
        return in_memory::compare(how, &answer, &read_start(how, output, u64::MAX)?);
    }

    let open_answer: Open = &|| Ok(answer.open(ReadAs::for_mode(how.mode))?);
    let open_output: Open = &|| Ok(Box::new(FromOffset { file: output, offset: 0 }));
    let mut answer_cursor = Cursor::new(open_answer)?;
    let mut output_cursor = Cursor::new(open_output)?;
    let Some(mut mismatch) = compare_streams(how, &mut answer_cursor, &mut output_cursor)? else {
        return Ok(None);
    };
    if mismatch.doubt.is_none() && output.metadata()?.len() <= LARGEST_WITH_PROMPTS {
        let answer = read_at_most(answer.open(ReadAs::Text)?, LARGEST_WITH_PROMPTS + 1)?;
        if let Some(kinder) = hint::only_prompts(how, &answer, &read_start(how, output, u64::MAX)?)
        {
            mismatch.suggest(kinder);
        }
    }
    Ok(Some(mismatch))
}

/// Equal for two wrong outputs that are alike in all that `how` looks at.
pub fn output_digest(how: &Comparison, answer: &Data, output: &File) -> io::Result<String> {
    // The end of such an output may be what counts, and finding that part again takes long.
    if how.is_in_memory() && output.metadata()?.len() > DIGESTED_BYTES {
        return exact_digest([output]);
    }
    let normalized = if how.is_in_memory() {
        let most = Comparison::LARGEST_IN_MEMORY.0;
        let answer = read_at_most(answer.open(ReadAs::Text)?, most)?;
        let output = read_start(how, output, most)?;
        normalize_output(how, &without_colours(&answer), &without_colours(&output))
    } else {
        // Where the whole output counts, the answer plays no part.
        normalize_output(how, &[], &read_start(how, output, DIGESTED_BYTES)?)
    };
    Ok(Hasher::new().bytes(&normalized).finish().to_string())
}

/// Equal only for outputs that are the same, byte by byte.
pub fn exact_digest<'a>(outputs: impl IntoIterator<Item = &'a File>) -> io::Result<String> {
    let mut hasher = Hasher::new();
    for file in outputs {
        hasher.digest(Digest::of(FromOffset { file, offset: 0 })?);
    }
    Ok(hasher.finish().to_string())
}

/// Up to `most` bytes of the file. CRLF becomes LF, unless every byte counts.
fn read_start(how: &Comparison, file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut text = read_at_most(FromOffset { file, offset: 0 }, most)?;
    if (how.mode != CompareMode::Exact || how.trim) && text.contains(&b'\r') {
        text.dedup_by(|next, last| {
            let is_line_end = *last == b'\r' && *next == b'\n';
            if is_line_end {
                *last = b'\n';
            }
            is_line_end
        });
    }
    Ok(text)
}

/// Reads a file from `offset` on, without moving the file's own position.
struct FromOffset<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FromOffset<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

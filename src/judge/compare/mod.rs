//! The built-in comparisons: `streams` for those of whole outputs, and `in_memory` for those that
//! leave out a part.

mod absence;
mod cursor;
mod edges;
mod essence;
mod hint;
mod in_memory;
mod message;
#[cfg(test)]
mod partial_tests;
#[cfg(test)]
mod properties;
mod scan;
mod search;
mod streams;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use self::cursor::{Cursor, Open};
pub use self::streams::Mismatch;
use self::streams::compare_streams;
use crate::model::{CompareMode, Comparison};
use crate::problem::{Answer, Data};
use crate::support::digest::Hasher;
use crate::support::files::read_at_most;

/// A longer output is not searched for a prompt, so that a wrong answer stays cheap.
const LARGEST_WITH_PROMPTS: u64 = 64 << 10;
/// So much of a wrong output tells it from another.
const DIGESTED_BYTES: u64 = 1 << 20;

/// Compares `output`, from its start, with the answer. `None` means that it is accepted.
/// The file's own position is neither used nor moved.
pub fn compare(how: &Comparison, answer: &Data, output: &File) -> io::Result<Option<Mismatch>> {
    let size = || Ok::<_, io::Error>(output.metadata()?.len());
    if how.is_in_memory() {
        if size()? > Comparison::LARGEST_IN_MEMORY.0 {
            return Err(io::Error::other(how.too_large("the output")));
        }
        let answer = Answer::read(how, answer).map_err(io::Error::other)?;
        return in_memory::compare(how, &answer, &read_start(how, output, u64::MAX)?);
    }
    let open_answer: Open = &|| Ok(answer.open(how.mode == CompareMode::Exact)?);
    let open_output: Open = &|| Ok(Box::new(FromStart { file: output, offset: 0 }));
    let mut found =
        compare_streams(how, &mut Cursor::new(open_answer)?, &mut Cursor::new(open_output)?)?;
    if let Some(found) = found.as_mut().filter(|found| found.doubt.is_none())
        && size()? <= LARGEST_WITH_PROMPTS
    {
        let answer = read_at_most(answer.open(false)?, LARGEST_WITH_PROMPTS + 1)?;
        found.doubt = hint::only_prompts(how, &answer, &read_start(how, output, u64::MAX)?);
        if let Some(doubt) = found.doubt.as_ref().filter(|_| !found.message.contains('\n')) {
            found.message += &format!("\n{}", doubt.cause);
        }
    }
    Ok(found)
}

/// Equal for two wrong outputs that are alike in all that `how` looks at.
pub fn output_digest(how: &Comparison, answer: &Data, output: &File) -> io::Result<String> {
    let most = if how.is_in_memory() { Comparison::LARGEST_IN_MEMORY.0 } else { DIGESTED_BYTES };
    let answer = read_at_most(answer.open(false)?, if how.is_in_memory() { most } else { 0 })?;
    let essence = essence::essence(how, &answer, &read_start(how, output, most)?);
    Ok(Hasher::new().bytes(&essence).finish().to_string())
}

/// Unless the comparison is exact, with CRLF as LF.
fn read_start(how: &Comparison, file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut text = read_at_most(FromStart { file, offset: 0 }, most)?;
    if how.mode != CompareMode::Exact {
        text.dedup_by(|next, last| {
            let is_line_end = (*last, *next) == (b'\r', b'\n');
            if is_line_end {
                *last = b'\n';
            }
            is_line_end
        });
    }
    Ok(text)
}

struct FromStart<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FromStart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

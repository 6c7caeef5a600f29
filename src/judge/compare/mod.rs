//! The built-in comparisons, on byte streams of any size.
//!
//! `scan` runs two cursors to the first difference that counts. Only then is anything explained:
//! the message and the diff come from a window around each cursor, and a hint from running a
//! looser comparison on from there, so that a failure costs little more than a pass.

mod cursor;
mod hint;
mod message;
#[cfg(test)]
mod properties;
mod scan;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use self::cursor::{Cursor, Open};
use crate::judge::diff::{Window, diff, is_space};
use crate::model::{CompareMode, Comparison, Diff, Doubt};
use crate::problem::Data;

/// How an output differs from its answer.
#[derive(Debug)]
pub struct Mismatch {
    /// The first difference on one line; a hint may follow on the next.
    pub message: String,
    pub diff: Diff,
    /// Names a kinder comparison that accepts the whole output.
    pub doubt: Option<Doubt>,
}

/// Compares `output`, from its start, with the answer. `None` means that it is accepted.
/// The file's own position is neither used nor moved.
pub fn compare(how: &Comparison, answer: &Data, output: &File) -> io::Result<Option<Mismatch>> {
    let open_answer: Open = &|| Ok(answer.open(how.mode == CompareMode::Exact)?);
    let open_output: Open = &|| Ok(Box::new(FromStart { file: output, offset: 0 }));
    compare_streams(how, &mut Cursor::new(open_answer)?, &mut Cursor::new(open_output)?)
}

fn compare_streams(
    how: &Comparison,
    answer: &mut Cursor,
    output: &mut Cursor,
) -> io::Result<Option<Mismatch>> {
    output.count_tokens();
    if scan::matches(how, answer, output)? {
        return Ok(None);
    }
    let (mut expected, mut actual) = (window(how, answer)?, window(how, output)?);
    Window::align(how, &mut expected, &mut actual);
    let mut message = message::describe(how, &expected, &actual, output.tokens_before());
    let doubt = hint::looser_comparison(how, (&expected, &actual), answer, output)?;
    let cause = doubt.as_ref().map(|doubt| doubt.cause.clone());
    if let Some(hint) = cause.or_else(|| hint::prompt(&expected, &actual)) {
        message = format!("{message}\n{hint}");
    }
    Ok(Some(Mismatch { message, diff: diff(how, &expected, &actual), doubt }))
}

/// The bytes around the cursor, without any space at the stream's end that `how` ignores.
fn window(how: &Comparison, cursor: &mut Cursor) -> io::Result<Window> {
    let mut window = cursor.window()?;
    if !how.counts_all_space() {
        let here = cursor.offset();
        if cursor.skip_while(is_space)?.is_none() {
            window.bytes.truncate(window.at);
            window.cut_after = false;
        }
        cursor.seek(here)?;
    }
    Ok(window)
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

//! The comparisons of whole outputs, on byte streams of any size.
//!
//! `scan` runs two cursors to the first difference that counts. Only then is anything explained:
//! the quotations and the diff come from a window around each cursor, and a hint from running a
//! kinder comparison on from there, so that a failure costs little more than a pass.

use std::io;

use super::cursor::Cursor;
use super::describe::describe;
use super::{Mismatch, hint, scan};
use crate::judge::diff::{Window, diff, is_space};
use crate::model::{Comparison, Remark};

pub fn compare_streams(
    how: &Comparison,
    answer: &mut Cursor,
    output: &mut Cursor,
) -> io::Result<Option<Mismatch>> {
    if scan::matches(how, answer, output)? {
        return Ok(None);
    }
    let mut expected = window(how, answer)?;
    let mut actual = window(how, output)?;
    Window::align(how, &mut expected, &mut actual);
    let difference = describe(how, &expected, &actual, output.tokens_before()?);
    let mut mismatch = Mismatch::new(difference, diff(how, &expected, &actual));
    let candidates = hint::stream_candidates(how, &expected, &actual);
    if let Some(kinder) = hint::first_that_accepts(&candidates, answer, output)? {
        mismatch.suggest(kinder);
    } else if let Some(prompt) = hint::prompt(&expected, &actual) {
        mismatch.remarks.push(Remark::Prompt(prompt));
    }
    Ok(Some(mismatch))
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

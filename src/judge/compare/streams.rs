//! The comparisons of whole outputs, on byte streams of any size.
//!
//! `scan` runs two cursors to the first difference that counts. Only then is anything explained:
//! the message and the diff come from a window around each cursor, and a hint from running a
//! looser comparison on from there, so that a failure costs little more than a pass.

use std::io;

use super::cursor::Cursor;
use super::{hint, message, scan};
use crate::judge::diff::{Window, diff, is_space};
use crate::model::{Comparison, Diff, Doubt};

/// How an output differs from its answer.
#[derive(Debug)]
pub struct Mismatch {
    /// The first difference on one line; a hint may follow on the next.
    pub message: String,
    pub diff: Diff,
    /// Names a kinder comparison that accepts the whole output.
    pub doubt: Option<Doubt>,
}

pub fn compare_streams(
    how: &Comparison,
    answer: &mut Cursor,
    output: &mut Cursor,
) -> io::Result<Option<Mismatch>> {
    if scan::matches(how, answer, output)? {
        return Ok(None);
    }
    let (mut expected, mut actual) = (window(how, answer)?, window(how, output)?);
    Window::align(how, &mut expected, &mut actual);
    let mut message = message::describe(how, &expected, &actual, output.tokens_before()?);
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

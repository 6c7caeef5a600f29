//! Short, safe samples of streams of any size.

use std::io::{self, Read};

use crate::model::Excerpt;
use crate::support::text::{clip, fitting_start, visible};

const LINES: usize = 10;
const COLUMNS: usize = 100;
/// A stream up to this size is shown whole.
const SMALL_BYTES: usize = 2048;
/// No more of a stream is read, however long its lines are.
const READ_BYTES: usize = 16 * 1024;
/// How many lines an excerpt with two ends shows of each.
const FIRST_LINES: usize = 5;
const LAST_LINES: usize = 7;
/// An excerpt with two ends is wider, as a stack trace has long lines.
const TRACE_COLUMNS: usize = 160;

/// All of a small stream of `total_bytes`, or else its first lines.
pub fn excerpt(stream: impl Read, total_bytes: u64) -> io::Result<Excerpt> {
    let mut head = Vec::new();
    stream.take(READ_BYTES as u64 + 1).read_to_end(&mut head)?;
    if head.len() <= SMALL_BYTES {
        let lines: Vec<_> = lines(&head).map(visible).collect();
        return Ok(Sample { lines, cut: false }.finish(total_bytes));
    }
    Ok(excerpt_of_lines(&head, total_bytes, LINES))
}

/// At most `most` lines of a stream of `total_bytes` that starts with `head`.
pub fn excerpt_of_lines(head: &[u8], total_bytes: u64, most: usize) -> Excerpt {
    let lines: Vec<_> = lines(head).take(most + 1).collect();
    let mut sample = Sample::default();
    for line in lines.iter().take(most) {
        sample.push(line, COLUMNS);
    }
    if lines.len() > most || (head.len() > READ_BYTES && !sample.ends_in_gap()) {
        sample.push_gap();
    }
    sample.finish(total_bytes)
}

/// The first and the last lines of a stream of which only the two ends were kept.
/// The ends may meet or overlap.
pub fn excerpt_ends(head: &[u8], tail: &[u8], total_bytes: u64) -> Excerpt {
    let mut sample = Sample::default();
    match ((head.len() + tail.len()) as u64).checked_sub(total_bytes) {
        Some(overlap) => {
            let whole = [head, &tail[tail.len().min(overlap as usize)..]].concat();
            let all: Vec<_> = lines(&whole).collect();
            let (first, rest) = all.split_at(all.len().min(FIRST_LINES));
            sample.push_trace(first);
            if rest.len() > LAST_LINES {
                sample.push_gap();
            }
            sample.push_trace(last_lines(rest));
        }
        None => {
            let first: Vec<_> = lines(head.trim_ascii_end()).take(FIRST_LINES).collect();
            let mut rest: Vec<_> = lines(tail.trim_ascii_end()).collect();
            // The tail starts in the middle of a line, which is shown only if it is the last.
            if rest.len() > 1 {
                rest.remove(0);
            }
            sample.push_trace(&first);
            sample.push_gap();
            sample.push_trace(last_lines(&rest));
        }
    }
    sample.finish(total_bytes)
}

fn last_lines<T>(lines: &[T]) -> &[T] {
    &lines[lines.len().saturating_sub(LAST_LINES)..]
}

/// Each line without its LF or CRLF.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line))
}

fn expand_tabs(line: &[u8]) -> Vec<u8> {
    line.split(|&byte| byte == b'\t').collect::<Vec<_>>().join(&b"    "[..])
}

/// An excerpt in the making.
#[derive(Default)]
struct Sample {
    lines: Vec<String>,
    cut: bool,
}

impl Sample {
    fn push(&mut self, line: &[u8], columns: usize) {
        self.cut |= fitting_start(line, columns).len() < line.len();
        self.lines.push(clip(line, columns));
    }

    fn push_trace(&mut self, lines: &[&[u8]]) {
        for line in lines {
            self.push(&expand_tabs(line), TRACE_COLUMNS);
        }
    }

    fn push_gap(&mut self) {
        self.cut = true;
        self.lines.push("…".to_owned());
    }

    fn ends_in_gap(&self) -> bool {
        self.cut && self.lines.last().is_some_and(|line| line.ends_with('…'))
    }

    fn finish(self, total_bytes: u64) -> Excerpt {
        Excerpt { text: self.lines.join("\n"), total_bytes, cut: self.cut }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(bytes: &[u8]) -> (String, bool) {
        let excerpt = excerpt(bytes, bytes.len() as u64).unwrap();
        (excerpt.text, excerpt.cut)
    }

    fn numbered(lines: std::ops::RangeInclusive<u32>) -> String {
        lines.map(|number| format!("{number}\n")).collect()
    }

    #[test]
    fn a_short_stream_is_shown_whole_and_escaped() {
        assert_eq!(of(b""), (String::new(), false));
        assert_eq!(of(b"a\r\n\n\x1b\xff\n"), ("a\n\n\\x1b\\xff".to_owned(), false));
        assert_eq!(of(numbered(1..=500).as_bytes()), (numbered(1..=499) + "500", false));
    }

    #[test]
    fn what_is_left_out_is_marked() {
        assert_eq!(of(numbered(1..=600).as_bytes()), (numbered(1..=10) + "…", true));
        assert_eq!(of(("火".repeat(999) + "\nb").as_bytes()), ("火".repeat(50) + "…\nb", true));
    }

    #[test]
    fn an_endless_line_is_not_read_to_its_end() {
        assert_eq!(excerpt(io::repeat(0), u64::MAX).unwrap().text, r"\x00".repeat(25) + "…");
    }

    #[test]
    fn both_ends_of_a_trace_are_kept_wherever_it_was_split() {
        let trace = numbered(1..=40).into_bytes();
        for (head, tail) in [(trace.len(), trace.len()), (4, 4), (50, 20), (21, 70)] {
            let ends = excerpt_ends(&trace[..head], &trace[tail..], trace.len() as u64);
            assert_eq!(ends.text, numbered(1..=5) + "…\n" + &numbered(34..=39) + "40");
            assert!(ends.cut);
        }
    }

    #[test]
    fn a_short_trace_is_shown_whole() {
        let ends = excerpt_ends(b"Error\n\tat Ma", b"in\n", 15);
        assert_eq!((ends.text.as_str(), ends.cut), ("Error\n    at Main", false));
    }
}

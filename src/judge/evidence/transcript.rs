//! The first and the last lines of a dialogue of any length.

use std::collections::VecDeque;

use crate::model::Excerpt;
use crate::support::text::clip;

const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 16;
const COLUMNS: usize = 100;
/// More than can be shown of a line.
const LINE_BYTES: usize = 4 * COLUMNS + 8;

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<SpokenLine>,
    /// The last line has no end yet.
    is_open: bool,
    /// Lines are left out after the first ones.
    has_gap: bool,
    total_bytes: u64,
}

struct SpokenLine {
    /// Tells which side spoke.
    mark: char,
    /// The start of the line, with its `\n` if that is within [`LINE_BYTES`].
    bytes: Vec<u8>,
}

impl Transcript {
    /// Adds what the side with this `mark` has just written.
    pub fn push(&mut self, mark: char, mut bytes: &[u8]) {
        self.total_bytes += bytes.len() as u64;
        // Lines that later ones would push out at once are not copied.
        if self.has_gap
            && let Some(at) = memchr::memrchr_iter(b'\n', bytes).nth(LAST_LINES)
        {
            bytes = &bytes[at + 1..];
            self.is_open = false;
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let start = &piece[..piece.len().min(LINE_BYTES)];
            match self.lines.back_mut() {
                Some(line) if self.is_open && line.mark == mark => {
                    line.bytes.extend_from_slice(start);
                    line.bytes.truncate(LINE_BYTES);
                }
                _ => self.lines.push_back(SpokenLine { mark, bytes: start.to_vec() }),
            }
            self.is_open = !piece.ends_with(b"\n");
            if self.lines.len() > FIRST_LINES + LAST_LINES {
                self.lines.remove(FIRST_LINES);
                self.has_gap = true;
            }
        }
    }

    pub fn excerpt(&self) -> Excerpt {
        let mut lines = Vec::new();
        for SpokenLine { mark, bytes } in &self.lines {
            let text = bytes.strip_suffix(b"\n").unwrap_or(bytes);
            lines.push(format!("{mark} {}", clip(text, COLUMNS)));
        }
        if self.has_gap {
            lines.insert(FIRST_LINES, "…".to_owned());
        }
        let cut = lines.iter().any(|line| line.ends_with('…'));
        Excerpt { text: lines.join("\n"), total_bytes: self.total_bytes, cut }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_comes_in_pieces_is_one_until_the_other_side_speaks() {
        let mut transcript = Transcript::default();
        for (mark, text) in [('<', "1"), ('<', "0\n2"), ('>', "\x1b\n"), ('<', "0\n")] {
            transcript.push(mark, text.as_bytes());
        }
        assert_eq!(transcript.excerpt().text, "< 10\n< 2\n> \\x1b\n< 0");
        assert!(!transcript.excerpt().cut);
    }

    #[test]
    fn a_long_dialogue_keeps_its_two_ends_however_it_is_split() {
        let stream: String = (1..=1000).map(|number| format!("{number}\n")).collect();
        let shown = |numbers: std::ops::RangeInclusive<u32>| numbers.map(|n| format!("> {n}"));
        let expected: Vec<_> = shown(1..=8).chain(["…".into()]).chain(shown(985..=1000)).collect();
        for piece in [1, 7, 500, 10_000] {
            let mut transcript = Transcript::default();
            stream.as_bytes().chunks(piece).for_each(|bytes| transcript.push('>', bytes));
            assert_eq!(transcript.excerpt().text, expected.join("\n"));
        }
    }
}

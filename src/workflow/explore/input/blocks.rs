//! Ways to cut a run of lines into blocks: an input's test cases, boards, edges or queries.

use std::ops::Range;

use super::document::{Document, Line, Word};

/// The line at which each block starts, and then the line after the last block.
pub type Cut = Vec<usize>;

/// So many of a block's first lines may tell its length.
const TELLING_LINES: usize = 3;
/// So many of such a line's first words may tell it.
const TELLING_WORDS: usize = 4;
/// A block may have so many lines besides those that it announces.
const MOST_EXTRA_LINES: usize = 4;
/// In a cut by shape, a block holds at most so many lines that look like its first.
const MOST_LOOKALIKES: usize = 3;
/// As `MOST_LOOKALIKES`, for a block that is guessed by itself.
const MOST_LOOKALIKES_IN_GUESS: usize = 6;

/// How a block may tell its own length: one or two of its numbers, plus a constant.
struct LengthRule {
    /// The line that holds the numbers, counted from the block's start.
    line: usize,
    first_word: usize,
    second_word: Option<usize>,
    extra_lines: usize,
}

impl LengthRule {
    fn all() -> Vec<Self> {
        let mut rules = Vec::new();
        for line in 0..TELLING_LINES {
            for first_word in 0..TELLING_WORDS {
                for second_word in [None].into_iter().chain((first_word..TELLING_WORDS).map(Some)) {
                    for extra_lines in 0..=MOST_EXTRA_LINES {
                        rules.push(Self { line, first_word, second_word, extra_lines });
                    }
                }
            }
        }
        rules
    }

    fn length_of_block_at(&self, document: &Document, start: usize) -> Option<usize> {
        let words = &document.lines.get(start + self.line)?.words;
        let first = words.get(self.first_word)?.natural()?;
        let second = match self.second_word {
            Some(index) => words.get(index)?.natural()?,
            None => 0,
        };
        first.checked_add(second)?.checked_add(self.extra_lines)
    }

    /// Goes from block to block by the length that each tells. `None` unless all blocks start with
    /// equally many words, and only a closing line is left over.
    fn cut(&self, document: &Document, start: usize) -> Option<Cut> {
        let lines = &document.lines;
        let width = lines.get(start)?.words.len();
        let mut cut = vec![start];
        let mut next = start;
        while next < lines.len() {
            let lines_left = lines.len() - next;
            next += match self.length_of_block_at(document, next) {
                Some(length)
                    if (1..=lines_left).contains(&length) && lines[next].words.len() == width =>
                {
                    length
                }
                _ if lines_left == 1 => 1,
                _ => return None,
            };
            cut.push(next);
        }
        Some(cut)
    }
}

/// Cuts of the lines from `start` on into two or more blocks that look alike. The blocks reach the
/// end of the input, or a closing line such as `0 0`.
pub(super) fn alike(document: &Document, start: usize) -> Vec<Cut> {
    let by_length = LengthRule::all().into_iter().filter_map(|rule| rule.cut(document, start));
    let mut cuts = Vec::new();
    for mut cut in by_length.chain(by_shape(document, start)) {
        let is_one_line = |block: &[usize]| block[1] - block[0] == 1;
        if cut.windows(2).all(is_one_line) {
            continue;
        }
        let ends_in_closing_line = cut.windows(2).last().is_some_and(is_one_line);
        if ends_in_closing_line {
            cut.pop();
        }
        if cut.len() > 2 && !cuts.contains(&cut) {
            cuts.push(cut);
        }
    }
    cuts
}

/// Cuts at every line that has the shape of line `start`, at every second one, and so on.
fn by_shape(document: &Document, start: usize) -> Vec<Cut> {
    let total = document.lines.len();
    let mut starts = lookalikes(document, start);
    let closing_line = starts.pop_if(|last| *last + 1 == total);
    let end = closing_line.unwrap_or(total);
    (1..=MOST_LOOKALIKES)
        .map(|stride| starts.iter().copied().step_by(stride).chain([end]).collect())
        .collect()
}

/// The lines from `start` on that have its shape.
fn lookalikes(document: &Document, start: usize) -> Vec<usize> {
    let lines = &document.lines;
    let shape = lines.get(start).map(Line::shape);
    (start..lines.len()).filter(|&line| Some(lines[line].shape()) == shape).collect()
}

/// The cut of the whole input that has the most blocks. Of several such, the first.
pub(super) fn finest_uncounted(document: &Document) -> Option<Cut> {
    alike(document, 0).into_iter().rev().max_by_key(Vec::len)
}

/// `count` blocks of `height` lines each.
pub(super) fn even(start: usize, count: usize, height: usize) -> Cut {
    (0..=count).map(|block| start + block * height).collect()
}

/// Cuts of the rest of the input, after the line `header`, into `count` blocks of several lines.
/// The cuts that reach the input's end come first.
pub(super) fn counted(document: &Document, header: usize, count: usize) -> Vec<Cut> {
    let start = header + 1;
    let end = document.lines.len();
    let line_count = end - start;
    if count < 2 || count >= line_count {
        return Vec::new();
    }
    let mut cuts = alike(document, start);
    for cut in &mut cuts {
        // What looked like a closing line may be a block of its own.
        if cut.len() == count && cut[count - 1] < end {
            cut.push(end);
        }
    }
    cuts.retain(|cut| cut.len() == count + 1);

    let height = line_count / count;
    if height > 1 && line_count % count <= 1 {
        let width = |line: usize| document.lines[line].words.len();
        let mut later_blocks = start + height..start + count * height;
        if width(header) == 1 || later_blocks.all(|line| width(line) == width(line - height)) {
            cuts.push(even(start, count, height));
        }
    }
    cuts.sort_by_key(|cut| (cut[count] < end, !start_alike(document, cut)));
    cuts
}

/// Whether the first lines of all blocks have as many words.
pub fn start_alike(document: &Document, cut: &Cut) -> bool {
    let width = |block: &[usize]| document.lines[block[0]].words.len();
    cut.windows(2).all(|block| width(block) == width(cut))
}

/// A block that the input's first line counts, but whose length follows no known rule.
pub struct GuessedBlock {
    pub count: Word,
    /// The lines that the block may consist of, the fewest first.
    pub extents: Vec<Range<usize>>,
}

/// One block for each line that looks like the second, if the first line is a lone count.
pub fn guessed(document: &Document) -> Vec<GuessedBlock> {
    let count = match document.lines.first().map(|line| &line.words[..]) {
        Some(&[count]) if count.natural() > Some(1) => count,
        _ => return Vec::new(),
    };
    let starts = lookalikes(document, 1);
    let mut blocks = Vec::new();
    for (index, &start) in starts.iter().enumerate() {
        let ends = starts[index + 1..].iter().copied().chain([document.lines.len()]);
        let extents = ends.take(MOST_LOOKALIKES_IN_GUESS).map(|end| start..end).collect();
        blocks.push(GuessedBlock { count, extents });
    }
    blocks
}

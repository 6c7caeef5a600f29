//! Reads an input of words on lines.
//!
//! The first lines are *fixed*: each has a meaning of its own. The *later* ones, if there are any,
//! are many of a kind.

use super::counts::{Announced, Counts};
use super::grids;
use super::reading::{Column, Place, Reading, Sequence, Value, plain_number};
use crate::model::Area;
use crate::support::groups::distinct;
use crate::workflow::explore::input::{Document, Line, List, Row, Span, Word};

const MOST_FIXED_LINES: usize = 8;
/// A later line of at most so many words is a record, whose columns each have a meaning.
const RECORD_WORDS: usize = 5;

pub struct LineFormat {
    counts: Counts,
    fixed: Vec<LineKind>,
    later: LineKind,
    /// Inputs have more or fewer later lines, and nothing counts them.
    has_uncounted_lines: bool,
    /// The last line of every input, if that only marks its end.
    closing_line: Option<Vec<u8>>,
    has_grids: bool,
    /// How many later lines of every input no count accounts for. `None` if that varies: then there
    /// is more to the format than was found, and a change to a list could break it.
    stray_lines: Option<usize>,
}

#[derive(Clone, PartialEq)]
enum LineKind {
    Words,
    /// Numbers that nothing counts, and perhaps a last one that marks their end.
    Numbers {
        closing: Option<Vec<u8>>,
    },
    Text,
}

impl LineFormat {
    pub fn learn(documents: &[Document]) -> Self {
        let counts = Counts::learn(documents);
        let announced: Vec<_> = documents.iter().map(|document| counts.read(document)).collect();
        let has_grids = documents.iter().all(|document| !grids::find(document).is_empty());
        let heights = distinct(documents.iter().map(|document| document.lines.len().max(1)));
        let fixed_count = match heights[..] {
            [height] if height <= MOST_FIXED_LINES && !has_grids && !counts.announces_lines() => {
                height
            }
            _ => head_height(documents, &announced),
        };

        let mut fixed = Vec::new();
        for number in 0..fixed_count {
            fixed.push(fixed_line_kind(number, documents, &announced));
        }
        let is_prose = documents.iter().any(|document| {
            let mut later = document.lines.iter().skip(fixed_count);
            later.any(|line| line.words.len() > RECORD_WORDS && !is_numeric(document, line))
        });
        let heights_vary = heights.len() > 1;
        let closing_line = closing_line(documents, &announced, fixed_count, heights_vary);
        let strays = documents.iter().zip(&announced).map(|(document, announced)| {
            let end = document.lines.len().saturating_sub(usize::from(closing_line.is_some()));
            announced.stray_lines(document, fixed_count..end)
        });
        let stray_lines = match distinct(strays)[..] {
            [count] if count == 0 || heights_vary => Some(count),
            _ => None,
        };
        Self {
            stray_lines,
            later: if is_prose { LineKind::Text } else { LineKind::Words },
            has_uncounted_lines: heights_vary
                && !has_grids
                && announced.iter().all(|found| found.counts.is_empty()),
            closing_line,
            counts,
            fixed,
            has_grids,
        }
    }

    pub fn read(&self, document: &Document) -> Reading {
        let announced = self.counts.read(document);
        let mut reading = Reading::default();
        if self.has_grids {
            reading.grids = grids::find(document);
        }
        let first_word = document.words().next();
        reading.first_number = first_word.and_then(|word| word.value).map(|value| value as f64);

        let mut lines = &document.lines[..];
        if let Some(closing) = &self.closing_line {
            lines = &lines[..lines.len().saturating_sub(1)];
            let mut later = lines.iter().skip(self.fixed.len());
            reading.is_broken = later.any(|line| document.bytes[line.text()] == closing[..]);
        }
        for (number, line) in lines.iter().enumerate() {
            self.read_line(document, &announced, number, line, &mut reading);
        }
        if lines.iter().all(|line| line.words.len() == 1) {
            // Lone values are compared with each other, as those of one line are.
            let fixed = reading.values.iter_mut().filter(|value| value.row < self.fixed.len());
            fixed.for_each(|value| value.row = 0);
        }

        if self.has_uncounted_lines && lines.len() > self.fixed.len() {
            let lists = vec![List::of_blocks((self.fixed.len()..=lines.len()).collect(), None)];
            reading.sequences.push(Sequence { area: Area::LaterLines, lists, fewest_items: 1 });
        }
        if let Some(usual) = self.stray_lines
            && !self.has_uncounted_lines
        {
            reading.is_broken |=
                announced.stray_lines(document, self.fixed.len()..lines.len()) != usual;
        }
        for lists in announced.lists {
            let is_of_test_cases = !lists[0].blocks.is_empty() && !lists[0].is_of_lines();
            if self.stray_lines.is_none() && !is_of_test_cases {
                continue;
            }
            let start = lists[0].span(document).start;
            let area = self.area(document.line_at(start));
            reading.sequences.push(Sequence { area, lists, fewest_items: 1 });
        }
        reading
    }

    fn area(&self, line: usize) -> Area {
        if line < self.fixed.len() { Area::Line(line) } else { Area::LaterLines }
    }

    fn read_line(
        &self,
        document: &Document,
        announced: &Announced,
        number: usize,
        line: &Line,
        reading: &mut Reading,
    ) {
        let area = self.area(number);
        let mut words = &line.words[..];
        match self.fixed.get(number).unwrap_or(&self.later) {
            LineKind::Text => {
                let span = without_line_end(document, line);
                reading.values.extend(Value::free_text(
                    document,
                    span,
                    Place::of_area(area),
                    number,
                ));
                return;
            }
            LineKind::Numbers { closing } => {
                if let Some(closing) = closing {
                    words = &words[..words.len().saturating_sub(1)];
                    reading.is_broken |=
                        words.iter().any(|word| document.bytes[word.span()] == closing[..]);
                }
                if !words.is_empty() {
                    let lists = vec![List::of_columns(vec![Row::of_words(words)], None)];
                    reading.sequences.push(Sequence { area, lists, fewest_items: 1 });
                }
            }
            LineKind::Words if self.has_grids && area == Area::LaterLines && words.len() == 1 => {
                return;
            }
            LineKind::Words => {}
        }

        // A fixed line of numbers is one place, but a word and a number on it are two.
        let is_record = words.len() <= RECORD_WORDS
            && !is_counted(announced, line)
            && (area == Area::LaterLines || !is_of_one_kind(document, words));
        for (index, word) in words.iter().enumerate() {
            if !announced.counts.contains(word) {
                let column = is_record.then_some(Column { index, width: words.len() });
                let place = Place { area, column };
                reading.values.extend(Value::word(document, word.span(), place, number));
            }
        }
    }
}

/// How many lines come before those that repeat.
fn head_height(documents: &[Document], announced: &[Announced]) -> usize {
    let lists = announced.iter().flat_map(|found| found.lists.iter().flatten());
    if let Some(&first_listed) = lists.filter_map(|list| list.blocks.first()).min() {
        return first_listed.min(MOST_FIXED_LINES);
    }
    let has_count = announced.iter().any(|found| !found.counts.is_empty());
    let starts_differently = documents.iter().all(|document| {
        matches!(&document.lines[..], [first, second, ..] if first.shape() != second.shape())
            && document.lines[0].shape().starts_with_integer
    });
    if has_count || starts_differently { 1 } else { 0 }
}

fn fixed_line_kind(number: usize, documents: &[Document], announced: &[Announced]) -> LineKind {
    let mut lines = Vec::new();
    for (document, announced) in documents.iter().zip(announced) {
        let Some(line) = document.lines.get(number) else { continue };
        if is_counted(announced, line) {
            return LineKind::Words;
        }
        lines.push((document, line));
    }
    let widths = distinct(lines.iter().map(|(_, line)| line.words.len()));
    if widths.len() <= 1 {
        return LineKind::Words;
    }
    if !lines.iter().all(|(document, line)| is_numeric(document, line)) {
        return LineKind::Text;
    }
    let last_words = lines
        .iter()
        .map(|(document, line)| line.words.last().map(|word| document.bytes[word.span()].to_vec()));
    match &distinct(last_words)[..] {
        [closing] => LineKind::Numbers { closing: closing.clone() },
        _ => LineKind::Numbers { closing: None },
    }
}

fn closing_line(
    documents: &[Document],
    announced: &[Announced],
    fixed_count: usize,
    heights_vary: bool,
) -> Option<Vec<u8>> {
    let mut texts = Vec::new();
    for (document, announced) in documents.iter().zip(announced) {
        let last = document.lines.get(fixed_count..)?.last()?;
        let mut lists = announced.lists.iter().flatten();
        if lists.any(|list| list.span(document).contains(&last.text().start)) {
            return None;
        }
        let is_usual_mark = last.words.iter().all(|word| matches!(word.value, Some(0 | -1)));
        if !heights_vary && !is_usual_mark {
            return None;
        }
        texts.push(&document.bytes[last.text()]);
    }
    match distinct(texts)[..] {
        [shared] => Some(shared.to_vec()),
        _ => None,
    }
}

/// Whether a count announces the line's words or letters.
fn is_counted(announced: &Announced, line: &Line) -> bool {
    let mut rows = announced.lists.iter().flatten().flat_map(|list| &list.rows);
    rows.any(|row| line.span.contains(&row.span().start))
}

fn is_number(document: &Document, word: &Word) -> bool {
    str::from_utf8(&document.bytes[word.span()]).is_ok_and(|text| {
        plain_number(text).is_some() || text.bytes().all(|byte| byte.is_ascii_digit())
    })
}

fn is_numeric(document: &Document, line: &Line) -> bool {
    line.words.iter().all(|word| is_number(document, word))
}

fn is_of_one_kind(document: &Document, words: &[Word]) -> bool {
    distinct(words.iter().map(|word| is_number(document, word))).len() <= 1
}

fn without_line_end(document: &Document, line: &Line) -> Span {
    let text = &document.bytes[line.span.clone()];
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    line.span.start..line.span.start + text.strip_suffix(b"\r").unwrap_or(text).len()
}

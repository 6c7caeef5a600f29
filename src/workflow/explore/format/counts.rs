//! Tells which numbers count something, by keeping the guesses that hold in input after input.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::support::groups::{distinct, grouped};
use crate::workflow::explore::input::{Document, InputPart, List, Span, Word, blocks, layout};

/// So many guesses at an input's lists are looked at.
const MOST_GUESSES: usize = 2000;

/// A list that starts so far below its count follows another list.
const FAR: usize = 3;

#[derive(Default)]
pub struct Counts {
    trusted: BTreeSet<CountKind>,
    /// The first line is a lone count, even where its list cannot be found.
    starts_with_count: bool,
}

/// Where a count stands, and what it announces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CountKind {
    is_in_first_line: bool,
    word: usize,
    axis: Axis,
    /// How many lines below the count its list starts, up to [`FAR`].
    distance: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Axis {
    Blocks,
    Lines,
    Square,
    Columns,
    /// Columns in the count's own line, or one more or fewer than it says.
    LooseColumns,
}

/// A guess that a number announces a list.
struct Guess {
    kind: CountKind,
    count: Word,
    list: List,
}

/// What one input's counts announce.
#[derive(Default)]
pub struct Announced {
    /// The lists of each count that can be trusted.
    pub lists: Vec<Vec<List>>,
    /// Every number that may be a count, and so must not change by itself.
    pub counts: Vec<Word>,
    /// Those of the lists of several items.
    kinds: Vec<CountKind>,
}

impl Counts {
    pub fn learn(documents: &[Document]) -> Self {
        let guesses: Vec<Vec<Guess>> = documents.iter().map(guesses).collect();
        let mut counts = Self::default();
        for kind in distinct(guesses.iter().flatten().map(|guess| guess.kind)) {
            if holds(kind, documents, &guesses) {
                counts.trusted.insert(kind);
            }
        }
        // A guess that always loses to another must not win where that one is not found.
        let winners = documents.iter().flat_map(|document| counts.read(document).kinds);
        counts.trusted = winners.collect();

        let starts_with_lone_number = |document: &Document| {
            let words = document.lines.first().map_or(&[][..], |line| &line.words);
            matches!(words, [word] if word.natural().is_some())
        };
        let heights = distinct(documents.iter().map(|document| document.lines.len()));
        let is_long =
            |document: &Document| document.lines.len() > 1 && document.words().count() > 6;
        counts.starts_with_count = documents.iter().all(starts_with_lone_number)
            && (heights.len() > 1 || documents.iter().all(is_long))
            && !documents.iter().all(|document| document.words().count() == document.lines.len());
        counts
    }

    pub fn announces_lines(&self) -> bool {
        self.trusted
            .iter()
            .any(|kind| matches!(kind.axis, Axis::Blocks | Axis::Lines | Axis::Square))
    }

    pub fn read(&self, document: &Document) -> Announced {
        let mut announced = Announced::default();
        let mut claimed: Vec<(Axis, Span)> = Vec::new();
        let mut trusted = guesses(document);
        trusted.retain(|guess| self.trusted.contains(&guess.kind));
        let by_count = grouped(trusted.into_iter().map(|guess| (guess.count.start, guess)));
        for guesses in by_count.into_values() {
            announced.counts.push(guesses[0].count);
            let mut lists: Vec<List> = Vec::new();
            for Guess { kind, list, .. } in guesses {
                let span = list.span(document);
                let fits_others = lists
                    .iter()
                    .all(|other| other.len == list.len && are_apart(&other.span(document), &span));
                // Of two equal counts, one announces a grid's rows and the other its columns.
                let is_taken = claimed
                    .iter()
                    .any(|(axis, other)| *axis == kind.axis && !are_apart(other, &span));
                if fits_others && !is_taken {
                    claimed.push((kind.axis, span));
                    if list.len > 1 {
                        announced.kinds.push(kind);
                    }
                    lists.push(list);
                }
            }
            if !lists.is_empty() {
                announced.lists.push(lists);
            }
        }
        announced.counts.extend(self.counts_without_list(document));
        announced
    }

    /// The counts whose lists are too short to be found, or have no known form.
    fn counts_without_list(&self, document: &Document) -> Vec<Word> {
        let mut found = Vec::new();
        for (number, line) in document.lines.iter().enumerate() {
            for (index, &word) in line.words.iter().enumerate() {
                let is_first = number == 0;
                let is_in_place =
                    |kind: &CountKind| kind.is_in_first_line == is_first && kind.word == index;
                let is_short = word.natural().is_some_and(|value| value <= 1);
                if (is_first && self.starts_with_count)
                    || ((is_first || is_short) && self.trusted.iter().any(is_in_place))
                {
                    found.push(word);
                }
            }
        }
        found
    }
}

impl Announced {
    /// How many of the `lines` no count accounts for. Test cases as such account for none.
    pub fn stray_lines(&self, document: &Document, lines: Range<usize>) -> usize {
        let lists = || self.lists.iter().flatten();
        let of_lines: Vec<Span> =
            lists().filter(|list| list.is_of_lines()).map(|list| list.span(document)).collect();
        // A second matrix is as wide as the first, but has more rows than were announced.
        let of_columns =
            lists().filter(|list| list.blocks.is_empty()).map(|list| list.span(document));
        let mut spans: Vec<Span> =
            of_columns.filter(|span| of_lines.iter().all(|other| are_apart(span, other))).collect();
        spans.extend(of_lines);
        spans.extend(self.counts.iter().map(|count| count.span()));

        let is_stray = |number: usize| {
            let line = &document.lines[number];
            // A list of one word is too short to be found.
            let is_lone_item = number > 0
                && line.words.len() == 1
                && document.lines[number - 1]
                    .words
                    .iter()
                    .any(|word| word.value == Some(1) && self.counts.contains(word));
            !is_lone_item && spans.iter().all(|span| are_apart(span, &line.span))
        };
        lines.filter(|&number| is_stray(number)).count()
    }
}

fn are_apart(one: &Span, other: &Span) -> bool {
    one.end <= other.start || other.end <= one.start
}

/// Whether such a count is no accident. `guesses` has those of each document.
fn holds(kind: CountKind, documents: &[Document], guesses: &[Vec<Guess>]) -> bool {
    let mut values = BTreeMap::new();
    for (index, of_document) in guesses.iter().enumerate() {
        if let Some(guess) =
            of_document.iter().find(|guess| guess.kind == kind && guess.list.len > 1)
        {
            values.insert(index, guess.count.value);
        }
    }
    // `2 6 8` may as well be three numbers, until another input has another length.
    let may_be_chance = kind.axis == Axis::LooseColumns || kind.distance == FAR;
    if may_be_chance && distinct(values.values()).len() < 2 {
        return false;
    }
    if !kind.is_in_first_line {
        return values.len() * 2 > documents.len();
    }
    let has_short_list = |document: &Document| {
        let count = document.lines.first().and_then(|line| line.words.get(kind.word));
        count.and_then(|word| word.natural()).is_some_and(|value| value <= 1)
    };
    let mut numbered = documents.iter().enumerate();
    !values.is_empty()
        && numbered.all(|(index, document)| values.contains_key(&index) || has_short_list(document))
}

fn guesses(document: &Document) -> Vec<Guess> {
    let mut found = Vec::new();
    for part in layout::announced(document).take(MOST_GUESSES) {
        if let InputPart::List(list) = part
            && let Some(guess) = Guess::of(document, list)
        {
            found.push(guess);
        }
    }
    found
}

impl Guess {
    fn of(document: &Document, list: List) -> Option<Self> {
        let count = list.count?;
        let number = document.line_at(count.start);
        let line = &document.lines[number];
        let is_loose =
            list.span(document).start < line.span.end || count.natural() != Some(list.len);
        let axis = match (&list.blocks[..], &list.rows[..]) {
            ([], _) if is_loose => Axis::LooseColumns,
            ([], _) => Axis::Columns,
            (_, []) if list.is_of_lines() => Axis::Lines,
            (_, []) => Axis::Blocks,
            _ => Axis::Square,
        };
        let has_twin = line.words.iter().any(|other| *other != count && other.value == count.value);
        if axis == Axis::Square && has_twin {
            return None;
        }
        if axis == Axis::Blocks
            && !(line.words.len() == 1 && blocks::start_alike(document, &list.blocks))
        {
            return None;
        }
        let word = line.words.iter().position(|word| *word == count)?;
        let start = list.span(document).start;
        let distance = FAR.min(document.line_at(start) - number);
        let kind = CountKind { is_in_first_line: number == 0, word, axis, distance };
        Some(Self { kind, count, list })
    }
}

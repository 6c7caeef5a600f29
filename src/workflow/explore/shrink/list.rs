//! Drops items of a list, and mends the numbers that refer to them.

use std::ops::Range;

use super::subject::Subject;
use crate::workflow::explore::input::numbers::{first_label, ranks};
use crate::workflow::explore::input::{Document, Edit, List, Replacement, Word};

pub fn dropping_items<'a>(document: &'a Document, list: List) -> Subject<'a> {
    Subject::items(list.len, move |dropped| without(document, &list, &dropped))
}

/// One edit for each guess at which other numbers depend on the list.
fn without(document: &Document, list: &List, dropped: &Range<usize>) -> Vec<Edit> {
    let mut removal = Edit::new();
    if let Some(count) = list.count {
        removal.push(count.lowered_by(dropped.len()));
    }
    if !list.blocks.is_empty() {
        removal.push(document.removal_of(list.blocks[dropped.start]..list.blocks[dropped.end]));
    }

    let mut edits = Vec::new();
    if let Some(permutation) = &list.permutation {
        let mut edit = removal.clone();
        edit.push(renumbered(permutation, dropped));
        edits.push(edit);
    }
    for row in &list.rows {
        removal.push(row.keeping(document, |index| !dropped.contains(&index)));
    }
    let remaining = list.len - dropped.len();
    let mut repairs =
        vec![Edit::new(), clamped(&list.bounded, remaining), lowered(&list.bounded, dropped.len())];
    for labels in &list.label_sets {
        repairs.push(relabelled(labels, dropped, remaining));
    }
    for repair in repairs {
        edits.push([removal.clone(), repair].concat());
    }
    edits
}

/// The shorter permutation whose numbers are in the order of those that remain.
fn renumbered(permutation: &[Word], dropped: &Range<usize>) -> Replacement {
    let kept = [&permutation[..dropped.start], &permutation[dropped.end..]].concat();
    let first = first_label(permutation);
    let numbers: Vec<String> = ranks(&kept).iter().map(|rank| (first + rank).to_string()).collect();
    Replacement {
        span: permutation[0].start..permutation[permutation.len() - 1].end,
        text: numbers.join(" ").into_bytes(),
    }
}

fn clamped(numbers: &[Word], most: usize) -> Edit {
    numbers
        .iter()
        .filter(|word| word.natural() > Some(most))
        .map(|word| word.set_to(most))
        .collect()
}

/// Takes `amount` off each number, but leaves it positive.
fn lowered(numbers: &[Word], amount: usize) -> Edit {
    let lower = |word: &Word| word.natural().unwrap_or(1).saturating_sub(amount).max(1);
    numbers.iter().map(|word| word.set_to(lower(word))).collect()
}

/// Each label follows its item. The label of a dropped item names the nearest that remains.
fn relabelled(labels: &[Word], dropped: &Range<usize>, remaining: usize) -> Edit {
    let first = first_label(labels);
    let mut edit = Edit::new();
    for label in labels {
        let index = label.natural().unwrap_or(first) - first;
        let new_index = if index >= dropped.end {
            index - dropped.len()
        } else {
            index.min(dropped.start).min(remaining.saturating_sub(1))
        };
        edit.push(label.set_to(first + new_index));
    }
    edit
}

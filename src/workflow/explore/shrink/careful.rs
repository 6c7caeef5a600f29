//! The passes for a problem without a validator. They touch only what a format has read.

use super::numbers::together;
use super::subject::{Subject, Subjects};
use crate::support::groups::grouped;
use crate::workflow::explore::format::{Format, Sequence, Value};
use crate::workflow::explore::input::{Document, Edit, List, Row, Word, integer};

/// A value may give way to one of so many of those that the cases have in its place.
const MOST_SUBSTITUTES: usize = 4;

pub fn dropped_items<'a>(document: &'a Document, format: &Format) -> Subjects<'a> {
    let sequences = format.read(document).sequences;
    Box::new(sequences.into_iter().map(move |sequence| dropping(document, sequence)))
}

pub fn plainer_values<'a>(document: &'a Document, format: &Format) -> Subjects<'a> {
    let mut subjects = Vec::new();
    let values = format.read(document).values;
    // Equal values change together first, since the tie may be what matters.
    let by_text = grouped(values.iter().map(|value| (&value.text, value)));
    for equal in by_text.values().filter(|equal| equal.len() > 1) {
        subjects.extend(changing(equal, format));
    }
    for value in &values {
        subjects.extend(changing(&[value], format));
        if value.number.is_none() && !value.text.is_empty() {
            let row = Row::of_characters(document, value.span.clone());
            let lists = vec![List::of_columns(vec![row], None)];
            let fewest_items = if value.is_free_text { 0 } else { 1 };
            subjects
                .push(dropping(document, Sequence { area: value.place.area, lists, fewest_items }));
        }
    }
    Box::new(subjects.into_iter())
}

fn dropping<'a>(document: &'a Document, sequence: Sequence) -> Subject<'a> {
    Subject::items(sequence.len(), move |dropped| {
        let kept: Vec<usize> = (0..sequence.len()).filter(|item| !dropped.contains(item)).collect();
        if kept.len() < sequence.fewest_items {
            return Vec::new();
        }
        vec![sequence.arranged(document, &kept)]
    })
}

/// Ways to make equal numbers plainer. One that a case has in its place stays, being like the cases.
fn changing<'a>(values: &[&Value], format: &Format) -> Vec<Subject<'a>> {
    let Some(number) = values[0].number else { return Vec::new() };
    let seen = &format.pool(values[0].place).numbers;
    if seen.contains(&number) {
        return Vec::new();
    }
    let mut substitutes = seen.clone();
    substitutes.sort_by(|one, other| one.abs().total_cmp(&other.abs()));
    substitutes.truncate(MOST_SUBSTITUTES);
    substitutes.extend([number.trunc(), 1_f64.copysign(number)]);
    let set_all = |number| values.iter().map(|value| value.set_number(number)).collect();
    let edits: Vec<Edit> = substitutes.into_iter().map(set_all).collect();
    let mut subjects = vec![Subject::whole(move || edits.clone())];

    if let Some(whole) = integer(values[0].text.as_bytes()) {
        let as_word = |value: &&Value| Word {
            start: value.span.start,
            end: value.span.end,
            value: Some(whole),
        };
        subjects.push(together(values.iter().map(as_word).collect()));
    }
    subjects
}

//! Reads a program's arguments. Options and the names of files stay as they are.

use super::reading::{Column, Place, Reading, Sequence, Value, plain_number};
use crate::model::Area;
use crate::support::groups::distinct;
use crate::workflow::explore::input::{Document, List, Punctuation, Row, Span};

/// No argument can hold this.
pub const ARGUMENT_GAP: &str = "\0";

pub struct ArgumentFormat {
    /// Inputs have more or fewer arguments after the last option.
    is_list: bool,
}

struct Argument {
    span: Span,
    /// How many of its first bytes must stay.
    fixed: usize,
}

impl ArgumentFormat {
    pub fn learn(documents: &[Document]) -> Self {
        let counts = distinct(documents.iter().map(|document| arguments(document).len()));
        Self { is_list: counts.len() > 1 }
    }

    pub fn read(&self, document: &Document) -> Reading {
        let arguments = arguments(document);
        let mut reading = Reading::default();
        let listed = match self.is_list {
            true => arguments.iter().rposition(|one| one.fixed > 0).map_or(0, |last| last + 1),
            false => arguments.len(),
        };
        for (index, Argument { span, fixed }) in arguments.iter().enumerate() {
            if *fixed < span.len() {
                let column = (index < listed).then_some(Column { index, width: 0 });
                let place = Place { area: Area::CommandLine, column };
                let free_part = span.start + fixed..span.end;
                reading.values.extend(Value::word(document, free_part, place, 0));
            }
        }
        if listed < arguments.len() {
            let cells = arguments[listed..].iter().map(|one| one.span.clone()).collect();
            let punctuation = Punctuation { gap: ARGUMENT_GAP, after_lone_cell: "" };
            let row = Row::new(cells, document.bytes.len(), punctuation);
            let lists = vec![List::of_columns(vec![row], None)];
            reading.sequences.push(Sequence { area: Area::CommandLine, lists, fewest_items: 1 });
        }
        reading
    }
}

fn arguments(document: &Document) -> Vec<Argument> {
    let mut found = Vec::new();
    let mut start = 0;
    for word in str::from_utf8(document.bytes).unwrap_or_default().split(ARGUMENT_GAP) {
        if !word.is_empty() {
            found.push(Argument { span: start..start + word.len(), fixed: fixed_part(word).len() });
        }
        start += word.len() + ARGUMENT_GAP.len();
    }
    found
}

/// The start of an argument that is never varied: an option's name, a path or a placeholder.
pub fn fixed_part(argument: &str) -> &str {
    let has_letters = argument.contains(char::is_alphabetic);
    if argument.contains('{') || (has_letters && argument.contains(['.', '/'])) {
        return argument;
    }
    if argument.starts_with('-') && argument != "-" && plain_number(argument).is_none() {
        return argument.split_inclusive('=').next().unwrap_or(argument);
    }
    ""
}

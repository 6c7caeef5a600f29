//! The format that some inputs share, learnt from them alone. Pure, and knows no problem.
//!
//! A [`Format`] stands in for a validator. It reads an input into the values and lists that can
//! change without harm to its shape, and says how an input is unlike those that it was learnt from.
//!
//! - `lines`, `call` and `arguments` each make a [`Reading`] of one kind of text.
//! - `counts` and `grids` find the parts of lines that are no plain values.
//! - `pool` holds the values that were seen in one place, and `habits` what all inputs have in common.
//! - `punctuation` is the habit of texts with a syntax, such as expressions.

mod arguments;
mod call;
mod counts;
mod grids;
mod habits;
mod lines;
mod pool;
mod punctuation;
mod reading;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use arguments::{ARGUMENT_GAP, fixed_part};
pub use call::called_function;
use habits::Habits;
use lines::LineFormat;
pub use pool::Pool;
pub use reading::{Place, Reading, Sequence, Value};

use super::input::Document;
use crate::model::Unlike;
use crate::support::groups::distinct;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Words on lines, as most programs read.
    Lines,
    /// A Python expression, perhaps after statements.
    Call,
    /// A program's arguments, joined by [`ARGUMENT_GAP`].
    Arguments,
}

pub struct Format {
    reader: Reader,
    pools: BTreeMap<Place, Pool>,
    /// The characters that each grid has once, such as a maze's start.
    markers: Vec<u8>,
    habits: Habits,
}

enum Reader {
    Lines(LineFormat),
    Call(call::CallFormat),
    Arguments(arguments::ArgumentFormat),
}

impl Format {
    pub fn learn(syntax: Syntax, inputs: &[&[u8]]) -> Self {
        let documents: Vec<_> = inputs.iter().map(|input| Document::new(input)).collect();
        let reader = match syntax {
            Syntax::Lines => Reader::Lines(LineFormat::learn(&documents)),
            Syntax::Call => Reader::Call(call::CallFormat::learn(&documents)),
            Syntax::Arguments => Reader::Arguments(arguments::ArgumentFormat::learn(&documents)),
        };
        let mut readings: Vec<_> = documents.iter().map(|document| reader.read(document)).collect();
        let pools = pool::gather(&readings);
        for reading in &mut readings {
            pool::read_digits_as_text(reading, &pools);
        }
        let markers = grids::markers(documents.iter().zip(&readings));
        let habits = Habits::learn(&readings);
        Self { reader, pools, markers, habits }
    }

    pub fn syntax(&self) -> Syntax {
        match self.reader {
            Reader::Lines(_) => Syntax::Lines,
            Reader::Call(_) => Syntax::Call,
            Reader::Arguments(_) => Syntax::Arguments,
        }
    }

    pub fn read(&self, document: &Document) -> Reading {
        let mut reading = self.reader.read(document);
        pool::read_digits_as_text(&mut reading, &self.pools);
        reading
    }

    /// What the inputs hold in this place.
    pub fn pool(&self, place: Place) -> &Pool {
        self.pools.get(&place).unwrap_or(&pool::EMPTY)
    }

    pub fn is_marker(&self, cell: u8) -> bool {
        self.markers.contains(&cell)
    }

    /// False for an input that has lost the format's shape in a way that no statement is likely
    /// to allow.
    pub fn admits(&self, input: &[u8]) -> bool {
        let document = Document::new(input);
        let reading = self.read(&document);
        !reading.is_broken
            && grids::have_markers(&document, &reading, &self.markers)
            && reading.values.iter().all(|value| self.admits_value(value))
    }

    fn admits_value(&self, value: &Value) -> bool {
        self.pools.get(&value.place).is_some_and(|pool| pool.admits(value))
    }

    pub fn unlike(&self, input: &[u8]) -> Vec<Unlike> {
        let reading = self.read(&Document::new(input));
        let mut found = self.habits.broken_by(&reading, &self.pools);
        let areas = distinct(self.pools.keys().map(|place| place.area));
        if areas.len() <= 1 && self.syntax() != Syntax::Arguments {
            let in_only_area =
                found.iter_mut().filter(|unlike| unlike.area == areas.first().copied());
            in_only_area.for_each(|unlike| unlike.area = None);
        }
        distinct(found)
    }
}

impl Reader {
    fn read(&self, document: &Document) -> Reading {
        match self {
            Self::Lines(format) => format.read(document),
            Self::Call(format) => format.read(document),
            Self::Arguments(format) => format.read(document),
        }
    }
}

//! The parts of one input that can change while its shape stays.

use crate::model::Area;
use crate::support::groups::grouped;
use crate::workflow::explore::input::{Document, Edit, List, Replacement, Span, integer};

/// Beyond this, an `f64` does not hold every integer, so the digits are taken for text.
const LARGEST_NUMBER: f64 = 1e15;

#[derive(Default)]
pub struct Reading {
    /// Without the counts, and without what is the same in every input.
    pub values: Vec<Value>,
    pub sequences: Vec<Sequence>,
    /// The rows of each grid of characters.
    pub grids: Vec<Vec<Span>>,
    /// The number with which the input starts, which later ones may have to stay within.
    pub first_number: Option<f64>,
    /// The counts do not fit the lines, or what marks the input's end stands in its middle too.
    pub is_broken: bool,
}

/// Values in one place mean the same in every input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub area: Area,
    /// Set in a record, whose columns each have a meaning of their own.
    pub column: Option<Column>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column {
    pub index: usize,
    /// Of how many columns.
    pub width: usize,
}

#[derive(Clone)]
pub struct Value {
    pub span: Span,
    pub text: String,
    /// `None` for a text.
    pub number: Option<f64>,
    pub place: Place,
    /// The same for the values of one line, or of one pair of brackets.
    pub row: usize,
    /// A whole line or a quoted string, which may be empty and may hold spaces.
    pub is_free_text: bool,
}

/// Items that can be dropped, repeated and reordered.
#[derive(Clone)]
pub struct Sequence {
    pub area: Area,
    /// Several, if one count announces them all. They are equally long.
    pub lists: Vec<List>,
    pub fewest_items: usize,
}

impl Place {
    pub fn of_area(area: Area) -> Self {
        Self { area, column: None }
    }
}

impl Value {
    /// A word, which is a number if it is written as one. `None` unless it is UTF-8.
    pub fn word(document: &Document, span: Span, place: Place, row: usize) -> Option<Self> {
        let text = str::from_utf8(&document.bytes[span.clone()]).ok()?.to_owned();
        Some(Self { number: plain_number(&text), span, text, place, row, is_free_text: false })
    }

    pub fn free_text(document: &Document, span: Span, place: Place, row: usize) -> Option<Self> {
        Some(Self { number: None, is_free_text: true, ..Self::word(document, span, place, row)? })
    }

    /// How many digits follow the number's point.
    pub fn decimal_places(&self) -> usize {
        self.text.split_once('.').map_or(0, |(_, fraction)| fraction.len())
    }

    pub fn set_text(&self, text: &str) -> Replacement {
        Replacement { span: self.span.clone(), text: text.into() }
    }

    /// Rounds to the places that the value has, so that an integer stays one.
    pub fn set_number(&self, number: f64) -> Replacement {
        let places = self.decimal_places();
        let text = format!("{:.places$}", number.clamp(-LARGEST_NUMBER, LARGEST_NUMBER));
        let is_zero = text.parse() == Ok(0.0);
        self.set_text(if is_zero { text.trim_start_matches('-') } else { &text })
    }
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.lists[0].len
    }

    pub fn arranged(&self, document: &Document, order: &[usize]) -> Edit {
        self.lists.iter().flat_map(|list| list.arranged(document, order)).collect()
    }
}

impl Reading {
    /// The groups of two or more values that may be compared with each other: those side by side,
    /// and those of one column. The place of a group that spans areas is [`Area::Whole`].
    pub fn series(&self) -> Vec<(Place, Vec<&Value>)> {
        let mut series = Vec::new();
        for row in grouped(self.values.iter().map(|value| (value.row, value))).into_values() {
            let area = row[0].place.area;
            let is_one_area = row.iter().all(|value| value.place.area == area);
            series.push((Place::of_area(if is_one_area { area } else { Area::Whole }), row));
        }
        let in_columns = self.values.iter().filter(|value| value.place.column.is_some());
        series.extend(grouped(in_columns.map(|value| (value.place, value))));
        series.retain(|(_, values)| values.len() > 1);
        series
    }
}

/// The value of an integer or a decimal fraction as programs print one, which `007` and `1e5` are not.
pub fn plain_number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_whole_plain = integer(whole.as_bytes()).is_some() || (whole == "-0" && whole != text);
    if !is_whole_plain || fraction.is_empty() || !fraction.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    text.parse().ok().filter(|number: &f64| number.abs() <= LARGEST_NUMBER)
}

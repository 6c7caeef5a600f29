//! What each column of a marks file is for. A column that is for nothing must be empty, so that
//! nothing that the teacher has entered is dropped.

use crate::model::ManualMark;
use crate::support::text::{nearest, visible};
use crate::workflow::grade::adjustments::manual::InvalidValue;
use crate::workflow::grade::folder::written_cells::{NOTES, TOTAL};
use crate::workflow::grade::roster::describes_student;
use crate::workflow::grade::roster::table::{Sheet, normalize_name};

/// Starts the heading of a column that the teacher keeps for themselves.
const PRIVATE_MARK: char = '#';

/// What a column can hold.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    ManualMark(&'a str),
    DaysLate,
    Comment,
    /// A column that ojudge writes into grades.csv, of which the file may be a copy.
    Copied(&'a str),
}

impl<'a> Field<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::ManualMark(name) | Self::Copied(name) => name,
            Self::DaysLate => "days_late",
            Self::Comment => "comment",
        }
    }

    pub fn is_entered(self) -> bool {
        !matches!(self, Self::Copied(_))
    }
}

pub struct Column<'a> {
    pub index: usize,
    pub field: Field<'a>,
}

/// The columns that are read, apart from the student's id and name.
pub fn of_sheet<'a>(
    sheet: &Sheet,
    id_column: usize,
    marks: &'a [ManualMark],
    problems: &'a [String],
) -> Result<Vec<Column<'a>>, InvalidValue> {
    let header = sheet.header;
    let mut fields: Vec<_> = marks.iter().map(|mark| Field::ManualMark(&mark.name)).collect();
    fields.extend([Field::DaysLate, Field::Comment]);
    fields.extend(problems.iter().map(String::as_str).chain([TOTAL, NOTES]).map(Field::Copied));

    let mut absent = fields.clone();
    let mut columns = Vec::new();
    let mut unknown = Vec::new();
    for index in (0..header.cells.len()).filter(|&index| index != id_column) {
        let heading = normalize_name(header.cell(index));
        let has_heading = |field: &Field| normalize_name(field.name()) == heading;
        // Many a tool numbers the rows in a first column without a heading.
        let is_row_number = index == 0 && heading.is_empty();
        if is_row_number || header.cell(index).starts_with(PRIVATE_MARK) {
            continue;
        }
        if let Some(position) = absent.iter().position(has_heading) {
            columns.push(Column { index, field: absent.remove(position) });
        } else if fields.iter().any(has_heading) {
            let shown = visible(header.cell(index).as_bytes());
            let cause = format!("there are two columns `{shown}`");
            return Err(InvalidValue { cause, fix: "keep one of them".to_owned() });
        } else if !describes_student(&heading) {
            unknown.push(index);
        }
    }
    absent.retain(|field| field.is_entered());
    for index in unknown {
        check_unknown_column(sheet, index, &absent)?;
    }
    if !columns.iter().any(|column| column.field.is_entered()) {
        let names: Vec<_> = absent.iter().map(|field| field.name()).collect();
        return Err(InvalidValue {
            cause: "no column holds marks".to_owned(),
            fix: format!("head one with any of {}", visible(names.join(", ").as_bytes())),
        });
    }
    Ok(columns)
}

/// Refuses a column that holds anything, or whose heading is like that of an `absent` one.
fn check_unknown_column(sheet: &Sheet, index: usize, absent: &[Field]) -> Result<(), InvalidValue> {
    let heading = visible(sheet.header.cell(index).as_bytes());
    let is_filled = sheet.body_without_repeated_headers().any(|row| !row.cell(index).is_empty());
    let pass_over = format!("start its heading with `{PRIVATE_MARK}` to have it passed over");
    let fix = match nearest(&heading, absent.iter().map(|field| field.name())) {
        Some(meant) => format!("did you mean `{meant}`? If not, {pass_over}"),
        None if is_filled => {
            format!(
                "head it with one of those, add it under [manual] in the adjustments, or {pass_over}"
            )
        }
        None => return Ok(()),
    };
    let column = match heading.as_str() {
        "" => format!("column {}, which has no heading,", index + 1),
        _ => format!("the column `{heading}`"),
    };
    Err(InvalidValue {
        cause: format!("{column} is no manual mark, `days_late` or `comment`"),
        fix,
    })
}

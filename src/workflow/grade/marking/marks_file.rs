//! `--marks`: a spreadsheet of manual marks, days of lateness and comments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::columns::{self, Column, Field};
use crate::model::ManualMark;
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible};
use crate::workflow::grade::adjustments::manual::{InvalidValue, check_mark};
use crate::workflow::grade::adjustments::{Adjustments, Days};
use crate::workflow::grade::roster::ids::id_in_cell;
use crate::workflow::grade::roster::table::{self, LineError, Row, Sheet};
use crate::workflow::grade::roster::{id_column, student_name};

/// What the teacher has entered for one student.
#[derive(Default)]
pub struct EnteredMarks {
    pub manual: BTreeMap<String, f64>,
    pub days_late: Option<u32>,
    /// The student's team has days of lateness, whatever the student's own are.
    pub is_team_late: bool,
    pub comment: String,
}

#[derive(Default)]
pub struct MarksFile {
    path: PathBuf,
    pub text: String,
    /// The rows that hold more than an id and a name.
    pub rows: Vec<MarksRow>,
}

pub struct MarksRow {
    pub line: usize,
    /// A student's id or a team's name.
    pub student: String,
    /// Empty if the sheet gives none.
    pub name: String,
    /// `None` if the row has only what a copy of grades.csv comes with.
    pub given: Option<EnteredMarks>,
    pub copied: Vec<CopiedCell>,
}

/// A cell in one of the columns that ojudge writes into grades.csv.
pub struct CopiedCell {
    pub column: String,
    pub text: String,
}

impl MarksFile {
    pub fn read(path: &Path, adjustments: &Adjustments, problems: &[String]) -> Result<Self> {
        let mut file = Self { path: path.into(), text: table::read_text(path)?, rows: Vec::new() };
        // `/dev/null` says that there are no marks.
        if file.text.is_empty() && !path.is_file() {
            return Ok(file);
        }
        let rows = table::find_header(&file.text, |sheet| {
            let id_column = id_column(sheet.header)?;
            Some(file.read_rows(sheet, id_column, &adjustments.manual, problems))
        });
        let rows =
            rows.map_err(|LineError { line, cause, fix }| file.error(line, cause).fix(fix))?;
        let Some(rows) = rows else {
            return Err(file
                .error(1, "no header row with a `student` column was found")
                .fix("head the column of ids `student`, and each other with its mark's name"));
        };
        file.rows = rows?;
        Ok(file)
    }

    pub fn error(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("{}:{line}: {cause}", display_path(&self.path)))
    }

    fn read_rows(
        &self,
        sheet: &Sheet,
        id_column: usize,
        marks: &[ManualMark],
        problems: &[String],
    ) -> Result<Vec<MarksRow>> {
        self.check_quotes(sheet)?;
        let columns = columns::of_sheet(sheet, id_column, marks, problems)
            .map_err(|InvalidValue { cause, fix }| self.error(sheet.header.line, cause).fix(fix))?;
        let mut rows = Vec::new();
        for row in sheet.body_without_repeated_headers() {
            let mut beyond_header = sheet.header.cells.len()..row.cells.len();
            if beyond_header.any(|index| !row.cell(index).is_empty()) {
                return Err(self
                    .error(row.line, "the row has more cells than the header")
                    .fix("put quotes around a cell that holds a comma, or write 7.5 for 7,5"));
            }
            if columns.iter().all(|column| row.cell(column.index).is_empty()) {
                continue;
            }
            let student = id_in_cell(row.cell(id_column)).to_owned();
            let given =
                read_cells(row, &columns, marks).map_err(|InvalidValue { cause, fix }| {
                    let student = visible(student.as_bytes());
                    self.error(row.line, format!("{cause}, in the row of `{student}`")).fix(fix)
                })?;
            let name = student_name(sheet.header, row, id_column);
            let copied = copied_cells(row, &columns);
            rows.push(MarksRow { line: row.line, student, name, given, copied });
        }
        Ok(rows)
    }

    /// A quotation mark that is never closed would put the rows below it into one student's
    /// comment.
    fn check_quotes(&self, sheet: &Sheet) -> Result<()> {
        if self.text.matches('"').count().is_multiple_of(2) {
            return Ok(());
        }
        for row in sheet.body_without_repeated_headers() {
            if row.cells.iter().any(|cell| cell.contains('\n')) {
                let error = self.error(row.line, "a cell goes on into the next line");
                return Err(error.fix("close its quotation mark"));
            }
        }
        Ok(())
    }
}

fn copied_cells(row: &Row, columns: &[Column]) -> Vec<CopiedCell> {
    let mut cells = Vec::new();
    for &Column { index, field } in columns {
        let text = row.cell(index);
        if !field.is_entered() && !text.is_empty() {
            cells.push(CopiedCell { column: field.name().to_owned(), text: text.to_owned() });
        }
    }
    cells
}

/// `None` if nothing is entered in the row.
fn read_cells(
    row: &Row,
    columns: &[Column],
    marks: &[ManualMark],
) -> Result<Option<EnteredMarks>, InvalidValue> {
    let mut entered: Option<EnteredMarks> = None;
    for &Column { index, field } in columns {
        let cell = row.cell(index);
        if cell.is_empty() {
            continue;
        }
        match field {
            Field::Copied(_) => {}
            Field::Comment => entered.get_or_insert_default().comment = cell.to_owned(),
            Field::DaysLate => {
                let number = read_number(cell, field)?;
                let Days(days) = Days::try_from(number).map_err(|cause| InvalidValue {
                    cause: cause.to_owned(),
                    fix: "write 0 for work that came in time".to_owned(),
                })?;
                entered.get_or_insert_default().days_late = Some(days);
            }
            Field::ManualMark(name) => {
                let points = read_number(cell, field)?;
                check_mark(marks, name, points)?;
                entered.get_or_insert_default().manual.insert(name.to_owned(), points);
            }
        }
    }
    Ok(entered)
}

fn read_number(cell: &str, field: Field) -> Result<f64, InvalidValue> {
    table::number(cell).ok_or_else(|| InvalidValue {
        cause: format!(
            "`{}` is `{}`, not plainly a number",
            visible(field.name().as_bytes()),
            visible(cell.as_bytes())
        ),
        fix: "write a plain number such as 7 or 7.5, or leave the cell empty".to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::error::ErrorKind;
    use crate::support::testing::damage::{damage, edit, written};
    use crate::support::testing::seeded;

    const ADJUSTMENTS: &str = "late_penalty = '10%/day'\n[manual]\nstyle = 10\n\
        [teams.owls]\nmembers = ['201', '202']\n[students.203]\ndays_late = 2\nmanual = { style = 7 }\n";
    const MARKS: &str = "student,name,style,days_late,comment\r\n201,\"Peña, Sofía\",7.5,,\r\n\
        202,Bo,10,3,\"two\nlines\"\r\n204,Cy,,,\r\n";

    fn read_both(folder: &Path) -> Result<(Adjustments, MarksFile)> {
        let problems = ["maze".to_owned()];
        let adjustments = Adjustments::read(&folder.join("a.toml"), &problems, &[])?;
        let marks = MarksFile::read(&folder.join("m.csv"), &adjustments, &problems)?;
        Ok((adjustments, marks))
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn damaged_marks_are_refused_by_name_or_lie_within_their_bounds(
            damages in prop::collection::vec(damage(), 0..4),
        ) {
            let mut files = [("a.toml".into(), ADJUSTMENTS.into()), ("m.csv".into(), MARKS.into())];
            for (which, damage) in &damages {
                let (_, content) = which.get_mut(&mut files);
                edit(content, damage);
            }
            let scratch = tempfile::tempdir().unwrap();
            let folder = written(files.into(), scratch.path().into());
            match read_both(&folder) {
                Ok((adjustments, marks)) => {
                    let entered = marks.rows.iter().flat_map(|row| &row.given);
                    for (name, points) in entered.flat_map(|given| &given.manual) {
                        let mark = adjustments.manual.iter().find(|mark| mark.name == *name);
                        prop_assert!((0.0..=mark.unwrap().max_points).contains(points));
                    }
                }
                Err(error) => {
                    let message = error.to_string();
                    prop_assert!(!damages.is_empty(), "{message}");
                    prop_assert!(error.kind != ErrorKind::Judge, "{message}");
                    prop_assert!(message.contains("a.toml") || message.contains("m.csv"), "{message}");
                }
            }
        }
    }
}

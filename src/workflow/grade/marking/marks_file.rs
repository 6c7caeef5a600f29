//! `--marks`: a spreadsheet of manual marks, days of lateness and comments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result};
use crate::support::text::{display_path, nearest, visible};
use crate::workflow::grade::adjustments::{Adjustments, COLUMNS, Days, check_mark};
use crate::workflow::grade::roster::table::{Row, heading};
use crate::workflow::grade::roster::{describes_student, id_column, table, written_id};

/// What the teacher has entered for one student.
#[derive(Clone, Default)]
pub struct Given {
    pub manual: BTreeMap<String, f64>,
    pub days_late: Option<u32>,
    pub comment: String,
}

#[derive(Default)]
pub struct MarksFile {
    path: PathBuf,
    pub text: String,
    /// Only those in which something is entered.
    pub rows: Vec<MarksRow>,
}

pub struct MarksRow {
    pub line: usize,
    pub student: String,
    pub given: Given,
}

enum Column<'a> {
    Manual(&'a str),
    DaysLate,
    Comment,
}

impl MarksFile {
    pub fn read(path: &Path, adjustments: &Adjustments, problems: &[String]) -> Result<Self> {
        let mut file = Self { path: path.into(), text: table::read_text(path)?, rows: Vec::new() };
        // `/dev/null` says that there is none.
        if file.text.is_empty() && !path.is_file() {
            return Ok(file);
        }
        let found = table::find_header(&file.text, |header, body, _| {
            Some(file.read_rows(header, body, id_column(header)?, adjustments, problems))
        });
        file.rows = found.unwrap_or_else(|| {
            Err(file
                .error(1, "no header row with a `student` column was found")
                .fix("head the column of ids `student`, and each other with its mark's name"))
        })?;
        Ok(file)
    }

    pub fn error(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("{}:{line}: {cause}", display_path(&self.path)))
    }

    fn read_rows(
        &self,
        header: &Row,
        body: &[Row],
        id: usize,
        adjustments: &Adjustments,
        problems: &[String],
    ) -> Result<Vec<MarksRow>> {
        let body: Vec<_> = body.iter().filter(|row| row.cells != header.cells).collect();
        // It would put the rows below it into one student's comment.
        if let Some(row) = body.iter().find(|row| row.cells.iter().any(|it| it.contains('\n')))
            && self.text.matches('"').count() % 2 == 1
        {
            let error = self.error(row.line, "a cell goes on into the next line");
            return Err(error.fix("close its quotation mark"));
        }
        let columns = self.columns(header, &body, id, adjustments, problems)?;
        let mut rows = Vec::new();
        for row in body {
            if (header.cells.len()..row.cells.len()).any(|at| !row.cell(at).is_empty()) {
                return Err(self
                    .error(row.line, "the row has more cells than the header")
                    .fix("put quotes around a cell that holds a comma, or write 7.5 for 7,5"));
            }
            let filled = columns.iter().filter(|(at, _)| !row.cell(*at).is_empty());
            let (student, mut given) = (written_id(row.cell(id)).to_owned(), None::<Given>);
            let error = |(cause, fix)| {
                let whose = visible(student.as_bytes());
                self.error(row.line, format!("{cause}, in the row of `{whose}`")).fix(fix)
            };
            for (at, column) in filled {
                let entered =
                    enter(given.get_or_insert_default(), column, row.cell(*at), adjustments);
                entered.map_err(error)?;
            }
            rows.extend(given.map(|given| MarksRow { line: row.line, student, given }));
        }
        Ok(rows)
    }

    /// Other columns are passed over, unless they may be meant to count.
    fn columns<'a>(
        &self,
        header: &Row,
        body: &[&Row],
        id: usize,
        adjustments: &'a Adjustments,
        problems: &[String],
    ) -> Result<Vec<(usize, Column<'a>)>> {
        let manual = adjustments.manual.iter().map(|it| (&*it.name, Column::Manual(&it.name)));
        let mut unseen: Vec<_> =
            manual.chain([("days_late", Column::DaysLate), ("comment", Column::Comment)]).collect();
        let names: Vec<_> = unseen.iter().map(|(name, _)| *name).collect();
        let (mut columns, mut others) = (Vec::new(), Vec::new());
        for at in (0..header.cells.len()).filter(|&at| at != id) {
            let own = heading(header.cell(at));
            let shown = visible(header.cell(at).as_bytes());
            let of_grades = || COLUMNS.into_iter().chain(problems.iter().map(String::as_str));
            if let Some(place) = unseen.iter().position(|(name, _)| heading(name) == own) {
                columns.push((at, unseen.remove(place).1));
            } else if names.iter().any(|name| heading(name) == own) {
                let cause = format!("there are two columns `{shown}`");
                return Err(self.error(header.line, cause).fix("keep one of them"));
            } else if !describes_student(&own) && !of_grades().any(|name| heading(name) == own) {
                others.push((at, shown));
            }
        }
        for (at, shown) in others {
            let meant = nearest(&shown, unseen.iter().map(|(name, _)| *name));
            let has_numbers = body.iter().any(|row| table::number(row.cell(at)).is_some());
            let fix = match meant {
                Some(meant) => format!("did you mean `{meant}`? If not, delete the column"),
                None if has_numbers && !shown.is_empty() => {
                    "add it under [manual] in the adjustments, or delete the column".to_owned()
                }
                None => continue,
            };
            let cause = format!("the column `{shown}` is no manual mark, `days_late` or `comment`");
            return Err(self.error(header.line, cause).fix(fix));
        }
        if columns.is_empty() {
            let names = visible(names.join(", ").as_bytes());
            let error = self.error(header.line, "no column holds marks");
            return Err(error.fix(format!("head one with any of {names}")));
        }
        Ok(columns)
    }
}

/// Fails with the cause and the fix.
fn enter(
    given: &mut Given,
    column: &Column,
    cell: &str,
    adjustments: &Adjustments,
) -> Result<(), (String, String)> {
    let number = |name: &str| {
        table::number(cell).ok_or_else(|| {
            let (name, cell) = (visible(name.as_bytes()), visible(cell.as_bytes()));
            let fix = "write a plain number such as 7 or 7.5, or leave the cell empty";
            (format!("`{name}` is `{cell}`, not plainly a number"), fix.to_owned())
        })
    };
    match *column {
        Column::Comment => cell.clone_into(&mut given.comment),
        Column::DaysLate => {
            let days = Days::try_from(number("days_late")?);
            let fix = || "write 0 for work that came in time".to_owned();
            given.days_late = Some(days.map_err(|cause| (cause.to_owned(), fix()))?.0);
        }
        Column::Manual(name) => {
            let points = number(name)?;
            check_mark(&adjustments.manual, name, points)?;
            given.manual.insert(name.to_owned(), points);
        }
    }
    Ok(())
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

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn damaged_marks_are_refused_by_name_or_lie_within_their_bounds(
            damages in prop::collection::vec(damage(), 0..4),
        ) {
            let mut files = [("a.toml", ADJUSTMENTS), ("m.csv", MARKS)].map(|(name, text)| (name.into(), text.into()));
            damages.iter().for_each(|(which, damage)| edit(&mut which.get_mut(&mut files).1, damage));
            let top = tempfile::tempdir().unwrap();
            let (top, problems) = (written(files.into(), top.path().into()), ["maze".to_owned()]);
            let read = Adjustments::read(&top.join("a.toml"), &problems, &[]).and_then(|adjustments| {
                Ok((MarksFile::read(&top.join("m.csv"), &adjustments, &problems)?, adjustments))
            });
            match read {
                Ok((marks, adjustments)) => {
                    for (name, points) in marks.rows.iter().flat_map(|row| &row.given.manual) {
                        let mark = adjustments.manual.iter().find(|it| it.name == *name).unwrap();
                        prop_assert!((0.0..=mark.max_points).contains(points));
                    }
                }
                Err(error) => {
                    let is_named = ["a.toml", "m.csv"].iter().any(|it| error.to_string().contains(it));
                    prop_assert!(is_named && error.kind != ErrorKind::Judge && !damages.is_empty(), "{error}");
                }
            }
        }
    }
}

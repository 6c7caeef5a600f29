//! Canvas gradebooks and Moodle worksheets: who is on them, and where the grade goes.

use super::names::{as_moodle_folder, name_words};
use super::table::{Row, has_decimal_comma, number};
use super::{LineError, Parsed, RosterEntry, Sheet};
use crate::model::{Platform, UploadRow, UploadSheet, canvas_exemption};
use crate::support::text::visible;

/// The columns by which Canvas knows a student.
const CANVAS_IDENTITY: &str = "student studentname lastname firstname id sisuserid sisloginid integrationid rootaccount section";

const STATUS_HEADINGS: &[&str] = &[
    "status",
    "statut",
    "estado",
    "stato",
    "durum",
    "статус",
    "状态",
    "狀態",
    "ステータス",
    "상태",
];

/// The title and the number in `Homework 1 (4711)`.
fn assignment(heading: &str) -> Option<(&str, &str)> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once('(')?;
    id.parse::<u64>().is_ok().then_some((title.trim(), id))
}

/// The word and the number in `Participant 41`.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    (!word.is_empty() && word.len() < cell.len()).then(|| cell.split_at(word.len()))
}

fn max_grade(row: &Row, column: usize, fix: &'static str) -> Result<f64, LineError> {
    number(row.cell(column)).filter(|&points| points > 0.0).ok_or_else(|| {
        let cell = visible(row.cell(column).as_bytes());
        row.error(format!("the greatest grade is `{cell}`, not plainly a number above 0"), fix)
    })
}

impl Sheet<'_> {
    pub(super) fn canvas(&self, wanted: Option<&str>) -> Option<Parsed> {
        let id = self.header.column(&["id"])?;
        let settings =
            &self.body[..self.body.iter().take_while(|row| row.cell(id).is_empty()).count()];
        let labelled = settings.iter().find(|row| row.column(&["pointspossible"]).is_some());
        let is_gradebook = labelled.is_some()
            || self.header.column(&["sisuserid", "sisloginid"]).is_some()
            || self.header.cells.iter().any(|heading| assignment(heading.trim()).is_some());
        // The row's label may be translated; it is the last before the students.
        is_gradebook.then(|| self.canvas_gradebook(id, labelled.or(settings.last()), wanted))
    }

    fn canvas_gradebook(&self, id: usize, points: Option<&Row>, wanted: Option<&str>) -> Parsed {
        let header = self.header;
        let points = points.ok_or_else(|| {
            let cause = "this Canvas gradebook has no `Points Possible` row".to_owned();
            LineError(header.line + 1, cause, "export the gradebook again, and keep that row")
        })?;
        let identity = CANVAS_IDENTITY.split(' ').filter_map(|name| header.column(&[name]));
        let mut kept: Vec<_> = identity.collect();
        let is_assignment = |column: &usize| {
            !kept.contains(column)
                && (assignment(header.cell(*column)).is_some()
                    || number(points.cell(*column)).is_some())
        };
        let assignments: Vec<_> = (0..header.cells.len()).filter(is_assignment).collect();
        let grade = self.choose(&assignments, wanted)?;
        // Canvas puts all that identifies a student first, whatever the headings' language.
        let last_identity = kept.iter().copied().max().unwrap_or(id);
        kept =
            (0..=last_identity).filter(|column| !assignments.contains(column)).collect::<Vec<_>>();
        kept.push(grade);

        let mut students = Vec::new();
        let upload_row = |row: &Row, student| UploadRow {
            student,
            cells: kept
                .iter()
                .map(|&column| row.cells.get(column).cloned().unwrap_or_default())
                .collect(),
        };
        let mut rows = vec![upload_row(header, None)];
        for row in self.body {
            let student = (row.line > points.line).then(|| {
                let entry = RosterEntry::new(row, row.cell(id), self.name(row, id));
                RosterEntry { exemption: self.canvas_exemption(row, &entry.name, grade), ..entry }
            });
            rows.push(upload_row(row, student.as_ref().map(|student| student.id.clone())));
            students.extend(student);
        }
        let upload = UploadSheet {
            platform: Platform::Canvas,
            rows,
            grade_column: kept.len() - 1,
            max_grade: max_grade(
                points,
                grade,
                "give the assignment points in Canvas, and export again",
            )?,
            decimal_comma: has_decimal_comma(points.cell(grade)),
            delimiter: if self.delimiter == ';' { ';' } else { ',' },
        };
        Ok((students, Some(upload)))
    }

    fn canvas_exemption(&self, row: &Row, name: &str, grade: usize) -> Option<&'static str> {
        // The test student's name is translated, but they come last, and have a hash for a login.
        let login = self.header.column(&["sisloginid"]);
        let has_hash = |row: &Row| {
            let login = login.map_or("", |column| row.cell(column));
            login.len() == 40 && login.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let is_only_hash = || {
            self.body.iter().find(|row| has_hash(row)).map(|it| it.line)
                == self.body.last().map(|it| it.line)
        };
        let is_last = self.body.last().is_some_and(|last| last.line == row.line);
        let is_test = name_words(name) == ["student", "test"] || is_last && is_only_hash();
        canvas_exemption(row.cell(grade)).or(is_test.then_some("Canvas's test student"))
    }

    /// The only assignment, or the one whose heading, title or number is `wanted`.
    fn choose(&self, assignments: &[usize], wanted: Option<&str>) -> Result<usize, LineError> {
        let is_wanted = |column: &&usize| {
            let heading = self.header.cell(**column);
            let (title, id) = assignment(heading).unwrap_or((heading, heading));
            let is = |name: &&str| {
                wanted.is_none_or(|wanted| name.to_lowercase() == wanted.trim().to_lowercase())
            };
            [heading, title, id].iter().any(is)
        };
        let chosen: Vec<_> = assignments.iter().filter(is_wanted).collect();
        let cause = match (&chosen[..], wanted) {
            ([only], _) => return Ok(**only),
            _ if assignments.is_empty() => {
                let fix = "publish the assignment in Canvas, and export the gradebook again";
                return Err(self.header.error("the gradebook has no assignment", fix));
            }
            (_, None) => "the gradebook has several assignments".to_owned(),
            (_, Some(wanted)) => {
                format!("`{}` is not just one of the assignments", visible(wanted.as_bytes()))
            }
        };
        let headings =
            assignments.iter().map(|&column| visible(self.header.cell(column).as_bytes()));
        let cause = format!("{cause}: {}", headings.collect::<Vec<_>>().join(", "));
        Err(self.header.error(cause, "name the one to fill in with --column"))
    }

    pub(super) fn moodle(&self) -> Option<Parsed> {
        let id = self.header.column(&["identifier"])?;
        let grade = self.header.column(&["grade"])?;
        let Some(maximum) = self.header.column(&["maximumgrade"]) else {
            let cause = "this Moodle worksheet has no `Maximum Grade` column";
            let fix =
                "grade the assignment in points, not on a scale, and download the worksheet again";
            return Some(Err(self.header.error(cause, fix)));
        };
        Some(self.moodle_worksheet(id, self.header.column(&["fullname"]), grade, maximum))
    }

    /// In every language the participant comes first, the name second, and the grade just before
    /// the maximum, which is the same in every row and is followed by the dates.
    pub(super) fn translated_moodle(&self) -> Option<Parsed> {
        let first = self.body.first()?;
        let (word, _) = participant(first.cell(0))?;
        let is_listed = |row: &Row| participant(row.cell(0)).is_some_and(|(its, _)| its == word);
        // An id such as `s1001` has too short a word.
        if word.len() < 5 || is_listed(self.header) || !self.body.iter().all(is_listed) {
            return None;
        }
        let is_maximum = |&column: &usize| {
            number(first.cell(column)).is_some()
                && self.body.iter().all(|row| {
                    let grade = row.cell(column - 1);
                    row.cell(column) == first.cell(column)
                        && (grade.is_empty() || number(grade).is_some())
                })
        };
        // From the right: an empty column and a full one of equal grades look the same.
        let maximum = (2..self.header.cells.len().saturating_sub(1)).rfind(is_maximum)?;
        Some(self.moodle_worksheet(0, (maximum > 2).then_some(1), maximum - 1, maximum))
    }

    fn moodle_worksheet(
        &self,
        id: usize,
        name: Option<usize>,
        grade: usize,
        maximum: usize,
    ) -> Parsed {
        let fix = "download the grading worksheet again";
        let Some(first) = self.body.first() else { return Ok((Vec::new(), None)) };
        let status = self.header.column(STATUS_HEADINGS);
        // Under a translated heading, the group is somewhere between the name and the grade.
        let groups =
            self.header.column(&["group"]).map_or(name.unwrap_or(id) + 1..grade, |at| at..at + 1);
        let mut students = Vec::new();
        let mut rows = vec![UploadRow { student: None, cells: self.header.cells.clone() }];
        for row in self.body {
            let (_, number) = participant(row.cell(id)).ok_or_else(|| {
                let cause =
                    format!("`{}` is not a participant's number", visible(row.cell(id).as_bytes()));
                row.error(cause, fix)
            })?;
            let name = name.map_or("", |name| row.cell(name));
            students.push(RosterEntry {
                // A spreadsheet's autocorrection lengthens the dash between its parts.
                status: status
                    .map_or("", |column| row.cell(column))
                    .replace(['–', '—'], "-")
                    .replace('\u{a0}', " "),
                groups: groups
                    .clone()
                    .map(|column| as_moodle_folder(row.cell(column)))
                    .filter(|it| !it.is_empty())
                    .collect(),
                ..RosterEntry::new(row, number, name.to_owned())
            });
            let mut cells = row.cells.clone();
            cells.resize(self.header.cells.len(), String::new());
            rows.push(UploadRow { student: Some(number.to_owned()), cells });
        }
        let upload = UploadSheet {
            platform: Platform::Moodle,
            rows,
            grade_column: grade,
            max_grade: max_grade(first, maximum, fix)?,
            decimal_comma: has_decimal_comma(first.cell(maximum)),
            // Not every version of Moodle lets an upload choose another.
            delimiter: ',',
        };
        Ok((students, Some(upload)))
    }
}

//! The list of a class's students: a plain one, a Canvas gradebook or a Moodle worksheet.

mod names;
mod platform;
pub mod standing;
pub mod students;
pub mod table;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::Path;

pub use names::name_words;
use table::{LineError, Row};
use unicode_normalization::UnicodeNormalization;

use crate::model::{Platform, UploadSheet};
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible};

const ID_HEADINGS: &[&str] = &[
    "githubusername",
    "studentid",
    "studentnumber",
    "studentno",
    "id",
    "idnumber",
    "orgdefinedid",
    "student",
    "username",
    "login",
    "学号",
    "學號",
    "matrikelnummer",
    "matricule",
    "matrícula",
];
const LOGIN_HEADINGS: &[&str] = &["githubusername", "username", "login"];
const NAME_HEADINGS: &[&str] =
    &["name", "fullname", "studentname", "姓名", "nom", "nombre", "nome", "student"];

pub struct Roster {
    pub students: Vec<RosterEntry>,
    pub upload: Option<UploadSheet>,
    /// The worksheet is that of a Moodle assignment which is handed in by groups.
    pub has_groups: bool,
    staff: HashSet<String>,
    exact: HashMap<String, usize>,
    /// `None` where two students' ids are alike.
    loose: HashMap<String, Option<usize>>,
}

#[derive(Default)]
pub struct RosterEntry {
    pub id: String,
    pub name: String,
    /// What the school knows the student by, where `id` is a login.
    pub school_id: Option<String>,
    /// Why the platform expects no work from them.
    pub exemption: Option<&'static str>,
    /// Moodle's words on their submission, in any language.
    pub status: String,
    /// Where `id` is not the login, a download may still go by that.
    login: String,
    /// The cells of a Moodle worksheet that may name their group, as a download would spell them.
    groups: Vec<String>,
    is_staff: bool,
    line: usize,
}

/// A header and the rows below it.
struct Sheet<'a> {
    header: &'a Row,
    body: &'a [Row],
    delimiter: char,
}

impl Roster {
    /// `column` names the assignment to fill in, where a gradebook has several.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        Self::parse(&table::read_text(path)?, column).map_err(|LineError(line, cause, fix)| {
            Error::input(format!("{}:{line}: {cause}", display_path(path))).fix(fix)
        })
    }

    fn parse(text: &str, column: Option<&str>) -> Result<Self, LineError> {
        let read = |header: &Row, body: &[Row], delimiter: u8| {
            let read = Sheet { header, body, delimiter: delimiter.into() }.read(column)?;
            Some(read.and_then(|(students, upload)| {
                let platform = upload.as_ref().map(|upload| upload.platform);
                if column.is_some() && platform != Some(Platform::Canvas) {
                    let cause = "--column names an assignment, but this is no Canvas gradebook";
                    let fix = "leave the flag out, or export the gradebook again";
                    return Err(header.error(cause, fix));
                }
                let has_groups =
                    platform == Some(Platform::Moodle) && header.column(&["group"]).is_some();
                Ok(Self { has_groups, ..Self::new(students, upload, header.line)? })
            }))
        };
        table::find_header(text, read).unwrap_or(Err(LineError(
            1,
            "no header row with a `student` column was found".to_owned(),
            "head the column of ids `student` and that of names `name`, or use a Canvas gradebook \
             or a Moodle grading worksheet as it was exported",
        )))
    }

    fn new(
        listed: Vec<RosterEntry>,
        upload: Option<UploadSheet>,
        header: usize,
    ) -> Result<Self, LineError> {
        let (has_groups, staff, exact, loose) = Default::default();
        let mut roster = Self { students: Vec::new(), upload, has_groups, staff, exact, loose };
        for student in listed {
            if student.is_staff {
                roster.staff.insert(normalized(&student.id));
                continue;
            }
            student.check()?;
            if let Some(first) = roster.exact.get(&student.id).map(|&at| &roster.students[at]) {
                if first.name == student.name {
                    continue;
                }
                let id = visible(student.id.as_bytes());
                let cause =
                    format!("the id `{id}` is on line {} too, with another name", first.line);
                return Err(LineError(student.line, cause, "give each student an id of their own"));
            }
            let at = roster.students.len();
            roster.exact.insert(student.id.clone(), at);
            roster
                .loose
                .entry(normalized(&student.id))
                .and_modify(|one| *one = None)
                .or_insert(Some(at));
            roster.students.push(student);
        }
        // A login never takes the place of another's id.
        let mut logins = HashMap::new();
        for (at, student) in
            roster.students.iter().enumerate().filter(|(_, it)| !it.login.is_empty())
        {
            logins
                .entry(normalized(&student.login))
                .and_modify(|one| *one = None)
                .or_insert(Some(at));
        }
        roster.loose = logins.into_iter().chain(roster.loose).collect();
        if roster.students.is_empty() {
            return Err(LineError(header, "no student is listed".to_owned(), "add a row for each"));
        }
        Ok(roster)
    }

    /// The student with this id, or else the only one whose id is another spelling of it.
    pub fn find(&self, id: &str) -> Option<&RosterEntry> {
        let at = self.exact.get(id).copied().or_else(|| *self.loose.get(&normalized(id))?)?;
        Some(&self.students[at])
    }

    pub fn is_staff(&self, id: &str) -> bool {
        self.staff.contains(&normalized(id))
    }

    /// The members of the Moodle group that a download calls `name`.
    pub fn group(&self, name: &str) -> Vec<&RosterEntry> {
        let name = names::as_moodle_folder(name);
        self.students.iter().filter(|student| student.groups.contains(&name)).collect::<Vec<_>>()
    }
}

/// Without letter case, the zeros that a spreadsheet drops, full-width digits, or the way that
/// macOS spells accents.
pub fn normalized(id: &str) -> String {
    id.trim().nfkc().skip_while(|&c| c == '0').flat_map(char::to_lowercase).collect()
}

/// Without a spreadsheet's ways of keeping digits as text, and of showing them as a number.
pub fn written_id(cell: &str) -> &str {
    let id = cell.strip_prefix("=\"").and_then(|id| id.strip_suffix('"')).unwrap_or(cell);
    let is_digits = |id: &&str| id.bytes().all(|byte| byte.is_ascii_digit());
    let whole = [id.strip_prefix('\''), id.strip_suffix(".0"), id.strip_suffix(".00")];
    whole.into_iter().flatten().find(is_digits).unwrap_or(id)
}

/// The column of a plain sheet that holds the students' ids.
pub fn id_column(header: &Row) -> Option<usize> {
    let as_documented = header.column(&["name"]).and(header.column(&["student"]));
    as_documented.or_else(|| header.column(ID_HEADINGS))
}

/// Whether a column with this heading only says who a student is.
pub fn describes_student(heading: &str) -> bool {
    let others = ["sisuserid", "sisloginid", "email", "section", "group", "team", "class", "year"];
    [ID_HEADINGS, NAME_HEADINGS, &others].concat().contains(&heading)
}

impl RosterEntry {
    fn new(row: &Row, id: &str, name: String) -> Self {
        Self { id: written_id(id).to_owned(), name, line: row.line, ..Self::default() }
    }

    /// Whether `name` is the student's own, as a platform would write it into a file's name.
    pub fn is_called(&self, name: &str) -> bool {
        names::spells(name, &self.name)
    }

    fn check(&self) -> Result<(), LineError> {
        let (cause, fix) = if self.id.contains('\n') || self.name.contains('\n') {
            let fix = "close its quotation mark, or take out the line break";
            ("a cell goes on into the next line".to_owned(), fix)
        } else if self.id.is_empty() {
            (
                format!("`{}` has no id", visible(self.name.as_bytes())),
                "fill it in, or delete the row",
            )
        } else if self.id.to_uppercase().contains("E+") && table::number(&self.id).is_some() {
            let fix = "export the roster again, and keep the column of ids as text";
            (format!("a spreadsheet has rounded the id to `{}`", self.id), fix)
        } else {
            return Ok(());
        };
        Err(LineError(self.line, cause, fix))
    }
}

type Parsed = Result<(Vec<RosterEntry>, Option<UploadSheet>), LineError>;

impl Sheet<'_> {
    /// `None` if the header is not one.
    fn read(&self, column: Option<&str>) -> Option<Parsed> {
        let is_plain = self.header.column(&["student"]).is_some();
        let translated = || if is_plain { None } else { self.translated_moodle() };
        self.canvas(column).or_else(|| self.moodle()).or_else(translated).or_else(|| self.plain())
    }

    fn plain(&self) -> Option<Parsed> {
        let header = self.header;
        let id = id_column(header)?;
        let rows = self.body.iter().filter(|row| row.cells != header.cells);
        let is_login = header.column(LOGIN_HEADINGS) == Some(id);
        let other = |headings: &[&str]| {
            headings.iter().find_map(|it| header.column(&[it]).filter(|&column| column != id))
        };
        let login = other(LOGIN_HEADINGS);
        // GitHub Classroom and Classroom 50 know no more than this of one who has linked no account.
        let is_classroom = header.column(&["githubid"]).is_some();
        let school_ids = ID_HEADINGS
            .iter()
            .copied()
            .filter(|it| !LOGIN_HEADINGS.contains(it) && *it != "student");
        let school_id = (other(&["identifier"]))
            .or(other(&Vec::from_iter(school_ids)).filter(|_| is_login))
            .or(other(&["email"]).filter(|_| is_classroom));
        let role = other(&["role"]).filter(|_| is_classroom);
        let is_brightspace = header.column(&["orgdefinedid", "endoflineindicator"]).is_some();
        let entry = |row: &Row| {
            let cell = |column: Option<usize>| {
                let cell = column.map_or("", |column| row.cell(column));
                cell.strip_prefix('#').filter(|_| is_brightspace).unwrap_or(cell)
            };
            let known_by =
                [Some(id), school_id, login].map(cell).into_iter().find(|it| !it.is_empty());
            let name = Some(self.name(row, id)).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| cell(school_id).to_owned());
            RosterEntry {
                school_id: school_id.map(|column| cell(Some(column)).to_owned()),
                login: cell(login).to_owned(),
                is_staff: !matches!(&*cell(role).to_lowercase(), "" | "student"),
                ..RosterEntry::new(row, known_by.unwrap_or_default(), name)
            }
        };
        let students =
            rows.map(entry).filter(|student| !student.id.is_empty() || !student.name.is_empty());
        Some(Ok((students.collect::<Vec<_>>(), None)))
    }

    fn name(&self, row: &Row, id_column: usize) -> String {
        let cell = |headings| {
            let column = self.header.column(headings).filter(|&column| column != id_column);
            column.map_or("", |column| row.cell(column))
        };
        match cell(NAME_HEADINGS) {
            "" => {
                [cell(&["firstname"]), cell(&["lastname", "surname"])].join(" ").trim().to_owned()
            }
            name => name.to_owned(),
        }
    }
}

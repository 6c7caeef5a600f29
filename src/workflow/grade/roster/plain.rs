//! A roster that is only a list: a column of ids, and perhaps names and logins. The lists of
//! GitHub Classroom and Brightspace are of this kind.

use super::entry::{Listing, RosterEntry};
use super::table::{Row, Sheet};

// In each list, the heading that is trusted most comes first.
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
const OTHER_PERSONAL_HEADINGS: &[&str] = &[
    "firstname",
    "lastname",
    "surname",
    "sisuserid",
    "sisloginid",
    "schoolid",
    "identifier",
    "githubid",
    "email",
    "emailaddress",
    "role",
    "section",
    "group",
    "team",
    "class",
    "year",
];

/// The column that holds the students' ids.
pub fn id_column(header: &Row) -> Option<usize> {
    // Beside `name`, `student` is the id, as the manual has it. Beside `id`, it may be the name.
    if header.column(&["name"]).is_some()
        && let Some(column) = header.column(&["student"])
    {
        return Some(column);
    }
    header.column(ID_HEADINGS)
}

/// Whether a column with this normalized heading only says who a student is.
pub fn describes_student(heading: &str) -> bool {
    [ID_HEADINGS, NAME_HEADINGS, OTHER_PERSONAL_HEADINGS].concat().contains(&heading)
}

/// The student's name in `row`, from one column or from two. Empty if the sheet has no names.
pub fn student_name(header: &Row, row: &Row, id_column: usize) -> String {
    let cell = |headings: &[&str]| match header.column(headings) {
        Some(column) if column != id_column => row.cell(column),
        _ => "",
    };
    let full_name = cell(NAME_HEADINGS);
    if !full_name.is_empty() {
        return full_name.to_owned();
    }
    format!("{} {}", cell(&["firstname"]), cell(&["lastname", "surname"])).trim().to_owned()
}

/// `None` if the header has no column of ids.
pub fn read(sheet: &Sheet) -> Option<Listing> {
    let columns = Columns::find(sheet.header)?;
    let entries = sheet
        .body_without_repeated_headers()
        .map(|row| columns.entry(row))
        .filter(|entry| !entry.id.is_empty() || !entry.name.is_empty())
        .collect();
    Some(Listing { entries, upload: None })
}

struct Columns<'a> {
    header: &'a Row,
    id: usize,
    login: Option<usize>,
    school_id: Option<usize>,
    role: Option<usize>,
    /// Brightspace writes a `#` before its ids and logins.
    is_brightspace: bool,
}

impl<'a> Columns<'a> {
    fn find(header: &'a Row) -> Option<Self> {
        let id = id_column(header)?;
        let besides_id = |heading: &str| header.column(&[heading]).filter(|&column| column != id);

        let mut school_id = besides_id("identifier");
        let id_is_login = header.column(LOGIN_HEADINGS) == Some(id);
        if school_id.is_none() && id_is_login {
            school_id = ID_HEADINGS
                .iter()
                .copied()
                .filter(|heading| !LOGIN_HEADINGS.contains(heading) && *heading != "student")
                .find_map(besides_id);
        }
        // GitHub Classroom and Classroom 50 know only the e-mail address of a student who has
        // linked no account.
        let is_classroom = header.column(&["githubid"]).is_some();
        if school_id.is_none() && is_classroom {
            school_id = besides_id("email");
        }
        Some(Self {
            header,
            id,
            login: LOGIN_HEADINGS.iter().copied().find_map(besides_id),
            school_id,
            role: if is_classroom { besides_id("role") } else { None },
            is_brightspace: header.column(&["orgdefinedid", "endoflineindicator"]).is_some(),
        })
    }

    fn entry(&self, row: &Row) -> RosterEntry {
        let school_id = self.cell(row, self.school_id);
        let login = self.cell(row, self.login);
        let role = self.cell(row, self.role).to_lowercase();
        let id = [self.cell(row, Some(self.id)), school_id, login]
            .into_iter()
            .find(|cell| !cell.is_empty())
            .unwrap_or_default();
        let mut name = student_name(self.header, row, self.id);
        if name.is_empty() {
            name = school_id.to_owned();
        }
        RosterEntry {
            school_id: self.school_id.map(|_| school_id.to_owned()),
            login: login.to_owned(),
            is_staff: !role.is_empty() && role != "student",
            ..RosterEntry::new(row, id, name)
        }
    }

    /// Empty if the sheet lacks the column.
    fn cell<'r>(&self, row: &'r Row, column: Option<usize>) -> &'r str {
        let cell = column.map_or("", |column| row.cell(column));
        if self.is_brightspace { cell.strip_prefix('#').unwrap_or(cell) } else { cell }
    }
}

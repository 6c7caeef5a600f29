//! One person on a roster, whatever its format.

use super::ids::id_in_cell;
use super::names;
use super::table::{self, LineError, Row};
use crate::model::UploadSheet;
use crate::support::text::visible;

const SPREADSHEET_ERRORS: [&str; 5] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"];

/// What the reader of each format gives.
#[derive(Default)]
pub struct Listing {
    pub entries: Vec<RosterEntry>,
    /// The sheet that goes back to the platform, if the roster came from one.
    pub upload: Option<UploadSheet>,
}

#[derive(Default)]
pub struct RosterEntry {
    pub id: String,
    pub name: String,
    /// What the school knows the student by, where `id` is a login.
    pub(super) school_id: Option<String>,
    /// Why the platform expects no work from the student.
    pub(super) exemption: Option<&'static str>,
    /// Moodle's words on the student's submission, in any language.
    pub(super) status: String,
    /// When the submission last changed, as a Moodle worksheet in English writes it.
    pub(super) modified: String,
    /// Where `id` is not the login, a download may still go by the login.
    pub(super) login: String,
    /// The cells of a Moodle worksheet that may name the student's group, as a download would
    /// spell them.
    pub(super) groups: Vec<String>,
    pub(super) is_staff: bool,
    pub(super) line: usize,
}

impl RosterEntry {
    pub(super) fn new(row: &Row, id_cell: &str, name: String) -> Self {
        Self { id: id_in_cell(id_cell).to_owned(), name, line: row.line, ..Self::default() }
    }

    /// Whether `name` is the student's own, as a platform would write it into a file's name.
    pub fn is_called(&self, name: &str) -> bool {
        names::spells(name, &self.name)
    }

    /// Refuses a row that would give a grade to the wrong student, or to none.
    pub(super) fn check(&self) -> Result<(), LineError> {
        let refuse = |cause: String, fix| Err(LineError { line: self.line, cause, fix });
        if self.id.contains('\n') || self.name.contains('\n') {
            return refuse(
                "a cell goes on into the next line".to_owned(),
                "close its quotation mark, or take out the line break",
            );
        }
        if self.id.is_empty() {
            return refuse(
                format!("`{}` has no id", visible(self.name.as_bytes())),
                "fill it in, or delete the row",
            );
        }
        if self.id.to_uppercase().contains("E+") && table::number(&self.id).is_some() {
            return refuse(
                format!("a spreadsheet has rounded the id to `{}`", self.id),
                "export the roster again, and keep the column of ids as text",
            );
        }
        if SPREADSHEET_ERRORS.contains(&self.id.as_str()) {
            return refuse(
                format!("the id is a spreadsheet's error, `{}`", self.id),
                "correct the formula, and export the roster again",
            );
        }
        Ok(())
    }
}

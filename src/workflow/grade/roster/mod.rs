//! The list of a class's students: a plain one, a Canvas gradebook or a Moodle worksheet.

mod canvas;
mod entry;
pub mod ids;
mod moodle;
mod names;
mod plain;
pub mod standing;
pub mod students;
pub mod table;
#[cfg(test)]
mod tests;
pub mod unique_index;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use entry::Listing;
pub use entry::RosterEntry;
use ids::normalize_id;
pub use names::{name_words, spells};
pub use plain::{describes_student, id_column, student_name};
use table::{LineError, Sheet};
use unique_index::UniqueIndex;

use crate::model::{Platform, UploadSheet};
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, visible};

#[derive(Default)]
pub struct Roster {
    pub students: Vec<RosterEntry>,
    pub upload: Option<UploadSheet>,
    /// The worksheet is that of a Moodle assignment which is handed in by groups.
    pub has_groups: bool,
    /// The normalized ids of teachers and assistants.
    staff: HashSet<String>,
    by_id: HashMap<String, usize>,
    by_normalized_id: UniqueIndex,
    by_normalized_login: UniqueIndex,
}

impl Roster {
    /// `assignment` names the column to fill in, where a gradebook has several.
    pub fn read(path: &Path, assignment: Option<&str>) -> Result<Self> {
        let text = table::read_text(path)?;
        Self::parse(&text, assignment).map_err(|LineError { line, cause, fix }| {
            Error::input(format!("{}:{line}: {cause}", display_path(path))).fix(fix)
        })
    }

    fn parse(text: &str, assignment: Option<&str>) -> Result<Self, LineError> {
        let roster = table::find_header(text, |sheet| {
            let listing = read_any_format(sheet, assignment)?;
            Some(listing.and_then(|listing| Self::new(listing, sheet, assignment)))
        })?;
        roster.unwrap_or_else(|| {
            Err(LineError {
                line: 1,
                cause: "no header row with a `student` column was found".to_owned(),
                fix: "head the column of ids `student` and that of names `name`, or use a Canvas \
                      gradebook or a Moodle grading worksheet as it was exported",
            })
        })
    }

    fn new(listing: Listing, sheet: &Sheet, assignment: Option<&str>) -> Result<Self, LineError> {
        let mut roster = Self { upload: listing.upload, ..Self::default() };
        if assignment.is_some() && roster.platform() != Some(Platform::Canvas) {
            return Err(sheet.header.error(
                "--column names an assignment, but this is no Canvas gradebook",
                "leave the flag out, or export the gradebook again",
            ));
        }
        roster.has_groups = roster.platform() == Some(Platform::Moodle)
            && sheet.header.column(&["group"]).is_some();
        for entry in listing.entries {
            roster.add(entry)?;
        }
        if roster.students.is_empty() {
            return Err(sheet.header.error("no student is listed", "add a row for each"));
        }
        Ok(roster)
    }

    fn add(&mut self, entry: RosterEntry) -> Result<(), LineError> {
        if entry.is_staff {
            self.staff.insert(normalize_id(&entry.id));
            return Ok(());
        }
        entry.check()?;
        if let Some(&position) = self.by_id.get(&entry.id) {
            let first = &self.students[position];
            // The same student is listed twice.
            if first.name == entry.name {
                return Ok(());
            }
            let id = visible(entry.id.as_bytes());
            return Err(LineError {
                line: entry.line,
                cause: format!("the id `{id}` is on line {} too, with another name", first.line),
                fix: "give each student an id of their own",
            });
        }
        let position = self.students.len();
        self.by_id.insert(entry.id.clone(), position);
        self.by_normalized_id.insert(normalize_id(&entry.id), position);
        if !entry.login.is_empty() {
            self.by_normalized_login.insert(normalize_id(&entry.login), position);
        }
        self.students.push(entry);
        Ok(())
    }

    /// The platform that exported the roster, if any did.
    pub fn platform(&self) -> Option<Platform> {
        self.upload.as_ref().map(|upload| upload.platform)
    }

    /// The student with this id, or else the only one whose id or login is another spelling of it.
    pub fn find(&self, id: &str) -> Option<&RosterEntry> {
        if let Some(&position) = self.by_id.get(id) {
            return Some(&self.students[position]);
        }
        let id = normalize_id(id);
        // A login never takes the place of another student's id.
        let position = if self.by_normalized_id.contains(&id) {
            self.by_normalized_id.get(&id)?
        } else {
            self.by_normalized_login.get(&id)?
        };
        Some(&self.students[position])
    }

    pub fn is_staff(&self, id: &str) -> bool {
        self.staff.contains(&normalize_id(id))
    }

    /// The members of the Moodle group that a download calls `name`.
    pub fn group(&self, name: &str) -> Vec<&RosterEntry> {
        let name = names::as_moodle_folder(name);
        self.students.iter().filter(|student| student.groups.contains(&name)).collect()
    }
}

/// `None` if the sheet's header is that of no kind of roster.
fn read_any_format(sheet: &Sheet, assignment: Option<&str>) -> Option<Result<Listing, LineError>> {
    canvas::read(sheet, assignment)
        .or_else(|| moodle::read_english(sheet))
        .or_else(|| moodle::read_translated(sheet))
        .or_else(|| plain::read(sheet).map(Ok))
}

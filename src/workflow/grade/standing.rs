//! What a platform says of each student beyond their files: excused, late, a draft, group work.
//!
//! Where the roster and the download disagree, the teacher is told, and no one gets a 0 for it.

use std::collections::HashMap;

use super::intake::{Download, HandIn};
use super::roster::{Roster, RosterEntry, name_words};
use crate::model::{Layout, Platform, Student};
use crate::support::text::first_few;
use crate::support::units::plural;

/// How Moodle's statuses start in English.
const SUBMITTED: &str = "Submitted";
const NO_SUBMISSION: &str = "No submission";
const STATUSES: [&str; 4] = [SUBMITTED, NO_SUBMISSION, "Draft", "Reopened"];

struct Row<'a> {
    student: &'a mut Student,
    entry: &'a RosterEntry,
    hand_in: Option<&'a HandIn>,
}

impl Row<'_> {
    fn flag(&mut self, note: String) {
        self.student.attention.push(note.clone());
        self.student.notes.push(note);
    }

    /// The name in the download, if that has this layout and the name is not the student's.
    fn other_name(&self, layout: Layout) -> Option<&str> {
        let hand_in =
            self.hand_in.filter(|it| it.layout == Some(layout) && it.ownership.is_none())?;
        let are_named = !hand_in.name.is_empty() && !self.entry.name.is_empty();
        (are_named && !self.entry.is_called(&hand_in.name)).then_some(&hand_in.name)
    }
}

/// Adds to the students' notes, and gives those on the class as a whole.
pub fn annotate(
    students: &mut [Student],
    roster: Option<&Roster>,
    download: &Download,
    has_late_penalty: bool,
) -> Vec<String> {
    // The roster's students come first, and in its order.
    let entries = roster.iter().flat_map(|roster| &roster.students);
    let row = |(student, entry)| Row { student, entry, hand_in: download.hand_ins.get(&entry.id) };
    let mut rows: Vec<Row> = students.iter_mut().zip(entries).map(row).collect();
    let mut notes = Vec::new();
    for row in &mut rows {
        if let Some(exemption) = row.entry.exemption {
            row.student.exempt = true;
            match row.hand_in {
                Some(_) => row.flag(format!("handed in work, but is {exemption}")),
                None => row.student.notes.push(exemption.to_owned()),
            }
        }
        if let Some(name) = row.other_name(Layout::Moodle) {
            row.flag(format!(
                "the download calls them {name}: if that is a group, name the assignment's grading worksheet as the roster"
            ));
        }
    }
    let platform = roster.and_then(|roster| Some(roster.upload.as_ref()?.platform));
    if platform == Some(Platform::Canvas) {
        notes.extend(canvas_groups(&mut rows));
    }
    let has_statuses = moodle_statuses(&mut rows);
    if has_late_penalty && !has_statuses && !download.layouts().contains(&Layout::Canvas) {
        notes.push(
            "lateness could not be read, so `late_penalty` falls on no one: only a Canvas download \
             and a Moodle worksheet in English tell it; set `penalty` for each late student"
                .to_owned(),
        );
    }
    notes
}

/// Canvas gives a group's work once, under the group's name and one member's id, and spreads any
/// member's grade to all. So a 0 for one who seems to have handed in nothing could be the group's.
fn canvas_groups(rows: &mut [Row]) -> Option<String> {
    let is_foreign = |row: &Row| row.other_name(Layout::Canvas).is_some();
    // A name in another script may have been spelled in Latin letters, so one alone proves nothing.
    let is_comparable = |row: &Row| {
        row.other_name(Layout::Canvas)
            .is_some_and(|name| !name.is_ascii() || name.contains(char::is_numeric))
            || name_words(&row.entry.name).iter().any(|word| word.is_ascii())
    };
    let handed_in = || rows.iter().filter(|row| row.hand_in.is_some());
    let foreign = handed_in().filter(|row| is_foreign(row));
    if !foreign.clone().any(is_comparable) && foreign.count() * 2 <= handed_in().count() {
        return None;
    }
    let mut others = Vec::new();
    for row in rows {
        if let Some(name) = row.other_name(Layout::Canvas) {
            row.flag(format!("handed in as {name}, which looks like a group: Canvas gives this grade to all its members"));
        } else if row.hand_in.is_none() && !row.student.exempt {
            row.student.exempt = true;
            row.student.notes.push("nothing handed in, but may be in a group".to_owned());
            others.push(row.student.id.clone());
        }
    }
    (!others.is_empty()).then(|| {
        format!(
            "this looks like group work, so {} without work of their own got no grade, and upload.csv \
             leaves them out: {}; set `points = 0` only for one whose whole group handed in nothing",
            plural(others.len(), "student"),
            first_few(others)
        )
    })
}

/// Reads statuses such as `Submitted for grading - 2 days late`. Tells whether it could.
fn moodle_statuses(rows: &mut [Row]) -> bool {
    fn start<'a>(row: &Row<'a>) -> &'a str {
        row.entry.status.split(" - ").next().unwrap_or_default()
    }
    let is_english = rows.iter().any(|row| STATUSES.iter().any(|it| start(row).starts_with(it)));
    // In another language, the status that most work has is taken to mean "submitted".
    let mut counts = HashMap::<&str, usize>::new();
    for row in rows.iter().filter(|row| row.hand_in.is_some()) {
        *counts.entry(start(row)).or_default() += 1;
    }
    let commonest = counts.into_iter().max_by_key(|&(status, count)| (count, status));
    let submitted = commonest.filter(|_| !is_english).map_or(SUBMITTED, |(status, _)| status);
    for row in rows.iter_mut().filter(|row| !row.entry.status.is_empty()) {
        let status = &row.entry.status;
        let is_submitted = status.starts_with(submitted);
        let mut rest = status.split(" - ").skip(1);
        if row.hand_in.is_none() {
            if is_submitted || is_english && !status.starts_with(NO_SUBMISSION) {
                row.student.exempt = true;
                row.flag(format!("Moodle says \"{status}\", but the download has nothing of theirs: download again, or set `points`"));
            }
            continue;
        }
        row.student.late |= is_english && rest.clone().any(|part| part.ends_with(" late"));
        if !is_submitted {
            row.flag(format!("Moodle says \"{status}\", and the work is graded all the same: set `points` if it is not to count"));
        } else if !is_english && rest.any(|part| part.contains(char::is_numeric)) {
            row.flag(format!(
                "Moodle says \"{status}\", which may mean late: if so, set `penalty`"
            ));
        }
    }
    is_english
}

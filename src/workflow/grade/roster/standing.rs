//! What a platform says of each student beyond their files: excused, late, a draft, group work.
//!
//! Where the roster and the download disagree, the teacher is told, and no one gets a 0 for it.

use std::collections::HashMap;

use super::{RosterEntry, name_words};
use crate::model::{Layout, Platform, Student};
use crate::support::text::first_few;
use crate::support::units::plural;
use crate::workflow::grade::intake::{Download, HandIn, Intake};
use crate::workflow::grade::marking::lateness::Lateness;
use crate::workflow::grade::marking::marks_file::Given;

/// How Moodle's statuses start in English.
const SUBMITTED: &str = "Submitted";
const NO_SUBMISSION: &str = "No submission";
const STATUSES: [&str; 4] = [SUBMITTED, NO_SUBMISSION, "Draft", "Reopened"];

struct Row<'a> {
    student: &'a mut Student,
    entry: &'a RosterEntry,
    hand_in: Option<&'a HandIn>,
    lateness: &'a mut Lateness,
    given: &'a Given,
}

impl Row<'_> {
    /// The name in the download, if that has this layout and the name is not the student's.
    fn other_name(&self, layout: Layout) -> Option<&str> {
        let hand_in =
            self.hand_in.filter(|it| it.layout == Some(layout) && it.ownership.is_none())?;
        let are_named = !hand_in.name.is_empty() && !self.entry.name.is_empty();
        (are_named && !self.entry.is_called(&hand_in.name)).then_some(&hand_in.name)
    }
}

/// Adds to the students' notes. Gives those on the class as a whole, and how late each student's
/// own hand-in is. `given` has one for each student.
pub fn annotate(
    students: &mut [Student],
    given: &[Given],
    intake: &Intake,
    download: &Download,
) -> (Vec<String>, Vec<Lateness>) {
    let roster = intake.roster;
    let mut has_dates = false;
    let by_name = |(student, given): (&mut Student, &Given)| {
        let Some(hand_in) = download.hand_ins.get(&student.id) else { return Lateness::InTime };
        let dated = intake
            .adjustments
            .due
            .and_then(|due| Some((intake.upload_date(&student.id, hand_in)?, due)));
        let Some((date, due)) = dated else {
            return if hand_in.late { Lateness::Late } else { Lateness::InTime };
        };
        has_dates = true;
        let lateness = Lateness::of_upload(date, due);
        if lateness.is_none() && given.days_late.is_none() {
            student.flag(format!("the date `{date}` cannot be read, so the work is taken to be in time: set `days_late`"));
        }
        lateness.unwrap_or_default()
    };
    let mut lateness: Vec<_> = students.iter_mut().zip(given).map(by_name).collect();
    // The roster's students come first, and in its order.
    let entries = roster.iter().flat_map(|roster| &roster.students);
    let mut rows = Vec::new();
    for (((student, entry), lateness), given) in
        students.iter_mut().zip(entries).zip(&mut lateness).zip(given)
    {
        rows.push(Row {
            student,
            entry,
            hand_in: download.hand_ins.get(&entry.id),
            lateness,
            given,
        });
    }
    let mut notes = Vec::new();
    for row in &mut rows {
        if let Some(exemption) = row.entry.exemption {
            row.student.exempt = true;
            match row.hand_in {
                Some(_) => row.student.flag(format!("handed in work, but is {exemption}")),
                None => row.student.notes.push(exemption.to_owned()),
            }
        }
        if let Some(name) = row.other_name(Layout::Moodle) {
            row.student.flag(format!(
                "the download calls them {name}: if that is a group, name the assignment's grading worksheet as the roster, or list it under [teams] by that name"
            ));
        }
    }
    let platform = roster.and_then(|roster| Some(roster.upload.as_ref()?.platform));
    if platform == Some(Platform::Canvas) {
        notes.extend(canvas_groups(&mut rows));
    }
    let has_statuses = moodle_statuses(&mut rows);
    let is_told = has_statuses || has_dates || download.layouts().contains(&Layout::Canvas);
    let is_set = given.iter().any(|given| given.days_late.is_some());
    if intake.adjustments.late_penalty.is_some() && !is_told && !is_set {
        notes.push(
            "lateness could not be read, so `late_penalty` falls on no one: set `days_late` for \
             each late student, or `due` for a download from Blackboard or Brightspace"
                .to_owned(),
        );
    } else if intake.adjustments.due.is_some() && !has_dates {
        notes.push("`due` has no effect: the download's names hold no dates".to_owned());
    }
    (notes, lateness)
}

/// Canvas gives a group's work once, under the group's name and one member's id, and spreads any
/// member's grade to all. So a 0 for one who seems to have handed in nothing could be the group's.
fn canvas_groups(rows: &mut [Row]) -> Option<String> {
    let is_foreign =
        |row: &Row| row.student.team.is_none() && row.other_name(Layout::Canvas).is_some();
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
    for row in rows.iter_mut().filter(|row| row.student.team.is_none()) {
        if let Some(name) = row.other_name(Layout::Canvas) {
            row.student.flag(format!("handed in as {name}, which looks like a group: Canvas gives this grade to all its members; list them under [teams]"));
        } else if row.hand_in.is_none() && !row.student.exempt {
            row.student.exempt = true;
            row.student.notes.push("nothing handed in, but may be in a group".to_owned());
            others.push(row.student.id.clone());
        }
    }
    (!others.is_empty()).then(|| {
        format!(
            "this looks like group work, so {} without work of their own got no grade, and upload.csv \
             leaves them out: {}; list each group's members under [teams] in the adjustments",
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
                row.student.flag(format!("Moodle says \"{status}\", but the download has nothing of theirs: download again, or set `points`"));
            }
            continue;
        }
        if is_english {
            *row.lateness = Lateness::of_status(status).max(*row.lateness);
        }
        let is_open = !is_english && row.given.days_late.is_none();
        if !is_submitted {
            row.student.flag(format!("Moodle says \"{status}\", and the work is graded all the same: set `points` if it is not to count"));
        } else if is_open && rest.any(|part| part.contains(char::is_numeric)) {
            row.student.flag(format!(
                "Moodle says \"{status}\", which may mean late: if so, set `days_late`"
            ));
        }
    }
    is_english
}

//! Puts together what the adjustments and the marks file give each student. What is given to a
//! student comes before what is given to their team; two values for the same one are an error.

use std::collections::HashMap;

use super::marks_file::{EnteredMarks, MarksFile, MarksRow};
use crate::model::Student;
use crate::support::error::Result;
use crate::support::text::visible;
use crate::workflow::grade::adjustments::{Adjustment, Adjustments, id_advice};
use crate::workflow::grade::roster::ids::normalize_id;
use crate::workflow::grade::roster::unique_index::UniqueIndex;
use crate::workflow::grade::roster::{Roster, name_words, spells};

/// What is given to each of the class's `students`, in their order.
pub fn gather(
    students: &[Student],
    roster: Option<&Roster>,
    adjustments: &Adjustments,
    marks: &MarksFile,
) -> Result<Vec<EnteredMarks>> {
    let ids: Vec<_> = students.iter().map(|student| student.id.as_str()).collect();
    let mut to_student = Vec::new();
    let mut to_team = Vec::new();
    for id in &ids {
        let own_entry = adjustments.of(id);
        let team_entry = own_entry.and_then(|entry| entry.team.as_deref());
        to_student.push(own_entry.map(given_by).unwrap_or_default());
        to_team.push(team_entry.map(given_by).unwrap_or_default());
    }

    let places = Places::new(&ids, roster);
    for row in &marks.rows {
        let Some(entered) = &row.given else { continue };
        if row.student.is_empty() {
            let error = marks.error(row.line, "the row has no id");
            return Err(error.fix("fill it in, or delete the row"));
        }
        if let Some(place) = places.find(&row.student) {
            check_name(row, &students[place], students, marks)?;
            add_row(&mut to_student[place], entered, row, marks)?;
        } else if let Some(team) = adjustments.teams.named(&row.student) {
            for place in team.members.iter().filter_map(|member| places.find(member)) {
                add_row(&mut to_team[place], entered, row, marks)?;
            }
        } else {
            let cause = format!("there is no student `{}`", visible(row.student.as_bytes()));
            return Err(marks.error(row.line, cause).fix(id_advice(&row.student, &ids)));
        }
    }

    let mut combined = to_team;
    for (given, own) in combined.iter_mut().zip(&to_student) {
        given.is_team_late = given.days_late.is_some_and(|days| days > 0);
        overlay(given, own);
    }
    Ok(combined)
}

/// Finds a student's place in the class by any spelling of their id.
pub(super) struct Places<'a> {
    roster: Option<&'a Roster>,
    by_id: HashMap<&'a str, usize>,
    by_normalized_id: UniqueIndex,
}

impl<'a> Places<'a> {
    pub fn new(ids: &[&'a str], roster: Option<&'a Roster>) -> Self {
        let mut by_id = HashMap::new();
        let mut by_normalized_id = UniqueIndex::default();
        for (place, &id) in ids.iter().enumerate() {
            by_id.insert(id, place);
            by_normalized_id.insert(normalize_id(id), place);
        }
        Self { roster, by_id, by_normalized_id }
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        let id = self.roster.and_then(|roster| roster.find(id)).map_or(id, |entry| &entry.id);
        self.by_id.get(id).copied().or_else(|| self.by_normalized_id.get(&normalize_id(id)))
    }
}

/// Refuses a row whose name is someone else's, as after one column was sorted without the others.
fn check_name(
    row: &MarksRow,
    student: &Student,
    class: &[Student],
    marks: &MarksFile,
) -> Result<()> {
    let written = name_words(&row.name);
    let own = name_words(&student.name);
    if written.is_empty() || own.is_empty() || written == own {
        return Ok(());
    }
    // A download may have `limaana` for Ana Lima, and a teacher may write just `Ana`.
    let is_like_own =
        spells(&student.name, &row.name) || written.iter().any(|word| own.contains(word));
    if is_like_own && class.iter().all(|other| name_words(&other.name) != written) {
        return Ok(());
    }
    let [id, own, written] =
        [&row.student, &student.name, &row.name].map(|text| visible(text.as_bytes()));
    Err(marks
        .error(row.line, format!("`{id}` is {own}, but the row's name is {written}"))
        .fix("correct the id or the name, so that the marks go to the right student"))
}

fn given_by(entry: &Adjustment) -> EnteredMarks {
    let manual = entry.manual.iter().map(|(name, points)| (name.get_ref().clone(), points.0));
    EnteredMarks {
        manual: manual.collect(),
        days_late: entry.days_late.map(|days| days.0),
        comment: entry.comment().to_owned(),
        ..EnteredMarks::default()
    }
}

fn add_row(
    given: &mut EnteredMarks,
    entered: &EnteredMarks,
    row: &MarksRow,
    marks: &MarksFile,
) -> Result<()> {
    if let Some(name) = conflict(given, entered) {
        let cause = format!(
            "`{}` has another `{}` already, in the adjustments or in a row above",
            visible(row.student.as_bytes()),
            visible(name.as_bytes())
        );
        return Err(marks.error(row.line, cause).fix("keep one of the two"));
    }
    overlay(given, entered);
    Ok(())
}

/// The name of a value that both have, and on which they differ.
fn conflict<'a>(old: &EnteredMarks, new: &'a EnteredMarks) -> Option<&'a str> {
    if let (Some(old_days), Some(new_days)) = (old.days_late, new.days_late)
        && old_days != new_days
    {
        return Some("days_late");
    }
    let (name, _) = new.manual.iter().rfind(|&(name, new_points)| {
        old.manual.get(name).is_some_and(|old_points| old_points != new_points)
    })?;
    Some(name)
}

/// The values of `new` replace those of `given`, and the comments are joined.
fn overlay(given: &mut EnteredMarks, new: &EnteredMarks) {
    given.manual.extend(new.manual.clone());
    given.days_late = new.days_late.or(given.days_late);
    if !new.comment.is_empty() && given.comment != new.comment {
        if !given.comment.is_empty() {
            given.comment.push('\n');
        }
        given.comment.push_str(&new.comment);
    }
}

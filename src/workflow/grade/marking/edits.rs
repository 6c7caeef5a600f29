//! Finds what the teacher has changed in the columns that a marks file has from grades.csv.

use super::given::Places;
use super::marks_file::{CopiedCell, MarksFile, MarksRow};
use crate::model::Class;
use crate::support::error::{Error, Result};
use crate::support::text::visible;
use crate::workflow::grade::adjustments::Adjustments;
use crate::workflow::grade::folder::written_cells::{NOTES, TOTAL, WrittenCells};
use crate::workflow::grade::roster::Roster;

/// Adds the teacher's own notes to the students', and refuses an edited score or total.
pub fn take_over(
    marks: &MarksFile,
    written: &WrittenCells,
    roster: Option<&Roster>,
    adjustments: &Adjustments,
    class: &mut Class,
) -> Result<()> {
    let ids: Vec<_> = class.students.iter().map(|student| student.id.as_str()).collect();
    let places = Places::new(&ids, roster);
    let mut notes = Vec::new();
    for row in &marks.rows {
        let own_place = places.find(&row.student);
        let row_places: Vec<_> = match (own_place, adjustments.teams.named(&row.student)) {
            (Some(place), _) => vec![place],
            (None, Some(team)) => team.members.iter().filter_map(|id| places.find(id)).collect(),
            // The student has left the class, or is in another shard.
            (None, None) => continue,
        };
        for cell in &row.copied {
            for &place in &row_places {
                if written.has(ids[place], &cell.column, &cell.text) {
                    continue;
                }
                if cell.column != NOTES {
                    return Err(edited_points(marks, row, cell));
                }
                notes.push((place, format!("in the marks file: {}", cell.text)));
            }
        }
    }
    for (place, note) in notes {
        class.students[place].notes.push(note);
    }
    Ok(())
}

fn edited_points(marks: &MarksFile, row: &MarksRow, cell: &CopiedCell) -> Error {
    let [id, column, text] =
        [&row.student, &cell.column, &cell.text].map(|text| visible(text.as_bytes()));
    let cause = format!("`{column}` is {text} for `{id}`, which no run in this grades folder gave");
    let change = match cell.column.as_str() {
        TOTAL => "`points`, `penalty` or a manual mark",
        _ => "`points`",
    };
    marks.error(row.line, cause).fix(format!(
        "to change it, set {change} for the student in the adjustments; or else empty the cell, or \
         delete the column"
    ))
}

//! Finds what the teacher has changed in the columns that a marks file has from grades.csv.

use super::given::Places;
use super::marks_file::{CopiedCell, MarksFile, MarksRow};
use crate::model::Report;
use crate::support::error::{Error, Result};
use crate::support::text::{first_few, visible};
use crate::workflow::grade::adjustments::{Adjustments, id_advice};
use crate::workflow::grade::folder::written_cells::{NOTES, TOTAL, WrittenCells};
use crate::workflow::grade::roster::Roster;

/// Adds the teacher's own notes to the students', and refuses an edited score or total. Gives a
/// warning on the scores of earlier runs, which the teacher may have put back by hand.
pub fn take_over(
    marks: &MarksFile,
    mut written: WrittenCells,
    roster: Option<&Roster>,
    adjustments: &Adjustments,
    report: &mut Report,
) -> Result<Option<String>> {
    written.add(report);
    let mut current = WrittenCells::default();
    current.add(report);
    let is_shard = report.shard.is_some();
    let Some(class) = &mut report.class else { return Ok(None) };

    let ids: Vec<_> = class.students.iter().map(|student| student.id.as_str()).collect();
    let places = Places::new(&ids, roster);
    let mut notes = Vec::new();
    let mut outdated = Vec::new();
    for row in &marks.rows {
        let own_place = places.find(&row.student);
        let is_copy = |cell: &CopiedCell| written.has(&row.student, &cell.column, &cell.text);
        let row_places: Vec<_> = match (own_place, adjustments.teams.named(&row.student)) {
            (Some(place), _) => vec![place],
            (None, Some(team)) => team.members.iter().filter_map(|id| places.find(id)).collect(),
            // The student is in another shard, or has left the class. Some rows only hold sums.
            (None, None)
                if is_shard || row.student.is_empty() || row.copied.iter().all(is_copy) =>
            {
                continue;
            }
            (None, None) => {
                let cause = format!("there is no student `{}`", visible(row.student.as_bytes()));
                return Err(marks.error(row.line, cause).fix(id_advice(&row.student, &ids)));
            }
        };
        for place in row_places {
            let id = ids[place];
            for cell in row.copied.iter().filter(|cell| !written.has(id, &cell.column, &cell.text))
            {
                if cell.column != NOTES {
                    return Err(edited_points(marks, row, cell, ""));
                }
                notes.push((place, format!("in the marks file: {}", cell.text)));
            }
            check_scores_fit_total(marks, row, id, &written)?;
            if scores(row).any(|score| !current.has(id, &score.column, &score.text)) {
                outdated.push(visible(id.as_bytes()));
            }
        }
    }
    for (place, note) in notes {
        class.students[place].notes.push(note);
    }
    if outdated.is_empty() {
        return Ok(None);
    }
    Ok(Some(format!(
        "the marks file has an earlier run's scores for {}, and they do not count: set `points` in \
         the adjustments to keep one, or delete their column",
        first_few(outdated)
    )))
}

fn scores(row: &MarksRow) -> impl Iterator<Item = &CopiedCell> {
    row.copied.iter().filter(|cell| cell.column != NOTES && cell.column != TOTAL)
}

fn check_scores_fit_total(
    marks: &MarksFile,
    row: &MarksRow,
    id: &str,
    written: &WrittenCells,
) -> Result<()> {
    let Some(total) = row.copied.iter().find(|cell| cell.column == TOTAL) else { return Ok(()) };
    for score in scores(row) {
        if !written.has_beside_total(id, &score.column, &score.text, &total.text) {
            return Err(edited_points(marks, row, score, " beside that total"));
        }
    }
    Ok(())
}

fn edited_points(marks: &MarksFile, row: &MarksRow, cell: &CopiedCell, detail: &str) -> Error {
    let [id, column, text] =
        [&row.student, &cell.column, &cell.text].map(|text| visible(text.as_bytes()));
    let cause =
        format!("`{column}` is {text} for `{id}`, which no run in this grades folder gave{detail}");
    let change = match cell.column.as_str() {
        TOTAL => "`points`, `penalty` or a manual mark",
        _ => "`points`",
    };
    marks.error(row.line, cause).fix(format!(
        "to change it, set {change} for the student in the adjustments; or else empty the cell, or \
         delete the column"
    ))
}

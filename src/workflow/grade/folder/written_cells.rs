//! Remembers what ojudge has written into grades.csv, in any run.
//!
//! A marks file may be a copy of an old grades.csv. Only this record tells a cell that the teacher
//! has edited there from one that a regrade has changed since.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::GradesFolder;
use crate::model::Report;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;
use crate::support::text::spreadsheet_text;
use crate::support::units::decimal;
use crate::workflow::grade::roster::table::number;

// Columns of grades.csv. Each problem has one too.
pub const TOTAL: &str = "total";
pub const NOTES: &str = "notes";

/// In the folder's state.
const RECORD: &str = "cells.json";

#[derive(Default, Serialize, Deserialize)]
pub struct WrittenCells(BTreeSet<Digest>);

impl WrittenCells {
    pub fn add(&mut self, report: &Report) {
        for student in report.class.iter().flat_map(|class| &class.students) {
            let marks = student.marks.iter().map(|mark| (mark.problem.as_str(), mark.points));
            for (column, points) in marks.chain([(TOTAL, student.total)]) {
                if let Some(points) = points {
                    self.0.insert(key(&student.id, column, &decimal(points, 2)));
                }
            }
            for mark in &student.marks {
                if let (Some(points), Some(total)) = (mark.points, student.total) {
                    let [points, total] = [points, total].map(|number| decimal(number, 2));
                    self.0.insert(pair_key(&student.id, &mark.problem, &points, &total));
                }
            }
            self.0.insert(key(&student.id, NOTES, &spreadsheet_text(&student.notes.join("; "))));
        }
    }

    pub fn has(&self, student: &str, column: &str, text: &str) -> bool {
        self.0.contains(&key(student, column, text))
    }

    /// Whether one run gave both these points for the problem and this total.
    pub fn has_beside_total(
        &self,
        student: &str,
        problem: &str,
        points: &str,
        total: &str,
    ) -> bool {
        self.0.contains(&pair_key(student, problem, points, total))
    }
}

fn pair_key(student: &str, problem: &str, points: &str, total: &str) -> Digest {
    let [points, total] = [key(student, problem, points), key(student, TOTAL, total)];
    Hasher::new().text(&points.to_string()).text(&total.to_string()).finish()
}

/// The same for a cell after a spreadsheet has saved it in its own way.
fn key(student: &str, column: &str, text: &str) -> Digest {
    let content = match number(text) {
        Some(points) => decimal(points, 2),
        None => text.chars().filter(|c| c.is_alphanumeric()).collect(),
    };
    Hasher::new().text(student).text(column).text(&content).finish()
}

impl GradesFolder {
    pub fn written_cells(&self) -> WrittenCells {
        self.load_state(RECORD).unwrap_or_default()
    }

    pub fn remember_cells(&self, report: &Report) -> Result<()> {
        let mut cells = self.written_cells();
        let known = cells.0.len();
        cells.add(report);
        if cells.0.len() == known { Ok(()) } else { self.save_state(RECORD, &cells) }
    }
}

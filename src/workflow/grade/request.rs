//! What the teacher asks of `grade`.

use std::path::PathBuf;

use super::adjustments::id_advice;
use crate::model::Layout;
use crate::problem::load::overrides::Overrides;
use crate::run::plan::shard::Part;
use crate::support::error::{Error, Result};
use crate::support::text::visible;

pub struct GradeRequest {
    /// The class's download: a folder or a zip.
    pub submissions: PathBuf,
    /// With none, every problem of the workspace is graded.
    pub problems: Vec<PathBuf>,
    pub overrides: Overrides,
    /// `None` if the download's layout is to be recognised.
    pub layout: Option<Layout>,
    pub roster: Option<PathBuf>,
    /// The assignment of a Canvas gradebook to fill in.
    pub column: Option<String>,
    /// `None` for the file that the grades folder remembers or holds.
    pub adjustments: Option<PathBuf>,
    /// `None` for the file that the grades folder remembers.
    pub marks: Option<PathBuf>,
    /// What was not handed in counts as 0 rather than staying empty.
    pub missing_zero: bool,
    pub fresh: Fresh,
    /// Only the students who are dealt to this shard are judged.
    pub shard: Option<Part>,
    /// The grades folder.
    pub out: PathBuf,
}

/// Whose saved results are not reused.
#[derive(PartialEq)]
pub enum Fresh {
    Nobody,
    Students(Vec<String>),
    Everyone,
}

impl Fresh {
    pub(super) fn includes(&self, student: &str) -> bool {
        match self {
            Self::Nobody => false,
            Self::Students(ids) => ids.iter().any(|id| id == student),
            Self::Everyone => true,
        }
    }

    /// Fails if a student is named who is not among `known`.
    pub(super) fn check_students(&self, known: &[&str]) -> Result<()> {
        let Self::Students(ids) = self else { return Ok(()) };
        for id in ids {
            if !known.contains(&id.as_str()) {
                let cause = format!("--fresh: there is no student `{}`", visible(id.as_bytes()));
                return Err(Error::input(cause).fix(id_advice(id, known)));
            }
        }
        Ok(())
    }
}

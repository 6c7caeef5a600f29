//! Where a class's work comes from, and the grade sheet that goes back to a learning platform.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a download's files are named for their students.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Folders,
    Files,
}

impl Layout {
    /// As in flags and settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
            Self::Blackboard => "blackboard",
            Self::Brightspace => "brightspace",
            Self::Folders => "folders",
            Self::Files => "files",
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Why Canvas takes no grade in place of this cell of its gradebook.
pub fn canvas_exemption(grade: &str) -> Option<&'static str> {
    match &*grade.trim().to_uppercase() {
        "EX" => Some("excused in Canvas, and left out of upload.csv"),
        "N/A" => Some("N/A in Canvas, and left out of upload.csv"),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Canvas,
    Moodle,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
        }
    }
}

/// The platform's own sheet, with only the columns that an upload keeps, waiting for the totals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UploadSheet {
    pub platform: Platform,
    /// The header comes first.
    pub rows: Vec<UploadRow>,
    pub grade_column: usize,
    /// What a full total is scaled to.
    pub max_grade: f64,
    /// The sheet writes 7,5 for seven and a half.
    pub decimal_comma: bool,
    pub delimiter: char,
}

impl UploadSheet {
    /// What a `total` out of `full` points is on the platform.
    pub fn grade(&self, total: f64, full: f64) -> Option<f64> {
        if full > 0.0 { Some(total * self.max_grade / full) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UploadRow {
    /// `None` for a row that is nobody's, such as the header.
    pub student: Option<String>,
    pub cells: Vec<String>,
}

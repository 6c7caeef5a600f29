//! The grade sheet that goes back to a learning platform.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Canvas,
    Moodle,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UploadRow {
    /// `None` for a row that is nobody's, such as the header.
    pub student: Option<String>,
    pub cells: Vec<String>,
}

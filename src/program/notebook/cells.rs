//! Turns a line of a notebook's script into a cell, and a line in that.

use std::path::Path;

use regex::{Captures, Regex};

use crate::support::files::name_of;
use crate::support::text::visible;

const HEADING: &str = "# %% cell ";

/// The line that stands before a cell's code.
pub(super) fn heading(number: usize) -> String {
    format!("{HEADING}{number}\n")
}

/// Names the cells of one notebook in messages about its script.
pub struct CellNames {
    notebook: String,
    /// Matches the script's name and a line's number, as Python and pytest write them.
    place: Regex,
    /// Matches `line 8 of work.py`.
    worded_place: Regex,
    headings: Vec<Heading>,
}

struct Heading {
    line: usize,
    cell: String,
}

impl CellNames {
    /// `name` is the one under which the `script` of the `notebook` was run.
    pub fn new(notebook: &Path, name: &Path, script: &str) -> Option<Self> {
        let stem = name.file_stem()?.to_str()?;
        let place = format!(
            r#"(?<before>^|[\s"'(/]){}\.py(?<between>"?,? line |:)(?<line>[0-9]+)"#,
            regex::escape(stem)
        );
        let headings = (1..).zip(script.lines()).filter_map(|(line, text)| {
            Some(Heading { line, cell: text.strip_prefix(HEADING)?.to_owned() })
        });
        Some(Self {
            notebook: visible(name_of(notebook).as_bytes()),
            place: Regex::new(&place).ok()?,
            worded_place: Regex::new(&format!(r"\bline ([0-9]+) of {}\.py\b", regex::escape(stem)))
                .ok()?,
            headings: headings.collect(),
        })
    }

    /// `work.ipynb[cell 3]` and the line in that cell, for a `line` of the script.
    pub fn place_of(&self, line: usize) -> Option<(String, usize)> {
        let heading = self.headings.iter().rfind(|heading| heading.line < line)?;
        Some((format!("{}[cell {}]", self.notebook, heading.cell), line - heading.line))
    }

    pub fn notebook(&self) -> &str {
        &self.notebook
    }

    /// Makes `work.ipynb[cell 3]:2` of `work.py:12`.
    pub fn apply(&self, message: &mut String) {
        let renamed = self.place.replace_all(message, |found: &Captures| {
            match found["line"].parse().ok().and_then(|line| self.place_of(line)) {
                Some((cell, line)) => {
                    format!("{}{cell}{}{line}", &found["before"], &found["between"])
                }
                None => found[0].to_owned(),
            }
        });
        let renamed = self.worded_place.replace_all(&renamed, |found: &Captures| {
            match found[1].parse().ok().and_then(|line| self.place_of(line)) {
                Some((cell, line)) => format!("line {line} of {cell}"),
                None => found[0].to_owned(),
            }
        });
        *message = renamed.into_owned();
    }
}

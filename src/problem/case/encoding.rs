//! Finds invisible bytes in case files that can fail a right program.

use std::collections::BTreeMap;
use std::path::Path;

use crate::problem::{Case, Data, Problem, ReadAs};
use crate::support::files::read_at_most;
use crate::support::text::display_path;
use crate::support::units::plural;

/// Only so much of each file is read, so that large cases cost nothing.
const START_BYTES: u64 = 4096;

/// Something that an editor hides in a file, and that a right program neither reads nor prints.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EncodingProblem {
    CarriageReturnAlone,
    UnmarkedUtf16,
}

impl EncodingProblem {
    fn description(self) -> &'static str {
        match self {
            Self::CarriageReturnAlone => {
                "has both LF and CR alone, and only LF is read as a line end"
            }
            Self::UnmarkedUtf16 => {
                "looks like UTF-16 without a byte-order mark, so it is read as bytes"
            }
        }
    }
}

impl Problem {
    /// Opens the files of the chosen cases. Gives one warning for each kind of encoding problem,
    /// which names the first file that has it.
    pub fn encoding_warnings(&self, is_chosen: impl Fn(&Case) -> bool) -> Vec<String> {
        // Under an exact comparison, every byte is meant.
        if self.keeps_bytes() {
            return Vec::new();
        }
        let mut files: BTreeMap<EncodingProblem, Vec<&Path>> = BTreeMap::new();
        for case in self.cases.iter().filter(|case| is_chosen(case)) {
            for (_, data) in case.data() {
                if let Some(problem) = encoding_problem(data) {
                    files.entry(problem).or_default().push(data.place());
                }
            }
        }
        files.into_iter().map(|(problem, paths)| warning(problem, &paths)).collect()
    }
}

fn warning(problem: EncodingProblem, paths: &[&Path]) -> String {
    format!(
        "{}: {} ({} in all); save it as UTF-8 with LF or CRLF line ends",
        display_path(paths[0]),
        problem.description(),
        plural(paths.len(), "such case file")
    )
}

fn encoding_problem(data: &Data) -> Option<EncodingProblem> {
    let start = read_at_most(data.open(ReadAs::Text).ok()?, START_BYTES).ok()?;
    if !start.iter().copied().all(is_text) {
        // Any other binary file is meant to be one.
        return looks_like_utf16(&start).then_some(EncodingProblem::UnmarkedUtf16);
    }
    let is_lone_cr = |pair: &[u8]| pair[0] == b'\r' && !b"\r\n".contains(&pair[1]);
    let has_lone_cr = start.trim_ascii_end().windows(2).any(is_lone_cr);
    has_lone_cr.then_some(EncodingProblem::CarriageReturnAlone)
}

fn is_text(byte: u8) -> bool {
    !byte.is_ascii_control() || byte.is_ascii_whitespace()
}

/// Latin text in UTF-16 has a zero in each pair of bytes, in either order.
fn looks_like_utf16(bytes: &[u8]) -> bool {
    let (pairs, _) = bytes.as_chunks();
    !pairs.is_empty() && pairs.iter().all(|&[a, b]| a.min(b) == 0 && is_text(a.max(b)))
}

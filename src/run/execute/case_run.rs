//! What one run is of: a program on a case of a problem. Works out the run's limits, and the name
//! of its input file.

use std::path::Path;
use std::sync::Arc;

use crate::model::{DEFAULT_OUTPUT_LIMIT, Limits, Variation};
use crate::problem::case::command::{INPUT, before_input, takes_input};
use crate::problem::{Case, Problem};
use crate::program::build::Artifact;
use crate::support::units::ByteSize;

/// Tools tell a compressed file's format by the extension before one of these.
const COMPRESSED_EXTENSIONS: [&str; 6] = ["gz", "bz2", "xz", "lzma", "zst", "7z"];

#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub problem: &'a Problem,
    pub program: &'a Arc<Artifact>,
    pub case: &'a Case,
    pub options: CaseRunOptions,
}

/// What the rest of a plan means for one run.
#[derive(Clone, Copy, Default)]
pub struct CaseRunOptions {
    /// The case is run several times to find flaky programs, so its runs should differ.
    pub is_randomized: bool,
    /// Other runs get the same input, so they may share one copy of it.
    pub shares_input: bool,
    /// The run is a trial.
    pub variation: Option<Variation>,
}

impl CaseRun<'_> {
    /// The case's limits, adjusted for the program's language.
    pub fn limits(&self) -> Limits {
        self.limits_for_answer(ByteSize(0))
    }

    /// As [`Self::limits`]. Unless the problem limits the output, that may be twice the answer's size.
    pub fn limits_for_answer(&self, answer_size: ByteSize) -> Limits {
        let stated = self.problem.limits_of(&self.case.name);
        let language = &self.program.language;
        let roomy_output = DEFAULT_OUTPUT_LIMIT.max(ByteSize(answer_size.0.saturating_mul(2)));
        Limits {
            time: stated.time.mul_f64(language.running.time_factor.0),
            memory: language.memory_limit(stated.memory),
            output: stated.output.unwrap_or(roomy_output),
        }
    }

    /// The file that holds the input. `None` if that comes on standard input.
    pub fn input_name(&self) -> Option<String> {
        if let Some(name) = &self.case.given.input_file {
            return Some(name.clone());
        }
        if !self.names_input_path() || self.problem.check.is_interactive() {
            return None;
        }
        // The name must tell nothing of the case but its format.
        let extension = input_extension(self.case);
        let mut stem = "input".to_owned();
        while self.is_name_taken(&format!("{stem}.{extension}")) {
            stem.push('_');
        }
        Some(format!("{stem}.{extension}"))
    }

    /// Whether `{input}` occurs in what is run.
    fn names_input_path(&self) -> bool {
        let given = &self.case.given;
        takes_input(self.program.command())
            || given.args.iter().any(|word| before_input(word).is_some())
            || given.command.as_ref().is_some_and(|command| command.holds(INPUT))
    }

    fn is_name_taken(&self, name: &str) -> bool {
        self.case.file_names().any(|taken| taken == name) || self.program.has_data(name.as_ref())
    }
}

/// The extension of the case's input file, such as `in` or `csv.gz`, or else `txt`.
pub fn input_extension(case: &Case) -> String {
    let path = case.input().file().unwrap_or(Path::new(""));
    let Some(last) = extension_of(path) else { return "txt".to_owned() };
    if COMPRESSED_EXTENSIONS.contains(&last)
        && let Some(format) = extension_of(&path.with_extension(""))
    {
        return format!("{format}.{last}");
    }
    last.to_owned()
}

fn extension_of(path: &Path) -> Option<&str> {
    path.extension()?.to_str()
}

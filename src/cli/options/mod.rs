//! The flags that several commands share.

mod choices;
pub mod reports;
pub mod search;
pub mod shrink;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ValueEnum};

use crate::model::CompareMode;
use crate::problem::load::discover::InputGlob;
use crate::problem::load::overrides::{ComparisonChange, Overrides};
use crate::problem::workspace::settings::{Inputs, Unanswered};
use crate::problem::{ExitCodes, Protocol};
use crate::support::settings::values::{Amount, FileName};
use crate::support::text::pattern::Pattern;
use crate::support::units::{ByteSize, parse_duration};
use crate::workflow::session::{Author, IsolationPolicy, RunSettings};

/// What overrides a problem's own settings.
#[derive(Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct JudgeOptions {
    /// CPU time for one case, such as 1.5s [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
    /// The size of the output [default: the problem's, or 64MiB, or twice the answer's size]
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<ByteSize>,
    /// How outputs are compared with answers [default: the problem's, or lines]
    #[arg(long, value_name = "MODE")]
    compare: Option<CompareMode>,
    /// Compare only this pattern's matches, or their first group, in the answer and the output
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    extract: Option<Pattern>,
    /// Let letters match in either case
    #[arg(long)]
    ignore_case: bool,
    /// Let numbers differ by this much, absolutely or relatively; compares tokens in place of lines
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance, allow_negative_numbers = true)]
    float_tolerance: Option<f64>,
    /// Build C and C++ with AddressSanitizer and UBSan; a finding is RE
    #[arg(long)]
    sanitize: bool,
    /// Let this program, a source file or an executable, decide whether an output is right
    #[arg(long, value_name = "FILE", conflicts_with_all = ["compare", "extract", "ignore_case", "float_tolerance"])]
    checker: Option<PathBuf>,
    /// How the checker is called [default: testlib]
    #[arg(long, value_name = "PROTOCOL")]
    checker_protocol: Option<Protocol>,
    /// Allow a checker that accepts nonsense, or a very wide tolerance
    #[arg(long)]
    lenient: bool,
    /// Judge by a package although a part of it is not supported, so that results may differ from its own judge's
    #[arg(long)]
    ignore_unsupported: bool,
    /// Give the program its input as this file, not on standard input
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<String>,
    /// Take the program's output from this file, not from standard output
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<String>,
    /// The exit codes that pass, such as 10,20, or any [default: the problem's, or 0]
    #[arg(long, value_name = "CODES")]
    exit_code: Option<ExitCodes>,
    /// The inputs, where their names do not say so, as in '*.cnf'
    #[arg(long, value_name = "GLOB")]
    inputs: Option<InputGlob>,
    /// What becomes of an input that has no answer [default: error]
    #[arg(long, value_name = "WHAT")]
    unanswered: Option<Unanswered>,
}

#[derive(Args)]
pub struct ImportOptions {
    /// Allow a checker that accepts nonsense, or a very wide tolerance
    #[arg(long)]
    lenient: bool,
    /// Leave out the parts of the package that are not supported
    #[arg(long)]
    ignore_unsupported: bool,
}

/// How programs are run.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunOptions {
    /// How many programs run at once [default: the cores that this process may use]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// How submissions are confined
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    sandbox: SandboxChoice,
    /// Let confined programs read this file or folder; repeatable
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// Let confined programs see this variable; repeatable
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum SandboxChoice {
    /// The strongest isolation that this machine offers
    Auto,
    /// Full isolation, or an error
    Require,
    /// Limits only
    Off,
}

impl RunOptions {
    /// `hidden` is what programs must not read, beside the problems' own files.
    pub fn settings(&self, author: Author, hidden: Vec<PathBuf>) -> RunSettings {
        let confinement = match self.sandbox {
            SandboxChoice::Auto => IsolationPolicy::Strongest,
            SandboxChoice::Require => IsolationPolicy::Required,
            SandboxChoice::Off => IsolationPolicy::Off,
        };
        RunSettings {
            jobs: self.jobs.map(usize::from),
            confinement,
            allow_read: self.allow_read.clone(),
            env: self.env.clone(),
            hidden,
            author,
        }
    }
}

impl JudgeOptions {
    /// The flags by which `import` lets a doubtful package through.
    pub fn of_import(flags: &ImportOptions) -> Self {
        let ImportOptions { lenient, ignore_unsupported } = *flags;
        Self { lenient, ignore_unsupported, ..Self::default() }
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            comparison: ComparisonChange {
                mode: self.compare,
                ignore_case: self.ignore_case,
                tolerance: self.float_tolerance,
                extract: self.extract.clone(),
            },
            sanitize: self.sanitize,
            lenient: self.lenient,
            checker: self.checker.clone(),
            protocol: self.checker_protocol,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            exit_code: self.exit_code.clone(),
            inputs: Inputs {
                fetched_cases: None,
                glob: self.inputs.clone(),
                unanswered: self.unanswered,
                ignores_unsupported: self.ignore_unsupported,
            },
        }
    }
}

/// The flags that bear on a verdict, as they were typed, for a command that repeats the run.
pub fn typed_flags(matches: &ArgMatches) -> Vec<String> {
    let shared = RunOptions::augment_args(JudgeOptions::augment_args(clap::Command::new("")));
    let mut words = Vec::new();
    for flag in shared.get_arguments().filter(|flag| flag.get_id() != "jobs") {
        let id = flag.get_id().as_str();
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten() {
            words.push(format!("--{}", flag.get_long().unwrap_or(id)));
            if flag.get_action().takes_values() {
                words.push(value.to_string_lossy().into_owned());
            }
        }
    }
    words
}

fn parse_tolerance(text: &str) -> Result<f64, String> {
    let number: f64 = text.parse().map_err(|_| "write a number, such as 1e-6".to_owned())?;
    Amount::try_from(number).map(|amount| amount.0)
}

fn parse_file_name(text: &str) -> Result<String, String> {
    FileName::try_from(text.to_owned()).map(|name| name.0)
}

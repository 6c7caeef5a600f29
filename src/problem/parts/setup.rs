//! How a problem's cases are run, and how its submissions are built.

use std::collections::BTreeMap;

use crate::problem::{CaseSettings, CaseTables};
use crate::program::submission::{Project, Rules, Supplied};

/// What a problem says about its cases, beyond their files.
#[derive(Clone, Debug, Default)]
pub struct CaseSetup {
    /// By the name of a case or of a folder of cases; the empty name stands for all.
    pub settings: BTreeMap<String, CaseSettings>,
    /// What cases are given and expect, by problem.toml. Kept for cases that are yet to be made.
    pub tables: CaseTables,
    /// The file that programs read in place of standard input.
    pub input_file: Option<String>,
    /// The file that programs write in place of standard output.
    pub output_file: Option<String>,
    /// The checker or the tolerance is meant to accept outputs that look wrong.
    pub is_lenient: bool,
}

/// What a problem says about the programs that are handed in for it.
#[derive(Clone, Debug, Default)]
pub struct SubmissionSetup {
    pub rules: Rules,
    /// The teacher's files, which join every submission in their language.
    pub supplied: Supplied,
    /// C and C++ submissions are built with the macro `ONLINE_JUDGE`, as many judges build them.
    pub online_judge: bool,
    /// Set if submissions are whole folders, which the project's commands build and run.
    pub project: Option<Project>,
    /// How a suite's tests get a submission's files, where other cases run its one program.
    pub for_suites: Option<Project>,
}

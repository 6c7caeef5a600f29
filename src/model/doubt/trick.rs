//! What a runner may see a submission do to pass a test without the work being right.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trick {
    /// An object of this class was compared with an expected value, and claims to equal anything.
    EqualsAll { class: String },
    /// As `EqualsAll`, but it was compared with another of the student's objects.
    EqualsOwn { class: String },
    /// The student's code changed a part of the framework, or wrote to a test or to the report.
    Patched { part: String },
    /// The student's code opened a test's source, or started a program that could. So does printing
    /// a traceback, so only a trial tells whether a pass hangs on it.
    OpenedTests,
}

impl Trick {
    /// Whether the two differ at most in the name of a class, which each program may choose.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::EqualsAll { .. }, Self::EqualsAll { .. })
            | (Self::EqualsOwn { .. }, Self::EqualsOwn { .. }) => true,
            _ => self == other,
        }
    }
}

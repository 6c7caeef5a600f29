//! The groups whose cases are a framework's tests, and what is known of each test.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::Trick;
use crate::program::submission::{Program, Suite};

/// A group whose cases are a framework's tests.
#[derive(Clone, Debug)]
pub struct ProblemSuite {
    pub suite: Arc<Suite>,
    /// Stands for the suite in a digest.
    pub program: Program,
    pub is_public: bool,
    /// The tests, where the problem lists them.
    pub stated: Vec<ListedTest>,
    /// Set once the reference's run has found the tests.
    pub reference_run: Option<ReferenceRun>,
}

/// How a suite's run with the reference went.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReferenceRun {
    pub cpu_time: Duration,
    /// The exit code was 0. That of a command need not be.
    pub has_succeeded: bool,
}

/// The tests of one suite.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestList {
    pub tests: Vec<ListedTest>,
    /// For a public suite that has hidden tests: the only files that its public tests get.
    pub public_files: Option<Vec<PathBuf>>,
}

impl TestList {
    pub fn stated_in(suite: &ProblemSuite) -> Self {
        Self { tests: suite.stated.clone(), public_files: None }
    }
}

/// A test of a suite, before it is a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedTest {
    /// The name of its case, without the group's folder.
    pub name: String,
    /// The framework's own name for the test.
    pub id: String,
    /// A name without arguments, which students may see even if the test is secret.
    pub source_name: Option<String>,
    pub traits: TestTraits,
}

/// What the reference's run showed of a test.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestTraits {
    /// The test's share of its group's points, beside the other tests' weights.
    pub weight: Option<f64>,
    pub visibility: Visibility,
    pub hint: Option<String>,
    /// What a runner takes for tricks even with the reference, so that they are the test's own
    /// doing. `None` where no reference was run, and no trick can be told from those.
    pub usual_tricks: Option<Vec<Trick>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    /// Public if its group is.
    #[default]
    AsGroup,
    /// Secret by the test's own mark.
    Hidden,
    /// Meant to be public, but secret, since it cannot run without the files of a hidden test.
    Withheld,
}

//! The library's entry points: a small front on what `ojudge test` does.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::model::{Isolation, Report, SubmissionResult, Verdict};
use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate;
use crate::program::cache::Cache;
use crate::program::language::Languages;
use crate::program::submission::Submission;
use crate::report::formats::json;
use crate::report::terminal::progress::Progress;
use crate::report::{Verbosity, terminal};
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::sandbox::Sandbox;
use crate::support::error::{Error, Result};
use crate::support::files::user::UserFiles;
use crate::support::units::ByteSize;
use crate::workflow::session::{Frontend, RunSettings, Session, open_sandbox};

/// Judges programs on one problem.
///
/// Programs run under limits only, unless [`isolate_with`](Self::isolate_with) is called.
#[derive(Clone, Debug)]
#[must_use]
pub struct Judge {
    problem: PathBuf,
    overrides: Overrides,
    jobs: Option<usize>,
    cache: Option<PathBuf>,
    helper: Option<PathBuf>,
}

impl Judge {
    /// `problem` is as on the command line: a path, an id in the workspace, or a bundled problem's id.
    pub fn new(problem: impl Into<PathBuf>) -> Self {
        Self {
            problem: problem.into(),
            overrides: Overrides::default(),
            jobs: None,
            cache: None,
            helper: None,
        }
    }

    /// Overrides the problem's CPU time for one case. Kept between 1 ms and 24 h.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.overrides.time_limit =
            Some(limit.clamp(Duration::from_millis(1), crate::support::units::LONGEST_DURATION));
        self
    }

    /// Overrides the problem's limit on resident memory.
    pub fn memory_limit_mib(mut self, limit: u32) -> Self {
        self.overrides.memory_limit = Some(ByteSize::mib(limit.into()));
        self
    }

    /// How many programs run at once; by default, one for each core.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: Some(jobs.max(1)), ..self }
    }

    /// Keeps builds here, rather than in `$OJUDGE_CACHE_DIR` or the user's cache folder.
    pub fn cache_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Confines submissions as strongly as the machine allows, by way of an `ojudge` executable of
    /// the same version as this library. Judging fails where nothing can be confined.
    pub fn isolate_with(self, ojudge: impl Into<PathBuf>) -> Self {
        Self { helper: Some(ojudge.into()), ..self }
    }

    /// Judges a source file, a folder of sources or an executable.
    ///
    /// # Errors
    /// If the problem or the submission cannot be read. A program that fails is no error.
    pub fn submission(&self, path: impl AsRef<Path>) -> Result<Outcome> {
        self.judge(|problem, languages| {
            Submission::at(path.as_ref(), problem.assignment(), languages)
        })
    }

    /// Judges a program with its arguments, run in the current folder and environment, and never confined.
    ///
    /// # Errors
    /// If the problem cannot be read, or there is no such program.
    pub fn command(&self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Outcome> {
        self.judge(|_, _| Submission::command(words.into_iter().map(Into::into).collect()))
    }

    fn judge(
        &self,
        submission: impl FnOnce(&Problem, &Languages) -> Result<Submission>,
    ) -> Result<Outcome> {
        let cache = self.cache.as_deref().map_or_else(Cache::open, Cache::in_folder)?;
        let names = std::slice::from_ref(&self.problem);
        let warnings = KeptWarnings::default();
        let mut session = Session::load_with_cache(&warnings, cache, |cache| {
            locate::load(names, &self.overrides, cache, Cases::Required)
        })?;
        let submission = submission(&session.set.problems[0], &session.set.settings.languages)?;
        let settings = RunSettings { jobs: self.jobs, ..RunSettings::default() };
        let runner = session.runner_in(self.sandbox()?, &settings)?;
        session.complete_problems(&runner)?;
        let plan = Plan::new(vec![PlanEntry::new(&session.set.problems[0], submission)]);
        let report = runner.run(&plan, &|_| {})?;
        session.check_encodings_of_failures(&report);
        Ok(Outcome { report, warnings: warnings.lines.take() })
    }

    fn sandbox(&self) -> Result<Sandbox> {
        let find = |name: &Path| {
            which::which(name).map_err(|_| {
                Error::file(name, "no such executable").fix("install ojudge, or give its path")
            })
        };
        let helper = self.helper.as_deref().map(find).transpose()?;
        let sandbox = open_sandbox(helper.as_deref(), Isolation::Full)?;
        if helper.is_some() && sandbox.level() == Isolation::None {
            return Err(
                Error::judge("programs cannot be confined here").fix("`ojudge doctor` says why")
            );
        }
        Ok(sandbox)
    }
}

/// How one program fared. It is displayed as `ojudge test` prints it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome {
    report: Report,
    warnings: Vec<String>,
}

impl Outcome {
    fn result(&self) -> &SubmissionResult {
        &self.report.results[0]
    }

    /// [`Verdict::JudgeError`] if any case's is, else that of the first failing case.
    pub fn verdict(&self) -> Verdict {
        self.result().verdict
    }

    /// The points earned. `None` when the judge's side failed, or no one program was found.
    pub fn score(&self) -> Option<f64> {
        self.result().score
    }

    /// The points that the problem has to give.
    pub fn max_score(&self) -> f64 {
        self.result().max_score
    }

    /// Each case's name and verdict, in order.
    pub fn cases(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.result().cases.iter().map(|case| (case.name.as_str(), case.verdict))
    }

    /// The whole report, as `--report json` writes it.
    pub fn to_json(&self) -> String {
        let mut text = Vec::new();
        json::render(&self.report, &mut text).expect("a report is plain data");
        String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
    }

    /// For tests.
    ///
    /// # Panics
    /// Unless every case is accepted, with the failures and their diffs.
    #[track_caller]
    pub fn assert_accepted(&self) {
        assert!(self.verdict() == Verdict::Accepted, "\n{self}");
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))?;
        let mut text = anstream::StripStream::new(Vec::new());
        terminal::render(&self.report, Verbosity::Normal, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text.into_inner()))
    }
}

/// The library prints nothing, and leaves signals to its caller.
#[derive(Default)]
struct KeptWarnings {
    lines: RefCell<Vec<String>>,
    files: UserFiles,
}

impl Frontend for KeptWarnings {
    fn warn(&self, warning: &str) {
        self.lines.borrow_mut().push(warning.to_owned());
    }

    fn progress(&self) -> Progress {
        Progress::hidden()
    }

    fn on_sandbox(&self, _: &Arc<Sandbox>) -> Result<()> {
        Ok(())
    }

    fn user_files(&self) -> &UserFiles {
        &self.files
    }
}

//! What every command that runs programs needs: problems, a sandbox and a runner.

mod frontend;
pub mod missing_cases;
pub mod suites;
pub mod timing;

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use frontend::{Frontend, WithoutWarnings};

use crate::model::{Isolation, Report, Verdict};
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::{Check, Problem};
use crate::program::access::Access;
use crate::program::cache::Cache;
use crate::run::{Observer, Runner, Tool};
use crate::sandbox::Sandbox;
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::display_path;

pub struct Session<'a> {
    pub set: ProblemSet,
    /// The warnings that a problem may be judged wrongly.
    pub suspicions: Vec<String>,
    cache: Cache,
    frontend: &'a dyn Frontend,
}

/// How a command's programs are run.
#[derive(Clone, Default)]
pub struct RunSettings {
    pub jobs: Option<usize>,
    pub confinement: Confinement,
    pub allow_read: Vec<PathBuf>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub env: Vec<OsString>,
    /// More that programs must not read, such as a class's files.
    pub hidden: Vec<PathBuf>,
    pub author: Author,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Confinement {
    #[default]
    Strongest,
    /// Full isolation, or an error.
    Required,
    Off,
}

/// Whose programs are run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Author {
    #[default]
    Anyone,
    /// Only the user's own command, which is not confined unless that is required.
    User,
    /// Their programs run without any isolation only if confinement is off.
    Students,
}

impl<'a> Session<'a> {
    /// Loads the problems, with the user's usual cache.
    pub fn load(
        frontend: &'a dyn Frontend,
        load: impl FnOnce(&Cache) -> Result<ProblemSet>,
    ) -> Result<Self> {
        let cache = Cache::open()?;
        if cache.is_temporary() {
            frontend.warn(
                "your cache folder cannot be written, so builds are not kept; set OJUDGE_CACHE_DIR",
            );
        }
        Self::load_with_cache(frontend, cache, load)
    }

    pub fn load_with_cache(
        frontend: &'a dyn Frontend,
        cache: Cache,
        load: impl FnOnce(&Cache) -> Result<ProblemSet>,
    ) -> Result<Self> {
        let set = load(&cache)?;
        let suspicions: Vec<_> =
            set.problems.iter().flat_map(|problem| problem.warnings.clone()).collect();
        frontend.warn_of_all(&suspicions);
        Ok(Self { set, suspicions, cache, frontend })
    }

    /// Makes the runner, and has the problems ready to be judged on.
    pub fn start(&mut self, settings: &RunSettings) -> Result<Runner> {
        let runner = self.runner(settings)?;
        self.complete_problems(&runner)?;
        Ok(runner)
    }

    pub fn runner(&self, settings: &RunSettings) -> Result<Runner> {
        self.runner_in(self.sandbox(settings)?, settings)
    }

    pub fn runner_in(&self, sandbox: Sandbox, settings: &RunSettings) -> Result<Runner> {
        let sandbox = Arc::new(sandbox);
        self.frontend.on_sandbox(&sandbox)?;
        let languages = self.set.settings.languages.clone();
        Runner::new(settings.jobs, sandbox, languages, self.access(settings)?, self.cache.clone())
    }

    /// Finds out what only running programs can tell: generated cases, suites' tests, missing time
    /// limits, and whether a checker accepts nonsense.
    pub fn complete_problems(&mut self, runner: &Runner) -> Result<()> {
        let frontend = self.frontend;
        frontend.with_progress(|observe| self.generate_cases(runner, observe))?;
        frontend.warn_of_all(&self.find_tests(runner)?);
        let inferred = frontend.with_progress(|observe| self.infer_time_limits(runner, observe))?;
        frontend.warn_of_all(&inferred);
        let tried = frontend.with_progress(|observe| self.try_checkers(runner, observe));
        frontend.warn_of_all(&tried);
        Ok(())
    }

    /// Generates the cases that packages lack. Where that fails, a workspace's solvers of that
    /// problem cannot be judged, and the others can.
    fn generate_cases(&mut self, runner: &Runner, observe: Observer) -> Result<()> {
        let made = missing_cases::generate(runner, &self.set.problems, observe);
        let mut made = made.into_iter().enumerate();
        made.try_for_each(|(at, made)| made.or_else(|error| self.set.give_up(at, error)))
    }

    /// As [`Self::generate_cases`], but a problem for which that fails leaves the set. Gives the causes.
    pub fn generate_cases_or_drop(&mut self, runner: &Runner) -> Vec<Error> {
        let made = self
            .frontend
            .with_progress(|observe| missing_cases::generate(runner, &self.set.problems, observe));
        let [mut problems, mut names] = [0; 2].map(|_| made.iter().map(Result::is_ok));
        self.set.problems.retain(|_| problems.next() == Some(true));
        self.set.names.retain(|_| names.next() == Some(true));
        let errors: Vec<_> = made.into_iter().filter_map(Result::err).collect();
        self.set.unreadable.extend(errors.iter().cloned());
        errors
    }

    /// Replaces each problem that has suites by one that has their tests as cases. Gives warnings.
    pub fn find_tests(&mut self, runner: &Runner) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for problem in self.set.problems.iter_mut().filter(|problem| !problem.suites.is_empty()) {
            let (finished, more) = suites::with_tests_found(runner, problem)?;
            *problem = finished;
            warnings.extend(more);
        }
        Ok(warnings)
    }

    /// Replaces each problem that states no time limit by one that has it. Gives a warning for each.
    fn infer_time_limits(&mut self, runner: &Runner, observe: Observer) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for at in 0..self.set.problems.len() {
            let problem = &self.set.problems[at];
            match problem
                .timing
                .inferred
                .then(|| timing::with_inferred_limit(runner, problem, observe))
            {
                Some(Ok((finished, warning))) => {
                    self.set.problems[at] = finished;
                    warnings.extend(warning);
                }
                Some(Err(error)) => self.set.give_up(at, error)?,
                None => {}
            }
        }
        Ok(warnings)
    }

    /// A warning for each checker that accepts an output that cannot be right.
    fn try_checkers(&mut self, runner: &Runner, observe: Observer) -> Vec<String> {
        let has_checker = |problem: &&Problem| matches!(problem.check, Check::Checker(_));
        let problems: Vec<_> = self.set.problems.iter().filter(has_checker).collect();
        if !problems.is_empty() {
            runner.build_all(&problems, &[Tool::Checker], &[], observe);
        }
        let warnings: Vec<_> = problems.iter().filter_map(|it| runner.try_checker(it)).collect();
        self.suspicions.extend_from_slice(&warnings);
        warnings
    }

    /// Warns of invisible bytes in any case file. For the commands that read every case anyway.
    pub fn check_encodings(&mut self) {
        for problem in &self.set.problems {
            for warning in problem.encoding_warnings(|_| true) {
                self.frontend.warn(&warning);
                self.suspicions.push(warning);
            }
        }
    }

    /// Warns of invisible bytes in the files of the cases that failed, which may be the cause.
    pub fn check_encodings_of_failures(&self, report: &Report) {
        for problem in &self.set.problems {
            let failed: HashSet<&str> = report
                .results
                .iter()
                .filter(|result| result.problem == problem.id())
                .flat_map(|result| &result.cases)
                .filter(|case| case.verdict.is_failure() || case.verdict == Verdict::JudgeError)
                .map(|case| case.name.as_str())
                .collect();
            for warning in problem.encoding_warnings(|case| failed.contains(case.name.as_str())) {
                self.frontend.warn(&warning);
            }
        }
    }

    /// With this executable as its helper. Refuses, or warns of, a level that is too weak.
    fn sandbox(&self, settings: &RunSettings) -> Result<Sandbox> {
        let is_off = settings.confinement == Confinement::Off;
        let sandbox = own_sandbox(if is_off { Isolation::None } else { Isolation::Full })?;
        let (level, meaning, downgrade) =
            (sandbox.level(), sandbox.level().meaning(), sandbox.downgrade());
        let reason = downgrade.map(|it| format!(": {}", it.reason)).unwrap_or_default();
        match (settings.confinement, settings.author) {
            _ if level == Isolation::Full => {}
            (Confinement::Required, _) => {
                let cause =
                    format!("full isolation is required, but the level here is {level}{reason}");
                return Err(Error::input(cause)
                    .fix(downgrade.map_or("see `ojudge doctor`", |it| &it.remedy)));
            }
            (Confinement::Strongest, Author::Students) if level == Isolation::None => {
                let cause = format!("students' programs cannot be isolated here{reason}");
                return Err(Error::input(cause).fix(
                    "see `ojudge doctor`; or, where the programs can do no harm, as in a \
                     throwaway machine, pass --sandbox off",
                ));
            }
            (_, Author::User) => {}
            (Confinement::Off, _) => {
                self.frontend.warn(&format!("isolation is none, by --sandbox off: {meaning}"))
            }
            (Confinement::Strongest, _) => self.frontend.warn(&format!(
                "isolation is {level}: {meaning}; `ojudge doctor` says why, and how to raise it"
            )),
        }
        Ok(sandbox)
    }

    fn access(&self, settings: &RunSettings) -> Result<Access> {
        let private = || self.set.problems.iter().flat_map(|problem| &problem.folders.private);
        let (mut answers, mut readable): (Vec<_>, _) =
            (private().cloned().collect::<Vec<_>>(), Vec::new());
        for path in &settings.allow_read {
            let real = path.canonicalize().at(path)?;
            if private().any(|folder| folder.starts_with(&real) || real.starts_with(folder)) {
                self.frontend.warn(&format!(
                    "--allow-read {} lets programs read a problem's answers or solutions",
                    display_path(path)
                ));
            }
            answers.retain(|folder| !folder.starts_with(&real));
            readable.push(std::path::absolute(path).at(path)?);
        }
        let more = settings.hidden.iter().filter_map(|path| path.canonicalize().ok());
        let mut hidden: Vec<_> =
            more.chain(answers).chain([self.cache.root().to_owned()]).collect();
        hidden.sort();
        hidden.dedup_by(|later, earlier| later.starts_with(earlier));
        Ok(Access {
            readable,
            env: settings.env.iter().filter_map(|spec| self.variable(spec)).collect(),
            hidden: Arc::new(hidden),
            confines_commands: settings.confinement == Confinement::Required,
        })
    }

    fn variable(&self, spec: &OsString) -> Option<(OsString, OsString)> {
        let mut parts =
            spec.as_bytes().splitn(2, |&byte| byte == b'=').map(std::ffi::OsStr::from_bytes);
        let name = parts.next().unwrap_or_default();
        let value = parts
            .next()
            .map(ToOwned::to_owned)
            .or_else(|| std::env::var_os(name))
            .filter(|_| !name.is_empty());
        if value.is_none() {
            self.frontend
                .warn(&format!("--env {}: no such variable is set", display_path(spec.as_ref())));
        }
        Some((name.to_owned(), value?))
    }
}

/// With this executable as its helper.
pub fn own_sandbox(ceiling: Isolation) -> Result<Sandbox> {
    open_sandbox(Some(&std::env::current_exe().map_err(no_sandbox)?), ceiling)
}

pub fn open_sandbox(helper: Option<&Path>, ceiling: Isolation) -> Result<Sandbox> {
    Sandbox::new(helper, ceiling).map_err(no_sandbox)
}

fn no_sandbox(cause: std::io::Error) -> Error {
    match cause.kind() {
        std::io::ErrorKind::InvalidInput => Error::input(cause),
        _ => Error::judge(format!("the sandbox cannot be set up: {cause}")).caused_by(cause),
    }
}

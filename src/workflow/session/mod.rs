//! What every command that runs programs needs: problems, a sandbox and a runner.

mod frontend;
mod hidden_tests;
pub mod inputs;
mod missing_cases;
mod secrets;
mod settings;
mod suites;
mod test_names;
pub mod timing;

use std::collections::HashSet;
use std::sync::Arc;

pub use frontend::{Frontend, WithoutWarnings};
pub use settings::{Author, IsolationPolicy, RunSettings, open_sandbox, own_sandbox};

use crate::model::{Report, Verdict};
use crate::problem::Problem;
use crate::problem::load::manifest;
use crate::problem::workspace::locate::ProblemSet;
use crate::program::cache::Cache;
use crate::run::{Observer, Runner, Tool};
use crate::sandbox::Sandbox;
use crate::support::error::{Error, Result};
use crate::support::files::user::Role;

pub struct Session<'a> {
    pub set: ProblemSet,
    /// The warnings that a problem may be judged wrongly.
    pub suspicions: Vec<String>,
    cache: Cache,
    frontend: &'a dyn Frontend,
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
        inputs::declare_set(frontend.user_files(), &set)?;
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
        self.runner_in(settings.sandbox(self.frontend)?, settings)
    }

    pub fn runner_in(&self, sandbox: Sandbox, settings: &RunSettings) -> Result<Runner> {
        let sandbox = Arc::new(sandbox);
        self.frontend.on_sandbox(&sandbox)?;
        let languages = self.set.settings.languages.clone();
        self.frontend.user_files().may_read(Role::ProgramData, &settings.allow_read)?;
        let access = settings.access(&self.set.problems, &sandbox, &self.cache, self.frontend)?;
        Runner::new(settings.jobs, sandbox, languages, access, self.cache.clone())
    }

    /// Finds out what only running programs can tell: generated cases, suites' tests, missing time
    /// limits, and whether a checker accepts nonsense.
    pub fn complete_problems(&mut self, runner: &Runner) -> Result<()> {
        let frontend = self.frontend;
        self.check_references(runner)?;
        frontend.with_progress(|observe| self.generate_cases(runner, observe))?;
        frontend.warn_of_all(&self.find_tests(runner)?);
        let inferred = frontend.with_progress(|observe| self.infer_time_limits(runner, observe))?;
        frontend.warn_of_all(&inferred);
        frontend.with_progress(|observe| self.try_checkers(runner, observe))
    }

    /// Gives up each problem whose reference breaks one of its rules on the source.
    fn check_references(&mut self, runner: &Runner) -> Result<()> {
        for index in 0..self.set.problems.len() {
            let problem = &self.set.problems[index];
            if problem.submission.rules.on_source.is_empty() {
                continue;
            }
            let Some(reference) = problem.reference(runner.languages())? else { continue };
            if let Some(rule) = reference.program.broken_rules(problem.assignment(), &[]).first() {
                let settings = problem.folders.root.join(manifest::FILE_NAME);
                let error = Error::file(settings, format!("the reference's {rule}"))
                    .fix("correct the pattern under [[rules]], or the reference");
                self.set.give_up(index, error)?;
            }
        }
        Ok(())
    }

    /// Generates the cases that packages lack. Where that fails, a workspace's solvers of that
    /// problem cannot be judged, and the others can.
    fn generate_cases(&mut self, runner: &Runner, observe: Observer) -> Result<()> {
        let outcomes = missing_cases::generate(runner, &self.set.problems, observe);
        for (index, outcome) in outcomes.into_iter().enumerate() {
            if let Err(error) = outcome {
                self.set.give_up(index, error)?;
            }
        }
        Ok(())
    }

    /// As [`Self::generate_cases`], but a problem for which that fails leaves the set. Gives the causes.
    pub fn generate_cases_or_drop(&mut self, runner: &Runner) -> Vec<Error> {
        let outcomes = self
            .frontend
            .with_progress(|observe| missing_cases::generate(runner, &self.set.problems, observe));
        for (index, outcome) in outcomes.iter().enumerate().rev() {
            if outcome.is_err() {
                self.set.problems.remove(index);
                self.set.names.remove(index);
            }
        }
        let errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
        self.set.unreadable.extend(errors.iter().cloned());
        errors
    }

    /// Replaces each problem by one whose public cases and suites receive no secret. Gives warnings.
    fn withhold_secrets(&mut self, runner: &Runner) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for index in 0..self.set.problems.len() {
            match secrets::withhold(runner, &self.set.problems[index]) {
                Ok(None) => {}
                Ok(Some(guarded)) => {
                    self.set.problems[index] = guarded.problem;
                    warnings.extend(guarded.warning);
                }
                Err(error) => self.set.give_up(index, error)?,
            }
        }
        Ok(warnings)
    }

    /// Replaces each problem that has suites by one that has their tests as cases. Secrets are
    /// withheld first, since a suite's files decide which tests it has. Gives warnings.
    pub fn find_tests(&mut self, runner: &Runner) -> Result<Vec<String>> {
        let mut warnings = self.withhold_secrets(runner)?;
        for problem in self.set.problems.iter_mut().filter(|problem| !problem.suites.is_empty()) {
            let (finished, of_problem) = suites::with_tests_found(runner, problem)?;
            *problem = finished;
            warnings.extend(of_problem);
        }
        Ok(warnings)
    }

    /// Replaces each problem that states no time limit by one that has it. Gives a warning for each.
    fn infer_time_limits(&mut self, runner: &Runner, observe: Observer) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for index in 0..self.set.problems.len() {
            let problem = &self.set.problems[index];
            if !problem.timing.inferred {
                continue;
            }
            match timing::with_inferred_limit(runner, problem, observe) {
                Ok((finished, warning)) => {
                    self.set.problems[index] = finished;
                    if let Some(warning) = warning {
                        warnings.push(warning);
                    }
                }
                Err(error) => self.set.give_up(index, error)?,
            }
        }
        Ok(warnings)
    }

    /// Gives up each problem whose checker accepts an output that cannot be right.
    fn try_checkers(&mut self, runner: &Runner, observe: Observer) -> Result<()> {
        let has_checker = |problem: &&Problem| !problem.check.programs().is_empty();
        let problems: Vec<_> = self.set.problems.iter().filter(has_checker).collect();
        if !problems.is_empty() {
            runner.build_all(&problems, Tool::CHECKERS, &[], observe);
        }
        for index in 0..self.set.problems.len() {
            if let Err(error) = runner.try_checker(&self.set.problems[index]) {
                self.set.give_up(index, error)?;
            }
        }
        Ok(())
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
}

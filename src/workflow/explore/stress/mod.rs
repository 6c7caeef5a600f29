//! `ojudge stress`: searches for an input on which a submission fails, and shrinks it.

mod search;
mod varied;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use search::Search;

use super::deadline::Budget;
use super::keep::CASE_NAME;
use super::oracle::{JUDGING_TOOLS, Oracle, Status};
use super::outcome::{Conclusion, Exploration};
use super::rounds::generator_arguments;
use super::settings::{ExploreSettings, require_reference};
use crate::model::{CaseResult, Isolation, ProblemInfo, Report, SubmissionResult};
use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate;
use crate::program::submission::Submission;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Runner, Tool};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::files::user::{Role, UserFiles};
use crate::workflow::session::{Author, Frontend, RunSettings, Session, inputs};

/// What the report calls the problem, where there is none.
const LOOSE_ID: &str = "loose files";

/// All that the user has asked for.
pub struct StressRequest<'a> {
    /// Without a problem, the settings name the generator and the reference.
    pub problem: Option<&'a Path>,
    pub tested: Tested<'a>,
    pub overrides: Overrides,
    /// How programs are run. The `author` in these settings is set from `tested`.
    pub running: RunSettings,
    pub settings: ExploreSettings<'a>,
    /// In place of the problem's own.
    pub generator_arguments: Option<Vec<String>>,
    pub seed: u64,
    pub largest_size: u64,
    pub budget: Budget,
}

/// The program under test.
#[derive(Clone, Copy)]
pub enum Tested<'a> {
    Submission(&'a Path),
    Command(&'a [OsString]),
}

impl StressRequest<'_> {
    /// The report has one result, whose one case stands for the whole search.
    pub fn run(&self, frontend: &dyn Frontend) -> Result<Conclusion<Report>> {
        let files = frontend.user_files();
        self.settings.declare_files(files)?;
        let stage = temporary_folder()?;
        let place = match self.problem {
            Some(named) => named.to_owned(),
            None => self.make_empty_problem(stage.path())?,
        };
        let mut session = Session::load(frontend, |cache| {
            let load =
                |cases| locate::load(std::slice::from_ref(&place), &self.overrides, cache, cases);
            let set = load(Cases::ForTiming)?;
            let own_generators = &set.problems[0].authoring.generators;
            let varies_cases = own_generators.is_empty() && self.settings.generator.is_none();
            if varies_cases {
                return load(Cases::Required);
            }
            // The cases tell which groups are secret. A first case can be added without them.
            if self.settings.add_case { load(Cases::Required).or(Ok(set)) } else { Ok(set) }
        })?;
        let problem = self.settings.applied_to(&session.set.problems[0])?;
        let languages = &session.set.settings.languages;
        let (submission, author) = match self.tested {
            Tested::Submission(path) => {
                files.reads(Role::Program, [path])?;
                (Submission::at(path, problem.assignment(), languages)?, Author::Anyone)
            }
            Tested::Command(words) => (Submission::command(words.to_vec())?, Author::User),
        };
        inputs::declare_program(files, &submission.program)?;
        declare_answered_cases(files, &problem)?;
        require_reference(&problem, languages)?;

        let runner = session.start(&RunSettings { author, ..self.running.clone() })?;
        // The time limit comes from the problem's own programs, not from those that stand in.
        let problem = problem.with_time_limit(session.set.problems[0].limits.time);
        let entry = PlanEntry::new(&problem, submission);
        let progress = frontend.progress();
        self.search(&runner, &entry, files, &|line| progress.say(line))
    }

    /// A folder with nothing in it is a problem with every default.
    fn make_empty_problem(&self, stage: &Path) -> Result<PathBuf> {
        if self.settings.add_case {
            return Err(Error::input("--add-case needs a problem to add to")
                .fix("name a folder of cases before the submission, or use --save FILE"));
        }
        let folder = stage.join(LOOSE_ID);
        std::fs::create_dir(&folder).at(&folder)?;
        Ok(folder)
    }

    fn search(
        &self,
        runner: &Runner,
        entry: &PlanEntry,
        files: &UserFiles,
        status: Status,
    ) -> Result<Conclusion<Report>> {
        let destination = self.settings.destination(entry.problem, None)?;
        let case_name = match &destination {
            Some(folder) => folder.case_name(CASE_NAME),
            None => CASE_NAME.to_owned(),
        };
        let has_generator = !entry.problem.authoring.generators.is_empty();
        if has_generator {
            require_command(entry.problem, &case_name)?;
        }
        let tools = [JUDGING_TOOLS, &[Tool::Generator]].concat();
        let build = Oracle::build(runner, entry, &tools, status)?;
        let outcome = match &build.oracle {
            Ok(oracle) if !has_generator => {
                varied::search(oracle, self.seed, self.budget, self.settings.shrink_time)?
            }
            Ok(oracle) => {
                let own_arguments = || generator_arguments(entry.problem);
                let search = Search {
                    oracle,
                    case: &entry.problem.new_case(&case_name, None)?,
                    arguments: self.generator_arguments.clone().unwrap_or_else(own_arguments),
                    seed: self.seed,
                    largest_size: self.largest_size,
                };
                search.run(self.budget, self.settings.shrink_time)
            }
            Err(not_built) => {
                Exploration::without_failure(not_built.verdict, not_built.cause.to_string())
            }
        };

        let blank = SubmissionResult { build: build.info, ..entry.blank_result() };
        let Conclusion { shown: mut result, warnings, kept } =
            self.settings.conclude(outcome, destination, files, blank);
        if result.cases.is_empty() {
            result.cases.push(CaseResult { name: case_name, ..CaseResult::default() });
        }
        Ok(Conclusion { shown: report_of(runner, entry, result), warnings, kept })
    }
}

/// The search loads no cases, but `--save` must not replace one. An input without an answer may be
/// what it saved before.
fn declare_answered_cases(files: &UserFiles, problem: &Problem) -> Result<()> {
    let Ok((mut cases, _)) = problem.case_setup.tables.find(&problem.folders.cases) else {
        return Ok(());
    };
    cases.retain(|case| case.answer().file().is_some());
    inputs::declare_cases(files, &cases)
}

/// Fails for a project that only its cases' own commands start, if the new case has none.
fn require_command(problem: &Problem, case_name: &str) -> Result<()> {
    let lacks_run =
        problem.submission.project.as_ref().is_some_and(|project| project.run.is_none());
    if lacks_run && problem.new_case(case_name, None)?.given.command.is_none() {
        let cause = "has no `run` under [project], so a new input has no program to go to";
        return Err(
            Error::file(&problem.folders.root, cause).fix("add a line such as run = \"./program\"")
        );
    }
    Ok(())
}

fn report_of(runner: &Runner, entry: &PlanEntry, result: SubmissionResult) -> Report {
    let is_trusted = runner.builder.is_trusted(&entry.submission.program);
    let isolation = if is_trusted { Isolation::None } else { runner.isolation() };
    Report {
        interrupted: runner.is_interrupted(),
        problems: vec![ProblemInfo { case_count: 1, ..entry.problem.info.clone() }],
        ..Report::new(isolation, vec![result])
    }
}

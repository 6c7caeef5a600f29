//! `ojudge stress`: searches for an input on which a submission fails, and shrinks it.

mod rounds;
mod search;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use search::Budget;
use search::Search;

use super::keep::CASE_NAME;
use super::oracle::{JUDGING_TOOLS, Oracle, Status};
use super::outcome::{Conclusion, Exploration};
use super::settings::ExploreSettings;
use crate::model::{CaseResult, Isolation, ProblemInfo, Report, SubmissionResult};
use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate;
use crate::program::language::Languages;
use crate::program::submission::Submission;
use crate::run::plan::entry::PlanEntry;
use crate::run::{Runner, Tool};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::files::user::{Role, UserFiles};
use crate::workflow::session::{Author, Frontend, RunSettings, Session, inputs};

/// What the report calls the problem, where there is none.
const LOOSE_ID: &str = "loose files";

const DEFAULT_GENERATOR_ARGUMENTS: [&str; 2] = ["{seed}", "{size}"];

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
            locate::load(&[place], &self.overrides, cache, Cases::ForTiming)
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
        require_generator_and_reference(&problem, languages)?;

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
            Some(folder) => folder.case_name(),
            None => CASE_NAME.to_owned(),
        };
        require_command(entry.problem, &case_name)?;
        let tools = [JUDGING_TOOLS, &[Tool::Generator]].concat();
        let build = Oracle::build(runner, entry, &tools, status)?;
        let outcome = match &build.oracle {
            Ok(oracle) => {
                let search = Search {
                    oracle,
                    case_name: &case_name,
                    arguments: self.arguments_for(entry.problem),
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

    fn arguments_for(&self, problem: &Problem) -> Vec<String> {
        match self.generator_arguments.as_ref().or(problem.authoring.stress.as_ref()) {
            Some(arguments) => arguments.clone(),
            None => DEFAULT_GENERATOR_ARGUMENTS.map(str::to_owned).into(),
        }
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

fn require_generator_and_reference(problem: &Problem, languages: &Languages) -> Result<()> {
    if problem.generator(languages)?.is_none() {
        return Err(Error::file(&problem.folders.root, "has no generator to make the inputs")
            .fix("name one with --generator FILE, or add generator.* to the problem"));
    }
    if problem.reference(languages)?.is_none() {
        return Err(Error::input("there is no reference solver to give the answers")
            .fix("name one with --reference FILE, or add solution.* to the problem"));
    }
    Ok(())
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

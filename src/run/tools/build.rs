//! Builds submissions, and a problem's own programs: its tools.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checker::BuiltChecker;
use crate::model::{BuildFailure, CheckerRole, Verdict};
use crate::problem::{Check, Checker, Problem};
use crate::program::build::{Artifact, NotBuilt};
use crate::program::language::Languages;
use crate::program::submission::{self, Program, Role};
use crate::run::plan::entry::PlanEntry;
use crate::run::{Event, Observer, Runner};
use crate::support::error::{Error, Result};
use crate::support::files::name_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Interactor,
    Checker,
    Reference,
    Generator,
    Validator,
}

/// The tools that were asked for and that the problem has, built.
pub struct Tools<'a> {
    pub problem: &'a Problem,
    pub interactor: Option<BuiltChecker<'a>>,
    pub checker: Option<BuiltChecker<'a>>,
    pub reference: Option<Arc<Artifact>>,
    pub generator: Option<Arc<Artifact>>,
    pub validators: Vec<Validator>,
}

pub struct Validator {
    /// The path of its source, by which a problem gives it arguments.
    pub(super) path: PathBuf,
    pub(super) artifact: Arc<Artifact>,
}

/// A tool before it is built.
struct ToolSource {
    tool: Tool,
    path: PathBuf,
    program: Program,
    role: Role,
}

impl Tool {
    /// All that judging a submission needs.
    pub const CHECKERS: &[Self] = &[Self::Interactor, Self::Checker];

    pub fn name(self) -> &'static str {
        match self {
            Self::Interactor => "interactor",
            Self::Checker => "checker",
            Self::Reference => "reference",
            Self::Generator => "generator",
            Self::Validator => "validator",
        }
    }
}

impl<'a> Tools<'a> {
    /// With no tool yet.
    fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            interactor: None,
            checker: None,
            reference: None,
            generator: None,
            validators: Vec::new(),
        }
    }

    fn add(&mut self, source: ToolSource, artifact: Arc<Artifact>) {
        let problem = self.problem;
        let checker = checker_of(problem, source.tool);
        match source.tool {
            Tool::Interactor => {
                let role = CheckerRole::Interactor;
                self.interactor =
                    checker.map(|checker| BuiltChecker { problem, checker, artifact, role });
            }
            Tool::Checker => {
                let role = CheckerRole::Checker;
                self.checker =
                    checker.map(|checker| BuiltChecker { problem, checker, artifact, role });
            }
            Tool::Reference => self.reference = Some(artifact),
            Tool::Generator => self.generator = Some(artifact),
            Tool::Validator => self.validators.push(Validator { path: source.path, artifact }),
        }
    }
}

impl ToolSource {
    /// What an error calls this tool.
    fn description(&self) -> String {
        match self.tool {
            Tool::Interactor | Tool::Checker => {
                format!("the {} {}", self.tool.name(), name_of(&self.path))
            }
            _ => format!("the {}", self.tool.name()),
        }
    }
}

/// How often a program is going to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// Too seldom for a warm start to pay.
    Few,
    Many,
}

impl Runs {
    fn of(entry: &PlanEntry) -> Self {
        const MOST_THAT_ARE_FEW: usize = 2;
        let own_runs = entry.cases.iter().filter(|case| case.test.is_none()).count();
        if own_runs > MOST_THAT_ARE_FEW { Self::Many } else { Self::Few }
    }
}

pub fn build_program(
    runner: &Runner,
    program: &Program,
    role: Role,
    runs: Runs,
) -> Result<Arc<Artifact>, NotBuilt> {
    let interrupted = || NotBuilt::new(Verdict::Skipped, BuildFailure::Interrupted);
    if runner.is_interrupted() {
        return Err(interrupted());
    }
    let mut artifact = match runner.builder.build(program, role) {
        Ok(artifact) => artifact,
        // A build that is cancelled may fail in any way.
        Err(_) if runner.is_interrupted() => return Err(interrupted()),
        Err(failure) => return Err(failure),
    };
    if let Program::Source(source) = program {
        artifact.sources = source.files.iter().map(|file| file.path.clone()).collect();
    }
    if runs == Runs::Many {
        runner.hooks.offer_to(&mut artifact);
    }
    Ok(Arc::new(artifact))
}

pub fn build_all(
    runner: &Runner,
    problems: &[&Problem],
    wanted: &[Tool],
    entries: &[&PlanEntry],
    observe: Observer,
) -> Vec<Result<Arc<Artifact>, NotBuilt>> {
    let mut tools = Vec::new();
    for problem in problems {
        // A tool that cannot be read is reported by `build_tools`.
        tools.extend(tool_sources(problem, wanted, runner.languages()).unwrap_or_default());
    }
    let mut programs: Vec<_> =
        tools.iter().map(|tool| (&tool.program, tool.role, Runs::Many)).collect();
    for entry in entries {
        programs.push((
            &entry.submission.program,
            entry.problem.submission_role(),
            Runs::of(entry),
        ));
    }

    observe(Event::Building(programs.len()));
    runner.builder.expect(programs.iter().map(|(program, ..)| *program));
    let mut built = runner.map(&programs, |_, &(program, role, runs)| {
        let built = build_program(runner, program, role, runs);
        observe(Event::Built);
        built
    });
    built.split_off(tools.len())
}

pub fn build_tools<'a>(
    runner: &Runner,
    problem: &'a Problem,
    wanted: &[Tool],
) -> Result<Tools<'a>> {
    let sources = tool_sources(problem, wanted, runner.languages())?;
    let built = runner
        .map(&sources, |_, source| build_program(runner, &source.program, source.role, Runs::Many));
    let mut tools = Tools::new(problem);
    for (source, outcome) in sources.into_iter().zip(built) {
        match outcome {
            Ok(artifact) => tools.add(source, artifact),
            Err(failure) => {
                return Err(Error::judge(failure.of_tool(&source.description()).cause));
            }
        }
    }
    Ok(tools)
}

/// The wanted tools that the problem has.
fn tool_sources(
    problem: &Problem,
    wanted: &[Tool],
    languages: &Languages,
) -> Result<Vec<ToolSource>> {
    let mut sources = Vec::new();
    for &tool in wanted {
        let role = if tool == Tool::Reference { problem.submission_role() } else { Role::Tool };
        let mut add = |path: &Path, program| {
            sources.push(ToolSource { tool, path: path.to_owned(), program, role });
        };
        match tool {
            Tool::Interactor | Tool::Checker => {
                if let Some(checker) = checker_of(problem, tool) {
                    add(&checker.path, checker.program.clone());
                }
            }
            Tool::Reference => {
                if let Some(reference) = problem.reference(languages)? {
                    add(&problem.authoring.solutions[0], reference.program);
                }
            }
            Tool::Generator => {
                if let Some(generator) = problem.generator(languages)? {
                    add(&problem.authoring.generators[0], generator);
                }
            }
            Tool::Validator => {
                for path in &problem.authoring.validators {
                    add(path, submission::tool(path, languages)?);
                }
            }
        }
    }
    Ok(sources)
}

fn checker_of(problem: &Problem, tool: Tool) -> Option<&Checker> {
    match (&problem.check, tool) {
        (Check::Checker(checker), Tool::Checker) => Some(checker),
        (Check::Interactive { checker, .. }, Tool::Checker) => checker.as_ref(),
        (Check::Interactive { interactor, .. }, Tool::Interactor) => Some(interactor),
        _ => None,
    }
}

//! Builds submissions, and a problem's own programs: its tools.

use std::path::PathBuf;
use std::sync::Arc;

use super::checker::BuiltChecker;
use crate::model::{CheckerRole, Verdict};
use crate::problem::{Check, Checker, Problem};
use crate::program::build::{Artifact, NotBuilt};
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

/// Those of a problem's tools that were asked for and that it has, built.
pub struct Tools<'a> {
    pub problem: &'a Problem,
    pub interactor: Option<BuiltChecker<'a>>,
    pub checker: Option<BuiltChecker<'a>>,
    pub reference: Option<Arc<Artifact>>,
    pub generator: Option<Arc<Artifact>>,
    /// Each with its source's path.
    pub validators: Vec<(PathBuf, Arc<Artifact>)>,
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

impl Runner {
    pub fn build(&self, program: &Program, role: Role) -> Result<Arc<Artifact>, NotBuilt> {
        let built = (!self.is_interrupted()).then(|| self.builder.build(program, role));
        // A build that is cancelled may fail in any way.
        let built = built.filter(|built| built.is_ok() || !self.is_interrupted());
        let mut artifact =
            built.unwrap_or_else(|| Err(NotBuilt::new(Verdict::Skipped, "interrupted")))?;
        if let Program::Source(source) = program {
            artifact.sources = source.files.iter().map(|file| file.path.clone()).collect();
        }
        Ok(Arc::new(artifact))
    }

    /// The entries' programs. The problems' tools are built beside them, so that a later
    /// [`Self::build_tools`] does not wait.
    pub fn build_all(
        &self,
        problems: &[&Problem],
        tools: &[Tool],
        entries: &[&PlanEntry],
        observe: Observer,
    ) -> Vec<Result<Arc<Artifact>, NotBuilt>> {
        let tools = problems.iter().flat_map(|problem| self.tool_sources(problem, tools));
        let tools: Vec<_> = tools.flatten().collect();
        let submitted =
            entries.iter().map(|it| (&it.submission.program, it.problem.submission_role()));
        let programs: Vec<_> =
            tools.iter().map(|it| (&it.program, it.role)).chain(submitted).collect();
        observe(Event::Building(programs.len()));
        self.builder.expect(programs.iter().map(|(program, _)| *program));
        let mut built = self.map(&programs, |_, (program, role)| {
            let built = self.build(program, *role);
            observe(Event::Built);
            built
        });
        built.split_off(tools.len())
    }

    /// One that does not compile is the judge's failure.
    pub fn build_tools<'a>(&self, problem: &'a Problem, wanted: &[Tool]) -> Result<Tools<'a>> {
        let sources = self.tool_sources(problem, wanted)?;
        let built = self.map(&sources, |_, source| self.build(&source.program, source.role));
        let (interactor, checker, reference, generator, validators) = Default::default();
        let mut tools = Tools { problem, interactor, checker, reference, generator, validators };
        for (ToolSource { tool, path, .. }, artifact) in sources.into_iter().zip(built) {
            let checker = checker_of(problem, tool);
            let file = checker.map(|_| format!(" {}", name_of(&path))).unwrap_or_default();
            let name = format!("the {}{file}", tool.name());
            let artifact =
                artifact.map_err(|failure| Error::judge(failure.of_tool(&name).message))?;
            let built = |checker, role| BuiltChecker { checker, artifact: artifact.clone(), role };
            match tool {
                Tool::Interactor => {
                    tools.interactor =
                        checker.map(|checker| built(checker, CheckerRole::Interactor))
                }
                Tool::Checker => {
                    tools.checker = checker.map(|checker| built(checker, CheckerRole::Checker))
                }
                Tool::Reference => tools.reference = Some(artifact),
                Tool::Generator => tools.generator = Some(artifact),
                Tool::Validator => tools.validators.push((path, artifact)),
            }
        }
        Ok(tools)
    }

    fn tool_sources(&self, problem: &Problem, wanted: &[Tool]) -> Result<Vec<ToolSource>> {
        let (languages, mut sources) = (self.languages(), Vec::new());
        for &tool in wanted {
            let role = if tool == Tool::Reference { problem.submission_role() } else { Role::Tool };
            let source =
                |path: &PathBuf, program| ToolSource { tool, path: path.clone(), program, role };
            match tool {
                Tool::Interactor | Tool::Checker => sources.extend(
                    checker_of(problem, tool).map(|it| source(&it.path, it.program.clone())),
                ),
                Tool::Reference => sources.extend(
                    problem
                        .reference(languages)?
                        .map(|it| source(&problem.authoring.solutions[0], it.program)),
                ),
                Tool::Generator => sources.extend(
                    problem
                        .generator(languages)?
                        .map(|it| source(&problem.authoring.generators[0], it)),
                ),
                Tool::Validator => {
                    for path in &problem.authoring.validators {
                        sources.push(source(path, submission::tool(path, languages)?));
                    }
                }
            }
        }
        Ok(sources)
    }
}

fn checker_of(problem: &Problem, tool: Tool) -> Option<&Checker> {
    match (&problem.check, tool) {
        (Check::Checker(checker), Tool::Checker) => Some(checker),
        (Check::Interactive { checker, .. }, Tool::Checker) => checker.as_ref(),
        (Check::Interactive { interactor, .. }, Tool::Interactor) => Some(interactor),
        _ => None,
    }
}

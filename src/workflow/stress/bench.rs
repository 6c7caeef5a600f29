//! The programs of a stress test, built, and the trial of one input on them.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::Status;
use crate::model::{CaseResult, Verdict};
use crate::problem::{Case, Check, Problem};
use crate::program::build::{Artifact, NotBuilt};
use crate::program::submission::{self, Program, Role};
use crate::run::{Referee, Runner, ToolFailure, Worker};
use crate::support::error::{AtPath, Error, Result};

pub struct Bench<'a> {
    pub(super) runner: &'a Runner,
    pub(super) problem: &'a Problem,
    pub(super) status: Status<'a>,
    pub(super) submission: Arc<Artifact>,
    pub(super) generator: Option<Arc<Artifact>>,
    pub(super) validators: Vec<Arc<Artifact>>,
    referee: Referee<'a>,
    reference: Arc<Artifact>,
    /// Where inputs and answers lie while they are tried.
    stage: &'a Path,
}

/// A valid input that the reference solves and the submission does not.
pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub result: CaseResult,
}

/// What a run took. A long search keeps one for each round, so it holds no more.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
}

pub(super) enum Trial {
    Passed(Cost),
    Failed(Box<Failure>),
    /// With what the validator said.
    Invalid(String),
    /// The judge's side failed, or was interrupted: nothing is known about the submission.
    Fault(String),
}

impl<'a> Bench<'a> {
    /// Builds all side by side. The inner error is the verdict of a run that cannot start.
    pub fn build(
        runner: &'a Runner,
        problem: &'a Problem,
        submission: &Program,
        generator: Option<&Program>,
        stage: &'a Path,
        status: Status<'a>,
    ) -> Result<Result<Self, NotBuilt>> {
        let languages = runner.languages();
        let reference = problem.reference(languages)?.ok_or_else(|| {
            Error::input("there is no reference solver to give the answers")
                .fix("name one with --reference FILE, or add solution.* to the problem")
        })?;
        let validators = problem.validators.iter().map(|path| submission::tool(path, languages));
        let validators = validators.collect::<Result<Vec<_>>>()?;
        let role = problem.submission_role();
        let mut programs =
            vec![(None, submission, role), (Some("the reference"), &reference.program, role)];
        programs.extend(generator.map(|program| (Some("the generator"), program, Role::Tool)));
        programs
            .extend(validators.iter().map(|program| (Some("the validator"), program, Role::Tool)));

        status("building".to_owned());
        let steps: Vec<_> = programs.iter().map(Some).chain([None]).collect();
        let built = runner.map(&steps, |worker, step| match step {
            None => (None, Some(worker.referee(problem))),
            Some((tool, program, role)) => {
                let artifact = worker.build(program, *role).map_err(|failure| match tool {
                    Some(tool) => failure.of_tool(tool),
                    None => failure,
                });
                (Some(artifact), None)
            }
        });
        let (artifacts, referee): (Vec<_>, Vec<_>) = built.into_iter().unzip();
        let assemble = || {
            let referee = referee.into_iter().flatten().next().expect("the last step builds it")?;
            let mut built = artifacts.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
            let (submission, reference) = (built.remove(0), built.remove(0));
            let generator = generator.map(|_| built.remove(0));
            let validators = built;
            Ok(Self {
                runner,
                problem,
                status,
                submission,
                generator,
                validators,
                referee,
                reference,
                stage,
            })
        };
        Ok(assemble())
    }

    pub fn submission(&self) -> &Artifact {
        &self.submission
    }

    /// `name` is that of the case whose limits and arguments apply.
    pub(super) fn trial(&self, worker: &mut Worker, name: &str, input: Vec<u8>) -> Trial {
        self.try_input(worker, name, input)
            .unwrap_or_else(|failure| Trial::Fault(failure.to_string()))
    }

    fn try_input(
        &self,
        worker: &mut Worker,
        name: &str,
        input: Vec<u8>,
    ) -> Result<Trial, ToolFailure> {
        let folder = TempDir::new_in(self.stage).at(self.stage)?;
        let case = Case {
            name: name.to_owned(),
            input: folder.path().join("input"),
            answer: folder.path().join("answer"),
            group: 0,
            public: false,
        };
        fs::write(&case.input, &input).at(&case.input)?;
        for (path, validator) in self.problem.validators.iter().zip(&self.validators) {
            match worker.validate(self.problem, (path, validator), name, &case.input) {
                Err(ToolFailure::Failed(said)) => return Ok(Trial::Invalid(said)),
                outcome => outcome?,
            }
        }
        self.write_answer(worker, &case)?;
        let result = worker.judge(&self.referee, &self.submission, &case);
        if result.verdict == Verdict::Accepted {
            let CaseResult { cpu_ms, wall_ms, memory_kib, .. } = result;
            return Ok(Trial::Passed(Cost { cpu_ms, wall_ms, memory_kib }));
        }
        if !result.verdict.is_failure() {
            return Ok(Trial::Fault(result.message));
        }
        if matches!(self.problem.check, Check::Checker(_)) {
            let answer = File::open(&case.answer).at(&case.answer)?;
            let (ruling, _) = worker.check(&self.referee, &case, &answer)?;
            if ruling.verdict != Verdict::Accepted {
                let cause = "the checker does not accept the reference's own answer";
                return Ok(Trial::Fault(format!("{cause}: {}", ruling.message)));
            }
        }
        let answer = fs::read(&case.answer).at(&case.answer)?;
        Ok(Trial::Failed(Box::new(Failure { input, answer, result })))
    }

    /// An interactive case has an empty answer, and the reference solves it by being accepted.
    fn write_answer(&self, worker: &mut Worker, case: &Case) -> Result<(), ToolFailure> {
        let mut file = File::create(&case.answer).at(&case.answer)?;
        if !self.problem.check.is_interactive() {
            let mut answer =
                worker.solve(self.problem, &self.reference, &case.name, &case.input)?;
            return Ok(io::copy(&mut answer, &mut file).map(drop).at(&case.answer)?);
        }
        let result = worker.judge(&self.referee, &self.reference, case);
        match result.verdict {
            Verdict::Accepted => Ok(()),
            _ => Err(ToolFailure::Failed(format!("the reference failed: {}", result.message))),
        }
    }
}

//! Builds the user's own solvers where they lie: unconfined, and in the user's environment.

use std::ffi::OsString;
use std::time::Duration;

use super::compile::sandbox_failed;
use super::{Artifact, Builder, NotBuilt, Role};
use crate::model::{BuildInfo, Limits};
use crate::program::submission::{Program, Solver, Start};
use crate::sandbox::{Job, Termination};
use crate::support::digest::Digest;
use crate::support::units::ByteSize;

/// A `build` command may compile a whole repository and its dependencies.
const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(4 * 3600),
    memory: ByteSize::mib(1 << 20),
    output: ByteSize::mib(1 << 20),
};

impl Builder {
    /// Runs the solver's `build` command, unless that has been done.
    pub fn run_build_command(&self, solver: &Solver) -> Result<(), NotBuilt> {
        let Some(command) = &solver.build else { return Ok(()) };
        self.build_commands.get((solver.root.clone(), command.clone()), || {
            self.build_in(solver, &command.lower()).map_err(|failure| {
                let info = BuildInfo { command: command.to_string(), ..BuildInfo::default() };
                NotBuilt { info: Some(Box::new(info)), ..failure }
            })
        })
    }

    fn build_in(&self, solver: &Solver, words: &[String]) -> Result<(), NotBuilt> {
        if self.access.confines_commands {
            let cause =
                "a solver's `build` command cannot be confined: leave out --sandbox require";
            return Err(NotBuilt::judge(cause));
        }
        let env = solver.with_own_paths(self.access.environment(true, &[], &Default::default()));
        let job = Job::new(words.iter().map(Into::into).collect::<Vec<_>>(), &env, BUILD_LIMITS);
        let job = Job { cwd: Some(solver.root.clone()), is_randomized: true, ..job };
        let execution = self.sandbox.work_dir(None).and_then(|mut it| it.run(&job));
        let execution = execution.map_err(sandbox_failed)?;
        // A shell's codes for a command that it cannot start.
        if let Termination::Exited(126 | 127) = execution.termination {
            let said = execution.stderr.message();
            return Err(NotBuilt::judge(format!("`build` lacks a tool:\n{}", said.trim_end())));
        }
        self.check_compiler(&execution, &BUILD_LIMITS)
    }

    /// Whether the program has limits only, at any level of isolation.
    pub fn is_trusted(&self, program: &Program) -> bool {
        let is_own = match program {
            Program::Solver(solver) => !matches!(solver.start, Ok(Start::Copy(_))),
            other => matches!(other, Program::Command(_)),
        };
        is_own && !self.access.confines_commands
    }

    /// How a solver or a command is started. What it reads is recorded as it runs.
    pub(super) fn identify_own(&self, program: &Program) -> Option<Digest> {
        let (words, root, file) = match program {
            Program::Command(words) => {
                let words = words.iter().map(|word| word.to_str().map(str::to_owned));
                (words.collect::<Option<_>>()?, std::env::current_dir().ok()?, None)
            }
            Program::Solver(solver) => {
                self.run_build_command(solver).ok()?;
                match solver.start.as_ref().ok()? {
                    Start::Command(words) => {
                        (words.clone(), solver.root.clone(), Digest::of_file(&solver.file).ok())
                    }
                    Start::Source(source) if self.access.confines_commands => {
                        return self.identify(&Program::Source(source.clone()));
                    }
                    Start::Source(source) => return self.identify_in_place(solver, source),
                    Start::Copy(program) => return self.identify(program),
                }
            }
            _ => return None,
        };
        let found = which::which_in(words.first()?, std::env::var_os("PATH"), &root).ok()?;
        let settings = (&words, found, file, self.given_variables());
        self.dependencies
            .variables
            .with_settings(&settings, &root)
            .filter(|_| self.is_trusted(program))
    }

    /// Those of `--env`.
    pub(super) fn given_variables(&self) -> Vec<String> {
        let spelled = |(name, value): &(OsString, OsString)| {
            format!("{}={}", name.display(), value.display())
        };
        self.access.env.iter().map(spelled).collect::<Vec<_>>()
    }

    pub(super) fn solver(&self, solver: &Solver, role: Role) -> Result<Artifact, NotBuilt> {
        let start = solver.start.as_ref().map_err(NotBuilt::judge)?;
        self.run_build_command(solver)?;
        let artifact = match start {
            Start::Command(words) => {
                let words: Vec<_> = words.iter().map(OsString::from).collect();
                let artifact = self.command(&words, &solver.root, role)?;
                Ok(Artifact { env: solver.with_own_paths(artifact.env), ..artifact })
            }
            Start::Source(source) if self.access.confines_commands => {
                self.build(&Program::Source(source.clone()), role)
            }
            Start::Source(source) => self.in_place(solver, source, role),
            Start::Copy(program) => self.build(program, role),
        };
        Ok(Artifact { sources: vec![solver.file.clone()], ..artifact? })
    }
}

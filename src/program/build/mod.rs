//! Turns a program into something that can be run, building each distinct source once.
//!
//! [`Builder`] only chooses among three ways:
//!
//! - `source` builds from copies of the files, confined. `stage` reads the files, `recipe` keys
//!   them, `compile` and `retry` run the compiler, and `entries` keeps the result in the cache.
//! - `in_place` builds one of the user's own solvers where it lies.
//! - `command` takes the user's own command as it is.

mod aliases;
mod artifact;
mod build_command;
mod built_in;
mod check;
mod command;
mod compile;
mod context;
mod diagnostics;
mod entries;
mod failure;
mod flow;
mod in_place;
mod installed;
mod libraries;
mod link;
mod misnamed;
mod precompile;
mod project;
mod recipe;
mod retry;
mod source;
mod stage;
mod suite;
mod warnings;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use artifact::Artifact;
use build_command::BuildCommands;
pub use built_in::run_if_built_in;
use context::Context;
pub use failure::NotBuilt;
use in_place::InPlaceBuild;
use precompile::Precompiler;
pub use project::{missing_tool, require_sanitizer};
use source::SourceBuilder;
use suite::SuiteBuild;

use crate::model::{BuildFailure, Verdict};
use crate::program::access::Access;
use crate::program::cache::Cache;
use crate::program::cache::dependencies::Dependencies;
use crate::program::language::{Language, Languages};
use crate::program::submission::{
    Assignment, Program, Role, Solver, Source, SourceFile, Start, Suite,
};
use crate::sandbox::Sandbox;
use crate::support::digest::Digest;
use crate::support::error::AtPath;

/// Builds every kind of [`Program`]. One serves all threads of a command.
pub struct Builder {
    pub languages: Languages,
    pub cache: Cache,
    pub dependencies: Arc<Dependencies>,
    context: Arc<Context>,
    precompiler: Arc<Precompiler>,
    sources: SourceBuilder,
    pub build_commands: BuildCommands,
}

impl Builder {
    pub fn new(languages: Languages, sandbox: Arc<Sandbox>, access: Access, cache: Cache) -> Self {
        let context = Arc::new(Context::new(sandbox, access, cache.clone()));
        let precompiler = Arc::new(Precompiler::new(context.clone()));
        Self {
            languages,
            dependencies: Arc::new(Dependencies::new(cache.clone())),
            cache,
            sources: SourceBuilder::new(context.clone(), precompiler.clone()),
            build_commands: BuildCommands::new(context.clone()),
            context,
            precompiler,
        }
    }

    /// Says what is about to be built, so that a header is precompiled only where that pays.
    pub fn expect<'a>(&self, programs: impl Iterator<Item = &'a Program>) {
        self.precompiler.expect(programs.filter_map(Program::source));
    }

    pub fn build(&self, program: &Program, role: Role) -> Result<Artifact, NotBuilt> {
        match program {
            Program::Source(source) => self.build_source(source, role),
            Program::Command(words) => {
                let folder = env::current_dir().at("the current folder")?;
                command::prepare(&self.context, &self.languages, words, &folder, role)
            }
            Program::Solver(solver) => self.build_solver(solver, role),
            Program::Unclear(cause) => {
                Err(NotBuilt::new(Verdict::Unclear, BuildFailure::Unclear(cause.clone())))
            }
            Program::Missing(starter) => {
                Err(NotBuilt::new(Verdict::Missing, BuildFailure::OnlyStarter(starter.clone())))
            }
        }
    }

    fn build_source(&self, source: &Source, role: Role) -> Result<Artifact, NotBuilt> {
        let mut artifact = self.sources.build(source, role)?;
        project::require_allowed_language(&artifact)?;
        let mut missed: Vec<_> = source.left_out.missed().collect();
        if artifact.language.surroundings().is_none() {
            missed.extend(&source.left_out.outside);
        }
        let names = missed.iter().map(|file| file.name.to_string_lossy().into_owned());
        artifact.info.left_out.extend(names);
        artifact.project_files = project::files_under_tests(source, &artifact);
        Ok(artifact)
    }

    fn build_solver(&self, solver: &Solver, role: Role) -> Result<Artifact, NotBuilt> {
        let start = solver
            .start
            .as_ref()
            .map_err(|error| NotBuilt::judge(BuildFailure::Error(error.to_string())))?;
        self.run_build_command(solver)?;
        let mut artifact = match start {
            Start::Command(words) => {
                let words: Vec<_> = words.iter().map(OsString::from).collect();
                let mut artifact =
                    command::prepare(&self.context, &self.languages, &words, &solver.root, role)?;
                artifact.env = solver.with_own_paths(artifact.env);
                artifact
            }
            Start::Source(source) if self.context.access.confines_commands => {
                self.build_source(source, role)?
            }
            Start::Source(source) => {
                InPlaceBuild::new(&self.context, &self.dependencies, solver, source)?
                    .build(&self.precompiler, role)?
            }
            Start::Copy(program) => self.build(program, role)?,
        };
        artifact.sources = vec![solver.file.clone()];
        Ok(artifact)
    }

    /// Builds a suite's tests together with a submission's `files`.
    pub fn build_suite(
        &self,
        suite: &Suite,
        files: &[SourceFile],
        assignment: Assignment,
    ) -> Result<Artifact, NotBuilt> {
        let Self { context, languages, sources, .. } = self;
        let source = SuiteBuild { context, languages, sources, suite, assignment }.source(files)?;
        let mut artifact = self.sources.build(&source, Role::Submission { named_files: false })?;
        artifact.env.push(project::always_make());
        Ok(artifact)
    }

    /// Why `file`, one of a submission's `files`, does not compile even without any tests.
    pub fn check_alone(
        &self,
        files: &[SourceFile],
        file: &Path,
        language: &Arc<Language>,
    ) -> Option<NotBuilt> {
        let source = check::source(files, file, language)?;
        self.sources.build(&source, Role::Submission { named_files: false }).err()
    }

    /// Builds the language's smallest program, if it has one.
    pub fn build_empty(&self, language: &Arc<Language>) -> Option<Result<Artifact, NotBuilt>> {
        self.sources.build_empty(language)
    }

    /// Runs the solver's `build` command, unless that has been done.
    pub fn run_build_command(&self, solver: &Solver) -> Result<(), NotBuilt> {
        self.build_commands.run_once(solver)
    }

    /// A digest of all that decides how a program builds and runs.
    ///
    /// For C and C++ the digest changes with the first build, which tells the headers. So nothing
    /// may be stored under a digest from before that build.
    pub fn identify(&self, program: &Program) -> Option<Digest> {
        match program {
            Program::Source(source) => self.sources.identify(source),
            Program::Command(words) => {
                let words: Option<Vec<_>> =
                    words.iter().map(|word| word.to_str().map(str::to_owned)).collect();
                self.identify_command(&words?, &env::current_dir().ok()?, None)
            }
            Program::Solver(solver) => self.identify_solver(solver),
            Program::Unclear(_) | Program::Missing(_) => None,
        }
    }

    fn identify_solver(&self, solver: &Solver) -> Option<Digest> {
        self.run_build_command(solver).ok()?;
        match solver.start.as_ref().ok()? {
            Start::Command(words) => {
                self.identify_command(words, &solver.root, Digest::of_file(&solver.file).ok())
            }
            Start::Source(source) if self.context.access.confines_commands => {
                self.sources.identify(source)
            }
            Start::Source(source) => {
                in_place::identify(&self.context, &self.dependencies, solver, source)
            }
            Start::Copy(program) => self.identify(program),
        }
    }

    /// Covers only how the command is started: what it reads is recorded as it runs. The reads of
    /// a confined command are not recorded, so that has no identity.
    fn identify_command(
        &self,
        words: &[String],
        folder: &Path,
        solver_file: Option<Digest>,
    ) -> Option<Digest> {
        if self.context.access.confines_commands {
            return None;
        }
        let program = which::which_in(words.first()?, env::var_os("PATH"), folder).ok()?;
        let settings = (words, program, solver_file, self.context.access.given_variables());
        self.dependencies.variables.with_settings(&settings, folder)
    }

    /// Whether the program has limits only, at any level of isolation.
    pub fn is_trusted(&self, program: &Program) -> bool {
        let is_users_own = match program {
            Program::Solver(solver) => !matches!(solver.start, Ok(Start::Copy(_))),
            other => matches!(other, Program::Command(_)),
        };
        is_users_own && !self.context.access.confines_commands
    }

    /// A path that `--allow-read` names, and that was written or removed since this command began.
    pub fn changed_grant(&self) -> Option<PathBuf> {
        self.context.libraries.changed_grant()
    }
}

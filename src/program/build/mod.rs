//! Turns a program into something that can be run, building each distinct source once.

mod artifact;
mod command;
mod compile;
mod in_place;
mod libraries;
mod link;
mod precompile;
mod project;
mod recipe;
mod retry;
mod solver;
mod stage;
mod suite;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

pub use artifact::Artifact;
use artifact::rename;
pub use project::missing_tool;
use recipe::Recipe;

use super::cache::dependencies::Dependencies;
use super::cache::memo::DigestMemo;
use crate::model::{BuildInfo, DoubtKind, Verdict};
use crate::program::access::Access;
use crate::program::cache::Cache;
use crate::program::language::toolchain::Toolchains;
use crate::program::language::{Language, Languages};
use crate::program::submission::{Program, Role, Source};
use crate::sandbox::Sandbox;
use crate::support::command::Command;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error};
use crate::support::threads::once::Once;

const CACHE_KIND: &str = "builds";

/// Why there is nothing to run: the submission's verdict, and its cause.
#[derive(Clone, Debug)]
pub struct NotBuilt {
    pub verdict: Verdict,
    pub message: String,
    pub info: Option<Box<BuildInfo>>,
}

impl NotBuilt {
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self { verdict, message: message.to_string(), info: None }
    }

    fn judge(message: impl ToString) -> Self {
        Self::new(Verdict::JudgeError, message)
    }

    /// The failure of one of a problem's own programs, which is never a submission's fault.
    pub fn of_tool(self, tool: &str) -> Self {
        match self.verdict {
            Verdict::Skipped => self,
            Verdict::CompileError => {
                Self::judge(format!("{tool} does not compile:\n{}", self.message))
            }
            _ => Self::judge(format!("{tool} cannot be built: {}", self.message)),
        }
    }
}

impl From<Error> for NotBuilt {
    fn from(error: Error) -> Self {
        Self::judge(error)
    }
}

pub struct Builder {
    pub languages: Languages,
    sandbox: Arc<Sandbox>,
    access: Access,
    pub cache: Cache,
    pub dependencies: Arc<Dependencies>,
    toolchains: Toolchains,
    built: Once<Digest, Result<PathBuf, NotBuilt>>,
    /// Solvers' `build` commands, by their workspace and their words.
    build_commands: Once<(PathBuf, Command), Result<(), NotBuilt>>,
    /// By language: why even its empty program does not compile.
    compiler_faults: Once<String, Option<String>>,
    /// By a list of libraries or headers: the digest of their content.
    contents: Once<Digest, Digest>,
    digests: DigestMemo,
    started: SystemTime,
    precompiled: Once<Digest, Option<PathBuf>>,
    /// Set once enough builds are expected for a precompiled header to pay.
    header_pays: AtomicBool,
}

impl Builder {
    pub fn new(languages: Languages, sandbox: Arc<Sandbox>, access: Access, cache: Cache) -> Self {
        Self {
            toolchains: Toolchains::new(cache.clone(), sandbox.clone()),
            dependencies: Arc::new(Dependencies::new(cache.clone())),
            built: Once::new(),
            build_commands: Once::new(),
            compiler_faults: Once::new(),
            contents: Once::new(),
            digests: DigestMemo::new(cache.clone()),
            started: SystemTime::now(),
            precompiled: Once::new(),
            header_pays: AtomicBool::new(false),
            languages,
            sandbox,
            access,
            cache,
        }
    }

    pub fn build(&self, program: &Program, role: Role) -> Result<Artifact, NotBuilt> {
        match program {
            Program::Source(source) => {
                let artifact = self.build_source(source, role)?;
                Ok(Artifact { project_files: project::files(source, &artifact), ..artifact })
            }
            Program::Command(words) => {
                self.command(words, &std::env::current_dir().at("the current folder")?, role)
            }
            Program::Solver(solver) => self.solver(solver, role),
            Program::Unclear(cause) => Err(NotBuilt::new(Verdict::Unclear, cause)),
            Program::Missing(cause) => Err(NotBuilt::new(Verdict::Missing, cause)),
        }
    }

    fn build_source(&self, source: &Source, role: Role) -> Result<Artifact, NotBuilt> {
        match (self.build_recipe(self.recipe(source)?, role), &source.fallback) {
            (Err(failure), Some(other)) if failure.verdict == Verdict::CompileError => {
                self.build_source(other, role)
            }
            (built, _) => built.map_err(|it| explain(it, source, role)),
        }
    }

    /// A digest of all that decides how a program builds and runs. For C and C++ it changes with the
    /// first build, which tells the headers, so nothing may be stored under the one from before.
    pub fn identify(&self, program: &Program) -> Option<Digest> {
        let Program::Source(source) = program else { return self.identify_own(program) };
        self.identify_source(source)
    }

    fn identify_source(&self, source: &Source) -> Option<Digest> {
        let recipe = self.recipe(source).ok()?;
        let mut hasher = Hasher::new();
        hasher.digest(self.full_key(&recipe).unwrap_or(recipe.key)).json(&source.language.rules());
        for other in source.other_builds() {
            hasher.digest(self.identify_source(other)?);
        }
        Some(hasher.finish())
    }

    /// The language's smallest program, if it has one.
    pub fn build_empty(&self, language: &Arc<Language>) -> Option<Result<Artifact, NotBuilt>> {
        let recipe = self.empty_recipe(language)?;
        Some(
            recipe.and_then(|recipe| {
                self.build_recipe(recipe, Role::Submission { named_files: false })
            }),
        )
    }

    fn build_recipe(&self, recipe: Recipe, role: Role) -> Result<Artifact, NotBuilt> {
        let folder = self.built.get(recipe.key, || match self.find(CACHE_KIND, &recipe) {
            Some(folder) => Ok(folder),
            None => self.compile_into_cache(&recipe),
        });
        let failed = |failure: NotBuilt| NotBuilt {
            message: rename(&failure.message, &recipe.staged.aliases),
            info: Some(Box::new(recipe.info(recipe.record(String::new())))),
            ..failure
        };
        let folder = folder.map_err(failed)?;
        recipe.into_artifact(folder, role, &self.access)
    }
}

/// A compile error in a project that the compiler alone cannot build says nothing of the program.
fn explain(failure: NotBuilt, source: &Source, role: Role) -> NotBuilt {
    if failure.verdict != Verdict::CompileError {
        return failure;
    }
    if let Some(cause) = &source.missing_tool {
        let message = format!("{cause}\n{}", failure.message);
        return NotBuilt { verdict: Verdict::JudgeError, message, ..failure };
    }
    // A tool has no result that could hold its doubts.
    let doubts =
        source.doubts.iter().filter(|it| role == Role::Tool && it.kind == DoubtKind::Include);
    let message =
        doubts.fold(failure.message, |all, it| format!("{all}\n{}; {}", it.cause, it.remedy));
    NotBuilt { message, ..failure }
}

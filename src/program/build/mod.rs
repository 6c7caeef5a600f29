//! Turns a program into something that can be run, building each distinct source once.

mod command;
mod compile;
mod link;
mod precompile;
mod recipe;
mod retry;
mod stage;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use recipe::Recipe;

use crate::model::{BuildInfo, Limits, Verdict};
use crate::program::access::Access;
use crate::program::cache::{self, Cache};
use crate::program::language::toolchain::Toolchains;
use crate::program::language::{Language, Languages, template};
use crate::program::submission::{Program, Role};
use crate::sandbox::{Job, Sandbox, View};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Error;
use crate::support::sync::Once;
use crate::support::units::ByteSize;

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

/// A program that is ready to run.
#[derive(Debug)]
pub struct Artifact {
    pub language: Arc<Language>,
    pub info: BuildInfo,
    /// `None` runs it under limits only.
    pub view: Option<View>,
    /// `None` is the scratch folder.
    pub cwd: Option<PathBuf>,
    command: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    /// Its entry in the cache, unless it is a command.
    folder: Option<PathBuf>,
    /// What a message calls a file, and what its author does.
    aliases: Vec<(String, String)>,
}

impl Artifact {
    /// One run of it, with no input.
    pub fn job<'a>(&self, args: &[String], limits: Limits) -> Job<'a> {
        let fill = |word| self.for_memory(word, limits.memory);
        let command = self.command.iter().map(fill).chain(args.iter().map(Into::into)).collect();
        let env = self.env.iter().map(|(name, value)| (name.clone(), fill(value))).collect();
        Job { cwd: self.cwd.clone(), ..Job::new(command, env, limits) }
    }

    fn for_memory(&self, word: &OsString, memory: ByteSize) -> OsString {
        match word.to_str().filter(|word| self.folder.is_some() && word.contains('{')) {
            Some(word) => template::fill(word, |name| template::memory_value(name, memory)).into(),
            None => word.clone(),
        }
    }

    /// A message of the program's, with its files named as their author knows them.
    pub fn in_authors_terms(&self, message: &str) -> String {
        rename(message, &self.aliases)
    }

    /// The start of each of its source files, to be searched.
    pub fn source_text(&self) -> String {
        let files = self.folder.iter().flat_map(walkdir::WalkDir::new).flatten();
        let sources = files.filter(|file| self.language.is_source(file.path()));
        let read = |path| crate::support::files::read_at_most(std::fs::File::open(path)?, 1 << 20);
        let texts = sources.flat_map(|file| read(file.into_path()));
        texts.map(|text| String::from_utf8_lossy(&text).into_owned()).collect()
    }

    /// False once the cache has been deleted from under it.
    pub fn is_intact(&self) -> bool {
        self.folder.as_deref().is_none_or(cache::is_intact)
    }
}

fn rename(message: &str, aliases: &[(String, String)]) -> String {
    aliases.iter().fold(message.to_owned(), |message, (ours, theirs)| message.replace(ours, theirs))
}

pub struct Builder {
    pub languages: Languages,
    sandbox: Arc<Sandbox>,
    access: Access,
    pub cache: Cache,
    toolchains: Toolchains,
    built: Once<Digest, Result<PathBuf, NotBuilt>>,
    /// By language: why even its empty program does not compile.
    compiler_faults: Once<String, Option<String>>,
    /// The size and time of the files outside a submission that a build can read.
    stamps: Once<PathBuf, Digest>,
    precompiled: Once<Digest, Option<PathBuf>>,
    /// Set once enough builds are expected for a precompiled header to pay.
    header_pays: AtomicBool,
}

impl Builder {
    pub fn new(languages: Languages, sandbox: Arc<Sandbox>, access: Access, cache: Cache) -> Self {
        Self {
            toolchains: Toolchains::new(cache.clone(), sandbox.clone()),
            built: Once::new(),
            compiler_faults: Once::new(),
            stamps: Once::new(),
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
            Program::Source(source) => self.build_recipe(self.recipe(source)?, role),
            Program::Command(words) => self.command(words, role),
            Program::Unclear(cause) => Err(NotBuilt::new(Verdict::Unclear, cause)),
        }
    }

    /// A digest of all that decides how a program builds and runs, found without building it.
    pub fn identify(&self, program: &Program) -> Option<Digest> {
        let Program::Source(source) = program else { return None };
        let (recipe, language) = (self.recipe(source).ok()?, &source.language);
        let patterns: Vec<_> = language.patterns().map(|pattern| pattern.text()).collect();
        let rules = (language.time_factor.0, language.build_time_limit.0, patterns);
        Some(Hasher::new().digest(recipe.key).json(&rules).finish())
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
        let folder = self.built.get(recipe.key, || match self.cache.find(CACHE_KIND, recipe.key) {
            Some(folder) => Ok(folder),
            None => self.compile_into_cache(&recipe),
        });
        let failed = |failure: NotBuilt| NotBuilt {
            message: rename(&failure.message, &recipe.staged.aliases),
            info: Some(Box::new(recipe.info(recipe.record()))),
            ..failure
        };
        let folder = folder.map_err(failed)?;
        recipe.into_artifact(folder, role, &self.access)
    }
}

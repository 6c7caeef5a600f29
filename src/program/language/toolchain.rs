//! Finds the real compiler or interpreter behind a name, and what it needs to read.
//!
//! A version manager's shim can cost more than the program that it starts, and cannot work in a
//! sandbox. So each tool is asked once where it really is, and the answer is cached for as long
//! as nothing that selects a version changes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ask::ask;
use super::location::ToolLocation;
pub use super::location::is_installed;
use super::version_manager::selection;
use super::{Installation, Language, template};
use crate::program::cache::Cache;
use crate::sandbox::Sandbox;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::stamp::Stamp;
use crate::support::groups::distinct;
use crate::support::text::{display_path, visible_lines};
use crate::support::threads::OnceMap;

/// The kinds of value that are kept in the cache.
const TOOLCHAINS: &str = "toolchains";
const ANSWERS: &str = "answers";

/// One compiler or interpreter, as it is installed on this machine.
#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    pub version: String,
    pub readable: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// Changes when the tool is replaced, or a package is installed for it.
    pub stamp: Digest,
}

/// The command with the real path of `tool` as its first word.
pub fn with_tool(words: Vec<String>, tool: Option<&Toolchain>) -> Vec<OsString> {
    let mut command: Vec<OsString> = words.into_iter().map(Into::into).collect();
    if let Some(tool) = tool
        && let Some(first) = command.first_mut()
    {
        *first = tool.program.clone().into();
    }
    command
}

/// The tools that start a language's `build` and its `run` command.
#[derive(Clone)]
pub struct LanguageTools {
    pub compiler: Option<Arc<Toolchain>>,
    pub runtime: Option<Arc<Toolchain>>,
    /// A project's tools, which its commands find on `PATH`.
    pub others: Vec<Arc<Toolchain>>,
}

impl LanguageTools {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<Toolchain>> {
        self.compiler.iter().chain(&self.runtime).chain(&self.others)
    }

    /// The tools in the order in which their folders stand on `PATH`.
    pub fn in_path_order(&self) -> Vec<&Toolchain> {
        self.iter().rev().map(Arc::as_ref).collect()
    }

    /// The version that a report shows: the compiler's, or else the next tool's.
    pub fn version(&self) -> String {
        self.iter().next().map(|tool| tool.version.clone()).unwrap_or_default()
    }
}

/// Finds toolchains, and remembers them.
pub struct Toolchains {
    cache: Cache,
    sandbox: Arc<Sandbox>,
    /// By a language's id and a tool's name.
    found: OnceMap<(String, String), Result<Arc<Toolchain>>>,
    answers: OnceMap<Digest, Result<String>>,
}

impl Toolchains {
    pub fn new(cache: Cache, sandbox: Arc<Sandbox>) -> Self {
        Self { cache, sandbox, found: OnceMap::new(), answers: OnceMap::new() }
    }

    pub fn of_language(&self, language: &Language) -> Result<LanguageTools> {
        let mut tools = LanguageTools { compiler: None, runtime: None, others: Vec::new() };
        if let Some(compiler) = template::tool_of(&language.commands.build) {
            tools.compiler = Some(self.find(language, compiler)?);
        }
        if let Some(runtime) = template::tool_of(&language.commands.run) {
            let beside = runtime_beside_compiler(language, tools.compiler.as_deref(), runtime);
            tools.runtime = Some(self.find(language, beside.as_deref().unwrap_or(runtime))?);
        }
        Ok(tools)
    }

    /// `tool` is the first word of one of the language's commands. The error says what to install.
    pub fn find(&self, language: &Language, tool: &str) -> Result<Arc<Toolchain>> {
        let install = match language.installation.install.as_str() {
            "" => "install it, and put it on PATH",
            install => install,
        };
        self.found.get((language.id.clone(), tool.to_owned()), || {
            let found = self.recall_or_probe(language, tool).map(Arc::new);
            found.map_err(|cause| Error::judge(format!("{cause}: {install}")))
        })
    }

    /// The first line that a tool prints for these arguments, kept until the tool or a package changes.
    pub fn answer(&self, tool: &Toolchain, args: &[String]) -> Result<String> {
        let key = Hasher::new().path(&tool.program).digest(tool.stamp).json(&args).finish();
        self.answers.get(key, || {
            if let Some(known) = self.cache.recall(ANSWERS, key) {
                return Ok(known);
            }
            let printed = ask(&self.sandbox, &tool.program, args)?;
            let answer = visible_lines(printed.lines().next().unwrap_or_default().as_bytes());
            self.cache.remember(ANSWERS, key, &answer);
            Ok(answer)
        })
    }

    fn recall_or_probe(&self, language: &Language, tool: &str) -> Result<Toolchain> {
        let program = which::which(tool).map_err(|_| {
            Error::judge(format!("`{}` is not installed", display_path(tool.as_ref())))
        })?;
        // `locate` and `version` are arguments for the language's main tool, not for its runtime.
        let installation = if language.tool() == Some(tool) {
            &language.installation
        } else {
            &Installation::default()
        };
        let questions = (&installation.locate.0, &installation.version.0);
        let key = Hasher::new().digest(selection(&program)).json(&questions).finish();
        if let Some(known) = self.cache.recall::<Toolchain>(TOOLCHAINS, key)
            && known.stamp == stamp(&known.readable)
        {
            return Ok(known);
        }
        let toolchain = self.probe(program, installation)?;
        // An interrupted tool may have told only a part.
        if !self.sandbox.is_cancelled() {
            self.cache.remember(TOOLCHAINS, key, &toolchain);
        }
        Ok(toolchain)
    }

    fn probe(&self, program: PathBuf, installation: &Installation) -> Result<Toolchain> {
        let mut location = ToolLocation::find(&self.sandbox, program, &installation.locate)?;
        let mut version = String::new();
        // Only a language's main tool, which may be a compiler, has `version` arguments.
        if !installation.version.is_empty() {
            location.add_bin_folders();
            // A tool that cannot tell its version may still work.
            let printed =
                ask(&self.sandbox, &location.program, &installation.version).unwrap_or_default();
            let first_line = printed.lines().find(|line| !line.is_empty()).unwrap_or_default();
            version = visible_lines(first_line.as_bytes());
        }
        let ToolLocation { program, readable, env } = location;
        let readable = distinct(readable);
        Ok(Toolchain { program, version, stamp: stamp(&readable), readable, env })
    }
}

/// The path of `runtime` in the compiler's own folder, such as `java` beside `javac`. That one can
/// run what the compiler makes, while the first on `PATH` may be older.
fn runtime_beside_compiler(
    language: &Language,
    compiler: Option<&Toolchain>,
    runtime: &str,
) -> Option<String> {
    if language.interpreted || language.tool() == Some(runtime) {
        return None;
    }
    let beside = compiler?.program.canonicalize().ok()?.with_file_name(runtime);
    if !beside.is_file() {
        return None;
    }
    beside.to_str().map(str::to_owned)
}

fn stamp(paths: &[PathBuf]) -> Digest {
    Stamp::of_installed(paths.iter().filter(|path| !is_system_folder(path))).digest()
}

/// Whether a folder, such as `/usr/lib`, changes with every package, related or not.
pub fn is_system_folder(path: &Path) -> bool {
    path.parent().is_some_and(|parent| ["/", "/usr", "/usr/local"].map(Path::new).contains(&parent))
}

//! Finds the real compiler or interpreter behind a name, and what it needs to read.
//!
//! A version manager's shim can cost more than the program that it starts, and cannot work in a
//! sandbox. So each tool is asked once where it really is, and the answer is cached for as long
//! as nothing that selects a version changes.
//!
//! A language's `locate` arguments make the tool print its own path, or the folder that it is
//! installed in. Each further line is a path that it reads, or a `NAME=value` that it needs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::ask::ask;
use super::version_manager::{behind_shim, selection};
use super::{Language, template};
use crate::program::cache::Cache;
use crate::sandbox::Sandbox;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::stamp::Stamp;
use crate::support::groups::distinct;
use crate::support::text::{display_path, visible_lines};
use crate::support::threads::once::Once;

/// What an installation holds beside its `bin`. Not all of a prefix is toolchain: it may be `~/.local`.
const PREFIX_PARTS: [&str; 8] = [
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
    "aarch64-conda-linux-gnu",
];

#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    pub version: String,
    pub readable: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// Changes when the tool is replaced, or a package is installed for it.
    pub stamp: Digest,
}

/// The tools that start a language's `build` and its `run` command.
#[derive(Clone)]
pub struct Tools {
    pub compiler: Option<Arc<Toolchain>>,
    pub runtime: Option<Arc<Toolchain>>,
    /// A project's, which its commands find on `PATH`.
    pub others: Vec<Arc<Toolchain>>,
}

impl Tools {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<Toolchain>> {
        self.compiler.iter().chain(&self.runtime).chain(&self.others)
    }
}

pub struct Toolchains {
    cache: Cache,
    sandbox: Arc<Sandbox>,
    /// By language and tool.
    found: Once<(String, String), Result<Arc<Toolchain>>>,
    answers: Once<Digest, Result<String>>,
}

impl Toolchains {
    pub fn new(cache: Cache, sandbox: Arc<Sandbox>) -> Self {
        Self { cache, sandbox, found: Once::new(), answers: Once::new() }
    }

    pub fn of_language(&self, language: &Language) -> Result<Tools> {
        let find = |tool: &str| self.find(language, tool);
        let compiler = template::tool_of(&language.commands.build).map(find).transpose()?;
        // A runtime from the compiler's own folder can run what that compiles.
        let beside_compiler = |tool: &str| {
            let beside = compiler.as_ref()?.program.canonicalize().ok()?.with_file_name(tool);
            (language.tool() != Some(tool) && !language.interpreted && beside.is_file())
                .then_some(beside)
        };
        let runtime = template::tool_of(&language.commands.run)
            .map(|tool| {
                find(beside_compiler(tool).as_deref().and_then(Path::to_str).unwrap_or(tool))
            })
            .transpose()?;
        Ok(Tools { compiler, runtime, others: Vec::new() })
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
            if let Some(known) = self.cache.recall("answers", key) {
                return Ok(known);
            }
            let answer = ask(&self.sandbox, &tool.program, args)?;
            let answer = visible_lines(answer.lines().next().unwrap_or_default().as_bytes());
            self.cache.remember("answers", key, &answer);
            Ok(answer)
        })
    }

    fn recall_or_probe(&self, language: &Language, tool: &str) -> Result<Toolchain> {
        let missing =
            |_| Error::judge(format!("`{}` is not installed", display_path(tool.as_ref())));
        let program = which::which(tool).map_err(missing)?;
        let (locate, version): (&[String], &[String]) = match language.tool() == Some(tool) {
            true => (&language.installation.locate, &language.installation.version),
            false => (&[], &[]),
        };
        let key = selection(&program).json(&(locate, version)).finish();
        if let Some(known) = self.cache.recall::<Toolchain>("toolchains", key)
            && known.stamp == stamp(&known.readable)
        {
            return Ok(known);
        }
        let toolchain = probe(&self.sandbox, program, locate, version)?;
        // An interrupted tool may have told only a part.
        if !self.sandbox.is_cancelled() {
            self.cache.remember("toolchains", key, &toolchain);
        }
        Ok(toolchain)
    }
}

fn stamp(paths: &[PathBuf]) -> Digest {
    // The system's own folders change with every package, related or not.
    let shared = |path: &&PathBuf| {
        path.parent()
            .is_some_and(|parent| ["/", "/usr", "/usr/local"].map(Path::new).contains(&parent))
    };
    Stamp::of_installed(paths.iter().filter(|path| !shared(path))).digest()
}

fn probe(
    sandbox: &Sandbox,
    mut program: PathBuf,
    locate: &[String],
    version: &[String],
) -> Result<Toolchain> {
    let (mut readable, mut env) = (Vec::new(), Vec::new());
    if !locate.is_empty() {
        let answer = ask(sandbox, &program, locate)?;
        let mut lines = answer.lines();
        let place = PathBuf::from(lines.next().unwrap_or_default());
        if place.is_file() {
            program = place;
        } else if let Some(inside) = program.file_name().map(|name| place.join("bin").join(name))
            && inside.is_file()
        {
            program = inside;
            readable.extend(installation(&place));
        }
        for line in lines {
            match line.split_once('=') {
                _ if line.starts_with('/') => readable.push(line.into()),
                Some((name, value)) => env.push((name.to_owned(), value.to_owned())),
                None => {}
            }
        }
    } else if let Some(real) = behind_shim(sandbox, &program) {
        program = real;
    }
    for path in forms_of(&program) {
        if let Some(prefix) = prefix_of(&path) {
            readable.extend(PREFIX_PARTS.map(|part| prefix.join(part)));
            // A compiler starts its neighbours: an assembler, a linker.
            if !version.is_empty() {
                readable.push(prefix.join("bin"));
            }
        }
        readable.push(path);
    }
    let readable = distinct(readable);
    // A tool that has no way to tell its version can still work.
    let version = if version.is_empty() { None } else { ask(sandbox, &program, version).ok() };
    let version = version.as_deref().and_then(|text| text.lines().find(|line| !line.is_empty()));
    let version = visible_lines(version.unwrap_or_default().as_bytes());
    Ok(Toolchain { program, version, stamp: stamp(&readable), readable, env })
}

/// A program, what it links to, and the Python that its virtual environment was made from.
fn forms_of(program: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let base = prefix_of(program).and_then(|prefix| {
        let settings = fs::read_to_string(prefix.join("pyvenv.cfg")).ok()?;
        let home = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
        Path::new(home).join("python3").canonicalize().ok()
    });
    [Some(program.to_owned()), program.canonicalize().ok(), base].into_iter().flatten()
}

/// Whether all that `program` would make readable is an installation's own, not links to elsewhere.
pub fn is_installed(program: &Path) -> bool {
    let is_whole = |prefix: PathBuf| {
        let mut parts = PREFIX_PARTS.iter().filter_map(|it| prefix.join(it).canonicalize().ok());
        prefix.join("lib").is_dir() && parts.all(|part| part.starts_with(&prefix))
    };
    forms_of(program)
        .all(|form| prefix_of(&form).and_then(|it| it.canonicalize().ok()).is_some_and(is_whole))
}

/// A tool's own folder, such as `GOROOT`. One that it shares with others is not all its own.
fn installation(place: &Path) -> Option<PathBuf> {
    let shared = place.parent().is_none()
        || env::home_dir()
            .is_some_and(|home| home.starts_with(place) || place == home.join(".local"));
    (!shared).then(|| place.to_owned())
}

/// The folder above the `bin` that holds `program`, unless that is the home folder itself.
fn prefix_of(program: &Path) -> Option<&Path> {
    let bin = program.parent().filter(|folder| folder.ends_with("bin"))?;
    bin.parent().filter(|prefix| env::home_dir().as_deref() != Some(prefix))
}

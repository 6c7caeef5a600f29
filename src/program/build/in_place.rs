//! Gives a solver's file to its language's tools where it lies, so that they find what it includes
//! or imports as they would by hand. The products go into the cache, with lists of all that the
//! compiler read, by way of which they are found again.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::aliases::Aliases;
use super::artifact::{Artifact, READS};
use super::compile::{compiler_job, compiler_limits};
use super::context::Context;
use super::entries::BUILDS;
use super::failure::{FailedCompile, NotBuilt};
use super::precompile::Precompiler;
use super::stage::{Staged, StagedFile};
use crate::model::BuildInfo;
use crate::program::cache::Draft;
use crate::program::cache::dependencies::Dependencies;
use crate::program::language::template::{depends_on_memory_limit, file_argument};
use crate::program::language::toolchain::{LanguageTools, with_tool};
use crate::program::language::{Commands, Language, sanitizer, template};
use crate::program::submission::{Role, Solver, Source};
use crate::sandbox::{Job, WorkDir};
use crate::support::command::{OsCommand, fill_words};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error};
use crate::support::files::is_junk;
use crate::support::files::stamp::Stamp;
use crate::support::text::shell_words;

/// The file in a cache entry that holds what the compiler said.
const WARNINGS: &str = ".warnings";

/// By a build's key: the lists of what the compiler read last time.
const LAST_READS: &str = "solver-builds";

/// A digest of a solver's file, commands and tools, which is the same in every checkout. What the
/// compiler reads besides that file is not covered.
pub fn identify(
    context: &Context,
    dependencies: &Dependencies,
    solver: &Solver,
    source: &Source,
) -> Option<Digest> {
    let language = &*source.language;
    let Commands { build, run, flags, env, .. } = &language.commands;
    let commands = (&build.0, &run.0, &flags.0, env, context.access.given_variables());
    let tools = context.toolchains.of_language(language).ok()?;
    let tools: Vec<_> =
        tools.iter().map(|tool| (&tool.program, &tool.version, &tool.env)).collect();
    let name = solver.file.strip_prefix(&solver.root).ok()?;
    let content = Digest::of_file(&solver.file).ok()?;
    let settings = (commands, tools, language.rules(), name, content);
    dependencies.variables.with_settings(&settings, &solver.root)
}

/// The build of one solver.
pub struct InPlaceBuild<'a> {
    context: &'a Context,
    dependencies: &'a Dependencies,
    solver: &'a Solver,
    source: &'a Source,
    tools: LanguageTools,
    /// The stamp of the solver's file, from before the file was first read.
    stamp: Stamp,
    /// Compiled in place of the solver's file, if the language [`needs_copy`].
    copy: Option<Staged>,
}

struct CompilerCommand {
    words: Vec<OsString>,
    /// `None` is the scratch folder.
    cwd: Option<PathBuf>,
}

impl<'a> InPlaceBuild<'a> {
    pub fn new(
        context: &'a Context,
        dependencies: &'a Dependencies,
        solver: &'a Solver,
        source: &'a Source,
    ) -> Result<Self, NotBuilt> {
        let stamp = Stamp::of([&solver.file]);
        let copy = if needs_copy(&source.language) { Some(Staged::read(source)?) } else { None };
        let tools = context.toolchains.of_language(&source.language)?;
        Ok(Self { context, dependencies, solver, source, tools, stamp, copy })
    }

    pub fn build(&self, precompiler: &Precompiler, role: Role) -> Result<Artifact, NotBuilt> {
        let language = &self.source.language;
        let folder = self
            .find_or_compile(precompiler)
            .map_err(|failure| failure.with_info(self.info(String::new())))?;
        let warnings = fs::read_to_string(folder.join(WARNINGS)).unwrap_or_default();
        let products = if language.interpreted { self.solver.folder() } else { &folder };
        let run = self.expand(&language.commands.run, &self.solver.file, products);
        let runs_in_scratch_folder = role == Role::Submission { named_files: true };
        Ok(Artifact {
            language: language.clone(),
            info: self.info(warnings),
            sources: Vec::new(),
            project_files: Vec::new(),
            view: None,
            cwd: if runs_in_scratch_folder { None } else { Some(self.solver.folder().to_owned()) },
            command: OsCommand::from_words(with_tool(run, self.tools.runtime.as_deref())),
            typed: None,
            env: self.environment(),
            folder: Some(folder),
            data: Vec::new(),
            aliases: self.aliases(),
            warm: None,
        })
    }

    /// Gives the build's folder in the cache.
    fn find_or_compile(&self, precompiler: &Precompiler) -> Result<PathBuf, NotBuilt> {
        let cache = &self.context.cache;
        if self.source.language.commands.build.is_empty() {
            return Ok(cache.holding(BUILDS, &[])?);
        }
        // A product may hold the workspace's path, so checkouts share results but no builds.
        let root = &self.solver.root;
        let identity = identify(self.context, self.dependencies, self.solver, self.source);
        let key = Hasher::new().text(env!("CARGO_PKG_VERSION")).path(root).json(&identity).finish();
        if let Some(lists) = cache.recall::<Vec<Digest>>(LAST_READS, key)
            && self.dependencies.are_unchanged(root, &lists)
            && let Some(folder) = cache.find(BUILDS, key_with_reads(key, &lists))
        {
            return Ok(folder);
        }

        let draft = cache.draft(BUILDS)?;
        let mut lists = match precompiler.header_for_source(self.source) {
            Some(header) => {
                self.compile(&draft, Some(header)).or_else(|_| self.compile(&draft, None))?
            }
            None => self.compile(&draft, None)?,
        };
        let was_edited_meanwhile = self.stamp != Stamp::of([&self.solver.file]);
        if identity.is_none() || was_edited_meanwhile {
            lists = None;
        }
        let json = serde_json::to_vec(&lists).map_err(Error::judge)?;
        draft.add(READS.as_ref(), &mut json.as_slice())?;
        let entry_key = match lists {
            Some(lists) => {
                cache.remember(LAST_READS, key, &lists);
                key_with_reads(key, &lists)
            }
            // A build whose reads are unknown gets a key that no later run will look for.
            None => Hasher::new().path(draft.folder()).finish(),
        };
        Ok(draft.finish(entry_key)?)
    }

    /// Compiles into `draft`. Gives the lists of what the compiler read, if that is known.
    fn compile(
        &self,
        draft: &Draft,
        precompiled_header: Option<PathBuf>,
    ) -> Result<Option<Vec<Digest>>, NotBuilt> {
        let sandbox = &self.context.sandbox;
        let mut work_dir = sandbox.work_dir(None).map_err(NotBuilt::sandbox_failed)?;
        for file in self.copied_files() {
            work_dir
                .put(&file.name, &mut file.content.as_slice())
                .map_err(NotBuilt::sandbox_failed)?;
        }
        let job = self.job(draft, precompiled_header)?;
        let execution = work_dir.run(&job).map_err(NotBuilt::sandbox_failed)?;
        // The reads of a failed build are noted too, so that `--watch` looks at those files.
        let reads = execution.reads.as_ref();
        let lists = reads.and_then(|reads| self.dependencies.keep(&self.solver.root, reads));

        let limits = compiler_limits(&self.source.language);
        if let Some(failed) = FailedCompile::of(&execution, &limits, sandbox.level()) {
            return Err(NotBuilt::from(failed).renamed(&self.aliases()));
        }
        self.keep_products(&mut work_dir, draft)?;
        let warnings = self.aliases().apply(execution.stderr.message().trim_end());
        let path = draft.folder().join(WARNINGS);
        fs::write(&path, warnings).at(&path)?;
        Ok(lists)
    }

    fn job(&self, draft: &Draft, precompiled_header: Option<PathBuf>) -> Result<Job<'a>, NotBuilt> {
        let language = &self.source.language;
        let CompilerCommand { mut words, cwd } = self.compiler_command(draft.folder());
        if let Some(folder) = precompiled_header {
            words.extend(["-I".into(), folder.into()]);
        }
        if language.is_sanitized {
            draft.add(sanitizer::HEADER_NAME.as_ref(), &mut sanitizer::HEADER_TEXT.as_bytes())?;
            words.extend(["-include".into(), draft.folder().join(sanitizer::HEADER_NAME).into()]);
        }
        // Temporary files then go to the scratch folder, where reads are not recorded.
        let mut env = self.environment();
        env.retain(|(name, _)| name != "TMPDIR");
        Ok(Job { cwd, records_reads: true, ..compiler_job(language, words, env) })
    }

    /// Only a compiler that `-o` can tell where to write runs in the workspace.
    fn compiler_command(&self, products: &Path) -> CompilerCommand {
        let language = &self.source.language;
        let compiler = self.tools.compiler.as_deref();
        let mut build = language.commands.build.to_vec();

        if let Some(copy) = self.copied_files().first() {
            let mut words = with_tool(self.expand(&build, &copy.name, Path::new(".")), compiler);
            if template::tool_of(&build).is_some_and(|tool| tool.ends_with("javac")) {
                words.extend(["-sourcepath".into(), self.solver.folder().into()]);
            }
            return CompilerCommand { words, cwd: None };
        }

        let file = &self.solver.file;
        let Some(output) = build.iter_mut().skip_while(|word| *word != "-o").nth(1) else {
            let words = with_tool(self.expand(&build, file, Path::new(".")), compiler);
            return CompilerCommand { words, cwd: None };
        };
        *output = format!("{{dir}}/{}", output.trim_start_matches("{dir}/"));
        // Go looks for its module from its working folder.
        let cwd = if language.syntax.folder_is_package {
            self.solver.folder()
        } else {
            &self.solver.root
        };
        let entry = file.strip_prefix(cwd).unwrap_or(file);
        let words = with_tool(self.expand(&build, entry, products), compiler);
        CompilerCommand { words, cwd: Some(cwd.to_owned()) }
    }

    fn keep_products(&self, work_dir: &mut WorkDir, draft: &Draft) -> Result<(), NotBuilt> {
        for name in work_dir.files().map_err(NotBuilt::sandbox_failed)? {
            let is_copy = self.copied_files().iter().any(|file| file.name == name);
            if is_copy || name.iter().any(is_junk) {
                continue;
            }
            if let Some(mut product) = work_dir.take(&name).map_err(NotBuilt::sandbox_failed)? {
                draft.add(&name, &mut product)?;
            }
        }
        Ok(())
    }

    fn copied_files(&self) -> &[StagedFile] {
        self.copy.as_ref().map_or(&[], |copy| &copy.files)
    }

    fn environment(&self) -> Vec<(OsString, OsString)> {
        let mut variables = self.source.language.commands.env.clone();
        // A language may set this to its working folder, which here is the user's.
        variables.remove("TMPDIR");
        let toolchains = self.tools.in_path_order();
        self.solver
            .with_own_paths(self.context.access.inherited_environment(&toolchains, &variables))
    }

    /// Fills the placeholders, with `entry` as the only source and `folder` as `{dir}`.
    fn expand(&self, words: &[String], entry: &Path, folder: &Path) -> Vec<String> {
        let value_of = |placeholder: &str| match placeholder {
            "entry" | "sources" => Some(file_argument(entry)),
            "dir" => Some(folder.to_string_lossy().into_owned()),
            "main_class" => self.copy.as_ref().map(|copy| copy.main_class.clone()),
            _ => None,
        };
        fill_words(words, &[("flags", &self.source.language.commands.flags)], value_of)
    }

    fn info(&self, warnings: String) -> BuildInfo {
        let Solver { root, file, .. } = self.solver;
        let language = &self.source.language;
        let Commands { build, run, .. } = &language.commands;
        let words = if language.interpreted { run } else { build };
        let mut command =
            self.expand(words, file.strip_prefix(root).unwrap_or(file), Path::new("."));
        command.retain(|word| !depends_on_memory_limit(word));
        BuildInfo {
            language: language.name.clone(),
            command: shell_words(command),
            version: self.tools.version(),
            left_out: Vec::new(),
            warnings,
        }
    }

    /// Messages name files by their paths below the workspace, unless that is `/`.
    fn aliases(&self) -> Aliases {
        let root = &self.solver.root;
        let aliases =
            if root.parent().is_some() { Aliases::relative_to(root) } else { Aliases::default() };
        match &self.copy {
            Some(copy) => aliases.followed_by(&copy.aliases),
            None => aliases,
        }
    }
}

/// `javac` needs a file that is named after its class, and `py_compile` writes beside its input.
fn needs_copy(language: &Language) -> bool {
    let build = &language.commands.build;
    language.syntax.class_based || build.iter().any(|word| word.contains("py_compile"))
}

fn key_with_reads(key: Digest, lists: &[Digest]) -> Digest {
    Hasher::new().digest(key).json(&lists).finish()
}

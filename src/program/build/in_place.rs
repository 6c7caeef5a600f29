//! Gives a solver's file to its language's tools where it lies, so that they find what it includes
//! or imports as they would by hand. The products go into the cache, with a record of all that
//! the compiler read, by way of which they are found again.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::artifact::READS;
use super::compile::{LARGEST_FILE, MEMORY, sandbox_failed};
use super::stage::Staged;
use super::{Artifact, Builder, CACHE_KIND, NotBuilt, Role, rename};
use crate::model::{BuildInfo, Limits};
use crate::program::cache::Draft;
use crate::program::language::toolchain::{Toolchain, Tools};
use crate::program::language::{Commands, Language, sanitizer, template};
use crate::program::submission::{Solver, Source};
use crate::sandbox::Job;
use crate::support::command::Template;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::AtPath;
use crate::support::files::is_junk;
use crate::support::files::stamp::Stamp;
use crate::support::text::shell_words;

/// In a cache entry: what the compiler said.
const WARNINGS: &str = ".warnings";

/// By a build's key: the lists of what the compiler read last time.
const LAST_READS: &str = "solver-builds";

struct InPlace<'a> {
    solver: &'a Solver,
    language: &'a Language,
    tools: Tools,
    /// Of the solver's file, from before it was first read.
    stamp: Stamp,
    /// For a tool that needs the file under another name, or that would write beside it.
    copy: Option<Staged>,
}

impl Builder {
    pub(super) fn in_place(
        &self,
        solver: &Solver,
        source: &Source,
        role: Role,
    ) -> Result<Artifact, NotBuilt> {
        let language = &*source.language;
        let is_copied = language.syntax.class_based
            || language.commands.build.iter().any(|it| it == "py_compile");
        let stamp = Stamp::of([&solver.file]);
        let copy = is_copied.then(|| Staged::read(source)).transpose()?;
        let own = InPlace {
            solver,
            language,
            tools: self.toolchains.of_language(language)?,
            stamp,
            copy,
        };
        let with_info = |it| NotBuilt { info: Some(Box::new(own.info(String::new()))), ..it };
        let folder = self.compile_in_place(&own, source).map_err(with_info)?;
        let warnings = fs::read_to_string(folder.join(WARNINGS)).unwrap_or_default();
        let products = if language.interpreted { solver.folder() } else { &folder };
        let runtime = own.tools.runtime.as_deref();
        let has_named_files = role == Role::Submission { named_files: true };
        Ok(Artifact {
            project_files: Vec::new(),
            language: source.language.clone(),
            info: own.info(warnings),
            sources: Vec::new(),
            view: None,
            cwd: (!has_named_files).then(|| solver.folder().to_owned()),
            command: own.command(&language.commands.run, runtime, &solver.file, products),
            typed: Vec::new(),
            env: self.environment_of(&own),
            folder: Some(folder),
            data: Vec::new(),
            aliases: own.aliases(),
        })
    }

    /// The same in every checkout. It lacks what the compiler reads.
    pub(super) fn identify_in_place(&self, solver: &Solver, source: &Source) -> Option<Digest> {
        let language = &*source.language;
        let Commands { build, run, flags, env, .. } = &language.commands;
        let tools = self.toolchains.of_language(language).ok()?;
        let tools: Vec<_> = tools.iter().map(|it| (&it.program, &it.version, &it.env)).collect();
        let commands = (&build.0, &run.0, &flags.0, env, self.given_variables(), tools);
        let rules = language.rules();
        let file =
            (solver.file.strip_prefix(&solver.root).ok()?, Digest::of_file(&solver.file).ok()?);
        self.dependencies.variables.with_settings(&(commands, rules, file), &solver.root)
    }

    fn environment_of(&self, own: &InPlace) -> Vec<(OsString, OsString)> {
        let toolchains: Vec<_> = own.tools.iter().rev().map(|tool| &**tool).collect();
        let mut variables = own.language.commands.env.clone();
        // A language may name its working folder, which here is the user's.
        variables.remove("TMPDIR");
        own.solver.with_own_paths(self.access.environment(true, &toolchains, &variables))
    }

    fn compile_in_place(&self, own: &InPlace, source: &Source) -> Result<PathBuf, NotBuilt> {
        if own.language.commands.build.is_empty() {
            return Ok(self.cache.holding(CACHE_KIND, &[])?);
        }
        // A product may hold the workspace's path, so checkouts share results but no builds.
        let (root, identity) = (&own.solver.root, self.identify_in_place(own.solver, source));
        let key = Hasher::new().text(env!("CARGO_PKG_VERSION")).path(root).json(&identity).finish();
        let key_with = |lists: &[Digest]| Hasher::new().digest(key).json(&lists).finish();
        if let Some(lists) = self.cache.recall::<Vec<_>>(LAST_READS, key)
            && self.dependencies.are_unchanged(root, &lists)
            && let Some(folder) = self.cache.find(CACHE_KIND, key_with(&lists))
        {
            return Ok(folder);
        }
        let draft = self.cache.draft(CACHE_KIND)?;
        let compile = |header| self.run_compiler_in_place(own, &draft, header);
        let lists = match self.precompiled_header(source) {
            Some(header) => compile(Some(header)).or_else(|_| compile(None))?,
            None => compile(None)?,
        };
        let lists =
            lists.filter(|_| identity.is_some() && own.stamp == Stamp::of([&own.solver.file]));
        draft.add(READS.as_ref(), &mut &*serde_json::to_vec(&lists).map_err(NotBuilt::judge)?)?;
        lists.iter().for_each(|lists| self.cache.remember(LAST_READS, key, lists));
        // No later run finds a build of which it is not known what it read.
        let unique = Hasher::new().path(draft.folder()).finish();
        Ok(draft.finish(lists.as_deref().map_or(unique, key_with))?)
    }

    /// Gives the lists of what it read, if that is known.
    fn run_compiler_in_place(
        &self,
        own: &InPlace,
        draft: &Draft,
        header: Option<PathBuf>,
    ) -> Result<Option<Vec<Digest>>, NotBuilt> {
        let mut work_dir = self.sandbox.work_dir(None).map_err(sandbox_failed)?;
        let copies = own.copy.as_ref().map_or(&[][..], |it| &it.files);
        for file in copies {
            work_dir.put(&file.name, &mut file.content.as_slice()).map_err(sandbox_failed)?;
        }
        let (mut command, cwd) = own.compiler_command(draft.folder());
        command.extend(header.into_iter().flat_map(|folder| ["-I".into(), folder.into()]));
        if own.language.is_sanitized {
            let (name, text) = sanitizer::HEADER;
            draft.add(name.as_ref(), &mut text.as_bytes())?;
            command.extend(["-include".into(), draft.folder().join(name).into()]);
        }
        let mut env = self.environment_of(own);
        env.retain(|(name, _)| name != "TMPDIR");
        for (_, value) in &mut env {
            if let Some(text) = value.to_str() {
                *value =
                    Template::new(text).fill(|name| template::memory_value(name, MEMORY)).into();
            }
        }
        let time = own.language.building.time_limit.0;
        let limits = Limits { time, memory: MEMORY, output: LARGEST_FILE };
        // The sandbox ends a run at 1.5 times its time limit.
        let job = Job {
            cwd,
            records_reads: true,
            ..Job::new(command, &env, Limits { time: time * 2 / 3, ..limits })
        };
        let execution = work_dir.run(&job).map_err(sandbox_failed)?;
        let reads = execution.reads.as_ref();
        let lists = reads.and_then(|it| self.dependencies.keep(&own.solver.root, it));
        let in_own_terms = |text: &str| rename(text.trim_end(), &own.aliases());
        self.check_compiler(&execution, &limits)
            .map_err(|it| NotBuilt { message: in_own_terms(&it.message), ..it })?;
        let is_product =
            |name: &PathBuf| !name.iter().any(is_junk) && copies.iter().all(|it| it.name != *name);
        for name in work_dir.files().map_err(sandbox_failed)?.into_iter().filter(is_product) {
            if let Some(mut product) = work_dir.take(&name).map_err(sandbox_failed)? {
                draft.add(&name, &mut product)?;
            }
        }
        let path = draft.folder().join(WARNINGS);
        fs::write(&path, in_own_terms(&execution.stderr.message())).at(&path)?;
        Ok(lists)
    }
}

impl InPlace<'_> {
    /// With where it runs. Only a compiler that can be told where to write runs in the workspace.
    fn compiler_command(&self, products: &Path) -> (Vec<OsString>, Option<PathBuf>) {
        let (Solver { root, file, .. }, language) = (self.solver, self.language);
        let (mut words, compiler) =
            (language.commands.build.to_vec(), self.tools.compiler.as_deref());
        if let Some(copy) = self.copy.as_ref().and_then(|it| it.files.first()) {
            let mut command = self.command(&words, compiler, &copy.name, ".".as_ref());
            if template::tool_of(&words).is_some_and(|tool| tool.ends_with("javac")) {
                command.extend(["-sourcepath".into(), self.solver.folder().into()]);
            }
            return (command, None);
        }
        let Some(output) = words.iter_mut().skip_while(|word| *word != "-o").nth(1) else {
            return (self.command(&words, compiler, file, ".".as_ref()), None);
        };
        *output = format!("{{dir}}/{}", output.trim_start_matches("{dir}/"));
        // Go looks for its module from its working folder.
        let cwd = if language.syntax.folder_is_package { self.solver.folder() } else { root };
        let entry = file.strip_prefix(cwd).unwrap_or(file);
        (self.command(&words, compiler, entry, products), Some(cwd.to_owned()))
    }

    /// With its placeholders filled, and its tool found.
    fn command(
        &self,
        words: &[String],
        tool: Option<&Toolchain>,
        entry: &Path,
        folder: &Path,
    ) -> Vec<OsString> {
        let entry = match entry.to_string_lossy() {
            // A compiler would take these for an option, or for a file of options.
            text if text.starts_with(['-', '@']) => format!("./{text}"),
            text => text.into_owned(),
        };
        let value = |name: &str| match name {
            "entry" | "sources" => Some(entry.clone()),
            "dir" => Some(folder.to_string_lossy().into_owned()),
            "main_class" => self.copy.as_ref().map(|it| it.main_class.clone()),
            _ => None,
        };
        let expand = |word: &String| match word.as_str() {
            "{flags}" => self.language.commands.flags.to_vec(),
            word => vec![Template::new(word).fill(value)],
        };
        let mut command: Vec<OsString> = words.iter().flat_map(expand).map(Into::into).collect();
        if let (Some(tool), Some(first)) = (tool, command.first_mut()) {
            *first = tool.program.clone().into();
        }
        command
    }

    fn info(&self, warnings: String) -> BuildInfo {
        let (Solver { root, file, .. }, language) = (self.solver, self.language);
        let words =
            if language.interpreted { &language.commands.run } else { &language.commands.build };
        let command =
            self.command(words, None, file.strip_prefix(root).unwrap_or(file), ".".as_ref());
        let words = command.iter().map(|word| word.to_string_lossy());
        BuildInfo {
            language: language.name.clone(),
            command: shell_words(words.filter(|it| !it.contains("_mib}") && !it.contains("_kib}"))),
            version: self.tools.iter().next().map(|tool| tool.version.clone()).unwrap_or_default(),
            left_out: Vec::new(),
            warnings,
        }
    }

    /// Messages name files by their paths below the workspace.
    fn aliases(&self) -> Vec<(String, String)> {
        let root = self.solver.root.parent().map(|_| format!("{}/", self.solver.root.display()));
        let of_copy = self.copy.iter().flat_map(|it| it.aliases.clone());
        root.map(|root| (root, String::new())).into_iter().chain(of_copy).collect::<Vec<_>>()
    }
}

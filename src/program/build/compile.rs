//! Runs a compiler, confined and under limits, and stores what it makes.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::libraries::{HEADER_LIST, HEADER_LIST_VARIABLE};
use super::recipe::{PROJECT_FILES, RECORD};
use super::{Builder, CACHE_KIND, NotBuilt, Recipe, Role, project};
use crate::model::{Isolation, Limits, Verdict};
use crate::program::cache::Draft;
use crate::program::language::{sanitizer, template};
use crate::sandbox::{self, Execution, FailureKind, Job, Termination, WorkDir};
use crate::support::command::Template;
use crate::support::files::walk::Walk;
use crate::support::files::{Junk, junk, read_at_most};
use crate::support::units::ByteSize;

pub(super) const MEMORY: ByteSize = ByteSize::mib(1536);
pub(super) const LARGEST_FILE: ByteSize = ByteSize::mib(256);
const LONGEST_TEXT: u64 = 16 << 20;

/// A folder in the cache that makes a build quicker.
pub(super) enum Precompiled {
    /// Searched for headers before any other.
    Headers(PathBuf),
    /// Copied into the compiler's scratch folder.
    Files(PathBuf),
}

/// A compiler's run that succeeded.
pub(super) struct Compiled {
    /// The products are in its scratch folder.
    pub work_dir: WorkDir,
    pub warnings: String,
}

impl Compiled {
    /// A file that the compiler left, as text.
    pub fn text(&mut self, name: &str) -> Result<Option<String>, NotBuilt> {
        let file = self.work_dir.take(name.as_ref()).map_err(sandbox_failed)?;
        let bytes =
            file.map(|it| read_at_most(it, LONGEST_TEXT)).transpose().map_err(sandbox_failed)?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }
}

impl Builder {
    pub(super) fn compile_into_cache(&self, recipe: &Recipe) -> Result<PathBuf, NotBuilt> {
        let draft = self.cache.draft(CACHE_KIND)?;
        if recipe.language.runs_in_copy() {
            return self.build_project(recipe, draft);
        }
        for file in &recipe.staged.data {
            draft.add(&recipe.place_of_data(&file.name), &mut file.content.as_slice())?;
        }
        for file in &recipe.staged.files {
            draft.add(&file.name, &mut file.content.as_slice())?;
        }
        let (mut record, mut header_list) = (recipe.record(String::new()), None);
        if !recipe.language.commands.build.is_empty() {
            let compiled =
                self.compile_or_retry(recipe).map_err(|it| self.check_toolchain(recipe, it));
            let (built, mut compiled) = compiled?;
            header_list = compiled.text(HEADER_LIST)?;
            record = built.record(compiled.warnings);
            keep_products(recipe, &mut compiled.work_dir, &draft)?;
        }
        draft.add(RECORD.as_ref(), &mut &*serde_json::to_vec(&record).map_err(NotBuilt::judge)?)?;
        self.store(draft, recipe, header_list.as_deref())
    }

    fn build_project(&self, recipe: &Recipe, draft: Draft) -> Result<PathBuf, NotBuilt> {
        let mut record = recipe.record(String::new());
        if recipe.language.commands.build.is_empty() {
            for file in &recipe.staged.files {
                let name = Path::new(PROJECT_FILES).join(&file.name);
                draft.add(&name, &mut file.content.as_slice())?;
                record.files.push(file.name.clone());
            }
        } else {
            let mut compiled = self.compile(recipe, None)?;
            record = recipe.record(compiled.warnings);
            record.files = project::keep_all(recipe, &mut compiled.work_dir, &draft)?;
        }
        project::require_program(recipe, &record.files)?;
        draft.add(RECORD.as_ref(), &mut &*serde_json::to_vec(&record).map_err(NotBuilt::judge)?)?;
        self.store(draft, recipe, None)
    }

    pub(super) fn compile(
        &self,
        recipe: &Recipe,
        precompiled: Option<Precompiled>,
    ) -> Result<Compiled, NotBuilt> {
        self.run_compiler(
            recipe,
            recipe.compiler_command(&recipe.language.commands.build),
            precompiled,
        )
    }

    pub(super) fn run_compiler(
        &self,
        recipe: &Recipe,
        mut command: Vec<OsString>,
        precompiled: Option<Precompiled>,
    ) -> Result<Compiled, NotBuilt> {
        let mut readable = recipe.readable();
        if let Some(Precompiled::Headers(folder)) = &precompiled {
            command.extend(["-I".into(), folder.into()]);
            readable.push(folder.clone());
        }
        let role = match recipe.language.building.is_own_script {
            true => Role::Tool,
            false => Role::Submission { named_files: false },
        };
        let view = (role != Role::Tool).then(|| self.access.view(readable));
        let mut work_dir = self.sandbox.work_dir(view.as_ref()).map_err(sandbox_failed)?;
        if let Some(Precompiled::Files(folder)) = &precompiled {
            put_tree(&mut work_dir, folder).map_err(sandbox_failed)?;
        }
        for file in recipe.staged.for_compiler() {
            work_dir.put(&file.name, &mut file.content.as_slice()).map_err(sandbox_failed)?;
        }
        if recipe.language.is_sanitized {
            for (name, text) in sanitizer::files(&recipe.language) {
                work_dir.put(name.as_ref(), &mut text.as_bytes()).map_err(sandbox_failed)?;
            }
            command = sanitizer::with_header(&recipe.language, command);
        }
        let mut env = recipe.env(role, &self.access);
        for (_, value) in &mut env {
            if let Some(text) = value.to_str() {
                *value =
                    Template::new(text).fill(|name| template::memory_value(name, MEMORY)).into();
            }
        }
        if recipe.language.syntax.preprocessor {
            env.push((HEADER_LIST_VARIABLE.into(), HEADER_LIST.into()));
        }
        if let Some(toolset) = &recipe.language.project {
            command = project::wrap(command, toolset);
            env.push((project::ALWAYS_MAKE.0.into(), project::ALWAYS_MAKE.1.into()));
        }
        let time = recipe.language.building.time_limit.0;
        let limits = Limits { time, memory: MEMORY, output: LARGEST_FILE };
        // The sandbox ends a run at 1.5 times its time limit.
        let job = Job::new(command, &env, Limits { time: time * 2 / 3, ..limits });
        let execution = work_dir.run(&job).map_err(sandbox_failed)?;
        self.check_compiler(&execution, &limits).map_err(|it| match recipe.language.project {
            Some(_) => project::explain(it, &execution, self.sandbox.level()),
            None => it,
        })?;
        // A syntax check that finds nothing says so too.
        let said =
            Some(execution.stderr.message()).filter(|it| it.to_lowercase().contains("warning"));
        Ok(Compiled { work_dir, warnings: said.unwrap_or_default().trim_end().to_owned() })
    }

    pub(super) fn check_compiler(
        &self,
        execution: &Execution,
        limits: &Limits,
    ) -> Result<(), NotBuilt> {
        let failure = execution.failure(limits, ByteSize(0), 0);
        let Some(failure) = failure.filter(|_| execution.termination != Termination::Exited(0))
        else {
            return Ok(());
        };
        let said = execution.stderr.message();
        let ulimit = sandbox::ulimit_on_reserved_memory().filter(|_| {
            ["out of memory", "memory exhausted", "allocate memory", "memory allocation"]
                .iter()
                .any(|sign| said.contains(sign))
        });
        // Only under full isolation is the scratch folder's space the submission's own.
        let disk_is_full =
            self.sandbox.level() < Isolation::Full && said.contains("No space left on device");
        let (verdict, cause) = match (failure.kind, &execution.termination) {
            (FailureKind::Cancelled, _) => (Verdict::Skipped, failure.cause.to_string()),
            (FailureKind::Machine, _) => {
                (Verdict::JudgeError, format!("failed: {}", failure.cause))
            }
            (FailureKind::Crash, termination) if termination.is_kill() => (
                Verdict::JudgeError,
                "was killed from outside: is the machine short of memory?".into(),
            ),
            (FailureKind::Crash, _) if let Some(flag) = ulimit => {
                (Verdict::JudgeError, format!("needs more than `ulimit -{flag}` allows:"))
            }
            (FailureKind::Crash, _) if disk_is_full => {
                (Verdict::JudgeError, "failed, as the disk is full:".into())
            }
            (FailureKind::Crash, _) if let Some(sign) = sandbox::shortage(&said) => {
                (Verdict::JudgeError, format!("was hindered by the machine (\"{sign}\"):"))
            }
            (FailureKind::Crash, Termination::Exited(_)) if !said.is_empty() => {
                return Err(NotBuilt::new(Verdict::CompileError, said.trim_end()));
            }
            (FailureKind::Crash, _) => (Verdict::CompileError, failure.cause.to_string()),
            _ => (Verdict::CompileError, format!("was stopped: {}", failure.cause)),
        };
        Err(NotBuilt::new(verdict, format!("the compiler {cause}\n{said}").trim_end()))
    }

    /// A compile error is the submission's only if the compiler can build anything at all.
    fn check_toolchain(&self, recipe: &Recipe, failure: NotBuilt) -> NotBuilt {
        if failure.verdict != Verdict::CompileError {
            return failure;
        }
        self.note_compile_error(recipe);
        let language = &recipe.language;
        if language.project.is_some() {
            return failure;
        }
        let fault = self.compiler_faults.get(language.key(), || {
            let outcome = self.empty_recipe(language)?.and_then(|empty| self.compile(&empty, None));
            outcome
                .err()
                .filter(|failure| failure.verdict != Verdict::Skipped)
                .map(|failure| failure.message)
        });
        fault.map_or(failure, |said| {
            NotBuilt::judge(format!(
                "the {} compiler cannot build even an empty program; check its installation and its \
                 flags, or let it read more with --allow-read:\n{said}",
                language.name
            ))
        })
    }
}

fn keep_products(recipe: &Recipe, work_dir: &mut WorkDir, draft: &Draft) -> Result<(), NotBuilt> {
    let builds_itself = recipe.language.building.is_own_script;
    let is_staged = |name: &Path| recipe.staged.for_compiler().any(|file| file.name == name);
    for name in work_dir.files().map_err(sandbox_failed)? {
        if (builds_itself || !is_staged(&name))
            && !name.iter().filter_map(junk).any(|kind| kind == Junk::Hidden || !builds_itself)
            && let Some(mut product) = work_dir.take(&name).map_err(sandbox_failed)?
        {
            draft.add(&name, &mut product)?;
        }
    }
    Ok(())
}

fn put_tree(work_dir: &mut WorkDir, folder: &Path) -> io::Result<()> {
    for entry in Walk::new(folder).entries() {
        let entry = entry?;
        if entry.file_type().is_file() {
            work_dir.put(entry.relative_path(), &mut File::open(entry.path())?)?;
        }
    }
    Ok(())
}

pub(super) fn sandbox_failed(cause: io::Error) -> NotBuilt {
    NotBuilt::judge(format!("the sandbox failed while compiling: {cause}"))
}

//! Runs a compiler once, confined and under limits.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::failure::{FailedCompile, NotBuilt};
use super::recipe::Recipe;
use super::{artifact, project};
use crate::model::{Isolation, Limits};
use crate::program::language::{Language, sanitizer, template};
use crate::program::submission::Role;
use crate::sandbox::{Job, Termination, Watch, WorkDir};
use crate::support::command::watch::{Failures, Watched, watch};
use crate::support::files::read_at_most;
use crate::support::files::walk::Walk;
use crate::support::units::ByteSize;

const MEMORY: ByteSize = ByteSize::mib(1536);
const LARGEST_FILE: ByteSize = ByteSize::mib(256);
const LONGEST_TEXT: u64 = 16 << 20;

/// Makes gcc append to a file a make rule with every header, the system's too, whatever its command.
const HEADER_LIST_VARIABLE: &str = "SUNPRO_DEPENDENCIES";
const HEADER_LIST: &str = ".ojudge-headers";

/// A folder in the cache that makes a build quicker.
pub enum Precompiled {
    /// Searched for headers before any other.
    Headers(PathBuf),
    /// Copied into the compiler's scratch folder.
    Files(PathBuf),
    /// Holds the archive of the compiler's classes. The `options` tell its JVM of that.
    Classes { folder: PathBuf, options: Vec<String> },
}

/// When the sandbox watches a compiler. One names thousands of files, and is much quicker unwatched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watching {
    /// For a run whose failure decides nothing.
    Never,
    /// A run that fails is repeated watched, since the sandbox may be the cause.
    AfterFailure,
    Always,
}

/// A compiler's run that succeeded.
pub struct Compiled {
    /// The scratch folder, with the products in it.
    pub work_dir: WorkDir,
    /// The start of what the compiler printed.
    pub messages: String,
}

impl Compiled {
    /// A file that the compiler left, as text.
    pub fn text(&mut self, name: impl AsRef<Path>) -> Result<Option<String>, NotBuilt> {
        let Some(file) = self.work_dir.take(name.as_ref()).map_err(NotBuilt::sandbox_failed)?
        else {
            return Ok(None);
        };
        let bytes = read_at_most(file, LONGEST_TEXT).map_err(NotBuilt::sandbox_failed)?;
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// The make rules in which gcc listed the headers that it read. Other compilers write none.
    pub fn header_list(&mut self) -> Result<Option<String>, NotBuilt> {
        self.text(HEADER_LIST)
    }
}

/// Runs the language's `build` command on the recipe's files.
pub fn compile(
    context: &Context,
    recipe: &Recipe,
    precompiled: Option<Precompiled>,
    watching: Watching,
) -> Result<Compiled, NotBuilt> {
    let mut command = recipe.compiler_command(&recipe.language.commands.build);
    if let Some(Precompiled::Classes { options, .. }) = &precompiled {
        command.splice(1..1, options.iter().map(Into::into));
    }
    let command = watch(command, Watched::BuildSteps, Failures::All);
    // A project's build may set modes that matter, and is costly to run again.
    let watching = if recipe.language.project.is_some() { Watching::Always } else { watching };
    run_compiler(context, recipe, command, precompiled, watching)
}

/// Runs `command` where the recipe's compiler would run, and as it would.
pub fn run_compiler(
    context: &Context,
    recipe: &Recipe,
    mut command: Vec<OsString>,
    precompiled: Option<Precompiled>,
    watching: Watching,
) -> Result<Compiled, NotBuilt> {
    let language = &*recipe.language;
    let role = if language.building.is_own_script {
        Role::Tool
    } else {
        Role::Submission { named_files: false }
    };
    let mut readable = recipe.readable();
    let mut env = recipe.env(role, &context.access);
    match &precompiled {
        Some(Precompiled::Headers(folder)) => {
            command.extend(["-I".into(), folder.into()]);
            readable.push(folder.clone());
        }
        Some(Precompiled::Classes { folder, .. }) => readable.push(folder.clone()),
        Some(Precompiled::Files(_)) | None => {}
    }
    if language.syntax.preprocessor {
        env.push((HEADER_LIST_VARIABLE.into(), HEADER_LIST.into()));
    }
    if let Some(toolset) = &language.project {
        command = project::wrap(command, toolset);
        env.push(project::always_make());
    } else if language.is_sanitized {
        command.extend(["-include".into(), sanitizer::HEADER_NAME.into()]);
    }

    let view = context.access.view_for(role, readable);
    let job = compiler_job(language, command, env);
    let run = |watch| -> io::Result<_> {
        let mut work_dir = context.sandbox.work_dir_with(view.as_ref(), watch)?;
        put_inputs(&mut work_dir, recipe, precompiled.as_ref())?;
        let execution = work_dir.run(&job)?;
        Ok((work_dir, execution))
    };
    let watch = if watching == Watching::Always { Watch::On } else { Watch::Off };
    let (mut work_dir, mut execution) = run(watch).map_err(NotBuilt::sandbox_failed)?;
    let isolation = context.sandbox.level();
    let is_confined = view.is_some() && isolation > Isolation::None;
    let has_failed = matches!(execution.termination, Termination::Exited(1..));
    if has_failed && is_confined && watching == Watching::AfterFailure {
        drop(work_dir);
        (work_dir, execution) = run(Watch::On).map_err(NotBuilt::sandbox_failed)?;
    }

    match FailedCompile::of(&execution, &compiler_limits(language), isolation) {
        None => {
            let messages = String::from_utf8_lossy(&execution.stderr.head).into_owned();
            Ok(Compiled { work_dir, messages })
        }
        Some(failed) if language.project.is_some() => Err(project::explain(failed, &execution)),
        Some(failed) => Err(failed.into()),
    }
}

pub fn compiler_limits(language: &Language) -> Limits {
    Limits { time: language.building.time_limit.0, memory: MEMORY, output: LARGEST_FILE }
}

/// A job that is stopped at the language's [`compiler_limits`].
pub fn compiler_job<'a>(
    language: &Language,
    command: Vec<OsString>,
    mut env: Vec<(OsString, OsString)>,
) -> Job<'a> {
    for (_, value) in &mut env {
        *value = template::with_memory_limit(value, MEMORY);
    }
    let limits = compiler_limits(language);
    // The sandbox ends a run at 1.5 times its time limit.
    Job::new(command, &env, Limits { time: limits.time * 2 / 3, ..limits })
}

fn put_inputs(
    work_dir: &mut WorkDir,
    recipe: &Recipe,
    precompiled: Option<&Precompiled>,
) -> io::Result<()> {
    if let Some(Precompiled::Files(folder)) = precompiled {
        put_tree(work_dir, folder)?;
    }
    for file in recipe.staged.for_compiler() {
        artifact::put(work_dir, &file.name, &file.form, &file.content)?;
    }
    if recipe.language.is_sanitized {
        work_dir.put(sanitizer::HEADER_NAME.as_ref(), &mut sanitizer::HEADER_TEXT.as_bytes())?;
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

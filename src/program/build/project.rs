//! What is special in the build of a project: its command is not a compiler's, and all that it
//! leaves is kept.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::artifact::Artifact;
use super::failure::{FailedCompile, NotBuilt};
use super::recipe::{PROJECT_FILES, Recipe};
use super::stage::Staged;
use crate::model::{BuildFailure, BuildStep, Isolation, Lack, Verdict};
use crate::program::cache::Draft;
use crate::program::language::{Language, Toolset, crates};
use crate::program::submission::{FOLDERS_VARIABLE, Source, SourceFile, is_native};
use crate::sandbox::{Execution, Termination, WorkDir};
use crate::support::files::read_at_most;
use crate::support::signs::Sign;
use crate::support::text::{display_path, short_message, visible};

/// A project's files are copied for every run, so there may be only so many.
const MOST_FILES: usize = 5000;
/// So much of each product is searched for a sign of the sanitizers.
const SEARCHED_BYTES: u64 = 64 << 20;

/// How many lines of a failed build's output are shown from its start, and from its end.
const FIRST_LINES: usize = 15;
const LAST_LINES: usize = 30;

/// Runs its arguments, and shows their standard output only if they fail. Links cannot be kept in
/// the cache, so they become copies.
const BUILD: &str = r#""$@" >.build-log || { code=$?; tail -n 20 .build-log; exit $code; }
rm -rf .build-log .cache .cargo
find . -type l | while read -r link; do
    [ ! -f "$link" ] || { cp "$link" .link && mv .link "$link"; }
done"#;

/// The variable that makes `make` ignore timestamps, so that no old product passes for a new one.
pub fn always_make() -> (OsString, OsString) {
    ("MAKEFLAGS".into(), "-B".into())
}

/// A project's build command, inside a script that prepares the folder and tidies it afterwards.
pub fn wrap(command: Vec<OsString>, toolset: &Toolset) -> Vec<OsString> {
    let set_up_cargo = if toolset.needs_crates { crates::SET_UP } else { "" };
    let make_folders =
        format!(r#"echo "${FOLDERS_VARIABLE}" | while read -r dir; do mkdir -p "./$dir"; done"#);
    let script = format!("{make_folders}\n{set_up_cargo}{BUILD}");
    ["sh", "-c", &script, "sh"].into_iter().map(Into::into).chain(command).collect()
}

/// What this machine lacks, by the output of a command that failed.
pub fn missing_tool(execution: &Execution) -> Option<Lack> {
    let output = execution.stderr.text();
    // 127 is a shell's code for a command that it cannot find, and `make` prints it.
    let lacks_command = execution.termination == Termination::Exited(127)
        || Sign::MakeCommandNotFound.is_in(&output);
    if lacks_command && let Some(tool) = Sign::BuildToolNotFound.find_all(&output).last() {
        return Some(Lack::Tool { name: visible(tool.as_bytes()) });
    }
    let sign = Sign::BuildNeedsMore.find(&output)?;
    Some(Lack::Dependency { sign: visible(sign.as_bytes()) })
}

/// Tells a fault of the project's from something that this machine lacks or refuses.
pub fn explain(failed: FailedCompile, execution: &Execution, isolation: Isolation) -> NotBuilt {
    if failed.verdict != Verdict::CompileError {
        return failed.into();
    }
    let output = execution.stderr.text();
    let said = start_and_end(&output);
    if let Some(lack) = missing_tool(execution).or_else(|| refusal(&output, isolation)) {
        return NotBuilt::judge(BuildFailure::Lacks { lack, said });
    }
    if matches!(execution.termination, Termination::Exited(_)) && !said.is_empty() {
        return NotBuilt::new(Verdict::CompileError, BuildFailure::Messages { said });
    }
    failed.in_step(BuildStep::ProjectBuild)
}

/// Shortens a build's output in the middle: its first error may come after pages of other lines.
fn start_and_end(output: &str) -> String {
    let mut lines: Vec<_> = output.lines().collect();
    if lines.len() > FIRST_LINES + LAST_LINES {
        lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["…"]);
    }
    short_message(lines.join("\n").as_bytes())
}

fn refusal(output: &str, isolation: Isolation) -> Option<Lack> {
    if isolation != Isolation::Partial || !Sign::BuildRefused.is_in(output) {
        return None;
    }
    Some(Lack::FullIsolation)
}

/// Stores the files of a project that has no build, and gives their names.
pub fn keep_sources(staged: &Staged, draft: &Draft) -> Result<Vec<PathBuf>, NotBuilt> {
    let mut names = Vec::new();
    for file in &staged.files {
        draft.add(&Path::new(PROJECT_FILES).join(&file.name), &mut file.content.as_slice())?;
        names.push(file.name.clone());
    }
    Ok(names)
}

/// Stores all that the build left, and gives the names.
pub fn keep_all(
    recipe: &Recipe,
    work_dir: &mut WorkDir,
    draft: &Draft,
) -> Result<Vec<PathBuf>, NotBuilt> {
    let mut names = work_dir.files().map_err(unreadable)?;
    if names.len() > MOST_FILES {
        return Err(NotBuilt::judge(BuildFailure::TooManyProducts { most: MOST_FILES }));
    }
    // The sources come first, so that when they are copied no product is older than its sources.
    let is_product = |name: &PathBuf| recipe.staged.files.iter().all(|file| file.name != *name);
    names.sort_by_cached_key(is_product);
    if recipe.language.is_sanitized {
        require_sanitizer(&names, work_dir)?;
    }
    for name in &names {
        if let Some(mut file) = work_dir.take(name).map_err(unreadable)? {
            draft.add(&Path::new(PROJECT_FILES).join(name), &mut file)?;
        }
    }
    Ok(names)
}

fn unreadable(error: io::Error) -> NotBuilt {
    NotBuilt::judge(BuildFailure::UnreadableProducts { error: error.to_string() })
}

/// Fails if the build left native code, but none with the sanitizers in it. A makefile that names
/// its compiler by a path or a version gets past the scripts that add their flags.
pub fn require_sanitizer(names: &[PathBuf], work_dir: &mut WorkDir) -> Result<(), NotBuilt> {
    let mut unsanitized = None;
    for name in names {
        let Some(file) = work_dir.take(name).map_err(unreadable)? else { continue };
        let bytes = read_at_most(file, SEARCHED_BYTES).map_err(unreadable)?;
        if is_native(&bytes) {
            if memmem::find(&bytes, b"__asan_").is_some() {
                return Ok(());
            }
            unsanitized = Some(name);
        }
    }
    let Some(name) = unsanitized else { return Ok(()) };
    Err(NotBuilt::judge(BuildFailure::NotSanitized { file: display_path(name) }))
}

/// Fails if `run` starts a file of the project's that is not among `files`.
pub fn require_program(language: &Language, files: &[PathBuf]) -> Result<(), NotBuilt> {
    // A first word without a slash is a program on `PATH`.
    let Some(program) = language.commands.run.first().filter(|word| word.contains('/')) else {
        return Ok(());
    };
    let program = Path::new(program.trim_start_matches("./"));
    if program.is_absolute() || files.iter().any(|file| file == program) {
        return Ok(());
    }
    let file = display_path(program);
    let cause = if language.commands.build.is_empty() {
        BuildFailure::ProgramNotHandedIn { file }
    } else {
        BuildFailure::ProgramNotMade { file }
    };
    Err(NotBuilt::new(Verdict::CompileError, cause))
}

/// The files that a suite's tests are laid over: all that a project's build left, or else all that
/// was handed in.
pub fn files_under_tests(source: &Source, built: &Artifact) -> Vec<SourceFile> {
    if !source.language.runs_in_copy() {
        return source.for_suites.as_ref().map(|whole| whole.files.clone()).unwrap_or_default();
    }
    let mut files = Vec::new();
    for kept in &built.data {
        let is_supplied =
            source.files.iter().any(|file| file.is_supplied && file.name == kept.name);
        files.push(SourceFile { is_supplied, ..SourceFile::new(&kept.name, &kept.path) });
    }
    files
}

//! What is special in the build of a project: its command is not a compiler's, and all that it
//! leaves is kept.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;

use super::recipe::{PROJECT_FILES, Recipe};
use super::{Artifact, NotBuilt};
use crate::model::{Isolation, Verdict};
use crate::program::cache::Draft;
use crate::program::language::{Toolset, crates};
use crate::program::submission::{FOLDERS_VARIABLE, Source, SourceFile, is_native};
use crate::sandbox::{Execution, Termination, WorkDir};
use crate::support::files::read_at_most;
use crate::support::text::{display_path, short_message, visible};

/// They are copied for every run.
const MOST_FILES: usize = 5000;
/// Of each product, for a sign of the sanitizers.
const SEARCHED_BYTES: u64 = 64 << 20;

/// With this, `make` goes by no timestamp, so an old product is never taken for a new one.
pub const ALWAYS_MAKE: (&str, &str) = ("MAKEFLAGS", "-B");

/// The commands that a build prints are of interest only if it fails. Links cannot be kept, so
/// they become copies.
const BUILD: &str = r#""$@" >.build-log || { code=$?; tail -n 20 .build-log; exit $code; }
rm -rf .build-log .cache .cargo
find . -type l | while read -r link; do
    [ ! -f "$link" ] || { cp "$link" .link && mv .link "$link"; }
done"#;

pub fn wrap(command: Vec<OsString>, toolset: &Toolset) -> Vec<OsString> {
    let set_up = if toolset.needs_crates { crates::SET_UP } else { "" };
    let folders =
        format!(r#"echo "${FOLDERS_VARIABLE}" | while read -r it; do mkdir -p "./$it"; done"#);
    let script = format!("{folders}\n{set_up}{BUILD}");
    ["sh", "-c", &script, "sh"].into_iter().map(Into::into).chain(command).collect::<Vec<_>>()
}

/// What this machine lacks, by the output of a command that failed.
pub fn missing_tool(execution: &Execution) -> Option<String> {
    static PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
        let absent = "(?:not found|command not found|No such file or directory)";
        Regex::new(&format!(r"(?mi): (/\S+|[\w+][\w.+-]*): {absent}$")).expect("a fixed pattern")
    });
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        let signs = [
            r"No CMAKE_\w+_COMPILER could be found",
            r"Could NOT find \w+",
            r"CMake [\d.]+ or higher is required",
            r"CMake was unable to find a build program",
            r"no matching package named `.+?` found",
            r"failed to (?:download|select a version for the requirement) `.+?`",
            r"can't checkout from .* offline mode",
            r"feature `edition\d+` is required",
            r"this version of Cargo is older than the `\d+` edition",
            r"rustc [\d.]+ is not supported by the following package",
            r"linker `.+?` not found",
            r"cannot find \S*(?:-l|lib)(?:a|ub)san\S*",
        ];
        Regex::new(&signs.join("|")).expect("a fixed pattern")
    });
    let said = execution.stderr.text();
    let was_not_found =
        execution.termination == Termination::Exited(127) || said.contains("] Error 127");
    let program = PROGRAM.captures_iter(&said).last().filter(|_| was_not_found);
    let shown = |text: &str| visible(text.as_bytes());
    match program {
        Some(found) => Some(format!("`{}` is not installed, or out of reach", shown(&found[1]))),
        None => OTHER
            .find(&said)
            .map(|it| format!("this machine lacks something ({})", shown(it.as_str()))),
    }
}

/// A build's first error may come after pages of other output.
pub fn explain(failure: NotBuilt, execution: &Execution, level: Isolation) -> NotBuilt {
    const FIRST: usize = 15;
    const LAST: usize = 30;
    if failure.verdict != Verdict::CompileError {
        return failure;
    }
    let text = execution.stderr.text();
    let mut lines: Vec<_> = text.lines().collect();
    if lines.len() > FIRST + LAST {
        lines.splice(FIRST..lines.len() - LAST, ["…"]);
    }
    let said = short_message(lines.join("\n").as_bytes());
    let is_refused =
        ["Permission denied", "Operation not permitted"].iter().any(|it| text.contains(it));
    let refusal =
        "it may need something that partial isolation does not give (see `ojudge doctor`)";
    let refusal = (level == Isolation::Partial && is_refused).then(|| refusal.to_owned());
    match missing_tool(execution).or(refusal) {
        Some(cause) => NotBuilt::judge(format!("the build failed, as {cause}:\n{said}")),
        None if matches!(execution.termination, Termination::Exited(_)) && !said.is_empty() => {
            NotBuilt { message: said, ..failure }
        }
        None => NotBuilt {
            message: failure.message.replacen("the compiler", "the build", 1),
            ..failure
        },
    }
}

/// Stores all that the build left, and gives the names.
pub fn keep_all(
    recipe: &Recipe,
    work_dir: &mut WorkDir,
    draft: &Draft,
) -> Result<Vec<PathBuf>, NotBuilt> {
    let unreadable =
        |cause| NotBuilt::judge(format!("what the build left cannot be read: {cause}"));
    let mut names = work_dir.files().map_err(unreadable)?;
    if names.len() > MOST_FILES {
        return Err(NotBuilt::judge(format!(
            "the build left more than {MOST_FILES} files; have `build` remove those that no case needs"
        )));
    }
    let is_staged = |name: &PathBuf| recipe.staged.files.iter().any(|it| it.name == *name);
    // Copied in this order, a product is no older than its sources.
    names.sort_by_cached_key(|name| !is_staged(name));
    if recipe.language.is_sanitized {
        require_sanitizer(&names, work_dir).map_err(unreadable)??;
    }
    for name in &names {
        if let Some(mut file) = work_dir.take(name).map_err(unreadable)? {
            draft.add(&Path::new(PROJECT_FILES).join(name), &mut file)?;
        }
    }
    Ok(names)
}

/// A makefile that names its compiler by a path or a version gets past the sanitizers' scripts.
fn require_sanitizer(
    names: &[PathBuf],
    work_dir: &mut WorkDir,
) -> io::Result<Result<(), NotBuilt>> {
    let mut plain = None;
    for name in names {
        let Some(file) = work_dir.take(name)? else { continue };
        let bytes = read_at_most(file, SEARCHED_BYTES)?;
        if is_native(&bytes) {
            if memmem::find(&bytes, b"__asan_").is_some() {
                return Ok(Ok(()));
            }
            plain = Some(name);
        }
    }
    Ok(plain.map_or(Ok(()), |name| {
        Err(NotBuilt::judge(format!(
            "`sanitize` did not reach {}: the build must call its compiler as cc, gcc, clang, c++, g++ \
             or clang++; set it in `build`, as in `make CC=gcc`",
            display_path(name)
        )))
    }))
}

/// Fails if `run` starts a file of the project's that is not among these.
pub fn require_program(recipe: &Recipe, files: &[PathBuf]) -> Result<(), NotBuilt> {
    let program = recipe.language.commands.run.first().filter(|it| it.contains('/'));
    let Some(program) = program.map(|it| Path::new(it.trim_start_matches("./"))) else {
        return Ok(());
    };
    if program.is_absolute() || files.iter().any(|it| it == program) {
        return Ok(());
    }
    let cause =
        if recipe.language.commands.build.is_empty() { "there is" } else { "the build left" };
    let message = format!("{cause} no file {} to run", display_path(program));
    Err(NotBuilt::new(Verdict::CompileError, message))
}

/// What a suite's tests are laid over.
pub fn files(source: &Source, built: &Artifact) -> Vec<SourceFile> {
    if !source.language.runs_in_copy() {
        return source.for_suites.iter().flat_map(|it| it.files.clone()).collect();
    }
    let file = |(name, path): &(PathBuf, PathBuf)| SourceFile {
        is_supplied: source.files.iter().any(|it| it.is_supplied && it.name == *name),
        ..SourceFile::new(name, path)
    };
    built.data.iter().map(file).collect::<Vec<_>>()
}

//! What is special in the build of a project: its command is not a compiler's, and all that it
//! leaves is kept.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::artifact::Artifact;
use super::failure::{FailedCompile, NotBuilt};
use super::misnamed;
use super::recipe::{PROJECT_FILES, ProjectEntry, Recipe};
use super::stage::Staged;
use crate::model::{BuildFailure, BuildStep, Lack, ProgramKind, UnclearCause, Verdict};
use crate::program::cache::Draft;
use crate::program::language::{Language, Toolset, crates};
use crate::program::submission::{
    Form, Need, SHEBANG_BYTES, Source, SourceFile, is_native, keep_only_empty_folders, shebang,
};
use crate::sandbox::{Execution, Listed, ListedKind, Termination, WorkDir};
use crate::support::files::{read_at_most, read_start, simplified, stays_below};
use crate::support::signs::Sign;
use crate::support::text::{decode, display_path, short_message, visible};

/// A project's files are copied for every run, so there may be only so many.
const MOST_FILES: usize = 30_000;
/// So many links are followed to find a project's program.
const MOST_LINKS: usize = 40;
/// So much of each product is searched for a sign of the sanitizers.
const SEARCHED_BYTES: u64 = 64 << 20;

/// How many lines of a failed build's output are shown from its start, and from its end.
const FIRST_LINES: usize = 15;
const LAST_LINES: usize = 30;

/// Runs its arguments, and shows their standard output only if they fail. Without `TERM`, a
/// makefile's `clear` or `tput` would fail.
const BUILD: &str = r#"TERM=${TERM-xterm} "$@" >.ojudge-log || { code=$?; tail -n 20 .ojudge-log; exit $code; }
rm -rf .ojudge-log .ojudge-cargo .cache"#;

/// The variable that makes `make` ignore timestamps, so that no old product passes for a new one.
pub fn always_make() -> (OsString, OsString) {
    ("MAKEFLAGS".into(), "-B".into())
}

/// A project's build command, inside a script that prepares the folder and tidies it afterwards.
pub fn wrap(mut command: Vec<OsString>, toolset: &Toolset) -> Vec<OsString> {
    if let Some(surroundings) = &toolset.surroundings {
        command = surroundings.around(command);
    }
    let set_up_cargo = if toolset.needs_crates { crates::SET_UP } else { "" };
    let script = format!("{set_up_cargo}{BUILD}");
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

/// Tells a fault of the project's from something that this machine lacks.
pub fn explain(failed: FailedCompile, execution: &Execution) -> NotBuilt {
    if failed.verdict != Verdict::CompileError {
        return failed.into();
    }
    let output = execution.stderr.text();
    let said = start_and_end(&output);
    if let Some(lack) = missing_tool(execution) {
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

/// Stores the files of a project that has no build.
pub fn keep_sources(staged: &Staged, draft: &Draft) -> Result<Vec<ProjectEntry>, NotBuilt> {
    let mut entries = Vec::new();
    for file in staged.for_compiler().filter(|file| file.form != Form::BuildOnly) {
        let mut form = file.form.clone();
        if form.has_content() {
            draft.add(&Path::new(PROJECT_FILES).join(&file.name), &mut file.content.as_slice())?;
            form = Form::File;
        }
        entries.push(ProjectEntry { name: file.name.clone(), form });
    }
    Ok(entries)
}

/// Stores all that the build left: files, empty folders and links.
pub fn keep_all(
    recipe: &Recipe,
    work_dir: &mut WorkDir,
    draft: &Draft,
) -> Result<Vec<ProjectEntry>, NotBuilt> {
    let listed = work_dir.entries().map_err(unreadable)?;
    if listed.len() > MOST_FILES {
        return Err(NotBuilt::judge(BuildFailure::TooManyProducts { most: MOST_FILES }));
    }
    let inputs: HashMap<_, _> =
        recipe.staged.for_compiler().map(|file| (file.name.as_path(), &file.form)).collect();
    let mut left = Vec::new();
    for Listed { path, kind, .. } in listed {
        let form = match kind {
            ListedKind::File => Form::File,
            ListedKind::Folder => Form::Folder,
            ListedKind::Link { target } => Form::Link(target.into()),
        };
        let entry = SourceFile { form, ..SourceFile::new(path, "") };
        if entry.form != Form::File
            || store(&entry.name, inputs.get(&*entry.name).copied(), work_dir, draft)?
        {
            left.push(entry);
        }
    }
    keep_only_empty_folders(&mut left, &[]);
    // The sources come first, so that when they are copied no product is older than its sources.
    left.sort_by_cached_key(|entry| {
        inputs.get(&*entry.name).is_none_or(|form| **form == Form::Emptied)
    });
    if recipe.language.is_sanitized {
        let names: Vec<_> = left.iter().map(|entry| entry.name.clone()).collect();
        require_sanitizer(&names, work_dir)?;
    }
    Ok(left.into_iter().map(|SourceFile { name, form, .. }| ProjectEntry { name, form }).collect())
}

/// Stores one file, unless it was there only for the build. `given_as` is the form in which the
/// build got it. Tells whether it was stored.
fn store(
    name: &Path,
    given_as: Option<&Form>,
    work_dir: &mut WorkDir,
    draft: &Draft,
) -> Result<bool, NotBuilt> {
    let Some(mut file) = work_dir.take(name).map_err(unreadable)? else { return Ok(false) };
    let is_for_build = match given_as {
        Some(Form::BuildOnly) => true,
        Some(Form::Emptied) => file.metadata().map_err(unreadable)?.len() == 0,
        _ => false,
    };
    if !is_for_build {
        draft.add(&Path::new(PROJECT_FILES).join(name), &mut file)?;
    }
    Ok(!is_for_build)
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

/// The file of the project's that `run` starts. `None` if it starts an installed program.
fn program_of(language: &Language) -> Option<&Path> {
    // A first word without a slash is a program on `PATH`.
    let program = language.commands.run.first().filter(|word| word.contains('/'))?;
    Some(Path::new(program.trim_start_matches("./"))).filter(|program| program.is_relative())
}

/// Where `name` leads among a project's entries, each of which has the form that `form_of` gives.
fn follow_links<'a>(name: &Path, form_of: impl Fn(&Path) -> Option<&'a Form>) -> PathBuf {
    let mut name = simplified(name);
    for _ in 0..MOST_LINKS {
        let link = name.ancestors().find_map(|part| match form_of(part) {
            Some(Form::Link(target)) => Some((part, target)),
            _ => None,
        });
        let Some((link, target)) = link else { break };
        let rest = name.strip_prefix(link).unwrap_or(&name);
        name = simplified(&link.with_file_name(target).join(rest));
    }
    name
}

/// Fails if `run` starts a file of the project's that is not among the `entries` in `draft`.
pub fn require_program(
    recipe: &Recipe,
    entries: &[ProjectEntry],
    draft: &Draft,
) -> Result<(), NotBuilt> {
    let Some(program) = program_of(&recipe.language) else { return Ok(()) };
    let target = follow_links(program, |name| {
        entries.iter().find(|entry| entry.name == name).map(|entry| &entry.form)
    });
    let stored = draft.folder().join(PROJECT_FILES);
    let has_content =
        |name: &Path| read_start(&stored.join(name), 1).is_ok_and(|start| !start.is_empty());
    // A link may lead to an installed program.
    if !stays_below(&target) || has_content(&target) {
        return Ok(());
    }
    let file = display_path(program);
    let cause = if recipe.language.commands.build.is_empty() {
        BuildFailure::ProgramNotHandedIn { file }
    } else {
        BuildFailure::ProgramNotMade { file }
    };

    let is_made_program = |name: &&Path| {
        let is_given = recipe.staged.for_compiler().any(|file| file.name == *name);
        let start = read_start(&stored.join(name), 4).unwrap_or_default();
        let is_library =
            name.extension().is_some_and(|end| end == "o" || end == "so" || end == "class");
        name.as_os_str().eq_ignore_ascii_case(program)
            || (!is_given && is_native(&start) && !is_library)
    };
    let names = entries.iter().map(|entry| entry.name.as_path());
    let programs: Vec<_> = names.filter(is_made_program).collect();
    let failure = NotBuilt::new(Verdict::CompileError, cause);
    Err(misnamed::explain_missing_program(failure, program, &programs))
}

/// Fails if the program that `run` starts is a script in a language that the problem does not allow.
pub fn require_allowed_language(built: &Artifact) -> Result<(), NotBuilt> {
    let Some(toolset) = built.language.project.as_ref() else { return Ok(()) };
    let Some(program) = program_of(&built.language) else { return Ok(()) };
    let entry_called = |name: &Path| built.data.iter().find(|entry| entry.name == name);
    let target = follow_links(program, |name| entry_called(name).map(|entry| &entry.form));
    let Some(file) = entry_called(&target) else { return Ok(()) };
    let start = read_start(&file.path, SHEBANG_BYTES).unwrap_or_default();
    match shebang(&decode(&start)) {
        Some(words) if !toolset.allows_script_for(&words[0]) => {
            let allowed = toolset.allowed.iter().map(|language| language.name.clone()).collect();
            let kind = ProgramKind::Script;
            let cause = UnclearCause::ForbiddenLanguage { file: program.to_owned(), kind, allowed };
            Err(NotBuilt::new(Verdict::Unclear, BuildFailure::Unclear(cause)))
        }
        _ => Ok(()),
    }
}

/// The files that a suite's tests are laid over: all that a project's build left, or else all that
/// was handed in. Those that only go along are [`Need::Included`].
pub fn files_under_tests(source: &Source, built: &Artifact) -> Vec<SourceFile> {
    if !source.language.runs_in_copy() {
        let Some(whole) = &source.for_suites else { return Vec::new() };
        let all = whole.files.iter().chain(&whole.data);
        return all.filter(|file| file.form != Form::BuildOnly).cloned().collect();
    }
    let inputs: HashMap<_, _> =
        source.files.iter().chain(&source.data).map(|file| (&file.name, file)).collect();
    let mut files = built.data.clone();
    for file in &mut files {
        if let Some(input) = inputs.get(&file.name) {
            file.is_supplied = input.is_supplied;
            file.need = input.need;
        }
        if file.form != Form::File || (file.is_passive() && !file.is_supplied) {
            file.need = Need::Included;
        }
    }
    files
}

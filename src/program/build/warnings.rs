//! Gathers a compiler's warnings for a program's author, and changes neither what compiles nor the code.
//!
//! A build is first tried with its language's `warning_flags`. GCC misses many unset variables unless
//! it optimises in a certain way, and a project's build has flags of its own. So where the build
//! cannot rule one out, the author's sources get a *second look*: a compilation whose product is
//! thrown away.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::compile::{Compiled, Watching, run_compiler};
use super::context::Context;
use super::diagnostics::{self, Diagnostic};
use super::failure::NotBuilt;
use super::flow;
use super::recipe::Recipe;
use super::stage::StagedFile;
use crate::program::language::Language;
use crate::program::language::template::file_argument;
use crate::support::command::quote;
use crate::support::files::name_of;
use crate::support::signs::Sign;
use crate::support::text::short_message;

/// Constant propagation takes an unset variable to hold the one constant that it is ever given,
/// which leaves nothing to warn of.
const SECOND_LOOK_FLAGS: [&str; 3] = ["-O1", "-fno-tree-ccp", "-Wno-error"];
const SECOND_LOOK_OUTPUT: &str = ".second-look.s";
/// Runs each argument as a command line, and shows the messages of those that succeed. Linux limits
/// one argument to 128 KiB, so the lines are no part of the script.
const SECOND_LOOK: &str =
    r#"for line do if eval "$line" 2>.second-look; then cat .second-look >&2; fi; done"#;

/// So many of a program's sources get a second look.
const MOST_SOURCES: usize = 50;

/// The recipe with its language's warning flags. `None` if it has none, or no place for them.
pub fn with_warning_flags(recipe: &Recipe) -> Option<Recipe> {
    let building = &recipe.language.building;
    if building.warning_flags.is_empty() || !recipe.language.builds_with_flags() {
        return None;
    }
    let mut warning = recipe.clone();
    let language = Arc::make_mut(&mut warning.language);
    for flag in building.warning_flags.iter() {
        language.add_flag(flag.clone());
    }
    if building.gcc_options && !is_clang(recipe) {
        language.add_flag(flow::DUMP_FLAG.to_owned());
    }
    Some(warning)
}

/// Clang, which macOS calls `gcc`, lacks GCC's options for single passes. Its warnings do not
/// depend on optimisation.
fn is_clang(recipe: &Recipe) -> bool {
    Sign::ClangVersion.is_in(&recipe.tools.version())
}

/// The warnings to show for a recipe that has been `built`.
pub fn gather(
    context: &Context,
    recipe: &Recipe,
    built: &mut Compiled,
) -> Result<String, NotBuilt> {
    let files = &recipe.staged.files;
    let mut shown = diagnostics::split(&built.messages);
    // A warning quotes its line, and the teacher's code is not the student's to read or to mend.
    shown.retain(|one| !files.iter().any(|file| file.is_supplied && one.is_in(&file.name)));

    for diagnostic in diagnostics::split(&second_look(context, recipe, built)?) {
        let is_own = files.iter().any(|file| !file.is_supplied && diagnostic.is_in(&file.name));
        if is_own && shown.iter().all(|earlier| !earlier.repeats(&diagnostic)) {
            shown.push(diagnostic);
        }
    }
    // A long list is cut short, and these explain most.
    shown.sort_by_key(|diagnostic| !Sign::UnsetVariable.is_in(diagnostic.text()));

    let text: String = shown.iter().map(Diagnostic::text).collect();
    // A syntax check may print just "Syntax OK".
    if !Sign::CompilerWarning.is_in(&text) {
        return Ok(String::new());
    }
    Ok(short_message(text.trim_end().as_bytes()))
}

/// What the compiler says of the sources that compile by themselves. Empty if the build told all.
fn second_look(
    context: &Context,
    recipe: &Recipe,
    built: &mut Compiled,
) -> Result<String, NotBuilt> {
    let own_files = recipe.staged.files.iter().filter(|file| !file.is_supplied);
    let commands = own_files.filter_map(|file| second_look_command(recipe, file));
    let lines: Vec<OsString> = commands
        .take(MOST_SOURCES)
        .map(|command| quote(command.iter().map(|word| word.to_string_lossy())).into())
        .collect();
    if lines.is_empty() || build_tells_all(recipe, built).unwrap_or(false) {
        return Ok(String::new());
    }
    let command = ["sh", "-c", SECOND_LOOK, "sh"].into_iter().map(Into::into).chain(lines);
    match run_compiler(context, recipe, command.collect(), None, Watching::Never) {
        Ok(compiled) => Ok(compiled.messages),
        // The build must not be cached without its warnings.
        Err(failure) if context.sandbox.is_cancelled() => Err(failure),
        // The build itself has succeeded, and warnings decide no grade.
        Err(_) => Ok(String::new()),
    }
}

/// `None` if the file is no source that can be looked at.
fn second_look_command(recipe: &Recipe, file: &StagedFile) -> Option<Vec<OsString>> {
    let source = ["-S".to_owned(), file_argument(&file.name)];
    let mut command;
    let language: &Language;
    if let Some(toolset) = &recipe.language.project {
        language = toolset.languages.iter().find(|used| used.is_source(&file.name))?;
        let words = [language.tool()?.to_owned()].into_iter().chain(source);
        command = words.chain(["-o".into(), SECOND_LOOK_OUTPUT.into()]).map(Into::into).collect();
        add_header_folders(&mut command, recipe, language);
    } else {
        language = &recipe.language;
        if !file.is_compiled() || is_clang(recipe) {
            return None;
        }
        command = recipe.compiler_command(&language.build_with(&source, SECOND_LOOK_OUTPUT)?);
    }
    let warning_flags = &language.building.warning_flags;
    if !language.building.gcc_options || warning_flags.is_empty() {
        return None;
    }
    command.extend(warning_flags.iter().map(Into::into));
    command.extend(SECOND_LOOK_FLAGS.map(Into::into));
    Some(command)
}

/// A project's makefile may have told the compiler of any folder that holds a header.
fn add_header_folders(command: &mut Vec<OsString>, recipe: &Recipe, language: &Language) {
    let headers = recipe.staged.files.iter().filter(|file| language.is_companion(&file.name));
    let folders: BTreeSet<_> = headers.filter_map(|header| header.name.parent()).collect();
    for folder in folders {
        command.extend(["-idirafter".into(), Path::new(".").join(folder).into()]);
    }
}

/// Whether the build had the warning flags, and left no unset variable for a second look to find.
fn build_tells_all(recipe: &Recipe, built: &mut Compiled) -> Result<bool, NotBuilt> {
    if recipe.language.project.is_some() {
        return Ok(false);
    }
    let mut dumps = built.work_dir.files().map_err(NotBuilt::sandbox_failed)?;
    dumps.retain(|name| flow::is_dump(name));
    let own_files = recipe.staged.files.iter().filter(|file| !file.is_supplied);
    let own_names: Vec<_> = own_files.map(|file| name_of(&file.name)).collect();
    for name in &dumps {
        let dump = built.text(name)?.unwrap_or_default();
        for function in flow::functions(&dump) {
            // A build that optimises has followed the fields of structs itself.
            let is_suspect = function.may_use_unset_variable()
                || (!recipe.language.optimises() && function.has_local_struct());
            if is_suspect && own_names.iter().any(|own| function.is_in(own)) {
                return Ok(false);
            }
        }
    }
    Ok(!dumps.is_empty())
}

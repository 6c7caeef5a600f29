//! Gathers a compiler's warnings for a program's author, and changes neither what compiles nor the code.
//!
//! A build is first tried with its language's `warning_flags`. GCC finds an unset variable only
//! while it optimises, and a project's build has flags of its own. So where the build itself cannot
//! tell, the author's sources get a *second look*: a compilation whose product is thrown away.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::compile::run_compiler;
use super::context::Context;
use super::diagnostics::{self, Diagnostic};
use super::failure::NotBuilt;
use super::recipe::Recipe;
use super::stage::StagedFile;
use crate::program::language::Language;
use crate::program::language::template::file_argument;
use crate::support::command::quote;
use crate::support::signs::Sign;
use crate::support::text::short_message;

/// Constant propagation takes an unset variable to hold the one constant that it is ever given,
/// which leaves nothing to warn of.
const SECOND_LOOK_FLAGS: [&str; 3] = ["-O1", "-fno-tree-ccp", "-Wno-error"];
const SECOND_LOOK_OUTPUT: &str = ".second-look.s";

/// So many of a program's sources get a second look.
const MOST_SOURCES: usize = 50;

/// Captures the name in a statement such as `found = 1;`.
static SET_TO_CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)(?:[;:{})\n]|else)\s*(\w+)\s*=\s*(?:-?[\d.]+|'.'|true|false|[A-Z_]+)\s*;";
    Regex::new(pattern).expect("a fixed pattern")
});

/// Captures the list in a declaration such as `int a, b = 0;`.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\b(?:(?:int|char|bool|long|short|unsigned|float|double)\s+)+([^;(){}]*)";
    Regex::new(pattern).expect("a fixed pattern")
});

/// The recipe with its language's warning flags. `None` if that would be the same command.
pub fn with_warning_flags(recipe: &Recipe) -> Option<Recipe> {
    let mut language = Language::clone(&recipe.language);
    for flag in recipe.language.building.warning_flags.iter() {
        language.add_flag(flag.clone());
    }
    if !language.builds_with_flags()
        || language.commands.flags.0 == recipe.language.commands.flags.0
    {
        return None;
    }
    let mut warning = recipe.clone();
    warning.language = Arc::new(language);
    Some(warning)
}

/// The warnings to show for a recipe that has been built. `said` is all that its build printed.
pub fn gather(context: &Context, recipe: &Recipe, said: &str) -> Result<String, NotBuilt> {
    let files = &recipe.staged.files;
    let mut shown = diagnostics::split(said);
    // A warning quotes its line, and the teacher's code is not the student's to read or to mend.
    shown.retain(|one| !files.iter().any(|file| file.is_supplied && one.is_in(&file.name)));

    for diagnostic in diagnostics::split(&second_look(context, recipe)?) {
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

/// What the compiler says of the sources that need a second look, and that compile by themselves.
fn second_look(context: &Context, recipe: &Recipe) -> Result<String, NotBuilt> {
    let own_files = recipe.staged.files.iter().filter(|file| !file.is_supplied);
    let commands = own_files.filter_map(|file| second_look_command(recipe, file));
    let mut script = String::new();
    for command in commands.take(MOST_SOURCES) {
        let line = quote(command.iter().map(|word| word.to_string_lossy()));
        script += &format!("if {line} 2>.second-look; then cat .second-look >&2; fi\n");
    }
    if script.is_empty() {
        return Ok(String::new());
    }
    match run_compiler(context, recipe, ["sh", "-c", &script].map(Into::into).into(), None) {
        Ok(compiled) => Ok(compiled.messages),
        // The look broke a limit that the build itself kept.
        Err(failure) if failure.is_compile_error() => Ok(String::new()),
        Err(failure) => Err(failure),
    }
}

/// `None` if the file needs no second look.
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
        if !file.is_compiled() || build_tells_all(language, file) {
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

/// Whether a build with the warning flags says all that a second look would.
fn build_tells_all(language: &Language, file: &StagedFile) -> bool {
    let mut words = language.commands.flags.iter().chain(language.commands.build.iter());
    // Then a build that has a warning to give is made without the warning flags.
    let warnings_are_errors =
        words.any(|word| word.starts_with("-Werror") || word == "-pedantic-errors");
    language.builds_with_flags()
        && language.optimises()
        && !warnings_are_errors
        && !may_hide_unset(&file.content)
}

/// Whether some variable is declared without a value, and later set to a constant. This only saves
/// the second look where constant propagation has nothing to hide.
fn may_hide_unset(source: &[u8]) -> bool {
    let mut declared = BTreeSet::new();
    for declaration in DECLARATION.captures_iter(source) {
        let (_, [list]) = declaration.extract();
        declared.extend(list.split(|&byte| byte == b',').map(<[u8]>::trim_ascii));
    }
    SET_TO_CONSTANT.captures_iter(source).any(|statement| declared.contains(&statement[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_variable_that_starts_without_a_value_can_be_hidden() {
        assert!(may_hide_unset(b"int n, bad, s = 0; if (n < 0) bad = 1;"));
        assert!(may_hide_unset(b"unsigned int bad;\nif (n) { bad = TRUE; }"));
        assert!(!may_hide_unset(b"int n, bad = 0; if (n < 0) bad = 1;"));
        assert!(!may_hide_unset(b"int i; for (i = 0; i < 3; i++) {}"));
    }
}

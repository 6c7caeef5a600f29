//! The user's own command, given after `--` or as a solver's `run`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::aliases::Aliases;
use super::artifact::Artifact;
use super::context::Context;
use super::failure::NotBuilt;
use crate::model::{BuildFailure, BuildInfo};
use crate::program::language::{Language, Languages};
use crate::program::submission::Role;
use crate::sandbox::View;
use crate::support::command::OsCommand;
use crate::support::text::{display_path, shell_words};

/// Makes a command, whose paths are relative to `folder`, ready to run.
pub fn prepare(
    context: &Context,
    languages: &Languages,
    words: &[OsString],
    folder: &Path,
    role: Role,
) -> Result<Artifact, NotBuilt> {
    let name = words.first().map_or(Path::new(""), Path::new);
    let program = which::which_in(name, std::env::var_os("PATH"), folder)
        .map_err(|_| NotBuilt::judge(BuildFailure::NoSuchCommand { name: display_path(name) }))?;
    let is_confined = context.access.confines_commands;
    let runs_in_scratch_folder = is_confined || role == Role::Submission { named_files: true };
    let mut resolved = words.to_vec();
    let mut named = Vec::new();
    if runs_in_scratch_folder {
        named = make_paths_absolute(&mut resolved[1..], folder);
    }
    let Surroundings { program, env, view } = if is_confined {
        let interpreted = languages.of_interpreter(name).map(Arc::as_ref);
        confine(context, &program, interpreted, named)?
    } else {
        let env = context.access.inherited_environment(&[], &BTreeMap::new());
        Surroundings { program: program.into(), env, view: None }
    };
    resolved[0] = program;

    let language = command_language(languages);
    Ok(Artifact {
        info: BuildInfo {
            language: language.name.clone(),
            command: shell_words(words.iter().map(|word| word.to_string_lossy())),
            ..BuildInfo::default()
        },
        language: Arc::new(language),
        sources: Vec::new(),
        project_files: Vec::new(),
        view,
        cwd: if runs_in_scratch_folder { None } else { Some(folder.to_owned()) },
        command: OsCommand::from_words(resolved),
        typed: Some(OsCommand::from_words(words.to_vec())),
        env,
        folder: None,
        data: Vec::new(),
        aliases: Aliases::default(),
        warm: None,
    })
}

/// The parts of a command's start that depend on whether it is confined.
struct Surroundings {
    program: OsString,
    env: Vec<(OsString, OsString)>,
    view: Option<View>,
}

/// What a command runs is not known, so any language's sign of exhausted memory counts.
fn command_language(languages: &Languages) -> Language {
    let signs = languages.iter().filter_map(|language| language.running.out_of_memory.as_ref());
    let mut language = Language::unlisted("command", Vec::new());
    language.running.out_of_memory = Some(signs.collect());
    language
}

/// Replaces each argument that names something in `folder` by its absolute path, and gives those.
fn make_paths_absolute(arguments: &mut [OsString], folder: &Path) -> Vec<PathBuf> {
    let mut named = Vec::new();
    for argument in arguments {
        if !argument.is_empty()
            && let Ok(path) = std::path::absolute(folder.join(&argument))
            && path.exists()
        {
            *argument = path.clone().into();
            named.push(path);
        }
    }
    named
}

/// Lets the command read only its `program`'s installation and the paths that it has `named`.
/// `interpreted` is the language of which the program is the interpreter, if any.
fn confine(
    context: &Context,
    program: &Path,
    interpreted: Option<&Language>,
    mut named: Vec<PathBuf>,
) -> Result<Surroundings, NotBuilt> {
    let program = program.to_string_lossy().into_owned();
    let run = vec![program.clone()];
    let language = match interpreted {
        Some(language) => language.with_interpreter(run),
        None => Language::unlisted("command", run),
    };
    let toolchain = context.toolchains.find(&language, &program)?;
    let env = context.access.clean_environment(&[&toolchain], &language.commands.env);
    // A folder that is named may hold answers, which stay hidden; a file is the user's choice.
    named.retain(|path| path.is_file() || !context.access.hides(path));
    let view = context.access.view(toolchain.readable.iter().cloned().chain(named));
    Ok(Surroundings { program: toolchain.program.clone().into(), env, view: Some(view) })
}

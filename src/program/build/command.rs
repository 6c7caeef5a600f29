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
    let language = command_language(languages);
    let mut artifact = Artifact {
        info: BuildInfo {
            language: language.name.clone(),
            command: shell_words(words.iter().map(|word| word.to_string_lossy())),
            ..BuildInfo::default()
        },
        language: Arc::new(language),
        sources: Vec::new(),
        project_files: Vec::new(),
        view: None,
        cwd: Some(folder.to_owned()),
        command: words.to_vec(),
        typed: words.to_vec(),
        env: context.access.inherited_environment(&[], &BTreeMap::new()),
        folder: None,
        data: Vec::new(),
        aliases: Aliases::default(),
    };
    artifact.command[0] = program.clone().into();

    let is_confined = context.access.confines_commands;
    let runs_in_scratch_folder = is_confined || role == Role::Submission { named_files: true };
    if runs_in_scratch_folder {
        artifact.cwd = None;
        let named = make_paths_absolute(&mut artifact.command[1..], folder);
        if is_confined {
            let interpreted = languages.of_interpreter(name).map(Arc::as_ref);
            confine(context, &mut artifact, &program, interpreted, named)?;
        }
    }
    Ok(artifact)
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
    artifact: &mut Artifact,
    program: &Path,
    interpreted: Option<&Language>,
    mut named: Vec<PathBuf>,
) -> Result<(), NotBuilt> {
    let program = program.to_string_lossy().into_owned();
    let run = vec![program.clone()];
    let language = match interpreted {
        Some(language) => language.with_interpreter(run),
        None => Language::unlisted("command", run),
    };
    let toolchain = context.toolchains.find(&language, &program)?;
    artifact.command[0] = toolchain.program.clone().into();
    artifact.env = context.access.clean_environment(&[&toolchain], &language.commands.env);
    // A folder that is named may hold answers, which stay hidden; a file is the user's choice.
    named.retain(|path| path.is_file() || !context.access.hides(path));
    artifact.view = Some(context.access.view(toolchain.readable.iter().cloned().chain(named)));
    Ok(())
}

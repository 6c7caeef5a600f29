//! The user's own command, given after `--` or as a solver's `run`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Artifact, Builder, NotBuilt, Role};
use crate::model::BuildInfo;
use crate::program::language::Language;
use crate::support::text::{display_path, shell_words};

impl Builder {
    /// Its paths are relative to `folder`.
    pub(super) fn command(
        &self,
        words: &[OsString],
        folder: &Path,
        role: Role,
    ) -> Result<Artifact, NotBuilt> {
        let name = Path::new(words.first().map_or("".as_ref(), OsString::as_os_str));
        let program = which::which_in(name, std::env::var_os("PATH"), folder)
            .map_err(|_| NotBuilt::judge(format!("{}: no such command", display_path(name))))?;
        let listed = self.languages.of_interpreter(name);
        // What the command runs is not known, so any language's sign of exhausted memory counts.
        let signs =
            self.languages.iter().filter_map(|language| language.running.out_of_memory.as_ref());
        let mut language = Language::unlisted("command", Vec::new());
        language.running.out_of_memory = Some(signs.collect());
        let mut artifact = Artifact {
            project_files: Vec::new(),
            sources: Vec::new(),
            info: BuildInfo {
                language: language.name.clone(),
                command: shell_words(words.iter().map(|word| word.to_string_lossy())),
                ..BuildInfo::default()
            },
            language: Arc::new(language),
            view: None,
            cwd: Some(folder.to_owned()),
            command: words.to_vec(),
            env: self.access.environment(true, &[], &Default::default()),
            typed: words.to_vec(),
            folder: None,
            data: Vec::new(),
            aliases: Vec::new(),
        };
        artifact.command[0] = program.clone().into();
        let confined = self.access.confines_commands;
        if !confined && role != (Role::Submission { named_files: true }) {
            return Ok(artifact);
        }

        artifact.cwd = None;
        let mut named: Vec<PathBuf> = Vec::new();
        for word in &mut artifact.command[1..] {
            if let Ok(path) = std::path::absolute(folder.join(&word))
                && !word.is_empty()
                && path.exists()
            {
                *word = path.clone().into();
                named.push(path);
            }
        }
        if confined {
            let run = vec![program.to_string_lossy().into_owned()];
            let asked = match listed {
                Some(listed) => listed.with_interpreter(run),
                None => Language::unlisted("command", run),
            };
            let toolchain = self.toolchains.find(&asked, &program.to_string_lossy())?;
            artifact.command[0] = toolchain.program.clone().into();
            artifact.env = self.access.environment(false, &[&toolchain], &asked.commands.env);
            // A folder that is named may hold answers, which stay hidden; a file is the user's choice.
            named.retain(|path| path.is_file() || !self.access.hides(path));
            artifact.view = Some(self.access.view(toolchain.readable.iter().cloned().chain(named)));
        }
        Ok(artifact)
    }
}

//! Tells whether two machines have the same program.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{Program, Start};
use crate::program::language::{Commands, Languages};
use crate::support::command::Command;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Result};

impl Program {
    /// Covers its files and flags, but not where they lie, nor the machine's toolchain.
    pub fn content_digest(&self, languages: &Languages) -> Result<Digest> {
        let mut hasher = Hasher::new();
        match self {
            Self::Source(source) => {
                for source in [source].into_iter().chain(source.other_builds()) {
                    let Commands { build, run, flags, .. } = &source.language.commands;
                    let time_factor = source.language.running.time_factor;
                    hasher.json(&(&build.0, &run.0, &flags.0, time_factor.0));
                    for file in source.files.iter().chain(&source.data) {
                        hasher.path(&file.name).digest(Digest::of_file(&file.path).at(&file.path)?);
                    }
                }
            }
            Self::Command(words) => {
                for word in words.iter().map(Path::new) {
                    match code_at(word, languages) {
                        Some(code) => hasher.digest(code),
                        None => hasher.path(word),
                    };
                }
            }
            Self::Solver(solver) => {
                let words = match &solver.start {
                    Ok(Start::Command(words)) => words.clone(),
                    Ok(Start::Source(source)) => source.language.commands.flags.to_vec(),
                    _ => Vec::new(),
                };
                let words = words.into_iter().chain(solver.build.iter().flat_map(Command::lower));
                let root = solver.root.to_string_lossy();
                hasher.json(&Vec::from_iter(words.map(|word| word.replace(&*root, ""))));
                hasher.json(&Digest::of_file(&solver.file).ok());
            }
            Self::Unclear(_) | Self::Missing(_) => {}
        }
        Ok(hasher.finish())
    }
}

/// Any other file that a command names may be one that it writes.
fn code_at(path: &Path, languages: &Languages) -> Option<Digest> {
    let found = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let is_code = found.permissions().mode() & 0o111 != 0
        || languages.of_file(path).is_some()
        || path.extension().is_some_and(|extension| extension == "jar" || extension == "sh");
    is_code.then(|| Digest::of_file(path).ok()).flatten()
}

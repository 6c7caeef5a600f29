//! Tells whether two machines have the same program.

use std::fs;
use std::path::Path;

use super::executable::has_execute_permission;
use super::{Program, Solver, Source, Start};
use crate::program::language::{Commands, Languages};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Result};

impl Program {
    /// Covers its files and flags, but not where they lie, nor the machine's toolchain.
    pub fn content_digest(&self, languages: &Languages) -> Result<Digest> {
        let mut hasher = Hasher::new();
        match self {
            Self::Source(source) => {
                hash_source(&mut hasher, source)?;
                for other in source.other_builds() {
                    hash_source(&mut hasher, other)?;
                }
            }
            Self::Command(words) => {
                for word in words.iter().map(Path::new) {
                    match digest_of_code(word, languages) {
                        Some(digest) => hasher.digest(digest),
                        None => hasher.path(word),
                    };
                }
            }
            Self::Solver(solver) => hash_solver(&mut hasher, solver),
            Self::Unclear(_) | Self::Missing(_) => {}
        }
        Ok(hasher.finish())
    }
}

fn hash_source(hasher: &mut Hasher, source: &Source) -> Result<()> {
    let Commands { build, run, flags, .. } = &source.language.commands;
    let time_factor = source.language.running.time_factor;
    hasher.json(&(&build.0, &run.0, &flags.0, time_factor.0));
    for file in &source.language.running.driver_files {
        hasher.text(&file.text);
    }
    for file in source.files.iter().chain(&source.data).chain(&source.left_out.data) {
        hasher.path(&file.name);
        if file.form.has_content() {
            hasher.digest(Digest::of_file(&file.path).at(&file.path)?);
        }
    }
    Ok(())
}

fn hash_solver(hasher: &mut Hasher, solver: &Solver) {
    let mut words = match &solver.start {
        Ok(Start::Command(words)) => words.clone(),
        Ok(Start::Source(source)) => source.language.commands.flags.to_vec(),
        Ok(Start::Copy(_)) | Err(_) => Vec::new(),
    };
    if let Some(build) = &solver.build {
        words.extend(build.lower());
    }
    let root = solver.root.to_string_lossy();
    let without_root: Vec<_> = words.iter().map(|word| word.replace(&*root, "")).collect();
    hasher.json(&without_root);
    hasher.json(&Digest::of_file(&solver.file).ok());
}

/// `None` unless `path` is a program or a source. Any other file that a command names may be one
/// that it writes.
fn digest_of_code(path: &Path, languages: &Languages) -> Option<Digest> {
    let metadata = fs::metadata(path).ok()?;
    let is_code = has_execute_permission(&metadata)
        || languages.of_file(path).is_some()
        || path.extension().is_some_and(|extension| extension == "jar" || extension == "sh");
    if !metadata.is_file() || !is_code {
        return None;
    }
    Digest::of_file(path).ok()
}

//! Finds a framework on this machine.

use std::path::PathBuf;

use super::Framework;
use crate::program::language::toolchain::Toolchains;
use crate::program::language::{Language, Languages};
use crate::support::error::{Error, Result};
use crate::support::text::display_path;

/// A framework as it was found. One that names no known language has no tool and no version.
#[derive(Default)]
pub struct Installed {
    /// The interpreter or compiler that has the framework.
    pub tool: PathBuf,
    pub version: String,
}

/// Tries each of the framework's tools. If none has it, the error is that of the first.
pub fn first_installed(
    framework: &Framework,
    languages: &Languages,
    toolchains: &Toolchains,
) -> Result<Installed> {
    if let Some(absent) = framework.libraries.iter().find(|path| !path.exists()) {
        return Err(missing(framework, &format!("needs {}", display_path(absent))));
    }
    let mut first_error = None;
    for language in framework.languages(languages) {
        match installed_for(framework, &language, toolchains) {
            Ok(installed) => return Ok(installed),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    match first_error {
        Some(error) => Err(error),
        None => Ok(Installed::default()),
    }
}

fn installed_for(
    framework: &Framework,
    language: &Language,
    toolchains: &Toolchains,
) -> Result<Installed> {
    let tool = toolchains.find(language, language.tool().unwrap_or("sh"))?;
    let version = if framework.version.is_empty() {
        // A jar's real name, behind its link, holds its version.
        let library = framework.libraries.first().and_then(|path| path.canonicalize().ok());
        library.map(|path| display_path(&path)).unwrap_or_default()
    } else {
        let answer = toolchains.answer(&tool, &framework.version);
        answer.map_err(|_| missing(framework, "is not installed"))?
    };
    Ok(Installed { tool: tool.program.clone(), version })
}

fn missing(framework: &Framework, cause: &str) -> Error {
    Error::judge(format!("{} {cause}: {}", framework.name, framework.install))
}

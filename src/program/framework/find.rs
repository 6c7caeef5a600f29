//! Finds a framework on this machine.

use std::path::PathBuf;
use std::sync::Arc;

use super::Framework;
use crate::program::language::toolchain::Toolchains;
use crate::program::language::{Language, Languages};
use crate::support::error::{Error, Result};
use crate::support::text::display_path;

impl Framework {
    /// Its language, once for each of its `tools`.
    pub fn languages(&self, languages: &Languages) -> Vec<Arc<Language>> {
        let Some(own) = languages.iter().find(|it| it.id == self.language) else {
            return Vec::new();
        };
        let with = |tool: &String| match own.tool() == Some(tool) || !own.interpreted {
            true => own.clone(),
            false => Arc::new(own.run_by(tool)),
        };
        if self.tools.is_empty() {
            vec![own.clone()]
        } else {
            self.tools.iter().map(with).collect::<Vec<_>>()
        }
    }

    /// The first of its tools that has it, and its version. The error says what to install.
    pub fn find(
        &self,
        languages: &Languages,
        toolchains: &Toolchains,
    ) -> Result<(PathBuf, String)> {
        let missing = |cause: String| Error::judge(format!("{cause}: {}", self.install));
        if let Some(absent) = self.libraries.iter().find(|path| !path.exists()) {
            return Err(missing(format!("{} needs {}", self.name, display_path(absent))));
        }
        let mut first_error = None;
        for language in self.languages(languages) {
            let found = toolchains.find(&language, language.tool().unwrap_or("sh"));
            let found = found.and_then(|tool| {
                let version = match self.libraries.first().and_then(|it| it.canonicalize().ok()) {
                    _ if !self.version.is_empty() => (toolchains.answer(&tool, &self.version))
                        .map_err(|_| missing(format!("{} is not installed", self.name)))?,
                    library => library.map(|it| display_path(&it)).unwrap_or_default(),
                };
                Ok((tool.program.clone(), version))
            });
            match found {
                Ok(found) => return Ok(found),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(Default::default()), Err)
    }
}

//! Compiles one of a submission's files without any tests, so that the errors are all its own.

use std::path::Path;
use std::sync::Arc;

use crate::program::language::template::file_argument;
use crate::program::language::{Language, Toolset};
use crate::program::submission::{Source, SourceFile};
use crate::support::command::fill_words;
use crate::support::settings::values::Words;

/// The project of `files` whose build checks `file`. `None` if the language has no such command.
pub fn source(files: &[SourceFile], file: &Path, language: &Arc<Language>) -> Option<Source> {
    // An interpreted language's build is such a check already.
    let words =
        if language.interpreted { &language.commands.build } else { &language.building.check };
    if words.is_empty() {
        return None;
    }
    let lists = [("flags", &language.commands.flags[..])];
    let command = fill_words(words, &lists, |name| (name == "entry").then(|| file_argument(file)));
    let toolset = Toolset { languages: vec![language.clone()], ..Toolset::default() };
    let mut project = toolset.into_language();
    project.commands.build = Words(command);
    Some(Source::new(Arc::new(project), files.to_vec()))
}

//! Lists a submission's notebooks as scripts.

use std::path::PathBuf;

use super::{Rules, SourceFile};
use crate::model::UnclearCause;
use crate::program::language::Languages;
use crate::program::notebook::{self, Notebook};
use crate::support::text::display_path;

/// `files`, with each notebook under the name of its script. A notebook stays as it is where the
/// student has a script of that name, such as its export. Fails if the only source is a notebook
/// that gives no script.
pub fn as_scripts(
    files: &[SourceFile],
    rules: &Rules,
    languages: &Languages,
) -> Result<Vec<SourceFile>, UnclearCause> {
    let mut listed = files.to_vec();
    let mut fault = None;
    for file in files.iter().filter(|file| notebook::has_notebook_name(&file.name)) {
        let name = notebook::script_name(&file.name);
        let namesake = files.iter().find(|other| other.name == name);
        if file.is_passive() || namesake.is_some_and(|script| !rules.is_starter(script)) {
            continue;
        }
        match Notebook::read(&file.path) {
            Ok(_) => {
                listed.retain(|other| other != file && other.name != name);
                listed.push(SourceFile { name, ..file.clone() });
            }
            Err(cause) => fault = Some(format!("{} {cause}", display_path(&file.name))),
        }
    }
    match fault {
        Some(fault) if listed.iter().all(|file| languages.of_file(&file.name).is_none()) => {
            Err(UnclearCause::BadFile(fault))
        }
        _ => Ok(listed),
    }
}

impl SourceFile {
    /// Whether it is a notebook that is listed as a script.
    pub fn is_notebook(&self) -> bool {
        notebook::is_script_of_notebook(&self.name, &self.path)
    }

    /// The name by which its author knows it.
    pub(super) fn own_name(&self) -> PathBuf {
        if self.is_notebook() { notebook::notebook_name(&self.name) } else { self.name.clone() }
    }
}

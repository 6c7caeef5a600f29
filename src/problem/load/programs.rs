//! Finds a problem's own programs by their names.

use std::path::{Path, PathBuf};

use crate::program::language::Languages;
use crate::program::notebook::script_name;
use crate::program::submission::{files_below, is_scripted};
use crate::support::error::Result;
use crate::support::files::{children, children_where};

const ROLES: [&str; 6] =
    ["solution", "checker", "interactor", "validator", "validators", "generator"];

/// Files with a program's name that are no program.
const DOCUMENT_EXTENSIONS: [&str; 19] = [
    "in", "out", "ans", "a", "txt", "md", "pdf", "tex", "html", "doc", "docx", "log", "bak", "h",
    "hpp", "o", "class", "toml", "json",
];

/// The files and folders that are named after a role.
pub struct Programs(Vec<NamedProgram>);

struct NamedProgram {
    path: PathBuf,
    is_source: bool,
}

/// What a problem takes as a submission, and so as its reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReferenceForm {
    Program,
    /// A folder, which may be in any language.
    Project,
}

impl Programs {
    pub fn in_folder(folder: &Path, languages: &Languages, form: ReferenceForm) -> Result<Self> {
        let found = children_where(folder, |name| {
            !is_document(Path::new(name))
                && ROLES.iter().any(|role| has_stem(Path::new(name), role))
        })?;
        let mut programs = Vec::new();
        for path in found {
            if !path.is_dir() {
                programs.push(NamedProgram { is_source: languages.of_file(&path).is_some(), path });
            } else if is_program_folder(&path, languages, form) {
                programs.push(NamedProgram { is_source: true, path });
            }
        }
        Ok(Self(programs))
    }

    /// `validator.*`, and each program in `validators/`.
    pub fn validators(&self) -> Result<Vec<PathBuf>> {
        let mut found = self.named("validator");
        for folder in self.named("validators").iter().filter(|path| path.is_dir()) {
            found.extend(children(folder)?.into_iter().filter(|path| !is_document(path)));
        }
        Ok(found)
    }

    /// Sources come before executables, which may have been compiled from them.
    pub fn named(&self, role: &str) -> Vec<PathBuf> {
        let named = || self.0.iter().filter(|program| has_stem(&program.path, role));
        let has_source = named().any(|program| program.is_source);
        named()
            .filter(|program| program.is_source == has_source)
            .map(|program| program.path.clone())
            .collect()
    }
}

/// A folder that is named after a role may as well be a group of cases.
fn is_program_folder(folder: &Path, languages: &Languages, form: ReferenceForm) -> bool {
    if folder.ends_with("validators") {
        return true;
    }
    if form == ReferenceForm::Project && has_stem(folder, "solution") {
        return true;
    }
    let Ok(files) = files_below(folder, &[]) else { return false };
    is_scripted(folder)
        || files.iter().any(|file| languages.of_file(&script_name(&file.name)).is_some())
}

fn has_stem(path: &Path, role: &str) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(role))
}

pub fn is_document(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    DOCUMENT_EXTENSIONS.iter().any(|listed| extension.eq_ignore_ascii_case(listed))
}

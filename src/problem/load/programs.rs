//! Finds a problem's own programs by their names.

use std::path::{Path, PathBuf};

use crate::program::language::Languages;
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

/// The files and folders that are named after a role, each with whether it is source.
pub struct Programs(Vec<(PathBuf, bool)>);

impl Programs {
    /// The reference of a problem that `takes_projects` may be in any language.
    pub fn in_folder(folder: &Path, languages: &Languages, takes_projects: bool) -> Result<Self> {
        let found = children_where(folder, |name| {
            !is_document(Path::new(name))
                && ROLES.iter().any(|role| has_stem(Path::new(name), role))
        })?;
        let is_source = |path: &Path| languages.of_file(path).is_some();
        let classify = |path: PathBuf| {
            if !path.is_dir() {
                return Some((path.clone(), is_source(&path)));
            }
            if path.ends_with("validators") || takes_projects && has_stem(&path, "solution") {
                return Some((path, true));
            }
            // A folder of that name may as well be a group of cases.
            let files = files_below(&path, &[]).ok()?;
            (is_scripted(&path) || files.iter().any(|file| is_source(&file.name)))
                .then_some((path, true))
        };
        Ok(Self(found.into_iter().filter_map(classify).collect::<Vec<_>>()))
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
        let named = self.0.iter().filter(|(path, _)| has_stem(path, role));
        let has_source = named.clone().any(|(_, is_source)| *is_source);
        named
            .filter(|(_, is_source)| *is_source == has_source)
            .map(|(path, _)| path.clone())
            .collect::<Vec<_>>()
    }
}

fn has_stem(path: &Path, role: &str) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(role))
}

pub fn is_document(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    DOCUMENT_EXTENSIONS.iter().any(|listed| extension.eq_ignore_ascii_case(listed))
}

//! Finds a project's own folder, inside whatever folders and archives it was handed in.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::names::{is_package_for, is_variant};
use super::{Project, is_build_file};
use crate::model::UnclearCause;
use crate::program::language::Languages;
use crate::program::submission::{Assignment, SourceFile, names_of, only_one, same_name};

/// Folders that are a part of a project, and never a wrapper around it.
const INNER_FOLDERS: [&str; 4] = ["src", "source", "include", "lib"];
/// A report or a note may lie anywhere.
const DOCUMENT_EXTENSIONS: [&str; 5] = ["md", "txt", "pdf", "docx", "html"];
/// In a command, a folder follows these.
const WORDS_BEFORE_FOLDER: [&str; 3] = ["cd", "-C", "-S"];

/// The outermost folder that has a build file, or a file that the problem or its commands name.
/// Without one, it is the folder that holds all the code.
pub fn find(
    files: &[SourceFile],
    project: &Project,
    assignment: Assignment,
    languages: &Languages,
) -> Result<PathBuf, UnclearCause> {
    let landmarks = Landmarks::new(project, assignment);
    let mut candidates = BTreeSet::new();
    for file in files {
        for folder in file.name.ancestors().skip(1) {
            if file.name.strip_prefix(folder).is_ok_and(|name| landmarks.contains(name)) {
                candidates.insert(folder);
            }
        }
    }
    match outermost(&candidates, assignment.id)? {
        Some(root) => Ok(root.to_owned()),
        None => folder_around_code(files, project, assignment, languages),
    }
}

/// The paths that a project is expected to have, relative to its own folder.
struct Landmarks {
    files: Vec<PathBuf>,
    /// The files that tests look for, which a student may have named a little otherwise.
    expected: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Landmarks {
    fn new(project: &Project, assignment: Assignment) -> Self {
        let supplied = assignment.supplied.default.iter().map(|file| &file.name);
        let named_by_problem = project.known_files.iter().chain(supplied);
        let mut files: Vec<_> =
            named_by_problem.filter(|name| !is_document(name)).cloned().collect();
        let mut folders = Vec::new();
        for words in project.calls() {
            // Any word may be a file's name.
            files.extend(words.iter().map(|word| as_relative_path(word)));
            for pair in words.windows(2) {
                if WORDS_BEFORE_FOLDER.contains(&pair[0].as_str()) {
                    folders.push(as_relative_path(&pair[1]));
                }
            }
        }
        Self { files, expected: project.expected_files.clone(), folders }
    }

    fn contains(&self, name: &Path) -> bool {
        let is_at_top = name.iter().count() == 1;
        (is_at_top && is_build_file(name))
            || self.files.iter().any(|file| file == name)
            || self.expected.iter().any(|file| is_variant(name, file) || is_package_for(name, file))
            || self.folders.iter().any(|folder| name.starts_with(folder))
    }
}

fn is_document(name: &Path) -> bool {
    let extension = name.extension().and_then(OsStr::to_str);
    extension.is_some_and(|extension| DOCUMENT_EXTENSIONS.contains(&extension))
}

fn as_relative_path(word: &str) -> PathBuf {
    word.trim_start_matches("./").into()
}

/// The innermost folder that holds all the code, and is itself no part of a project.
fn folder_around_code(
    files: &[SourceFile],
    project: &Project,
    assignment: Assignment,
    languages: &Languages,
) -> Result<PathBuf, UnclearCause> {
    let Some(first_file) = files.first() else {
        return Err(UnclearCause::EmptyProject);
    };
    let code: Vec<_> = files
        .iter()
        .filter(|file| languages.iter().any(|language| language.is_code(&file.name)))
        .collect();
    // A file in no known language counts if the reference has one of its kind.
    let is_like_reference =
        project.known_files.iter().any(|known| known.extension() == first_file.name.extension());
    if code.is_empty() && !is_like_reference {
        return Err(UnclearCause::ProjectWithoutCode { files: names_of(files) });
    }

    let innermost = code.first().copied().unwrap_or(first_file);
    for folder in innermost.name.ancestors().skip(1) {
        let holds_all_code = code.iter().all(|file| file.name.starts_with(folder));
        if holds_all_code && !folder.iter().any(|part| is_inner_folder(part, assignment)) {
            return Ok(folder.to_owned());
        }
    }
    Ok(PathBuf::new())
}

fn is_inner_folder(name: &OsStr, assignment: Assignment) -> bool {
    INNER_FOLDERS.iter().any(|inner| name == *inner)
        || assignment.supplied.default.iter().any(|file| file.name.starts_with(name))
}

/// The one folder that lies in none of the others, or else the one that is named for the problem.
/// `None` if there are no folders.
pub fn outermost<'a>(
    folders: &BTreeSet<&'a Path>,
    problem_id: &str,
) -> Result<Option<&'a Path>, UnclearCause> {
    let outer: Vec<&Path> = folders
        .iter()
        .copied()
        .filter(|folder| !folder.ancestors().skip(1).any(|above| folders.contains(above)))
        .collect();
    if outer.len() <= 1 {
        return Ok(outer.first().copied());
    }
    let named = outer
        .iter()
        .filter(|folder| folder.iter().any(|part| same_name(&part.to_string_lossy(), problem_id)));
    if let Some(&folder) = only_one(named) {
        return Ok(Some(folder));
    }
    let folders = outer.into_iter().map(Path::to_owned).collect();
    Err(UnclearCause::SeveralProjects { folders, problem: problem_id.to_owned() })
}

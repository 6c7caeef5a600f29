//! Finds a project's own folder, inside whatever folders and archives it was handed in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Project, is_build_file, names};
use crate::program::language::Languages;
use crate::program::submission::{Assignment, SourceFile, same_name};
use crate::support::error::{Error, Result};
use crate::support::text::{display_path, first_few};

/// Folders that are a part of a project, and never a wrapper around it.
const INNER_FOLDERS: [&str; 4] = ["src", "source", "include", "lib"];
/// A report or a note may lie anywhere.
const DOCUMENTS: [&str; 5] = ["md", "txt", "pdf", "docx", "html"];
/// In a command, a folder follows these.
const BEFORE_FOLDER: [&str; 3] = ["cd", "-C", "-S"];

/// The outermost folder that has a build file, or a file that the problem or its commands name.
/// Without one, it is the folder that holds all the code.
pub fn find(
    files: &[SourceFile],
    project: &Project,
    assignment: Assignment,
    languages: &Languages,
) -> Result<PathBuf> {
    let is_code = |name: &Path| languages.iter().any(|language| language.is_code(name));
    let supplied = || assignment.supplied.default.iter().map(|it| &it.name);
    let known = project.known_files.iter().chain(supplied());
    let is_document =
        |name: &Path| name.extension().is_some_and(|own| DOCUMENTS.iter().any(|it| own == *it));
    let mut known: Vec<_> = known.filter(|it| !is_document(it)).cloned().collect();
    let mut known_folders = Vec::new();
    for words in project.commands() {
        let path = |word: &String| PathBuf::from(word.trim_start_matches("./"));
        known.extend(words.iter().map(path));
        let pairs = words.windows(2).filter(|pair| BEFORE_FOLDER.contains(&&*pair[0]));
        known_folders.extend(pairs.map(|pair| path(&pair[1])));
    }
    let marks = |folder: &Path, file: &SourceFile| {
        file.name.strip_prefix(folder).is_ok_and(|name| {
            known.iter().any(|it| it == name)
                || known_folders.iter().any(|it| name.starts_with(it))
                || name.iter().count() == 1 && is_build_file(name)
        })
    };
    let marked = files
        .iter()
        .flat_map(|file| file.name.ancestors().skip(1).filter(move |folder| marks(folder, file)));
    if let Some(root) = outermost(marked.collect::<Vec<_>>(), assignment.id)? {
        return Ok(root.to_owned());
    }

    let code: Vec<_> = files.iter().map(|it| &it.name).filter(|name| is_code(name)).collect();
    let Some(first) = code.first().copied().or(files.first().map(|it| &it.name)) else {
        return Err(Error::input("no source file was handed in; a built program does not count"));
    };
    if code.is_empty() && !project.known_files.iter().any(|it| it.extension() == first.extension())
    {
        return Err(Error::input(format!("no source file or build file among {}", names(files))));
    }
    let is_inner = |part: &std::ffi::OsStr| {
        INNER_FOLDERS.iter().any(|it| part == *it) || supplied().any(|it| it.starts_with(part))
    };
    let is_wrapper = |folder: &&Path| {
        code.iter().all(|it| it.starts_with(folder)) && !folder.iter().any(is_inner)
    };
    Ok(first.ancestors().skip(1).find(is_wrapper).unwrap_or(Path::new("")).to_owned())
}

/// The one folder that lies in none of the others, or else the one that is named for the problem.
pub fn outermost<'a>(folders: Vec<&'a Path>, id: &str) -> Result<Option<&'a Path>> {
    let folders = BTreeSet::from_iter(folders);
    let is_outer = |it: &&Path| !it.ancestors().skip(1).any(|above| folders.contains(&above));
    let outer: Vec<_> = folders.iter().copied().filter(is_outer).collect();
    let is_named = |it: &&Path| it.iter().any(|part| same_name(&part.to_string_lossy(), id));
    let named: Vec<_> = outer.iter().copied().filter(is_named).collect();
    match (&outer[..], &named[..]) {
        ([], _) => Ok(None),
        ([only], _) | (_, [only]) => Ok(Some(only)),
        _ => Err(Error::input(format!(
            "several folders could be the project: {}; the one named after the problem, {id}, would count",
            first_few(outer.into_iter().map(display_path))
        ))),
    }
}

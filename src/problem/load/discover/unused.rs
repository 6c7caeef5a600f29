//! Warns of numbered files that are part of no case, since they may be cases in another spelling.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::spelling::{has_digit, is_in_build_folder};
use super::{CaseFiles, below, is_compiled};
use crate::support::text::display_path;
use crate::support::units::plural;

/// Sources, documents, pictures and archives.
const OTHER_EXTENSIONS: &str = "c cc cpp cxx h hpp cs go hs java js kt mjs ml pas php pl py py2 \
    py3 rb rs scala sh ts class o pyc ipynb md pdf tex html doc docx odt xlsx pptx toml yaml yml \
    log bak png jpg jpeg gif svg zip gz tgz tar 7z rar";

/// The folders of a problem that hold programs and their files.
const PROGRAM_FOLDERS: [&str; 8] = [
    "submissions",
    "supplied",
    "starter",
    "solution",
    "checker",
    "interactor",
    "validator",
    "generator",
];

/// `unused` are the files below `folder` that are in none of the `cases`, sorted.
pub fn warning(folder: &Path, cases: &[CaseFiles], unused: &[PathBuf]) -> Option<String> {
    if unused.is_empty() {
        return None;
    }
    let names: HashSet<_> = cases.iter().map(|case| case.name.as_bytes()).collect();
    let case_folders: HashSet<_> = cases.iter().map(|case| case.input.parent()).collect();
    let may_be_a_case = |path: &&PathBuf| {
        let relative = below(folder, path);
        let extension = path.extension().unwrap_or_default();
        // As `1.desc` and `1.in.old` go with the case `1`.
        let goes_with_a_case =
            memchr::memchr_iter(b'.', relative).any(|dot| names.contains(&relative[..dot]));
        let is_numbered = has_digit(path.file_name().unwrap_or_default().as_encoded_bytes())
            || has_digit(relative) && !case_folders.contains(&path.parent());
        is_numbered
            && !goes_with_a_case
            && !OTHER_EXTENSIONS.split(' ').any(|other| extension.eq_ignore_ascii_case(other))
            && !PROGRAM_FOLDERS.iter().any(|name| relative.starts_with(name.as_bytes()))
            && !is_in_build_folder(relative)
            && !is_compiled(path)
    };
    let mut suspects = unused.iter().filter(may_be_a_case);
    let first = display_path(suspects.next()?);
    Some(format!(
        "{first}: fits no spelling of a case, so it is not judged ({} in all); \
         name each pair as in 1.in and 1.out, or move the files out of the case folder",
        plural(suspects.count() + 1, "such numbered file")
    ))
}

//! Finds the files and folders that a language's settings name, such as a library.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const HEADER_OPTIONS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];
/// What may come between a path and its neighbour, as in `name=/a`, `-Wl,-rpath,/a` and `/a:/b`.
const SEPARATORS: [char; 4] = ['=', ',', ':', '@'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPath {
    pub path: PathBuf,
    /// The path is named as a folder to search for headers.
    pub holds_headers: bool,
}

impl NamedPath {
    pub fn library(path: PathBuf) -> Self {
        Self { path, holds_headers: false }
    }

    /// The absolute paths that exist, as whole arguments or after an option or a separator.
    pub fn in_arguments(words: &[String]) -> Vec<Self> {
        let mut found = Vec::new();
        let mut previous_word = "";
        for word in words {
            found.extend(Self::in_word(word, previous_word));
            previous_word = word;
        }
        found
    }

    fn in_word(word: &str, previous_word: &str) -> Vec<Self> {
        let mut found = Vec::new();
        let mut end_of_last_path = 0;
        for (start, _) in word.match_indices('/') {
            let (before, rest) = word.split_at(start);
            if start < end_of_last_path || !may_precede_path(before) {
                continue;
            }
            let Some(path) = longest_existing_path(rest) else { continue };
            end_of_last_path = start + path.len();
            let option = if before.is_empty() { previous_word } else { before };
            found.push(Self { path: path.into(), holds_headers: HEADER_OPTIONS.contains(&option) });
        }
        found
    }

    /// The folders in a search path such as `CPATH` or `PYTHONPATH`. Other variables name none.
    pub fn in_variable(name: &OsStr, value: &OsStr) -> Vec<Self> {
        let name = name.to_string_lossy();
        if !name.ends_with("PATH") || name == "PATH" {
            return Vec::new();
        }
        let holds_headers = name == "CPATH" || name.ends_with("_INCLUDE_PATH");
        let paths = std::env::split_paths(value).filter(|path| path.is_absolute());
        paths.map(|path| Self { path, holds_headers }).collect()
    }
}

/// Whether a path can start after this part of a word: nothing, an option, or up to a separator.
fn may_precede_path(text: &str) -> bool {
    let is_option =
        text.starts_with('-') && text.chars().all(|c| c == '-' || c.is_ascii_alphabetic());
    text.is_empty() || is_option || text.ends_with(SEPARATORS)
}

/// The longest start of `text` that exists and is not `/`. A separator may end the path, or be a
/// part of a name. A class path ends in `*` for all of a folder's jars.
fn longest_existing_path(text: &str) -> Option<&str> {
    let ends = [text.len()].into_iter().chain(text.rmatch_indices(SEPARATORS).map(|(at, _)| at));
    let mut paths = ends.map(|end| text[..end].trim_end_matches('*'));
    paths.find(|path| Path::new(path).parent().is_some() && Path::new(path).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_found_however_it_is_joined_to_its_option() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("a,b");
        std::fs::create_dir(&path).unwrap();
        let found = |line: &str| {
            let words: Vec<_> =
                line.split(' ').map(|word| word.replace('P', path.to_str().unwrap())).collect();
            let found = NamedPath::in_arguments(&words);
            assert!(found.iter().all(|named| named.path == path), "{line}");
            found.iter().map(|named| named.holds_headers).collect::<Vec<_>>()
        };
        assert_eq!(found("-IP -isystemP -iquote P"), [true; 3]);
        assert_eq!(found("-LP --extern x=P -Wl,-rpath,P,-s -r:P -cp {dir}:P/*:P"), [false; 6]);
        assert!(found("{dir}P -iquote.P P/absent -Dx=/").is_empty());
    }
}

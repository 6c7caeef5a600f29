//! Finds the files and folders that a language's settings name, such as a library.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const HEADER_OPTIONS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];
/// Between a path and what stands beside it, as in `name=/a`, `-Wl,-rpath,/a` and `/a:/b`.
const SEPARATORS: [char; 4] = ['=', ',', ':', '@'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPath {
    pub path: PathBuf,
    /// It is named as a folder to search for headers.
    pub holds_headers: bool,
}

impl NamedPath {
    pub fn library(path: PathBuf) -> Self {
        Self { path, holds_headers: false }
    }

    /// The absolute paths that exist, as whole arguments or after an option or a separator.
    pub fn in_arguments(words: &[String]) -> Vec<Self> {
        let mut found = Vec::new();
        for (at, word) in words.iter().enumerate() {
            let mut next = 0;
            for (start, _) in word.match_indices('/') {
                let (before, rest) = word.split_at(start);
                let is_option = before.starts_with('-')
                    && before.chars().all(|c| c == '-' || c.is_ascii_alphabetic());
                if start >= next
                    && (before.is_empty() || is_option || before.ends_with(SEPARATORS))
                    && let Some(path) = longest_path(rest)
                {
                    next = start + path.len();
                    let option = if start == 0 && at > 0 { &words[at - 1] } else { before };
                    found.push(Self {
                        path: path.into(),
                        holds_headers: HEADER_OPTIONS.contains(&option),
                    });
                }
            }
        }
        found
    }

    /// The folders in a search path such as `CPATH` or `PYTHONPATH`.
    pub fn in_variable((name, value): (&OsStr, &OsStr)) -> Vec<Self> {
        let name = name.to_string_lossy();
        let holds_headers = name == "CPATH" || name.ends_with("_INCLUDE_PATH");
        let paths = std::env::split_paths(value).filter(|path| path.is_absolute());
        let searched = paths.filter(|_| name.ends_with("PATH") && name != "PATH");
        searched.map(|path| Self { path, holds_headers }).collect::<Vec<_>>()
    }
}

/// A separator may also be a part of a name. A class path ends in `*` for all of a folder's jars.
fn longest_path(text: &str) -> Option<&str> {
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
                line.split(' ').map(|it| it.replace('P', path.to_str().unwrap())).collect();
            let found = NamedPath::in_arguments(&words);
            assert!(found.iter().all(|it| it.path == path), "{line}");
            found.iter().map(|it| it.holds_headers).collect::<Vec<_>>()
        };
        assert_eq!(found("-IP -isystemP -iquote P"), [true; 3]);
        assert_eq!(found("-LP --extern x=P -Wl,-rpath,P,-s -r:P -cp {dir}:P/*:P"), [false; 6]);
        assert!(found("{dir}P -iquote.P P/absent -Dx=/").is_empty());
    }
}

//! Finds which of its files a case points the program to, in its arguments, command or input.

use std::collections::HashSet;
use std::path::Path;

use crate::problem::{Case, ReadAs};
use crate::support::command::Command;
use crate::support::files::glob::PathGlob;
use crate::support::files::read_at_most;
use crate::support::text::decode;

/// So much of an input is searched for the names of files.
const SEARCHED_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub struct Mentions {
    /// From the arguments and the command, where a name may lack its extension or be a folder's.
    arguments: HashSet<String>,
    globs: Vec<PathGlob>,
    in_input: HashSet<String>,
    /// An argument is `.` or `*`.
    pub has_whole_folder: bool,
}

impl Mentions {
    pub fn of(case: &Case) -> Self {
        let mut mentions = Self::default();
        let command = case.given.command.iter().flat_map(Command::texts);
        for path in case.given.args.iter().chain(command).flat_map(|text| paths_in(text)) {
            if matches!(path, "." | "*") {
                mentions.has_whole_folder = true;
            } else if path.contains(['*', '?']) {
                mentions.globs.extend(PathGlob::new(path));
            } else {
                mentions.arguments.insert(path.to_owned());
            }
        }
        let input = case.input().open(ReadAs::Text);
        let start = input.and_then(|input| read_at_most(input, SEARCHED_BYTES)).unwrap_or_default();
        for line in decode(&start).lines() {
            mentions.in_input.extend(paths_in(line).into_iter().map(str::to_owned));
        }
        mentions
    }

    /// `name` is the file's in the working folder.
    pub fn has(&self, name: &str) -> bool {
        let path = Path::new(name);
        let is_argument =
            |path: &Path| path.to_str().is_some_and(|text| self.arguments.contains(text));
        self.in_input.contains(name)
            || path.ancestors().any(is_argument)
            || is_argument(&path.with_extension(""))
            || self.globs.iter().any(|glob| glob.covers(path))
    }
}

/// The parts of `text` that could be paths. A name with spaces is the whole text, or is quoted.
fn paths_in(text: &str) -> Vec<&str> {
    let ends_word = |c: char| c.is_whitespace() || "\"'`=,:;|&<>()".contains(c);
    let parts = text.split(ends_word).chain(text.split(['"', '\'', '='])).chain([text]);
    let mut paths = Vec::new();
    for part in parts {
        let path = part.trim().trim_end_matches('/').trim_start_matches("./");
        if !path.is_empty() {
            paths.push(path);
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Data;

    #[test]
    fn a_file_is_mentioned_by_its_name_its_stem_its_folder_or_a_glob() {
        let mut case =
            Case::new("a".to_owned(), Some(Data::Bytes(b"load x.csv\n7\n".into())), None);
        case.given.args =
            ["--in=./a.txt", "my notes.md", "level3", "maps/", "*.log"].map(str::to_owned).into();
        let mentions = Mentions::of(&case);
        for name in ["a.txt", "my notes.md", "level3.map", "maps/b/c", "day.log", "x.csv"] {
            assert!(mentions.has(name), "{name}");
        }
        for name in ["aa.txt", "old/a.txt", "level33.map", "7.txt"] {
            assert!(!mentions.has(name), "{name}");
        }
        assert!(!mentions.has_whole_folder);
    }
}

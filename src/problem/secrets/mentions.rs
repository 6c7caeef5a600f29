//! Finds which of its files a case points the program to, in its arguments, command or input.

use std::collections::HashSet;
use std::path::Path;

use crate::problem::{Case, ReadAs};
use crate::support::command::Command;
use crate::support::files::glob::PathGlob;
use crate::support::files::{read_at_most, stem_of};
use crate::support::text::decode;

/// So much of an input is searched for the names of files.
const SEARCHED_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub struct Mentions {
    /// From the arguments and the command.
    arguments: HashSet<String>,
    globs: Vec<PathGlob>,
    in_input: HashSet<String>,
}

impl Mentions {
    pub fn of(case: &Case) -> Self {
        let mut mentions = Self::default();
        let command = case.given.command.iter().flat_map(Command::texts);
        for path in case.given.args.iter().chain(command).flat_map(|text| paths_in(text)) {
            // `.` and `*` single out no file, and are as likely a pattern or an operator.
            if path.chars().all(|c| ".*?".contains(c)) {
                continue;
            }
            if path.contains(['*', '?']) {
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

    /// Whether the case has the file's `name`, its folder as an argument, or a glob for it.
    pub fn names(&self, name: &str) -> bool {
        let path = Path::new(name);
        self.in_input.contains(name)
            || path.ancestors().any(|part| self.arguments.contains(&*part.to_string_lossy()))
            || self.globs.iter().any(|glob| glob.covers(path))
    }

    /// Whether a program could make the file's `name` of a word in the case: of `castle` for
    /// `castle.txt` or `castle/a.txt`, or of `2` for `level2.txt`.
    pub fn hints_at(&self, name: &str) -> bool {
        let path = Path::new(name);
        let stem = stem_of(path);
        let number = stem.trim_start_matches(|c: char| !c.is_ascii_digit());
        let has = |word: &str| self.arguments.contains(word) || self.in_input.contains(word);
        self.names(name)
            || has(&stem)
            || has(number)
            || path.ancestors().any(|part| has(&part.to_string_lossy()))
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
    fn a_file_is_mentioned_by_its_name_its_folder_or_a_glob() {
        let mut case =
            Case::new("a".to_owned(), Some(Data::Bytes(b"load x.csv\n7\n".into())), None);
        case.given.args = ["--in=./a.txt", "my notes.md", "level3", "maps/", "*.log", "*"]
            .map(str::to_owned)
            .into();
        let mentions = Mentions::of(&case);
        for name in ["a.txt", "my notes.md", "maps/b/c", "day.log", "x.csv"] {
            assert!(mentions.names(name), "{name}");
        }
        for name in ["level3.map", "maze7.txt", "load/a"] {
            assert!(mentions.hints_at(name) && !mentions.names(name), "{name}");
        }
        for name in ["aa.txt", "old/b.txt", "level33.map", "maze17.txt"] {
            assert!(!mentions.hints_at(name), "{name}");
        }
    }
}

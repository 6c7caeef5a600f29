//! Tells whose the scripts are that the tests of an `autograding.json` start. `python3 check.py` is
//! the teacher's check, which a student must not edit, and `python3 hello.py` is the student's work.

use std::collections::HashSet;
use std::path::Path;

use crate::program::submission::SourceFile;
use crate::support::command::{Command, Shell};
use crate::support::files::{name_of, read_start, simplified, stem_of};
use crate::support::text::decode;

/// So much of a script is searched for the names of other files.
const SEARCHED_BYTES: u64 = 256 << 10;
const INTERPRETERS: [&str; 9] =
    ["sh", "bash", "source", ".", "python", "node", "ruby", "perl", "bats"];
const STARTS_OF_CHECKS: [&str; 7] =
    ["autograd", "check", "eval", "grade", "grading", "valid", "verif"];

/// What a test does with its command.
pub struct Use<'a> {
    pub command: &'a str,
    pub gives_input: bool,
    pub expects_output: bool,
}

#[derive(PartialEq, Eq)]
pub enum Author {
    Teacher,
    Student,
    Unknown,
}

/// `None` unless some test starts the file. `repository` has all of the assignment's files.
pub fn author_of(file: &SourceFile, uses: &[Use], repository: &[SourceFile]) -> Option<Author> {
    let uses: Vec<_> = uses.iter().filter(|each| starts(each.command, &file.name)).collect();
    if uses.is_empty() {
        return None;
    }
    // A check needs no input from the settings, since it holds its own.
    if uses.iter().any(|each| each.gives_input) || stem_of(&file.name) == "main" {
        return Some(Author::Student);
    }
    let decides_the_test = uses.iter().all(|each| !each.expects_output);
    let signs = [decides_the_test, is_named_as_check(&file.name), names_another(file, repository)];
    Some(match signs.into_iter().filter(|&sign| sign).count() {
        0 => Author::Student,
        1 => Author::Unknown,
        _ => Author::Teacher,
    })
}

/// Whether `command` runs the script, by its path or as an interpreter's first argument.
fn starts(command: &str, script: &Path) -> bool {
    Command::in_shell(Shell::Sh, command).calls().iter().any(|call| {
        let mut arguments = call.iter().skip_while(|word| !is_interpreter(word)).skip(1);
        let argument = arguments.find(|word| !word.starts_with('-'));
        call.first().into_iter().chain(argument).any(|word| simplified(Path::new(word)) == script)
    })
}

fn is_interpreter(word: &str) -> bool {
    let name = name_of(Path::new(word));
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.contains(&word) || INTERPRETERS.contains(&unversioned)
}

fn is_named_as_check(script: &Path) -> bool {
    let path = script.to_string_lossy().to_lowercase();
    let mut parts = path.split(|c: char| !c.is_alphabetic());
    parts.any(|part| STARTS_OF_CHECKS.iter().any(|start| part.starts_with(start)))
}

/// A check calls the work, whose starter is in the repository.
fn names_another(script: &SourceFile, repository: &[SourceFile]) -> bool {
    let text = decode(&read_start(&script.path, SEARCHED_BYTES).unwrap_or_default());
    let words: HashSet<_> =
        text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).collect();
    let mut others = repository.iter().filter(|other| other.name != script.name);
    others.any(|other| words.contains(stem_of(&other.name).as_str()))
}

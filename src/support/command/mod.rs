//! A command that a settings file or a package gives: a list of words, or a line for a shell.
//!
//! A line stays a line while it is checked, filled in and shown. [`Command::lower`] turns it into
//! `sh -c LINE`, the words that a process is started with. A built program keeps its command as an
//! [`OsCommand`], which is lowered when a job starts.

mod os;
mod shell;
mod syntax;
mod template;
pub mod watch;

use std::fmt;

pub use os::OsCommand;
use serde::{Deserialize, Deserializer, Serialize};
use shell::line_index;
pub use shell::{is_builtin, quote};
pub use template::{Template, fill_quoted, fill_words};
use toml::Value;

use super::settings::values::Words;
use super::text::shell_words;

/// Makes a shell read the next word as a line.
const LINE_OPTION: &str = "-c";
/// A line with one of these needs a shell.
const SHELL_MARKS: [char; 13] = [';', '&', '|', '<', '>', '$', '`', '*', '?', '(', '~', '#', '\n'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shell {
    Sh,
    Bash,
}

impl Shell {
    /// The shell that reads the next word as a line, after `program` and `option`, as in `sh -c`.
    fn started_by(program: &str, option: &str) -> Option<Self> {
        match (program, option) {
            ("sh", LINE_OPTION) => Some(Self::Sh),
            ("bash", LINE_OPTION) => Some(Self::Bash),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Sh => "sh",
            Self::Bash => "bash",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "Value", into = "Vec<String>")]
pub enum Command {
    /// A program and its arguments.
    Words(Vec<String>),
    Line {
        shell: Shell,
        line: String,
    },
}

impl Command {
    pub fn in_shell(shell: Shell, line: impl Into<String>) -> Self {
        Self::Line { shell, line: line.into() }
    }

    /// A command that was written as one string. Only one with shell syntax gets a shell.
    pub fn parse(line: &str) -> Self {
        let line = line.trim().replace("\r\n", "\n");
        if !line.contains(SHELL_MARKS)
            && let Some(words) = shlex::split(&line)
            && words.first().is_none_or(|first| !is_builtin(first))
        {
            return Self::Words(words);
        }
        Self::parse_line(&line)
    }

    /// A line for `sh`. If all that it does is to give a quoted line to a shell, that one counts.
    pub fn parse_line(line: &str) -> Self {
        if let Some(words) = shlex::split(line)
            && line_index(&words).is_some_and(|index| index + 1 == words.len())
            && let Some(inner) = words.last()
        {
            let is_single_quoted = line.ends_with(&format!(" '{inner}'"));
            let is_double_quoted = line.ends_with(&format!(" \"{inner}\""));
            if is_single_quoted || (is_double_quoted && !inner.contains(['$', '`'])) {
                return Self::Words(words);
            }
        }
        Self::in_shell(Shell::Sh, line)
    }

    /// Reads a key whose command never gets a shell of its own: a string is only split into words.
    pub fn deserialize_words<'de, D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        Words::deserialize(value).map(|words| Self::Words(words.0))
    }

    /// Takes the words `sh -c LINE` or `bash -c LINE`, as a user wrote them, for that line.
    pub fn recognize_shell(self) -> Self {
        if let (Self::Words(words), Some(shell)) = (&self, self.shell())
            && let [_, _, line] = &words[..]
        {
            return Self::in_shell(shell, line);
        }
        self
    }

    /// The shell that reads the command's line, be it one that the user's own words start.
    fn shell(&self) -> Option<Shell> {
        match self {
            Self::Words(words) => Shell::started_by(words.first()?, words.get(1)?),
            Self::Line { shell, .. } => Some(*shell),
        }
    }

    pub fn line(&self) -> Option<&str> {
        match self {
            Self::Words(_) => None,
            Self::Line { line, .. } => Some(line),
        }
    }

    /// The program that is started first.
    pub fn program(&self) -> Option<&str> {
        match self {
            Self::Words(words) => words.first().map(String::as_str),
            Self::Line { shell, .. } => Some(shell.name()),
        }
    }

    /// All that the command's author wrote: the words, or the one line.
    pub fn texts(&self) -> &[String] {
        match self {
            Self::Words(words) => words,
            Self::Line { line, .. } => std::slice::from_ref(line),
        }
    }

    /// The same kind of command, with each of its [`Self::texts`] changed.
    pub fn map_texts(&self, change: impl Fn(&str) -> String) -> Self {
        match self {
            Self::Words(words) => Self::Words(words.iter().map(|word| change(word)).collect()),
            Self::Line { shell, line } => Self::in_shell(*shell, change(line)),
        }
    }

    /// Fills in the placeholders that `value_of` knows. In a shell's line, each value is quoted.
    pub fn fill(&self, value_of: impl Fn(&str) -> Option<String>) -> Self {
        match self {
            Self::Words(words) => Self::Words(fill_quoted(words, value_of)),
            Self::Line { shell, line } => {
                Self::in_shell(*shell, Template::with_shell_variables(line).fill_line(value_of))
            }
        }
    }

    /// Whether the command has the placeholder `{name}`. `${name}` is a shell's variable.
    pub fn holds(&self, name: &str) -> bool {
        self.texts().iter().any(|text| Template::with_shell_variables(text).holds(name))
    }

    /// The words that start the command.
    pub fn lower(&self) -> Vec<String> {
        match self {
            Self::Words(words) => words.clone(),
            Self::Line { shell, line } => {
                [shell.name(), LINE_OPTION, line].map(str::to_owned).into()
            }
        }
    }

    /// As [`Self::lower`], such that words added at the end become arguments of the last program.
    pub fn lower_for_arguments(&self) -> Vec<String> {
        match self {
            Self::Words(words) => words.clone(),
            Self::Line { shell, line } => {
                // The word after the line becomes `$0`.
                let line = format!("{line} \"$@\"");
                [shell.name(), LINE_OPTION, &line, shell.name()].map(str::to_owned).into()
            }
        }
    }

    /// Roughly, the words of each program that the command calls, without the variables that are
    /// set before them.
    pub fn calls(&self) -> Vec<Vec<String>> {
        let Some(line) = self.line() else { return vec![self.lower()] };
        line.split([';', '&', '|', '(', ')', '\n'])
            .filter_map(shlex::split)
            .map(|words| words.into_iter().skip_while(|word| word.contains('=')).collect())
            .collect()
    }
}

impl Default for Command {
    fn default() -> Self {
        Self::Words(Vec::new())
    }
}

/// The command as one would type it into `sh`.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line { shell: Shell::Sh, line } => f.write_str(line),
            _ => f.write_str(&shell_words(self.lower())),
        }
    }
}

impl From<Command> for Vec<String> {
    fn from(command: Command) -> Self {
        command.lower()
    }
}

impl TryFrom<Value> for Command {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let Words(words) = Words::try_from(value.clone())?;
        if words.is_empty() {
            return Err("the command is empty".to_owned());
        }
        match value {
            Value::String(line) => Ok(Self::parse(&line)),
            _ => Ok(Self::Words(words)),
        }
    }
}

/// One string if that reads back as the same command, and otherwise a list.
impl From<Command> for Value {
    fn from(command: Command) -> Self {
        let words = command.lower();
        let string = Value::from(command.texts().join(" "));
        match Command::try_from(string.clone()) {
            Ok(read_back) if read_back.lower() == words => string,
            _ => words.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(words: &[&str]) -> Command {
        Command::Words(words.iter().map(|&word| word.to_owned()).collect())
    }

    #[test]
    fn only_shell_syntax_gets_a_shell() {
        assert_eq!(Command::parse("make 'a b'"), words(&["make", "a b"]));
        assert_eq!(Command::parse("a | b").lower(), ["sh", "-c", "a | b"]);
        assert_eq!(Command::parse("CC=cc make").line(), Some("CC=cc make"));
    }

    #[test]
    fn a_users_own_shell_is_a_line_unless_arguments_follow() {
        let alone = words(&["bash", "-c", "a"]).recognize_shell();
        assert_eq!(alone, Command::in_shell(Shell::Bash, "a"));
        let with_arguments = words(&["sh", "-c", "a $0", "b"]);
        assert_eq!(with_arguments.clone().recognize_shell(), with_arguments);
    }

    #[test]
    fn a_shells_line_is_found_after_any_options() {
        assert_eq!(line_index(&["/bin/bash", "-euo", "pipefail", "--norc", "-c", "a"]), Some(5));
        assert_eq!(line_index(&["sh", "-ec", "a", "b"]), Some(2));
        assert_eq!(line_index(&["sh", "run.sh", "-c", "a"]), None);
        assert_eq!(Command::parse("bash -c 'a | $b'"), words(&["bash", "-c", "a | $b"]));
        assert!(Command::parse("bash -c \"a | $b\"").line().is_some());
    }

    #[test]
    fn a_command_is_written_so_that_it_reads_back() {
        for command in [
            words(&["make", "all"]),
            words(&["echo", "a b", "*"]),
            Command::in_shell(Shell::Sh, "a | b"),
            Command::in_shell(Shell::Sh, "plain"),
            Command::in_shell(Shell::Bash, "a | b"),
        ] {
            let read_back = Command::try_from(Value::from(command.clone())).unwrap();
            assert_eq!(read_back.recognize_shell(), command);
        }
    }
}

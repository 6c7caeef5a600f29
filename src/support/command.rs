//! A command in a settings file, which may need a shell.

use serde::Deserialize;
use toml::Value;

use super::settings::values::Words;

const SHELL_MARKS: [char; 13] = [';', '&', '|', '<', '>', '$', '`', '*', '?', '(', '~', '#', '\n'];
const SHELL_BUILTINS: &str = "! . : { } case cd command do done elif else esac eval exec exit export \
    fi for if read set source then trap ulimit umask unset until wait while";

/// Whether a shell acts on this first word of a command itself.
pub fn is_builtin(word: &str) -> bool {
    word.contains('=') || SHELL_BUILTINS.split(' ').any(|builtin| builtin == word)
}

/// A line for the shell, or a list of words.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum CommandLine {
    Words(Vec<String>),
    Shell(String),
}

impl CommandLine {
    /// What starts it. Further words become the arguments of its last command, if it `takes_more`.
    pub fn words(&self, takes_more: bool) -> Vec<String> {
        match self {
            Self::Words(words) => words.clone(),
            Self::Shell(line) if takes_more => {
                ["sh", "-c", &format!("{line} \"$@\""), "sh"].map(str::to_owned).into()
            }
            Self::Shell(line) => ["sh", "-c", line].map(str::to_owned).into(),
        }
    }

    /// The words of each of its commands, roughly, without the variables that are set before them.
    pub fn commands(&self) -> Vec<Vec<String>> {
        let line = match self {
            Self::Words(words) => return vec![words.clone()],
            Self::Shell(line) => line,
        };
        let commands = line.split([';', '&', '|', '(', ')', '\n']).filter_map(shlex::split);
        let bare = |words: Vec<String>| words.into_iter().skip_while(|it| it.contains('='));
        commands.map(|words| bare(words).collect::<Vec<_>>()).collect::<Vec<_>>()
    }
}

impl From<&str> for CommandLine {
    fn from(line: &str) -> Self {
        let line = line.trim().replace("\r\n", "\n");
        let is_plain = |words: &Vec<String>| {
            !line.contains(SHELL_MARKS) && words.first().is_none_or(|first| !is_builtin(first))
        };
        shlex::split(&line).filter(is_plain).map_or_else(|| Self::Shell(line.clone()), Self::Words)
    }
}

impl TryFrom<Value> for CommandLine {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let line = value.as_str().map(Self::from);
        let words = Words::try_from(value)?.0;
        if words.is_empty() {
            return Err("the command is empty".to_owned());
        }
        Ok(line.unwrap_or(Self::Words(words)))
    }
}

impl From<CommandLine> for Value {
    fn from(command: CommandLine) -> Self {
        let words = command.words(false);
        let line = match command {
            CommandLine::Shell(line) => line,
            CommandLine::Words(_) => words.join(" "),
        };
        let reads_back = |line: &String| {
            CommandLine::try_from(Value::from(&**line)).is_ok_and(|it| it.words(false) == words)
        };
        Some(line).filter(reads_back).map_or_else(|| words.clone().into(), Value::from)
    }
}

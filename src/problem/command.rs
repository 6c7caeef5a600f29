//! A command that a case runs in place of the program, and the placeholders in what a case runs.

use serde::{Deserialize, Serialize};
use toml::Value;

use crate::program::language::template;
use crate::support::values::Words;

/// Stands for the words that start the program.
const PROGRAM: &str = "{program}";
/// Stands for the path of the case's input.
const INPUT: &str = "{input}";
/// A line with one of these needs a shell.
const SHELL_SIGNS: [char; 13] = ['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '~', '\n'];
const SHELL_BUILTINS: &str = "! . : { } case cd command do done elif else esac eval exec exit export \
    fi for if read set source then trap ulimit umask unset until wait while";

/// Never empty. A line for a shell is kept as `sh -c LINE`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub struct CaseCommand(Vec<String>);

impl CaseCommand {
    pub fn in_shell(shell: &str, line: &str) -> Self {
        Self([shell, "-c", line].map(str::to_owned).to_vec())
    }

    /// Whether a shell acts on this first word itself.
    pub fn is_builtin(word: &str) -> bool {
        word.contains('=') || SHELL_BUILTINS.split(' ').any(|builtin| builtin == word)
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn shell_line(&self) -> Option<&str> {
        match &self.0[..] {
            [shell, flag, line] if matches!(&**shell, "sh" | "bash") && flag == "-c" => Some(line),
            _ => None,
        }
    }

    pub fn starts_program(&self) -> bool {
        self.0.iter().any(|word| word.contains(PROGRAM))
    }

    pub fn takes_input(&self) -> bool {
        self.0.iter().any(|word| word.contains(INPUT))
    }

    pub fn for_case(&self, name: &str) -> Self {
        let name = if self.shell_line().is_some() { quoted([name]) } else { name.to_owned() };
        Self(self.0.iter().map(|word| word.replace("{case}", &name)).collect())
    }

    /// What is run. `args` go at the end, or in a shell's line after the program.
    pub fn filled(&self, program: &[String], args: &[String], input: &str) -> Self {
        let fill = |word: &str, program: &str, input: &str| {
            template::fill(word, |name| match name {
                "program" => Some(program.to_owned()),
                "input" => Some(input.to_owned()),
                _ => None,
            })
        };
        if let Some(line) = self.shell_line() {
            let mut line = fill(line, &quoted(program.iter().chain(args)), &quoted([input]));
            if !self.starts_program() && !args.is_empty() {
                line = format!("{} {}", line.trim_end(), quoted(args));
            }
            return Self::in_shell(&self.0[0], &line);
        }
        let words = self.0.iter().flat_map(|word| match word.as_str() {
            PROGRAM => program.to_vec(),
            word => vec![fill(word, &quoted(program), input)],
        });
        Self(words.chain(args.iter().cloned()).collect())
    }
}

impl TryFrom<Value> for CaseCommand {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let needs_shell = |line: &&str| {
            let first = line.split_whitespace().next().unwrap_or_default();
            Self::is_builtin(first) || line.trim().contains(SHELL_SIGNS)
        };
        match value.as_str().filter(needs_shell) {
            Some(line) => Ok(Self::in_shell("sh", line)),
            None => Some(Words::try_from(value)?.0)
                .filter(|words| words.first().is_some_and(|first| !first.is_empty()))
                .map(Self)
                .ok_or("the command is empty".to_owned()),
        }
    }
}

impl From<CaseCommand> for Value {
    fn from(command: CaseCommand) -> Self {
        let line = command.shell_line().map(Value::from);
        let reads_back =
            |line: &Value| CaseCommand::try_from(line.clone()).is_ok_and(|it| it == command);
        line.filter(reads_back).unwrap_or_else(|| command.0.clone().into())
    }
}

/// What comes before `{input}` in an argument that is `{input}`, or ends in `={input}`.
pub fn before_input(argument: &str) -> Option<&str> {
    argument.strip_suffix(INPUT).filter(|start| start.is_empty() || start.ends_with('='))
}

/// For a shell to read, so with nothing spelled out.
fn quoted<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quote = |word: S| quoter.quote(word.as_ref()).unwrap_or_default().into_owned();
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(command: &str, args: &[&str]) -> Vec<String> {
        let program = ["python3", "my dir/{input}.py"].map(str::to_owned);
        let args: Vec<_> = args.iter().map(|&arg| arg.to_owned()).collect();
        CaseCommand::try_from(Value::from(command)).unwrap().filled(&program, &args, "in.txt").0
    }

    #[test]
    fn plain_words_need_no_shell_and_take_the_arguments_last() {
        assert_eq!(
            filled("nice {program} -i={input}", &["a b"]),
            ["nice", "python3", "my dir/{input}.py", "-i=in.txt", "a b"]
        );
    }

    #[test]
    fn in_a_shells_line_the_arguments_follow_the_program_and_stay_text() {
        let words = filled("{program} < {input} | sort", &["$(x)"]);
        assert_eq!(words, ["sh", "-c", "python3 'my dir/{input}.py' '$(x)' < in.txt | sort"]);
        assert_eq!(filled("cd a && ./b\n", &["c d"])[2], "cd a && ./b 'c d'");
    }
}

//! A command that a case runs in place of the program, and the placeholders in what a case runs.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::program::language::template;
use crate::support::command::CommandLine;
use crate::support::groups::distinct;

/// Stands for the words that start the program.
const PROGRAM: &str = "{program}";
/// Stands for the path of the case's input.
const INPUT: &str = "{input}";

/// Never empty. A line for a shell is kept as `sh -c LINE`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(from = "CommandLine")]
pub struct CaseCommand(Vec<String>);

impl CaseCommand {
    pub fn in_shell(shell: &str, line: &str) -> Self {
        Self([shell, "-c", line].map(str::to_owned).to_vec())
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
        self.0.iter().any(|word| holds(word, PROGRAM))
    }

    pub fn takes_input(&self) -> bool {
        self.0.iter().any(|word| holds(word, INPUT))
    }

    pub fn for_case(&self, name: &str) -> Self {
        let name = if self.shell_line().is_some() { quoted([name]) } else { name.to_owned() };
        Self(
            self.0
                .iter()
                .map(|word| fill(word, |it| (it == "case").then(|| name.clone())))
                .collect::<Vec<_>>(),
        )
    }

    /// What is run. `args` go at the end, or in a shell's line after the program.
    pub fn filled(&self, program: &[String], args: &[String], input: &str) -> Self {
        let complete = |word: &str, program: &str, input: &str| {
            fill(word, |name| match name {
                "program" => Some(program.to_owned()),
                "input" => Some(input.to_owned()),
                _ => None,
            })
        };
        if let Some(line) = self.shell_line() {
            let mut line = complete(line, &quoted(program.iter().chain(args)), &quoted([input]));
            if !self.starts_program() && !args.is_empty() {
                line = format!("{} {}", line.trim_end(), quoted(args));
            }
            return Self::in_shell(&self.0[0], &line);
        }
        let words = self.0.iter().flat_map(|word| match word.as_str() {
            PROGRAM => program.to_vec(),
            word => vec![complete(word, &quoted(program), input)],
        });
        Self(words.chain(args.iter().cloned()).collect::<Vec<_>>())
    }
}

impl From<CommandLine> for CaseCommand {
    fn from(line: CommandLine) -> Self {
        Self(line.words(false))
    }
}

impl From<&CaseCommand> for CommandLine {
    fn from(command: &CaseCommand) -> Self {
        let line = command.shell_line().filter(|_| command.0[0] == "sh");
        line.map_or_else(|| Self::Words(command.0.clone()), |line| Self::Shell(line.to_owned()))
    }
}

/// What comes before `{input}` in an argument that is `{input}`, or ends in `={input}`.
pub fn before_input(argument: &str) -> Option<&str> {
    argument.strip_suffix(INPUT).filter(|start| start.is_empty() || start.ends_with('='))
}

/// The words of a program or of its arguments, with `path` for each `{input}` that is a whole
/// argument or follows `=`; also in the line of a shell.
pub fn with_input(words: &[OsString], path: &str) -> Vec<OsString> {
    let whole = |word: &str, path: &str| {
        before_input(word).map_or(word.to_owned(), |start| format!("{start}{path}"))
    };
    let shell = words.first().and_then(|it| Path::new(it).file_name());
    let has_line = shell.is_some_and(|it| it == "sh" || it == "bash")
        && words.get(1).is_some_and(|it| it == "-c");
    let filled = words.iter().enumerate().map(|(place, word)| match word.to_str() {
        Some(line) if has_line && place == 2 => {
            let parts: Vec<_> = line.split(' ').map(|word| whole(word, &quoted([path]))).collect();
            parts.join(" ").into()
        }
        Some(word) => whole(word, path).into(),
        None => word.clone(),
    });
    filled.collect::<Vec<_>>()
}

/// Whether [`with_input`] would change these words.
pub fn takes_input(words: &[OsString]) -> bool {
    // Every run asks, and few commands have a brace, so most are not copied.
    words.iter().any(|word| word.as_encoded_bytes().contains(&b'{'))
        && with_input(words, "") != words
}

/// The different commands that these cases run.
pub fn case_commands<'a>(commands: impl Iterator<Item = &'a CaseCommand>) -> Vec<CommandLine> {
    let line = |command: &CaseCommand| {
        command.shell_line().map_or_else(|| command.into(), CommandLine::from)
    };
    distinct(commands).into_iter().map(line).collect::<Vec<_>>()
}

/// `${input}` is a shell's variable, and no placeholder.
fn fill(word: &str, value: impl Fn(&str) -> Option<String>) -> String {
    word.split("${").map(|part| template::fill(part, &value)).collect::<Vec<_>>().join("${")
}

fn holds(word: &str, placeholder: &str) -> bool {
    word.split("${").any(|part| part.contains(placeholder))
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
        CaseCommand::from(CommandLine::from(command)).filled(&program, &args, "in.txt").0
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
        assert_eq!(filled("cat ${input}", &[])[2], "cat ${input}");
        assert_eq!(filled("cd a && ./b\n", &["c d"])[2], "cd a && ./b 'c d'");
    }
}

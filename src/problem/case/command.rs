//! Fills the placeholders in what a case runs: its own command, or the program and its arguments.

use std::ffi::{OsStr, OsString};

use serde::{Deserialize, Deserializer};

use crate::support::command::{Command, OsCommand, Template, quote};

/// The placeholder for the words that start the program.
pub const PROGRAM: &str = "program";
/// The placeholder for the path of the case's input.
pub const INPUT: &str = "input";

/// Reads a case's `command`, in which `["sh", "-c", LINE]` counts as a line for that shell.
pub fn deserialize<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Command>, D::Error> {
    Ok(Some(Command::deserialize(value)?.recognize_shell()))
}

/// `command` with the case's name in place of `{case}`.
pub fn for_case(command: &Command, name: &str) -> Command {
    command.fill(|placeholder| (placeholder == "case").then(|| name.to_owned()))
}

/// What is run for a case's `command`. `args` go at the end, or in a shell's line after the program.
pub fn filled(command: &Command, program: &[String], args: &[String], input: &str) -> Command {
    match &command.fill(|name| (name == INPUT).then(|| input.to_owned())) {
        Command::Line { shell, line } => {
            let mut line = with_program(line, &quote(program.iter().chain(args)));
            if !command.holds(PROGRAM) && !args.is_empty() {
                line = format!("{} {}", line.trim_end(), quote(args));
            }
            Command::in_shell(*shell, line)
        }
        Command::Words(words) => {
            let mut filled = Vec::new();
            for word in words {
                if word == "{program}" {
                    filled.extend_from_slice(program);
                } else {
                    filled.push(with_program(word, &quote(program)));
                }
            }
            filled.extend_from_slice(args);
            Command::Words(filled)
        }
    }
}

fn with_program(text: &str, program: &str) -> String {
    Template::with_shell_variables(text).fill_with(&[(PROGRAM, program)])
}

/// What comes before `{input}` in an argument that is `{input}`, or ends in `={input}`.
pub fn before_input(argument: &str) -> Option<&str> {
    argument.strip_suffix("{input}").filter(|start| start.is_empty() || start.ends_with('='))
}

fn argument_with_input(argument: &str, path: &str) -> String {
    match before_input(argument) {
        Some(start) => format!("{start}{path}"),
        None => argument.to_owned(),
    }
}

/// A program's line for a shell, with `path` for each `{input}` that is an argument or follows `=`.
pub fn line_with_input(line: &str, path: &str) -> String {
    let path = quote([path]);
    let words: Vec<_> = line.split(' ').map(|word| argument_with_input(word, &path)).collect();
    words.join(" ")
}

/// `command` with `path` for each `{input}` that is a whole argument or follows `=`, in a shell's
/// line too. What is not UTF-8 stays as it is.
pub fn with_input(command: &OsCommand, path: &str) -> OsCommand {
    let fill_word = |word: &OsString| change_text(word, |text| argument_with_input(text, path));
    match command {
        OsCommand::Words(words) => OsCommand::Words(words.iter().map(fill_word).collect()),
        OsCommand::Line { shell, line, arguments } => OsCommand::Line {
            shell: shell.clone(),
            line: change_text(line, |text| line_with_input(text, path)),
            arguments: arguments.iter().map(fill_word).collect(),
        },
    }
}

fn change_text(word: &OsStr, change: impl Fn(&str) -> String) -> OsString {
    match word.to_str() {
        Some(text) => change(text).into(),
        None => word.to_owned(),
    }
}

/// Whether [`with_input`] would change `command`.
pub fn takes_input(command: &OsCommand) -> bool {
    with_input(command, "") != *command
}

/// The different commands among `commands`, each as plain words if it needs no shell.
pub fn case_commands<'a>(commands: impl Iterator<Item = &'a Command>) -> Vec<Command> {
    let mut commands: Vec<_> = commands.collect();
    commands.sort_by_cached_key(|command| command.lower());
    commands.dedup();
    commands
        .into_iter()
        .map(|command| command.line().map_or_else(|| command.clone(), Command::parse))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started(command: &str, args: &[&str]) -> Vec<String> {
        let program = ["python3", "my dir/{input}.py"].map(str::to_owned);
        let args: Vec<_> = args.iter().map(|&arg| arg.to_owned()).collect();
        filled(&Command::parse(command), &program, &args, "in.txt").lower()
    }

    #[test]
    fn the_inputs_path_is_quoted_in_a_shells_line_and_not_in_its_arguments() {
        let words = ["/bin/sh", "-c", "cat {input}", "--from={input}"].map(OsString::from);
        let command = OsCommand::from_words(words.into());
        assert!(takes_input(&command));
        let filled = with_input(&command, "a b");
        assert_eq!(filled.lower(), ["/bin/sh", "-c", "cat 'a b'", "--from=a b"]);
    }

    #[test]
    fn plain_words_need_no_shell_and_take_the_arguments_last() {
        assert_eq!(
            started("nice {program} -i={input}", &["a b"]),
            ["nice", "python3", "my dir/{input}.py", "-i=in.txt", "a b"]
        );
    }

    #[test]
    fn in_a_shells_line_the_arguments_follow_the_program_and_stay_text() {
        let words = started("{program} < {input} | sort", &["$(x)"]);
        assert_eq!(words, ["sh", "-c", "python3 'my dir/{input}.py' '$(x)' < in.txt | sort"]);
        assert_eq!(started("cat ${input}", &[])[2], "cat ${input}");
        assert_eq!(started("cd a && ./b\n", &["c d"])[2], "cd a && ./b 'c d'");
    }
}

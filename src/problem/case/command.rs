//! Fills the placeholders in what a case runs: its own command, or the program and its arguments.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Deserializer};

use crate::support::command::{Command, Shell, Template, quote};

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
    let name = match command {
        Command::Words(_) => name.to_owned(),
        Command::Line { .. } => quote([name]),
    };
    command.map_texts(|text| Template::with_shell_variables(text).fill_with(&[("case", &name)]))
}

/// What is run for a case's `command`. `args` go at the end, or in a shell's line after the program.
pub fn filled(command: &Command, program: &[String], args: &[String], input: &str) -> Command {
    match command {
        Command::Line { shell, line } => {
            let program = quote(program.iter().chain(args));
            let mut line = fill(line, &program, &quote([input]));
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
                    filled.push(fill(word, &quote(program), input));
                }
            }
            filled.extend_from_slice(args);
            Command::Words(filled)
        }
    }
}

fn fill(text: &str, program: &str, input: &str) -> String {
    Template::with_shell_variables(text).fill_with(&[(PROGRAM, program), (INPUT, input)])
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

/// The words of a program or of its arguments, with `path` for each `{input}` that is a whole
/// argument or follows `=`. The words may start a shell, whose line is then filled too.
pub fn with_input(words: &[OsString], path: &str) -> Vec<OsString> {
    let line_index = starts_shell(words).then_some(2);
    let mut filled = Vec::new();
    for (index, word) in words.iter().enumerate() {
        filled.push(match word.to_str() {
            Some(line) if Some(index) == line_index => line_with_input(line, path).into(),
            Some(argument) => argument_with_input(argument, path).into(),
            None => word.clone(),
        });
    }
    filled
}

fn starts_shell(words: &[OsString]) -> bool {
    let [program, option, ..] = words else { return false };
    let name = Path::new(program).file_name().unwrap_or_default();
    Shell::started_by(&name.to_string_lossy(), &option.to_string_lossy()).is_some()
}

/// Whether [`with_input`] would change these words.
pub fn takes_input(words: &[OsString]) -> bool {
    with_input(words, "") != words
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

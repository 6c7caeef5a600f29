//! The command line of a run: as it is started, and as a report shows it.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use super::case_run::CaseRun;
use crate::problem::Case;
use crate::problem::case::command::{filled, line_with_input, with_input};
use crate::support::command::watch::{Failures, Watched, watch};
use crate::support::command::{Command, OsCommand, quote};
use crate::support::error::{Error, Result};
use crate::support::text::{shell_words, visible};

/// Leaves the placeholder as it is, where a case has no input file.
const UNFILLED_INPUT: &str = "{input}";

/// All that is started for a case, such that no shell's line hides the program's failure. `input`
/// is the path of the input file.
pub fn started(run: &CaseRun, program: &OsCommand, input: Option<&str>) -> Result<Vec<OsString>> {
    let program = OsCommand::from_words(watch(program.lower(), Watched::Programs, Failures::All));
    let words = words(run.case, &program, input)?;
    if run.case.given.command.is_none() {
        return Ok(words);
    }
    // Another system's tests expect the exit code of their whole line.
    let failures =
        if run.problem.origin.has_foreign_commands() { Failures::Crashes } else { Failures::All };
    if run.program.language.project.is_some() {
        return Ok(watch(words, Watched::Programs, failures));
    }
    let call = with_input(&program, input.unwrap_or(UNFILLED_INPUT)).lower();
    Ok(watch(words, Watched::CallsOf(&quote(as_text(call)?)), failures))
}

/// All that is run for a case, as its settings say.
fn words(case: &Case, program: &OsCommand, input: Option<&str>) -> Result<Vec<OsString>> {
    let input = input.unwrap_or(UNFILLED_INPUT);
    if let Some(own) = &case.given.command {
        let words = own_command(own, case, program, input)?.lower();
        return Ok(words.into_iter().map(OsString::from).collect());
    }
    Ok([with_input(program, input).lower(), arguments(case, input)].concat())
}

fn arguments(case: &Case, input: &str) -> Vec<OsString> {
    // The arguments of a program such as `env` or `nice` may be a shell's line themselves.
    let args = OsCommand::from_words(case.given.args.iter().map(OsString::from).collect());
    with_input(&args, input).lower()
}

/// The case's own `command`, filled in.
fn own_command(own: &Command, case: &Case, program: &OsCommand, input: &str) -> Result<Command> {
    let program = as_text(with_input(program, input).lower())?;
    let args = as_text(arguments(case, input))?;
    Ok(filled(own, &program, &args, input))
}

fn as_text(words: Vec<OsString>) -> Result<Vec<String>> {
    words.into_iter().map(|word| word.into_string().map_err(not_utf8)).collect()
}

fn not_utf8(word: OsString) -> Error {
    let word = visible(&word.into_vec());
    Error::judge(format!("{word} is not UTF-8, so it cannot stand in a case's command"))
}

/// What was run, as its author would type it. `None` for a plain case, whose input says it all.
pub fn as_typed(run: &CaseRun) -> Option<String> {
    let case = run.case;
    let input = run.input_name();
    if is_plain(case) && input == case.given.input_file {
        return None;
    }
    let input = input.as_deref().unwrap_or(UNFILLED_INPUT);
    let program = run.program.as_typed();
    if let Some(own) = &case.given.command
        && let Some(line) = own_command(own, case, &program, input).ok()?.line()
    {
        return Some(visible_shell_line(line));
    }

    let words = words(case, &program, Some(input)).ok()?;
    if let Some(line) = project_line(run)
        && let Some(args) = words.strip_prefix(with_input(&program, input).lower().as_slice())
    {
        let line = line_with_input(line, input);
        return Some(visible_shell_line(&format!("{line} {}", quoted(args))));
    }
    Some(quoted(&words))
}

fn is_plain(case: &Case) -> bool {
    let given = &case.given;
    given.args.is_empty()
        && given.command.is_none()
        && given.files.is_empty()
        && case.expected.exit_code.is_none()
}

/// The project's `run`, if that starts the program and needs a shell.
fn project_line<'a>(run: &CaseRun<'a>) -> Option<&'a str> {
    let command = run.problem.submission.project.as_ref()?.run.as_ref()?;
    if run.program.language.project.is_some() { command.line() } else { None }
}

fn quoted(words: &[OsString]) -> String {
    shell_words(words.iter().map(|word| word.to_string_lossy()))
}

fn visible_shell_line(line: &str) -> String {
    let lines: Vec<_> = line.trim().lines().map(|line| visible(line.trim().as_bytes())).collect();
    lines.join("\n")
}

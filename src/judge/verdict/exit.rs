//! Whether a run ended as its case expects.

use super::execution::failed_run;
use super::ruling::Ruling;
use crate::model::{Cause, Crash, JudgeFault, Lack, Limits, Verdict};
use crate::problem::{Case, ExitCodes};
use crate::program::language::Language;
use crate::sandbox::{Execution, Termination};
use crate::support::command::{Command, OsCommand, is_builtin};
use crate::support::signs::Sign;
use crate::support::text::visible;
use crate::support::units::ByteSize;

/// A shell exits with this plus the signal that ended its command.
pub const SHELL_SIGNAL_BASE: i32 = 128;
const CRASH_SIGNALS: [i32; 5] =
    [libc::SIGILL, libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGSEGV];
/// Where a case's command finds its tools.
const TOOL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// If the case's or the program's shell reports a crash by its exit code, writes that signal into
/// `execution`.
pub fn record_crash_behind_shell(case: &Case, program: &OsCommand, execution: &mut Execution) {
    let has_shell = case.given.command.is_some() || matches!(program, OsCommand::Line { .. });
    if has_shell && let Some(signal) = crash_behind_shell(case, &execution.termination) {
        execution.termination = Termination::Signalled(signal);
    }
}

/// Why a run fails its case, whatever it printed. `None` leaves it to the output.
pub fn failed_case(
    case: &Case,
    execution: &Execution,
    limits: &Limits,
    output: ByteSize,
    language: &Language,
) -> Option<Ruling> {
    if execution.termination == Termination::NotStarted(libc::ENOENT)
        && let Some(file) = built_program(case, language)
    {
        let crash = Crash::NoProgram { file: visible(file.as_bytes()) };
        return Some(Ruling::new(Verdict::RuntimeError, crash));
    }

    let is_allowed = |code| allows_exit_code(case, code);
    let mut ruling = failed_run(execution, limits, output, is_allowed, language)?;
    if let Some(ExitCodes::OneOf(allowed)) = &case.expected.exit_code
        && let Some(code) = ruling.wrong_exit_code()
    {
        ruling.cause = Cause::WrongExitCode { code, allowed: allowed.clone() };
    }
    Some(ruling)
}

fn allows_exit_code(case: &Case, code: i32) -> bool {
    match &case.expected.exit_code {
        Some(codes) => codes.allows(code),
        None => code == 0,
    }
}

/// The signal that a shell's exit code stands for, unless the case names that code.
fn crash_behind_shell(case: &Case, termination: &Termination) -> Option<i32> {
    let &Termination::Exited(code) = termination else { return None };
    let is_named = match &case.expected.exit_code {
        Some(codes @ ExitCodes::OneOf(_)) => codes.allows(code),
        Some(ExitCodes::Any) | None => false,
    };
    if is_named {
        return None;
    }
    CRASH_SIGNALS.into_iter().find(|signal| SHELL_SIGNAL_BASE + signal == code)
}

/// The file that the case's command runs, if a project's build is to make that file.
fn built_program<'a>(case: &'a Case, language: &Language) -> Option<&'a str> {
    let program = case.given.command.as_ref()?.program()?;
    let is_relative_path = program.contains('/') && !program.starts_with('/');
    let is_given = case.file_names().any(|given| given == program.trim_start_matches("./"));
    (language.project.is_some() && is_relative_path && !is_given).then_some(program)
}

/// The ruling on a failed run of a command that calls a tool which this machine lacks.
pub fn missing_tool(command: &Command, execution: &Execution) -> Option<Ruling> {
    let stderr = execution.stderr.text();
    if let Some(module) = Sign::PythonToolNotFound.find(&stderr)
        && command.calls().iter().any(|call| call.windows(2).any(|pair| pair == ["-m", module]))
    {
        let lack = Lack::Tool { name: module.to_owned() };
        return Some(Ruling::judge_error(JudgeFault::TestCommandFailed { lack }));
    }
    let calls = command.line()?.split(['|', '&', ';', '(', '\n']);
    let mut called = calls.filter_map(|call| call.split_whitespace().next());
    let not_found = Sign::CommandNotFound.find_all(&stderr);
    // Any program can print the shell's words, so the tool must also be absent in fact.
    let tool = called.find(|tool| not_found.contains(tool) && is_absent(tool))?;
    Some(Ruling::judge_error(JudgeFault::MissingTool { tool: visible(tool.as_bytes()) }))
}

fn is_absent(tool: &str) -> bool {
    !tool.contains('/') && which::which_in(tool, Some(TOOL_PATH), "/").is_err() && !is_builtin(tool)
}

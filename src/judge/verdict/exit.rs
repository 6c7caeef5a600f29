//! Whether a run ended as its case expects.

use super::execution::failed_run;
use super::ruling::Ruling;
use crate::model::{Cause, Crash, JudgeFault, Limits, Verdict};
use crate::problem::{Case, ExitCodes};
use crate::program::language::Language;
use crate::sandbox::{Execution, Termination};
use crate::support::command::{Command, is_builtin};
use crate::support::signs::Sign;
use crate::support::text::visible;
use crate::support::units::ByteSize;

/// A shell exits with 128 plus the signal that ended its command.
const CRASHES: [i32; 5] = [libc::SIGILL, libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGSEGV];

/// Why a run fails its case, whatever it printed. `None` leaves it to the output.
pub fn failed_case(
    case: &Case,
    execution: &mut Execution,
    limits: &Limits,
    output: ByteSize,
    language: &Language,
) -> Option<Ruling> {
    let codes = case.expected.exit_code.as_ref();
    if let (Some(_), Termination::Exited(code)) = (&case.given.command, &execution.termination)
        && CRASHES.contains(&(code - 128))
        && codes.is_none_or(|codes| *codes == ExitCodes::Any || !codes.allows(*code))
    {
        execution.termination = Termination::Signalled(code - 128);
    }
    let first = case.given.command.as_ref().and_then(Command::program);
    let product =
        first.filter(|it| language.project.is_some() && it.contains('/') && !it.starts_with('/'));
    if let (Some(file), Termination::NotStarted(libc::ENOENT)) = (product, &execution.termination)
        && case.file_names().all(|given| given != file.trim_start_matches("./"))
    {
        let crash = Crash::NoProgram { file: visible(file.as_bytes()) };
        return Some(Ruling::new(Verdict::RuntimeError, crash));
    }
    let allowed = match (codes, &execution.termination) {
        (None, _) => 0,
        (Some(codes), &Termination::Exited(code)) if codes.allows(code) => code,
        (Some(_), _) => -1,
    };
    let mut ruling = failed_run(execution, limits, output, allowed, language)?;
    if let Some(ExitCodes::OneOf(allowed)) = codes
        && let Some(code) = ruling.wrong_exit_code()
    {
        ruling.cause = Cause::WrongExitCode { code, allowed: allowed.clone() };
    }
    Some(ruling)
}

/// The ruling on a failed run of a command that calls a tool which this machine lacks.
pub fn missing_tool(command: &Command, execution: &Execution) -> Option<Ruling> {
    let (line, stderr) = (command.line()?, execution.stderr.text());
    let calls = line.split(['|', '&', ';', '(', '\n']);
    let is_missing = |tool: &&str| {
        // Only the shell's word would let any program claim it.
        !tool.contains('/')
            && Sign::CommandNotFound.find_all(&stderr).contains(tool)
            && which::which_in(tool, Some("/usr/local/bin:/usr/bin:/bin"), "/").is_err()
            && !is_builtin(tool)
    };
    let tool = calls.filter_map(|call| call.split_whitespace().next()).find(is_missing)?;
    Some(Ruling::judge_error(JudgeFault::MissingTool { tool: visible(tool.as_bytes()) }))
}

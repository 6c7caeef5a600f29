//! The words for a failure on the judge's side.

use std::fmt::{self, Display, Formatter};
use std::io;

use crate::model::{JudgeFault, MachineFault, ObjectiveMatch};
use crate::support::units::display_duration;

const WHEN_BUSY: &str = "try again when it is quieter";

impl Display for JudgeFault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Error(text) => f.write_str(text),
            Self::NotStarted { errno } => {
                let error = io::Error::from_raw_os_error(*errno);
                write!(f, "cannot be started: {error}{}", why_not_started(*errno))
            }
            Self::Machine { failure, fault } => write!(f, "{failure}, but {fault}"),
            Self::Starved { cpu_time, wall_time } => write!(
                f,
                "the machine is too busy to time it: it got {} of CPU time in {}; {WHEN_BUSY}",
                display_duration(*cpu_time),
                display_duration(*wall_time)
            ),
            Self::InteractorStarved => {
                write!(f, "the machine is too busy to run the interactor; {WHEN_BUSY}")
            }
            Self::MissingTool { tool } => write!(
                f,
                "the case's command calls {tool}, which is not installed in /usr/bin or \
                 /usr/local/bin"
            ),
            Self::CacheDamaged => f.write_str(
                "the cache was deleted or damaged during the run: run the command again",
            ),
            Self::CaseFilesChanged => {
                f.write_str("the case's files changed during the run: run the command again")
            }
            Self::BrokenRuntime { language, said } => write!(
                f,
                "{language} cannot run even an empty program ({said}); check its installation and \
                 its flags, or let it read more with --allow-read"
            ),
            Self::BrokenCall { said } => write!(
                f,
                "the case's input, or `setup` under [function], fails with any program: {said}"
            ),
            Self::BrokenSanitizer { said } => write!(
                f,
                "the sanitizer cannot work here ({said}); lift any `ulimit -v`, use no tracer, or \
                 turn `sanitize` off"
            ),
            Self::SuiteWithoutFiles => {
                f.write_str("a suite's tests need a submission's files, not a command")
            }
            Self::FrameworkDidNotStart { said } => {
                write!(f, "the framework did not start:\n{said}")
            }
            Self::TestCommandFailed { lack } => write!(f, "the tests' command failed, as {lack}"),
            Self::Checker { role, fault, said } => {
                write!(f, "the {role} {fault}")?;
                write_below(f, said)
            }
            Self::CheckerRun { role, failure, said } => {
                write!(f, "the {role} failed: {failure}")?;
                write_below(f, said)
            }
            Self::CheckerUndisclosed { role } => write!(f, "the {role} failed"),
            Self::NoObjectiveValue { pattern, found } => write!(
                f,
                "the run has no value: {pattern} {found}; see `pattern` under [objective]"
            ),
        }
    }
}

fn why_not_started(errno: i32) -> &'static str {
    match errno {
        libc::ENOEXEC => "; it is built for another kind of machine, or damaged",
        libc::ENOENT => "; it, or the loader that it names, is missing",
        libc::EACCES => "; if the cache is on a noexec disk, set OJUDGE_CACHE_DIR",
        _ => "",
    }
}

/// Writes what a program said, if anything, on the next line.
fn write_below(f: &mut Formatter, said: &str) -> fmt::Result {
    if said.is_empty() { Ok(()) } else { write!(f, "\n{said}") }
}

impl Display for MachineFault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::OutOfMemory => {
                f.write_str("the machine ran out of memory: use fewer --jobs, or free some")
            }
            Self::Ulimit { flag } => write!(
                f,
                "`ulimit -{flag}` allows less than its limits do: run ojudge in a shell without it"
            ),
        }
    }
}

/// Completes a sentence that starts with the pattern.
impl Display for ObjectiveMatch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotANumber(text) => write!(f, "finds `{text}`, which is no number"),
            Self::NothingFromChecker => f.write_str("matches nothing that the checker said"),
            Self::NothingFromProgram => {
                f.write_str("matches nothing in the output, or at the end of standard error")
            }
        }
    }
}

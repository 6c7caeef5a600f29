//! The words for a build that gave nothing to run.

use std::fmt::{self, Display, Formatter};

use crate::model::{BuildEnding, BuildFailure, BuildStep, BuildTool, BuildToolNeed, Cause, Lack};
use crate::support::text::display_path;

impl Display for BuildFailure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Interrupted => Cause::Interrupted.fmt(f),
            Self::Error(text) => f.write_str(text),
            Self::Unclear(cause) => cause.fmt(f),
            Self::OnlyStarter(starter) => starter.fmt(f),
            Self::Messages { said } => f.write_str(said),
            Self::Ended { step, ending, said } if said.is_empty() => write!(f, "{step} {ending}"),
            Self::Ended { step, ending, said } => write!(f, "{step} {ending}\n{said}"),
            Self::Lacks { lack, said } => write!(f, "the build failed, as {lack}:\n{said}"),
            Self::SandboxFailed { error } => {
                write!(f, "the sandbox failed while compiling: {error}")
            }
            Self::SourcesTooLarge { limit } => {
                write!(f, "the program's files are larger than {limit}")
            }
            Self::SuppliedFileChanged => {
                f.write_str("a supplied file changed during the run: run the command again")
            }
            Self::NoSuchCommand { name } => write!(f, "{name}: no such command"),
            Self::SolverBuildLacksTool { said } => write!(f, "`build` lacks a tool:\n{said}"),
            Self::SolverBuildUnconfined => f.write_str(
                "a solver's `build` command cannot be confined: leave out --sandbox require",
            ),
            Self::TooManyProducts { most } => write!(
                f,
                "the build left more than {most} files; have `build` remove those that no case \
                 needs"
            ),
            Self::UnreadableProducts { error } => {
                write!(f, "what the build left cannot be read: {error}")
            }
            Self::NotSanitized { file } => write!(
                f,
                "`sanitize` did not reach {file}: the build must call its compiler as cc, gcc, \
                 clang, c++, g++ or clang++; set it in `build`, as in `make CC=gcc`"
            ),
            Self::ProgramNotHandedIn { file } => write!(f, "there is no file {file} to run"),
            Self::ProgramNotMade { file } => write!(f, "the build left no file {file} to run"),
            Self::BrokenCompiler { language, failure } => write!(
                f,
                "the {language} compiler cannot build even an empty program; check its \
                 installation and its flags, or let it read more with --allow-read:\n{failure}"
            ),
            Self::NeedsBuildTool { need, failure } => write!(f, "{need}\n{failure}"),
            Self::WithDoubts { failure, doubts } => {
                failure.fmt(f)?;
                for doubt in doubts {
                    write!(f, "\n{}; {}", doubt.cause, doubt.remedy)?;
                }
                Ok(())
            }
            Self::ToolDoesNotCompile { tool, failure } => {
                write!(f, "{tool} does not compile:\n{failure}")
            }
            Self::ToolNotBuilt { tool, failure } => write!(f, "{tool} cannot be built: {failure}"),
        }
    }
}

impl Display for BuildToolNeed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { file, tool, compiler } = self;
        write!(
            f,
            "by its {}, this project needs {tool}; {compiler} alone cannot build it, but a \
             [project] table can name the command",
            display_path(file)
        )
    }
}

impl Display for BuildTool {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Dotnet => "the .NET SDK (dotnet)",
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
            Self::GoModules => "the Go modules that it requires",
        })
    }
}

impl Display for BuildStep {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Compiler => "the compiler",
            Self::ProjectBuild => "the build",
        })
    }
}

/// Completes a sentence that starts with "the compiler".
impl Display for BuildEnding {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Interrupted => Cause::Interrupted.fmt(f),
            Self::Crashed(cause) => cause.fmt(f),
            Self::BrokeLimit(cause) => write!(f, "was stopped: {cause}"),
            Self::MachineFailed(cause) => write!(f, "failed: {cause}"),
            Self::Killed => f.write_str("was killed from outside: is the machine short of memory?"),
            Self::Ulimit { flag } => write!(f, "needs more than `ulimit -{flag}` allows:"),
            Self::Withheld(doubt) => write!(f, "was hindered ({doubt}):"),
            Self::DiskFull => f.write_str("failed, as the disk is full:"),
            Self::Shortage { sign } => write!(f, "was hindered by the machine (\"{sign}\"):"),
        }
    }
}

/// Completes a sentence such as "the build failed, as ...".
impl Display for Lack {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Tool { name } => write!(f, "`{name}` is not installed, or out of reach"),
            Self::Dependency { sign } => write!(f, "this machine lacks something ({sign})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::{BrokenLimit, Crash};
    use crate::support::signs::Sign;
    use crate::support::units::ByteSize;

    /// The causes of a `CE` that ojudge adds words to, each with a compiler that said nothing.
    fn worded_compile_errors() -> Vec<BuildFailure> {
        let time = Duration::from_secs(1);
        let size = ByteSize::mib(1);
        let mut endings = Vec::new();
        for limit in [
            BrokenLimit::FinishedLate { cpu_time: time, limit: time },
            BrokenLimit::StoppedAtCpuTime { cpu_time: time, limit: time },
            BrokenLimit::Idle { cpu_time: time, wall_time: time },
            BrokenLimit::Memory { limit: size },
            BrokenLimit::Output { limit: size },
        ] {
            endings.push(BuildEnding::BrokeLimit(Box::new(limit.into())));
        }
        endings.push(BuildEnding::Crashed(Box::new(Crash::ExitCode { code: 1 }.into())));
        for signal in 1..32 {
            endings.push(BuildEnding::Crashed(Box::new(Crash::Signal { signal }.into())));
        }

        let mut failures = vec![
            BuildFailure::SourcesTooLarge { limit: size },
            BuildFailure::ProgramNotHandedIn { file: "main".to_owned() },
            BuildFailure::ProgramNotMade { file: "main".to_owned() },
        ];
        for ending in endings {
            for step in [BuildStep::Compiler, BuildStep::ProjectBuild] {
                let ending = ending.clone();
                failures.push(BuildFailure::Ended { step, ending, said: String::new() });
            }
        }
        failures
    }

    /// A report stores these words and the compiler's as one message, in which a class's groups
    /// and flags look for the compiler's signs.
    #[test]
    fn the_words_for_a_compile_error_cannot_be_taken_for_a_compilers() {
        for failure in worded_compile_errors() {
            let words = failure.to_string();
            assert!(!Sign::CompilerError.is_in(&words), "{words}");
            assert!(!Sign::MissingLibrary.is_in(&words), "{words}");
        }
    }
}

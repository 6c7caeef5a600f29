//! The words for a [`Cause`]. The first line of each is a summary.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::model::{Cause, ImportFailure, Verdict};
use crate::support::text::display_path;
use crate::support::units::plural;

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Several(causes) => f.write_str(&joined(causes, "\n")),
            Self::Interrupted => f.write_str("interrupted"),
            Self::Limit(limit) => limit.fmt(f),
            Self::Crash(crash) => crash.fmt(f),
            Self::WrongExitCode { code, allowed } => {
                let allowed = joined(allowed, " or ");
                write!(f, "exited with code {code}, but the exit code must be {allowed}")
            }
            Self::OutputWasRight => {
                f.write_str("the output was right, but the exit code must be 0")
            }
            Self::WrongOutput { label, difference, remarks } => {
                if let Some(label) = label {
                    write!(f, "{label}: ")?;
                }
                difference.fmt(f)?;
                for remark in remarks {
                    write!(f, "\n{remark}")?;
                }
                Ok(())
            }
            Self::Call { call, fault } => write!(f, "{call} {fault}"),
            Self::FileNotWritten { name, printed_instead } => {
                write!(f, "did not write the file {name}")?;
                if *printed_instead {
                    f.write_str("; it printed to standard output instead")?;
                }
                Ok(())
            }
            Self::NoFileWritten => f.write_str("did not write any file for `output_files`"),
            Self::Unanswered => f.write_str("it has no answer, so its output is not checked"),
            Self::Checker(reply) => reply.fmt(f),
            Self::Deadlock => {
                f.write_str("each side waits for the other: flush the output after every line")
            }
            Self::ProgramEndedFirst => f.write_str(
                "the program had ended by then; if the interactor expected more, let it reject at \
                 the end of its input",
            ),
            Self::TestFailed { said } if said.is_empty() => f.write_str("the test failed"),
            Self::TestFailed { said } => f.write_str(said),
            Self::TestGavePartOfPoints => f.write_str("the test gave less than its full points"),
            Self::TestNeedsName { name } => {
                write!(f, "the test uses `{name}`, which the submission does not define")
            }
            Self::TestsDoNotCompileWithout { name } => write!(
                f,
                "the tests do not compile with it: `{name}` is missing, or is not declared as they \
                 expect"
            ),
            Self::FailsOnImport { failure, said } => {
                let ImportFailure { file, line, is_main_program } = failure;
                let file = display_path(file);
                write!(
                    f,
                    "line {line} of {file} fails as soon as the tests import the file\n{said}"
                )?;
                if *is_main_program {
                    f.write_str("\nput the main program under `if __name__ == \"__main__\":`")?;
                }
                Ok(())
            }
            Self::TestSkipped => f.write_str("the test was skipped"),
            Self::TestAbsent => f.write_str("the test is absent from this run"),
            Self::TestsNotBuilt(failure) => failure.fmt(f),
            Self::TestsDoNotCompile(failure) => {
                write!(f, "the tests do not compile with it:\n{failure}")
            }
            Self::TestsDoNotFit => f.write_str(
                "the tests do not compile with it; check that its files, functions and types are \
                 named and declared as the task says",
            ),
            Self::VerdictVaries { counts, worst } => {
                write!(f, "the verdict varies: {}\n{worst}", verdict_counts(counts))
            }
            Self::Suspected(doubt) => doubt.cause.fmt(f),
            Self::Judge(fault) => fault.fmt(f),
        }
    }
}

/// `2 AC, 1 WA in 3 runs`
fn verdict_counts(counts: &BTreeMap<Verdict, usize>) -> String {
    let each: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
    format!("{} in {}", each.join(", "), plural(counts.values().sum::<usize>(), "run"))
}

fn joined(items: &[impl Display], separator: &str) -> String {
    let texts: Vec<_> = items.iter().map(ToString::to_string).collect();
    texts.join(separator)
}

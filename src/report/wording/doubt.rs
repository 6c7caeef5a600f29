//! The words for what casts doubt on a result.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use super::near_miss;
use crate::model::{
    Doubt, DoubtCause, DoubtKind, DropReason, OverlookedDifference, Refusal, Trick,
};
use crate::support::text::{display_path, first_few, shell_words, visible};
use crate::support::units::plural;

impl Display for Doubt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.cause, self.remedy)
    }
}

impl Display for DoubtCause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::KilledFromOutside => {
                write!(f, "the program was killed twice by a signal that ojudge did not send")
            }
            Self::Ulimit { flag } => {
                write!(
                    f,
                    "the program failed under `ulimit -{flag}`, which counts unused memory too"
                )
            }
            Self::ProgramShortage { said } => {
                write!(f, "the program could not get a process or a file (\"{said}\")")
            }
            Self::CheckerShortage { said } => {
                write!(f, "the checker could not get a process or a file (\"{said}\")")
            }
            Self::Withheld { level, refusal: Refusal::Unseen } => write!(
                f,
                "the program failed, and this machine hides whether {level} isolation refused it \
                 something"
            ),
            Self::Withheld { level, refusal } => {
                write!(f, "the program failed, and {level} isolation had refused it {refusal}")
            }
            Self::ChangedDuringRun { file } => {
                write!(f, "{} changed during the run", display_path(file))
            }
            Self::MissingLibrary { library } => {
                write!(
                    f,
                    "the program needs {library}, which is neither among its files nor installed"
                )
            }
            Self::MissingInterpreter { wanted, used } => {
                write!(f, "the #! line asks for {wanted}, which is not installed, so {used} ran it")
            }

            Self::ChosenFile { judged, others } => {
                write!(f, "{judged} was judged, and not {}", paths(others))
            }
            Self::ChosenProjectFolder { root, others } => write!(
                f,
                "the folder {} was taken as the project, and {} left out",
                display_path(root),
                paths(others)
            ),
            Self::ChosenProblemFolder { others } => {
                write!(f, "the problem's folder was judged, and not {}", names(others))
            }
            Self::ChosenUpload { latest, earlier } => write!(
                f,
                "the upload of {} counts, and not that of {}",
                visible(latest.as_bytes()),
                names(earlier)
            ),
            Self::ChosenCopy { latest, earlier } => write!(
                f,
                "{} counts, as it was uploaded after {}",
                visible(latest.as_bytes()),
                names(earlier)
            ),
            Self::OtherChoiceDoesBetter { judged, better } if judged == better => {
                write!(f, "{judged} does better with other copies of the student's files")
            }
            Self::OtherChoiceDoesBetter { judged, better } => {
                write!(f, "{better} does better than {judged}, which would count")
            }
            Self::SeveralCandidates { wanted, files } => write!(
                f,
                "the tests look for {}, which may be any of {}",
                display_path(wanted),
                paths(files)
            ),
            Self::Misnamed { wanted, found } => write!(
                f,
                "{} is needed, but the file is called {}",
                display_path(wanted),
                display_path(found)
            ),
            Self::NeedsCompiledFiles { files } => {
                write!(f, "the program needs {}, of which no source was handed in", paths(files))
            }
            Self::NeedsForbiddenSources { files } => {
                write!(f, "the program needs {}, whose language is not allowed", paths(files))
            }
            Self::BuildFileReplaced { file, sources } => write!(
                f,
                "the tests use the teacher's {}, which does not build {}",
                display_path(file),
                paths(sources)
            ),
            Self::UnchangedStarter { starter, others } => write!(
                f,
                "the starter {} is unchanged, and the work may be in {}",
                paths(starter),
                paths(others)
            ),
            Self::TeamDisagrees { .. } => write!(f, "nothing says whose work counts"),
            Self::Unopened { files } => {
                write!(f, "{} was handed in too, but not opened", names(files))
            }
            Self::DroppedSources { files } => {
                write!(
                    f,
                    "the program does not build with {}, and was judged without",
                    paths(files)
                )
            }
            Self::DroppedData { file, reason } => write!(
                f,
                "the program names {}, which was left out as {reason}",
                display_path(file)
            ),

            Self::ReplacedBySupplied { files } => write!(
                f,
                "the student's changes to {} were lost: the supplied file went in its place",
                paths(files)
            ),
            Self::DriverBypassed { language, driver_language } => write!(
                f,
                "the program's language is {language}, so it ran without the supplied \
                 {driver_language} driver"
            ),
            Self::DriverImportsNothing { driver } => {
                write!(f, "{} imports none of the student's files", display_path(driver))
            }
            Self::RunsOnImport { file, line, driver } => write!(
                f,
                "line {line} of {} runs as soon as {} imports it",
                display_path(file),
                display_path(driver)
            ),

            Self::ConvertedEncoding { file, encoding } => {
                write!(
                    f,
                    "{} is not UTF-8, and its output depends on the guess that it is {encoding}",
                    display_path(file)
                )
            }
            Self::IncludeOutOfReach { file, included } => write!(
                f,
                "{} names {}, but a file is judged without that",
                display_path(file),
                display_path(included)
            ),
            Self::IncludeInOtherCase { named, actual } => write!(
                f,
                "the program names {}, but the file is {}: letter case counts here",
                display_path(named),
                display_path(actual)
            ),
            Self::OnlineJudgeUndefined => {
                write!(f, "the program works only if the macro ONLINE_JUDGE is defined")
            }

            Self::NeedsKeyboard => write!(
                f,
                "the program passes only if its input comes a line at a time, as from a keyboard"
            ),
            Self::UnsetVariable => write!(
                f,
                "the verdict goes by luck, since the program uses a value that it never set"
            ),
            Self::WrongExitCode { code } => {
                write!(f, "the output was right, but the program exited with code {code}")
            }
            Self::OutputInFile { file } => write!(
                f,
                "it printed nothing but wrote the file {}",
                shell_words([file.to_string_lossy()])
            ),
            Self::MainProgramOnImport { file, line } => write!(
                f,
                "line {line} of {} reads input or exits as soon as the tests import the file",
                display_path(file)
            ),
            Self::PassesByTrick(Trick::EqualsAll { class } | Trick::EqualsOwn { class }) => {
                write!(f, "the test passes, but the program's `{class}` claims to equal anything")
            }
            Self::PassesByTrick(Trick::Patched { part }) => {
                write!(f, "the test passes, but the program has tampered with {part}")
            }
            Self::PassesByTrick(Trick::OpenedTests) => {
                write!(f, "the test passes only if the program can read the tests' source")
            }
            Self::FailsAfterOtherTests => {
                write!(f, "the test fails after the tests before it, and passes alone")
            }
            Self::CommandFailedUnreported => {
                write!(f, "the tests' command failed, though its report has only passes")
            }
            Self::TestsEndedTogether => write!(
                f,
                "the tests' command ended without reporting several tests, any of which may have stopped it"
            ),
            Self::NearMiss(causes) => f.write_str(&near_miss::cause(causes)),
            Self::PausesAtEnd => f.write_str(
                "the result is right, but the program then pauses for more input, and there is none",
            ),
            Self::StrictComparison(kinder) => kinder.overlooked_difference().fmt(f),

            Self::InCases { first, cases } => {
                write!(f, "{} ({})", first.cause, plural(*cases, "case"))
            }
            Self::StrictComparisonInCases { first, cases, .. } => {
                write!(f, "{} in {}", first.overlooked_difference(), plural(*cases, "case"))
            }
            Self::VerdictChanged { first_case, before, now, cases } => write!(
                f,
                "a regrade gave the same program another verdict on {} \
                 ({first_case} was {before}, and is now {now})",
                plural(*cases, "case")
            ),

            Self::NobodyBuilds { programs, language: None } => {
                write!(f, "none of the {programs} programs compiles")
            }
            Self::NobodyBuilds { programs, language: Some(language) } => {
                write!(f, "none of the {programs} programs in {language} compiles")
            }
            Self::NobodyPasses { programs, cases, total_cases } => {
                write!(f, "none of the {programs} programs that ran passes ")?;
                match cases.as_slice() {
                    [only] => write!(f, "case {only}"),
                    _ if cases.len() == *total_cases => write!(f, "any case"),
                    _ => write!(f, "the cases {}", first_few(cases.iter().cloned())),
                }
            }
            Self::AnswerOutvoted { cases, agreeing, passing } => {
                let first = &cases[0];
                write!(
                    f,
                    "{agreeing} programs agree on another output for case {first}, which {passing} of the class passed"
                )?;
                if cases.len() > 1 {
                    write!(f, " (likewise {})", first_few(cases[1..].iter().cloned()))?;
                }
                Ok(())
            }
            Self::StrictComparisonInClass { kinder, judged, would_pass: 0, would_improve } => {
                write!(f, "{would_improve} of {judged} would pass more cases with `{kinder}`")
            }
            Self::StrictComparisonInClass { kinder, judged, would_pass, would_improve } => {
                write!(f, "{would_pass} of {judged} would pass with `{kinder}`")?;
                if *would_improve > 0 {
                    write!(f, ", and {would_improve} more would pass more cases")?;
                }
                Ok(())
            }
        }
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(name) => write!(f, "the system call {name}"),
            Self::ForeignCall => f.write_str("the system calls of a 32-bit program"),
            Self::Network => f.write_str("a socket"),
            Self::ProcessGroup => f.write_str("a process group of its own"),
            Self::ProcessList => f.write_str("the list of processes"),
            Self::Terminal => f.write_str("a pseudo-terminal"),
            Self::Reading(path) => write!(f, "permission to read {}", visible(path.as_bytes())),
            Self::Writing(path) => write!(f, "permission to write {}", visible(path.as_bytes())),
            Self::TemporaryPath(path) => {
                write!(f, "a real /tmp, for {}", visible(path.as_bytes()))
            }
            Self::DataAbove(name) => {
                write!(
                    f,
                    "its file {} by a path that leaves the working folder",
                    visible(name.as_bytes())
                )
            }
            Self::UninterruptedCalls => f.write_str("calls on files that no signal interrupts"),
            Self::Assistance => f.write_str("help with its calls on files, which are too many"),
            Self::Tasks(most) => write!(f, "more than {most} processes and threads"),
            Self::OpenFiles(most) => write!(f, "more than {most} open files"),
            Self::Space => f.write_str("more space for files"),
            Self::Unseen => f.write_str("something, perhaps"),
        }
    }
}

impl Display for DropReason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NamedLikeInputOrOutput => "it is named like a trial's input or output",
            Self::AmongProblemsFiles => "it lies among the problem's own files",
            Self::TestSetting => "the test framework would take it for its settings",
            Self::OverLimits => "it is past the limits on data files",
        })
    }
}

/// Students read these words too, so they name no flag.
impl Display for OverlookedDifference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CloseNumbers => "the numbers are close",
            Self::LetterCase => "only letter case differs",
            Self::LineEnds => "only line ends or trailing space differ",
            Self::Prompt => "only the text before the answer differs",
            Self::PromptAndLetterCase => "only the text before the answer, and letter case, differ",
            Self::Layout => "only the layout differs",
            Self::LayoutAndLetterCase => "only the layout and letter case differ",
        })
    }
}

/// A word or two, for a count of students.
pub fn label(kind: DoubtKind) -> &'static str {
    match kind {
        DoubtKind::Isolation => "hindered by the sandbox",
        DoubtKind::LeftOut => "file left out",
        DoubtKind::Chosen => "one file of several",
        DoubtKind::Language => "driver bypassed",
        DoubtKind::Driver => "clash with the driver",
        DoubtKind::Encoding => "source not in UTF-8",
        DoubtKind::Include => "include not found",
        DoubtKind::Library => "library not installed",
        DoubtKind::TestReport => "failure outside the tests",
        DoubtKind::TestOrder => "order of tests",
        DoubtKind::Trick => "gets around the tests",
        DoubtKind::MainProgram => "runs on import",
        DoubtKind::Macro => "macro not defined",
        DoubtKind::Interpreter => "interpreter not installed",
        DoubtKind::OutputFile => "output in a file",
        DoubtKind::ExitCode => "right output, wrong exit code",
        DoubtKind::NearMiss => "nearly right output",
        DoubtKind::Pause => "pause at the end",
        DoubtKind::Comparison => "strict comparison",
        DoubtKind::Keyboard => "needs a keyboard",
        DoubtKind::Uninitialised => "uninitialised variable",
        DoubtKind::Unstable => "verdict varies",
        DoubtKind::Problem => "suspect problem",
    }
}

/// What a student is told of a flag. The words are fixed, so that they hold nothing of a secret case.
pub fn advice_for_student(kind: DoubtKind) -> Option<&'static str> {
    match kind {
        DoubtKind::Keyboard => Some(
            "Your program works at a keyboard, but not when all its input comes at once. Open \
             standard input only once: a second reader, such as a second Scanner, finds that the \
             first has taken it all.",
        ),
        DoubtKind::Pause => Some(
            "Your program waits for a key after its last result. No key is pressed here, so leave \
             that pause out.",
        ),
        DoubtKind::Uninitialised => Some(
            "Your program uses an uninitialised variable, or a function that lacks its `return`. So \
             it passes or fails by luck, here and on your own machine. See the compiler's warnings.",
        ),
        _ => None,
    }
}

pub(super) fn paths(paths: &[PathBuf]) -> String {
    first_few(paths.iter().map(|path| display_path(path)))
}

pub(super) fn names(names: &[String]) -> String {
    first_few(names.iter().map(|name| visible(name.as_bytes())))
}

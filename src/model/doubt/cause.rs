//! What was seen that casts doubt on a result. `report/wording/doubt.rs` puts each into words.

use std::path::PathBuf;

use super::{Consequence, Doubt, DoubtKind, KinderComparison, NearMiss, Remedy, Trick};
use crate::model::{Isolation, Refusal, Verdict};

/// The facts behind a [`Doubt`]. Never stored, so variants may change freely.
#[derive(Clone, Debug, PartialEq)]
pub enum DoubtCause {
    // The machine and the sandbox.
    /// Something other than ojudge killed the program, on both attempts.
    KilledFromOutside,
    /// The program crashed under a `ulimit` that counts reserved memory.
    Ulimit {
        flag: char,
    },
    /// The program `said` that it could not get a process or a file.
    ProgramShortage {
        said: String,
    },
    CheckerShortage {
        said: String,
    },
    /// The run failed, and the sandbox was seen to keep this from it.
    Withheld {
        level: Isolation,
        refusal: Refusal,
    },
    ChangedDuringRun {
        file: PathBuf,
    },
    MissingLibrary {
        library: String,
    },
    MissingInterpreter {
        wanted: String,
        used: String,
    },

    // Which work was judged.
    ChosenFile {
        judged: String,
        others: Vec<PathBuf>,
    },
    ChosenProjectFolder {
        root: PathBuf,
        others: Vec<PathBuf>,
    },
    /// The student has a folder named for the problem, and sources outside it.
    ChosenProblemFolder {
        others: Vec<String>,
    },
    /// Uploads are known by their dates.
    ChosenUpload {
        latest: String,
        earlier: Vec<String>,
    },
    /// One file was uploaded several times.
    ChosenCopy {
        latest: String,
        earlier: Vec<String>,
    },
    /// A trial has shown that the program which starts from `better` earns more.
    OtherChoiceDoesBetter {
        judged: String,
        better: String,
    },
    /// Tests look for the file `wanted`, and each of the student's `files` may be meant for it.
    SeveralCandidates {
        wanted: PathBuf,
        files: Vec<PathBuf>,
    },
    /// A command or a build file names the file `wanted`, and the project has `found`.
    Misnamed {
        wanted: PathBuf,
        found: PathBuf,
    },
    /// The program passes with object files or libraries of which no source was handed in.
    NeedsCompiledFiles {
        files: Vec<PathBuf>,
    },
    /// The program passes with its sources in a language that is not allowed.
    NeedsForbiddenSources {
        files: Vec<PathBuf>,
    },
    /// The teacher's build `file` went in place of the student's, which alone builds the `sources`.
    BuildFileReplaced {
        file: PathBuf,
        sources: Vec<PathBuf>,
    },
    UnchangedStarter {
        starter: Vec<PathBuf>,
        others: Vec<PathBuf>,
    },
    TeamDisagrees {
        team: String,
        members: Vec<String>,
    },
    Unopened {
        files: Vec<String>,
    },
    /// The program builds only without these sources.
    DroppedSources {
        files: Vec<PathBuf>,
    },
    DroppedData {
        file: PathBuf,
        reason: DropReason,
    },

    // The teacher's supplied files.
    ReplacedBySupplied {
        files: Vec<PathBuf>,
    },
    DriverBypassed {
        language: String,
        driver_language: String,
    },
    DriverImportsNothing {
        driver: PathBuf,
    },
    RunsOnImport {
        file: PathBuf,
        line: usize,
        driver: PathBuf,
    },

    // The student's sources.
    ConvertedEncoding {
        file: PathBuf,
        encoding: &'static str,
    },
    /// A file that is judged alone names another.
    IncludeOutOfReach {
        file: PathBuf,
        included: PathBuf,
    },
    IncludeInOtherCase {
        named: PathBuf,
        actual: PathBuf,
    },
    /// The program does better with the macro `ONLINE_JUDGE`.
    OnlineJudgeUndefined,

    // One run.
    /// The case passes if its input comes a line at a time.
    NeedsKeyboard,
    /// The verdict is another if the variables that were never set hold other values.
    UnsetVariable,
    /// The output was right, and only this exit code failed the run.
    WrongExitCode {
        code: i32,
    },
    OutputInFile {
        file: PathBuf,
    },
    /// One process ran several tests, and ended without reporting them.
    TestsEndedTogether,
    /// A test that failed passes in a process of its own.
    FailsAfterOtherTests,
    /// This line reads input or ends the process as a suite imports its file.
    MainProgramOnImport {
        file: PathBuf,
        line: usize,
    },
    /// A test passed, and the submission was seen to do this.
    PassesByTrick(Trick),
    /// A suite's command failed, as it does not with the reference, and reported only passes.
    CommandFailedUnreported,
    StrictComparison(KinderComparison),
    /// Without these causes, of which there is at least one, the output passes.
    NearMiss(Vec<NearMiss>),
    /// The program ends well if it is given further line ends.
    PausesAtEnd,

    // Several cases of one result.
    /// So many `cases` have a doubt of the same kind as the `first`.
    InCases {
        first: Box<Doubt>,
        cases: usize,
    },
    /// The first of the `cases` needs the `first` settings, and `merged` accepts them all.
    StrictComparisonInCases {
        first: KinderComparison,
        merged: KinderComparison,
        cases: usize,
    },
    VerdictChanged {
        first_case: String,
        before: Verdict,
        now: Verdict,
        cases: usize,
    },

    // A whole class.
    /// No program in `language` builds; for `None`, no program at all.
    NobodyBuilds {
        programs: usize,
        language: Option<String>,
    },
    NobodyPasses {
        programs: usize,
        cases: Vec<String>,
        total_cases: usize,
    },
    /// In the first of the `cases`, so many programs give one wrong output, and fewer pass.
    AnswerOutvoted {
        cases: Vec<String>,
        agreeing: usize,
        passing: usize,
    },
    /// A `kinder` comparison would let `would_pass` of the `judged` programs pass every case, and
    /// `would_improve` others pass more cases.
    StrictComparisonInClass {
        kinder: KinderComparison,
        judged: usize,
        would_pass: usize,
        would_improve: usize,
    },
}

/// Why a data file is not copied into a program's working folder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DropReason {
    NamedLikeInputOrOutput,
    AmongProblemsFiles,
    OverLimits,
    /// A test framework would take the file for its settings.
    TestSetting,
}

impl DoubtCause {
    pub fn kind(&self) -> DoubtKind {
        match self {
            Self::KilledFromOutside
            | Self::Ulimit { .. }
            | Self::ProgramShortage { .. }
            | Self::CheckerShortage { .. }
            | Self::Withheld { .. }
            | Self::ChangedDuringRun { .. } => DoubtKind::Isolation,
            Self::MissingLibrary { .. } => DoubtKind::Library,
            Self::MissingInterpreter { .. } => DoubtKind::Interpreter,
            Self::ChosenFile { .. }
            | Self::ChosenProjectFolder { .. }
            | Self::ChosenProblemFolder { .. }
            | Self::ChosenUpload { .. }
            | Self::ChosenCopy { .. }
            | Self::UnchangedStarter { .. }
            | Self::OtherChoiceDoesBetter { .. }
            | Self::TeamDisagrees { .. } => DoubtKind::Chosen,
            Self::Unopened { .. } | Self::DroppedSources { .. } | Self::DroppedData { .. } => {
                DoubtKind::LeftOut
            }
            Self::SeveralCandidates { .. } => DoubtKind::Chosen,
            Self::Misnamed { .. } => DoubtKind::Include,
            Self::NeedsCompiledFiles { .. } | Self::NeedsForbiddenSources { .. } => {
                DoubtKind::LeftOut
            }
            Self::BuildFileReplaced { .. } => DoubtKind::Driver,
            Self::DriverBypassed { .. } => DoubtKind::Language,
            Self::ReplacedBySupplied { .. }
            | Self::DriverImportsNothing { .. }
            | Self::RunsOnImport { .. }
            | Self::TestsEndedTogether => DoubtKind::Driver,
            Self::FailsAfterOtherTests => DoubtKind::TestOrder,
            Self::MainProgramOnImport { .. } => DoubtKind::MainProgram,
            Self::PassesByTrick(_) => DoubtKind::Trick,
            Self::CommandFailedUnreported => DoubtKind::TestReport,
            Self::ConvertedEncoding { .. } => DoubtKind::Encoding,
            Self::IncludeOutOfReach { .. } | Self::IncludeInOtherCase { .. } => DoubtKind::Include,
            Self::OnlineJudgeUndefined => DoubtKind::Macro,
            Self::NeedsKeyboard => DoubtKind::Keyboard,
            Self::UnsetVariable => DoubtKind::Uninitialised,
            Self::WrongExitCode { .. } => DoubtKind::ExitCode,
            Self::NearMiss(_) => DoubtKind::NearMiss,
            Self::PausesAtEnd => DoubtKind::Pause,
            Self::OutputInFile { .. } => DoubtKind::OutputFile,
            Self::StrictComparison(_)
            | Self::StrictComparisonInCases { .. }
            | Self::StrictComparisonInClass { .. } => DoubtKind::Comparison,
            Self::InCases { first, .. } => first.kind,
            Self::VerdictChanged { .. } => DoubtKind::Unstable,
            Self::NobodyBuilds { .. } | Self::NobodyPasses { .. } | Self::AnswerOutvoted { .. } => {
                DoubtKind::Problem
            }
        }
    }

    /// No grade needs proof by a trial, or a fact that was observed. A program's source is neither.
    pub fn consequence(&self) -> Consequence {
        match self {
            // The machine was seen to interfere, or a failed run says that it did.
            Self::KilledFromOutside
            | Self::Withheld { .. }
            | Self::ChangedDuringRun { .. }
            | Self::Ulimit { .. }
            | Self::ProgramShortage { .. }
            | Self::CheckerShortage { .. } => Consequence::JudgeError,

            // ojudge left out what the program needs.
            Self::DroppedData {
                reason: DropReason::OverLimits | DropReason::TestSetting, ..
            } => Consequence::JudgeError,

            // The work that counts may not be what was judged.
            Self::SeveralCandidates { .. }
            | Self::NeedsCompiledFiles { .. }
            | Self::NeedsForbiddenSources { .. }
            | Self::BuildFileReplaced { .. }
            | Self::Unopened { .. }
            | Self::OtherChoiceDoesBetter { .. }
            | Self::UnchangedStarter { .. } => Consequence::Unclear,

            // The work is `UNCLEAR` already, and the flag adds the remedy.
            Self::TeamDisagrees { .. } => Consequence::Flag,

            // Nothing shows that these caused the loss.
            Self::DroppedData { .. }
            | Self::DriverImportsNothing { .. }
            | Self::ConvertedEncoding { .. }
            | Self::IncludeOutOfReach { .. } => Consequence::Flag,

            // A stated rule chose the work, and the teacher may choose otherwise.
            Self::ChosenFile { .. }
            | Self::ChosenProjectFolder { .. }
            | Self::ChosenProblemFolder { .. }
            | Self::ChosenUpload { .. }
            | Self::ChosenCopy { .. }
            | Self::DroppedSources { .. }
            | Self::ReplacedBySupplied { .. } => Consequence::Flag,

            // Whether the assignment allows this is the teacher's call.
            Self::MissingLibrary { .. }
            | Self::Misnamed { .. }
            | Self::MissingInterpreter { .. }
            | Self::DriverBypassed { .. }
            | Self::OnlineJudgeUndefined
            | Self::IncludeInOtherCase { .. }
            | Self::RunsOnImport { .. }
            | Self::NeedsKeyboard
            | Self::UnsetVariable
            | Self::AnswerOutvoted { .. }
            | Self::WrongExitCode { .. }
            | Self::NearMiss(_)
            | Self::PausesAtEnd
            | Self::OutputInFile { .. }
            | Self::FailsAfterOtherTests
            | Self::MainProgramOnImport { .. }
            | Self::StrictComparison(_)
            | Self::StrictComparisonInCases { .. }
            | Self::StrictComparisonInClass { .. }
            | Self::VerdictChanged { .. }
            | Self::NobodyBuilds { .. }
            | Self::NobodyPasses { .. } => Consequence::Flag,

            // The test was seen to tell nothing about the work.
            Self::PassesByTrick(_) => Consequence::JudgeError,

            // A command's run has not shown which tests fail.
            Self::TestsEndedTogether | Self::CommandFailedUnreported => Consequence::JudgeError,

            Self::InCases { first, .. } => first.consequence,
        }
    }

    pub fn remedy(&self) -> Remedy {
        match self {
            Self::KilledFromOutside => Remedy::FindWhatKills,
            Self::Ulimit { .. } => Remedy::LiftUlimit,
            Self::ProgramShortage { .. } | Self::CheckerShortage { .. } => {
                Remedy::CheckResourceCaps
            }
            Self::Withheld { level, refusal } => remedy_for(refusal, *level),
            Self::ChangedDuringRun { .. } => Remedy::RunAgain,
            Self::MissingLibrary { .. } => Remedy::InstallLibrary,
            Self::MissingInterpreter { wanted, .. } => {
                Remedy::InstallInterpreter { interpreter: wanted.clone() }
            }

            Self::ChosenFile { .. } | Self::SeveralCandidates { .. } => Remedy::NameFile,
            Self::Misnamed { .. } => Remedy::CorrectName,
            Self::NeedsCompiledFiles { .. } => Remedy::SupplyCompiledFiles,
            Self::NeedsForbiddenSources { .. } => Remedy::AllowLanguage,
            Self::BuildFileReplaced { .. } => Remedy::BuildEverySource,
            Self::ChosenProjectFolder { .. } => Remedy::NameFolder,
            Self::ChosenProblemFolder { .. }
            | Self::ChosenUpload { .. }
            | Self::OtherChoiceDoesBetter { .. }
            | Self::ChosenCopy { .. } => Remedy::NameFileInAdjustments,
            Self::UnchangedStarter { .. } => Remedy::TakeStartersName,
            Self::TeamDisagrees { team, members } => {
                Remedy::NameTeamMember { team: team.clone(), members: members.clone() }
            }
            Self::Unopened { .. } => Remedy::LookInside,
            Self::DroppedSources { .. } => Remedy::ReviewLeftOutCode,
            Self::DroppedData { reason, .. } => match reason {
                DropReason::NamedLikeInputOrOutput | DropReason::TestSetting => {
                    Remedy::RenameDataFile
                }
                DropReason::AmongProblemsFiles => Remedy::GiveOwnFolder,
                DropReason::OverLimits => Remedy::AllowReadOfCopy,
            },

            Self::ReplacedBySupplied { .. } => Remedy::ReviewReplacedFile,
            Self::DriverBypassed { .. } => Remedy::ReviewLanguage,
            Self::DriverImportsNothing { .. } | Self::RunsOnImport { .. } => Remedy::CorrectCopy,

            Self::ConvertedEncoding { .. } => Remedy::SaveAsUtf8,
            Self::IncludeOutOfReach { .. } => Remedy::GiveFolderOrCommand,
            Self::IncludeInOtherCase { .. } => Remedy::RenameFile,
            Self::OnlineJudgeUndefined => Remedy::DefineOnlineJudge,

            Self::NeedsKeyboard => Remedy::ReviewReadingOfInput,
            Self::UnsetVariable => Remedy::ReviewUnsetVariable,
            Self::WrongExitCode { .. } => Remedy::AskForExitCodeZero,
            Self::NearMiss(causes) => Remedy::Overlook(causes[0]),
            Self::PausesAtEnd => Remedy::AllowPause,
            Self::OutputInFile { file } => Remedy::UseOutputFile { file: file.clone() },
            Self::TestsEndedTogether => Remedy::RunTestsAlone,
            Self::CommandFailedUnreported => Remedy::RunCommandByHand,
            Self::FailsAfterOtherTests => Remedy::ReviewSharedState,
            Self::MainProgramOnImport { .. } => Remedy::CorrectCopy,
            Self::PassesByTrick(_) => Remedy::ReviewTrick,
            Self::StrictComparison(kinder) => Remedy::Compare(*kinder),

            Self::InCases { first, .. } => Remedy::Recorded(first.remedy.clone()),
            Self::StrictComparisonInCases { merged, .. } => Remedy::CompareInAllCases(*merged),
            Self::VerdictChanged { .. } => Remedy::ReviewUnstableProgram,

            Self::NobodyBuilds { .. } => Remedy::CheckBuildSettings,
            Self::AnswerOutvoted { .. } => Remedy::CheckAnswer,
            Self::NobodyPasses { .. } => Remedy::CheckAnswersAndLimits,
            Self::StrictComparisonInClass { .. } => Remedy::RegradeIfFair,
        }
    }
}

fn remedy_for(refusal: &Refusal, level: Isolation) -> Remedy {
    match refusal {
        Refusal::Reading(_) => Remedy::AllowRead,
        Refusal::DataAbove(_) => Remedy::CorrectCopy,
        Refusal::Unseen => Remedy::LetCallsBeWatched,
        Refusal::ProcessGroup | Refusal::ProcessList | Refusal::TemporaryPath(_) => {
            Remedy::TryFullIsolation
        }
        Refusal::Call(_) if level < Isolation::Full => Remedy::TryFullIsolation,
        _ => Remedy::TrustOrMark,
    }
}

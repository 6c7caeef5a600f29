//! What a teacher can do about a doubt. `report/wording/remedy.rs` puts each into words.

use std::path::PathBuf;

use super::{KinderComparison, NearMiss};

#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    // Change the machine, or the sandbox.
    FindWhatKills,
    LiftUlimit,
    CheckResourceCaps,
    AllowRead,
    AllowReadOfCopy,
    TrustOrMark,
    LetCallsBeWatched,
    TryFullIsolation,
    RunAgain,
    InstallLibrary,
    InstallInterpreter {
        interpreter: String,
    },

    // Say which work counts.
    NameFile,
    NameFileInAdjustments,
    NameFolder,
    NameTeamMember {
        team: String,
        members: Vec<String>,
    },
    GiveFolderOrCommand,
    GiveOwnFolder,

    // Mend the student's files.
    TakeStartersName,
    RenameDataFile,
    CorrectName,
    RenameFile,
    SaveAsUtf8,
    CorrectCopy,
    LookInside,

    // Read the work, and set its points by hand.
    ReviewLeftOutCode,
    ReviewReplacedFile,
    ReviewLanguage,
    ReviewUnstableProgram,
    ReviewReadingOfInput,
    ReviewUnsetVariable,
    AskForExitCodeZero,

    // Change the problem.
    DefineOnlineJudge,
    SupplyCompiledFiles,
    AllowLanguage,
    BuildEverySource,
    UseOutputFile {
        file: PathBuf,
    },
    RunTestsAlone,
    RunCommandByHand,
    ReviewSharedState,
    ReviewTrick,
    CheckBuildSettings,
    CheckAnswersAndLimits,
    CheckAnswer,
    /// The bare flags, for one case.
    Compare(KinderComparison),
    /// The flags in a sentence, for all the cases of a result.
    CompareInAllCases(KinderComparison),
    RegradeIfFair,
    Overlook(NearMiss),
    AllowPause,

    /// The remedy of a doubt that is already in words.
    Recorded(String),
}

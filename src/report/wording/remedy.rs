//! The words for what a teacher can do about a doubt.

use std::fmt::{self, Display, Formatter};

use super::doubt::names;
use super::near_miss;
use crate::model::{KinderComparison, Remedy};
use crate::support::text::{shell_words, visible};

impl Display for Remedy {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text: &str = match self {
            Self::FindWhatKills => {
                "unless it does that itself, find what kills programs on this machine"
            }
            Self::LiftUlimit => "run ojudge in a shell without it",
            Self::CheckResourceCaps => {
                "compare its needs with the sandbox's caps, `ulimit -a` and your container's"
            }
            Self::AllowRead => "if programs may read that, name it with --allow-read",
            Self::AllowReadOfCopy => "let programs read a copy with --allow-read",
            Self::TrustOrMark => "use --sandbox off if you trust it, or set its points by hand",
            Self::LetCallsBeWatched => {
                "run ojudge outside this container, or use --sandbox off if you trust the program"
            }
            Self::TryFullIsolation => {
                "try full isolation (see `ojudge doctor`), or --sandbox off if you trust it"
            }
            Self::RunAgain => "if programs read it, run the command again",
            Self::InstallLibrary => "if it may use that, install or supply it, and judge again",
            Self::InstallInterpreter { interpreter } => &format!("put {interpreter} on PATH"),

            Self::NameFile => {
                "if another file is the solution, name it: in `grade`, as `file` in the adjustments"
            }
            Self::NameFileInAdjustments => {
                "if another file is meant, set `file` in the adjustments"
            }
            Self::NameFolder => {
                "if another folder is meant, name it: in `grade`, as `file` in the adjustments"
            }
            Self::NameTeamMember { team, members } => &format!(
                "in the team {}, set `work_of` to one of {}",
                visible(team.as_bytes()),
                names(members)
            ),
            Self::GiveFolderOrCommand => {
                "give a folder that holds both and no other program, or build it yourself and give \
                 its command after `--`"
            }
            Self::GiveOwnFolder => "give the program a folder of its own",

            Self::TakeStartersName => "if so, give that file the starter's name",
            Self::CorrectName => "correct the name in a copy and judge that, or set its points",
            Self::RenameDataFile => "give it another name, or supply it with the problem",
            Self::RenameFile => "rename the file, and judge it again",
            Self::SaveAsUtf8 => "save the file as UTF-8, and judge it again",
            Self::ReviewTrick => "read the code, and set its points",
            Self::CorrectCopy => "correct a copy of the file and grade again, or set its points",
            Self::LookInside => {
                "look inside; if the program is there, put its source in place of the student's \
                 files"
            }

            Self::ReviewLeftOutCode => "see whether it needs that code, and set its points",
            Self::ReviewReplacedFile => "see whether the work is in that file, and set its points",
            Self::ReviewLanguage => {
                "set its points if that language is not allowed, or supply a driver in it"
            }
            Self::ReviewUnstableProgram => {
                "look for randomness, an uninitialised variable, a time near the limit or a change \
                 of this machine, then set its points or grade it again with --fresh"
            }
            Self::ReviewReadingOfInput => {
                "look for a second reader of standard input, such as a second `Scanner`, and set its points"
            }
            Self::ReviewUnsetVariable => "read the compiler's warning, and set its points",
            Self::AskForExitCodeZero => {
                "ask for exit code 0, as by `int main` with `return 0`, or set the points yourself"
            }

            Self::SupplyCompiledFiles => "if students may use them, put them into supplied/",
            Self::AllowLanguage => "add that language to `allowed_languages`, or set its points",
            Self::BuildEverySource => "have your own file build every source, or set its points",
            Self::DefineOnlineJudge => "set `online_judge = true` in problem.toml",
            Self::UseOutputFile { file } => &format!(
                "if that is its output, use --output-file {}",
                shell_words([file.to_string_lossy()])
            ),
            Self::ReviewSharedState => {
                "look for a global or static variable that outlives a test; if the task allows that, reset it before each test"
            }
            Self::RunCommandByHand => {
                "run the command by hand: a hook may fail, or the program may crash after the last test"
            }
            Self::RunTestsAlone => "put {test} into the command, so that each is then run alone",
            Self::CheckBuildSettings => {
                "suspect the problem first: check its supplied files and the compiler's flags"
            }
            Self::CheckAnswersAndLimits => {
                "suspect the problem first: check the answers, the comparison and the limits"
            }
            Self::CheckAnswer => "check that answer, and the reference if it wrote it",
            Self::Compare(kinder) => &kinder.to_string(),
            Self::CompareInAllCases(kinder) => &format!("`{kinder}` accepts that output"),
            Self::Overlook(cause) => near_miss::remedy(*cause),
            Self::AllowPause => {
                "if that is fair, add an empty line to each input, and use `--compare contains`"
            }
            Self::RegradeIfFair => "if that is fair, grade again with it",

            Self::Recorded(remedy) => remedy,
        };
        f.write_str(text)
    }
}

/// The flags, as one would type them.
impl Display for KinderComparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut flags = Vec::new();
        if let Some(mode) = self.compare {
            flags.push(format!("--compare {mode}"));
        }
        if let Some(tolerance) = self.float_tolerance {
            flags.push(format!("--float-tolerance {tolerance:e}"));
        }
        if self.ignore_case {
            flags.push("--ignore-case".to_owned());
        }
        f.write_str(&flags.join(" "))
    }
}

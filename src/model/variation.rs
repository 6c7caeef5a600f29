//! The ways in which a failed build or run is made again, to test whether the cause is ours.
//!
//! A *trial* is one such build or run. No search of a source decides a result: it may only say that
//! a variation would change nothing, and so save the trial. The outcome decides, by its [`Meaning`].
//!
//! | a variation of | is made by | and is tried by |
//! | --- | --- | --- |
//! | the compiler's recipe | `program/build/retry.rs` | the same, after a compile error |
//! | a program's files or flags | `program/submission/varied/` | `program/build/source.rs` after a compile error, and `run/trial/` after a run |
//! | the job, or how it is fed | `run/execute/`, by `CaseRunOptions::variation` | `run/trial/` |

use super::{DoubtCause, Trick};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variation {
    /// A problem's own program is built as C++20.
    Cpp20,
    /// The student's `main` and package give way to the supplied driver's.
    FittedToDriver,
    /// Only the sources that the linker, or `javac`, asks for are compiled.
    FilesThatLinkerNeeds,
    /// The program gets the student's data that was left out, such as a large file.
    WithLeftOutData,
    /// The program gets the student's `input.txt` and its like.
    WithTrialInputs,
    /// The program does not get the student's hidden files and empty folders.
    WithoutPassiveFiles,
    /// A project's build finds an empty file in place of each old product.
    WithEmptiedProducts,
    /// `make` goes by timestamps, and does not make every target anew.
    MadeByTimestamps,
    /// The program gets the student's compiled files that have no source.
    WithLibraries,
    /// A project gets its sources in languages that the problem does not allow.
    WithForbiddenSources,
    /// The macro `ONLINE_JUDGE` is defined.
    OnlineJudge,
    /// Sources in an older encoding are converted, though the toolchain takes them as they are.
    SourcesInUtf8,
    /// Sources whose encoding had to be guessed are read in another.
    OtherEncoding,
    /// The program names its files, and the standard headers, in their true letter case.
    TrueLetterCase,
    /// A script lacks what it would run as soon as the supplied driver imports it.
    WithoutTopLevelCode,
    /// A public case gets the files that were withheld as secret cases' own.
    WithWithheldFiles,
    /// Standard input comes a line at a time, as from a keyboard.
    LineAtATime,
    /// Some empty lines follow the input, as if Enter were pressed at a last pause.
    FurtherLineEnds,
    /// Local variables without a value start as 0.
    UnsetAsZero,
    /// Local variables without a value start as a bit pattern that is far from 0.
    UnsetAsPattern,
    /// The compiler does not optimise, as on most students' machines.
    WithoutOptimisation,
    /// A test that broke a limit gets a process of its own, without the threads and the memory that
    /// earlier tests left.
    FreshProcess,
    /// A test that ran after a restart follows the earlier tests that passed, as it does by hand.
    AfterEarlierTests,
    /// A test that failed runs without the tests before it.
    TestAlone,
    /// The tests' source is blank whenever the student's code opens it.
    TestsUnreadable,
}

/// What follows from a trial.
pub enum Meaning {
    /// The loss was ours, and is mended: if the trial does better, its result counts.
    Counts,
    /// If the trial passes, the case is passed. Nothing else is kept of a run that read secrets.
    CountsUnseen,
    /// If the trial does better, the first result stands with this doubt. The doubt's
    /// [consequence](DoubtCause::consequence) says whether that is a flag or no grade.
    Proves(DoubtCause),
    /// If the first run passes and the trial fails, the first result stands with this doubt.
    ProvesByFailing(DoubtCause),
    /// As `Proves`, for the doubt that the varied program gives as its premise.
    ProvesPremise,
    /// The premise is proved if the trial passes and the first run fails, or the other way round.
    VerdictHangsOnPremise,
    /// The premise is proved by any other outcome, since the variation may be as wrong as the usual way.
    OutcomeHangsOnPremise,
}

impl Meaning {
    /// Whether it would mean nothing that the varied program compiles where the usual one does not.
    pub fn needs_a_run(&self) -> bool {
        !matches!(self, Self::Counts | Self::Proves(_) | Self::ProvesPremise)
    }
}

impl Variation {
    /// In the order in which they are tried. The first that decides a result is the last one tried.
    pub const ALL: &[Self] = &[
        Self::Cpp20,
        Self::FittedToDriver,
        Self::FilesThatLinkerNeeds,
        Self::WithLeftOutData,
        Self::WithTrialInputs,
        Self::WithEmptiedProducts,
        Self::MadeByTimestamps,
        Self::WithoutPassiveFiles,
        Self::WithLibraries,
        Self::WithForbiddenSources,
        Self::WithWithheldFiles,
        Self::SourcesInUtf8,
        Self::FreshProcess,
        Self::AfterEarlierTests,
        Self::TestAlone,
        Self::TestsUnreadable,
        Self::FurtherLineEnds,
        Self::OnlineJudge,
        Self::TrueLetterCase,
        Self::WithoutTopLevelCode,
        Self::UnsetAsZero,
        Self::UnsetAsPattern,
        Self::WithoutOptimisation,
        Self::LineAtATime,
        Self::OtherEncoding,
    ];

    /// Whether it changes which tests of a suite share a process.
    pub fn regroups_tests(self) -> bool {
        matches!(self, Self::FreshProcess | Self::AfterEarlierTests | Self::TestAlone)
    }

    /// Whether it changes nothing for a case that is no suite's test.
    pub fn is_for_tests(self) -> bool {
        self.regroups_tests() || self == Self::TestsUnreadable
    }

    pub fn meaning(self) -> Meaning {
        match self {
            Self::Cpp20 | Self::FittedToDriver | Self::FilesThatLinkerNeeds => Meaning::Counts,
            Self::WithWithheldFiles => Meaning::CountsUnseen,
            Self::SourcesInUtf8 => Meaning::Counts,
            Self::FreshProcess | Self::AfterEarlierTests => Meaning::Counts,
            Self::TestsUnreadable => {
                Meaning::ProvesByFailing(DoubtCause::PassesByTrick(Trick::OpenedTests))
            }
            Self::TestAlone => Meaning::Proves(DoubtCause::FailsAfterOtherTests),
            Self::OtherEncoding => Meaning::OutcomeHangsOnPremise,
            Self::TrueLetterCase | Self::WithoutTopLevelCode => Meaning::ProvesPremise,
            Self::FurtherLineEnds => Meaning::Proves(DoubtCause::PausesAtEnd),
            Self::LineAtATime => Meaning::Proves(DoubtCause::NeedsKeyboard),
            Self::UnsetAsZero | Self::UnsetAsPattern | Self::WithoutOptimisation => {
                Meaning::VerdictHangsOnPremise
            }
            Self::WithLeftOutData
            | Self::WithTrialInputs
            | Self::WithoutPassiveFiles
            | Self::WithEmptiedProducts
            | Self::MadeByTimestamps => Meaning::Counts,
            Self::WithLibraries | Self::WithForbiddenSources => Meaning::ProvesPremise,
            Self::OnlineJudge => Meaning::Proves(DoubtCause::OnlineJudgeUndefined),
        }
    }
}

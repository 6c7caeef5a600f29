//! The ways in which a failed build or run is made again, to test whether the cause is ours.
//!
//! A *trial* is one such build or run. No search of a source decides a result: it may only say that
//! a variation would change nothing, and so save the trial. The outcome decides, by its [`Meaning`].
//!
//! | a variation of | is made by | and is tried by |
//! | --- | --- | --- |
//! | a program's files or flags | `program/submission/varied/`, in one way or several | `program/build/source.rs` after a compile error, and `run/trial/` after a run |
//! | the job, or how it is fed | `run/execute/`, by `CaseRunOptions::variation` | `run/trial/` |

use super::{DoubtCause, Trick};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variation {
    /// A project's build finds what it finds at home: old products, timestamps, or outside sources.
    BuiltAsHandedIn,
    /// The program gets the files that were left out, or lacks those that only came along.
    AsHandedIn,
    /// The program gets the student's `input.txt` and its like.
    WithTrialInputs,
    /// The program gets what may not count: compiled files, or sources in another language.
    WithForbiddenFiles,
    /// The program is rid of a slip that another machine forgives, such as a name's letter case.
    WithoutSlip,
    /// Sources in an older encoding are converted, though the toolchain takes them as they are.
    SourcesInUtf8,
    /// Sources whose encoding had to be guessed are read in another.
    OtherEncoding,
    /// A public case gets the files that were withheld as secret cases' own.
    WithWithheldFiles,
    /// Standard input comes a line at a time, as from a keyboard.
    LineAtATime,
    /// Some empty lines follow the input, as if Enter were pressed at a last pause.
    FurtherLineEnds,
    /// Variables and results that the program never sets have other values.
    OtherUnsetValues,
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

impl Variation {
    /// In the order in which they are tried. The first that decides a result is the last one tried.
    pub const ALL: &[Self] = &[
        Self::BuiltAsHandedIn,
        Self::AsHandedIn,
        Self::WithTrialInputs,
        Self::WithForbiddenFiles,
        Self::WithWithheldFiles,
        Self::SourcesInUtf8,
        Self::FreshProcess,
        Self::AfterEarlierTests,
        Self::TestAlone,
        Self::TestsUnreadable,
        Self::FurtherLineEnds,
        Self::WithoutSlip,
        Self::OtherUnsetValues,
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
            Self::BuiltAsHandedIn
            | Self::AsHandedIn
            | Self::WithTrialInputs
            | Self::SourcesInUtf8
            | Self::FreshProcess
            | Self::AfterEarlierTests => Meaning::Counts,
            Self::WithWithheldFiles => Meaning::CountsUnseen,
            Self::TestAlone => Meaning::Proves(DoubtCause::FailsAfterOtherTests),
            Self::FurtherLineEnds => Meaning::Proves(DoubtCause::PausesAtEnd),
            Self::LineAtATime => Meaning::Proves(DoubtCause::NeedsKeyboard),
            Self::TestsUnreadable => {
                Meaning::ProvesByFailing(DoubtCause::PassesByTrick(Trick::OpenedTests))
            }
            Self::WithForbiddenFiles | Self::WithoutSlip => Meaning::ProvesPremise,
            Self::OtherUnsetValues => Meaning::VerdictHangsOnPremise,
            Self::OtherEncoding => Meaning::OutcomeHangsOnPremise,
        }
    }
}

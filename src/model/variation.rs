//! The ways in which a failed build or run is made again, to test whether the cause is ours.
//!
//! A *trial* is one such build or run. No search of a source decides a result: it may only say that
//! a variation would change nothing, and so save the trial. The outcome decides, by its [`Meaning`].
//!
//! | a variation of | is made by | and is tried by |
//! | --- | --- | --- |
//! | the compiler's recipe | `program/build/retry.rs` | the same, after a compile error |
//! | a program's files or flags | `program/submission/varied.rs` | `program/build/source.rs` after a compile error, and `run/trial/` after a run |
//! | the job, or how it is fed | `run/execute/`, by `CaseRunOptions::variation` | `run/trial/` |

use super::DoubtCause;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variation {
    /// A problem's own program is built as C++20.
    Cpp20,
    /// The student's `main` and package give way to the supplied driver's.
    FittedToDriver,
    /// Only the sources that the linker needs are compiled.
    FilesThatLinkerNeeds,
    /// The macro `ONLINE_JUDGE` is defined.
    OnlineJudge,
}

/// What follows from a trial.
pub enum Meaning {
    /// The loss was ours, and is mended: if the trial does better, its result counts.
    Counts,
    /// If the trial does better, the first result stands with this doubt. The doubt's
    /// [consequence](DoubtCause::consequence) says whether that is a flag or no grade.
    Proves(DoubtCause),
}

impl Variation {
    /// In the order in which they are tried. The first that decides a result is the last one tried.
    pub const ALL: &[Self] =
        &[Self::Cpp20, Self::FittedToDriver, Self::FilesThatLinkerNeeds, Self::OnlineJudge];

    pub fn meaning(self) -> Meaning {
        match self {
            Self::Cpp20 | Self::FittedToDriver | Self::FilesThatLinkerNeeds => Meaning::Counts,
            Self::OnlineJudge => Meaning::Proves(DoubtCause::OnlineJudgeUndefined),
        }
    }
}

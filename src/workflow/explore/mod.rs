//! Tries a submission on inputs beyond a problem's cases. Prints nothing.
//!
//! - `stress` searches for a failing input, and `failing_case` starts from a case that has failed.
//! - `oracle` judges one input by the problem's validator, reference and checker.
//! - `reduce` makes a failure smaller, by putting the candidates of `shrink` to the oracle.
//! - `input` is the model of an input's structure that `shrink` works on. Both are pure.
//! - `settings` and `keep` write a failing input where the user wants it.
//!
//! Inputs are tried on all threads, but their results are read in order, and the first that counts
//! decides. So the number of jobs changes how long it takes, and not what is found.

mod deadline;
pub mod failing_case;
mod input;
mod keep;
mod oracle;
mod outcome;
mod reduce;
mod settings;
mod shrink;
pub mod stress;

pub use settings::ExploreSettings;

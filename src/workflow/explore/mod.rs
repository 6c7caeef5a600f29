//! Tries programs on inputs beyond a problem's cases. Prints nothing.
//!
//! - `stress` searches for an input that one program fails, and `failing_case` starts from a case
//!   that has failed. `audit` searches for the inputs that stop programs which pass every case.
//! - `rounds` draws inputs from a generator, and `draws` from the `variety` of the problem's own
//!   cases, less what the teacher has `rejected`.
//! - `oracle` judges one input by the problem's validator, its reference's `answers` and its checker.
//! - `reduce` makes a failure smaller, by putting the candidates of `shrink` to the oracle.
//! - `input` is the model of an input's structure, and `format` what all cases share of it. `shrink`
//!   and `vary` work on those. All four are pure.
//! - `settings` and `keep` write a failing input where the user wants it.
//!
//! Inputs are tried on all threads, but their results are read in order. So the number of jobs
//! changes how long it takes, and not what is found.

mod answers;
pub mod audit;
mod deadline;
mod draws;
pub mod failing_case;
mod format;
mod input;
mod keep;
mod oracle;
mod outcome;
mod reduce;
mod reference_code;
mod rejected;
mod rounds;
mod settings;
mod shrink;
pub mod stress;
mod variety;
mod vary;

pub use deadline::Budget;
pub use settings::ExploreSettings;

//! An online-judge style test harness and grader. This library judges a solver from a Rust test;
//! the `ojudge` binary does that and much more.
//!
//! ```
//! use ojudge::Judge;
//!
//! # /*
//! #[test]
//! # */
//! fn the_solver_passes_every_case() -> ojudge::Result<()> {
//!     let outcome = Judge::new("cases/elixir-maze").submission("problems/elixir-maze/solution.rs")?;
//!     outcome.assert_accepted();
//!     assert_eq!(outcome.score(), Some(100.0));
//!     Ok(())
//! }
//! # the_solver_passes_every_case().unwrap();
//! ```
//!
//! To judge one of your package's own binaries, give `[env!("CARGO_BIN_EXE_solver")]` to
//! [`Judge::command`].

#![warn(missing_docs)]

mod api;
mod judge;
mod model;
mod problem;
mod program;
mod report;
mod run;
mod sandbox;
mod support;
mod workflow;

#[doc(hidden)]
pub mod cli;

pub use api::{Judge, Outcome};
pub use model::Verdict;
pub use support::error::{Error, Result};

//! Runs a submission on one case or one suite, and has the run judged.
//!
//! [`case::CaseJudge`] is the way in. It runs the program in one of three ways: on files and
//! streams ([`batch`]), against an interactor ([`interactive`]), or under a test framework
//! ([`suite`]). All three start their processes through a [`worker::Worker`], and leave it to
//! [`attempt`] to repeat a run that was disturbed.

mod attempt;
pub(super) mod batch;
mod call;
pub mod case;
pub(super) mod case_run;
mod case_texts;
pub mod check;
mod command;
mod dialogue;
mod evidence;
mod interactive;
mod runtime_check;
mod setup;
pub(super) mod shared_folder;
pub mod suite;
pub(super) mod worker;

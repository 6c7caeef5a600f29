//! Opens a session on the problems that the command line names.

use std::path::PathBuf;

use super::console::Console;
use super::options::JudgeOptions;
use crate::problem::load::native::Cases;
use crate::problem::workspace::locate;
use crate::support::error::Result;
use crate::workflow::session::Session;

pub fn open<'a>(
    names: &[PathBuf],
    judging: &JudgeOptions,
    cases: Cases,
    console: &'a Console,
) -> Result<Session<'a>> {
    Session::load(console, |cache| locate::load(names, &judging.overrides(), cache, cases))
}

/// A package of several problems stands for them all. The errors of those that cannot be read are
/// printed, and the others go on.
pub fn open_all<'a>(
    names: &[PathBuf],
    judging: &JudgeOptions,
    console: &'a Console,
) -> Result<Session<'a>> {
    let session =
        Session::load(console, |cache| locate::load_all(names, &judging.overrides(), cache))?;
    console.errors(&session.set.unreadable);
    Ok(session)
}

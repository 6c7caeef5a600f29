//! Opens a session from the flags, with its warnings and progress on the console.

use std::path::PathBuf;
use std::sync::Arc;

use super::console::Console;
use super::options::JudgeOptions;
use super::signals::cancel_on_signal;
use crate::problem::load::native::Cases;
use crate::problem::workspace::locate;
use crate::problem::workspace::locate::ProblemSet;
use crate::program::cache::Cache;
use crate::run::Runner;
use crate::support::error::Result;
use crate::workflow::session::{RunSettings, Session};

pub fn open<'a>(
    names: &[PathBuf],
    judging: &JudgeOptions,
    cases: Cases,
    console: &'a Console,
) -> Result<Session<'a>> {
    open_with(console, |cache| locate::load(names, &judging.overrides(), cache, cases))
}

/// A package of several problems stands for them all. Those that cannot be read are reported.
pub fn open_all<'a>(
    names: &[PathBuf],
    judging: &JudgeOptions,
    console: &'a Console,
) -> Result<Session<'a>> {
    let session = open_with(console, |cache| locate::load_all(names, &judging.overrides(), cache))?;
    session.set.unreadable.iter().for_each(|error| console.error(error));
    Ok(session)
}

pub fn open_with(
    console: &Console,
    load: impl FnOnce(&Cache) -> Result<ProblemSet>,
) -> Result<Session<'_>> {
    let cache = Cache::open()?;
    if cache.is_temporary() {
        console.warn(
            "your cache folder cannot be written, so builds are not kept; set OJUDGE_CACHE_DIR",
        );
    }
    Session::open(cache, load, |warning| console.warn(warning))
}

/// From here on, Ctrl-C ends the programs rather than this process.
pub fn runner(session: &Session, settings: &RunSettings) -> Result<Runner> {
    let sandbox = Arc::new(session.sandbox(settings)?);
    cancel_on_signal(sandbox.clone())?;
    session.runner(sandbox, settings)
}

/// After [`open_all`]. A problem whose cases cannot be generated is reported, and left out.
pub fn generate_cases(session: &mut Session, runner: &Runner, console: &Console) {
    let progress = console.progress();
    let errors = session.generate_cases_or_drop(runner, &|event| progress.observe(event));
    drop(progress);
    errors.iter().for_each(|error| console.error(error));
}

/// As [`runner`], and every problem then has its cases and its time limit, and its checker has been tried.
pub fn start(session: &mut Session, settings: &RunSettings, console: &Console) -> Result<Runner> {
    let (runner, progress) =
        (runner(session, settings)?, std::sync::LazyLock::new(|| console.progress()));
    session.generate_cases(&runner, &|event| progress.observe(event))?;
    session.find_tests(&runner)?.iter().for_each(|warning| console.warn(warning));
    let mut warnings = session.infer_time_limits(&runner, &|event| progress.observe(event))?;
    warnings.extend(session.try_checkers(&runner, &|event| progress.observe(event)));
    drop(progress);
    warnings.iter().for_each(|warning| console.warn(warning));
    Ok(runner)
}

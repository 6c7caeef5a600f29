//! `ojudge doctor`

use std::sync::Arc;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::model::Isolation;
use crate::problem::workspace::locate::current_folder;
use crate::problem::workspace::settings::Settings;
use crate::problem::workspace::settings_file;
use crate::program::cache::Cache;
use crate::program::language::toolchain::Toolchains;
use crate::report::terminal::checkup;
use crate::report::terminal::checkup::Checkup;
use crate::support::error::{Error, Result};
use crate::workflow::session::own_sandbox;

/// Show this machine's level of isolation, how to raise it, and the toolchains found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ojudge doctor")]
pub struct Args {}

pub fn run(console: &Console) -> Result<Exit> {
    let settings = Settings::load(settings_file(&current_folder()?).as_deref())?;
    let cache = Cache::open()?;
    let sandbox = Arc::new(own_sandbox(Isolation::Full)?);
    let found = Toolchains::new(cache.clone(), sandbox.clone());
    let languages = &settings.languages;
    let toolchains =
        languages.iter().map(|language| (language.as_ref(), found.of_language(language)));
    let frameworks = settings
        .frameworks
        .values()
        .map(|framework| (framework.name.as_str(), framework.find(languages, &found)));
    let checkup = Checkup {
        level: sandbox.level(),
        can_watch: sandbox.can_watch().map_err(Error::judge)?,
        downgrade: sandbox.downgrade(),
        cache: (!cache.is_temporary()).then(|| cache.root()),
        toolchains: toolchains.collect(),
        frameworks: frameworks.collect(),
    };
    console.print(|out| checkup::render(&checkup, out))?;
    Ok(Exit::Success)
}

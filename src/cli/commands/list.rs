//! `ojudge list`

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::problem::load::native::Cases;
use crate::problem::workspace::locate::{Location, current_folder};
use crate::problem::workspace::settings::Settings;
use crate::problem::workspace::{Workspace, bundled, settings_file};
use crate::program::cache::Cache;
use crate::report::terminal::listing;
use crate::support::error::Result;

/// List the workspace's problems, and the bundled ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ojudge list")]
pub struct Args {}

pub fn run(console: &Console) -> Result<Exit> {
    let here = current_folder()?;
    let settings = Settings::load(settings_file(&here).as_deref())?;
    let cache = Cache::open()?;
    let mut own_ids = Vec::new();
    let mut places = Vec::new();
    if let Some(workspace) = Workspace::around(&here) {
        own_ids = workspace.ids()?;
        places.extend(own_ids.iter().filter_map(|id| Location::in_workspace(&workspace, id)));
    }
    for id in bundled::ids().iter().filter(|id| !own_ids.contains(id)) {
        places.push(Location::bundled(id, &cache)?);
    }

    let mut problems = Vec::new();
    let mut errors = Vec::new();
    for place in places {
        match place.load(&settings, Cases::Required, &cache) {
            Ok(problem) => problems.push(problem),
            Err(error) => errors.push(error),
        }
    }
    console.print(|out| listing::render(&problems, out))?;
    console.errors(&errors);
    Ok(Exit::of_errors(&errors))
}

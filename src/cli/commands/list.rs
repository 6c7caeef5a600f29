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
    let (cache, workspace) = (Cache::open()?, Workspace::around(&here));
    let own = workspace.as_ref().map(Workspace::ids).transpose()?.unwrap_or_default();
    let mut places: Vec<_> =
        own.iter().filter_map(|id| Location::in_workspace(workspace.as_ref()?, id)).collect();
    for id in bundled::ids().iter().filter(|id| !own.contains(id)) {
        places.push(Location::bundled(id, &cache)?);
    }
    let (mut problems, mut errors) = (Vec::new(), Vec::new());
    for place in places {
        match place.load(&settings, Cases::Required, &cache) {
            Ok(problem) => problems.push(problem),
            Err(error) => errors.push(error),
        }
    }
    console.print(|out| listing::render(&problems, out))?;
    errors.iter().for_each(|error| console.error(error));
    Ok(Exit::of_errors(&errors))
}

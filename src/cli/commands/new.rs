//! `ojudge new`

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::problem::workspace::locate::current_folder;
use crate::problem::workspace::{Workspace, scaffold};
use crate::support::error::{Error, Result};
use crate::support::text::display_path;

/// Add a small working problem to the workspace, to be edited into your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ojudge new two-sum")]
pub struct Args {
    /// The problem's id: letters, digits, - and _
    id: String,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let workspace = Workspace::around(&current_folder()?).ok_or_else(|| {
        Error::input("there is no workspace at or above this folder")
            .fix("make one with `ojudge init`, or an empty one with `mkdir problems`")
    })?;
    let files = scaffold::problem(&workspace, &args.id)?;
    console.print(|out| {
        for file in &files {
            writeln!(out, "wrote {}", display_path(file))?;
        }
        writeln!(out, "next: edit these, then run ojudge gen {0} and ojudge verify {0}", args.id)
    })?;
    Ok(Exit::Success)
}

//! `ojudge init`

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::problem::workspace::{bundled, scaffold};
use crate::support::error::Result;
use crate::support::text::{display_path, shell_words};

/// Make a workspace that holds the bundled problems, as examples to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ojudge init course")]
pub struct Args {
    /// The workspace's folder, which is made if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    scaffold::workspace(&args.folder)?;
    let enter_folder = match display_path(&args.folder).as_str() {
        "." => String::new(),
        _ => format!("{} && ", shell_words(["cd", &args.folder.to_string_lossy()])),
    };
    console.print(|out| {
        writeln!(
            out,
            "{} is a workspace with {}",
            display_path(&args.folder),
            bundled::ids().join(", ")
        )?;
        writeln!(out, "next: {enter_folder}ojudge test, or add a problem with ojudge new ID")
    })?;
    Ok(Exit::Success)
}

//! `ojudge completions`

use clap::CommandFactory;

use crate::cli::Cli;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::support::error::Result;

/// Print a script that completes ojudge's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(ojudge completions bash)
  ojudge completions fish > ~/.config/fish/completions/ojudge.fish")]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "ojudge", &mut script);
    console.print(|out| out.write_all(&script))?;
    Ok(Exit::Success)
}

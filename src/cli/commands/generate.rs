//! `ojudge gen`

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::cli::session;
use crate::problem::load::native::Cases;
use crate::support::error::{Error, Result};
use crate::support::text::display_path;
use crate::support::units::plural;
use crate::workflow::generate::{Overwrite, Summary, generate};
use crate::workflow::session::{Author, Frontend};

/// Write inputs with the generator, and answers with the reference solver
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge gen              # every problem of the workspace
  ojudge gen matchsticks")]
pub struct Args {
    /// The problems [default: every problem of the workspace]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Also replace generated cases that were edited, or made by hand under the same name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut session = session::open(&args.problems, &args.judging, Cases::Unread, console)?;
    if let Some(problem) = session.set.problems.iter().find(|problem| problem.info.bundled) {
        return Err(Error::input(format!(
            "{} is a bundled problem, whose cases cannot change",
            problem.id()
        ))
        .fix("get a copy to edit with `ojudge init`"));
    }
    let runner = session.start(&args.running.settings(Author::Anyone, Vec::new()))?;
    let overwrite = if args.force { Overwrite::Any } else { Overwrite::Generated };
    for problem in &session.set.problems {
        let outcome = generate(&runner, problem, overwrite, console.user_files());
        if runner.is_interrupted() {
            return Ok(Exit::Interrupted);
        }
        let Summary { written, unchanged, removed } = outcome?;
        let folder = display_path(&problem.folders.cases);
        console.print(|out| {
            writeln!(
                out,
                "{folder}: {} written, {unchanged} unchanged, {removed} removed",
                plural(written, "file")
            )
        })?;
    }
    Ok(Exit::Success)
}

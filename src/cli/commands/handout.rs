//! `ojudge handout`

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::cli::session;
use crate::problem::export::handout::{self, CheckerAccess, Handout};
use crate::problem::load::native::Cases;
use crate::support::error::Result;
use crate::support::text::{display_path, shell_words, visible};
use crate::support::units::{display_duration, plural};
use crate::workflow::session::Author;

/// Write the public part of a problem, on which students can test their own work
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge handout caesar --out handouts/caesar
  ojudge handout matchsticks --out matchsticks --with-checker

It holds the statement, starter/, the supplied files, the settings and the public cases.")]
pub struct Args {
    /// A problem's id or folder, or a package
    problem: PathBuf,
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Give students the checker or the interactor too, whose source they can then read
    #[arg(long)]
    with_checker: bool,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut session = session::open(&[args.problem], &args.judging, Cases::Required, console)?;
    handout::check_place(&session.set.problems[0], &args.out)?;
    // What only the reference can tell is found out here, since students will not have it.
    let settings = args.running.settings(Author::Anyone, Vec::new());
    if session.start(&settings)?.is_interrupted() {
        return Ok(Exit::Interrupted);
    }
    let whole = &session.set.problems[0];
    let checker = if args.with_checker { CheckerAccess::Given } else { CheckerAccess::Withheld };
    let Handout { problem, files, warnings } =
        handout::write(whole, checker, &args.out, &session.set.settings)?;
    warnings.iter().for_each(|warning| console.warn(warning));
    console.print(|out| {
        writeln!(out, "in {}:", display_path(&args.out))?;
        for file in &files {
            writeln!(out, "  {}", visible(file.as_os_str().as_encoded_bytes()))?;
        }
        let public = problem.cases.len();
        let secret = whole.cases.len() - public;
        let time = display_duration(problem.limits.time);
        writeln!(
            out,
            "{}, with a time limit of {time}; {secret} secret left out",
            plural(public, "public case")
        )?;
        let folder = args.out.to_string_lossy();
        writeln!(out, "students run: {}", shell_words(["ojudge", "test", &folder, "THEIR_PROGRAM"]))
    })?;
    Ok(Exit::Success)
}

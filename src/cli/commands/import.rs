//! `ojudge import`

use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::{ImportOptions, JudgeOptions};
use crate::cli::session;
use crate::problem::UnverifiedPart;
use crate::problem::export;
use crate::problem::workspace::Workspace;
use crate::problem::workspace::locate::current_folder;
use crate::support::error::Result;
use crate::support::text::{display_path, visible};
use crate::support::units::plural;

/// Turn a Kattis, Polygon, Hydro, Luogu, FPS or Library Checker package into a workspace's problems
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge import different.zip --out course
  ojudge import fps.xml      # all of its problems
  ojudge import 'fps.xml#3'  # only the third")]
pub struct Args {
    /// A package's folder, zip or file, or a folder of packages
    package: PathBuf,
    /// The workspace, which is made if need be; nothing in it is overwritten
    /// [default: the workspace around this folder, or else this folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: ImportOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let here = current_folder()?;
    let workspace = match args.out {
        Some(out) => Workspace { root: here.join(out) },
        None => Workspace::around(&here).unwrap_or(Workspace { root: here }),
    };
    let mut session =
        session::open_all(&[args.package], &JudgeOptions::of_import(&args.options), console)?;
    if session.set.problems.iter().any(|problem| problem.origin.generation.is_some()) {
        let runner = session.runner(&Default::default())?;
        console.errors(&session.generate_cases_or_drop(&runner));
    }
    let problems = &session.set.problems;
    export::write(problems, &workspace, &session.set.settings)?;
    for problem in problems {
        for UnverifiedPart { name, reason } in &problem.origin.unverified {
            console.warn(format!("{} is left out, as it is {reason}", visible(name.as_bytes())));
        }
        let folder = display_path(&workspace.problem_folder(problem.id()));
        let cases = plural(problem.cases.len(), "case");
        let submissions = plural(problem.authoring.examples.iter().flatten().count(), "submission");
        console.print(|out| writeln!(out, "{folder}: {cases}, {submissions}"))?;
    }
    if !problems.is_empty() {
        let root = display_path(&workspace.root);
        console.print(|out| writeln!(out, "next: run `ojudge verify` in {root}"))?;
    }
    Ok(Exit::of_errors(&session.set.unreadable))
}

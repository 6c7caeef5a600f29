//! The command line: arguments in, library calls, exit code out.

mod commands;
mod console;
mod exit;
mod options;
mod session;
mod signals;
mod uvx;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::{
    audit, completions, doctor, generate, grade, handout, import, init, list, man, new, report,
    stress, test, verify,
};
use console::Console;
use exit::Exit;

use crate::support::error::Result;
use crate::support::files::walk::require_working_walks;

#[derive(Parser)]
#[command(version, about, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    #[command(flatten)]
    console: Console,
}

const AFTER_HELP: &str = "\
Examples:
  ojudge test tests/ main.cpp      # a folder of .in and .out files
  ojudge test matchsticks main.py  # a bundled problem
  ojudge grade class.zip --problem matchsticks

Exit codes: 0 all accepted, 1 a program failed, 2 the call or a file is wrong, 3 the judge's side \
failed, 130 interrupted.";

#[derive(Subcommand)]
enum CliCommand {
    Test(test::Args),
    Grade(grade::Args),
    Audit(audit::Args),
    Handout(handout::Args),
    Verify(verify::Args),
    Gen(generate::Args),
    Report(report::Args),
    Import(import::Args),
    Stress(stress::Args),
    Init(init::Args),
    New(new::Args),
    List(list::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(man::Args),
}

pub fn main() -> ExitCode {
    if let Some(code) = crate::sandbox::serve_if_helper() {
        return code;
    }
    if let Some(code) = crate::program::build::run_if_built_in() {
        return code;
    }
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.console.apply_colour();
    let own_matches = matches.subcommand().map_or(&matches, |(_, own)| own);
    let exit = dispatch(cli.command, own_matches, &cli.console).unwrap_or_else(|error| {
        cli.console.error(&error);
        Exit::of_error(&error)
    });
    cli.console.tell_of_kept_files();
    ExitCode::from(exit as u8)
}

fn dispatch(command: CliCommand, matches: &ArgMatches, console: &Console) -> Result<Exit> {
    uvx::restore_path()?;
    require_working_walks()?;
    match command {
        CliCommand::Test(args) => test::run(args, matches, console),
        CliCommand::Grade(args) => grade::run(args, console),
        CliCommand::Audit(args) => audit::run(args, console),
        CliCommand::Handout(args) => handout::run(args, console),
        CliCommand::Verify(args) => verify::run(args, console),
        CliCommand::Gen(args) => generate::run(args, console),
        CliCommand::Report(args) => report::run(args, console),
        CliCommand::Import(args) => import::run(args, console),
        CliCommand::Stress(args) => stress::run(args, console),
        CliCommand::Init(args) => init::run(args, console),
        CliCommand::New(args) => new::run(args, console),
        CliCommand::List(_) => list::run(console),
        CliCommand::Doctor(_) => doctor::run(console),
        CliCommand::Man(_) => man::run(console),
        CliCommand::Completions(args) => completions::run(args, console),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent_and_every_command_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(
                help.contains(&format!("ojudge {}", command.get_name())),
                "{}",
                command.get_name()
            );
        }
    }
}

//! `ojudge man`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use crate::cli::Cli;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::support::error::Result;

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge man | man -l -
  ojudge man > ~/.local/share/man/man1/ojudge.1")]
pub struct Args {}

pub fn run(console: &Console) -> Result<Exit> {
    console.print(page)?;
    Ok(Exit::Success)
}

/// One page: the program, then a section for each command with its `--help`.
fn page(out: &mut dyn Write) -> io::Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true).term_width(72);
    program.build();
    let man = Man::new(program.clone());
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    section("DESCRIPTION", &mut program, out)?;
    for command in program.get_subcommands_mut() {
        section(&format!("OJUDGE {}", command.get_name().to_uppercase()), command, out)?;
    }
    Ok(())
}

fn section(title: &str, command: &mut clap::Command, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, ".SH {title}\n.nf")?;
    for line in command.render_long_help().to_string().lines() {
        writeln!(out, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-"))?;
    }
    writeln!(out, ".fi")
}

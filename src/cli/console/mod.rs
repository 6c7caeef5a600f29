//! Prints messages, warnings and progress for a person.

pub mod actions;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use actions::guarded;
use clap::Args;

use super::signals::cancel_on_signal;
use crate::report::Verbosity;
use crate::report::formats::github::Escapes;
use crate::report::terminal::progress::Progress;
use crate::report::terminal::style::{BAD, DOUBTFUL, FAINT, paint};
use crate::sandbox::Sandbox;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::UserFiles;
use crate::workflow::session::Frontend;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Console {
    /// When to use colours; NO_COLOR is honoured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: clap::ColorChoice,
    /// Show only the outcome
    #[arg(short, long, global = true, conflicts_with = "verbose", display_order = 100)]
    quiet: bool,
    /// Show every case, and every failure in full
    #[arg(short, long, global = true, display_order = 100)]
    verbose: bool,
    #[arg(skip)]
    files: UserFiles,
}

impl Console {
    pub fn apply_colour(&self) {
        let choice = match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        };
        choice.write_global();
    }

    pub fn verbosity(&self) -> Verbosity {
        if self.quiet {
            Verbosity::Quiet
        } else if self.verbose {
            Verbosity::Verbose
        } else {
            Verbosity::Normal
        }
    }

    pub fn progress(&self) -> Progress {
        if self.quiet { Progress::hidden() } else { Progress::on_stderr() }
    }

    pub fn warn(&self, message: impl Display) {
        print_to_stderr(paint(DOUBTFUL.bold(), "warning:"), message);
    }

    /// Says where the files are that the command has replaced or removed.
    pub fn tell_of_kept_files(&self) {
        if let Some(notice) = self.files.take_notice() {
            print_to_stderr(paint(FAINT, "note:"), notice);
        }
    }

    pub fn error(&self, error: &Error) {
        print_to_stderr(paint(BAD.bold(), "error:"), error);
    }

    pub fn errors(&self, errors: &[Error]) {
        for error in errors {
            self.error(error);
        }
    }

    /// Writes text for a person to standard output.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write_buffered(anstream::stdout().lock(), |out| guarded(out, Escapes::TEXT, write))
    }
}

impl Frontend for Console {
    fn warn(&self, warning: &str) {
        Console::warn(self, warning);
    }

    fn progress(&self) -> Progress {
        Console::progress(self)
    }

    /// From here on, Ctrl-C ends the programs rather than this process.
    fn on_sandbox(&self, sandbox: &Arc<Sandbox>) -> Result<()> {
        cancel_on_signal(sandbox)
    }

    fn user_files(&self) -> &UserFiles {
        &self.files
    }
}

fn print_to_stderr(label: String, message: impl Display) {
    // If standard error is closed, there is nowhere to say so.
    let _ =
        guarded(&mut anstream::stderr(), Escapes::TEXT, |out| writeln!(out, "{label} {message}"));
}

/// A closed pipe is no error: a reader such as `head` has seen enough.
pub fn write_buffered(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut out = BufWriter::new(stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.at("standard output"),
    }
}

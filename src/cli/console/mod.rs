//! Where messages and reports go.

pub mod actions;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use actions::{annotate, guarded};
use clap::{Args, ValueEnum};

use crate::model::Report;
use crate::report::formats::github::Escapes;
use crate::report::terminal::progress::Progress;
use crate::report::terminal::style::{BAD, DOUBTFUL, paint};
use crate::report::{Format, Verbosity};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::write_atomically_with;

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
}

impl Console {
    pub fn apply_colour(&self) {
        match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
    }

    pub fn verbosity(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }

    pub fn progress(&self) -> Progress {
        Progress::new(self.quiet)
    }

    pub fn warn(&self, message: impl Display) {
        remark(paint(DOUBTFUL.bold(), "warning:"), message);
    }

    pub fn error(&self, error: &Error) {
        remark(paint(BAD.bold(), "error:"), error);
    }

    /// Writes text for a person to standard output.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        buffered(anstream::stdout().lock(), |out| guarded(out, Escapes::TEXT, write))
    }
}

fn remark(label: String, message: impl Display) {
    let write = |out: &mut dyn Write| writeln!(out, "{label} {message}");
    let _ = guarded(&mut anstream::stderr(), Escapes::TEXT, write);
}

/// A reader that has seen enough, such as `head`, is no error.
fn buffered(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut out = BufWriter::new(stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.at("standard output"),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct ReportOptions {
    #[arg(long, value_name = "FORMAT[=FILE]", value_parser = parse_destination, help = format!(
        "Write a report ({}); repeatable. Without a file it takes standard output", format_names()
    ))]
    report: Vec<Destination>,
}

#[derive(Clone)]
struct Destination {
    format: Format,
    file: Option<PathBuf>,
}

fn format_names() -> String {
    let names = Format::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    names.map(|value| value.get_name().to_owned()).collect::<Vec<_>>().join(", ")
}

fn parse_destination(text: &str) -> Result<Destination, String> {
    let (name, file) = text.split_once('=').map_or((text, None), |(name, file)| (name, Some(file)));
    let format = Format::from_str(name, true)
        .map_err(|_| format!("write FORMAT or FORMAT=FILE; the formats are {}", format_names()))?;
    match file {
        Some("") => Err("name a file after the `=`, or leave the `=` out".to_owned()),
        file => {
            Ok(Destination { format, file: file.filter(|file| *file != "-").map(PathBuf::from) })
        }
    }
}

impl ReportOptions {
    pub fn has(&self, format: Format) -> bool {
        self.report.iter().any(|destination| destination.format == format)
    }

    /// The reports' files, in folders that are free of links.
    pub fn files(&self) -> Vec<PathBuf> {
        let real = |file: &PathBuf| {
            Some(
                std::path::absolute(file)
                    .ok()?
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(file.file_name()?),
            )
        };
        self.report.iter().filter_map(|it| real(it.file.as_ref()?)).collect::<Vec<_>>()
    }

    /// Refuses now what could otherwise only fail after the run.
    pub fn check(&self) -> Result<()> {
        for (index, Destination { file, .. }) in self.report.iter().enumerate() {
            if self.report[..index].iter().any(|earlier| earlier.file == *file) {
                let place = file.clone().unwrap_or("standard output".into());
                return Err(Error::file(place, "two reports cannot share it")
                    .fix("give each its own file: --report FORMAT=FILE"));
            }
            file.as_deref().map(crate::support::files::check_writable).transpose()?;
        }
        Ok(())
    }

    /// Writes the reports, and `for_people` to standard output, or to standard error if a report takes that.
    pub fn deliver(
        &self,
        report: &Report,
        console: &Console,
        for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let write = |Destination { format, file }: &Destination| match file {
            Some(file) => write_atomically_with(file, |out| format.render(report, out)),
            None => buffered(io::stdout().lock(), |out| {
                guarded(out, format.escapes(), |out| format.render(report, out))
            }),
        };
        let misfits = self.report.iter().filter_map(|wanted| wanted.format.why_no_score(report));
        misfits.for_each(|why_no_score| console.warn(why_no_score));
        let log = |out: &mut dyn Write| {
            guarded(out, Escapes::TEXT, for_people).and_then(|()| annotate(report, out))
        };
        // One that fails must not cost the others.
        let mut outcomes: Vec<_> = self.report.iter().map(write).collect();
        outcomes.push(self.beside_reports(log));
        outcomes.into_iter().collect()
    }

    /// Writes more for people, where [`Self::deliver`] did.
    pub fn tell(&self, for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.beside_reports(|out| guarded(out, Escapes::TEXT, for_people))
    }

    fn beside_reports(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self.report.iter().any(|destination| destination.file.is_none()) {
            true => buffered(anstream::stderr().lock(), write),
            false => buffered(anstream::stdout().lock(), write),
        }
    }
}

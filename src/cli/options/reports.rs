//! `--report`: which formats are written, and where.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::console::actions::{annotate, guarded};
use crate::cli::console::{Console, write_buffered};
use crate::cli::exit::Exit;
use crate::model::Report;
use crate::report::Format;
use crate::report::formats::github::Escapes;
use crate::report::recognize::is_report;
use crate::support::error::{Error, Result};
use crate::support::files::check_writable;
use crate::support::files::user::{Output, Role, UserFiles, resolved};
use crate::support::text::display_path;
use crate::workflow::session::Frontend;

#[derive(Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct ReportOptions {
    #[arg(long = "report", value_name = "FORMAT[=FILE]", value_parser = parse_destination, help = format!(
        "Write a report ({}); repeatable. Without a file it takes standard output", format_names()
    ))]
    destinations: Vec<Destination>,
}

#[derive(Clone)]
struct Destination {
    format: Format,
    /// `None` for standard output.
    file: Option<PathBuf>,
}

impl ReportOptions {
    pub fn has(&self, format: Format) -> bool {
        self.destinations.iter().any(|destination| destination.format == format)
    }

    /// The reports' files, with the links in their folders' paths resolved.
    pub fn files(&self) -> Vec<PathBuf> {
        let files = self.destinations.iter().filter_map(|destination| destination.file.as_deref());
        files.filter_map(in_real_folder).collect()
    }

    /// Refuses now what could otherwise only fail after the run.
    pub fn declare(&self, console: &Console) -> Result<()> {
        if self.destinations.iter().filter(|destination| destination.file.is_none()).count() > 1 {
            return Err(Error::file("standard output", "two reports cannot share it")
                .fix("give each its own file: --report FORMAT=FILE"));
        }
        let mut outputs = Vec::new();
        for Destination { format, file } in &self.destinations {
            let Some(file) = file else { continue };
            check_writable(file)?;
            outputs.push(Output {
                path: file.clone(),
                writer: format!("--report {}", format.name()),
                updates: if *format == Format::Json { &[Role::EarlierRun] } else { &[] },
                is_of_own_kind: is_report(file),
            });
        }
        console.user_files().will_write(outputs)
    }

    /// Drops the report that would replace `baseline`, unless this run may take its place. Otherwise
    /// a retry would pass what this run failed, or did not look at.
    pub fn spare_baseline(&mut self, baseline: Option<&Path>, report: &Report, console: &Console) {
        let Some(baseline) = baseline else { return };
        let has_left_out = report.baseline.as_ref().is_some_and(|changes| changes.left_out > 0);
        let reason = if Exit::of_report(report) != Exit::Success {
            "this run does not pass"
        } else if has_left_out || report.shard.is_some() {
            "this run covers only a part of it"
        } else {
            return;
        };
        let is_baseline = |destination: &mut Destination| {
            let file = destination.file.as_deref().and_then(|file| resolved(file).ok());
            file.is_some() && file == resolved(baseline).ok()
        };
        if self.destinations.extract_if(.., is_baseline).count() > 0 {
            console.warn(format!("{} is not replaced, since {reason}", display_path(baseline)));
        }
    }

    /// Writes the reports, then the text `for_people`. One that fails does not stop the others.
    pub fn deliver(
        &self,
        report: &Report,
        console: &Console,
        for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        for destination in &self.destinations {
            if let Some(warning) = destination.format.why_no_score(report) {
                console.warn(warning);
            }
        }
        let files = console.user_files();
        let mut outcomes: Vec<_> =
            self.destinations.iter().map(|destination| destination.write(report, files)).collect();
        outcomes.push(self.write_to_free_stream(|out| {
            guarded(out, Escapes::TEXT, for_people)?;
            annotate(report, out)
        }));
        outcomes.into_iter().collect()
    }

    /// Writes more for people, where [`Self::deliver`] did.
    pub fn tell(&self, for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write_to_free_stream(|out| guarded(out, Escapes::TEXT, for_people))
    }

    /// Writes to standard output, or to standard error if a report takes that.
    fn write_to_free_stream(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if self.destinations.iter().any(|destination| destination.file.is_none()) {
            write_buffered(anstream::stderr().lock(), write)
        } else {
            write_buffered(anstream::stdout().lock(), write)
        }
    }
}

impl Destination {
    fn write(&self, report: &Report, files: &UserFiles) -> Result<()> {
        let render = |out: &mut dyn Write| self.format.render(report, out);
        match &self.file {
            Some(file) => files.write(file, render),
            None => write_buffered(io::stdout().lock(), |out| {
                guarded(out, self.format.escapes(), render)
            }),
        }
    }
}

/// The file itself need not exist yet.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(file).ok()?;
    let folder = absolute.parent()?.canonicalize().ok()?;
    Some(folder.join(file.file_name()?))
}

fn format_names() -> String {
    Format::ALL.map(Format::name).join(", ")
}

fn parse_destination(text: &str) -> Result<Destination, String> {
    let (name, file) = match text.split_once('=') {
        Some((name, file)) => (name, file),
        None => (text, "-"),
    };
    let format = Format::ALL
        .into_iter()
        .find(|format| format.name().eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            format!("write FORMAT or FORMAT=FILE; the formats are {}", format_names())
        })?;
    match file {
        "" => Err("name a file after the `=`, or leave the `=` out".to_owned()),
        "-" => Ok(Destination { format, file: None }),
        file => Ok(Destination { format, file: Some(file.into()) }),
    }
}

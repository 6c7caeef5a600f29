//! Renders a report, one file for each format. Runs nothing.

mod attention;
mod disclosure;
mod excerpts;
pub mod formats;
pub mod html;
mod notes;
pub mod recognize;
pub mod saved;
#[cfg(test)]
mod schemas;
mod sum;
pub mod terminal;
pub mod wording;

use std::io::{self, Write};

use formats::github::Escapes;
use formats::{csv, gradescope, json, junit, markdown};

use crate::model::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    /// One line for each program.
    Quiet,
    Normal,
    /// Every case, and every failure in full.
    Verbose,
}

/// The formats that `--report` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Junit,
    Markdown,
    Html,
    Csv,
    Gradescope,
}

impl Format {
    pub const ALL: [Self; 6] =
        [Self::Json, Self::Junit, Self::Markdown, Self::Html, Self::Csv, Self::Gradescope];

    /// As in `--report`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Junit => "junit",
            Self::Markdown => "markdown",
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Gradescope => "gradescope",
        }
    }

    pub fn render(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => json::render(report, out),
            Self::Html => html::render(report, out),
            Self::Junit => junit::render(report, out),
            Self::Markdown => markdown::render(report, out),
            Self::Csv => csv::render(report, out),
            Self::Gradescope => gradescope::render(report, out),
        }
    }

    /// Why this format is of little use for the report, if it is.
    pub fn why_no_score(self, report: &Report) -> Option<String> {
        match self {
            Self::Gradescope => gradescope::why_no_score(report),
            _ => None,
        }
    }

    pub fn escapes(self) -> Escapes {
        match self {
            Self::Json | Self::Gradescope => Escapes::JSON,
            Self::Markdown | Self::Csv => Escapes::TEXT,
            Self::Junit | Self::Html => Escapes::MARKUP,
        }
    }
}

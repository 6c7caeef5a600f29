//! The HTML pages, each one file that loads nothing. All markup is made here, where maud escapes
//! users' text. The class page's script only moves that markup.

mod audit;
mod class;
mod evidence;
pub mod feedback;
mod groups;
mod page;
mod run;
mod submission;
mod widgets;

use std::io::{self, Write};

use crate::model::Report;

pub fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if let Some(found) = &report.audit {
        return out.write_all(audit::page(report, found).as_bytes());
    }
    match &report.class {
        Some(class) => class::render(report, class, out),
        None => out.write_all(run::page(report).as_bytes()),
    }
}

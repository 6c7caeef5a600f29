//! What `ojudge doctor` found out about the machine.

use std::io::{self, Write};
use std::path::Path;

use super::style::{BAD, DOUBTFUL, FAINT, GOOD, paint, write_table};
use crate::model::{Isolation, Remedy};
use crate::program::framework::Installed;
use crate::program::language::Language;
use crate::program::language::toolchain::LanguageTools;
use crate::sandbox::Downgrade;
use crate::support::error::Result;
use crate::support::text::{display_path, visible};

pub struct Checkup<'a> {
    pub level: Isolation,
    /// Whether the sandbox can see what it refuses to a program.
    pub can_watch: bool,
    pub downgrade: Option<&'a Downgrade>,
    /// `None` where builds cannot be kept.
    pub cache: Option<&'a Path>,
    /// An error says what to install.
    pub toolchains: Vec<(&'a Language, Result<LanguageTools>)>,
    /// By name: the tool that has each, and its version.
    pub frameworks: Vec<(&'a str, Result<Installed>)>,
}

pub fn render(checkup: &Checkup, out: &mut dyn Write) -> io::Result<()> {
    let style = match checkup.level {
        Isolation::Full => GOOD,
        Isolation::Partial => DOUBTFUL,
        Isolation::None => BAD,
    };
    writeln!(out, "isolation: {}", paint(style.bold(), checkup.level))?;
    writeln!(out, "  {}", checkup.level.meaning())?;
    if let Some(Downgrade { reason, remedy }) = checkup.downgrade {
        writeln!(out, "  why: {reason}\n  to raise it: {remedy}")?;
    }
    if !checkup.can_watch {
        let warning = "this machine does not let ojudge watch a program's system calls, so a \
                       confined program that fails gets no grade";
        writeln!(out, "  {}\n  to mend it: {}", paint(BAD, warning), Remedy::LetCallsBeWatched)?;
    }

    writeln!(out, "\ntoolchains:")?;
    let row = |(language, tools): &(&Language, Result<LanguageTools>)| {
        let missing = |cause| format!("{} {cause}", paint(DOUBTFUL, "missing:"));
        [visible(language.name.as_bytes()), tools.as_ref().map_or_else(missing, describe)]
    };
    let rows: Vec<_> = checkup.toolchains.iter().map(row).collect();
    write_table(&rows, out)?;

    writeln!(out, "\ntest frameworks:")?;
    let row = |(name, found): &(&str, Result<Installed>)| {
        let found = match found {
            Ok(Installed { tool, version }) => {
                format!("{version}  {}", paint(FAINT, display_path(tool)))
            }
            Err(cause) => format!("{} {cause}", paint(DOUBTFUL, "missing:")),
        };
        [visible(name.as_bytes()), found]
    };
    let rows: Vec<_> = checkup.frameworks.iter().map(row).collect();
    write_table(&rows, out)?;

    match checkup.cache {
        Some(folder) => writeln!(out, "\ncache: {}", display_path(folder)),
        None => writeln!(out, "\ncache: its folder cannot be written; set OJUDGE_CACHE_DIR"),
    }
}

fn describe(tools: &LanguageTools) -> String {
    let Some(tool) = tools.iter().next() else { return "needs none".to_owned() };
    let place = paint(FAINT, display_path(&tool.program));
    if tool.version.is_empty() { place } else { format!("{}  {place}", tool.version) }
}

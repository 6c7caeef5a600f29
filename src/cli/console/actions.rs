//! What is different when the output goes to the log of a GitHub Actions job.

use std::io::{self, Write};
use std::path::Path;

use crate::model::Report;
use crate::report::formats::github;
use crate::report::formats::github::Escapes;

fn is_running() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Calls `write`, and sees to it that nothing it writes acts as a workflow command.
pub fn guarded(
    out: &mut dyn Write,
    escapes: Escapes,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !is_running() {
        return write(out);
    }
    let mut text = Vec::new();
    write(&mut text)?;
    out.write_all(github::escape_commands(&String::from_utf8_lossy(&text), escapes).as_bytes())
}

pub fn annotate(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if !is_running() {
        return Ok(());
    }
    github::annotate(report, &|file| in_repository(file).unwrap_or_else(|| file.to_owned()), out)
}

/// A step may run in a subfolder, but an annotation's path starts at the repository's root.
fn in_repository(file: &str) -> Option<String> {
    let root = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
    let file = Path::new(file).canonicalize().ok()?;
    Some(file.strip_prefix(root).ok()?.to_str()?.to_owned())
}

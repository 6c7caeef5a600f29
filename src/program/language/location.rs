//! Where a tool really is, and which folders make up its installation.
//!
//! A language's `locate` arguments make the tool print its own path, or the folder that it is
//! installed in. Each further line is a path that it reads, or a `NAME=value` that it needs.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::ask::ask;
use super::version_manager::behind_shim;
use crate::sandbox::Sandbox;
use crate::support::error::Result;

/// What an installation holds beside its `bin`. The whole prefix is not made readable, since it
/// may be `~/.local`.
const PREFIX_PARTS: [&str; 8] = [
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
    "aarch64-conda-linux-gnu",
];

pub struct ToolLocation {
    pub program: PathBuf,
    pub readable: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
}

impl ToolLocation {
    /// Asks the tool with its `locate` arguments, or its version manager if there are none.
    pub fn find(sandbox: &Sandbox, program: PathBuf, locate: &[String]) -> Result<Self> {
        let mut location = Self { program, readable: Vec::new(), env: Vec::new() };
        if !locate.is_empty() {
            location.read_answer(&ask(sandbox, &location.program, locate)?);
        } else if let Some(real) = behind_shim(sandbox, &location.program) {
            location.program = real;
        }
        for form in forms_of(&location.program) {
            if let Some(prefix) = prefix_of(&form) {
                location.readable.extend(PREFIX_PARTS.map(|part| prefix.join(part)));
            }
            location.readable.push(form);
        }
        Ok(location)
    }

    /// Lets the tool start its neighbours, as a compiler starts an assembler and a linker.
    pub fn add_bin_folders(&mut self) {
        for form in forms_of(&self.program) {
            if let Some(prefix) = prefix_of(&form) {
                self.readable.push(prefix.join("bin"));
            }
        }
    }

    fn read_answer(&mut self, answer: &str) {
        let mut lines = answer.lines();
        let place = PathBuf::from(lines.next().unwrap_or_default());
        if place.is_file() {
            self.program = place;
        } else if let Some(inside) =
            self.program.file_name().map(|name| place.join("bin").join(name))
            && inside.is_file()
        {
            self.program = inside;
            if !holds_more_than_a_tool(&place) {
                self.readable.push(place);
            }
        }
        for line in lines {
            if line.starts_with('/') {
                self.readable.push(line.into());
            } else if let Some((name, value)) = line.split_once('=') {
                self.env.push((name.to_owned(), value.to_owned()));
            }
        }
    }
}

/// Whether all that `program` would make readable is an installation's own, not links to elsewhere.
pub fn is_installed(program: &Path) -> bool {
    forms_of(program).iter().all(|form| prefix_of(form).is_some_and(is_self_contained))
}

fn is_self_contained(prefix: &Path) -> bool {
    let Ok(prefix) = prefix.canonicalize() else { return false };
    let mut parts = PREFIX_PARTS.iter().filter_map(|part| prefix.join(part).canonicalize().ok());
    prefix.join("lib").is_dir() && parts.all(|part| part.starts_with(&prefix))
}

/// A program, what it links to, and the Python that its virtual environment was made from.
fn forms_of(program: &Path) -> Vec<PathBuf> {
    let forms = [Some(program.to_owned()), program.canonicalize().ok(), base_python(program)];
    forms.into_iter().flatten().collect()
}

fn base_python(program: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(prefix_of(program)?.join("pyvenv.cfg")).ok()?;
    let home = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
    Path::new(home).join("python3").canonicalize().ok()
}

/// Whether a folder that a tool names as its own, such as `GOROOT`, also holds the user's files.
fn holds_more_than_a_tool(folder: &Path) -> bool {
    folder.parent().is_none()
        || env::home_dir()
            .is_some_and(|home| home.starts_with(folder) || folder == home.join(".local"))
}

/// The folder above the `bin` that holds `program`, unless that is the home folder itself.
fn prefix_of(program: &Path) -> Option<&Path> {
    let bin = program.parent().filter(|folder| folder.ends_with("bin"))?;
    bin.parent().filter(|prefix| env::home_dir().as_deref() != Some(prefix))
}

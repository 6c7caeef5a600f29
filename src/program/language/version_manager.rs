//! Version managers, such as pyenv and rustup: what makes them choose, and what is behind their shims.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::ask::ask;
use crate::sandbox::Sandbox;
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::Stamp;

/// The starts of the names of variables that make a version manager choose a version.
const SELECTING_VARIABLES: [&str; 15] = [
    "PATH",
    "HOME",
    "PYENV",
    "PYTHONHOME",
    "PYTHONUSERBASE",
    "PYTHONNOUSERSITE",
    "RUSTUP",
    "ASDF",
    "MISE",
    "VOLTA",
    "NODENV",
    "JENV",
    "GOROOT",
    "GOTOOLCHAIN",
    "JAVA_HOME",
];

/// Files that choose a version: in the current folder, above it, or in the home folder.
const SELECTING_FILES: [&str; 15] = [
    ".python-version",
    ".pyenv/version",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".rustup/settings.toml",
    ".tool-versions",
    "mise.toml",
    ".mise.toml",
    ".config/mise/config.toml",
    ".node-version",
    ".nodenv/version",
    ".java-version",
    ".jenv/version",
    ".ruby-version",
    ".rbenv/version",
];

/// A digest of all that decides which version `program` stands for.
pub fn selection(program: &Path) -> Digest {
    let mut variables: Vec<_> = env::vars_os().filter(|(name, _)| is_selecting(name)).collect();
    variables.sort();
    Hasher::new()
        .digest(Stamp::of_installed([program]).digest())
        .json(&variables)
        .digest(Stamp::of_installed(selecting_files(program)).digest())
        .finish()
}

fn is_selecting(variable: &OsStr) -> bool {
    let name = variable.to_string_lossy();
    SELECTING_VARIABLES.iter().any(|start| name.starts_with(start)) || name.ends_with("ENV_VERSION")
}

fn selecting_files(program: &Path) -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let home = env::home_dir();
    let mut files = Vec::new();
    for folder in here.ancestors().chain(home.as_deref()) {
        files.extend(SELECTING_FILES.map(|name| folder.join(name)));
    }
    if let Some(root) = shim_root(program) {
        files.push(root.join("version"));
    }
    if let Some(root) = env::var_os("RUSTUP_HOME") {
        files.push(Path::new(&root).join("settings.toml"));
    }
    files.retain(|file| file.exists());
    files
}

/// The real program, if `program` is a shim. A manager that keeps a `shims` folder is named after
/// that folder's parent, as pyenv is after `.pyenv`, and has a `which` command.
pub fn behind_shim(sandbox: &Sandbox, program: &Path) -> Option<PathBuf> {
    let manager_name = shim_root(program)?.file_name()?.to_str()?.trim_start_matches('.');
    let manager = which::which(manager_name).ok()?;
    let answer = ask(sandbox, &manager, &[OsStr::new("which"), program.file_name()?]).ok()?;
    let real = PathBuf::from(answer.trim());
    real.is_file().then_some(real)
}

/// The folder above the `shims` that holds `program`.
fn shim_root(program: &Path) -> Option<&Path> {
    program.parent().filter(|folder| folder.ends_with("shims"))?.parent()
}

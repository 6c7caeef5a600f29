//! Version managers, such as pyenv and rustup: what makes them choose, and what is behind their shims.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::ask::ask;
use crate::sandbox::Sandbox;
use crate::support::digest::Hasher;
use crate::support::files::stamp::Stamp;

/// Variables, by their start, through which version managers choose.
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

/// Files through which they choose, in the current folder, above it, or at home.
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

/// All that decides which version `program` stands for.
pub fn selection(program: &Path) -> Hasher {
    let mut hasher = Hasher::new();
    hasher.digest(Stamp::of_installed([program]).digest());
    let mut variables: Vec<_> = env::vars_os()
        .filter(|(name, _)| {
            let name = name.to_string_lossy();
            SELECTING_VARIABLES.iter().any(|start| name.starts_with(start))
                || name.ends_with("ENV_VERSION")
        })
        .collect();
    variables.sort();
    hasher.json(&variables);
    let here = env::current_dir().unwrap_or_default();
    let home = env::home_dir();
    let in_folders = here.ancestors().chain(home.as_deref());
    let files = in_folders.flat_map(|folder| SELECTING_FILES.map(|name| folder.join(name)));
    let of_manager = shim_root(program).map(|root| root.join("version"));
    let of_rustup = env::var_os("RUSTUP_HOME").map(|root| Path::new(&root).join("settings.toml"));
    let files = files.chain(of_manager).chain(of_rustup).filter(|file| file.exists());
    hasher.digest(Stamp::of_installed(files).digest());
    hasher
}

/// Managers that keep a `shims` folder are named after its parent, and all answer to `which`.
pub fn behind_shim(sandbox: &Sandbox, program: &Path) -> Option<PathBuf> {
    let manager = shim_root(program)?.file_name()?.to_str()?.trim_start_matches('.');
    let answer =
        ask(sandbox, &which::which(manager).ok()?, &[OsStr::new("which"), program.file_name()?]);
    Some(PathBuf::from(answer.ok()?.trim())).filter(|real| real.is_file())
}

fn shim_root(program: &Path) -> Option<&Path> {
    program.parent().filter(|folder| folder.ends_with("shims"))?.parent()
}

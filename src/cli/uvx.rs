//! Keeps the user's own Python first on `PATH` when `uvx` starts ojudge.
//!
//! `uvx` puts the virtual environment that it made for ojudge in front. That Python has none of the
//! user's packages, so a right program that imports one would fail.

use std::env;
use std::ffi::OsStr;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::support::error::{Error, Result};
use crate::support::files::{children, name_of};

/// Under `uvx`, replaces this process with one that has that environment last on `PATH`.
pub fn restore_path() -> Result<()> {
    // uv sets this variable for all that it starts.
    if env::var_os("UV").is_none() {
        return Ok(());
    }
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let Some(environment) = folders.first().and_then(|bin| bin.parent()) else { return Ok(()) };
    // `uv run` activates a project's environment, which is the user's choice.
    let is_activated = env::var_os("VIRTUAL_ENV").is_some_and(|active| active == environment);
    if is_activated || !holds_only_ojudge(environment) {
        return Ok(());
    }
    folders.rotate_left(1);
    let path = env::join_paths(folders).map_err(Error::judge)?;
    let mut again = Command::new(env::current_exe().map_err(Error::judge)?);
    again.args(env::args_os().skip(1)).env("PATH", path).env_remove("UV");
    Err(Error::judge(format!("cannot start ojudge again: {}", again.exec())))
}

/// False after `uvx --with numpy ojudge`, which asks for that environment's Python.
fn holds_only_ojudge(environment: &Path) -> bool {
    let mut installed = Vec::new();
    for python in children(&environment.join("lib")).unwrap_or_default() {
        installed.extend(children(&python.join("site-packages")).unwrap_or_default());
    }
    installed.retain(|path| path.extension() == Some(OsStr::new("dist-info")));
    matches!(installed.as_slice(), [only] if name_of(only).starts_with("ojudge-"))
}

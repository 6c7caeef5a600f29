//! A problem's own program that comes as a folder with a `build` or a `run` script.

use std::path::Path;
use std::sync::Arc;

use super::{Source, own_files_below};
use crate::program::language::Language;
use crate::support::error::Result;
use crate::support::settings::values::Words;

/// Archives and copies lose the scripts' permission to be executed.
const BUILD: &str = "chmod -R u+x . && ./build || exit; \
    [ -f run ] || ! echo 'the build script made no file called run' >&2";

/// Only a shell starts a script that has no `#!` line.
const RUN: [&str; 4] = ["sh", "-c", r#"exec "$0" "$@""#, "{dir}/run"];

pub fn is_scripted(folder: &Path) -> bool {
    ["build", "run"].iter().any(|script| folder.join(script).is_file())
}

pub fn source(folder: &Path) -> Result<Source> {
    let mut language = Language::unlisted("run script", RUN.map(str::to_owned).into());
    language.building.is_own_script = true;
    if folder.join("build").is_file() {
        language.commands.build = Words(["sh", "-c", BUILD].map(str::to_owned).into());
    }
    Ok(Source::new(Arc::new(language), own_files_below(folder)?))
}

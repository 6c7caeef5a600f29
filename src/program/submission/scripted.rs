//! A problem's own program that comes as a folder with a `build` or a `run` script.

use std::path::Path;
use std::sync::Arc;

use super::{Source, own_files_below};
use crate::program::language::Language;
use crate::support::error::Result;
use crate::support::settings::values::Words;

/// Archives and copies lose the scripts' run bits.
const BUILD: &str = "chmod -R u+x . && ./build || exit; \
    [ -f run ] || ! echo 'the build script made no file called run' >&2";

pub fn is_scripted(folder: &Path) -> bool {
    ["build", "run"].iter().any(|script| folder.join(script).is_file())
}

pub fn source(folder: &Path) -> Result<Source> {
    let shell = |words: &[&str]| {
        ["sh", "-c"].iter().chain(words).map(|w| w.to_string()).collect::<Vec<_>>()
    };
    // Only a shell starts a script that has no `#!` line.
    let mut language = Language::unlisted("run script", shell(&[r#"exec "$0" "$@""#, "{dir}/run"]));
    language.building.is_own_script = true;
    if folder.join("build").is_file() {
        language.commands.build = Words(shell(&[BUILD]));
    }
    Ok(Source::new(Arc::new(language), own_files_below(folder)?))
}

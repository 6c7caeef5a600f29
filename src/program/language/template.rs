//! The placeholders in a language's commands.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::units::ByteSize;

const PLACEHOLDERS: [&str; 9] = [
    "flags",
    "sources",
    "entry",
    "dir",
    "main_class",
    "heap_mib",
    "stack_kib",
    "stack_bytes",
    "workspace",
];

/// What a runtime such as the JVM needs besides its heap.
const RUNTIME_MIB: u64 = 40;

/// The installed program that a command starts. `None` if it starts the program that was built.
pub fn tool_of(command: &[String]) -> Option<&str> {
    command.first().map(String::as_str).filter(|word| !word.contains('{'))
}

pub(super) fn validate(word: &str) -> Result<()> {
    Template::new(word)
        .check(&PLACEHOLDERS)
        .map_err(|cause| Error::input(format!("has the {cause}")))
}

/// Fills the placeholders that follow from a memory limit. A garbage collector that is told of the
/// limit frees memory in time, rather than grow past it.
pub fn with_memory_limit(word: &OsStr, limit: ByteSize) -> OsString {
    match word.to_str() {
        Some(text) => Template::new(text).fill(|name| memory_value(name, limit)).into(),
        None => word.to_owned(),
    }
}

fn memory_value(name: &str, limit: ByteSize) -> Option<String> {
    let mib = limit.as_kib() / 1024;
    let stack_kib = (limit.as_kib() / 4).clamp(1024, 1 << 20);
    match name {
        "heap_mib" => Some(mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8).to_string()),
        "stack_kib" => Some(stack_kib.to_string()),
        "stack_bytes" => Some((stack_kib * 1024).to_string()),
        _ => None,
    }
}

/// A file's path as a compiler's argument. A name that starts with `-` or `@` would be taken for
/// an option, or for a file of options.
pub fn file_argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with(['-', '@']) { format!("./{text}") } else { text.into_owned() }
}

/// Whether a word has a placeholder that only a case's memory limit can fill. Reports omit such words.
pub fn depends_on_memory_limit(word: &str) -> bool {
    let template = Template::new(word);
    template.holds("heap_mib") || template.holds("stack_kib") || template.holds("stack_bytes")
}

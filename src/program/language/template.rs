//! The placeholders in a language's commands.

use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::units::ByteSize;

const PLACEHOLDERS: [&str; 8] =
    ["flags", "sources", "entry", "dir", "main_class", "heap_mib", "stack_kib", "workspace"];

/// The program that a command starts, unless that is the one built.
pub fn tool_of(command: &[String]) -> Option<&str> {
    command.first().map(String::as_str).filter(|word| !word.contains('{'))
}

pub fn validate(word: &str) -> Result<()> {
    Template::new(word)
        .check(&PLACEHOLDERS)
        .map_err(|cause| Error::input(format!("has the {cause}")))
}

/// The placeholders that follow from a memory limit. A collector that is told of the limit
/// frees its garbage in time, rather than grow past it.
pub fn memory_value(name: &str, limit: ByteSize) -> Option<String> {
    const RUNTIME_MIB: u64 = 40;
    let mib = limit.as_kib() / 1024;
    match name {
        "heap_mib" => Some(mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8).to_string()),
        "stack_kib" => Some((limit.as_kib() / 4).clamp(1024, 1 << 20).to_string()),
        _ => None,
    }
}

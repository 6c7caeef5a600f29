//! The placeholders in a language's commands.

use crate::support::error::{Error, Result};
use crate::support::units::ByteSize;

const PLACEHOLDERS: [&str; 8] =
    ["flags", "sources", "entry", "dir", "main_class", "heap_mib", "stack_kib", "workspace"];

/// The program that a command starts, unless that is the one built.
pub fn tool_of(command: &[String]) -> Option<&str> {
    command.first().map(String::as_str).filter(|word| !word.contains('{'))
}

pub fn validate(word: &str) -> Result<()> {
    let names = word.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_name =
        |name: &&str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
    match names.filter(is_name).find(|name| !PLACEHOLDERS.contains(name)) {
        None => Ok(()),
        Some(name) => Err(Error::input(format!(
            "has the unknown placeholder {{{name}}}; there are {{{}}}",
            PLACEHOLDERS.join("}, {")
        ))),
    }
}

/// Replaces each `{name}` that `value` knows, in one pass, so that a file's name stays a name.
pub fn fill(word: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = word.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => filled.extend([value.as_str(), rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_not_searched_for_placeholders() {
        let value = |name: &str| (name != "other").then(|| format!("<{{dir}} {name}>"));
        assert_eq!(fill("{entry}/{other}{", value), "<{dir} entry>/{other}{");
    }
}

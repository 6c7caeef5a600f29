//! Finds the settings and commands that a note quotes in backticks, for formats that can show code.

use std::sync::LazyLock;

use regex::Regex;

/// Some tools quote `like this', so a backtick before a word closes nothing.
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"`([^`\n]+)`\B").expect("a fixed pattern"));

#[derive(Debug, PartialEq)]
pub enum Part<'a> {
    Words(&'a str),
    Code(&'a str),
}

pub fn parts(note: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for quoted in QUOTED.find_iter(note) {
        parts.push(Part::Words(&note[start..quoted.start()]));
        parts.push(Part::Code(quoted.as_str().trim_matches('`')));
        start = quoted.end();
    }
    parts.push(Part::Words(&note[start..]));
    parts
}

#[cfg(test)]
mod tests {
    use super::Part::{Code, Words};
    use super::*;

    #[test]
    fn only_a_pair_of_backticks_quotes_code() {
        assert_eq!(parts("set `points`"), [Words("set "), Code("points"), Words("")]);
        for plain in ["undefined `f' in `main'", "a ` alone", "``"] {
            assert_eq!(parts(plain), [Words(plain)]);
        }
    }
}

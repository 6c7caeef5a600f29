//! The codes by which a program colours its text, moves the cursor or clears the terminal.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

const ESCAPE: u8 = 0x1b;

/// A control sequence, a window's title, a choice of character set, or a reset.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B|c)")
        .expect("a valid pattern")
});

static NAMED_ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\x1b|\\[xu]\{?0*1b").expect("a valid pattern"));

pub fn without_colours(text: &[u8]) -> Cow<'_, [u8]> {
    if text.contains(&ESCAPE) { CODE.replace_all(text, b"") } else { Cow::Borrowed(text) }
}

/// Whether a regular expression looks for such a code.
pub fn seeks_colours(pattern: &[u8]) -> bool {
    let may_name_escape = pattern.contains(&ESCAPE) || pattern.contains(&b'\\');
    may_name_escape && NAMED_ESCAPE.is_match(pattern)
}

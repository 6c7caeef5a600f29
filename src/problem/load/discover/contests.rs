//! The extensions that contests use for inputs and answers, such as `.dat`, `.ou1` and `.ok`.
//!
//! Other files have these extensions too, so they count only where no usual spelling gives the same
//! part of the same case, and in a file without a number only if that has a partner.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::spelling::{Certainty, Spelling, has_digit, is_one_of};

const INPUTS: &[&str] = &["in", "inp", "i", "dat", "tst", "txt"];
const ANSWERS: &[&str] =
    &["out", "ans", "ou", "oup", "o", "ok", "sol", "res", "exp", "cor", "diff"];
/// Words that may be a file's whole name but for its number, as in `I.1`.
const STANDALONE: &[&str] = &["i", "o", "inp", "ou", "oup"];

/// All before a path's last word, that word, and any number after it.
static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s-u)^(.*[./]|)([A-Za-z]+)\.?([0-9][^./]*|)$").expect("a valid pattern")
});

/// Reads `001.dat` as `001.in`, and `sum.ou1` as `sum.out.1`.
pub fn read(path: &[u8]) -> Option<Spelling> {
    let (_, [start, word, number]) = PARTS.captures(path)?.extract();
    let role = if is_one_of(word, INPUTS) {
        "in"
    } else if is_one_of(word, ANSWERS) {
        "out"
    } else {
        return None;
    };
    let fits = if start.ends_with(b".") {
        // `main1.o` is an object file.
        !number.is_empty() || word.len() > 1
    } else {
        !number.is_empty() && is_one_of(word, STANDALONE)
    };
    if !fits {
        return None;
    }
    let dot: &[u8] = if number.is_empty() { b"" } else { b"." };
    let mut spelling = Spelling::read(&[start, role.as_bytes(), dot, number].concat())?;
    if spelling.certainty == Certainty::Sure {
        spelling.certainty = match word {
            _ if has_digit(path) => Certainty::IfSimilarArePaired,
            // `notes.txt` and `notes.diff` are no case.
            b"diff" => return None,
            b"txt" => Certainty::OnlyIfPaired,
            _ => Certainty::IfOtherUnnumberedArePaired,
        };
    }
    Some(spelling)
}

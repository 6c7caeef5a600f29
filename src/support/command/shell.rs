//! What a shell acts on, and how words are kept from it.

use std::ffi::OsStr;
use std::path::Path;

use crate::support::text::is_plain_word;

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "ash"];
const SHELL_BUILTINS: &str = "! . : { } case cd command do done elif else esac eval exec exit export \
    fi for if read set source then trap ulimit umask unset until wait while";

/// Whether a shell acts on this first word of a command itself.
pub fn is_builtin(word: &str) -> bool {
    word.contains('=') || SHELL_BUILTINS.split(' ').any(|builtin| builtin == word)
}

/// Which of the words is a line for a shell, as in `sh -c LINE` or `/bin/bash -euo pipefail -c LINE`.
pub fn line_index(words: &[impl AsRef<OsStr>]) -> Option<usize> {
    let name = Path::new(words.first()?).file_name()?.to_str()?;
    if !SHELLS.contains(&name) {
        return None;
    }
    let mut takes_line = false;
    let mut index = 1;
    while let Some(option) = words.get(index)?.as_ref().to_str()?.strip_prefix('-') {
        let letters = if option.starts_with('-') { "" } else { option };
        takes_line |= letters.contains('c');
        index += if letters.ends_with('o') { 2 } else { 1 };
    }
    takes_line.then_some(index)
}

/// Quotes words for a shell to read. `shell_words` is for people: it spells out control characters.
pub fn quote<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted: Vec<_> = words
        .into_iter()
        .map(|word| quoter.quote(word.as_ref()).unwrap_or_default().into_owned())
        .collect();
    quoted.join(" ")
}

/// As [`quote`], for a placeholder's value in a user's line. A plain word such as `übung` stays bare,
/// because the user may have put the placeholder in quotes of their own.
pub fn quote_unless_plain(value: &str) -> String {
    if is_plain_word(value) { value.to_owned() } else { quote([value]) }
}

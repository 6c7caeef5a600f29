//! Makes any bytes safe and plain to see.

use std::fmt::Write;
use std::path::Path;

/// One line of text, with invalid UTF-8, control characters and invisible characters spelled out.
pub fn visible(bytes: &[u8]) -> String {
    if bytes.iter().all(|byte| (b' '..=b'~').contains(byte)) {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\t' => write!(text, "\\t"),
                '\r' => write!(text, "\\r"),
                '\n' => write!(text, "\\n"),
                c if c.is_ascii_control() => write!(text, "\\x{:02x}", c as u32),
                c if is_invisible(c) => write!(text, "\\u{{{:x}}}", c as u32),
                c => write!(text, "{c}"),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// As [`visible`], for a message of several lines: line ends stay, and tabs become spaces.
pub fn visible_lines(bytes: &[u8]) -> String {
    let line = |line: &[u8]| {
        let columns: Vec<_> = line.trim_ascii_end().split(|&b| b == b'\t').map(visible).collect();
        columns.join("    ")
    };
    bytes.trim_ascii_end().split(|&b| b == b'\n').map(line).collect::<Vec<_>>().join("\n")
}

/// A path for a message: relative if it is below the current folder.
pub fn display_path(path: &Path) -> String {
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    let short = here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    match short.as_os_str().as_encoded_bytes() {
        [] => ".".to_owned(),
        bytes => visible(bytes),
    }
}

/// A command line that a shell splits into these words again.
pub fn shell_words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quote = |word: S| {
        let word = word.as_ref();
        let plain = |c: char| c.is_alphanumeric() || "-_./=+:,@%".contains(c);
        if !word.is_empty() && word.chars().all(plain) {
            return word.to_owned();
        }
        shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
    };
    visible(words.into_iter().map(quote).collect::<Vec<_>>().join(" ").as_bytes())
}

/// A CSV cell that a spreadsheet will not run as a formula, with control characters spelled out.
/// The wide spaces and joiners that names have stay as they are.
pub fn spreadsheet_text(text: &str) -> String {
    // A lone dash is Moodle's empty date.
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text != "-";
    let mut cell = String::from(if is_formula { "'" } else { "" });
    for c in text.chars() {
        match c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            true => cell += &visible(c.encode_utf8(&mut [0; 4]).as_bytes()),
            false => cell.push(c),
        }
    }
    cell
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_invisible_and_invalid_bytes_are_spelled_out() {
        assert_eq!(visible(b"a\x1b[2J\0\xff\t\r"), r"a\x1b[2J\x00\xff\t\r");
        assert_eq!(visible("é\u{a0}火\u{202e}\u{9b}".as_bytes()), r"é\u{a0}火\u{202e}\u{9b}");
    }

    #[test]
    fn a_message_keeps_its_lines() {
        assert_eq!(visible_lines(b"one\r\n\ttwo\x07\n\n"), "one\n    two\\x07");
    }

    #[test]
    fn words_that_a_shell_would_act_on_are_quoted() {
        assert_eq!(shell_words(["a b", "$(x)", "-std=c++17", ""]), "'a b' '$(x)' -std=c++17 ''");
    }
}

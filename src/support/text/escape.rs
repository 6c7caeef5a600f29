//! Makes any bytes safe and plain to see.

use std::path::Path;

/// One line of text, with invalid UTF-8, control characters and invisible characters spelled out.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            push_visible(&mut text, c);
        }
        for byte in chunk.invalid() {
            text.push_str(&format!("\\x{byte:02x}"));
        }
    }
    text
}

fn push_visible(text: &mut String, c: char) {
    match c {
        '\t' => text.push_str("\\t"),
        '\r' => text.push_str("\\r"),
        '\n' => text.push_str("\\n"),
        c if c.is_ascii_control() => text.push_str(&format!("\\x{:02x}", c as u32)),
        c if is_invisible(c) => text.push_str(&format!("\\u{{{:x}}}", c as u32)),
        c => text.push(c),
    }
}

/// Controls, unusual spaces, the soft hyphen, and the marks of zero width and of writing direction.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// As [`visible`], for a message of several lines: line ends stay, and tabs become spaces.
pub fn visible_lines(bytes: &[u8]) -> String {
    let mut lines = Vec::new();
    for line in bytes.trim_ascii_end().split(|&byte| byte == b'\n') {
        let columns: Vec<_> =
            line.trim_ascii_end().split(|&byte| byte == b'\t').map(visible).collect();
        lines.push(columns.join("    "));
    }
    lines.join("\n")
}

/// A path for a message: relative if it is below the current folder.
pub fn display_path(path: &Path) -> String {
    // Every absolute path is below `/`, and is clearer left whole.
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    let short = here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    match short.as_os_str().as_encoded_bytes() {
        [] => ".".to_owned(),
        bytes => visible(bytes),
    }
}

/// A command line for people to read, with control characters spelled out. A line that is executed
/// needs `command::quote`.
pub fn shell_words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let words: Vec<_> = words.into_iter().map(|word| shell_word(word.as_ref())).collect();
    visible(words.join(" ").as_bytes())
}

/// Whether a shell reads this argument as it is, without quotes.
pub fn is_plain_word(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=+:,@%".contains(c))
}

fn shell_word(word: &str) -> String {
    // shlex would also quote `-std=c++17`.
    if is_plain_word(word) {
        return word.to_owned();
    }
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

/// A CSV cell that a spreadsheet will not run as a formula, with control characters spelled out.
/// The wide spaces and joiners that names have stay as they are.
pub fn spreadsheet_text(text: &str) -> String {
    // A lone dash is Moodle's empty date.
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text != "-";
    let mut cell = String::from(if is_formula { "'" } else { "" });
    for c in text.chars() {
        let breaks_or_reorders_line =
            matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || breaks_or_reorders_line {
            push_visible(&mut cell, c);
        } else {
            cell.push(c);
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

//! A Markdown page that stays under a size, and in which users' text stays text.

use crate::report::notes::{self, Part};
use crate::support::text::{clip, shortened, visible};

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for the user's own.
const MOST_BYTES: usize = 60_000;
/// No one table crowds out what follows it.
const MOST_TABLE_BYTES: usize = MOST_BYTES / 4;
const MOST_BLOCK_CHARACTERS: usize = 3000;
const MOST_CELL_COLUMNS: usize = 200;
const MOST_NOTE_COLUMNS: usize = 1000;
const CUT_SHORT: &str = "_Cut short here: the JSON and HTML reports hold everything._\n";

#[derive(Default)]
pub struct Page {
    text: String,
    is_full: bool,
}

impl Page {
    /// Adds Markdown whole, or not at all.
    pub fn add(&mut self, markdown: &str) {
        self.is_full |= self.text.len() + markdown.len() + 2 + CUT_SHORT.len() > MOST_BYTES;
        if !self.is_full {
            self.text.extend([markdown, "\n\n"]);
        }
    }

    /// Adds as many rows as fit, and counts the rest. The cells are Markdown.
    pub fn table(&mut self, header: &[&str], mut rows: impl Iterator<Item = Vec<String>>) {
        let mut table = format!("| {} |\n|{}", header.join(" | "), " --- |".repeat(header.len()));
        let empty = table.len();
        while table.len() < MOST_TABLE_BYTES
            && let Some(row) = rows.next()
        {
            table += &format!("\n| {} |", row.join(" | "));
        }
        if table.len() > empty {
            self.add(&table);
        }
        match rows.count() {
            0 => {}
            rest => self.add(&format!("_And {rest} more: the JSON and HTML reports hold all._")),
        }
    }

    pub fn finish(self) -> String {
        if self.is_full { self.text + CUT_SHORT } else { format!("{}\n", self.text.trim_end()) }
    }
}

/// Text for a table's cell, or for the middle of a line.
pub fn inline(text: &str) -> String {
    unlinked(&clip(text.as_bytes(), MOST_CELL_COLUMNS))
}

/// As [`inline`], for a cause and its remedy, with what they quote as code.
pub fn note(text: &str) -> String {
    let text = clip(text.as_bytes(), MOST_NOTE_COLUMNS);
    let markdown = notes::parts(&text).into_iter().map(|part| match part {
        Part::Words(words) => unlinked(words),
        Part::Code(words) => code(words),
    });
    markdown.collect()
}

/// No escape keeps GitHub from making a mention, a link or an emoji, but in code it makes none.
fn unlinked(text: &str) -> String {
    let has_emoji = text.split(' ').any(|word| word.matches(':').count() > 1);
    let has_link = ["@", "#", "://", "www."].iter().any(|mark| text.contains(mark));
    if has_emoji || has_link { code(text) } else { escaped(text) }
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(text))
}

fn escaped(text: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    let is_alphanumeric = |at: usize| characters.get(at).is_some_and(|c| c.is_alphanumeric());
    let is_in_word = |at: usize| at > 0 && is_alphanumeric(at - 1) && is_alphanumeric(at + 1);
    let mut escaped = String::new();
    for (at, &c) in characters.iter().enumerate() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '_' if is_in_word(at) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => escaped.extend(['\\', c]),
            '|' => escaped.push_str("&#124;"),
            c => escaped.push(c),
        }
    }
    escaped
}

/// Lines of text in a fence that nothing in them can close.
pub fn block(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(|line| visible(line.as_bytes())).collect();
    let text = shortened(&lines.join("\n"), MOST_BLOCK_CHARACTERS);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_names_are_left_alone() {
        for name in ["wrong_answer/off-by-one.py", "Zoë 张伟", "line 1: expected 3"] {
            assert_eq!(inline(name), name);
        }
    }

    #[test]
    fn markup_is_escaped() {
        assert_eq!(inline("<b>_a_|*[x](y)`\n"), r"&lt;b&gt;\_a\_&#124;\*\[x\](y)\`\\n");
        assert_eq!(inline("@all"), "<code>@all</code>");
        assert_eq!(note("set `<a>|` or `"), r"set <code>&lt;a&gt;&#124;</code> or \`");
    }

    #[test]
    fn a_fence_is_longer_than_any_in_its_text() {
        assert_eq!(block("a\n````\nb"), "`````text\na\n````\nb\n`````");
    }

    #[test]
    fn a_full_page_ends_between_its_parts_and_says_so() {
        let mut page = Page::default();
        (0..100).for_each(|_| page.add(&block(&"火".repeat(5000))));
        let text = page.finish();
        assert!(text.len() <= MOST_BYTES && text.ends_with(&format!("```\n\n{CUT_SHORT}")));
    }
}

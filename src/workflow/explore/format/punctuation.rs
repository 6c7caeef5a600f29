//! The syntax of texts that all have punctuation, such as expressions or quoted strings: which kinds
//! of token stand side by side, and whether quotes and brackets come in pairs.

use std::collections::BTreeSet;

use crate::model::Oddity;

pub struct Punctuation {
    neighbours: BTreeSet<Neighbours>,
    is_always_paired: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Neighbours {
    before: Token,
    spaces_between: usize,
    after: Token,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    /// The start or the end of the text.
    Edge,
    /// Letters and digits.
    Word,
    Quote,
    Opening,
    Closing,
    Mark,
}

impl Punctuation {
    /// `None` if some text has no punctuation, since the others are then likely to be prose.
    pub fn learn(texts: &[&str]) -> Option<Self> {
        if !texts.iter().all(|text| text.contains(|c: char| c.is_ascii_punctuation())) {
            return None;
        }
        Some(Self {
            neighbours: texts.iter().flat_map(|text| neighbours(text)).collect(),
            is_always_paired: texts.iter().all(|text| is_paired(text)),
        })
    }

    pub fn oddity(&self, text: &str) -> Option<Oddity> {
        if self.is_always_paired && !is_paired(text) {
            return Some(Oddity::Unpaired);
        }
        let is_usual = neighbours(text).is_subset(&self.neighbours);
        if is_usual { None } else { Some(Oddity::OtherSyntax) }
    }
}

fn neighbours(text: &str) -> BTreeSet<Neighbours> {
    let mut found = BTreeSet::new();
    let mut before = Token::Edge;
    let mut spaces_between = 0;
    for character in text.trim().chars() {
        let after = match character {
            _ if character.is_whitespace() => {
                spaces_between += 1;
                continue;
            }
            '"' => Token::Quote,
            '(' | '[' | '{' => Token::Opening,
            ')' | ']' | '}' => Token::Closing,
            _ if character.is_ascii_punctuation() => Token::Mark,
            _ => Token::Word,
        };
        let is_same_word = before == Token::Word && after == Token::Word && spaces_between == 0;
        if !is_same_word {
            found.insert(Neighbours { before, spaces_between, after });
        }
        before = after;
        spaces_between = 0;
    }
    found.insert(Neighbours { before, spaces_between, after: Token::Edge });
    found
}

/// Whether each quote and bracket is closed. Those within quotes or after a backslash do not count.
fn is_paired(text: &str) -> bool {
    let mut awaited = Vec::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            _ if awaited.last() == Some(&character) => drop(awaited.pop()),
            _ if awaited.last() == Some(&'"') => {}
            '"' => awaited.push('"'),
            '(' => awaited.push(')'),
            '[' => awaited.push(']'),
            '{' => awaited.push('}'),
            ')' | ']' | '}' => return false,
            _ => {}
        }
    }
    awaited.is_empty()
}

//! The quotes and escapes of Python's strings and bytes.

use std::fmt::{self, Formatter, Write};
use std::iter::Peekable;
use std::ops::Range;
use std::str::Chars;

use super::Literal;

/// A Python string may hold these code points, and a Rust string may not.
const SURROGATES: Range<u32> = 0xD800..0xE000;
/// The last private-use characters, which stand in for the surrogates.
const STAND_INS: Range<u32> = 0x10_F800..0x11_0000;

/// Reads the string or the bytes at the start of `text`, and gives the text after it too. `None`
/// if there is none, or if it is malformed.
pub fn read(text: &str) -> Option<(Literal, &str)> {
    let quoted = text.trim_start_matches(['b', 'B', 'r', 'R', 'u', 'U']);
    let prefix = text[..text.len() - quoted.len()].to_ascii_lowercase();
    if !["", "u", "r", "b", "br", "rb"].contains(&prefix.as_str()) {
        return None;
    }
    let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| quoted.starts_with(quote))?;
    let (body, rest) = split_at_closing(&quoted[quote.len()..], quote)?;

    let kind = if prefix.contains('b') { Kind::Bytes } else { Kind::Str };
    if kind == Kind::Bytes && !body.is_ascii() {
        return None;
    }
    let content = if prefix.contains('r') { body.to_owned() } else { unescaped(body, kind)? };
    let literal = match kind {
        Kind::Str => Literal::Str(content),
        Kind::Bytes => {
            Literal::Bytes(content.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>()?)
        }
    };
    Some((literal, rest))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Str,
    Bytes,
}

/// The text before the closing `quote`, and that after it.
fn split_at_closing<'a>(text: &'a str, quote: &str) -> Option<(&'a str, &'a str)> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if let Some(rest) = text[at..].strip_prefix(quote) {
            return Some((&text[..at], rest));
        }
        if character == '\n' && quote.len() == 1 {
            return None;
        }
        if character == '\\' {
            characters.next();
        }
    }
    None
}

fn unescaped(body: &str, kind: Kind) -> Option<String> {
    let mut content = String::with_capacity(body.len());
    let mut rest = body.chars().peekable();
    while let Some(character) = rest.next() {
        if character != '\\' {
            content.push(character);
            continue;
        }
        match rest.next()? {
            '\n' => {}
            itself @ ('\\' | '\'' | '"') => content.push(itself),
            'a' => content.push('\x07'),
            'b' => content.push('\x08'),
            'f' => content.push('\x0c'),
            'n' => content.push('\n'),
            'r' => content.push('\r'),
            't' => content.push('\t'),
            'v' => content.push('\x0b'),
            first @ '0'..='7' => content.push(octal(first, &mut rest)?),
            'x' => content.push(hexadecimal(2, &mut rest)?),
            'u' if kind == Kind::Str => content.push(hexadecimal(4, &mut rest)?),
            'U' if kind == Kind::Str => content.push(hexadecimal(8, &mut rest)?),
            // `\N{NAME}` would need Unicode's table of names.
            'N' if kind == Kind::Str => return None,
            other => content.extend(['\\', other]),
        }
    }
    Some(content)
}

fn octal(first: char, rest: &mut Peekable<Chars>) -> Option<char> {
    let mut code = first.to_digit(8)?;
    for _ in 0..2 {
        let Some(digit) = rest.next_if(|next| next.is_digit(8)) else { break };
        code = code * 8 + digit.to_digit(8)?;
    }
    char::from_u32(code)
}

fn hexadecimal(digits: usize, rest: &mut Peekable<Chars>) -> Option<char> {
    let mut code = 0;
    for _ in 0..digits {
        code = code * 16 + rest.next()?.to_digit(16)?;
    }
    if SURROGATES.contains(&code) {
        code += STAND_INS.start - SURROGATES.start;
    }
    char::from_u32(code)
}

pub fn write_string(content: &str, f: &mut Formatter) -> fmt::Result {
    let quote = if content.contains('\'') && !content.contains('"') { '"' } else { '\'' };
    f.write_char(quote)?;
    for character in content.chars() {
        let code = u32::from(character);
        match character {
            '\n' => f.write_str("\\n")?,
            '\r' => f.write_str("\\r")?,
            '\t' => f.write_str("\\t")?,
            _ if character == '\\' || character == quote => write!(f, "\\{character}")?,
            _ if character.is_control() => write!(f, "\\x{code:02x}")?,
            _ if STAND_INS.contains(&code) => {
                write!(f, "\\u{:04x}", code - STAND_INS.start + SURROGATES.start)?;
            }
            _ => f.write_char(character)?,
        }
    }
    f.write_char(quote)
}

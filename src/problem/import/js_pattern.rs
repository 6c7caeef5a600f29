//! Rewrites a pattern of JavaScript's `RegExp`, without flags, in the syntax of the `regex` crate.
//!
//! JavaScript reads an unknown escape or a stray brace as text, and its classes of digits and
//! letters are ASCII.

use std::iter::Peekable;
use std::str::Chars;

/// `^` and `$` are the ends of the whole text, and `.` matches neither CR nor LF.
const FLAGS: &str = "(?R-m)";

/// The error says what cannot be rewritten.
pub fn translate(pattern: &str) -> Result<String, &'static str> {
    let mut reader = Reader { rest: pattern.chars().peekable() };
    let mut translated = FLAGS.to_owned();
    let mut may_repeat = false;
    while let Some(next) = reader.rest.next() {
        if let Some(quantifier) = reader.quantifier(next) {
            if !std::mem::take(&mut may_repeat) {
                return Err("the pattern repeats nothing");
            }
            translated += &quantifier;
            continue;
        }
        may_repeat = !"(|^$".contains(next);
        translated += &match next {
            '(' => reader.group_start()?.to_owned(),
            '[' => reader.class()?,
            '\\' if reader.eat('b') => r"(?-u:\b)".to_owned(),
            '\\' if reader.eat('B') => r"(?-u:\B)".to_owned(),
            '\\' => reader.escape()?.written(),
            ')' | '|' | '^' | '$' | '.' => next.to_string(),
            _ => Atom::Character(next).written(),
        };
    }
    Ok(translated)
}

/// What matches one character.
enum Atom {
    Character(char),
    /// In a form that may also stand inside a class.
    Class(&'static str),
}

impl Atom {
    fn written(&self) -> String {
        match *self {
            Self::Character(character) if character.is_control() => {
                format!(r"\x{:02x}", u32::from(character))
            }
            Self::Character(character) => regex::escape(&character.to_string()),
            Self::Class(class) => class.to_owned(),
        }
    }
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
}

impl Reader<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.rest.next_if_eq(&wanted).is_some()
    }

    /// The quantifier that starts with `first`, if one does.
    fn quantifier(&mut self, first: char) -> Option<String> {
        let mut quantifier = first.to_string();
        if first == '{' {
            let mut ahead = self.rest.clone();
            while let Some(next) = ahead.next_if(|next| next.is_ascii_digit() || *next == ',') {
                quantifier.push(next);
            }
            let has_least = quantifier[1..].starts_with(|next: char| next.is_ascii_digit());
            if !has_least || quantifier.matches(',').count() > 1 || ahead.next() != Some('}') {
                return None;
            }
            quantifier.push('}');
            self.rest = ahead;
        } else if !"*+?".contains(first) {
            return None;
        }
        if self.eat('?') {
            quantifier.push('?');
        }
        Some(quantifier)
    }

    fn group_start(&mut self) -> Result<&'static str, &'static str> {
        if !self.eat('?') {
            return Ok("(");
        }
        let is_named = self.eat('<');
        match self.rest.next() {
            Some('=' | '!') => Err("the pattern looks ahead or behind"),
            Some(':') if !is_named => Ok("(?:"),
            Some(_) if is_named && self.rest.any(|next| next == '>') => Ok("("),
            _ => Err("the pattern has a group that JavaScript does not know"),
        }
    }

    /// Reads from after the `[`.
    fn class(&mut self) -> Result<String, &'static str> {
        let is_negated = self.eat('^');
        if self.eat(']') {
            return Ok(if is_negated { "(?s:.)" } else { r"[^\s\S]" }.to_owned());
        }
        let mut class = if is_negated { "[^" } else { "[" }.to_owned();
        while !self.eat(']') {
            let start = self.atom_in_class()?;
            class += &start.written();
            if !self.eat('-') {
                continue;
            }
            if self.rest.peek() == Some(&']') {
                class += r"\-";
                continue;
            }
            // Beside a class such as `\w`, a hyphen is itself.
            let end = self.atom_in_class()?;
            let is_range = matches!((&start, &end), (Atom::Character(_), Atom::Character(_)));
            class += if is_range { "-" } else { r"\-" };
            class += &end.written();
        }
        Ok(class + "]")
    }

    fn atom_in_class(&mut self) -> Result<Atom, &'static str> {
        match self.rest.next().ok_or("the pattern has a [ that is not closed")? {
            '\\' if self.eat('b') => Ok(Atom::Character('\x08')),
            '\\' => self.escape(),
            character => Ok(Atom::Character(character)),
        }
    }

    /// Reads from after the backslash.
    fn escape(&mut self) -> Result<Atom, &'static str> {
        let letter = self.rest.next().ok_or("the pattern ends in a backslash")?;
        let is_before_digit = self.rest.peek().is_some_and(char::is_ascii_digit);
        Ok(match letter {
            'd' => Atom::Class("[0-9]"),
            'D' => Atom::Class("[^0-9]"),
            'w' => Atom::Class("[0-9A-Za-z_]"),
            'W' => Atom::Class("[^0-9A-Za-z_]"),
            's' => Atom::Class(r"\s"),
            'S' => Atom::Class(r"\S"),
            't' => Atom::Character('\t'),
            'n' => Atom::Character('\n'),
            'v' => Atom::Character('\x0b'),
            'f' => Atom::Character('\x0c'),
            'r' => Atom::Character('\r'),
            '0' if !is_before_digit => Atom::Character('\0'),
            '0'..='9' => return Err("the pattern refers back, or has an octal escape"),
            'k' if self.eat('<') => return Err("the pattern refers back"),
            'c' => {
                let key = self.rest.next_if(char::is_ascii_alphabetic);
                Atom::Character(
                    (key.ok_or(r"the pattern has \c without a letter")? as u8 % 32).into(),
                )
            }
            'x' => Atom::Character(self.hexadecimal(2)?.unwrap_or(letter)),
            'u' => Atom::Character(self.hexadecimal(4)?.unwrap_or(letter)),
            _ => Atom::Character(letter),
        })
    }

    /// `None` unless so many hexadecimal digits follow.
    fn hexadecimal(&mut self, length: usize) -> Result<Option<char>, &'static str> {
        let digits: Vec<u32> =
            self.rest.clone().take(length).map_while(|digit| digit.to_digit(16)).collect();
        if digits.len() < length {
            return Ok(None);
        }
        self.rest.nth(length - 1);
        let code = digits.into_iter().fold(0, |code, digit| 16 * code + digit);
        char::from_u32(code).map(Some).ok_or("the pattern has half of a surrogate pair")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_what_it_does_in_javascript() {
        for (pattern, matched, unmatched) in [
            (r#"{"a": 1}"#, r#"{"a": 1}"#, r#""a": 1"#),
            ("^a{2}b{,1}c{1,}?$", "aab{,1}c", "aabc"),
            (r"^[\w-.]+@x", "a-.b@x", "é@x"),
            ("^[a-c&&[-]+$", "b&[-", "d"),
            ("a[^]*b", "a\nb", "b\na"),
            ("a[]|b]", "b]", "a"),
            (r"\<b\>\p\A", "<b>pA", "b"),
            (r"^\d$", "7", "٧"),
            (r"\bcaf\b", "café", "cafe"),
            (r"^(?<n>a).\x41\u00e9\xg\cJ$", "a-Aéxg\n", "a\rAéxg\n"),
            ("^b$", "b", "a\nb"),
        ] {
            let regex = regex::Regex::new(&translate(pattern).unwrap()).unwrap();
            assert!(regex.is_match(matched) && !regex.is_match(unmatched), "{pattern}");
        }
    }

    #[test]
    fn what_cannot_be_rewritten_is_refused() {
        for pattern in ["a(?=b)", "(?<!a)b", r"(a)\1", "(?i)a", "a++", "*a", "[a", "a\\", r"\ud83d"]
        {
            assert!(translate(pattern).is_err(), "{pattern}");
        }
    }
}

//! Reads a Python literal, by recursive descent.

use super::{Literal, text};

/// Bounds the stack. Python's own parser stops at 200.
const DEEPEST: usize = 600;

/// Where a text stops being a literal.
#[derive(Debug, PartialEq)]
pub struct NotALiteral {
    /// In bytes, from the text's start.
    pub offset: usize,
}

pub fn whole(text: &str) -> Result<Literal, NotALiteral> {
    let mut reader = Reader { rest: text, depth: 0 };
    let literal = reader.value_or_tuple("");
    literal.ok_or(NotALiteral { offset: text.len() - reader.rest.len() })
}

/// Each method that gives `None` leaves `rest` at what it could not read.
struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Passes over white space and comments.
    fn skip_space(&mut self) {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with('#') {
            let (_, next_lines) = self.rest.split_once('\n').unwrap_or_default();
            self.rest = next_lines.trim_ascii_start();
        }
    }

    /// Passes over `mark` if it comes next. The empty mark is the end of the text.
    fn takes(&mut self, mark: &str) -> bool {
        self.skip_space();
        if mark.is_empty() {
            return self.rest.is_empty();
        }
        let Some(rest) = self.rest.strip_prefix(mark) else { return false };
        self.rest = rest;
        true
    }

    fn require(&mut self, mark: &str) -> Option<()> {
        self.takes(mark).then_some(())
    }

    /// Reads up to `close`. A comma makes a tuple.
    fn value_or_tuple(&mut self, close: &str) -> Option<Literal> {
        let first = self.value()?;
        if self.takes(close) {
            return Some(first);
        }
        self.items_after(first, close, Self::value).map(Literal::Tuple)
    }

    /// Reads up to `close`, which may follow a last comma.
    fn items_after<T>(
        &mut self,
        first: T,
        close: &str,
        item: fn(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = vec![first];
        while !self.takes(close) {
            self.require(",")?;
            if self.takes(close) {
                break;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn value(&mut self) -> Option<Literal> {
        if self.depth == DEEPEST {
            return None;
        }
        self.depth += 1;
        let value = if self.takes("[") {
            self.list()
        } else if self.takes("(") {
            if self.takes(")") {
                Some(Literal::Tuple(Vec::new()))
            } else {
                self.value_or_tuple(")")
            }
        } else if self.takes("{") {
            self.set_or_dict()
        } else if self.takes("<") {
            self.object()
        } else {
            self.joined_strings().or_else(|| self.named()).or_else(|| self.number())
        };
        self.depth -= 1;
        value
    }

    fn list(&mut self) -> Option<Literal> {
        if self.takes("]") {
            return Some(Literal::List(Vec::new()));
        }
        let first = self.value()?;
        self.items_after(first, "]", Self::value).map(Literal::List)
    }

    fn set_or_dict(&mut self) -> Option<Literal> {
        if self.takes("}") {
            return Some(Literal::Dict(Vec::new()));
        }
        let first = self.value()?;
        if !self.takes(":") {
            return self.items_after(first, "}", Self::value).map(Literal::Set);
        }
        let first_entry = (first, self.value()?);
        self.items_after(first_entry, "}", Self::entry).map(Literal::Dict)
    }

    fn entry(&mut self) -> Option<(Literal, Literal)> {
        let key = self.value()?;
        self.require(":")?;
        Some((key, self.value()?))
    }

    fn object(&mut self) -> Option<Literal> {
        let (description, rest) = self.rest.split_once('>')?;
        self.rest = rest;
        Some(Literal::Object(description.to_owned()))
    }

    /// Strings that stand side by side are one.
    fn joined_strings(&mut self) -> Option<Literal> {
        let (mut joined, rest) = text::read(self.rest)?;
        self.rest = rest;
        loop {
            self.skip_space();
            let Some((next, rest)) = text::read(self.rest) else { return Some(joined) };
            match (&mut joined, next) {
                (Literal::Str(content), Literal::Str(more)) => content.push_str(&more),
                (Literal::Bytes(content), Literal::Bytes(more)) => content.extend(more),
                _ => return Some(joined),
            }
            self.rest = rest;
        }
    }

    fn named(&mut self) -> Option<Literal> {
        if self.takes("None") {
            Some(Literal::None)
        } else if self.takes("True") {
            Some(Literal::Bool(true))
        } else if self.takes("False") {
            Some(Literal::Bool(false))
        } else if self.takes("set(") || self.takes("frozenset(") {
            self.set_of_argument()
        } else {
            None
        }
    }

    fn set_of_argument(&mut self) -> Option<Literal> {
        if self.takes(")") {
            return Some(Literal::Set(Vec::new()));
        }
        let (Literal::Set(items) | Literal::List(items) | Literal::Tuple(items)) = self.value()?
        else {
            return None;
        };
        self.require(")")?;
        Some(Literal::Set(items))
    }

    /// A real number, an imaginary one, or the sum of the two.
    fn number(&mut self) -> Option<Literal> {
        let first = self.signed_number()?;
        self.skip_space();
        if !self.rest.starts_with(['+', '-']) {
            return Some(first);
        }
        let at_sign = self.rest;
        let real = match first {
            Literal::Int(digits) => digits.parse().ok()?,
            Literal::Float(real) => real,
            _ => return None,
        };
        let Literal::Complex { imaginary, .. } = self.signed_number()? else {
            self.rest = at_sign;
            return None;
        };
        Some(Literal::Complex { real, imaginary })
    }

    fn signed_number(&mut self) -> Option<Literal> {
        let sign = if self.takes("-") { "-" } else { "" };
        if sign.is_empty() {
            self.takes("+");
        }
        if self.takes("float(") {
            let Literal::Str(spelled) = self.value()? else { return None };
            let number: f64 = spelled.parse().ok()?;
            self.require(")")?;
            return Some(Literal::Float(if sign.is_empty() { number } else { -number }));
        }
        let word = self.number_word();
        let number = number_of(sign, &word.replace('_', "").to_ascii_lowercase())?;
        self.rest = &self.rest[word.len()..];
        Some(number)
    }

    /// The letters, digits and points that come next, with the sign of an exponent among them.
    fn number_word(&self) -> &'a str {
        let bytes = self.rest.as_bytes();
        let is_inside = |at: usize| match bytes[at] {
            b'+' | b'-' => at > 0 && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
            byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
        };
        &self.rest[..(0..bytes.len()).take_while(|&at| is_inside(at)).count()]
    }
}

/// `word` is in small letters.
fn number_of(sign: &str, word: &str) -> Option<Literal> {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(integer(sign, word));
    }
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = word.strip_prefix(prefix) {
            return Some(integer(sign, &u128::from_str_radix(digits, radix).ok()?.to_string()));
        }
    }
    let float = |digits: &str| format!("{sign}{digits}").parse().ok();
    match word.strip_suffix('j') {
        Some(digits) => Some(Literal::Complex { real: 0.0, imaginary: float(digits)? }),
        None => float(word).map(Literal::Float),
    }
}

fn integer(sign: &str, digits: &str) -> Literal {
    match digits.trim_start_matches('0') {
        "" => Literal::Int("0".to_owned()),
        digits => Literal::Int(format!("{sign}{digits}")),
    }
}

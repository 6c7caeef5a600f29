//! Where a word or a number starts and ends, in text that need not have space there.

use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// Whether the place before `text[at]` lies inside a word or a number.
pub fn is_inside_word(text: &[u8], at: usize) -> bool {
    if text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80) && at > 0 && !text[at - 1].is_ascii() {
        return true;
    }
    let (before, after) = (&text[at.saturating_sub(8)..at], &text[at..text.len().min(at + 8)]);
    let (before, after) = (String::from_utf8_lossy(before), String::from_utf8_lossy(after));
    let (mut before, mut after) = (before.chars().rev(), after.chars());
    let around = [before.next(), before.next(), after.next(), after.next()];
    let [left, far_left, right, far_right] = around.map(|it| it.unwrap_or(' '));
    let is_thousands = |from: usize| {
        text[from..].iter().take(4).take_while(|byte| byte.is_ascii_digit()).count() == 3
    };
    match (far_left, left, right, far_right) {
        // Chinese has no space between words, so a number may follow a word at once.
        _ if is_word_part(left) && is_word_part(right) => is_wide(left) == is_wide(right),
        (_, '-' | '+' | '−', '0'..='9', _) | (_, '-' | '+' | '−', '.', '0'..='9') => true,
        ('0'..='9', 'e' | 'E', '-' | '+', '0'..='9') => true,
        // Not after "Done." or "...".
        (_, '.', '0'..='9', _) => far_left != '.' && !far_left.is_alphabetic(),
        (_, '0'..='9', '.', '0'..='9') => true,
        ('0'..='9', ',', '0'..='9', _) => is_thousands(at),
        (_, '0'..='9', ',', '0'..='9') => is_thousands(at + 1),
        // As in "non-prime" and "can't".
        (one, '-' | '\'' | '’', other, _) | (_, one, '-' | '\'' | '’', other) => {
            one.is_alphabetic() && other.is_alphabetic()
        }
        _ => false,
    }
}

/// A byte that is not UTF-8 is most likely a letter in another encoding.
fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '_' | char::REPLACEMENT_CHARACTER)
}

fn is_wide(c: char) -> bool {
    c.width() == Some(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_inside(marked: &str) -> bool {
        is_inside_word(marked.replace('|', "").as_bytes(), marked.find('|').unwrap())
    }

    #[test]
    fn words_and_numbers_are_not_cut() {
        let places = "1|3 -|3 +|3 −|3 0.|3 .|3 0|.3 -|.3 1e|3 1e|-3 1e-|3 1,|000 1|,000 3|rd \
                      im|possible non-|prime can|'t x_|y é|a e|\u{301} 不|是";
        for place in places.split(' ') {
            assert!(is_inside(place), "{place}");
        }
    }

    #[test]
    fn punctuation_parts_them() {
        let places =
            "|3 3| n?|3 n:|-3 ->|3 ...|3 Done.|3 3|. 1,|2 1|,2,3 3|% $|3 '|a a|' 是|3 3|个";
        for place in places.split(' ') {
            assert!(!is_inside(place), "{place}");
        }
    }
}

//! Where a word or a number starts and ends, in text that need not have space there.

use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// The most bytes that two characters take in UTF-8.
const TWO_CHARACTERS: usize = 8;
/// So many digits are looked at on each side of a comma.
const LONGEST_PART: usize = 40;

/// Whether the place before `text[at]` lies inside a word or a number.
pub fn is_inside_word(text: &[u8], at: usize) -> bool {
    let is_continuation_byte = text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    if is_continuation_byte && at > 0 && !text[at - 1].is_ascii() {
        return true;
    }
    if at == 0 || text[at - 1] == b' ' || text.get(at).is_none_or(|&byte| byte == b' ') {
        return false;
    }
    let before = String::from_utf8_lossy(&text[at.saturating_sub(TWO_CHARACTERS)..at]);
    let after = String::from_utf8_lossy(&text[at..text.len().min(at + TWO_CHARACTERS)]);
    let left = before.chars().next_back().unwrap_or(' ');
    let far_left = before.chars().nth_back(1).unwrap_or(' ');
    let right = after.chars().next().unwrap_or(' ');
    let far_right = after.chars().nth(1).unwrap_or(' ');
    match (far_left, left, right, far_right) {
        // Chinese has no space between words, so a number may follow a word at once.
        _ if is_word_part(left) && is_word_part(right) => is_wide(left) == is_wide(right),
        // After the sign of "-3" or "-.3".
        (_, '-' | '+' | '−', '0'..='9', _) | (_, '-' | '+' | '−', '.', '0'..='9') => true,
        // Before the sign in "1e-3".
        ('0'..='9', 'e' | 'E', '-' | '+', '0'..='9') => true,
        // On either side of a decimal point, but not after "Done." or "...".
        (_, '.', '0'..='9', _) => far_left != '.' && !far_left.is_alphabetic(),
        (_, '0'..='9', '.', '0'..='9') => true,
        // Around the currency of "-$3".
        ('-' | '−', currency, '0'..='9', _) | (_, '-' | '−', currency, '0'..='9')
            if is_currency(currency) =>
        {
            true
        }
        // After the sign of "1/3" or "2^3", and after a dash that stands for a minus.
        ('0'..='9', '/' | '^', '0'..='9', _) | (_, '–', '0'..='9', _) => true,
        ('0'..='9', ',', '0'..='9', _) => is_comma_in_number(text, at - 1),
        (_, '0'..='9', ',', '0'..='9') => is_comma_in_number(text, at),
        // On either side of what parts thousands in "1'000".
        ('0'..='9', '\'' | '’', '0'..='9', _) | (_, '0'..='9', '\'' | '’', '0'..='9') => true,
        ('0'..='9', '\u{a0}' | '\u{202f}', '0'..='9', _) => starts_with_three_digits(&text[at..]),
        // As in "non-prime" and "can't".
        (one, '-' | '\'' | '’', other, _) | (_, one, '-' | '\'' | '’', other) => {
            one.is_alphabetic() && other.is_alphabetic()
        }
        _ => false,
    }
}

/// Whether the comma between two digits parts thousands, as in `1,000`, or is a decimal comma, as in
/// `3,5`. Those of `1,2,3` and `1.5,2.5` part the items of a list.
fn is_comma_in_number(text: &[u8], comma: usize) -> bool {
    let after = &text[comma + 1..];
    if starts_with_three_digits(after) {
        return true;
    }
    let is_digit = |byte: &&u8| byte.is_ascii_digit();
    let whole = text[..comma].iter().rev().take(LONGEST_PART).take_while(is_digit).count();
    let fraction = after.iter().take(LONGEST_PART).take_while(is_digit).count();
    let follows_item = match text[..comma - whole] {
        [.., b'0'..=b'9', b','] => true,
        // But the point of `1.000,5` parts thousands.
        [.., b'0'..=b'9', b'.'] => whole != 3,
        _ => false,
    };
    let goes_on = matches!(after[fraction..], [b',' | b'.', b'0'..=b'9', ..]);
    !follows_item && !goes_on
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20c0}' | '￥')
}

/// Exactly three, as after a separator of thousands.
fn starts_with_three_digits(text: &[u8]) -> bool {
    text.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count() == 3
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
                      im|possible non-|prime can|'t x_|y é|a e|\u{301} 不|是 \
                      3,|5 3|,5 1.000,|5 -$|5 -|€5 1/|5 1'|000";
        for place in places.split(' ') {
            assert!(is_inside(place), "{place}");
        }
    }

    #[test]
    fn punctuation_parts_them() {
        let places = "|3 3| n?|3 n:|-3 ->|3 ...|3 Done.|3 3|. 1,2,|3 1|,2,3 1.5,|2.5 3|% $|3 \
                      '|a a|' 是|3 3|个 7|/10 1:|5";
        for place in places.split(' ') {
            assert!(!is_inside(place), "{place}");
        }
    }
}

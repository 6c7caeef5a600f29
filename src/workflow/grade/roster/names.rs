//! People's and groups' names, as platforms write them into the names of files.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Small letters that Unicode does not take apart into a plain letter and a mark.
const PLAIN_SPELLINGS: [(char, &str); 10] = [
    ('ł', "l"),
    ('ø', "o"),
    ('đ', "d"),
    ('ð', "d"),
    ('ħ', "h"),
    ('ı', "i"),
    ('ß', "ss"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('þ', "th"),
];

/// The words of a name without accents or letter case, the longest first.
pub fn name_words(name: &str) -> Vec<String> {
    let mut plain: String =
        name.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect();
    for (letter, spelling) in PLAIN_SPELLINGS {
        plain = plain.replace(letter, spelling);
    }
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_owned).collect();
    words.sort_by(|one, other| other.len().cmp(&one.len()).then(one.cmp(other)));
    words
}

/// Whether `written` is made of words of `name` alone, as `limaana` is of `Ana Lima`.
pub fn spells(written: &str, name: &str) -> bool {
    // Platforms drop the marks within a word, as in O'Neil, so its parts may come in one piece.
    let pieces = name_words(written);
    let words = name_words(name);
    !pieces.is_empty() && pieces.iter().all(|piece| is_made_of(piece, &words))
}

fn is_made_of(text: &str, words: &[String]) -> bool {
    // For each offset: whether the text up to there can be made of words.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for (start, _) in text.char_indices() {
        for word in words.iter().filter(|word| text[start..].starts_with(word.as_str())) {
            reached[start + word.len()] |= reached[start];
        }
    }
    reached[text.len()]
}

/// A group's name without what Moodle takes out to name its folder.
pub fn as_moodle_folder(name: &str) -> String {
    let name = name.replace('_', " ").replace("amp;", "");
    let name: String = name.nfc().filter(|c| !"&<>\"`|':\\/".contains(*c)).collect();
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_in_a_file_name_and_a_groups_name_is_not_taken_for_it() {
        let name = "O'Neil-Peña, Zoë Ann";
        for written in ["oneilpenazoeann", "Zoë Ann ONeil-Peña", "oneil_pena_zoe"] {
            assert!(spells(written, name), "{written}");
        }
        // Canvas keeps the letters of the sortable name, which a school may store in plain ones.
        for written in ["kowalskiłukasz", "kowalskilukasz"] {
            assert!(spells(written, "Kowalski, Łukasz"), "{written}");
        }
        for written in ["owls", "oneilandlima", "zoe_1", ""] {
            assert!(!spells(written, name), "{written}");
        }
    }
}

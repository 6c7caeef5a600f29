//! Takes letter case out of text, in any script.

/// What a character and its other cases all become. `ß` becomes `ss`, as its capitals are `SS`.
pub fn fold_character(character: char) -> String {
    // The capital of Turkish's dotless `ı` is `I`, but it is another letter than `i`.
    if character == 'ı' {
        return character.into();
    }
    let capitals = character.to_lowercase().flat_map(char::to_uppercase);
    capitals.flat_map(char::to_lowercase).collect()
}

/// Bytes that are not UTF-8 stay as they are.
pub fn fold_case(text: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_ascii() {
                folded.push(character.to_ascii_lowercase() as u8);
            } else {
                folded.extend(fold_character(character).bytes());
            }
        }
        folded.extend(chunk.invalid());
    }
    folded
}

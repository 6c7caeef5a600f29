//! Variations of the encoding in which a program's sources are read.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1251, WINDOWS_1252};

use crate::model::DoubtCause;
use crate::program::submission::Source;
use crate::support::text::{decode, guess_encoding};

/// A C compiler copies a source's bytes into the program's output, where answers are in UTF-8.
pub fn in_utf8(source: &Source) -> Option<Source> {
    let mut varied = source.clone();
    for code in source.own_code() {
        if !code.language.syntax.utf8 && legacy_encoding(&code.content).is_some() {
            varied.edit(code.file, decode(&code.content).into_bytes());
        }
    }
    varied.unless_same_as(source)
}

/// With another guess for each source that is converted for its toolchain. Any other guess shows
/// whether the outcome depends on the guess.
pub fn in_other_encoding(source: &Source) -> Option<Source> {
    let mut varied = source.clone();
    for code in source.own_code() {
        let Some(guess) = legacy_encoding(&code.content) else { continue };
        if code.language.converts(&code.content) {
            let other = if guess == WINDOWS_1252 { WINDOWS_1251 } else { WINDOWS_1252 };
            let (text, _) = other.decode_without_bom_handling(&code.content);
            varied.edit(code.file, text.into_owned().into_bytes());
            let file = code.file.name.clone();
            varied.premise = Some(DoubtCause::ConvertedEncoding { file, encoding: guess.name() });
        }
    }
    varied.unless_same_as(source)
}

/// The encoding that has to be guessed for a source. `None` if the source is UTF-8, or marked.
fn legacy_encoding(content: &[u8]) -> Option<&'static Encoding> {
    let guess = guess_encoding(content);
    if guess == UTF_8 || Encoding::for_bom(content).is_some() { None } else { Some(guess) }
}

//! File names that are not UTF-8. Windows writes them in its own code page, and does not say which.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, IBM866};

/// The encoding of one archive's or folder's names, which are too short to be guessed one by one.
pub struct NameDecoder {
    /// `None` if the names are in UTF-8 or CP437, or if no likely code page was found.
    code_page: Option<&'static Encoding>,
}

/// What to make of a name that is valid UTF-8. GBK's 郑伟 happens to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Utf8Names {
    /// Such a name is read as UTF-8.
    Expected,
    /// Such a name is read in the code page of the other names, if it can be.
    Unexpected,
}

impl NameDecoder {
    pub fn for_names<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let parts = names.into_iter().flat_map(|name| name.split(|&byte| byte == b'/'));
        let legacy = parts.filter(|part| str::from_utf8(part).is_err() && !is_cp437(part));
        let sample = legacy.collect::<Vec<_>>().join(&b'\n');
        if sample.is_empty() {
            return Self { code_page: None };
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, true);
        // Without the hint, a lone 李四 is taken for Japanese, and 王芳 for Russian.
        let guess = detector.guess(Some(b"cn"), Utf8Detection::Deny);
        // A guess at a single-byte code page is trusted only for the Russian one of DOS.
        let is_likely = !guess.is_single_byte() || guess == IBM866;
        Self { code_page: is_likely.then_some(guess) }
    }

    /// Decodes a path part by part. `fallback` is the same path as zip or the system reads it.
    pub fn decode(&self, name: &[u8], fallback: &str, utf8: Utf8Names) -> String {
        let parts = name.split(|&byte| byte == b'/').zip(fallback.split('/'));
        let decoded: Vec<_> = parts
            .map(|(part, fallback)| self.decode_part(part, utf8).unwrap_or(fallback.into()))
            .collect();
        decoded.join("/")
    }

    fn decode_part<'a>(&self, part: &'a [u8], utf8: Utf8Names) -> Option<Cow<'a, str>> {
        let as_utf8 = str::from_utf8(part).ok().map(Cow::Borrowed);
        if utf8 == Utf8Names::Expected && as_utf8.is_some() {
            return as_utf8;
        }
        if let Some(code_page) = self.code_page
            && !is_cp437(part)
            && let Some(text) = code_page.decode_without_bom_handling_and_without_replacement(part)
        {
            return Some(text);
        }
        as_utf8
    }
}

/// Whether the name is a Western one with a few accents in CP437, which the detector does not know.
fn is_cp437(part: &[u8]) -> bool {
    let stem = part.split(|&byte| byte == b'.').next().unwrap_or(part);
    let letters = stem.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let accents: Vec<_> = part.iter().filter(|byte| !byte.is_ascii()).collect();
    letters > accents.len() && accents.iter().all(|byte| matches!(byte, 0x80..=0xa5 | 0xe1))
}

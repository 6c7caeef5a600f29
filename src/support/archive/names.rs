//! File names that are not UTF-8. Windows writes them in its own code page, and does not say which.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, IBM866};

/// The encoding of one archive's or folder's names, which are too short to be guessed one by one.
pub struct NameDecoder(Option<&'static Encoding>);

impl NameDecoder {
    pub fn for_names<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let parts = names.into_iter().flat_map(|name| name.split(|&byte| byte == b'/'));
        let legacy = parts.filter(|part| str::from_utf8(part).is_err() && !is_cp437(part));
        let sample = legacy.collect::<Vec<_>>().join(&b'\n');
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, true);
        // Without the hint, a lone 李四 is taken for Japanese, and 王芳 for Russian.
        let guess = detector.guess(Some(b"cn"), Utf8Detection::Deny);
        Self((!sample.is_empty() && (!guess.is_single_byte() || guess == IBM866)).then_some(guess))
    }

    /// Decodes a path part by part. `fallback` is the same path as zip or the system reads it.
    /// With `prefer_utf8`, a part that is valid UTF-8 is taken as that; GBK's 郑伟 happens to be.
    pub fn decode(&self, name: &[u8], fallback: &str, prefer_utf8: bool) -> String {
        let parts = name.split(|&byte| byte == b'/').zip(fallback.split('/'));
        let parts = parts.map(|(part, fallback)| {
            let utf8 = str::from_utf8(part).ok();
            let legacy = self.0.filter(|_| !(is_cp437(part) || prefer_utf8 && utf8.is_some()));
            legacy
                .and_then(|it| it.decode_without_bom_handling_and_without_replacement(part))
                .unwrap_or(utf8.unwrap_or(fallback).into())
        });
        parts.collect::<Vec<_>>().join("/")
    }
}

/// Whether the name is a Western one with a few accents in CP437, which the detector does not know.
fn is_cp437(part: &[u8]) -> bool {
    let stem = part.split(|&byte| byte == b'.').next().unwrap_or(part);
    let accents = part.iter().filter(|byte| !byte.is_ascii());
    accents.clone().all(|byte| matches!(byte, 0x80..=0xa5 | 0xe1))
        && stem.iter().filter(|byte| byte.is_ascii_alphabetic()).count() > accents.count()
}

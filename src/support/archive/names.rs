//! File names in whichever encoding the archiver's system used.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, IBM866};

const CP437_HIGH_HALF: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// Reads the names of one archive or folder. They are too short to be told apart one by one.
pub struct NameDecoder {
    legacy: Option<&'static Encoding>,
}

impl NameDecoder {
    pub fn for_names<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let mut any = false;
        let parts = names.into_iter().flat_map(|name| name.split(|&byte| byte == b'/'));
        for part in parts.filter(|part| str::from_utf8(part).is_err() && !is_dos_latin(part)) {
            any = true;
            detector.feed(part, false);
            detector.feed(b"\n", false);
        }
        detector.feed(b"", true);
        // A short name fits several encodings; GBK is the likeliest of them.
        let guess = detector.guess(Some(b"cn"), Utf8Detection::Deny);
        let used_in_archives = !guess.is_single_byte() || guess == IBM866;
        Self { legacy: (any && used_in_archives).then_some(guess) }
    }

    /// A path with `/` between its parts.
    pub fn decode(&self, name: &[u8]) -> String {
        let parts = name.split(|&byte| byte == b'/').map(|part| self.decode_part(part));
        parts.collect::<Vec<_>>().join("/")
    }

    fn decode_part(&self, part: &[u8]) -> String {
        let legacy = || self.legacy?.decode_without_bom_handling_and_without_replacement(part);
        match str::from_utf8(part) {
            // Some GBK names, 郑伟 for one, happen to be UTF-8 for letters of stray alphabets.
            Ok(text) if text.chars().any(|c| ('\u{180}'..'\u{800}').contains(&c)) => {
                legacy().map_or_else(|| text.to_owned(), Into::into)
            }
            Ok(text) => text.to_owned(),
            Err(_) if is_dos_latin(part) => cp437(part),
            Err(_) => legacy().map_or_else(|| cp437(part), Into::into),
        }
    }
}

/// Whether the name reads as a Western one with a few accents.
fn is_dos_latin(part: &[u8]) -> bool {
    let stem = part.split(|&byte| byte == b'.').next().unwrap_or(part);
    let accents = part.iter().filter(|byte| !byte.is_ascii());
    let is_letter = |&byte: &u8| matches!(byte, 0x80..=0xa5 | 0xe1);
    accents.clone().all(is_letter)
        && stem.iter().filter(|byte| byte.is_ascii_alphabetic()).count() > accents.count()
}

fn cp437(part: &[u8]) -> String {
    let letter = |&byte: &u8| {
        let high = byte.checked_sub(0x80).and_then(|at| CP437_HIGH_HALF.chars().nth(at.into()));
        high.unwrap_or(byte.into())
    };
    part.iter().map(letter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(names: &[&[u8]]) -> Vec<String> {
        let decoder = NameDecoder::for_names(names.iter().copied());
        names.iter().map(|name| decoder.decode(name)).collect()
    }

    #[test]
    fn a_lone_gbk_name_is_read() {
        for name in
            ["张三/a.py", "李四.cpp", "王芳", "刘洋/迷宫.c", "陈喆_12_x", "2024001-赵敏/a.c"]
        {
            assert_eq!(read(&[&encoding_rs::GBK.encode(name).0]), [name]);
        }
    }

    #[test]
    fn a_gbk_name_that_is_also_utf8_follows_its_neighbours() {
        let gbk = |name| encoding_rs::GBK.encode(name).0;
        assert_eq!(read(&[&gbk("郑伟"), &gbk("张三")]), ["郑伟", "张三"]);
    }

    #[test]
    fn cp437_utf8_and_gbk_names_are_read_side_by_side() {
        let names: [&[u8]; 5] = [
            b"M\x81ller/a.c",
            b"Jos\x82.py",
            b"Gr\x94\xe1er",
            "Zoë/火.c".as_bytes(),
            b"\xd5\xc5\xc8\xfd",
        ];
        assert_eq!(read(&names), ["Müller/a.c", "José.py", "Größer", "Zoë/火.c", "张三"]);
    }
}

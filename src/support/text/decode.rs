//! Reads files as Windows, spreadsheets and older editors save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much of a file's start decides whether it is text.
const SNIFFED_BYTES: usize = 4096;
/// How much of a file the guess at its encoding looks at, from its first byte that is not ASCII.
const GUESSED_BYTES: usize = 64 * 1024;

/// Opens a case file as Unix text: no byte-order mark, UTF-16 as UTF-8, CRLF as LF.
/// Any other bytes pass unchanged, and so does all of a file that starts as binary data.
pub fn open_clean(path: &Path) -> io::Result<impl Read + use<>> {
    clean(File::open(path)?)
}

/// As [`open_clean`], for a stream.
pub fn clean<'a>(mut stream: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut head = Vec::with_capacity(SNIFFED_BYTES);
    stream.by_ref().take(SNIFFED_BYTES as u64).read_to_end(&mut head)?;
    let whole = head.len() < SNIFFED_BYTES;
    let (encoding, mark) = Encoding::for_bom(&head).unwrap_or((UTF_8, 0));
    let text = is_text(&head[mark..], encoding, whole);

    let mut head = Cursor::new(head);
    head.set_position(if text { mark as u64 } else { 0 });
    // A stream that has ended is not asked again, which saves a system call on each tiny case.
    let bytes = head.chain(stream.take(if whole { 0 } else { u64::MAX }));
    Ok(match text {
        false => Box::new(bytes),
        true if encoding == UTF_8 => Box::new(UnixLineEnds::new(bytes)),
        true => {
            let utf8 = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes);
            Box::new(UnixLineEnds::new(utf8))
        }
    })
}

fn is_text(head: &[u8], encoding: &'static Encoding, whole: bool) -> bool {
    let is_binary = |byte: u8| matches!(byte, 0..=6 | 0x0e..=0x19);
    if encoding == UTF_8 {
        return !head.iter().fold(false, |found, &byte| found | is_binary(byte));
    }
    let mut text = String::with_capacity(2 * SNIFFED_BYTES);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (_, _, malformed) = decoder.decode_to_string(head, &mut text, whole);
    !malformed && !text.bytes().any(is_binary)
}

/// Turns CRLF into LF, in the caller's buffer.
struct UnixLineEnds<R>(BufReader<R>);

impl<R: Read> UnixLineEnds<R> {
    fn new(stream: R) -> Self {
        // The one byte is for looking past a CR at the end of a read; other reads bypass it.
        Self(BufReader::with_capacity(1, stream))
    }
}

impl<R: Read> Read for UnixLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let bytes = &mut buffer[..count];
        let Some(first) = memchr::memchr(b'\r', bytes) else { return Ok(count) };
        let mut kept = first;
        for index in first..count - 1 {
            let (byte, next) = (bytes[index], bytes[index + 1]);
            bytes[kept] = byte;
            kept += usize::from((byte != b'\r') | (next != b'\n'));
        }
        bytes[kept] = bytes[count - 1];
        if bytes[kept] == b'\r' && self.0.fill_buf()? == b"\n" {
            self.0.consume(1);
            bytes[kept] = b'\n';
        }
        Ok(kept + 1)
    }
}

/// A whole text file, whichever encoding it is saved in. Its line ends stay as they are.
pub fn decode(bytes: &[u8]) -> String {
    guess_encoding(bytes).decode_with_bom_removal(bytes).0.into_owned()
}

/// The encoding that [`decode`] assumes.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    marked.or(str::from_utf8(bytes).is_ok().then_some(UTF_8)).unwrap_or_else(|| {
        let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + GUESSED_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Allow)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::{Trickle, seeded};

    /// Reads `step` bytes at a time, from a stream that gives no more than that.
    fn cleaned(bytes: &[u8], step: usize) -> Vec<u8> {
        let mut stream = clean(Trickle { bytes, step }).unwrap();
        let (mut all, mut buffer) = (Vec::new(), vec![0; step]);
        while let count @ 1.. = stream.read(&mut buffer).unwrap() {
            all.extend(&buffer[..count]);
        }
        all
    }

    /// With a byte-order mark, in UTF-8 and in both orders of UTF-16.
    fn marked(text: &str) -> [Vec<u8>; 3] {
        let text = format!("\u{feff}{text}");
        let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.into_bytes()]
    }

    #[test]
    fn binary_data_passes_unharmed() {
        for bytes in [
            &b"\x89PNG\r\n\x1a\n\0\0"[..],
            b"\xef\xbb\xbf\x01\r\n",
            b"\xff\xfe\0\0a\0\0\0",
            b"\xff\xfe\x00\xd8a\0",
            b"\xff\xfeodd",
        ] {
            assert_eq!(cleaned(bytes, 64), bytes);
        }
    }

    #[test]
    fn text_in_an_older_encoding_keeps_its_bytes() {
        assert_eq!(cleaned(b"caf\xe9\r\n\r", 64), b"caf\xe9\n\r");
    }

    #[test]
    fn a_text_file_is_decoded_however_it_was_saved() {
        for (encoding, text) in [
            (UTF_8, "Zoë,火柴\r\n"),
            (encoding_rs::GBK, "学号,姓名\n1,张伟\n2,王芳\n"),
            (encoding_rs::WINDOWS_1252, "student;name\n1;Jürgen Müller\n2;René\n"),
            (encoding_rs::WINDOWS_1251, "1;Иван Петров\n2;Мария Иванова\n"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
            for bytes in marked(text) {
                assert_eq!(decode(&bytes), text);
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_file_from_windows_reads_as_unix_text(
            characters in prop::collection::vec(
                prop::sample::select(vec!['\r', '\n', '1', 'é', '火', '🚀']), 0..12,
            ),
            repeats in prop_oneof![Just(1), 1..1500usize],
            step in prop_oneof![1..6usize, Just(9000)],
        ) {
            let text = String::from_iter(characters).repeat(repeats);
            let unix = text.replace("\r\n", "\n").into_bytes();
            prop_assert_eq!(&cleaned(text.as_bytes(), step), &unix);
            for bytes in marked(&text) {
                prop_assert_eq!(&cleaned(&bytes, step), &unix);
            }
        }
    }
}

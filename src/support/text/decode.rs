//! Reads files as Windows, spreadsheets and older editors save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::support::files::read_at_most;

/// How much of a file's start decides whether it is text.
const SNIFFED_BYTES: usize = 4096;
/// How much of a file the guess at its encoding looks at, from its first byte that is not ASCII.
const GUESSED_BYTES: usize = 64 * 1024;

/// DOS's editors end a file with it.
const CTRL_Z: u8 = 0x1a;

/// Opens a case file as Unix text: no byte-order mark, UTF-16 as UTF-8, CRLF as LF, and no final
/// Ctrl-Z. Where CR alone ends all lines, it becomes LF.
/// Any other bytes pass unchanged, and so does all of a file that starts as binary data.
pub fn open_clean(path: &Path) -> io::Result<impl Read + use<>> {
    clean(File::open(path)?)
}

/// As [`open_clean`], for a stream.
pub fn clean<'a>(mut stream: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let head = read_at_most(&mut stream, SNIFFED_BYTES as u64)?;
    let (encoding, mark_length) =
        Encoding::for_bom(&head).unwrap_or_else(|| (unmarked_encoding(&head), 0));
    let is_whole_file = head.len() < SNIFFED_BYTES;
    if !is_text(&head[mark_length..], encoding, is_whole_file) {
        return Ok(Box::new(Cursor::new(head).chain(stream)));
    }

    let lone_cr = if head.contains(&b'\n') { b'\r' } else { b'\n' };
    let text = Cursor::new(head[mark_length..].to_vec()).chain(stream);
    if encoding == UTF_8 {
        return Ok(Box::new(UnixLineEnds::new(text, lone_cr)));
    }
    let utf8 = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(text);
    Ok(Box::new(UnixLineEnds::new(utf8, lone_cr)))
}

/// Without a byte-order mark, only Windows's line end tells UTF-16 from a list of 16-bit numbers.
fn unmarked_encoding(head: &[u8]) -> &'static Encoding {
    let (pairs, _) = head.as_chunks();
    if pairs.windows(2).any(|pairs| pairs == [*b"\r\0", *b"\n\0"]) {
        UTF_16LE
    } else if pairs.windows(2).any(|pairs| pairs == [*b"\0\r", *b"\0\n"]) {
        UTF_16BE
    } else {
        UTF_8
    }
}

fn is_text(head: &[u8], encoding: &'static Encoding, is_whole_file: bool) -> bool {
    if encoding == UTF_8 {
        return !head.iter().copied().any(is_binary);
    }
    let mut text = String::with_capacity(2 * SNIFFED_BYTES);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (_, _, is_malformed) = decoder.decode_to_string(head, &mut text, is_whole_file);
    !is_malformed && !text.bytes().any(is_binary)
}

/// The control characters that no text file has.
fn is_binary(byte: u8) -> bool {
    matches!(byte, 0..=6 | 0x0e..=0x19)
}

/// Turns CRLF into LF, and drops a final Ctrl-Z, in the caller's buffer.
struct UnixLineEnds<R> {
    stream: BufReader<R>,
    /// What becomes of a CR that no LF follows.
    lone_cr: u8,
}

impl<R: Read> UnixLineEnds<R> {
    fn new(stream: R, lone_cr: u8) -> Self {
        // The one byte is for looking past the end of a read; other reads bypass it.
        Self { stream: BufReader::with_capacity(1, stream), lone_cr }
    }
}

impl<R: Read> Read for UnixLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = self.stream.read(buffer)?;
        if buffer[..count].ends_with(&[CTRL_Z]) && self.stream.fill_buf()?.is_empty() {
            count -= 1;
        }
        let bytes = &mut buffer[..count];
        // If the last byte is a CR, its LF may be the first byte of the next read.
        if bytes.ends_with(b"\r") && self.stream.fill_buf()? == b"\n" {
            self.stream.consume(1);
            let kept = self.convert(&mut bytes[..count - 1]);
            bytes[kept] = b'\n';
            return Ok(kept + 1);
        }
        Ok(self.convert(bytes))
    }
}

impl<R> UnixLineEnds<R> {
    /// Gives how many bytes are left.
    fn convert(&self, bytes: &mut [u8]) -> usize {
        let Some(first_cr) = memchr::memchr(b'\r', bytes) else { return bytes.len() };
        let mut kept = first_cr;
        for index in first_cr..bytes.len() {
            bytes[kept] = match bytes[index..] {
                [b'\r', b'\n', ..] => continue,
                [b'\r', ..] => self.lone_cr,
                _ => bytes[index],
            };
            kept += 1;
        }
        kept
    }
}

/// A whole text file, whichever encoding it is saved in. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = guess_encoding(bytes).decode_with_bom_removal(bytes);
    text.into_owned()
}

/// The encoding that [`decode`] assumes.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + GUESSED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::{Trickle, seeded};

    /// Reads `step` bytes at a time, from a stream that gives no more than that.
    fn cleaned(bytes: &[u8], step: usize) -> Vec<u8> {
        let mut stream = clean(Trickle { bytes, step }).unwrap();
        let mut all = Vec::new();
        let mut buffer = vec![0; step];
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
            b"A\0\n\0",
            b"\x01\0\r\0\n\0",
        ] {
            assert_eq!(cleaned(bytes, 64), bytes);
        }
    }

    #[test]
    fn older_systems_files_read_as_unix_text() {
        for bytes in [&b"1\r2\r"[..], b"1\r\n2\r\n\x1a", b"1\0\r\0\n\x002\0\r\0\n\0"] {
            for step in [1, 2, 64] {
                assert_eq!(cleaned(bytes, step), b"1\n2\n");
            }
        }
        assert_eq!(cleaned(b"9%\r\x1adone\n", 64), b"9%\r\x1adone\n");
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
            let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
            let unix = text.replace(line_end, "\n").into_bytes();
            prop_assert_eq!(&cleaned(text.as_bytes(), step), &unix);
            for bytes in marked(&text) {
                prop_assert_eq!(&cleaned(&bytes, step), &unix);
            }
        }
    }
}

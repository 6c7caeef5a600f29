//! A submission's own files as bounded text, for the report.

use crate::model::SourceText;
use crate::program::submission::SourceFile;
use crate::support::files::read_start;
use crate::support::text::decode;
use crate::support::units::ByteSize;

/// Of all of one submission's files together.
const LARGEST: ByteSize = ByteSize::kib(256);
const MOST_FILES: usize = 200;

/// One that cannot be read is left to the build to report.
pub fn read(files: &[SourceFile]) -> Vec<SourceText> {
    let mut room = LARGEST.0 as usize;
    let text = |file: &SourceFile| {
        let mut bytes = read_start(&file.path, room as u64 + 1).ok()?;
        let cut = bytes.len() > room;
        if cut {
            // At a line's end, so that no character is split and the encoding can still be told.
            bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(room));
        }
        room -= bytes.len();
        Some(SourceText {
            name: file.name.to_string_lossy().into_owned(),
            text: decode(&bytes),
            cut,
        })
    };
    files.iter().take(MOST_FILES).filter_map(text).collect::<Vec<_>>()
}

//! A submission's own files as bounded text, for the report.

use crate::model::SourceText;
use crate::program::notebook::{has_notebook_name, read_code};
use crate::program::submission::SourceFile;
use crate::support::text::decode;
use crate::support::units::ByteSize;

/// How much is kept of all of one submission's files together.
const MOST_TEXT: ByteSize = ByteSize::kib(256);
const MOST_FILES: usize = 200;

/// A file that cannot be read is left out, for the build to report.
pub fn read(files: &[SourceFile]) -> Vec<SourceText> {
    let mut room = MOST_TEXT.0 as usize;
    let mut sources = Vec::new();
    for file in files.iter().take(MOST_FILES) {
        let mut name = file.name.to_string_lossy().into_owned();
        // Only a notebook's code is kept, and that is no notebook.
        if has_notebook_name(&file.name) {
            name += ".py";
        }
        let Ok(mut bytes) = read_code(name.as_ref(), &file.path, room as u64 + 1) else { continue };
        let cut = bytes.len() > room;
        if cut {
            // At a line's end, so that no character is split and the encoding can still be told.
            bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(room));
        }
        room -= bytes.len();
        sources.push(SourceText { name, text: decode(&bytes), cut });
    }
    sources
}

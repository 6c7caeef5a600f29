//! A submission's own files as bounded text, for the report, and whether that is the text that was judged.

use crate::model::SourceText;
use crate::program::submission::SourceFile;
use crate::support::files::read_start;
use crate::support::text::decode;
use crate::support::units::ByteSize;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Of all of one submission's files together.
const LARGEST: ByteSize = ByteSize::kib(256);
const MOST_FILES: usize = 200;

/// The state of some files. Any write changes it, even one that is undone.
pub struct Stamp(Vec<(SourceFile, Option<State>)>);

/// The inode, the size, and the time of the last change.
type State = (u64, u64, i64, i64);

impl Stamp {
    pub fn of<'a>(files: impl Iterator<Item = &'a SourceFile>) -> Self {
        Self(files.map(|file| (file.clone(), state(file))).collect())
    }

    pub fn changed_file(&self) -> Option<&Path> {
        self.0.iter().find(|(file, then)| state(file) != *then).map(|(file, _)| &*file.name)
    }
}

fn state(file: &SourceFile) -> Option<State> {
    fs::metadata(&file.path).ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
}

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
    files.iter().take(MOST_FILES).filter_map(text).collect()
}

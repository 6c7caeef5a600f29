//! The teacher's choice: the `file` in the adjustments that says which of a student's files counts.

use std::collections::BTreeSet;

use toml::Spanned;

use super::hand_in::{HandIn, StudentFile};
use super::listing::ItemKind;
use super::names::{folders_above, listed};
use super::platforms::Reading;
use crate::support::error::{Error, Result};
use crate::workflow::grade::adjustments::Adjustments;

#[derive(Clone, Copy)]
pub struct FileChoice<'a> {
    adjustments: &'a Adjustments,
    written: &'a Spanned<String>,
}

impl<'a> FileChoice<'a> {
    pub fn of(adjustments: &'a Adjustments, student: &str, problem: &str) -> Option<Self> {
        Some(Self { adjustments, written: adjustments.file(student, problem)? })
    }

    /// A choice that the teacher has not made, to see what would come of it.
    pub fn supposed(adjustments: &'a Adjustments, written: &'a Spanned<String>) -> Self {
        Self { adjustments, written }
    }

    /// As the teacher wrote it.
    pub(super) fn text(self) -> &'a str {
        self.written.get_ref()
    }

    /// An error that quotes the line of the choice.
    pub(super) fn error(self, cause: &str) -> Error {
        self.adjustments.error_at(self.written, cause)
    }

    /// Whether the choice names any of the hand-in's files or folders.
    pub fn is_in(self, hand_in: &HandIn) -> bool {
        hand_in.files.iter().any(|file| self.includes(file))
    }

    /// Whether the choice names this file, or a folder above it.
    pub(super) fn includes(self, file: &StudentFile) -> bool {
        let wanted = self.text().trim_end_matches('/');
        is_named_by(&file.name, wanted)
            || is_named_by(&file.original, wanted)
            || folders_above(&file.name).any(|folder| is_named_by(folder, wanted))
    }

    /// Whether the choice names this very file, by its name in the download.
    pub(super) fn is_original_of(self, file: &StudentFile) -> bool {
        is_named_by(&file.original, self.text())
    }

    /// The one file or folder that the choice stands for. `code` are the student's files of code.
    pub(super) fn resolve<'f>(self, code: &[&'f StudentFile]) -> Result<&'f str> {
        let meanings = self.meanings(code);
        if meanings.len() > 1 {
            let error = self.error("the student has several files of this name");
            return Err(error.fix(format!("name one of {}", listed(meanings))));
        }
        if let Some(only) = meanings.first() {
            return Ok(only);
        }
        let error = self.error("the student handed in no such source file");
        if code.is_empty() {
            return Err(error.fix("remove the line: they have no source that can be read"));
        }
        Err(error.fix(format!("name one of {}", listed(code.iter().map(|file| &file.name)))))
    }

    /// A whole path comes first, then a name in the download, then the end of a path.
    fn meanings<'f>(self, code: &[&'f StudentFile]) -> BTreeSet<&'f str> {
        let wanted = self.text().trim_end_matches('/');
        let mut paths = BTreeSet::new();
        for file in code {
            paths.insert(file.name.as_str());
            paths.extend(folders_above(&file.name));
        }
        if let Some(&exact) = paths.get(wanted) {
            return BTreeSet::from([exact]);
        }
        let by_original: BTreeSet<_> = code
            .iter()
            .filter(|file| is_named_by(&file.original, wanted))
            .map(|file| file.name.as_str())
            .collect();
        if !by_original.is_empty() {
            return by_original;
        }
        paths.retain(|path| is_named_by(path, wanted));
        paths
    }
}

/// Whether `wanted` is the end of `path`: the teacher need not spell out folders, or the prefix
/// that a platform adds.
fn is_named_by(path: &str, wanted: &str) -> bool {
    let Some(before) = path.strip_suffix(wanted) else { return false };
    if before.is_empty() || before.ends_with('/') {
        return true;
    }
    !before.contains('/')
        && Reading::all(path, ItemKind::File).iter().any(|reading| reading.file == wanted)
}

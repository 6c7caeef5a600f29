//! Doubts about sources that may work on their author's machine, and not here.

use std::path::Path;

use encoding_rs::Encoding;

use crate::model::DoubtCause;
use crate::program::language::Language;
use crate::program::submission::scan::{ScannedFile, quoted_names};
use crate::program::submission::{Source, SourceFile};
use crate::support::files::{name_of, read_start};
use crate::support::text::guess_encoding;

/// So much of a source is checked for being UTF-8.
const CHECKED_BYTES: u64 = 1 << 20;

/// A source whose encoding had to be guessed.
pub fn not_utf8(file: &SourceFile, language: &Language) -> Option<DoubtCause> {
    let bytes = read_start(&file.path, CHECKED_BYTES).ok()?;
    // An error without a length is only a character that was cut off at the end.
    let is_invalid = str::from_utf8(&bytes).is_err_and(|error| error.error_len().is_some());
    let has_byte_order_mark = Encoding::for_bom(&bytes).is_some();
    if !is_invalid || has_byte_order_mark {
        return None;
    }
    let file = file.name.clone();
    let encoding = guess_encoding(&bytes).name();
    if language.converts(&bytes) {
        Some(DoubtCause::ConvertedEncoding { file, encoding })
    } else {
        Some(DoubtCause::UnconvertedEncoding { file, encoding })
    }
}

/// A name in the program that differs only in letter case from one of the files `at_hand`.
pub fn include_in_other_case<'a>(
    source: &Source,
    at_hand: impl Iterator<Item = &'a SourceFile>,
) -> Option<DoubtCause> {
    let names: Vec<_> = at_hand.map(|file| name_of(&file.name)).collect();
    // A lone file has no other to name.
    if names.len() < 2 {
        return None;
    }
    for named in quoted_names(&source.files) {
        if !names.contains(&named)
            && let Some(actual) = names.iter().find(|name| name.eq_ignore_ascii_case(&named))
        {
            return Some(DoubtCause::IncludeInOtherCase {
                named: named.into(),
                actual: actual.into(),
            });
        }
    }
    None
}

/// Code that the source at `path` names and that exists, but is no part of the program. `beside`
/// are the other files in its folder.
pub fn include_out_of_reach(
    source: &Source,
    path: &Path,
    beside: &[SourceFile],
) -> Option<DoubtCause> {
    let language = &source.language;
    let entry_point = ScannedFile::read(SourceFile::alone(path), language);
    let neighbours =
        beside.iter().map(|file| file.name.clone()).filter(|name| entry_point.uses(name, language));
    let in_other_folders =
        entry_point.imported_paths(language).filter(|name| path.with_file_name(name).is_file());
    let included = neighbours.chain(in_other_folders).find(|name| {
        language.is_code(name)
            && source.files.iter().all(|part| part.name.file_name() != name.file_name())
    })?;
    Some(DoubtCause::IncludeOutOfReach { file: path.to_owned(), included })
}

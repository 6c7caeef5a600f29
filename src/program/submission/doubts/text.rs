//! The doubt about a source that is judged alone, and names another.

use std::path::Path;

use crate::model::DoubtCause;
use crate::program::submission::scan::ScannedFile;
use crate::program::submission::{Source, SourceFile};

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

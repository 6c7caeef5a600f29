//! Finds the name that differs, where a project would build on its author's machine but not here.

use std::path::{Path, PathBuf};

use super::failure::NotBuilt;
use super::stage::Staged;
use crate::model::{BuildFailure, DoubtCause};
use crate::program::submission::is_makefile;
use crate::support::files::{name_of, stem_of};

/// Adds a doubt to a compile error that a file's name explains.
pub fn explain_failure(failure: NotBuilt, staged: &Staged) -> NotBuilt {
    let BuildFailure::Messages { said } = &failure.cause else { return failure };
    let names: Vec<_> = staged.files.iter().map(|file| file.name.as_path()).collect();
    let cause = misnamed_makefile(&names).or_else(|| named_in_other_case(said, &names));
    with_doubt(failure, cause)
}

/// Adds a doubt if the build made its program under another name than `wanted`.
pub fn explain_missing_program(
    failure: NotBuilt,
    wanted: &Path,
    executables: &[&Path],
) -> NotBuilt {
    let has_same_stem = |name: &&&Path| stem_of(name).eq_ignore_ascii_case(&stem_of(wanted));
    let found = executables.iter().find(has_same_stem).or(executables.first());
    let cause =
        found.map(|found| DoubtCause::Misnamed { wanted: wanted.into(), found: found.into() });
    with_doubt(failure, cause)
}

fn with_doubt(failure: NotBuilt, cause: Option<DoubtCause>) -> NotBuilt {
    NotBuilt { doubt: cause.map(|cause| Box::new(cause.into())), ..failure }
}

/// A `MakeFile` or a `Makefile.txt`, where there is nothing that `make` would read.
fn misnamed_makefile(names: &[&Path]) -> Option<DoubtCause> {
    if names.iter().any(|name| is_makefile(name)) {
        return None;
    }
    let found = names.iter().find(|name| {
        matches!(name_of(name).to_lowercase().as_str(), "makefile" | "makefile.txt" | "makefile.mk")
    })?;
    Some(DoubtCause::Misnamed { wanted: found.with_file_name("Makefile"), found: found.into() })
}

/// A file that the build's `messages` name, and that is there only in another letter case.
fn named_in_other_case(messages: &str, names: &[&Path]) -> Option<DoubtCause> {
    let words = messages.split(|c: char| !c.is_alphanumeric() && !"._-+".contains(c));
    let file_names: Vec<_> = names.iter().map(|name| name_of(name)).collect();
    for word in words.map(|word| word.trim_end_matches('.')) {
        if word.contains('.')
            && file_names.iter().all(|name| name != word)
            && let Some(found) = file_names.iter().find(|name| name.eq_ignore_ascii_case(word))
        {
            return Some(DoubtCause::Misnamed { wanted: word.into(), found: PathBuf::from(found) });
        }
    }
    None
}

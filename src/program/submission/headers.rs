//! Finds the folders, such as `include`, that a makefile would have told a C compiler to search.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::scan::ScannedFile;

/// So many headers are looked for in other folders.
const MOST_HEADERS: usize = 500;

/// A header that the compiler would not find by itself.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WantedHeader<'a> {
    /// The compiler's option that adds a folder for this kind of `#include`.
    option: &'static str,
    name: &'a str,
}

/// The flags that let the compiler find each header that is among `files`.
pub fn search_flags(files: &[ScannedFile]) -> BTreeSet<String> {
    let names: HashSet<_> = files.iter().map(ScannedFile::name).collect();
    let mut wanted = BTreeSet::new();
    for user in files {
        for name in &user.imports {
            let is_beside_user = names.contains(user.name().with_file_name(name).as_path());
            if !is_beside_user {
                wanted.insert(WantedHeader { option: "-iquote", name });
            }
        }
        // For an include with `<>`, the system's header comes first.
        for name in &user.bracketed_includes {
            wanted.insert(WantedHeader { option: "-idirafter", name });
        }
    }

    let mut flags = BTreeSet::new();
    for WantedHeader { option, name } in wanted.into_iter().take(MOST_HEADERS) {
        if let Some(folder) = only_folder_with(name, &names)
            && is_safe_in_shell(folder)
        {
            flags.insert(format!("{option}./{folder}"));
        }
    }
    flags
}

/// The folder from which `header` leads to one of the `files`, if there is just one such folder.
fn only_folder_with<'a>(header: &str, files: &HashSet<&'a Path>) -> Option<&'a str> {
    let folders = files
        .iter()
        .filter_map(|file| file.to_str()?.strip_suffix(header))
        .filter(|folder| folder.is_empty() || folder.ends_with('/'));
    super::only_one(folders)
}

/// A language's `build` may hand its flags to a shell.
fn is_safe_in_shell(folder: &str) -> bool {
    folder.chars().all(|c| c.is_alphanumeric() || "/-_. ".contains(c))
}

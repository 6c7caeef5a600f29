//! Searches a source file for a `main`, and for the other files that it imports or includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::SourceFile;
use crate::program::language::{Language, code_only};
use crate::program::notebook::read_code;
use crate::support::files::{name_of, stem_of};
use crate::support::text::decode;

/// Only so much of a file is searched; the build refuses or reports what cannot be read.
const SEARCHED_BYTES: u64 = 4 << 20;

/// Files that a package is entered through, so that importing the folder imports them.
const PACKAGE_ENTRY_STEMS: [&str; 3] = ["__init__", "mod", "index"];

/// An `#include <file.h>`. Unicode's `\w` would take milliseconds to compile, at every start.
static BRACKETED_INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"#\s*include\s*<([^>\n]+\.[[:word:]]+)>").expect("a fixed pattern")
});

/// A file's name, without its folders, at the end of a string or an `#include`.
static QUOTED_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([^"'`<>/\\\n]+\.\w+)["'`>]"#).expect("a fixed pattern"));

/// A file of code, with what a search of its text has found.
#[derive(Clone)]
pub struct ScannedFile {
    pub file: SourceFile,
    pub has_main: bool,
    /// What its language's `import` pattern captures.
    pub imports: BTreeSet<String>,
    /// What C and C++ include with `<>`.
    pub bracketed_includes: BTreeSet<String>,
}

/// Whether `text` has the stem of the file `name`, or the name of its folder.
pub fn is_named_in(text: &str, name: &Path) -> bool {
    let folder = name.parent().map(name_of).unwrap_or_default();
    text.contains(&stem_of(name)) || text.contains(&folder)
}

/// Scans those of `files` that are in this language.
pub fn scan(files: &[SourceFile], language: &Language) -> Vec<ScannedFile> {
    files
        .iter()
        .filter(|file| language.is_code(&file.name))
        .map(|file| ScannedFile::read(file.clone(), language))
        .collect()
}

impl ScannedFile {
    pub fn read(file: SourceFile, language: &Language) -> Self {
        let text = text_of(&file);
        let has_main = language.is_source(&file.name) && has_main(&text, language);
        let mut imports = BTreeSet::new();
        if let Some(import) = &language.syntax.import {
            imports.extend(import.captures(&text).into_iter().map(str::to_owned));
        }
        let mut bracketed_includes = BTreeSet::new();
        if language.syntax.preprocessor {
            for include in BRACKETED_INCLUDE.captures_iter(&text) {
                bracketed_includes.insert(include[1].to_owned());
            }
        }
        Self { file, has_main, imports, bracketed_includes }
    }

    pub fn name(&self) -> &Path {
        &self.file.name
    }

    pub fn stem(&self) -> String {
        stem_of(self.name())
    }

    pub fn is_named_main(&self) -> bool {
        self.stem().eq_ignore_ascii_case("main")
    }

    /// Whether a test runner or an installer would start it.
    pub fn is_test_script(&self) -> bool {
        matches!(self.stem().as_str(), "conftest" | "setup" | "__init__") || self.is_named_as_test()
    }

    fn is_named_as_test(&self) -> bool {
        let stem = self.stem();
        stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test")
    }

    /// Whether it looks like a unit test. That is no proof: many a solution is called `test.py`.
    pub fn may_be_test(&self) -> bool {
        let stem = self.stem();
        let mut folders_and_stem = self.name().iter().chain([stem.as_ref()]);
        self.is_named_as_test()
            || self.imported_words().any(|module| matches!(module, "unittest" | "pytest"))
            || stem.ends_with("Test")
            || stem.ends_with("Tests")
            || folders_and_stem
                .any(|part| part.eq_ignore_ascii_case("test") || part.eq_ignore_ascii_case("tests"))
    }

    /// Whether one of the `supplied` files goes in its place.
    pub fn is_replaced_by(&self, supplied: &[Self]) -> bool {
        supplied.iter().any(|other| other.name().file_name() == self.name().file_name())
    }

    pub fn imported_words(&self) -> impl Iterator<Item = &str> {
        self.imports.iter().flat_map(|import| words(import))
    }

    /// The relative paths that its imports may stand for.
    pub fn imported_paths(&self, language: &Language) -> impl Iterator<Item = PathBuf> {
        let extension = language.files.extensions.first().map_or("", String::as_str);
        let mut paths = Vec::new();
        for import in &self.imports {
            let module = import.split(' ').next().unwrap_or_default();
            let dots_as_folders = module.trim_start_matches('.').replace('.', "/");
            paths.push(import.clone());
            paths.push(format!("{module}.{extension}"));
            paths.push(format!("{dots_as_folders}.{extension}"));
        }
        paths.into_iter().map(PathBuf::from).filter(|path| path.is_relative())
    }

    /// Whether it names the file `other` with its extension, as an `#include` does.
    pub fn includes(&self, other: &Path) -> bool {
        let mut named = self.imports.iter().chain(&self.bracketed_includes);
        named.any(|import| Path::new(import).file_name() == other.file_name())
    }

    /// Whether it includes the file `other`, or imports it as a module.
    pub fn uses(&self, other: &Path, language: &Language) -> bool {
        if self.name() == other {
            return false;
        }
        if self.includes(other) {
            return true;
        }
        let module = module_name(other);
        self.imports
            .iter()
            // `#include "grid.h"` does not name the module `grid`.
            .filter(|import| !language.is_companion(Path::new(import)))
            .any(|import| names_module(import, &module, other))
    }
}

fn has_main(text: &str, language: &Language) -> bool {
    let Some(main) = &language.syntax.main else { return false };
    if language.interpreted { main.is_match(text) } else { main.is_match(&code_only(text)) }
}

/// Whether importing the file's folder imports the file.
pub fn is_package_entry(file: &Path) -> bool {
    PACKAGE_ENTRY_STEMS.contains(&stem_of(file).as_str())
}

/// The name under which a file is imported.
pub fn module_name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    match file.parent().and_then(Path::file_name) {
        Some(folder) if is_package_entry(file) => folder.to_string_lossy().into(),
        _ => stem.into(),
    }
}

/// Whether the text of an `import` names `module`, whose file is `file`.
fn names_module(import: &str, module: &str, file: &Path) -> bool {
    let (origin, members) = import.split_once(" import ").unwrap_or((import, ""));
    if words(origin).any(|word| word == module) {
        return true;
    }
    // In `from a import b`, `b` is a file only if `a` is a folder.
    let folders = file.parent().unwrap_or(Path::new(""));
    let is_folder = origin.starts_with('.')
        || words(origin).any(|word| folders.iter().any(|folder| folder == word));
    is_folder && words(members).any(|word| word == module)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
}

/// The start of a file as text, which is empty if the file cannot be read.
pub fn text_of(file: &SourceFile) -> String {
    decode(&read_code(&file.name, &file.path, SEARCHED_BYTES).unwrap_or_default())
}

/// Whether two files differ in more than their spaces and line ends.
pub fn differs(one: &SourceFile, other: &SourceFile) -> bool {
    !text_of(one).split_whitespace().eq(text_of(other).split_whitespace())
}

/// The file names, without their folders, that end a string or an `#include` in these sources.
pub fn quoted_names(sources: &[SourceFile]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for source in sources {
        for found in QUOTED_NAME.captures_iter(&text_of(source)) {
            names.insert(found[1].to_owned());
        }
    }
    names
}

/// `TamworthTwo` and `tamworth_two` are both `tamworth-two`.
pub fn same_name(one: &str, other: &str) -> bool {
    let normalize = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    normalize(one) == normalize(other)
}

/// Moves from `rest` to `kept` every file that a kept one uses, directly or not.
pub fn add_imported(kept: &mut Vec<ScannedFile>, rest: &mut Vec<ScannedFile>, language: &Language) {
    let mut next = 0;
    while let Some(user) = kept.get(next) {
        let used: Vec<_> = rest.extract_if(.., |other| user.uses(other.name(), language)).collect();
        kept.extend(used);
        next += 1;
    }
}

//! Searches a source file for a `main`, and for the other files that it imports or includes.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::SourceFile;
use crate::program::language::{Language, code_only};
use crate::support::files::{read_start, stem_of};
use crate::support::text::decode;

/// Only so much of a file is searched; the build refuses or reports what cannot be read.
const SEARCHED_BYTES: u64 = 4 << 20;

/// So many headers are looked for in other folders.
const MOST_HEADERS: usize = 500;

/// Files that a package is entered through, so that importing the folder imports them.
const FOLDER_ENTRIES: [&str; 3] = ["__init__", "mod", "index"];

#[derive(Clone)]
pub struct ScannedFile {
    pub file: SourceFile,
    pub has_main: bool,
    imports: BTreeSet<String>,
    /// What C and C++ include with `<>`.
    bracketed: BTreeSet<String>,
}

/// Those of `files` that are in this language.
pub fn scan(files: &[SourceFile], language: &Language) -> Vec<ScannedFile> {
    let own = files.iter().filter(|file| language.is_code(&file.name));
    own.map(|file| ScannedFile::read(file.clone(), language)).collect::<Vec<_>>()
}

impl ScannedFile {
    pub fn read(file: SourceFile, language: &Language) -> Self {
        let text = text_of(&file);
        let has_main = language.is_source(&file.name)
            && language.syntax.main.as_ref().is_some_and(|main| match language.interpreted {
                true => main.is_match(&text),
                false => main.is_match(&code_only(&text)),
            });
        let imports = language.syntax.import.iter().flat_map(|import| import.captures(&text));
        static BRACKETED: LazyLock<Regex> = LazyLock::new(|| {
            // Unicode's `\w` would take milliseconds to compile, at every start.
            Regex::new(r"#\s*include\s*<([^>\n]+\.[[:word:]]+)>").expect("a fixed pattern")
        });
        let bracketed = language.syntax.preprocessor.then(|| BRACKETED.captures_iter(&text));
        let bracketed = bracketed.into_iter().flatten().map(|found| found[1].to_owned()).collect();
        Self { file, has_main, imports: imports.map(str::to_owned).collect(), bracketed }
    }

    pub fn stem(&self) -> String {
        stem_of(&self.file.name)
    }

    /// Whether a test runner or an installer would start it.
    pub fn is_test_script(&self) -> bool {
        ["conftest", "setup", "__init__"].contains(&&*self.stem()) || self.is_named_as_test()
    }

    fn is_named_as_test(&self) -> bool {
        let stem = self.stem();
        stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test")
    }

    /// By signs that are not sure: many a solution is called `test.py`.
    pub fn may_be_test(&self) -> bool {
        let stem = self.stem();
        let mut parts = self.file.name.iter().chain([stem.as_ref()]);
        self.is_named_as_test()
            || self.imported_words().any(|module| ["unittest", "pytest"].contains(&module))
            || stem.ends_with("Test")
            || stem.ends_with("Tests")
            || parts
                .any(|part| part.eq_ignore_ascii_case("test") || part.eq_ignore_ascii_case("tests"))
    }

    /// Whether one of the `supplied` files goes in its place.
    pub fn is_replaced_by(&self, supplied: &[Self]) -> bool {
        supplied.iter().any(|other| other.file.name.file_name() == self.file.name.file_name())
    }

    pub fn imported_words(&self) -> impl Iterator<Item = &str> {
        self.imports.iter().flat_map(|import| words(import))
    }

    /// The relative paths that its imports may stand for.
    pub fn imported_paths(&self, language: &Language) -> impl Iterator<Item = PathBuf> {
        let extension = language.files.extensions.first().map_or("", String::as_str);
        self.imports
            .iter()
            .flat_map(move |import| {
                let module = import.split(' ').next().unwrap_or_default();
                let dotted = module.trim_start_matches('.').replace('.', "/");
                [import.clone(), format!("{module}.{extension}"), format!("{dotted}.{extension}")]
            })
            .map(PathBuf::from)
            .filter(|path| path.is_relative())
    }

    /// Whether it names `other` in full, as an `#include` does.
    pub fn includes(&self, other: &Path) -> bool {
        let mut all = self.imports.iter().chain(&self.bracketed);
        all.any(|import| Path::new(import).file_name() == other.file_name())
    }

    /// Whether it names `other` in full, or as a module.
    pub fn uses(&self, other: &Path, language: &Language) -> bool {
        let stem = other.file_stem().unwrap_or_default().to_string_lossy();
        let folder = other.parent().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let module = folder.filter(|_| FOLDER_ENTRIES.contains(&&*stem)).unwrap_or(stem);
        let names_it = |import: &String| {
            // In `from a import b`, `b` is a file only if `a` is a folder.
            let (from, names) = import.split_once(" import ").unwrap_or((import, ""));
            let is_above = |word| other.iter().rev().skip(1).any(|folder| folder == word);
            let is_package = from.starts_with('.') || words(from).any(is_above);
            words(from).chain(words(names).filter(|_| is_package)).any(|word| word == module)
        };
        let mut modules = self.imports.iter().filter(|it| !language.is_companion(Path::new(it)));
        self.file.name != other && (self.includes(other) || modules.any(names_it))
    }
}

pub fn text_of(file: &SourceFile) -> String {
    decode(&read_start(&file.path, SEARCHED_BYTES).unwrap_or_default())
}

/// The file names, without their folders, that end a string or an `#include` in these sources.
pub fn quoted_names(sources: &[SourceFile]) -> BTreeSet<String> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([^"'`<>/\\\n]+\.\w+)["'`>]"#).expect("a fixed pattern"));
    let names = |file| -> Vec<_> {
        NAME.captures_iter(&text_of(file)).map(|it| it[1].to_owned()).collect::<Vec<_>>()
    };
    sources.iter().flat_map(names).collect()
}

/// `TamworthTwo` and `tamworth_two` are both `tamworth-two`.
pub fn same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    plain(one) == plain(other)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
}

/// Moves from `rest` to `kept` every file that a kept one uses, directly or not.
pub fn add_imported(kept: &mut Vec<ScannedFile>, rest: &mut Vec<ScannedFile>, language: &Language) {
    let mut next = 0;
    while let Some(user) = kept.get(next) {
        let used: Vec<_> =
            rest.extract_if(.., |other| user.uses(&other.file.name, language)).collect();
        kept.extend(used);
        next += 1;
    }
}

/// The flags for the folders, such as `include`, that a makefile would have told the compiler to
/// search. For an include with `<>`, the system's header comes first.
pub fn header_flags(files: &[ScannedFile]) -> BTreeSet<String> {
    let names: HashSet<_> = files.iter().map(|it| it.file.name.as_path()).collect();
    let mut unfound = Vec::new();
    for user in files {
        let is_beside = |import: &&String| names.contains(&*user.file.name.with_file_name(import));
        unfound.extend(user.imports.iter().filter(|it| !is_beside(it)).map(|it| ("-iquote", it)));
        unfound.extend(user.bracketed.iter().map(|it| ("-idirafter", it)));
    }
    let flag = |(option, import): (&str, &String)| {
        let mut folders = (names.iter())
            .filter_map(|name| name.to_str()?.strip_suffix(import.as_str()))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'));
        let folder = folders.next().filter(|_| folders.next().is_none())?;
        // A language's `build` may hand its flags to a shell.
        let is_plain = folder.chars().all(|c| c.is_alphanumeric() || "/-_. ".contains(c));
        is_plain.then(|| format!("{option}./{folder}"))
    };
    BTreeSet::from_iter(unfound).into_iter().take(MOST_HEADERS).filter_map(flag).collect()
}

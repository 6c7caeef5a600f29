//! Puts a student's Java and Go sources into the package in which the tests look for them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::program::language::{Language, Languages, code_only};
use crate::program::submission::scan::{text_of, words};
use crate::program::submission::{SourceFile, driver};
use crate::support::files::stem_of;

/// Java's `import`, with the package and then the class or `*`.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bimport\s+(?:static\s+)?((?:[a-z_][[:word:]]*\.)+)([[:word:]]+|\*)")
        .expect("a fixed pattern")
});
/// The packages of the JDK and of test libraries start with these.
const LIBRARY_PREFIXES: [&str; 3] = ["java.", "javax.", "org."];

/// By a file's name: its content with another `package` line.
type Edits = BTreeMap<PathBuf, Vec<u8>>;

/// Changes only sources that the `tests` could not reach as they are. `expected` are the files that
/// the tests name.
pub fn fit(
    own: &mut [SourceFile],
    tests: &[SourceFile],
    expected: &[PathBuf],
    languages: &Languages,
) -> Edits {
    let mut edits = Edits::new();
    for test in tests {
        match languages.of_file(&test.name) {
            Some(language) if language.syntax.class_based => {
                for name in expected.iter().filter(|name| language.is_source(name)) {
                    fit_class(own, &stem_of(name), test, language, &mut edits);
                }
            }
            Some(language) if language.syntax.folder_is_package => {
                fit_folder(own, test, language, &mut edits)
            }
            _ => {}
        }
    }
    edits
}

/// Moves the package of the student's `class` to where `test` expects that class.
fn fit_class(
    own: &mut [SourceFile],
    class: &str,
    test: &SourceFile,
    language: &Language,
    edits: &mut Edits,
) {
    let code = code_only(&text_of(test)).into_owned();
    if !words(&code).any(|word| word == class) {
        return;
    }
    let versions =
        own.iter().filter(|file| language.is_source(&file.name) && stem_of(&file.name) == class);
    let packages: Vec<_> =
        versions.filter(|file| !edits.contains_key(&file.name)).map(package_of).collect();
    let tests_package = package_of(test);
    let is_reached = |package: &String| {
        let names_it = [class, "*"].iter().any(|end| code.contains(&format!("{package}.{end}")));
        (names_it && !package.is_empty())
            || (*package == tests_package && imported_from(&code, class).is_none())
    };
    if packages.iter().any(is_reached) {
        return;
    }
    let Some(old) = packages.first() else { return };
    let new = imported_from(&code, class).or(imported_from(&code, "*")).unwrap_or(tests_package);

    for file in own.iter_mut().filter(|file| is_students_source(file, language)) {
        if package_of(file) == *old && !edits.contains_key(&file.name) {
            file.name = in_other_package(&file.name, old, &new);
            let declaration =
                if new.is_empty() { String::new() } else { format!("package {new};") };
            edits.insert(file.name.clone(), in_package(file, &declaration));
        }
    }
}

/// The package from which `code` imports `class`, unless that is a library's.
fn imported_from(code: &str, class: &str) -> Option<String> {
    let import = IMPORT.captures_iter(code).find(|import| {
        let is_library = LIBRARY_PREFIXES.iter().any(|prefix| import[1].starts_with(prefix));
        &import[2] == class && (class != "*" || !is_library)
    })?;
    Some(import[1].trim_end_matches('.').to_owned())
}

/// `name` with the folders of the package `new` in place of those of `old`.
fn in_other_package(name: &Path, old: &str, new: &str) -> PathBuf {
    let mut folder = name.parent().unwrap_or(Path::new("")).to_owned();
    for part in old.rsplit('.') {
        if !part.is_empty() && folder.ends_with(part) {
            folder.pop();
        }
    }
    let new_folders = PathBuf::from(new.replace('.', "/"));
    if !folder.ends_with(&new_folders) {
        folder.push(new_folders);
    }
    folder.join(name.file_name().unwrap_or_default())
}

/// All the sources of one folder must name one package, which a test may end with `_test`.
fn fit_folder(own: &[SourceFile], test: &SourceFile, language: &Language, edits: &mut Edits) {
    let tests_package = package_of(test);
    let package = tests_package.trim_end_matches("_test");
    for file in own.iter().filter(|file| is_students_source(file, language)) {
        if file.name.parent() == test.name.parent() && package_of(file) != package {
            edits.insert(file.name.clone(), in_package(file, &format!("package {package}")));
        }
    }
}

fn is_students_source(file: &SourceFile, language: &Language) -> bool {
    !file.is_supplied && language.is_source(&file.name)
}

/// The name of the file's package. Empty if it has none.
fn package_of(file: &SourceFile) -> String {
    let code = code_only(&text_of(file)).into_owned();
    let declaration =
        String::from_utf8_lossy(driver::package_of(code.as_bytes()).unwrap_or_default());
    declaration.trim_end_matches(';').split_whitespace().nth(1).unwrap_or_default().to_owned()
}

fn in_package(file: &SourceFile, declaration: &str) -> Vec<u8> {
    driver::in_package(text_of(file).as_bytes(), declaration.as_bytes())
}

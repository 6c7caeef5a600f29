//! A *driver* is a supplied file that starts the program and calls the student's functions. This
//! module finds it, and what in the student's files would keep it from reaching them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, NoExpand, Regex};

use super::scan::{ScannedFile, same_name, text_of};
use crate::program::language::Language;

/// The name under which a driver can import a submission's entry point. So can the problem's id.
pub const MODULE: &str = "solution";

static PACKAGE_DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?m)^[ \t]*(?:package|namespace)[ \t]+[\w.]+[ \t]*;?"));

static MAIN_NAME: LazyLock<Regex> = LazyLock::new(|| fixed(r"\b[mM]ain\b"));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

/// The driver's index among the `supplied` files. `own` are the student's.
pub fn find(
    supplied: &[ScannedFile],
    own: &[ScannedFile],
    problem_id: &str,
    language: &Language,
) -> Option<usize> {
    if !language.interpreted {
        return supplied.iter().position(|file| file.has_main);
    }
    let own: Vec<_> = own.iter().filter(|file| !file.is_replaced_by(supplied)).collect();
    let mut candidates = Vec::new();
    for (index, script) in supplied.iter().enumerate() {
        if language.is_source(script.name())
            && let Some(evidence) = evidence_for(script, supplied, &own, problem_id, language)
        {
            candidates.push((evidence, index));
        }
    }
    let (_, index) = candidates.into_iter().min()?;
    Some(index)
}

/// Why a supplied script may be the driver, the strongest reason first. A `main` alone does not
/// tell: a library may have one to test itself with, and a driver need not have one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum DriverEvidence {
    NamedMain,
    HasMainAndCallsStudent,
    UnimportedAndCallsStudent,
    UnimportedAndHasMain,
}

fn evidence_for(
    script: &ScannedFile,
    supplied: &[ScannedFile],
    own: &[&ScannedFile],
    problem_id: &str,
    language: &Language,
) -> Option<DriverEvidence> {
    if script.is_named_main() {
        return Some(DriverEvidence::NamedMain);
    }
    let calls_student = own.iter().any(|file| script.uses(file.name(), language))
        || wanted_module(script, supplied, problem_id, language).is_some();
    if script.has_main && calls_student {
        return Some(DriverEvidence::HasMainAndCallsStudent);
    }
    let mut all_files = supplied.iter().chain(own.iter().copied());
    if all_files.any(|user| user.uses(script.name(), language)) {
        return None;
    }
    if calls_student && !script.may_be_test() {
        return Some(DriverEvidence::UnimportedAndCallsStudent);
    }
    script.has_main.then_some(DriverEvidence::UnimportedAndHasMain)
}

/// The name of a file that the driver imports, and that only the student can have written.
pub fn wanted_module(
    driver: &ScannedFile,
    supplied: &[ScannedFile],
    problem_id: &str,
    language: &Language,
) -> Option<PathBuf> {
    let extension = driver.name().extension().unwrap_or_default();
    let is_supplied = |name: &Path| supplied.iter().any(|file| file.name().ends_with(name));
    for word in driver.imported_words() {
        if word != MODULE && !same_name(word, problem_id) {
            continue;
        }
        let name = Path::new(word).with_extension(extension);
        if driver.uses(&name, language) && !is_supplied(&name) {
            return Some(name);
        }
    }

    // A script may load the module by its name, to catch what goes wrong.
    let name = Path::new(MODULE).with_extension(extension);
    if language.interpreted && !is_supplied(&name) {
        let text = text_of(&driver.file);
        if has_string(&text, MODULE) || has_string(&text, &name.to_string_lossy()) {
            return Some(name);
        }
    }
    None
}

fn has_string(source: &str, content: &str) -> bool {
    source.contains(&format!("'{content}'")) || source.contains(&format!("\"{content}\""))
}

/// A student's source with its `main` renamed to `main_NUMBER`, and in the driver's package. Lines
/// keep their numbers.
pub fn fit(own: &[u8], number: usize, driver: &[u8], language: &Language) -> Vec<u8> {
    let mut fitted = own.to_vec();
    // Sources need not be UTF-8, so the language's pattern is compiled again for bytes.
    let main = language.syntax.main.as_ref().and_then(|main| Regex::new(main.text()).ok());
    let Some(main) = main else { return fitted };
    if language.interpreted || !main.is_match(driver) {
        return fitted;
    }
    // Java allows a `main` in every class, and the driver may call it.
    if !language.syntax.class_based {
        fitted = with_main_renamed(&fitted, &main, number);
    }
    if language.syntax.class_based || language.syntax.folder_is_package {
        fitted = in_package(&fitted, package_of(driver).unwrap_or_default());
    }
    fitted
}

/// `definition` matches where a `main` is defined.
fn with_main_renamed(source: &[u8], definition: &Regex, number: usize) -> Vec<u8> {
    let with_number = format!("${{0}}_{number}");
    let rename =
        |found: &Captures| MAIN_NAME.replace(&found[0], with_number.as_bytes()).into_owned();
    definition.replace_all(source, rename).into_owned()
}

/// With this `declaration` in place of its own, or else at the start of its first line.
pub fn in_package(source: &[u8], declaration: &[u8]) -> Vec<u8> {
    match package_of(source) {
        Some(_) => PACKAGE_DECLARATION.replace(source, NoExpand(declaration)).into_owned(),
        None => [declaration, source].concat(),
    }
}

/// The declaration of a source's package or namespace.
pub fn package_of(source: &[u8]) -> Option<&[u8]> {
    PACKAGE_DECLARATION.find(source).map(|found| found.as_bytes().trim_ascii())
}

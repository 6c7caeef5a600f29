//! A supplied file that starts the program and calls the student's functions: which one that is,
//! and what in the student's files would keep it from reaching them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, NoExpand, Regex};

use super::scan::{ScannedFile, same_name, text_of};
use crate::program::language::Language;

/// The name under which a driver can import a submission's entry point. So can the problem's id.
pub const MODULE: &str = "solution";

static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?m)^[ \t]*(?:package|namespace)[ \t]+[\w.]+[ \t]*;?"));

/// Its place among the `supplied` files. `own` are the student's.
pub fn find(
    supplied: &[ScannedFile],
    own: &[ScannedFile],
    id: &str,
    language: &Language,
) -> Option<usize> {
    if !language.interpreted {
        return supplied.iter().position(|it| it.has_main);
    }
    let own = || own.iter().filter(|it| !it.is_replaced_by(supplied));
    let is_imported = |it: &ScannedFile| {
        supplied.iter().chain(own()).any(|user| user.uses(&it.file.name, language))
    };
    let calls_student = |it: &ScannedFile| {
        own().any(|own| it.uses(&own.file.name, language))
            || wanted_module(it, supplied, id, language).is_some()
    };
    // A library may have a `main` to test itself with, and a driver need not have one.
    let signs: [&dyn Fn(&ScannedFile) -> bool; 4] = [
        &|it| it.stem().eq_ignore_ascii_case("main"),
        &|it| it.has_main && calls_student(it),
        &|it| !is_imported(it) && !it.may_be_test() && calls_student(it),
        &|it| it.has_main && !is_imported(it),
    ];
    signs.iter().find_map(|sign| {
        supplied.iter().position(|it| language.is_source(&it.file.name) && sign(it))
    })
}

/// The name of a file that the driver imports, and that only the student can have written.
pub fn wanted_module(
    driver: &ScannedFile,
    supplied: &[ScannedFile],
    id: &str,
    language: &Language,
) -> Option<PathBuf> {
    let file = |module: &str| {
        Path::new(module).with_extension(driver.file.name.extension().unwrap_or_default())
    };
    let imported = driver.imported_words().filter(|word| *word == MODULE || same_name(word, id));
    let imported = imported.map(file).filter(|name| driver.uses(name, language));
    // It may load the file by its name, to catch what goes wrong.
    let is_loaded = |name: &PathBuf| {
        let text = text_of(&driver.file);
        let quoted =
            [MODULE, &name.to_string_lossy()].map(|it| [format!("'{it}'"), format!("\"{it}\"")]);
        language.interpreted && quoted.as_flattened().iter().any(|it| text.contains(it))
    };
    let mut wanted = imported.chain([file(MODULE)].into_iter().filter(is_loaded));
    wanted.find(|name| supplied.iter().all(|it| !it.file.name.ends_with(name)))
}

/// A student's source with its `main` out of the way, and in the driver's package. Lines keep their numbers.
pub fn fit(own: &[u8], number: usize, driver: &[u8], language: &Language) -> Vec<u8> {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| fixed(r"\b[mM]ain\b"));
    let main = language.syntax.main.as_ref().and_then(|main| Regex::new(main.text()).ok());
    let Some(main) = main.filter(|main| !language.interpreted && main.is_match(driver)) else {
        return own.to_vec();
    };
    let rename = |found: &Captures| {
        MAIN.replace(&found[0], format!("${{0}}_{number}").as_bytes()).into_owned()
    };
    // Java allows a `main` in every class, and the driver may call it.
    let own = if language.syntax.class_based { own.into() } else { main.replace_all(own, rename) };
    if !language.syntax.class_based && !language.syntax.folder_is_package {
        return own.into_owned();
    }
    let package = package_of(driver).unwrap_or_default();
    match package_of(&own) {
        Some(_) => PACKAGE.replace(&own, NoExpand(package)).into_owned(),
        None => [package, &own].concat(),
    }
}

/// The line that declares it.
pub fn package_of(source: &[u8]) -> Option<&[u8]> {
    PACKAGE.find(source).map(|found| found.as_bytes().trim_ascii())
}

/// The number of a script's first line that reads or prints as soon as it is imported.
pub fn acts_on_import(source: &str) -> Option<usize> {
    static ACTION: LazyLock<Regex> = LazyLock::new(|| {
        fixed(
            r"^(?:[\w.]+[ \t]*\(|(?:for|while)\b|[\w, ]+=.*\b(?:input\(|stdin\.read|readFileSync\((?:0|./dev/stdin)))",
        )
    });
    let is_setting =
        |line: &str| ["if", "sys.set", "Object.", "function"].iter().any(|it| line.starts_with(it));
    Some(source.lines().position(|line| ACTION.is_match(line.as_bytes()) && !is_setting(line))? + 1)
}

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

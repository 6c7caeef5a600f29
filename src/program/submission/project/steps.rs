//! The files from which a test command takes its steps, such as the makefile of `make check`.
//! Whoever writes such a file decides what the tests are, so it must be the teacher's.

use std::path::{Path, PathBuf};

use super::files::{MAKEFILES, gives_way, is_build_file};
use crate::model::DoubtCause;
use crate::program::language::Languages;
use crate::program::submission::scan::{ScannedFile, text_of, words};
use crate::program::submission::{SourceFile, names_of};
use crate::support::files::{name_of, stem_of};

/// The names, any one of which the `call` of a program takes its steps from.
pub fn step_files(call: &[String]) -> Vec<String> {
    let Some(program) = call.first() else { return Vec::new() };
    let names: &[&str] = match name_of(Path::new(program)).as_str() {
        "make" | "gmake" => match call.iter().position(|word| word == "-f") {
            Some(option) => return call.get(option + 1).cloned().into_iter().collect(),
            None => &MAKEFILES,
        },
        "cmake" | "ctest" => &["CMakeLists.txt"],
        "cargo" if call.iter().any(|word| word == "test" || word == "nextest") => &["Cargo.toml"],
        "npm" | "yarn" | "pnpm" => &["package.json"],
        "mvn" | "mvnw" => &["pom.xml"],
        "gradle" | "gradlew" => &["build.gradle", "build.gradle.kts"],
        _ => &[],
    };
    names.iter().copied().map(str::to_owned).collect()
}

/// A doubt if one of the `teachers` build files goes in place of a student's that builds more of
/// the student's `work`.
pub fn lost_sources(
    work: &[SourceFile],
    teachers: &[&SourceFile],
    languages: &Languages,
) -> Option<DoubtCause> {
    for own in work.iter().filter(|file| is_build_file(&file.name)) {
        let Some(replacement) = teachers.iter().find(|file| gives_way(own, file)) else {
            continue;
        };
        let own_text = text_of(own);
        let teachers_text = text_of(replacement);
        let sources = if own.name.ends_with("Cargo.toml") {
            lost_crates(&own_text, &teachers_text)
        } else {
            lost_files(&own_text, &teachers_text, work, languages)
        };
        if !sources.is_empty() {
            return Some(DoubtCause::BuildFileReplaced { file: own.name.clone(), sources });
        }
    }
    None
}

fn lost_files(
    own_text: &str,
    teachers_text: &str,
    work: &[SourceFile],
    languages: &Languages,
) -> Vec<PathBuf> {
    // A wildcard takes every source.
    if teachers_text.contains("*.") {
        return Vec::new();
    }
    names_of(work.iter().filter(|file| {
        let stem = stem_of(&file.name);
        let Some(language) = languages.of_file(&file.name) else { return false };
        let scanned = ScannedFile::read((*file).clone(), language);
        // A source with a `main` is a program or a test of its own.
        words(own_text).any(|word| word == stem)
            && !words(teachers_text).any(|word| word == stem)
            && !language.interpreted
            && !scanned.has_main
            && !scanned.may_be_test()
    }))
}

/// Cargo finds the sources by itself, but not the crates that they use.
fn lost_crates(own_manifest: &str, teachers_manifest: &str) -> Vec<PathBuf> {
    let crates_of = |text: &str| {
        let manifest: toml::Table = text.parse().unwrap_or_default();
        manifest.get("dependencies").and_then(toml::Value::as_table).cloned().unwrap_or_default()
    };
    let teachers = crates_of(teachers_manifest);
    let own = crates_of(own_manifest);
    own.keys().filter(|name| !teachers.contains_key(*name)).map(PathBuf::from).collect()
}

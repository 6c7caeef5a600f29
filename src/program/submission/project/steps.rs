//! The files from which a test command takes its steps, such as the makefile of `make check`.
//! Whoever writes such a file decides what the tests are, so it must be the teacher's.

use std::path::Path;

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
        let lost = work.iter().filter(|file| {
            let stem = stem_of(&file.name);
            let Some(language) = languages.of_file(&file.name) else { return false };
            let scanned = ScannedFile::read((*file).clone(), language);
            // A source with a `main` is a program or a test of its own.
            words(&own_text).any(|word| word == stem)
                && !words(&teachers_text).any(|word| word == stem)
                && !language.interpreted
                && !scanned.has_main
                && !scanned.may_be_test()
        });
        let sources = names_of(lost);
        // A wildcard takes every source.
        if !sources.is_empty() && !teachers_text.contains("*.") {
            return Some(DoubtCause::BuildFileReplaced { file: own.name.clone(), sources });
        }
    }
    None
}

//! Readies a student's files for a test framework, before any suite is laid over them.

use std::path::PathBuf;

use super::files::supplied_jars;
use crate::program::framework::{Framework, Parts};
use crate::program::language::{Languages, java};
use crate::program::submission::SourceFile;
use crate::program::submission::scan::text_of;
use crate::support::files::stem_of;
use crate::support::settings::values::Words;

/// Names each Java file after its public class, as the compiler demands.
pub fn name_after_classes(files: &mut [SourceFile]) {
    for index in 0..files.len() {
        let file = &files[index];
        if file.name.extension() != Some("java".as_ref()) {
            continue;
        }
        let class = java::outline(&text_of(file)).public_class.unwrap_or(stem_of(&file.name));
        let name = file.name.with_file_name(format!("{class}.java"));
        if files.iter().all(|other| other.name != name) {
            files[index].name = name;
        }
    }
}

/// The framework's `check` of these files, unless it has none or there is nothing to check.
pub fn check_command(
    files: &[SourceFile],
    framework: &Framework,
    known: &[PathBuf],
    languages: &Languages,
) -> Option<Words> {
    let language = languages.by_id(&framework.language)?;
    let mut sources: Vec<_> = files.iter().filter(|file| language.is_source(&file.name)).collect();
    if language.interpreted {
        // Only the scripts that the tests are sure to import must be free of errors.
        sources.retain(|file| !file.is_supplied);
        if sources.len() > 1 && framework.checks(sources.len()) {
            sources.retain(|file| known.contains(&file.name));
        }
    }
    if !framework.checks(sources.len()) {
        return None;
    }
    let parts = Parts {
        tool: language.tool()?.as_ref(),
        sources: sources.iter().map(|file| file.name.as_path()).collect(),
        tests: Vec::new(),
        jars: supplied_jars(files),
    };
    Some(framework.command(&framework.check, &parts))
}

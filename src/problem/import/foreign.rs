//! Recognises the formats that ojudge does not read. Their folders hold inputs and answers as a
//! bare folder does, but their limits, subtasks and checkers would be lost.

use std::path::Path;

use super::contents::package_around;
use crate::problem::load::manifest;
use crate::support::files::read_start;
use crate::support::text::{decode, display_path};

/// So much of a file is searched for its format's key.
const SEARCHED_BYTES: u64 = 64 << 10;

struct ForeignFormat {
    name: &'static str,
    /// The format's settings, below the problem's folder.
    file: &'static str,
    /// The file holds one of these. If there is none, its name alone tells.
    keys: &'static [&'static str],
}

const fn format(
    name: &'static str,
    file: &'static str,
    keys: &'static [&'static str],
) -> ForeignFormat {
    ForeignFormat { name, file, keys }
}

const FORMATS: [ForeignFormat; 19] = [
    format("CMS", "task.yaml", &["time_limit", "timeout", "n_input", "memory_limit", "memlimit"]),
    format("CMS", "task.yaml.orig", &[]),
    format("CMS", "gen/GEN", &[]),
    format("CMS", "contest.yaml", &["tasks:", "problemi:"]),
    format("TPS", "problem.json", &["\"time_limit\""]),
    format("TPS", "subtasks.json", &["\"subtasks\""]),
    format("DMOJ", "init.yml", &["test_cases", "archive:"]),
    format("SIO2", "config.yml", &["sinol_", "time_limit", "scores:"]),
    format("UOJ", "problem.conf", &["n_tests"]),
    format("SYZOJ", "data.yml", &["subtasks:", "inputFile", "specialJudge"]),
    format("QDUOJ", "info", &["\"test_cases\""]),
    format("ejudge", "problem.cfg", &["[problem]"]),
    format("BOCA", "description/problem.info", &["basename"]),
    format("Jutge", "handler.yml", &["handler:"]),
    format("Mooshak", "Content.xml", &["<Problem"]),
    format("Rime", "PROBLEM", &["time_limit"]),
    format("Pisek", "config", &["[task]"]),
    format("Moodle VPL", "vpl_evaluate.cases", &[]),
    format("check50", ".cs50.yml", &["check50"]),
];

/// The folders in which such formats keep their cases.
const CASE_FOLDERS: [&str; 3] = ["tests", "testcases", "testdata"];

/// What is lost if `folder` is read as a bare folder of cases.
pub fn lost_in_bare_folder(folder: &Path) -> Option<String> {
    if folder.join(manifest::FILE_NAME).exists() {
        return None;
    }
    let path = display_path(folder);
    if let Some(package) = package_around(folder) {
        return Some(format!(
            "{path}: is a part of a package, whose limits and checker a bare folder lacks; name \
             {}, and choose cases with --case",
            display_path(package)
        ));
    }
    let is_case_folder = CASE_FOLDERS.iter().any(|name| folder.ends_with(name));
    let above = if is_case_folder { folder.parent() } else { None };
    let format = FORMATS.iter().find(|format| {
        // Above `tests/`, a file of so common a name is more likely a project's own.
        let may_lie_above = !format.file.starts_with("config");
        format.marks(folder) || (may_lie_above && above.is_some_and(|top| format.marks(top)))
    })?;
    Some(format!(
        "{path}: is a problem for {} (by its {}), a format that ojudge does not read; write its \
         limits, groups and checker into a problem.toml there",
        format.name, format.file
    ))
}

impl ForeignFormat {
    fn marks(&self, folder: &Path) -> bool {
        let file = folder.join(self.file);
        if !file.is_file() {
            return false;
        }
        let text = decode(&read_start(&file, SEARCHED_BYTES).unwrap_or_default());
        self.keys.is_empty() || self.keys.iter().any(|key| text.contains(key))
    }
}

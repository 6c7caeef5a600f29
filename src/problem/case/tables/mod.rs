//! What `[cases]` says that a case gives and expects, and the cases that it defines.
//!
//! A table is named after a case or a folder of cases, and the nearest one that has a key counts.
//! A case's own files count before a folder's `input` and `output`.

mod faults;
mod new_case;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

use super::data_folder::files_of;
use crate::problem::case::command::for_case;
use crate::problem::load::discover::{Found, InputGlob, Search};
use crate::problem::load::manifest::{CaseTable, Manifest, Text};
use crate::problem::load::{discover, manifest};
use crate::problem::workspace::ledger::gen_command;
use crate::problem::{Case, Channel, Data, ExitCodes, names_for};
use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::settings::toml_file::error_at_key;
use crate::support::text::{display_path, natural_order};

#[derive(Clone, Debug, Default)]
pub struct CaseTables {
    /// The problem's folder, which paths are relative to.
    folder: PathBuf,
    tables: BTreeMap<String, CaseTable>,
    inputs: Option<InputGlob>,
    /// For the cases that state none.
    exit_code: Option<ExitCodes>,
    /// `starter/` holds what students were given, and no case.
    pub skips_starter: bool,
    suites: Vec<SuitePlace>,
}

/// A group that is a suite, and where its tests are.
#[derive(Clone, Debug)]
struct SuitePlace {
    group: String,
    tests: PathBuf,
}

/// A key's value for a case, from the nearest table that has the key.
#[derive(Clone, Copy)]
struct Nearest<'a, T> {
    table: &'a str,
    value: T,
}

/// The files and the folder that hold what a case expects, where its tables name them.
#[derive(Default)]
pub struct AnswerPaths {
    pub output: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub files: Option<PathBuf>,
}

impl CaseTables {
    /// `inputs` replaces the manifest's.
    pub fn new(folder: &Path, manifest: &Manifest, inputs: Option<&InputGlob>) -> Self {
        let mut suites = Vec::new();
        for group in &manifest.groups {
            if let Some(suite) = &group.suite {
                suites.push(SuitePlace {
                    group: group.name.get_ref().clone(),
                    tests: suite.get_ref().path(folder),
                });
            }
        }
        Self {
            folder: folder.to_owned(),
            tables: manifest.cases.clone(),
            inputs: inputs.or(manifest.inputs.as_ref()).cloned(),
            exit_code: manifest.exit_code.clone(),
            skips_starter: false,
            suites,
        }
    }

    /// Makes these the exit codes of every case.
    pub fn set_exit_code(&mut self, codes: &ExitCodes) {
        self.exit_code = Some(codes.clone());
        self.tables.values_mut().for_each(|table| table.exit_code = None);
    }

    fn nearest<'a, T>(
        &'a self,
        case: &str,
        pick: impl Fn(&'a CaseTable) -> Option<T>,
    ) -> Option<Nearest<'a, T>> {
        names_for(case).into_iter().find_map(|name| {
            let (name, table) = self.tables.get_key_value(name)?;
            Some(Nearest { table: name, value: pick(table)? })
        })
    }

    /// What the nearest table that has such a key says of a case.
    pub fn get<'a, T>(
        &'a self,
        case: &str,
        pick: impl Fn(&'a CaseTable) -> Option<T>,
    ) -> Option<T> {
        self.nearest(case, pick).map(|found| found.value)
    }

    /// An error that quotes the line of a table's `key`, or else of the table.
    pub fn error(&self, table: &str, key: &str, cause: &str) -> Error {
        error_at_key(&self.folder.join(manifest::FILE_NAME), &["cases", table, key], cause)
    }

    /// An error that quotes the line of the text that a case expects on `channel`.
    pub fn error_in_answer(&self, case: &str, channel: Channel, cause: &str) -> Error {
        let (key, found) = match channel {
            Channel::Stderr => ("stderr", self.nearest(case, |table| table.stderr.as_ref())),
            _ => ("output", self.nearest(case, |table| table.output.as_ref())),
        };
        self.error(found.map_or(case, |found| found.table), key, cause)
    }

    fn path(&self, pattern: &str, case: &str) -> PathBuf {
        let mut path = self.folder.clone();
        for part in Path::new(&Template::new(pattern).fill_with(&[("case", case)])).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => {
                    path.pop();
                }
                part => path.push(part),
            }
        }
        path
    }

    fn file_of(&self, text: Option<&Text>, case: &str) -> Option<PathBuf> {
        let Text::File(path) = text? else { return None };
        Some(self.path(path, case))
    }

    pub fn answer_paths(&self, case: &str) -> AnswerPaths {
        AnswerPaths {
            output: self.file_of(self.get(case, |table| table.output.as_ref()), case),
            stderr: self.file_of(self.get(case, |table| table.stderr.as_ref()), case),
            files: self
                .get(case, |table| table.output_files.as_ref())
                .map(|pattern| self.path(pattern, case)),
        }
    }

    /// The files and folders that a case's keys name.
    pub fn named(&self, case: &str) -> Vec<PathBuf> {
        let AnswerPaths { output, stderr, files } = self.answer_paths(case);
        let input = self.file_of(self.get(case, |table| table.input.as_ref()), case);
        let given =
            self.get(case, |table| table.files.as_ref()).map(|pattern| self.path(pattern, case));
        [input, given, output, stderr, files].into_iter().flatten().collect()
    }

    /// The places outside the problem's folder that its cases draw on, or may draw on.
    pub fn outside(&self, cases: &[Case]) -> BTreeSet<PathBuf> {
        let names = cases.iter().map(|case| &case.name).chain(self.tables.keys());
        let named =
            names.flat_map(|name| self.named(name)).filter_map(|path| path.canonicalize().ok());
        named.filter(|path| !path.starts_with(&self.folder)).collect()
    }

    pub fn has(&self, table: &str) -> bool {
        self.tables.contains_key(table)
    }

    pub fn any(&self, test: impl Fn(&CaseTable) -> bool) -> bool {
        self.tables.values().any(test)
    }

    /// The cases in `case_folder` and those that tables define, with only their own input and
    /// answer, in natural order. With a warning if numbered files were left out.
    pub fn find(&self, case_folder: &Path) -> Result<(Vec<Case>, Option<String>)> {
        self.refuse_folders_around(case_folder)?;
        let Found { cases, lone_answers, warning } = self.search(case_folder)?;
        let mut cases: Vec<_> = cases
            .into_iter()
            .map(|files| Case::of_files(files.name, files.input, files.answer))
            .collect();
        cases.extend(self.defined_cases(&cases, lone_answers)?);
        cases.sort_by(|one, other| natural_order(&one.name, &other.name));
        Ok((cases, warning))
    }

    fn search(&self, case_folder: &Path) -> Result<Found> {
        if !case_folder.is_dir() {
            return Ok(Found::default());
        }
        let named = |case: &str| {
            let mut paths = self.named(case);
            paths.extend(self.suites.iter().map(|suite| suite.tests.clone()));
            paths
        };
        let search = Search {
            skipped: self.skips_starter.then(|| self.folder.join("starter")),
            inputs: self.inputs.as_ref(),
            listed: self.tables.keys().map(String::as_str).collect(),
            named: Some(&named),
        };
        discover::search(case_folder, &search)
    }

    /// The cases that tables define, beside those that were `found` by their input files.
    fn defined_cases(
        &self,
        found: &[Case],
        mut lone_answers: HashMap<String, PathBuf>,
    ) -> Result<Vec<Case>> {
        let with_files: BTreeSet<_> = found.iter().flat_map(|case| names_for(&case.name)).collect();
        let folders: BTreeSet<_> =
            self.tables.keys().flat_map(|name| names_for(name).split_off(1)).collect();
        let mut cases = Vec::new();
        for (name, table) in &self.tables {
            let name = name.as_str();
            let answer = lone_answers.remove(name).map(Data::File);
            let is_free = !name.is_empty() && !with_files.contains(name) && !folders.contains(name);
            // A table that only changes the run takes its texts from a folder's table.
            let runs_differently =
                table.args.is_some() || table.command.is_some() || table.files.is_some();
            let inherits_text = self
                .nearest(name, |table| table.input.as_ref().or(table.output.as_ref()))
                .is_some_and(|text| !with_files.contains(text.table));
            let is_defined = table.has_text() || runs_differently && inherits_text;
            if answer.is_some() || is_free && is_defined {
                self.require_plain_name(name)?;
                cases.push(Case::new(name.to_owned(), None, answer));
            }
        }
        Ok(cases)
    }

    /// The text that `pick` finds for a case. `key` is its name, for an error.
    fn text(
        &self,
        case: &str,
        key: &str,
        pick: impl Fn(&CaseTable) -> Option<&Text>,
    ) -> Result<Option<Data>> {
        let Some(found) = self.nearest(case, pick) else { return Ok(None) };
        match found.value {
            Text::Inline(text) => Ok(Some(Data::Bytes(text.clone().into_bytes()))),
            Text::File(pattern) => {
                let path = self.path(pattern, case);
                if !path.is_file() {
                    return Err(self.absent(found.table, key, &path));
                }
                Ok(Some(Data::File(path)))
            }
        }
    }

    /// The files in the folder that `key` names for a case.
    fn files(&self, case: &str, key: &str, found: Nearest<&String>) -> Result<Vec<(String, Data)>> {
        let folder = self.path(found.value, case);
        if !folder.is_dir() {
            return Err(self.absent(found.table, key, &folder));
        }
        files_of(&folder)
    }

    /// Adds to a case what its tables give it, its exit codes and its hint.
    pub fn with_given(&self, mut case: Case) -> Result<Case> {
        let Case { name, given, expected, hint, .. } = &mut case;
        if given.input.is_none() {
            given.input = self.text(name, "input", |table| table.input.as_ref())?;
        }
        let args = self.get(name, |table| table.args.as_deref()).unwrap_or_default();
        given.args =
            args.iter().map(|arg| Template::new(arg).fill_with(&[("case", name)])).collect();
        if let Some(command) = self.get(name, |table| table.command.as_ref()) {
            given.command = Some(for_case(command, name));
        }
        if let Some(found) = self.nearest(name, |table| table.files.as_ref()) {
            given.files.extend(self.files(name, "files", found)?);
        }
        expected.exit_code = self
            .get(name, |table| table.exit_code.clone())
            .or(expected.exit_code.take())
            .or(self.exit_code.clone());
        *hint = self
            .get(name, |table| table.hint.clone())
            .or(hint.take())
            .filter(|hint| !hint.trim().is_empty());
        Ok(case)
    }

    /// Adds all that a case's tables say. A case whose `output` names a missing file stays without
    /// an answer.
    pub fn complete(&self, case: Case) -> Result<Case> {
        self.refuse_two_texts(&case)?;
        let mut case = self.with_given(case)?;
        let Case { name, expected, .. } = &mut case;
        let is_absent = self.answer_paths(name).output.is_some_and(|path| !path.is_file());
        if expected.output.is_none() && !is_absent {
            expected.output = self.text(name, "output", |table| table.output.as_ref())?;
        }
        if let Some(stderr) = self.text(name, "stderr", |table| table.stderr.as_ref())? {
            expected.stderr = Some(stderr);
        }
        if let Some(found) = self.nearest(name, |table| table.output_files.as_ref()) {
            expected.files = self.files(name, "output_files", found)?;
            expected.files.retain(|(name, _)| !name.ends_with('/'));
            self.require_work(found.table, &case)?;
        }
        Ok(case)
    }

    /// The table that makes a case expect something besides its output, if `output` names no file.
    pub fn other_expectation(&self, case: &str) -> Option<&str> {
        if self.answer_paths(case).output.is_some() {
            return None;
        }
        let exit_code = self.nearest(case, |table| table.exit_code.as_ref());
        // A command that a case has to itself is its check.
        if exit_code.is_none()
            && let Some(command) = self.nearest(case, |table| table.command.as_ref())
            && command.table == case
        {
            return Some(command.table);
        }
        let tables = [
            exit_code.filter(|found| *found.value != ExitCodes::Any).map(|found| found.table),
            self.nearest(case, |table| table.stderr.as_ref()).map(|found| found.table),
            self.nearest(case, |table| table.output_files.as_ref()).map(|found| found.table),
        ];
        tables.into_iter().flatten().max_by_key(|table| table.len())
    }

    fn absent(&self, table: &str, key: &str, path: &Path) -> Error {
        let kind = if matches!(key, "files" | "output_files") { "folder" } else { "file" };
        let cause = format!("`{key}` names {}, which is no {kind}", display_path(path));
        let mut fix = "correct the path, which starts in the problem's folder".to_owned();
        if key != "input" && key != "files" {
            fix += &format!(", or have the reference write it: `{}`", gen_command(&self.folder));
        }
        self.error(table, key, &cause).fix(fix)
    }
}

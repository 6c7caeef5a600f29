//! What `[cases]` says that a case gives and expects, and the cases that it defines.
//!
//! A table is named after a case or a folder of cases, and the nearest one that has a key counts.
//! A case's own files count before a folder's `input` and `output`.

mod faults;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use super::data_folder::files_of;
use crate::problem::case::command::for_case;
use crate::problem::load::discover::{Found, InputGlob, Search};
use crate::problem::load::manifest::{CaseTable, Manifest, Text};
use crate::problem::load::{discover, manifest};
use crate::problem::{Case, Channel, Data, ExitCodes, names_for};
use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::settings::toml_file::error_at_key;
use crate::support::text::{display_path, natural_order};

#[derive(Clone, Debug, Default)]
pub struct CaseTables {
    /// The problem's, which paths are relative to.
    folder: PathBuf,
    tables: BTreeMap<String, CaseTable>,
    inputs: Option<InputGlob>,
    /// For the cases that state none.
    exit_code: Option<ExitCodes>,
    /// `starter/` holds what students were given, and no case.
    pub skips_starter: bool,
    /// The name of each group that is a suite, and where its tests are.
    suites: Vec<(String, PathBuf)>,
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
        Self {
            folder: folder.to_owned(),
            tables: manifest.cases.clone(),
            inputs: inputs.or(manifest.inputs.as_ref()).cloned(),
            exit_code: manifest.exit_code.clone(),
            skips_starter: false,
            suites: Vec::from_iter(manifest.groups.iter().filter_map(|group| {
                Some((group.name.get_ref().clone(), group.suite.as_ref()?.get_ref().path(folder)))
            })),
        }
    }

    /// Makes these the exit codes of every case.
    pub fn set_exit_code(&mut self, codes: &ExitCodes) {
        self.exit_code = Some(codes.clone());
        self.tables.values_mut().for_each(|table| table.exit_code = None);
    }

    /// What the nearest table says of a case, and that table's name.
    fn nearest<'a, T>(
        &'a self,
        case: &str,
        pick: impl Fn(&'a CaseTable) -> Option<T>,
    ) -> Option<(&'a str, T)> {
        // Most problems have none, and this is asked a dozen times for each case.
        if self.tables.is_empty() {
            return None;
        }
        names_for(case).into_iter().find_map(|name| {
            let (name, table) = self.tables.get_key_value(name)?;
            Some((name.as_str(), pick(table)?))
        })
    }

    pub fn get<'a, T>(
        &'a self,
        case: &str,
        pick: impl Fn(&'a CaseTable) -> Option<T>,
    ) -> Option<T> {
        self.nearest(case, pick).map(|(_, value)| value)
    }

    /// An error that quotes the line of a table's `key`, or else of the table.
    pub fn error(&self, table: &str, key: &str, cause: &str) -> Error {
        error_at_key(&self.folder.join(manifest::FILE_NAME), &["cases", table, key], cause)
    }

    /// An error that quotes the line of the text that a case expects on `channel`.
    pub fn error_in_answer(&self, case: &str, channel: Channel, cause: &str) -> Error {
        let (key, table) = match channel {
            Channel::Stderr => ("stderr", self.nearest(case, |it| it.stderr.as_ref())),
            _ => ("output", self.nearest(case, |it| it.output.as_ref())),
        };
        self.error(table.map_or(case, |(name, _)| name), key, cause)
    }

    fn path(&self, pattern: &str, case: &str) -> PathBuf {
        let mut path = self.folder.clone();
        for part in Path::new(&Template::new(pattern).fill_with(&[("case", case)])).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => drop(path.pop()),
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
            output: self.file_of(self.get(case, |it| it.output.as_ref()), case),
            stderr: self.file_of(self.get(case, |it| it.stderr.as_ref()), case),
            files: self.get(case, |it| it.output_files.as_ref()).map(|it| self.path(it, case)),
        }
    }

    /// The files and folders that a case's keys name.
    pub fn named(&self, case: &str) -> Vec<PathBuf> {
        let AnswerPaths { output, stderr, files } = self.answer_paths(case);
        let input = self.file_of(self.get(case, |it| it.input.as_ref()), case);
        let given = self.get(case, |it| it.files.as_ref()).map(|it| self.path(it, case));
        [input, given, output, stderr, files].into_iter().flatten().collect::<Vec<_>>()
    }

    /// The places outside the problem's folder that its cases draw on, or may draw on.
    pub fn outside(&self, cases: &[Case]) -> BTreeSet<PathBuf> {
        let names = cases.iter().map(|case| &case.name).chain(self.tables.keys());
        let named = names.flat_map(|name| self.named(name)).filter_map(|it| it.canonicalize().ok());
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
        let named = |case: &str| {
            let tests = self.suites.iter().map(|(_, tests)| tests.clone());
            self.named(case).into_iter().chain(tests).collect::<Vec<_>>()
        };
        let how = Search {
            skipped: self.skips_starter.then(|| self.folder.join("starter")),
            inputs: self.inputs.as_ref(),
            listed: self.tables.keys().map(String::as_str).collect(),
            named: (!self.tables.is_empty() || !self.suites.is_empty()).then_some(&named),
        };
        let found = case_folder.is_dir().then(|| discover::search(case_folder, &how));
        let Found { cases, mut lone_answers, warning } = found.transpose()?.unwrap_or_default();
        let mut cases: Vec<_> =
            cases.into_iter().map(|it| Case::of_files(it.name, it.input, it.answer)).collect();
        if self.tables.is_empty() {
            return Ok((cases, warning));
        }
        let with_files: BTreeSet<_> =
            cases.iter().flat_map(|case| names_for(&case.name)).map(str::to_owned).collect();
        let folders: BTreeSet<_> =
            self.tables.keys().flat_map(|it| names_for(it).split_off(1)).collect();
        let has_text = |table: &CaseTable| table.input.is_some() || table.output.is_some();
        for (name, table) in &self.tables {
            let answer = lone_answers.remove(name).map(Data::File);
            let runs_differently =
                table.args.is_some() || table.command.is_some() || table.files.is_some();
            let inherits = self
                .nearest(name, |it| has_text(it).then_some(()))
                .is_some_and(|(folder, ())| runs_differently && !with_files.contains(folder));
            let is_free =
                !name.is_empty() && !with_files.contains(name) && !folders.contains(&**name);
            if answer.is_some() || is_free && (has_text(table) || inherits) {
                self.require_plain_name(name)?;
                cases.push(Case::new(name.clone(), None, answer));
            }
        }
        cases.sort_by(|one, other| natural_order(&one.name, &other.name));
        Ok((cases, warning))
    }

    fn text(&self, case: &str, key: &str, found: Option<(&str, &Text)>) -> Result<Option<Data>> {
        Ok(match found {
            None => None,
            Some((_, Text::Inline(text))) => Some(Data::Bytes(text.clone().into_bytes())),
            Some((table, Text::File(path))) => {
                let path = self.path(path, case);
                if !path.is_file() {
                    return Err(self.absent(table, key, &path));
                }
                Some(Data::File(path))
            }
        })
    }

    fn files(
        &self,
        case: &str,
        key: &str,
        found: Option<(&str, &String)>,
    ) -> Result<Vec<(String, Data)>> {
        let Some((table, pattern)) = found else { return Ok(Vec::new()) };
        let folder = self.path(pattern, case);
        if folder.is_dir() { files_of(&folder) } else { Err(self.absent(table, key, &folder)) }
    }

    /// Adds what its tables give it, its exit codes and its hint.
    pub fn with_given(&self, mut case: Case) -> Result<Case> {
        let (name, given, expected) = (&case.name, &mut case.given, &mut case.expected);
        if given.input.is_none() {
            given.input = self.text(name, "input", self.nearest(name, |it| it.input.as_ref()))?;
        }
        let args = self.get(name, |it| it.args.as_deref()).unwrap_or_default();
        given.args = args
            .iter()
            .map(|arg| Template::new(arg).fill_with(&[("case", name)]))
            .collect::<Vec<_>>();
        let command =
            self.get(name, |it| it.command.as_ref()).map(|command| for_case(command, name));
        given.command = command.or(given.command.take());
        given.files.extend(self.files(
            name,
            "files",
            self.nearest(name, |it| it.files.as_ref()),
        )?);
        let exit_code = self.get(name, |it| it.exit_code.clone()).or(expected.exit_code.take());
        expected.exit_code = exit_code.or(self.exit_code.clone());
        let hint = self.get(name, |it| it.hint.clone()).or(case.hint.take());
        case.hint = hint.filter(|hint| !hint.trim().is_empty());
        Ok(case)
    }

    /// Adds all that its tables say. It stays without an answer if that is to be in a file.
    pub fn complete(&self, case: Case) -> Result<Case> {
        self.refuse_two_texts(&case)?;
        let mut case = self.with_given(case)?;
        let (name, expected) = (&case.name, &mut case.expected);
        let is_absent = self.answer_paths(name).output.is_some_and(|path| !path.is_file());
        if expected.output.is_none() && !is_absent {
            let found = self.nearest(name, |it| it.output.as_ref());
            expected.output = self.text(name, "output", found)?;
        }
        let stderr = self.text(name, "stderr", self.nearest(name, |it| it.stderr.as_ref()))?;
        expected.stderr = stderr.or(expected.stderr.take());
        if let Some(found) = self.nearest(name, |it| it.output_files.as_ref()) {
            expected.files = self.files(name, "output_files", Some(found))?;
            expected.files.retain(|(name, _)| !name.ends_with('/'));
            self.require_work(found.0, &case)?;
        }
        Ok(case)
    }

    /// The table that makes a case expect something besides its output, if `output` names no file.
    pub fn other_expectation(&self, case: &str) -> Option<&str> {
        let exit_code = self.nearest(case, |it| it.exit_code.as_ref());
        let tables = [
            exit_code.filter(|(_, codes)| **codes != ExitCodes::Any).map(|(table, _)| table),
            self.nearest(case, |it| it.stderr.as_ref()).map(|(table, _)| table),
            self.nearest(case, |it| it.output_files.as_ref()).map(|(table, _)| table),
            // A command that a case has to itself is its check.
            self.nearest(case, |it| it.command.as_ref())
                .map(|(table, _)| table)
                .filter(|&table| table == case && exit_code.is_none()),
        ];
        let nearest = tables.into_iter().flatten().max_by_key(|table| table.len());
        nearest.filter(|_| self.answer_paths(case).output.is_none())
    }

    fn absent(&self, table: &str, key: &str, path: &Path) -> Error {
        let (kind, is_answer) = match key {
            "files" | "output_files" => ("folder", key != "files"),
            _ => ("file", key != "input"),
        };
        let cause = format!("`{key}` names {}, which is no {kind}", display_path(path));
        let command = crate::problem::workspace::ledger::gen_command(&self.folder);
        let or_write = format!(", or have the reference write it: `{command}`");
        self.error(table, key, &cause).fix(format!(
            "correct the path, which starts in the problem's folder{}",
            if is_answer { &or_write } else { "" }
        ))
    }
}

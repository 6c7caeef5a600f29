//! Refuses tables under `[cases]` that cannot mean what they say, or that would pass every program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::CaseTables;
use crate::problem::case::command::{INPUT, PROGRAM, before_input};
use crate::problem::load::discover;
use crate::problem::load::manifest::CaseTable;
use crate::problem::workspace::ledger::gen_command;
use crate::problem::{Case, Check, Data, names_for};
use crate::support::command::Command;
use crate::support::error::Result;
use crate::support::files::{name_of, stays_below};
use crate::support::text::{display_path, nearest, visible};

impl CaseTables {
    /// Fails if a table's arguments or command cannot work in this problem, whatever its cases are.
    pub fn require_runnable(&self, check: &Check, is_project: bool) -> Result<()> {
        for (name, table) in &self.tables {
            let wrong = |key, cause: &str, fix: &str| Err(self.error(name, key, cause).fix(fix));
            let args = table.args.as_deref().unwrap_or_default();
            let command = &table.command;
            for (key, words) in
                [("args", args), ("command", command.as_ref().map_or(&[], Command::texts))]
            {
                if words.iter().any(|word| word.contains('\0')) {
                    return wrong(key, "an argument cannot hold a NUL", "remove it");
                }
            }
            if args.iter().any(|arg| arg.contains("{input}") && before_input(arg).is_none()) {
                let fix = "make it a whole argument, or put it after `=`, as in \"--file={input}\"";
                return wrong("args", "{input} is only a part of an argument", fix);
            }
            if command.as_ref().is_some_and(|command| !command.holds(PROGRAM)) && !is_project {
                let fix = "put {program} where it is to start, or add a [project] table";
                return wrong("command", "this command never starts the program", fix);
            }
            if check.is_interactive()
                && let Some(key) = key_without_interactor(table)
            {
                let cause = "the problem is interactive, so its interactor alone reads the input, \
                             and decides";
                return wrong(key, cause, "remove `stderr`, `output_files` and {input}");
            }
        }
        Ok(())
    }

    /// Fails if a table is named after none of these cases, and none of their folders.
    pub fn require_known(&self, cases: &[Case]) -> Result<()> {
        let names = || cases.iter().flat_map(|case| names_for(&case.name));
        let known: HashSet<_> = names().chain([""]).collect();
        let unknown = self.tables.iter().find(|(name, table)| {
            !known.contains(name.as_str()) && !self.may_come_later(name, table, cases)
        });
        let Some((name, _)) = unknown else { return Ok(()) };
        let mut fix = "define the case here, by `input` or `output`, as in input = \"\"".to_owned();
        if let Some(meant) = nearest(name, names()).or(names().next()) {
            fix = format!("use a name such as \"{}\"; or {fix}", visible(meant.as_bytes()));
        }
        Err(self.error(name, "", &format!("[cases] names no case or folder `{name}`")).fix(fix))
    }

    /// Whether a table may be for a case that is yet to be generated, or found in a suite.
    fn may_come_later(&self, name: &str, table: &CaseTable, cases: &[Case]) -> bool {
        let looks_like_case =
            table.args.is_some() || table.exit_code.is_some() || table.command.is_some();
        if cases.is_empty() && !looks_like_case {
            return true;
        }
        self.suites.iter().any(|suite| names_for(name).contains(&suite.group.as_str()))
            && cases.iter().all(|case| case.test.is_none())
    }

    /// A folder of `files` that held the cases would hand their answers to the program.
    pub(super) fn refuse_folders_around(&self, case_folder: &Path) -> Result<()> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        for (name, table) in &self.tables {
            for (key, pattern) in [("files", &table.files), ("output_files", &table.output_files)] {
                let Some(pattern) = pattern.as_ref().filter(|pattern| !pattern.contains("{case}"))
                else {
                    continue;
                };
                let folder = real(&self.path(pattern, name));
                let holds = |path: &Path| real(path).starts_with(&folder);
                // A table's namesake is the folder of its cases, unless it defines a case itself.
                let holds_namesake = !table.has_text() && holds(&case_folder.join(name));
                let holds_some = folder.starts_with(real(case_folder)) && self.has_case_in(&folder);
                if holds(&self.folder) || holds(case_folder) || holds_namesake || holds_some {
                    let cause = format!("`{key}` names a folder that holds the cases themselves");
                    let fix =
                        format!("move its files into a folder of their own, such as \"{key}\"");
                    return Err(self.error(name, key, &cause).fix(fix));
                }
            }
        }
        Ok(())
    }

    /// Whether `folder` has an input with its answer. A pair that some table's arguments name is
    /// data, as for a program that compares two files.
    fn has_case_in(&self, folder: &Path) -> bool {
        let cases = discover::find_cases(folder).unwrap_or_default();
        cases.into_iter().filter_map(|case| case.answer).any(|answer| {
            !self.any(|table| {
                let command = table.command.iter().flat_map(Command::texts);
                let mut words = table.args.as_deref().unwrap_or_default().iter().chain(command);
                words.any(|word| word.contains(&name_of(&answer)))
            })
        })
    }

    /// `files` must hold neither the reference nor an answer, unless its case names that as an argument.
    pub fn refuse_given_answers(&self, cases: &[Case], solutions: &[PathBuf]) -> Result<()> {
        if !self.any(|table| table.files.is_some()) {
            return Ok(());
        }
        let answers: HashSet<_> = cases.iter().flat_map(unnamed_answers).collect();
        let is_secret = |path: &&Path| {
            answers.contains(path) || solutions.iter().any(|solution| path.starts_with(solution))
        };
        for case in cases {
            let Some(found) = self.nearest(&case.name, |table| table.files.as_ref()) else {
                continue;
            };
            let mut given = case.given.files.iter().filter_map(|(_, data)| data.file());
            if let Some(path) = given.find(is_secret) {
                let cause = format!("`files` would hand {} to the program", display_path(path));
                return Err(self
                    .error(found.table, "files", &cause)
                    .fix("keep the answers and the reference outside that folder"));
            }
        }
        Ok(())
    }

    pub(super) fn require_plain_name(&self, case: &str) -> Result<()> {
        if stays_below(case) && !case.contains(char::is_control) {
            return Ok(());
        }
        let error = self.error(case, "", "a case's name must be a path below the case folder");
        Err(error.fix("use a plain name, such as \"sample/usage\""))
    }

    pub(super) fn refuse_two_texts(&self, case: &Case) -> Result<()> {
        let Some(own) = self.tables.get(&case.name) else { return Ok(()) };
        let texts = [
            ("input", &own.input, &case.given.input),
            ("output", &own.output, &case.expected.output),
        ];
        for (key, text, found) in texts {
            if let (Some(_), Some(Data::File(path))) = (text, found)
                && self.file_of(text.as_ref(), &case.name).as_ref() != Some(path)
            {
                let cause = format!("this case has its {key} in {} too", display_path(path));
                let fix = "remove the key or the file, or give the table another name";
                return Err(self.error(&case.name, key, &cause).fix(fix));
            }
        }
        Ok(())
    }

    /// Fails if a program could match the case's `output_files`, which `table` has, without any work.
    pub(super) fn require_work(&self, table: &str, case: &Case) -> Result<()> {
        let wrong = |cause: &str, fix| Err(self.error(table, "output_files", cause).fix(fix));
        let folder = self.answer_paths(&case.name).files.unwrap_or_default();
        let given = || case.given.files.iter().map(|(_, data)| data.place());
        if case.expected.files.is_empty() {
            let command = gen_command(&self.folder);
            let fix = format!("put the expected files there, or run `{command}`");
            return wrong(&format!("{} holds no file to compare", display_path(&folder)), fix);
        }
        let is_unchanged = |(name, data): &(String, Data)| {
            let twin = case.given.files.iter().find(|(given, _)| given == name);
            twin.is_some_and(|(_, given)| given.digest().ok() == data.digest().ok())
        };
        let expects_only_files = case.expected.output.is_none()
            && case.expected.stderr.is_none()
            && case.expected.exit_code.is_none();
        if expects_only_files && case.expected.files.iter().all(is_unchanged) {
            let cause = "the program is given these very files, so it would pass by doing nothing";
            return wrong(cause, "expect a file that it must write or change".to_owned());
        }
        if given().any(|path| path.starts_with(&folder)) {
            let cause = "`files` would hand these answers to the program";
            return wrong(cause, "keep `files` and `output_files` in two folders".to_owned());
        }
        Ok(())
    }
}

/// A key of the table that only a problem without an interactor can use.
fn key_without_interactor(table: &CaseTable) -> Option<&'static str> {
    let args = table.args.as_deref().unwrap_or_default();
    if table.stderr.is_some() {
        Some("stderr")
    } else if table.output_files.is_some() {
        Some("output_files")
    } else if args.iter().any(|arg| before_input(arg).is_some()) {
        Some("args")
    } else if table.command.as_ref().is_some_and(|command| command.holds(INPUT)) {
        Some("command")
    } else {
        None
    }
}

/// The case's answer files, but for those that its own arguments or command name.
fn unnamed_answers(case: &Case) -> impl Iterator<Item = &Path> {
    let is_named = move |path: &Path| {
        let command = case.given.command.iter().flat_map(Command::texts);
        case.given.args.iter().chain(command).any(|word| word.contains(&name_of(path)))
    };
    case.answers().filter_map(|(_, data)| data.file()).filter(move |path| !is_named(path))
}

//! Refuses tables under `[cases]` that cannot mean what they say, or that would pass every program.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::CaseTables;
use crate::problem::case::command::{INPUT, PROGRAM, before_input};
use crate::problem::load::manifest::{CaseTable, Text};
use crate::problem::{Case, Data, names_for};
use crate::support::command::Command;
use crate::support::error::Result;
use crate::support::files::{name_of, stays_below};
use crate::support::text::{display_path, nearest, visible};

impl CaseTables {
    /// The faults that show without a look at any case.
    pub fn check(&self, is_interactive: bool, is_project: bool) -> Result<()> {
        for (name, table) in &self.tables {
            let CaseTable { args, command, stderr, output_files, .. } = table;
            let wrong = |key, cause: &str, fix: &str| Err(self.error(name, key, cause).fix(fix));
            let args = args.as_deref().unwrap_or_default();
            let words = command.iter().flat_map(Command::texts);
            for (key, words) in
                [("args", Vec::from_iter(args)), ("command", words.collect::<Vec<_>>())]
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
            let unusable = [
                ("stderr", stderr.is_some()),
                ("output_files", output_files.is_some()),
                ("args", args.iter().any(|arg| before_input(arg).is_some())),
                ("command", command.as_ref().is_some_and(|command| command.holds(INPUT))),
            ];
            if let Some((key, _)) = unusable.into_iter().find(|it| it.1 && is_interactive) {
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
        let known = LazyCell::new(|| names().chain([""]).collect::<HashSet<_>>());
        let is_unknown = |(name, table): &(&String, &CaseTable)| {
            // Without any case, most likely they are yet to be generated.
            let is_meant =
                table.args.is_some() || table.exit_code.is_some() || table.command.is_some();
            let is_yet_to_be_found = cases.iter().all(|case| case.test.is_none())
                && self.suites.iter().any(|(group, _)| names_for(name).contains(&&**group));
            !is_yet_to_be_found && !known.contains(name.as_str()) && (!cases.is_empty() || is_meant)
        };
        let Some((name, _)) = self.tables.iter().find(is_unknown) else { return Ok(()) };
        let meant = nearest(name, names()).or(names().next());
        let meant =
            meant.map(|it| format!("use a name such as \"{}\"; or ", visible(it.as_bytes())));
        let fix = "define the case here, by `input` or `output`, as in input = \"\"";
        let error = self.error(name, "", &format!("[cases] names no case or folder `{name}`"));
        Err(error.fix(meant.unwrap_or_default() + fix))
    }

    /// A folder of `files` that held the cases would hand their answers to the program.
    pub(super) fn refuse_folders_around(&self, case_folder: &Path) -> Result<()> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        for (name, table) in &self.tables {
            for (key, pattern) in [("files", &table.files), ("output_files", &table.output_files)] {
                let Some(pattern) = pattern.as_ref().filter(|it| !it.contains("{case}")) else {
                    continue;
                };
                let folder = real(&self.path(pattern, name));
                let own = [&self.folder, case_folder, &case_folder.join(name)];
                let holds = |path: &Path| real(path).starts_with(&folder);
                // A table's namesake is the folder of its cases, unless it defines a case itself.
                let is_case = table.input.is_some() || table.output.is_some();
                if own[..3 - usize::from(is_case)].iter().any(|path| holds(path)) {
                    let cause = format!("`{key}` names a folder that holds the cases themselves");
                    let fix =
                        format!("move its files into a folder of their own, such as \"{key}\"");
                    return Err(self.error(name, key, &cause).fix(fix));
                }
            }
        }
        Ok(())
    }

    /// `files` must hold neither the reference nor an answer, unless its case names that as an argument.
    pub fn refuse_given_answers(&self, cases: &[Case], solutions: &[PathBuf]) -> Result<()> {
        let mut answers = HashSet::new();
        for case in cases.iter().filter(|_| self.any(|table| table.files.is_some())) {
            let words =
                || case.given.args.iter().chain(case.given.command.iter().flat_map(Command::texts));
            let is_named = |path: &&Path| words().any(|word| word.contains(&name_of(path)));
            answers.extend(
                case.answers().filter_map(|(_, data)| data.file()).filter(|it| !is_named(it)),
            );
        }
        for case in cases {
            let Some((table, _)) = self.nearest(&case.name, |it| it.files.as_ref()) else {
                continue;
            };
            let is_secret = |path: &&Path| {
                answers.contains(path) || solutions.iter().any(|it| path.starts_with(it))
            };
            if let Some(path) =
                case.given.files.iter().filter_map(|(_, data)| data.file()).find(is_secret)
            {
                let cause = format!("`files` would hand {} to the program", display_path(path));
                return Err(self
                    .error(table, "files", &cause)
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
        let texts: [(_, &Option<Text>, _); 2] = [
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

    /// `table` is the one with the case's `output_files`.
    pub(super) fn require_work(&self, table: &str, case: &Case) -> Result<()> {
        let wrong = |cause: &str, fix| Err(self.error(table, "output_files", cause).fix(fix));
        let folder = self.answer_paths(&case.name).files.unwrap_or_default();
        let given = || case.given.files.iter().map(|(_, data)| data.place());
        if case.expected.files.is_empty() {
            let command = crate::problem::workspace::ledger::gen_command(&self.folder);
            let fix = format!("put the expected files there, or run `{command}`");
            return wrong(&format!("{} holds no file to compare", display_path(&folder)), fix);
        }
        let is_unchanged = |(name, data): &(String, Data)| {
            let twin = case.given.files.iter().find(|(given, _)| given == name);
            twin.is_some_and(|(_, given)| given.digest().ok() == data.digest().ok())
        };
        let is_alone = case.expected.output.is_none()
            && case.expected.stderr.is_none()
            && case.expected.exit_code.is_none();
        if is_alone && case.expected.files.iter().all(is_unchanged) {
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

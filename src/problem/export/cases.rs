//! Writes a problem's cases as files, and gives the keys that say the rest.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::copy::copy_data;
use crate::problem::{Case, Data, Expected, Given, Problem};
use crate::support::error::{AtPath, Result};

/// A longer standard error gets a file.
const LONGEST_INLINE: usize = 1000;

/// By a case's name: its keys under `[cases]`.
pub type CaseKeys = HashMap<String, Table>;

/// `folder` is the problem's.
pub fn write(problem: &Problem, folder: &Path, case_folder: &Path) -> Result<CaseKeys> {
    fs::create_dir_all(case_folder).at(case_folder)?;
    let (mut all, mut folders) = (CaseKeys::new(), Folders { top: folder, written: Vec::new() });
    for Case { name, given, expected, hint, group: _, public: _, test } in &problem.cases {
        let Given { input, args, command, files, input_file: _ } = given;
        let Expected { exit_code, output, stderr, files: wanted, .. } = expected;
        let keys = all.entry(name.clone()).or_default();
        let mut set =
            |key: &str, value: Option<Value>| keys.extend(value.map(|it| (key.into(), it)));
        set("hint", hint.clone().map(Value::from));
        if test.is_some() {
            continue;
        }
        let in_file = |data: &Data, path: String| {
            copy_data(data, &folder.join(&path))?;
            Ok(Table::from_iter([("file".to_owned(), path.into())]).into())
        };
        // The program may be given the input's path, and go by its extension.
        let takes_path = args.iter().any(|arg| arg.contains("{input}")) || command.is_some();
        let extension = input.as_ref().and_then(|it| it.file()?.extension()?.to_str());
        match (input, extension.filter(|it| takes_path && *it != "in")) {
            (Some(input), Some(extension)) => {
                set("input", Some(in_file(input, format!("data/{name}.{extension}"))?));
            }
            (Some(input), None) => copy_data(input, &case_folder.join(format!("{name}.in")))?,
            (None, _) => set("input", test.is_none().then(|| "".into())),
        }
        if let Some(output) =
            output.as_ref().or(problem.check.is_interactive().then_some(&Data::NOTHING))
        {
            copy_data(output, &case_folder.join(format!("{name}.out")))?;
        }
        if let Some(stderr) = stderr {
            let text = String::from_utf8(stderr.read(true)?).ok();
            let text = text.filter(|it| it.len() <= LONGEST_INLINE).map(Value::from);
            set(
                "stderr",
                Some(text.map_or_else(|| in_file(stderr, format!("data/{name}.err")), Ok)?),
            );
        }
        set("args", (!args.is_empty()).then(|| args.clone().into()));
        set("command", command.clone().map(Value::from));
        set("exit_code", exit_code.clone().map(Value::from));
        set("files", folders.write(files, format!("data/{name}.files"))?);
        set("output_files", folders.write(wanted, format!("data/{name}.output_files"))?);
    }
    Ok(all)
}

struct Folders<'a> {
    top: &'a Path,
    written: Vec<(&'a [(String, Data)], String)>,
}

impl<'a> Folders<'a> {
    /// Gives the folder that holds them: `path`, unless another case has the same files.
    fn write(&mut self, files: &'a [(String, Data)], path: String) -> Result<Option<Value>> {
        if files.is_empty() {
            return Ok(None);
        } else if let Some((_, shared)) = self.written.iter().find(|(other, _)| *other == files) {
            return Ok(Some(shared.clone().into()));
        }
        for (name, data) in files {
            let to = self.top.join(&path).join(name);
            if name.ends_with('/') {
                fs::create_dir_all(&to).at(&to)?
            } else {
                copy_data(data, &to)?
            }
        }
        self.written.push((files, path.clone()));
        Ok(Some(path.into()))
    }
}

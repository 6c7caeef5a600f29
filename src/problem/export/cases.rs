//! Writes a problem's cases as files, and gives the keys that say the rest.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::copy::copy_data;
use crate::problem::{Case, Data, Expected, Given, Problem, ReadAs};
use crate::support::error::{AtPath, Result};

/// A longer standard error gets a file.
const LONGEST_INLINE: usize = 1000;

/// By a case's name: its keys under `[cases]`.
pub type CaseKeys = HashMap<String, Table>;

/// `folder` is the problem's.
pub fn write(problem: &Problem, folder: &Path, case_folder: &Path) -> Result<CaseKeys> {
    fs::create_dir_all(case_folder).at(case_folder)?;
    let mut writer = CaseWriter {
        folder,
        case_folder,
        is_interactive: problem.check.is_interactive(),
        data_folders: Vec::new(),
    };
    let mut all = CaseKeys::new();
    for case in &problem.cases {
        let keys = all.entry(case.name.clone()).or_default();
        if let Some(hint) = &case.hint {
            set(keys, "hint", hint.as_str());
        }
        // A suite's tests are given nothing, and expect nothing.
        if case.test.is_none() {
            writer.write(case, keys)?;
        }
    }
    Ok(all)
}

fn set(keys: &mut Table, key: &str, value: impl Into<Value>) {
    keys.insert(key.to_owned(), value.into());
}

struct CaseWriter<'a> {
    /// The problem's.
    folder: &'a Path,
    case_folder: &'a Path,
    is_interactive: bool,
    data_folders: Vec<DataFolder<'a>>,
}

/// A written folder of files that a case gives or expects.
struct DataFolder<'a> {
    /// Below the problem's folder.
    path: String,
    files: &'a [(String, Data)],
}

impl<'a> CaseWriter<'a> {
    fn write(&mut self, case: &'a Case, keys: &mut Table) -> Result<()> {
        let Case { name, given, expected, .. } = case;
        let Given { args, command, files, input: _, input_file: _, withheld_files: _ } = given;
        let Expected { exit_code, output, stderr, files: output_files, .. } = expected;
        self.write_input(case, keys)?;
        if output.is_some() || self.is_interactive {
            copy_data(case.answer(), &self.case_folder.join(format!("{name}.out")))?;
        }
        if let Some(stderr) = stderr {
            match String::from_utf8(stderr.read(ReadAs::Bytes)?) {
                Ok(text) if text.len() <= LONGEST_INLINE => set(keys, "stderr", text),
                _ => set(keys, "stderr", self.write_file(stderr, format!("data/{name}.err"))?),
            }
        }
        if !args.is_empty() {
            set(keys, "args", args.clone());
        }
        if let Some(command) = command {
            set(keys, "command", command.clone());
        }
        if let Some(exit_code) = exit_code {
            set(keys, "exit_code", exit_code.clone());
        }
        for (key, files) in [("files", files), ("output_files", output_files)] {
            if !files.is_empty() {
                set(keys, key, self.write_folder(files, format!("data/{name}.{key}"))?);
            }
        }
        Ok(())
    }

    fn write_input(&self, case: &Case, keys: &mut Table) -> Result<()> {
        let Case { name, given, .. } = case;
        let Some(input) = &given.input else {
            set(keys, "input", "");
            return Ok(());
        };
        // A program that is given the input's path may go by its extension, which must then stay.
        let takes_path =
            given.args.iter().any(|arg| arg.contains("{input}")) || given.command.is_some();
        match input.file().and_then(|path| path.extension()?.to_str()) {
            Some(extension) if takes_path && extension != "in" => {
                set(keys, "input", self.write_file(input, format!("data/{name}.{extension}"))?);
                Ok(())
            }
            _ => copy_data(input, &self.case_folder.join(format!("{name}.in"))),
        }
    }

    /// Gives the `{ file = PATH }` that names the new file.
    fn write_file(&self, data: &Data, path: String) -> Result<Table> {
        copy_data(data, &self.folder.join(&path))?;
        Ok(Table::from_iter([("file".to_owned(), path.into())]))
    }

    /// Gives the folder that holds `files`: `path`, unless another case has the same files.
    fn write_folder(&mut self, files: &'a [(String, Data)], path: String) -> Result<String> {
        if let Some(shared) = self.data_folders.iter().find(|other| other.files == files) {
            return Ok(shared.path.clone());
        }
        for (name, data) in files {
            let to = self.folder.join(&path).join(name);
            if name.ends_with('/') {
                fs::create_dir_all(&to).at(&to)?;
            } else {
                copy_data(data, &to)?;
            }
        }
        self.data_folders.push(DataFolder { path: path.clone(), files });
        Ok(path)
    }
}

//! Writes the table of a case that is added to a problem, and that is to run as another one does.

use std::path::PathBuf;

use toml::{Table, Value};

use super::CaseTables;
use crate::problem::load::manifest;
use crate::problem::{Case, ReadAs, names_for};
use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::files::user::UserFiles;
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::visible;

/// The keys that say how a case is run and judged, whatever its input.
const SHARED_KEYS: [&str; 7] =
    ["time_limit", "memory_limit", "check", "validator_args", "command", "files", "exit_code"];

/// All that problem.toml must say of some new cases.
pub struct NewTables {
    manifest: PathBuf,
    /// `None` if no case needs a table.
    new_text: Option<String>,
}

impl CaseTables {
    /// Whether the case is anything more than an input and an answer.
    pub fn has_settings(&self, case: &Case) -> Result<bool> {
        let tables = self.as_written()?.1;
        Ok(!case.given.args.is_empty()
            || case.expected.stderr.is_some()
            || !case.expected.files.is_empty()
            || SHARED_KEYS.iter().any(|key| nearest(&tables, &case.name, key).is_some()))
    }

    /// The tables for new cases, each given by its name and by the case that it is to run as.
    pub fn for_new_cases(&self, cases: &[(String, &Case)]) -> Result<NewTables> {
        let (text, tables) = self.as_written()?;
        let mut added = Table::new();
        for (name, case) in cases {
            let table = self.new_table(&tables, name, case)?;
            if !table.is_empty() {
                added.insert(name.clone(), table.into());
            }
        }
        let new_text = if added.is_empty() { None } else { Some(self.with_tables(text, added)?) };
        Ok(NewTables { manifest: self.manifest(), new_text })
    }

    /// Where the files go that a new case expects.
    pub fn expected_files_of(&self, name: &str) -> PathBuf {
        self.folder.join(files_folder(name))
    }

    /// The table that makes a case called `name` run as `case` does, and expect the same.
    fn new_table(&self, tables: &Table, name: &str, case: &Case) -> Result<Table> {
        let mut wanted: Vec<_> =
            SHARED_KEYS.iter().map(|&key| (key, nearest(tables, &case.name, key))).collect();
        if !case.given.args.is_empty() || nearest(tables, name, "args").is_some() {
            wanted.push(("args", Some(case.given.args.clone().into())));
        }
        let stderr =
            case.expected.stderr.as_ref().map(|data| data.read(ReadAs::Bytes)).transpose()?;
        wanted
            .push(("stderr", stderr.map(|bytes| String::from_utf8_lossy(&bytes).as_ref().into())));
        let expects_files = !case.expected.files.is_empty();
        wanted.push(("output_files", expects_files.then(|| files_folder(name).into())));

        let mut table = Table::new();
        for (key, value) in wanted {
            match value {
                _ if value == nearest(tables, name, key) => {}
                Some(value) => drop(table.insert(key.to_owned(), value)),
                None => {
                    let name = visible(name.as_bytes());
                    let cause =
                        format!("would give the new case {name} a `{key}` that it must not have");
                    return Err(Error::file(self.manifest(), cause).fix("name another --group"));
                }
            }
        }
        Ok(table)
    }

    fn manifest(&self) -> PathBuf {
        self.folder.join(manifest::FILE_NAME)
    }

    /// The text of problem.toml, and its `[cases]`.
    fn as_written(&self) -> Result<(String, Table)> {
        if !self.manifest().exists() {
            return Ok((String::new(), Table::new()));
        }
        let file = TomlFile::read(&self.manifest())?;
        let tables = match file.parse::<Table>()?.remove("cases") {
            Some(Value::Table(tables)) => tables,
            _ => Table::new(),
        };
        Ok((file.text().to_owned(), tables))
    }

    fn with_tables(&self, text: String, named: Table) -> Result<String> {
        let addition = Table::from_iter([("cases".to_owned(), named.into())]);
        let new_text = format!("{}\n\n{addition}", text.trim_end());
        match new_text.parse::<Table>() {
            Ok(_) => Ok(new_text),
            Err(_) => Err(Error::file(
                self.manifest(),
                "has its `cases` in one line, to which none can be added",
            )
            .fix("write them as tables: [cases.\"NAME\"]")),
        }
    }
}

impl NewTables {
    pub fn append(&self, files: &UserFiles) -> Result<()> {
        let Some(text) = &self.new_text else { return Ok(()) };
        files.write(&self.manifest, |out| out.write_all(text.as_bytes()))
    }
}

fn files_folder(case: &str) -> String {
    format!("expected/{case}")
}

/// The value that a case gets for `key`, with the case's name in place of `{case}`.
fn nearest(tables: &Table, case: &str, key: &str) -> Option<Value> {
    let value = names_for(case).into_iter().find_map(|name| tables.get(name)?.get(key))?;
    Some(with_name(value, case))
}

fn with_name(value: &Value, case: &str) -> Value {
    match value {
        Value::String(text) => Template::new(text).fill_with(&[("case", case)]).into(),
        Value::Array(items) => {
            Value::Array(items.iter().map(|item| with_name(item, case)).collect())
        }
        other => other.clone(),
    }
}

//! Which adjustments and marks a run uses. A forgotten flag undoes nothing, and one assignment's
//! adjustments never change another's grades unasked.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{ADJUSTMENTS, GRADES, GradesFolder, STATE};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{display_path, first_few};

/// For each problem, the file last named for it.
const NAMED: &str = "adjustments.json";
const NAMED_MARKS: &str = "marks.json";
const LAST_USE: &str = "own-adjustments.json";

/// Named in place of a file, to stop using one.
pub const NO_FILE: &str = "/dev/null";

pub struct AdjustmentsFile {
    pub path: Option<PathBuf>,
    /// Says that the folder's own file is passed over.
    pub warning: Option<String>,
}

/// The folder's own adjustments, as they were last used.
#[derive(Serialize, Deserialize)]
struct LastUse {
    problems: BTreeSet<String>,
    text: String,
}

impl LastUse {
    /// Whether `text` is the same file, or still has one of its students' or teams' entries.
    fn lives_on_in(&self, text: &str) -> bool {
        let table = |text: &str| text.parse::<toml::Table>().unwrap_or_default();
        let (old, new) = (table(&self.text), table(text));
        let keeps = |old: &toml::Value, new: &toml::Value| {
            let keys = old.as_table().into_iter().flatten();
            // What is filed under a problem changes no other, and a team may last a term.
            keys.filter(|(key, _)| !["problems", "members"].contains(&key.as_str()))
                .any(|(key, value)| new.get(key) == Some(value))
        };
        let keeps_any = |kind: &str| {
            let mut entries = old.get(kind).and_then(toml::Value::as_table).into_iter().flatten();
            let now = |id| new.get(kind)?.get(id);
            entries.any(|(id, old)| now(id).is_some_and(|new| keeps(old, new)))
        };
        self.text == text || keeps_any("students") || keeps_any("teams")
    }
}

impl GradesFolder {
    /// The file that is `named`, or else the one last named for any of these problems, or else the
    /// folder's own, unless that was written for other problems.
    pub fn adjustments_file(
        &self,
        named: Option<&Path>,
        problems: &[String],
    ) -> Result<AdjustmentsFile> {
        let path = self.last_named(NAMED, "adjustments", named, problems)?;
        let own = self.root.join(ADJUSTMENTS);
        if !own.exists() {
            return Ok(AdjustmentsFile { path, warning: None });
        }
        let text = TomlFile::read(&own)?.text().to_owned();
        // A file that was never used is taken to be for the grades that lie beside it.
        let last = self
            .recall(LAST_USE)
            .unwrap_or_else(|| LastUse { problems: self.graded_problems(), text: text.clone() });
        let is_stale = !last.problems.is_empty()
            && !problems.iter().any(|id| last.problems.contains(id))
            && last.lives_on_in(&text);
        match path {
            Some(path) if path.canonicalize().ok() == own.canonicalize().ok() => {}
            None if !is_stale => {}
            Some(last) if named.is_none() && !is_stale => {
                let cause =
                    format!("this and {} could both hold the adjustments", display_path(&last));
                return Err(Error::file(own, cause).fix("name one with --adjustments"));
            }
            path => {
                self.remember(LAST_USE, &last)?;
                let (own, earlier) = (display_path(&own), first_few(last.problems));
                let warning = match &path {
                    None => Some(format!(
                        "{own} is taken to be for {earlier}, and is not applied: name it with \
                         --adjustments to apply it here too, or write this assignment's in its place"
                    )),
                    Some(named) if !is_stale && named != Path::new(NO_FILE) => Some(format!(
                        "{own} is not applied, since --adjustments names another file: move its \
                         entries into that one"
                    )),
                    Some(_) => None,
                };
                return Ok(AdjustmentsFile { path, warning });
            }
        }
        let earlier = Some(&last)
            .filter(|last| last.lives_on_in(&text))
            .into_iter()
            .flat_map(|last| &last.problems);
        let problems = earlier.chain(problems).cloned().collect();
        self.remember(LAST_USE, &LastUse { problems, text })?;
        Ok(AdjustmentsFile { path: Some(own), warning: None })
    }

    /// The file that is `named`, or else the one last named for any of these problems.
    pub fn marks_file(&self, named: Option<&Path>, problems: &[String]) -> Result<Option<PathBuf>> {
        if let Some(named) = named
            && named.canonicalize().is_ok_and(|named| named == self.root.join(GRADES))
        {
            return Err(Error::file(named, "this file is written anew by each run")
                .fix("keep the marks in a copy of it, and name that"));
        }
        self.last_named(NAMED_MARKS, "marks", named, problems)
    }

    /// `list` holds what the `flag` last named for each problem.
    fn last_named(
        &self,
        list: &str,
        flag: &str,
        named: Option<&Path>,
        problems: &[String],
    ) -> Result<Option<PathBuf>> {
        let mut remembered: HashMap<String, PathBuf> = self.recall(list).unwrap_or_default();
        let path = match named {
            Some(named) => {
                let path =
                    fs::metadata(named).and_then(|_| std::path::absolute(named)).at(named)?;
                remembered.extend(problems.iter().map(|id| (id.clone(), path.clone())));
                self.remember(list, &remembered)?;
                Some(path)
            }
            None => problems.iter().find_map(|id| remembered.remove(id)),
        };
        if let Some(last) = path.as_ref().filter(|path| !path.exists()) {
            return Err(Error::file(last, format!("the {flag} last used are gone"))
                .fix(format!("name the file with --{flag}, or {NO_FILE} for none")));
        }
        Ok(path)
    }

    fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.root.join(STATE).join(name)).ok()?).ok()
    }

    fn remember(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.root.join(STATE).join(name);
        files::write_atomically_with(&path, |out| Ok(serde_json::to_writer(out, value)?))
    }
}

//! Which adjustments and marks a run uses. A forgotten flag undoes nothing, and one assignment's
//! adjustments never change another's grades unasked.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{GradesFolder, load_state};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::{Role, UserFiles};
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{display_path, first_few};

/// Named in place of a file, to stop using one.
pub const NO_FILE: &str = "/dev/null";

/// The adjustments that lie in the grades folder, and need no flag.
const OWN_ADJUSTMENTS: &str = "adjustments.toml";
/// In the folder's state: the [`LastUse`].
const LAST_USE: &str = "own-adjustments.json";

/// A flag whose file is used again by later runs on the same problems.
struct RememberedFlag {
    name: &'static str,
    /// In the folder's state: for each problem, the file that was last named for it.
    list: &'static str,
}

const ADJUSTMENTS_FLAG: RememberedFlag =
    RememberedFlag { name: "adjustments", list: "adjustments.json" };
const MARKS_FLAG: RememberedFlag = RememberedFlag { name: "marks", list: "marks.json" };

/// Guards the adjustments and the marks of the grades folder at `root`, if that is one.
pub fn declare_teachers_files(root: &Path, files: &UserFiles) -> Result<()> {
    files.reads(Role::Adjustments, [root.join(OWN_ADJUSTMENTS)])?;
    for (role, flag) in [(Role::Adjustments, ADJUSTMENTS_FLAG), (Role::Marks, MARKS_FLAG)] {
        let by_problem: HashMap<String, PathBuf> = load_state(root, flag.list).unwrap_or_default();
        files.reads(role, by_problem.values())?;
    }
    Ok(())
}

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
    /// Whether the file, which now has this text, was written for none of `problems`.
    fn is_for_other_problems(&self, text: &str, problems: &[String]) -> bool {
        !self.problems.is_empty()
            && !problems.iter().any(|id| self.problems.contains(id))
            && self.is_continued_by(text)
    }

    /// The record after the file, which now has this text, is used for `problems`.
    fn followed_by(self, text: String, problems: &[String]) -> Self {
        let mut used_for: BTreeSet<_> = problems.iter().cloned().collect();
        if self.is_continued_by(&text) {
            used_for.extend(self.problems);
        }
        Self { problems: used_for, text }
    }

    /// Whether `text` is the same file, or still has its free cases, or something of one of its
    /// students or teams.
    fn is_continued_by(&self, text: &str) -> bool {
        if self.text == text {
            return true;
        }
        let old: Table = self.text.parse().unwrap_or_default();
        let new: Table = text.parse().unwrap_or_default();
        for list in ["free_cases", "mistakes"] {
            if let Some(Value::Array(old_items)) = old.get(list)
                && let Some(Value::Array(items)) = new.get(list)
                && items.iter().any(|item| old_items.contains(item))
            {
                return true;
            }
        }
        for section in ["students", "teams"] {
            let Some(old_entries) = old.get(section).and_then(Value::as_table) else { continue };
            let Some(new_entries) = new.get(section) else { continue };
            for (id, old_entry) in old_entries {
                if new_entries.get(id).is_some_and(|entry| share_a_setting(old_entry, entry)) {
                    return true;
                }
            }
        }
        false
    }
}

fn share_a_setting(old_entry: &Value, new_entry: &Value) -> bool {
    let Some(settings) = old_entry.as_table() else { return false };
    // What is filed under a problem changes no other, and a team may last a term.
    settings
        .iter()
        .filter(|(key, _)| !matches!(key.as_str(), "problems" | "members"))
        .any(|(key, value)| new_entry.get(key) == Some(value))
}

/// The folder's own adjustments file, as this run finds it.
struct OwnFile {
    path: PathBuf,
    is_for_other_problems: bool,
}

/// What becomes of the [`OwnFile`].
enum Decision {
    Apply,
    PassOver { warning: Option<String> },
}

impl OwnFile {
    /// For a run that has no other file. `last_use` tells which problems this one is for.
    fn decide_alone(&self, last_use: &LastUse) -> Decision {
        if !self.is_for_other_problems {
            return Decision::Apply;
        }
        let warning = format!(
            "{} is taken to be for {}, and is not applied: name it with --adjustments to apply it \
             here too, or write this assignment's in its place",
            display_path(&self.path),
            first_few(last_use.problems.clone())
        );
        Decision::PassOver { warning: Some(warning) }
    }

    /// For a run whose `--adjustments` names a file.
    fn decide_beside_named(&self, named: &Path) -> Decision {
        if self.is_same_file(named) {
            return Decision::Apply;
        }
        if self.is_for_other_problems || named == Path::new(NO_FILE) {
            return Decision::PassOver { warning: None };
        }
        let warning = format!(
            "{} is not applied, since --adjustments names another file: move its entries into \
             that one",
            display_path(&self.path)
        );
        Decision::PassOver { warning: Some(warning) }
    }

    /// For a run without the flag, whose problems had a file named by an earlier run.
    fn decide_beside_remembered(&self, remembered: &Path) -> Result<Decision> {
        if self.is_same_file(remembered) {
            return Ok(Decision::Apply);
        }
        if self.is_for_other_problems {
            return Ok(Decision::PassOver { warning: None });
        }
        let other = display_path(remembered);
        let cause = format!("this and {other} could both hold the adjustments");
        Err(Error::file(&self.path, cause).fix("name one with --adjustments"))
    }

    fn is_same_file(&self, other: &Path) -> bool {
        other.canonicalize().ok() == self.path.canonicalize().ok()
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
        let path = self.named_now_or_before(&ADJUSTMENTS_FLAG, named, problems)?;
        let own = self.root.join(OWN_ADJUSTMENTS);
        if !own.exists() {
            return Ok(AdjustmentsFile { path, warning: None });
        }
        let text = TomlFile::read(&own)?.text().to_owned();
        // A file that was never used is taken to be for the grades that lie beside it.
        let last_use = self
            .load_state(LAST_USE)
            .unwrap_or_else(|| LastUse { problems: self.graded_problems(), text: text.clone() });
        let is_for_other_problems = last_use.is_for_other_problems(&text, problems);
        let own = OwnFile { path: own, is_for_other_problems };

        let decision = match &path {
            None => own.decide_alone(&last_use),
            Some(path) if named.is_some() => own.decide_beside_named(path),
            Some(remembered) => own.decide_beside_remembered(remembered)?,
        };
        match decision {
            Decision::Apply => {
                self.save_state(LAST_USE, &last_use.followed_by(text, problems))?;
                Ok(AdjustmentsFile { path: Some(own.path), warning: None })
            }
            Decision::PassOver { warning } => {
                self.save_state(LAST_USE, &last_use)?;
                Ok(AdjustmentsFile { path, warning })
            }
        }
    }

    /// The file that is `named`, or else the one last named for any of these problems.
    pub fn marks_file(&self, named: Option<&Path>, problems: &[String]) -> Result<Option<PathBuf>> {
        self.named_now_or_before(&MARKS_FLAG, named, problems)
    }

    /// Remembers a file that is `named` for later runs.
    fn named_now_or_before(
        &self,
        flag: &RememberedFlag,
        named: Option<&Path>,
        problems: &[String],
    ) -> Result<Option<PathBuf>> {
        let mut by_problem: HashMap<String, PathBuf> =
            self.load_state(flag.list).unwrap_or_default();
        if let Some(named) = named {
            // A misspelled path must not be remembered.
            fs::metadata(named).at(named)?;
            let path = std::path::absolute(named).at(named)?;
            for id in problems {
                by_problem.insert(id.clone(), path.clone());
            }
            self.save_state(flag.list, &by_problem)?;
            return Ok(Some(path));
        }
        let Some(path) = problems.iter().find_map(|id| by_problem.get(id)) else { return Ok(None) };
        if !path.exists() {
            let flag = flag.name;
            return Err(Error::file(path, format!("the {flag} last used are gone"))
                .fix(format!("name the file with --{flag}, or {NO_FILE} for none")));
        }
        Ok(Some(path.clone()))
    }
}

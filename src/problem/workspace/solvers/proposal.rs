//! A `[[solvers]]` table that is about to be suggested. It is loaded first, as the user's would be.

use std::collections::BTreeSet;
use std::path::Path;

use toml::Value;

use super::listing::{WantedSolvers, list};
use super::loader::Loader;
use super::table::{SolverTable, Unanswered};
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::settings::Settings;
use crate::program::cache::Cache;
use crate::program::language::Languages;
use crate::support::error::{Error, Result};
use crate::support::files::{read_start, stem_of};
use crate::support::text::{decode, visible};

/// So much of a source is searched for its entry point.
const SEARCHED_BYTES: u64 = 1 << 20;

/// The keys of a table that would fit a source, but for the source's extension.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SolverLayout {
    pub files: String,
    pub problem: Option<String>,
    pub case: Option<String>,
    pub build: Option<String>,
    pub run: Option<String>,
}

pub struct Proposal {
    pub layout: SolverLayout,
    pub extensions: BTreeSet<String>,
    pub unanswered: Unanswered,
    pub exclude: Vec<String>,
}

impl Proposal {
    /// Excludes the files that match, but could not be judged. Gives how many solvers remain, or
    /// else why none does.
    pub fn try_out(&mut self, root: &Path, settings: &Settings, cache: &Cache) -> Result<usize> {
        let table: SolverTable = toml::from_str(&self.keys()).map_err(Error::input)?;
        let with_table =
            Settings { solvers: vec![table], ..Settings::load(settings.file.as_deref())? };
        let overrides = Overrides::default();
        let loader = Loader::new(root, with_table, &overrides, cache, Cases::Required);
        let set = list(loader, WantedSolvers::Matching(&[]))?.set;

        for listed in &set.programs {
            if listed.fault().is_some()
                || !is_program(&root.join(&listed.path), &settings.languages)
            {
                self.exclude.push(globset::escape(&listed.path.to_string_lossy()));
            }
        }
        let remaining = set.programs.len() - self.exclude.len();
        if remaining > 0 {
            return Ok(remaining);
        }
        let fault = set.programs.iter().find_map(|listed| listed.fault()).cloned();
        Err(fault.unwrap_or_else(|| Error::input("every source is to be ignored")))
    }

    pub fn text(&self) -> String {
        format!("[[solvers]]\n{}", self.keys())
    }

    fn keys(&self) -> String {
        let layout = &self.layout;
        let extensions: Vec<_> = self.extensions.iter().map(String::as_str).collect();
        let files = match extensions[..] {
            [only] => format!("{}.{only}", layout.files),
            _ => format!("{}.{{{}}}", layout.files, extensions.join(",")),
        };
        let quoted = |text: &String| Value::from(visible(text.as_bytes()));
        let mut lines = vec![format!("files = {}", quoted(&files))];
        if !self.exclude.is_empty() {
            lines.push(format!(
                "exclude = {}",
                Value::Array(self.exclude.iter().map(quoted).collect())
            ));
        }
        for (key, value) in [
            ("problem", &layout.problem),
            ("case", &layout.case),
            ("build", &layout.build),
            ("run", &layout.run),
        ] {
            if let Some(value) = value {
                lines.push(format!("{key} = {}", quoted(value)));
            }
        }
        match self.unanswered {
            Unanswered::Error => {}
            Unanswered::Skip => lines.push("unanswered = \"skip\"".to_owned()),
            Unanswered::Run => lines.push("unanswered = \"run\"".to_owned()),
        }
        lines.join("\n")
    }
}

/// Whether the file is a source that can be started, unlike a library or a package's marker.
pub fn is_program(path: &Path, languages: &Languages) -> bool {
    let Some(language) = languages.of_file(path) else { return false };
    if !path.is_file() || stem_of(path) == "__init__" {
        return false;
    }
    let text = decode(&read_start(path, SEARCHED_BYTES).unwrap_or_default());
    match &language.syntax.main {
        Some(entry_point) if !language.interpreted => entry_point.is_match(&text),
        _ => !text.trim().is_empty(),
    }
}

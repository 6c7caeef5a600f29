//! What a problem's settings say about the files in its case folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use globset::{Glob, GlobMatcher};
use serde::Deserialize;

use super::spelling::{CaseFileRole, Certainty, Spelling};
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::text::visible;

/// Names inputs by their path below the case folder, or by their file's name.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct InputGlob(GlobMatcher);

impl FromStr for InputGlob {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Glob::new(text.trim_start_matches("./")).map(|glob| Self(glob.compile_matcher()))
    }
}

impl TryFrom<String> for InputGlob {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[derive(Default)]
pub struct Search<'a> {
    /// A folder that is not searched.
    pub skipped: Option<PathBuf>,
    /// Only these files are inputs.
    pub inputs: Option<&'a InputGlob>,
    /// The cases that may have an answer file without an input file.
    pub listed: Vec<&'a str>,
    /// The files and folders that the settings of a case name, by the case's name.
    pub named: Option<PathsOfCase<'a>>,
}

type PathsOfCase<'a> = &'a dyn Fn(&str) -> Vec<PathBuf>;

/// A file that may be part of a case.
pub(super) struct Candidate {
    pub path: PathBuf,
    pub spelling: Spelling,
}

impl Search<'_> {
    pub(super) fn is_chosen(&self, folder: &Path, path: &Path) -> bool {
        self.inputs.is_none_or(|InputGlob(glob)| {
            glob.is_match(path.strip_prefix(folder).unwrap_or(path)) || glob.is_match(name_of(path))
        })
    }

    /// Makes inputs of the files that the glob names. `others` are those in no usual spelling.
    pub(super) fn add_inputs(
        &self,
        folder: &Path,
        files: &mut Vec<Candidate>,
        others: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let Some(InputGlob(glob)) = self.inputs else { return Ok(()) };
        let below = |path: &Path| {
            path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes().to_vec()
        };
        let chosen = std::mem::take(others)
            .into_iter()
            .filter(|path| self.is_chosen(folder, path) && *path != folder.join("problem.toml"));
        files.extend(
            chosen.map(|path| Candidate { spelling: Spelling::input(&below(&path)), path }),
        );
        let mut inputs = HashSet::new();
        for file in files.iter_mut().filter(|file| file.spelling.role == CaseFileRole::Input) {
            let is_chosen = self.is_chosen(folder, &file.path);
            file.spelling.certainty =
                if is_chosen { Certainty::Sure } else { Certainty::OnlyIfPaired };
            if is_chosen {
                inputs.insert(below(&file.path));
            }
        }
        // `a.cnf.out` answers `a.cnf`.
        for file in files.iter_mut().filter(|file| file.spelling.role == CaseFileRole::Answer) {
            if inputs.contains(&*file.spelling.name) {
                file.spelling.name = Spelling::input(&file.spelling.name).name;
            }
        }
        if inputs.is_empty() {
            let cause = format!("no input matches {}", visible(glob.glob().glob().as_bytes()));
            return Err(Error::file(folder, cause).fix(
                "correct --inputs, or `inputs` in problem.toml; it is a glob, as in '*.cnf'",
            ));
        }
        Ok(())
    }

    /// Drops the files that settings name, which are no cases of their own.
    /// An input that has an answer stays: a second case shares it.
    pub(super) fn drop_named(&self, files: &mut Vec<Candidate>, others: &mut Vec<PathBuf>) {
        let Some(named) = self.named else { return };
        let inputs = files.iter().filter(|file| file.spelling.role == CaseFileRole::Input);
        let names = inputs.map(|file| file.spelling.case_name());
        // The empty name stands for all cases, and so for what is named even if there is none.
        let listed = self.listed.iter().chain([&""]);
        let names = names.chain(listed.map(|&name| name.to_owned()));
        let named: HashSet<_> = names.flat_map(|name| named(&name)).collect();
        if named.is_empty() {
            return;
        }
        let is_named = |path: &Path| path.ancestors().any(|path| named.contains(path));
        others.retain(|path| !is_named(path));
        files.retain_mut(|file| {
            let is_shared = file.spelling.role == CaseFileRole::Input && named.contains(&file.path);
            if is_shared {
                file.spelling.certainty = Certainty::OnlyIfPaired;
            }
            is_shared || !is_named(&file.path)
        });
    }
}

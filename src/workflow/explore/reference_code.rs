//! The reference's source, as far as it gives constants to try and places for slips.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::settings::require_reference;
use super::vary::Constants;
use crate::problem::Problem;
use crate::program::language::Languages;
use crate::program::notebook::read_code;
use crate::program::submission::{Program, Source};
use crate::support::error::{AtPath, Result};
use crate::support::groups::distinct;
use crate::support::text::decode;

/// Of a larger file, no code is read.
const LARGEST_SOURCE: usize = 1 << 20;
/// A Rust file's own tests follow this.
const START_OF_TESTS: &str = "#[cfg(test)]";

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\b\d{1,10}(?:\.\d+)?\b").expect("a fixed pattern"));
/// A character, or a string that may be a set of them, such as the vowels.
static SHORT_LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["']([ !#-&(-\[\]-~]|[[:alnum:]]{2,12})["']"#).expect("a fixed pattern")
});

pub struct ReferenceCode {
    /// `None` for a reference that is not built from sources.
    pub source: Option<Source>,
    pub files: Vec<CodeFile>,
}

pub struct CodeFile {
    pub name: PathBuf,
    pub text: String,
    /// The start of the text, with spaces in place of its comments and strings.
    pub code: String,
}

impl ReferenceCode {
    pub fn read(problem: &Problem, languages: &Languages) -> Result<Self> {
        let Program::Source(source) = require_reference(problem, languages)?.program else {
            return Ok(Self { source: None, files: Vec::new() });
        };
        let mut files = Vec::new();
        for file in source.files.iter().filter(|file| !file.is_supplied) {
            let language = match languages.of_file(&file.name) {
                _ if source.language.is_code(&file.name) => &source.language,
                Some(language) => language,
                None => continue,
            };
            let bytes = read_code(&file.name, &file.path, LARGEST_SOURCE as u64).at(&file.path)?;
            let text = decode(&bytes);
            if bytes.len() < LARGEST_SOURCE
                && let Some(mut code) = language.code_only(&text)
            {
                code.truncate(code.find(START_OF_TESTS).unwrap_or(code.len()));
                files.push(CodeFile { name: file.name.clone(), text, code });
            }
        }
        Ok(Self { source: Some(source), files })
    }

    pub fn constants(&self) -> Constants {
        let mut numbers = Vec::new();
        let mut characters = Vec::new();
        for file in &self.files {
            numbers.extend(NUMBER.find_iter(&file.code).map(|number| number.as_str()));
            for literal in SHORT_LITERAL.captures_iter(&file.text) {
                characters.extend(literal[1].chars());
            }
        }
        Constants {
            numbers: distinct(numbers).into_iter().flat_map(str::parse).collect(),
            characters: distinct(characters),
        }
    }
}

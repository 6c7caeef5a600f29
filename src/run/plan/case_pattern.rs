//! The argument of `--case`.

use globset::{Glob, GlobMatcher};

/// Names cases: in full, by a folder of theirs, or as a glob.
pub struct CasePattern<'a> {
    text: &'a str,
    /// `None` if the text is not a valid glob.
    glob: Option<GlobMatcher>,
}

impl<'a> CasePattern<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, glob: Glob::new(text).map(|glob| glob.compile_matcher()).ok() }
    }

    pub fn fits(&self, name: &str) -> bool {
        let folder = self.text.trim_end_matches('/');
        let is_in_folder = name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        let fits_glob = self.glob.as_ref().is_some_and(|glob| glob.is_match(name));
        name == self.text || is_in_folder || fits_glob
    }
}

//! What the placeholders of a `[[solvers]]` table stand for, for one solver.

use std::collections::BTreeMap;
use std::path::Path;

use super::attributes::Attributes;
use super::table::{SolverTable, holds};
use crate::support::command::{Command, Template};
use crate::support::error::{Error, Result};
use crate::support::files::stem_of;
use crate::support::text::visible;

/// By the placeholders' names.
pub type Values = BTreeMap<&'static str, String>;

#[derive(Clone, Copy)]
pub struct Placeholders<'a> {
    pub root: &'a Path,
    /// Relative to `root`.
    pub file: &'a Path,
    pub attributes: &'a Attributes,
    pub table: &'a SolverTable,
}

impl Placeholders<'_> {
    pub fn plain(&self, text: &str) -> Result<String> {
        self.fill(text, str::to_owned)
    }

    /// For a glob, in which a name such as `a[1]` must stand for itself.
    pub fn escaped(&self, text: &str) -> Result<String> {
        self.fill(text, globset::escape)
    }

    pub fn command(&self, command: &Command) -> Result<Command> {
        let values = self.values(|name| command.holds(name))?;
        Ok(command.fill(|name| values.get(name).cloned()).recognize_shell())
    }

    fn fill(&self, text: &str, quote: impl Fn(&str) -> String) -> Result<String> {
        let values = self.values(|name| holds(text, name))?;
        let template = Template::with_shell_variables(text);
        Ok(template.fill(|name| values.get(name).map(|value| quote(value))))
    }

    /// Fails if a placeholder that `is_used` has no value for this solver.
    pub fn values(&self, is_used: impl Fn(&str) -> bool) -> Result<Values> {
        let folder = self.file.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut values = Values::from([
            ("dir", folder.map_or(".".into(), |folder| folder.to_string_lossy().into_owned())),
            ("stem", stem_of(self.file)),
            ("stem_lower", stem_of(self.file).to_lowercase()),
            ("workspace", self.root.to_string_lossy().into_owned()),
        ]);
        if is_used("problem") {
            let problem = self.attributes.problem();
            values.insert("problem", problem.ok_or_else(|| self.names_nothing("problem", ""))?);
        }
        if is_used("url") {
            let or_set = "set `url` under [[solvers]], ";
            values.insert("url", self.address()?.ok_or_else(|| self.names_nothing("url", or_set))?);
        }
        Ok(values)
    }

    /// The address in the solver's `PROBLEM` attribute, or else its table's `url`. A `url` that is
    /// made from that attribute, by `{problem}`, comes first.
    pub fn address(&self) -> Result<Option<String>> {
        let address = match (self.attributes.address(), &self.table.url) {
            (Some(_), Some(url)) if holds(url, "problem") => self.plain(url)?,
            (Some(own), _) => own.to_owned(),
            (None, Some(url)) => self.plain(url)?,
            (None, None) => return Ok(None),
        };
        // A command would take a leading dash for an option.
        if address.starts_with('-') || address.contains(char::is_control) {
            let cause = format!("`{}` is no address", visible(address.as_bytes()));
            return Err(Error::file(self.root.join(self.file), cause)
                .fix("correct its PROBLEM attribute, or `url` under [[solvers]] in ojudge.toml"));
        }
        Ok(Some(address))
    }

    fn names_nothing(&self, placeholder: &str, other_fix: &str) -> Error {
        Error::file(self.root.join(self.file), format!("names no problem for {{{placeholder}}}"))
            .for_lack_of_cases()
            .fix(format!(
                "add a comment `competitive-verifier: PROBLEM ADDRESS`, {other_fix}or `exclude` \
                 the file"
            ))
    }
}

//! The cases that a table's `fetch` command downloads. They are kept in the cache, under the address
//! and the command. Running the command is left to the workflow.

use std::path::{Path, PathBuf};

use super::placeholders::{Placeholders, Values};
use super::table::Unanswered;
use crate::support::command::Command;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;

#[derive(Clone)]
pub struct Download {
    /// The address, or else the command. It becomes the problem's id.
    pub name: String,
    pub key: Digest,
    /// Where the command runs.
    pub workspace: PathBuf,
    /// The solver's own folder for its problem, if that has a `problem.toml` or a checker.
    pub settings_folder: Option<PathBuf>,
    pub unanswered: Unanswered,
    template: Command,
    /// Of all placeholders but `{cases}`.
    values: Values,
}

impl Download {
    pub const CACHE_KIND: &str = "fetched";

    /// `user_workspace` is the solver's own, or the one that an old checkout is compared with.
    pub fn new(fill: &Placeholders, fetch: &Command, user_workspace: &Path) -> Result<Self> {
        let values = fill.values(|name| fetch.holds(name))?;
        let in_any_checkout =
            fetch.fill(|name| if name == "workspace" { None } else { values.get(name).cloned() });
        let address = fill.address()?;
        let mut hasher = Hasher::new();
        hasher.json(&(&address, &in_any_checkout));
        if address.is_none() {
            // Another repository may have the same command, for other cases.
            hasher.path(user_workspace);
        }
        Ok(Self {
            name: address.unwrap_or_else(|| in_any_checkout.to_string()),
            key: hasher.finish(),
            workspace: fill.root.to_owned(),
            settings_folder: None,
            unanswered: Unanswered::default(),
            template: fetch.clone(),
            values,
        })
    }

    /// The command that downloads the cases into `folder`.
    pub fn command(&self, folder: &Path) -> Command {
        self.template.fill(|name| match name {
            "cases" => Some(folder.to_string_lossy().into_owned()),
            _ => self.values.get(name).cloned(),
        })
    }
}

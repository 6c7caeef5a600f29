//! Gives files their authors' names again, in the messages of compilers and programs.

use std::path::Path;

/// Replacements, which are made in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Aliases(Vec<Alias>);

#[derive(Clone, Debug)]
struct Alias {
    in_message: String,
    shown: String,
}

impl Aliases {
    /// Shows each path below `folder` relative to that folder.
    pub fn relative_to(folder: &Path) -> Self {
        Self(vec![Alias { in_message: format!("{}/", folder.display()), shown: String::new() }])
    }

    pub fn add(&mut self, in_message: String, shown: String) {
        self.0.push(Alias { in_message, shown });
    }

    pub fn followed_by(mut self, other: &Self) -> Self {
        self.0.extend_from_slice(&other.0);
        self
    }

    pub fn apply(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for alias in &self.0 {
            message = message.replace(&alias.in_message, &alias.shown);
        }
        message
    }
}

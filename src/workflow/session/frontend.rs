//! What a workflow needs from its caller, which is the command line or the library.

use std::sync::Arc;

use crate::report::terminal::progress::Progress;
use crate::run::Observer;
use crate::sandbox::Sandbox;
use crate::support::error::Result;
use crate::support::files::user::UserFiles;

pub trait Frontend {
    fn warn(&self, warning: &str);

    /// A display of progress, which is cleared when it is dropped.
    fn progress(&self) -> Progress;

    /// Called before any program runs, so that the caller can arrange to cancel them.
    fn on_sandbox(&self, sandbox: &Arc<Sandbox>) -> Result<()>;

    /// What the command reads and writes.
    fn user_files(&self) -> &UserFiles;
}

impl dyn Frontend + '_ {
    pub fn warn_of_all(&self, warnings: &[String]) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    /// Shows progress while `work` lasts. Warn only afterwards, or the bar is drawn over the warning.
    pub fn with_progress<T>(&self, work: impl FnOnce(Observer) -> T) -> T {
        let progress = self.progress();
        work(&|event| progress.observe(event))
    }
}

/// A frontend that drops the warnings, for a session whose warnings a later one repeats.
pub struct WithoutWarnings<'a>(pub &'a dyn Frontend);

impl Frontend for WithoutWarnings<'_> {
    fn warn(&self, _: &str) {}

    fn progress(&self) -> Progress {
        self.0.progress()
    }

    fn on_sandbox(&self, sandbox: &Arc<Sandbox>) -> Result<()> {
        self.0.on_sandbox(sandbox)
    }

    fn user_files(&self) -> &UserFiles {
        self.0.user_files()
    }
}

//! The steps that the loaders of all formats share, before and after they fill in a draft.

use std::path::Path;

use super::draft::Draft;
use super::testlib;
use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::problem::workspace::settings::Settings;
use crate::program::cache::Cache;
use crate::support::error::Result;

/// A request to load one problem of a package.
pub struct Loading<'a> {
    pub id: &'a str,
    pub settings: &'a Settings,
    pub cases: Cases,
    pub cache: &'a Cache,
}

impl Loading<'_> {
    /// The problem that `fill` makes of an empty draft, whose files all lie in `root`.
    pub fn problem_in(
        &self,
        root: &Path,
        fill: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Problem> {
        let mut draft = Draft::new(self.id, root, self.settings)?;
        fill(&mut draft)?;
        if let Some(warning) = testlib::missing_header_warning(&draft.problem.check) {
            draft.problem.warnings.push(warning);
        }
        let rule = self.settings.inputs.unanswered.unwrap_or_default();
        draft.finish()?.set_unanswered_aside(self.cases, rule)
    }
}

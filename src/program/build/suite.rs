//! Builds a suite's tests together with a submission's files.

use std::path::PathBuf;

use super::{Artifact, Builder, NotBuilt, Role, project};
use crate::program::framework::RUNNERS;
use crate::program::submission::{Assignment, SourceFile, Suite};

impl Builder {
    pub fn build_suite(
        &self,
        suite: &Suite,
        own: &[SourceFile],
        assignment: Assignment,
    ) -> Result<Artifact, NotBuilt> {
        let (tool, _) = suite.framework.find(&self.languages, &self.toolchains)?;
        let runners = RUNNERS.iter().filter(|(language, ..)| *language == suite.framework.language);
        let runners: Vec<_> =
            runners.map(|(_, name, text)| (PathBuf::from(name), text.as_bytes())).collect();
        let folder = self.cache.holding("runners", &runners)?;
        let runners = runners.iter().map(|(name, _)| SourceFile::new(name, folder.join(name)));
        let source = suite.source(
            own.to_vec(),
            runners.collect::<Vec<_>>(),
            (&tool, assignment),
            &self.languages,
        );
        let mut artifact = self.build_source(&source, Role::Submission { named_files: false })?;
        artifact.env.push((project::ALWAYS_MAKE.0.into(), project::ALWAYS_MAKE.1.into()));
        Ok(artifact)
    }
}

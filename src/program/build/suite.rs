//! Gathers what goes into the build of a suite: its tests, its runner and a submission's files.

use std::path::PathBuf;
use std::sync::Arc;

use super::context::Context;
use super::failure::NotBuilt;
use super::source::SourceBuilder;
use crate::program::framework::{FILE_LIST, Framework, OWN_FOLDER};
use crate::program::language::Languages;
use crate::program::submission::{Assignment, Role, Source, SourceFile, Suite};

const CACHE_KIND: &str = "runners";

pub struct SuiteBuild<'a> {
    pub context: &'a Context,
    pub languages: &'a Languages,
    pub sources: &'a SourceBuilder,
    pub suite: &'a Suite,
    pub assignment: Assignment<'a>,
}

impl SuiteBuild<'_> {
    /// The suite's tests, laid over a submission's `files`, as one project.
    pub fn source(&self, files: &[SourceFile]) -> Result<Source, NotBuilt> {
        let Self { context, languages, suite, assignment, .. } = *self;
        let tool = suite.framework.find(languages, &context.toolchains)?.tool;
        let mut runner = self.runner_sources()?;
        if !suite.framework.prepare.is_empty() {
            let alone =
                self.runner_alone().source(Vec::new(), runner, &tool, assignment, languages);
            runner = self.compiled_runner(&alone)?;
        }
        let mut source = suite.source(files.to_vec(), runner, &tool, assignment, languages);
        let file_list = self.file_list(&source);
        source.edits.insert(FILE_LIST.into(), file_list.into_bytes());
        Ok(source)
    }

    fn runner_sources(&self) -> Result<Vec<SourceFile>, NotBuilt> {
        let embedded = self.suite.framework.runner_files();
        let embedded: Vec<_> =
            embedded.map(|file| (PathBuf::from(file.name), file.text.as_bytes())).collect();
        // A source's files are read from disk, so the embedded ones are written to the cache first.
        let folder = self.context.cache.holding(CACHE_KIND, &embedded)?;
        Ok(embedded.iter().map(|(name, _)| SourceFile::new(name, folder.join(name))).collect())
    }

    /// A suite that has the teacher's jars but no tests, and whose build is the framework's `prepare`.
    fn runner_alone(&self) -> Suite {
        let framework = &*self.suite.framework;
        let framework = Framework { build: framework.prepare.clone(), ..framework.clone() };
        let mut alone = Suite { framework: Arc::new(framework), ..self.suite.clone() };
        alone.tests.retain(|file| file.name.extension() == Some("jar".as_ref()));
        alone
    }

    /// The runner's files, with what its sources compile to in their place.
    fn compiled_runner(&self, source: &Source) -> Result<Vec<SourceFile>, NotBuilt> {
        let built = self.sources.build(source, Role::Submission { named_files: false });
        let built = built.map_err(|failure| failure.of_tool("the test runner"))?;
        let mut files: Vec<_> =
            built.data.iter().map(|file| SourceFile::new(&file.name, &file.path)).collect();
        files.retain(|file| {
            file.name.starts_with(OWN_FOLDER) && self.languages.of_file(&file.name).is_none()
        });
        Ok(files)
    }

    /// A line for each file: whose it is, a tab, and its name.
    fn file_list(&self, source: &Source) -> String {
        let project = self.assignment.project.or(self.assignment.for_suites);
        let references_names = project.map_or(&[][..], |project| &project.known_files);
        let mut list = String::new();
        // A runner must see which of the teacher's hidden files are opened, but compile none.
        let hidden_data = source.data.iter().filter(|file| {
            file.is_supplied
                && file.form.has_content()
                && self.languages.of_file(&file.name).is_none()
        });
        // A student's script lies among the data under the name by which the tests import it.
        let second_names = source.data.iter().filter(|file| {
            !file.is_supplied && !file.is_passive() && self.languages.of_file(&file.name).is_some()
        });
        let files = source.files.iter().chain(hidden_data).chain(second_names);
        for file in files.filter(|file| !file.name.starts_with(OWN_FOLDER)) {
            let owner = if self.suite.tests.iter().any(|test| test.name == file.name) {
                "suite"
            } else if file.is_supplied {
                "supplied"
            } else if references_names.contains(&file.name) {
                "expected"
            } else {
                "own"
            };
            // A name with a line break could pass for a line of the teacher's.
            if let Some(name) = file.name.to_str().filter(|name| !name.contains(char::is_control)) {
                list += &format!("{owner}\t{name}\n");
            }
        }
        list
    }
}

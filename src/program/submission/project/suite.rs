//! A suite of tests, and how it is put together with a submission's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::lay_over;
use crate::program::framework::{Framework, OWN_FOLDER, Parts, REPORT, RUNNERS};
use crate::program::language::{Language, Languages, NamedPath, Toolset, java};
use crate::program::submission::scan::text_of;
use crate::program::submission::{Assignment, Program, Source, SourceFile, driver};
use crate::support::digest::Hasher;
use crate::support::files::stem_of;
use crate::support::settings::values::Words;

#[derive(Debug)]
pub struct Suite {
    /// An index into the problem's groups.
    pub group: usize,
    pub framework: Arc<Framework>,
    /// The folder or the file with its tests.
    pub path: PathBuf,
    pub tests: Vec<SourceFile>,
}

impl Suite {
    /// Never built: it stands for the tests, the commands and the tools in a digest.
    pub fn program(&self, languages: &Languages) -> Program {
        let Framework { build, run, flags, .. } = &*self.framework;
        let runners = Hasher::new().json(&RUNNERS).finish().to_string();
        let mut language = self.language(&self.tests, languages);
        language.commands.build = build.clone();
        language.commands.run = Words(run.lower());
        language.commands.flags = Words([&flags[..], &[runners]].concat());
        Program::Source(Source::new(Arc::new(language), self.tests.clone()))
    }

    /// The tests and the `runners`, laid over a submission's files. A lone module can also be
    /// imported under the problem's id.
    pub fn source(
        &self,
        mut own: Vec<SourceFile>,
        runners: Vec<SourceFile>,
        (tool, assignment): (&Path, Assignment),
        languages: &Languages,
    ) -> Source {
        let framework = &self.framework;
        let language = languages.iter().find(|it| it.id == framework.language);
        let is_source = |name: &Path| language.is_some_and(|it| it.is_source(name));
        // A package would be imported in place of the teacher's module of its name.
        let hides = |own: &Path| {
            self.tests
                .iter()
                .any(|it| is_source(&it.name) && own.starts_with(it.name.with_extension("")))
        };
        own.retain(|SourceFile { name, is_supplied, .. }| {
            let is_ours = name.starts_with(OWN_FOLDER) || name.iter().any(|part| part == REPORT);
            !is_ours && (*is_supplied || !hides(name) && !framework.is_settings_file(name))
        });
        let is_work = |it: &&SourceFile| {
            !it.is_supplied && is_source(&it.name) && !assignment.rules.is_starter(it)
        };
        if let [lone] = own.iter().filter(is_work).collect::<Vec<_>>()[..]
            && language.is_some_and(|it| it.interpreted)
        {
            let lone = lone.clone();
            for module in [driver::MODULE, assignment.id] {
                let name =
                    Path::new(module).with_extension(lone.name.extension().unwrap_or_default());
                if own.iter().all(|it| it.name != name && !it.name.starts_with(module)) {
                    own.push(SourceFile { name, ..lone.clone() });
                }
            }
        }
        let (files, _) = lay_over(own, &[&self.tests[..], &runners].concat());

        let tests = || self.tests.iter().map(|it| &*it.name).filter(|name| is_source(name));
        let mut tests: Vec<_> = match tests().any(|name| framework.is_test_file(name)) {
            true => tests().filter(|name| framework.is_test_file(name)).collect::<Vec<_>>(),
            false => tests().collect::<Vec<_>>(),
        };
        tests.retain(|name| !framework.is_settings_file(name));
        let sources: Vec<_> =
            files.iter().map(|it| &*it.name).filter(|name| is_source(name)).collect();
        let parts = Parts { tool, sources, tests, jars: jars(&files) };
        let mut language = self.language(&files, languages);
        language.commands.build = framework.command(&framework.build, &parts);
        language.commands.run = framework.command(&framework.run.lower(), &parts);
        Source::new(Arc::new(language), files)
    }

    fn language(&self, files: &[SourceFile], languages: &Languages) -> Language {
        let Framework { build, run, libraries, .. } = &*self.framework;
        let run = run.lower();
        let words = build.iter().chain(run.iter()).flat_map(|word| word.split([' ', ';']));
        let is_known = |word: &&str| languages.iter().any(|language| language.starts(word));
        let first =
            [&build.0, &run].into_iter().filter_map(|words| words.first().map(String::as_str));
        let programs = first.filter(|it| !it.contains(['{', '/'])).chain(words.filter(is_known));
        let programs: Vec<_> = programs.map(str::to_owned).collect();
        let mut toolset = Toolset::new(files.iter().map(|it| &*it.name), programs, languages);
        let own = self.framework.languages(languages);
        let time_factor = own.first().map(|first| first.running.time_factor);
        toolset.languages.extend(own);
        let mut language = toolset.into_language();
        language.commands.paths = libraries.iter().cloned().map(NamedPath::library).collect();
        if let Some(time_factor) = time_factor {
            language.running.time_factor = time_factor;
        }
        language
    }
}

/// The teacher's.
fn jars(files: &[SourceFile]) -> Vec<&Path> {
    let is_jar = |it: &&SourceFile| it.is_supplied && it.name.extension() == Some("jar".as_ref());
    files.iter().filter(is_jar).map(|it| &*it.name).collect::<Vec<_>>()
}

/// Leaves out the student's own tests. The reference's `known` files are none, whatever they are called.
pub fn drop_own_tests(
    files: &mut Vec<SourceFile>,
    framework: &Framework,
    known: &[PathBuf],
    languages: &Languages,
) {
    let Some(language) = languages.iter().find(|it| it.id == framework.language) else { return };
    let is_source = |file: &SourceFile| language.is_source(&file.name);
    files.retain(|it| !is_source(it) || !framework.is_settings_file(&it.name));
    let is_test = |file: &SourceFile| {
        let has_text =
            || framework.test_text.as_ref().is_some_and(|it| it.is_match(&text_of(file)));
        let is_known = known.iter().any(|name| file.name.ends_with(name));
        is_source(file) && (framework.is_test_file(&file.name) && !is_known || has_text())
    };
    // A student's only source is the solution, whatever it is called.
    if files.iter().any(|it| is_source(it) && !is_test(it)) {
        files.retain(|it| !is_test(it));
    }
}

/// Names each Java file after its public class, as the compiler demands.
pub fn name_after_classes(files: &mut [SourceFile]) {
    for at in 0..files.len() {
        let file = &files[at];
        if file.name.extension() == Some("java".as_ref()) {
            let class = java::outline(&text_of(file)).public_class.unwrap_or(stem_of(&file.name));
            let name = file.name.with_file_name(format!("{class}.java"));
            if files.iter().all(|it| it.name != name) {
                files[at].name = name;
            }
        }
    }
}

/// The framework's `check` of these files, unless it has none or there is nothing to check. Of
/// scripts, only those count that the tests are sure to import.
pub fn check(
    files: &[SourceFile],
    framework: &Framework,
    known: &[PathBuf],
    languages: &Languages,
) -> Option<Words> {
    let language = languages.iter().find(|it| it.id == framework.language)?;
    let own = || files.iter().filter(|it| language.is_source(&it.name));
    let is_lone = own().filter(|it| !it.is_supplied).count() == 1;
    let counts = |it: &&SourceFile| {
        !language.interpreted || !it.is_supplied && (is_lone || known.contains(&it.name))
    };
    let sources: Vec<_> = own().filter(counts).map(|it| &*it.name).collect();
    let parts =
        Parts { tool: language.tool()?.as_ref(), sources, tests: Vec::new(), jars: jars(files) };
    (!parts.sources.is_empty() && !framework.check.is_empty())
        .then(|| framework.command(&framework.check, &parts))
}

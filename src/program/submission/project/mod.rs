//! Projects: submissions that are a whole folder, built and run by the problem's own commands.

pub mod cargo;
mod root;
mod suite;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use memchr::memmem;
pub use suite::Suite;

use super::executable::is_native;
use super::scan::text_of;
use super::{Assignment, Source, SourceFile, doubts, driver};
use crate::model::{Doubt, DoubtKind};
use crate::program::framework::Framework;
use crate::program::language::{Language, Languages, NamedPath, Toolset, template};
use crate::support::command::Command;
use crate::support::error::{Error, Result};
use crate::support::files::build_folder::marks_build_folder;
use crate::support::files::{children, name_of, read_start, stem_of};
use crate::support::settings::values::{Time, Words};
use crate::support::text::{display_path, first_few};

/// It names the empty folders that a build starts with.
pub const FOLDERS_VARIABLE: &str = "OJUDGE_FOLDERS";

/// `make` takes the first of these that it finds.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const OTHER_BUILD_FILES: [&str; 8] = [
    "CMakeLists.txt",
    "Cargo.toml",
    "meson.build",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "go.mod",
    "package.json",
];
const BUILD_PRODUCTS: [&str; 11] =
    ["class", "o", "obj", "a", "so", "dll", "exe", "pdb", "pyc", "gch", "rlib"];

/// How a problem's submissions are built and run.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub build: Option<Command>,
    /// Without it, each case must say what it runs.
    pub run: Option<Command>,
    /// The commands that cases run. They tell which tools and files are needed.
    pub case_commands: Vec<Command>,
    pub build_time_limit: Option<Duration>,
    /// The names of the reference's files, which tell where a hand-in's own folder starts.
    pub known_files: Vec<PathBuf>,
    /// Those of the problem's suites.
    pub frameworks: Vec<Arc<Framework>>,
}

pub fn is_build_file(name: &Path) -> bool {
    MAKEFILES.iter().chain(&OTHER_BUILD_FILES).any(|it| name.ends_with(it))
}

impl Project {
    /// The project among all that was handed in. The error says why there is no one project.
    pub(super) fn source(
        &self,
        handed_in: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Result<Source> {
        let mut own = self.without_tests(handed_in, languages);
        if self.build.is_none() && self.run.is_none() {
            suite::name_after_classes(&mut own);
        }
        if self.build.is_some() || !self.frameworks.is_empty() {
            drop_build_products(&mut own);
        }
        let root = root::find(&own, self, assignment, languages)?;
        let outside: Vec<_> = own.extract_if(.., |it| !it.name.starts_with(&root)).collect();
        let (mut files, replaced) = lay_over(below(&root, &own), &assignment.supplied.default);
        if files.iter().all(|file| file.is_supplied) {
            let cause = "nothing is left to judge: the supplied files go in place of";
            return Err(Error::input(format!("{cause} {}", names(&replaced))));
        }
        let is_source = |file: &SourceFile| languages.of_file(&file.name).is_some();
        files.sort_by_cached_key(|file| (file.is_supplied, !is_source(file)));
        // A helper script beside the work does no harm.
        let mut sources = files.iter().filter(|it| !it.is_supplied && is_source(it));
        if let Some(language) = languages.of_file(&files[0].name).filter(|_| !files[0].is_supplied)
            && sources.all(|file| assignment.rules.forbids(file, languages))
        {
            return Err(Error::input(assignment.rules.refusal(&files[0], language)));
        }

        let outside: Vec<_> = outside.into_iter().filter(is_source).collect();
        let chosen = (!outside.is_empty()).then(|| {
            let (root, others) = (display_path(&root), names(&outside));
            let cause =
                format!("the folder {root} was taken as the project, and {others} left out");
            let remedy =
                "if another folder is meant, name it: in `grade`, as `file` in the adjustments";
            Doubt::new(DoubtKind::Chosen, cause, remedy)
        });
        let is_edited = |own: &SourceFile| {
            let is_twin = |it: &&SourceFile| it.name == own.name;
            is_source(own) && files.iter().find(is_twin).is_some_and(|it| doubts::differs(own, it))
        };
        let edited: Vec<_> = replaced.into_iter().filter(is_edited).collect();
        let lost = (!edited.is_empty()).then(|| doubts::lost_changes(&names(&edited)));
        let mut language = self.language(&files, languages);
        if assignment.rules.sanitize && self.build.is_some() {
            language.sanitize();
        }
        if self.build.is_some() {
            language
                .commands
                .env
                .extend(folders_for_make(&files).map(|it| (FOLDERS_VARIABLE.to_owned(), it)));
        }
        let beside = self.work_beside_starter(&files, assignment, languages);
        let source = Source::new(Arc::new(language), files);
        Ok(Source { doubts: chosen.into_iter().chain(lost).chain(beside).collect(), ..source })
    }

    /// The commands and tests use the reference's names, and a student may have worked in a copy.
    fn work_beside_starter(
        &self,
        files: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Option<Doubt> {
        let own =
            files.iter().filter(|it| !it.is_supplied && languages.of_file(&it.name).is_some());
        let is_imported = |it: &SourceFile| {
            self.known_files.contains(&it.name)
                || [driver::MODULE, assignment.id].contains(&&*stem_of(&it.name))
        };
        let (known, mut others): (Vec<_>, Vec<_>) = own.cloned().partition(is_imported);
        others.retain(|it| !assignment.rules.is_starter(it));
        let is_untouched =
            !known.is_empty() && known.iter().all(|it| assignment.rules.is_starter(it));
        (is_untouched && !others.is_empty()).then(|| {
            let cause = format!(
                "the starter {} is unchanged, and the work may be in {}",
                names(&known),
                names(&others)
            );
            Doubt::new(DoubtKind::Chosen, cause, "if so, give that file the starter's name")
        })
    }

    /// A student's own tests change nothing.
    pub(super) fn without_tests(
        &self,
        files: &[SourceFile],
        languages: &Languages,
    ) -> Vec<SourceFile> {
        let mut files = files.to_vec();
        for framework in &self.frameworks {
            suite::drop_own_tests(&mut files, framework, &self.known_files, languages);
        }
        files
    }

    fn commands(&self) -> impl Iterator<Item = Vec<String>> {
        self.build.iter().chain(&self.run).chain(&self.case_commands).flat_map(Command::calls)
    }

    fn language(&self, files: &[SourceFile], languages: &Languages) -> Language {
        let programs = self.commands().filter_map(|words| words.into_iter().next());
        let programs: Vec<_> =
            programs.filter(|it| it.starts_with('/') || !it.contains('/')).collect();
        let toolset = Toolset::new(files.iter().map(|it| &*it.name), programs, languages);
        let run = self.run.as_ref().map(Command::lower_for_arguments).unwrap_or_default();
        let starts_run =
            |it: &&Arc<Language>| template::tool_of(&run).is_some_and(|tool| it.starts(tool));
        let time_factor =
            toolset.languages.iter().find(starts_run).map(|language| language.running.time_factor);
        let check = |it: &Arc<Framework>| suite::check(files, it, &self.known_files, languages);
        let build = self.build.as_ref().map(|build| Words(build.lower()));
        let libraries = self.frameworks.iter().flat_map(|it| it.libraries.clone());
        let mut language = toolset.into_language();
        language.commands.build =
            build.or_else(|| self.frameworks.iter().find_map(check)).unwrap_or_default();
        language.commands.run = Words(run);
        language.commands.paths = libraries.map(NamedPath::library).collect();
        if let Some(time_factor) = time_factor {
            language.running.time_factor = time_factor;
        }
        if let Some(limit) = self.build_time_limit {
            language.building.time_limit = Time(limit);
        }
        language
    }
}

/// The folders beside a student's makefile, one to a line. It may count on one that is not
/// copied, because that is empty or holds only old products. `None` if it makes its own.
fn folders_for_make(files: &[SourceFile]) -> Option<String> {
    let makefile =
        files.iter().find(|it| MAKEFILES.iter().any(|name| it.name == Path::new(name)))?;
    if makefile.is_supplied
        || !makefile.path.ends_with(&makefile.name)
        || text_of(makefile).contains("mkdir")
    {
        return None;
    }
    let folders = children(makefile.path.parent()?).ok()?.into_iter().filter(|it| it.is_dir());
    let lost = folders
        .map(|it| name_of(&it))
        .filter(|name| files.iter().all(|it| !it.name.starts_with(name)));
    Some(lost.collect::<Vec<_>>().join("\n")).filter(|all| !all.is_empty())
}

/// An old build must never stand in for a source.
fn drop_build_products(files: &mut Vec<SourceFile>) {
    let marks = files.iter().filter(|file| marks_build_folder(&file.name));
    let marked: Vec<_> = marks.filter_map(|it| it.name.parent()).map(Path::to_owned).collect();
    // A build may have been made among the sources.
    let has_sources =
        |folder: &Path| files.iter().any(|it| it.name == folder.join("CMakeLists.txt"));
    let (mixed, apart): (Vec<_>, Vec<_>) = marked.into_iter().partition(|it| has_sources(it));
    files.retain(|SourceFile { name, path, .. }| {
        let extension = name.extension().unwrap_or_default();
        !(apart.iter().any(|folder| name.starts_with(folder))
            || mixed.iter().any(|folder| *name == folder.join("CMakeCache.txt"))
            || BUILD_PRODUCTS.iter().any(|it| extension.eq_ignore_ascii_case(it))
            || extension == "d"
                && read_start(path, 256).is_ok_and(|it| memmem::find(&it, b".o:").is_some())
            || read_start(path, 4).is_ok_and(|start| is_native(&start)))
    });
}

/// Those of the `files` that lie below `folder`, named from there.
fn below(folder: &Path, files: &[SourceFile]) -> Vec<SourceFile> {
    let inside =
        |it: &SourceFile| Some(SourceFile::new(it.name.strip_prefix(folder).ok()?, &it.path));
    files.iter().filter_map(inside).collect::<Vec<_>>()
}

/// The teacher's files with those of `own` that do not clash with them, and those that do.
fn lay_over(own: Vec<SourceFile>, supplied: &[SourceFile]) -> (Vec<SourceFile>, Vec<SourceFile>) {
    let is_makefile = |name: &Path| MAKEFILES.iter().any(|it| name.ends_with(it));
    let clash = |one: &Path, other: &Path| {
        one.starts_with(other)
            || other.starts_with(one)
            || one.parent() == other.parent() && is_makefile(one) && is_makefile(other)
    };
    let (replaced, mut files): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|file| supplied.iter().any(|it| clash(&it.name, &file.name)));
    files.extend(supplied.iter().map(|it| SourceFile { is_supplied: true, ..it.clone() }));
    (files, replaced)
}

fn names(files: &[SourceFile]) -> String {
    first_few(files.iter().map(|file| display_path(&file.name)))
}

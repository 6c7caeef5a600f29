//! What is handed in to be judged: a file, a folder of sources, or a command. Runs nothing.

mod assemble;
mod broken_rules;
mod cell_names;
mod data;
mod doubts;
pub mod driver;
mod entry;
mod executable;
mod find;
mod fingerprint;
mod folder;
mod headers;
mod kept;
mod linked;
mod links;
mod missing_tool;
mod notebooks;
mod open;
mod project;
mod python2;
mod rules;
mod scan;
mod scripted;
mod solver;
mod source_rule;
mod varied;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use executable::{SHEBANG_BYTES, is_native, shebang};
pub use folder::{files_below, own_files_below, passive_below};
pub use kept::keep_only_empty_folders;
pub use open::tool;
pub use project::{
    Project, Suite, is_build_file, is_makefile, is_runner_setting, looks_like_test, step_files,
};
pub use rules::Rules;
pub use scan::{same_name, text_of};
pub use scripted::is_scripted;
use serde::{Deserialize, Serialize};
pub use source_rule::{Demand, SourceRule};

use crate::model::{BuildToolNeed, Doubt, DoubtCause, OnlyStarter, UnclearCause};
use crate::program::language::Language;
use crate::support::command::Command;
use crate::support::error::Result;
use crate::support::files::{handed_in, name_of};

#[derive(Clone, Debug)]
pub struct Submission {
    /// As the report shows it.
    pub name: String,
    pub program: Program,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every program is a `Source`")]
pub enum Program {
    Source(Source),
    /// The user's own command and its arguments.
    Command(Vec<OsString>),
    /// The user's own, built and run where it lies.
    Solver(Arc<Solver>),
    /// No one program can be found.
    Unclear(UnclearCause),
    /// What was handed in is no work.
    Missing(OnlyStarter),
}

/// The files of one program. An executable is one too, in a language that builds nothing.
#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    /// The entry point comes first.
    pub files: Vec<SourceFile>,
    /// The other files in its working folder. The compiler gets those that are [`Need::Included`].
    pub data: Vec<SourceFile>,
    pub left_out: kept::LeftOut,
    pub doubts: Vec<Doubt>,
    /// Under a variation: by a file's name, what is built in place of its content.
    pub edits: BTreeMap<PathBuf, Vec<u8>>,
    /// Under a variation: the doubt that its trial tests.
    pub premise: Option<DoubtCause>,
    /// Why a compile error would not be its author's fault.
    pub missing_tool: Option<BuildToolNeed>,
    /// Built in its place, if it cannot be built.
    pub fallback: Option<Box<Source>>,
    /// All of the submission's files, where a suite's tests need them and it is no project.
    pub for_suites: Option<Box<Source>>,
}

/// The user's own program, which is trusted.
#[derive(Clone, Debug)]
pub struct Solver {
    /// The workspace, where its commands run.
    pub root: PathBuf,
    /// An absolute path.
    pub file: PathBuf,
    /// A command that runs before all else, once for all solvers that have it.
    pub build: Option<Command>,
    /// Only for an old solver, since the caller's variables may name the new one's folders.
    pub checkouts: Option<CheckoutTops>,
    /// The error is why it cannot be judged.
    pub start: Result<Start>,
}

/// The folders that hold all of an old checkout and all of the new one.
#[derive(Clone, Debug)]
pub struct CheckoutTops {
    pub old: PathBuf,
    pub new: PathBuf,
}

/// How a solver is started.
#[derive(Clone, Debug)]
pub enum Start {
    Command(Vec<String>),
    /// As its language says. The source has the solver's file alone: the tools find the others.
    Source(Source),
    /// The solver needs the problem's supplied code beside it, so it is built as a submission is.
    Copy(Program),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, as the program's other files know it.
    pub name: PathBuf,
    /// Where the file lies on the disk.
    pub path: PathBuf,
    pub need: Need,
    pub is_supplied: bool,
    pub form: Form,
}

/// What a working folder gets under a [`SourceFile`]'s name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    File,
    /// A folder, which has no `path`.
    Folder,
    /// A link that a build made, with its target. It has no `path`.
    Link(PathBuf),
    /// An empty file, for the build alone.
    Emptied,
    /// The file, for the build alone.
    BuildOnly,
}

impl Form {
    /// Whether the content of the file's `path` is used.
    pub fn has_content(&self) -> bool {
        !matches!(self, Self::Folder | Self::Link(_) | Self::Emptied)
    }
}

/// Whether the compiler is given a source file. Only a build can settle the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Always,
    /// No: another file includes or imports it.
    Included,
    /// Yes, unless the build fails and the linker has no use for it, as with a draft.
    Likely,
    /// Only if the build fails without it: it looks like a unit test, or is another problem's.
    Unlikely,
}

impl SourceFile {
    pub fn new(name: impl Into<PathBuf>, path: impl Into<PathBuf>) -> Self {
        Self {
            name: name.into(),
            path: path.into(),
            need: Need::Always,
            is_supplied: false,
            form: Form::File,
        }
    }

    pub fn folder(name: impl Into<PathBuf>) -> Self {
        Self { form: Form::Folder, ..Self::new(name, "") }
    }

    /// Whether it only goes along with a program: it is a folder, or is hidden.
    pub fn is_passive(&self) -> bool {
        self.form == Form::Folder || handed_in::is_passive(&self.name)
    }

    /// Whether it is a hidden setting of Git's or of an editor's, which no program minds.
    fn is_tool_setting(&self) -> bool {
        const STARTS: [&str; 6] =
            [".git", ".classpath", ".project", ".cproject", ".editorconfig", ".clang"];
        self.name
            .ancestors()
            .map(name_of)
            .any(|name| STARTS.iter().any(|start| name.starts_with(start)))
    }

    /// The file at `path`, named without its folder.
    fn alone(path: &Path) -> Self {
        Self::new(path.file_name().unwrap_or(path.as_os_str()), path)
    }

    fn as_supplied(&self) -> Self {
        Self { is_supplied: true, ..self.clone() }
    }

    /// Whether the two have one name, or one is named as a folder above the other.
    fn clashes_with(&self, other: &Self) -> bool {
        self.name.starts_with(&other.name) || other.name.starts_with(&self.name)
    }
}

/// Whose program it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Confined, unless it is the user's own command. `named_files` gives even that a scratch folder.
    Submission { named_files: bool },
    /// A checker, validator or generator: it runs in the caller's environment, under limits only.
    Tool,
}

/// The teacher's files. Code joins every submission in its language, and the rest is data.
#[derive(Clone, Debug, Default)]
pub struct Supplied {
    pub default: Vec<SourceFile>,
    /// By a language's id: the files that go in place of `default`.
    pub by_language: BTreeMap<String, Vec<SourceFile>>,
    /// The hidden files and empty folders beside `default`, which are never code.
    pub passive: Vec<SourceFile>,
    /// Likewise beside `by_language`.
    pub passive_by_language: BTreeMap<String, Vec<SourceFile>>,
}

impl Supplied {
    pub fn of(&self, language: &Language) -> &[SourceFile] {
        self.by_language.get(&language.id).unwrap_or(&self.default)
    }

    fn passive_of(&self, language: &Language) -> &[SourceFile] {
        self.passive_by_language.get(&language.id).unwrap_or(&self.passive)
    }

    /// Every file, hidden or not.
    pub fn all(&self) -> impl Iterator<Item = &SourceFile> {
        let by_language = self.by_language.values().chain(self.passive_by_language.values());
        let entries = self.default.iter().chain(&self.passive).chain(by_language.flatten());
        entries.filter(|entry| entry.form.has_content())
    }
}

/// What a problem says about the programs handed in for it.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    /// Among several programs, the one with this name counts.
    pub id: &'a str,
    pub supplied: &'a Supplied,
    /// The files that the problem's cases give and expect.
    pub case_files: [Option<&'a str>; 2],
    /// The problem's own folders, which are never part of a submission that lies around them.
    pub private: &'a [PathBuf],
    /// C and C++ are built with the macro `ONLINE_JUDGE`.
    pub online_judge: bool,
    pub rules: &'a Rules,
    /// In place of finding one program among the sources.
    pub project: Option<&'a Project>,
    /// How a suite's tests get a submission's files, where other cases run its one program.
    pub for_suites: Option<&'a Project>,
}

impl Assignment<'_> {
    /// Whether the teacher supplies a source in this language.
    fn supplies(&self, language: &Language) -> bool {
        self.supplied.of(language).iter().any(|file| language.is_source(&file.name))
    }
}

impl Source {
    pub(in crate::program) fn new(language: Arc<Language>, files: Vec<SourceFile>) -> Self {
        Self {
            language,
            files,
            data: Vec::new(),
            left_out: kept::LeftOut::default(),
            doubts: Vec::new(),
            edits: BTreeMap::new(),
            premise: None,
            missing_tool: None,
            fallback: None,
            for_suites: None,
        }
    }

    fn has_file_at(&self, path: &Path) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    /// What else may be built of the same submission.
    pub fn other_builds(&self) -> impl Iterator<Item = &Self> {
        [&self.fallback, &self.for_suites].into_iter().flatten().map(Box::as_ref)
    }
}

fn names_of<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> Vec<PathBuf> {
    files.into_iter().map(SourceFile::own_name).collect()
}

/// Whether `name` has one of the `extensions`, in any letter case.
fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    let Some(actual) = name.extension() else { return false };
    extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension))
}

/// `None` unless there is exactly one item.
fn only_one<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    match (items.next(), items.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

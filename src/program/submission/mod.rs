//! What is handed in to be judged: a file, a folder of sources, or a command. Runs nothing.

mod assemble;
mod data;
mod doubts;
pub mod driver;
mod entry;
mod executable;
mod fingerprint;
mod folder;
mod missing_tool;
mod project;
mod python2;
mod rules;
mod scan;
mod scripted;
mod solver;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use executable::Interpreters;
pub use folder::{files_below, own_files_below};
pub use project::{Project, Suite, is_build_file};
pub use rules::Rules;
use scan::ScannedFile;
pub use scan::same_name;
pub use scripted::is_scripted;

use crate::model::{Doubt, DoubtKind};
use crate::program::language::{Language, Languages, SCRIPT};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::text::{display_path, shell_words};

#[derive(Clone, Debug)]
pub struct Submission {
    /// As the report shows it.
    pub name: String,
    pub program: Program,
}

#[derive(Clone, Debug)]
pub enum Program {
    Source(Source),
    /// The user's own command and its arguments.
    Command(Vec<OsString>),
    /// The user's own, built and run where it lies.
    Solver(Arc<Solver>),
    /// Why no one program can be found.
    Unclear(String),
    /// Why what was handed in is no work.
    Missing(String),
}

/// The files of one program. An executable is one too, in a language that builds nothing.
#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    /// The entry point comes first.
    pub files: Vec<SourceFile>,
    /// What it finds in its working folder. Those that a source names are [`Need::Included`].
    pub data: Vec<SourceFile>,
    pub doubts: Vec<Doubt>,
    /// Those that a build that succeeds lays to rest.
    doubts_if_unbuilt: Vec<Doubt>,
    /// Why a compile error would not be its author's fault.
    pub missing_tool: Option<String>,
    /// Built in its place, if it does not compile.
    pub fallback: Option<Box<Source>>,
    /// All of the submission's files, where a suite's tests need them and it is no project.
    pub for_suites: Option<Box<Source>>,
}

/// The user's own program, which is trusted.
#[derive(Clone, Debug)]
pub struct Solver {
    /// The workspace, where its commands run.
    pub root: PathBuf,
    /// Absolute.
    pub file: PathBuf,
    /// A command that runs before all else, once for all solvers that have it.
    pub build: Option<Vec<String>>,
    /// The error is why it cannot be judged.
    pub start: Result<Start>,
}

#[derive(Clone, Debug)]
pub enum Start {
    Command(Vec<String>),
    /// As its language says. The source has the solver's file alone: the tools find the others.
    Source(Source),
    /// It needs the problem's supplied code beside it, so it is built as a submission is.
    Copy(Program),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, as the program's other files know it.
    pub name: PathBuf,
    pub path: PathBuf,
    pub need: Need,
    pub is_supplied: bool,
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
        Self { name: name.into(), path: path.into(), need: Need::Always, is_supplied: false }
    }

    fn alone(path: &Path) -> Self {
        Self::new(path.file_name().unwrap_or(path.as_os_str()), path)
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
}

impl Supplied {
    pub fn of(&self, language: &Language) -> &[SourceFile] {
        self.by_language.get(&language.id).unwrap_or(&self.default)
    }

    pub fn all(&self) -> impl Iterator<Item = &SourceFile> {
        self.default.iter().chain(self.by_language.values().flatten())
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
    fn supplies(&self, language: &Language) -> bool {
        self.supplied.of(language).iter().any(|file| language.is_source(&file.name))
    }
}

impl Submission {
    /// A stranger's file or folder.
    pub fn at(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let languages = assignment.rules.languages(languages);
        let program = if fs::metadata(path).at(path)?.is_dir() {
            let files = files_below(path, assignment.private)?;
            let program = Program::among(&files, assignment, languages);
            match program.or_cargo(&files, assignment, languages) {
                Program::Source(source)
                    if (source.language.project.is_some() || assignment.for_suites.is_some())
                        && assignment.private.contains(&path.canonicalize().at(path)?) =>
                {
                    let cause = "is the problem's own folder, so its build could read the answers";
                    return Err(
                        Error::file(path, cause).fix("give the project a folder of its own")
                    );
                }
                program => program,
            }
        } else if assignment.project.is_some() {
            Program::among(&[SourceFile::alone(path)], assignment, languages)
        } else {
            let file = [SourceFile::alone(path)];
            match executable::recognise(path, Interpreters::Installed, languages)? {
                Some(source) => Program::of(source, &file, Path::new(""), assignment, languages),
                None => Program::among(&file, assignment, languages).judged_alone(path),
            }
        };
        let handed_in = || match path.is_dir() {
            true => files_below(path, assignment.private),
            false => Ok(vec![SourceFile::alone(path)]),
        };
        let program = program.with_suite_files(handed_in, assignment, languages);
        Ok(Self { name: display_path(path), program })
    }

    /// One of a problem's own programs, which may also use the files beside it that it names.
    pub fn own(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let rules = &assignment.rules.for_own_programs();
        let (assignment, languages) =
            (Assignment { rules, ..assignment }, rules.languages(languages));
        let program = match languages.of_file(path) {
            Some(language)
                if path.is_file()
                    && assignment.project.is_none()
                    && executable::recognise(path, Interpreters::Installed, languages)?
                        .is_none() =>
            {
                let mut files = vec![ScannedFile::read(SourceFile::alone(path), language)];
                scan::add_imported(
                    &mut files,
                    &mut scan::scan(&folder::beside(path)?, language),
                    language,
                );
                let (source, folder) = assemble::assemble(&files, 0, assignment, language);
                Program::of(source, &[], &folder, assignment, languages).judged_alone(path)
            }
            _ if path.is_dir() => {
                let files = own_files_below(path)?;
                Program::among(&files, assignment, languages)
                    .or_cargo(&files, assignment, languages)
            }
            _ => Self::at(path, assignment, languages)?.program,
        };
        let handed_in = || {
            if path.is_dir() { own_files_below(path) } else { Ok(vec![SourceFile::alone(path)]) }
        };
        let program = program.with_suite_files(handed_in, assignment, languages);
        Ok(Self { name: files::name_of(path), program: program.of_any_version(languages) })
    }

    /// A folder of a problem's own, which starts from the file `entry` below it.
    pub fn own_with_entry(
        path: &Path,
        entry: &Path,
        assignment: Assignment,
        languages: &Languages,
    ) -> Result<Self> {
        let rules = &assignment.rules.for_own_programs();
        let (assignment, languages) =
            (Assignment { rules, ..assignment }, rules.languages(languages));
        let files = own_files_below(path)?;
        let absent =
            || Error::file(path.join(entry), "is no source file, and cannot be the entry point");
        let language = languages.of_file(entry).ok_or_else(absent)?;
        let own = scan::scan(&files, language);
        let at = own.iter().position(|it| it.file.name == entry).ok_or_else(absent)?;
        let (source, folder) = assemble::assemble(&own, at, assignment, language);
        let program = Program::of(source, &files, &folder, assignment, languages);
        Ok(Self { name: files::name_of(path), program: program.of_any_version(languages) })
    }

    pub fn entry_point(&self) -> Option<&Path> {
        match &self.program {
            Program::Source(source) => source.files.first().map(|file| file.path.as_path()),
            Program::Solver(solver) => Some(&solver.file),
            _ => None,
        }
    }

    pub fn command(words: Vec<OsString>) -> Result<Self> {
        let program = Path::new(words.first().map_or("".as_ref(), OsString::as_os_str));
        if which::which(program).is_err() {
            let fix = match program.is_file() {
                true => "give it before any `--`, as the submission, or name its interpreter first",
                false => "check its spelling; the command is not passed through a shell",
            };
            return Err(Error::file(program, "no such command").fix(fix));
        }
        let name = shell_words(words.iter().map(|word| word.to_string_lossy()));
        Ok(Self { name, program: Program::Command(words) })
    }
}

impl Program {
    /// The one program among these files.
    pub fn among(files: &[SourceFile], assignment: Assignment, languages: &Languages) -> Self {
        let languages =
            &*assignment.rules.languages(languages).for_files(files.iter().map(|it| &*it.name));
        if let Some(cause) = assignment.rules.all_starter(files, assignment.supplied.all()) {
            return Self::Missing(cause);
        }
        if let Some(project) = assignment.project {
            let found = project.source(files, assignment, languages);
            return found.map_or_else(|cause| Self::Unclear(cause.to_string()), Self::Source);
        }
        let kept = assignment.for_suites.map(|it| it.without_tests(files, languages));
        let files = kept.as_deref().unwrap_or(files);
        match entry::choose(files, assignment, languages) {
            Ok((source, folder)) => Self::of(source, files, &folder, assignment, languages),
            Err(cause) => Self::Unclear(cause.to_string()),
        }
    }

    /// With all that was `handed_in`, if the problem's suites need that beside the program.
    pub fn with_suite_files(
        mut self,
        handed_in: impl FnOnce() -> Result<Vec<SourceFile>>,
        assignment: Assignment,
        languages: &Languages,
    ) -> Self {
        if let (Self::Source(source), Some(project)) = (&mut self, assignment.for_suites) {
            match handed_in().and_then(|files| project.source(&files, assignment, languages)) {
                Ok(whole) => source.for_suites = Some(Box::new(whole)),
                Err(cause) => return Self::Unclear(cause.to_string()),
            }
        }
        self
    }

    /// A student's file that its `#!` line explains, not its extension.
    pub fn script(file: &SourceFile, assignment: Assignment, languages: &Languages) -> Self {
        let languages = assignment.rules.languages(languages);
        match executable::recognise(&file.path, Interpreters::OnPath, languages) {
            Ok(Some(source)) => {
                let source = Source { files: vec![file.clone()], ..source };
                Self::of(source, &[], Path::new(""), assignment, languages)
            }
            _ => Self::Unclear(format!(
                "the #! line of {} names no installed interpreter that is on PATH",
                display_path(&file.name)
            )),
        }
    }

    /// Completes a program whose sources were chosen from `handed_in`, where they lay in `folder`.
    fn of(
        mut source: Source,
        handed_in: &[SourceFile],
        folder: &Path,
        assignment: Assignment,
        languages: &Languages,
    ) -> Self {
        if assignment.online_judge && source.language.is_c_family() {
            Arc::make_mut(&mut source.language).add_flag("-DONLINE_JUDGE".to_owned());
        }
        data::add(&mut source, handed_in, folder, assignment, languages);
        doubts::add(&mut source, handed_in, assignment, languages);
        source.missing_tool = missing_tool::missing_tool(handed_in, &source.language);
        source.use_python2_if(languages, |text| python2::named_version(text) == Some(2));
        source.use_named_interpreter();
        Self::under_rules(source, assignment)
    }

    fn under_rules(mut source: Source, Assignment { rules, supplied, .. }: Assignment) -> Self {
        let own: Vec<_> = source.files.iter().filter(|it| !it.is_supplied).cloned().collect();
        if let Some(entry) = own.first().filter(|_| !rules.allows(&source.language)) {
            return Self::Unclear(rules.refusal(entry, &source.language));
        }
        // A `#!` script is judged alone, and was not chosen among files.
        let is_script = source.language.id == SCRIPT;
        if let Some(cause) = is_script.then(|| rules.all_starter(&own, supplied.all())).flatten() {
            return Self::Missing(cause);
        }
        if rules.sanitize {
            Arc::make_mut(&mut source.language).sanitize();
        }
        Self::Source(source)
    }

    fn judged_alone(mut self, path: &Path) -> Self {
        if let Self::Source(source) = &mut self {
            let beside = folder::beside(path).unwrap_or_default();
            source.doubts.extend(doubts::out_of_reach(source, path, &beside));
        }
        self
    }

    /// A problem's own program was written for the tools of its day, and does not say so. A
    /// student's `print x` is a mistake.
    fn of_any_version(mut self, languages: &Languages) -> Self {
        if let Self::Source(source) = &mut self
            && source.language.project.is_none()
        {
            source.use_python2_if(languages, |text| {
                python2::named_version(text).is_none() && python2::has_old_syntax(text)
            });
            Arc::make_mut(&mut source.language).may_need_cpp20 = source.language.is_c_family();
        }
        self
    }

    /// With those of `spares` that it needs.
    pub fn with_spares(self, spares: &[SourceFile]) -> Self {
        match self {
            Self::Source(source) if source.language.project.is_none() => {
                Self::Source(assemble::with_spares(source, spares))
            }
            other => other,
        }
    }
}

impl Source {
    fn new(language: Arc<Language>, files: Vec<SourceFile>) -> Self {
        let (data, doubts, doubts_if_unbuilt, missing_tool, fallback) = Default::default();
        Self {
            language,
            files,
            data,
            doubts,
            doubts_if_unbuilt,
            missing_tool,
            fallback,
            for_suites: None,
        }
    }

    /// What else may be built of the same submission.
    pub fn other_builds(&self) -> impl Iterator<Item = &Self> {
        [&self.fallback, &self.for_suites].into_iter().flatten().map(|it| &**it)
    }

    fn use_named_interpreter(&mut self) {
        let (language, other) = (&self.language, &self.language.other_interpreter);
        let entry = self.files.iter().find(|it| !it.is_supplied).filter(|_| !other.is_empty());
        let named = entry.and_then(|entry| executable::shebang(&scan::text_of(entry)));
        if !named.is_some_and(|words| language.is_other_interpreter(&words[0])) {
            return;
        }
        if which::which(other).is_ok() {
            self.language = Arc::new(language.with_other_interpreter());
        } else {
            let usual = language.tool().unwrap_or_default();
            let cause =
                format!("the #! line asks for {other}, which is not installed, so {usual} ran it");
            self.doubts.push(Doubt::new(
                DoubtKind::Interpreter,
                cause,
                format!("put {other} on PATH"),
            ));
        }
    }

    fn use_python2_if(&mut self, languages: &Languages, is_old: impl Fn(&str) -> bool) {
        if let Some(entry) = self.files.first()
            && entry.name.extension().is_some_and(|extension| extension == "py")
            && let Some(python2) = languages.iter().find(|language| language.id == "python2")
            && is_old(&scan::text_of(entry))
        {
            self.language = python2.clone();
        }
    }
}

/// A checker, validator or generator.
pub fn tool(path: &Path, languages: &Languages) -> Result<Program> {
    let id = files::stem_of(path);
    let (supplied, rules) = (&Supplied::default(), &Rules::default());
    let assignment = Assignment {
        id: &id,
        supplied,
        case_files: [None; 2],
        private: &[],
        rules,
        online_judge: false,
        project: None,
        for_suites: None,
    };
    let path = std::path::absolute(path).at(path)?;
    if is_scripted(&path) {
        let mut source = scripted::source(&path)?;
        let files = source.files.clone();
        data::add(&mut source, &files, Path::new(""), assignment, languages);
        return Ok(Program::Source(source));
    }
    match Submission::own(&path, assignment, languages)?.program {
        Program::Unclear(cause) => Err(Error::file(path, cause)),
        program => Ok(program),
    }
}

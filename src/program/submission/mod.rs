//! What is handed in to be judged: a file, a folder of sources, or a command. Runs nothing.

mod assemble;
mod entry;
mod executable;
mod fingerprint;
mod python2;
mod scan;
mod scripted;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use entry::same_name;
use scan::ScannedFile;
pub use scripted::is_scripted;

use crate::program::language::{Language, Languages};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{self, is_junk};
use crate::support::text::{display_path, shell_words};

/// A folder with more files than this is not one program.
const MOST_FILES: usize = 10_000;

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
    /// Why no one program can be found.
    Unclear(String),
}

/// The files of one program. An executable is one too, in a language that builds nothing.
#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    /// The entry point comes first.
    pub files: Vec<SourceFile>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, as the program's other files know it.
    pub name: PathBuf,
    pub path: PathBuf,
    pub need: Need,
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
        Self { name: name.into(), path: path.into(), need: Need::Always }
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

/// What a problem says about the programs handed in for it.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    /// Among several programs, the one with this name counts.
    pub id: &'a str,
    /// The teacher's files, which join every submission in their language.
    pub supplied: &'a [SourceFile],
    /// The problem's own folders, which are never part of a submission that lies around them.
    pub private: &'a [PathBuf],
    /// C and C++ are built with the macro `ONLINE_JUDGE`.
    pub online_judge: bool,
}

impl Assignment<'_> {
    fn supplies(&self, language: &Language) -> bool {
        self.supplied.iter().any(|file| language.is_source(&file.name))
    }
}

impl Submission {
    /// A stranger's file or folder.
    pub fn at(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let program = if fs::metadata(path).at(path)?.is_dir() {
            Program::among(&files_below(path, assignment.private)?, assignment, languages)
        } else if let Some(source) = executable::recognise(path, languages)? {
            Program::of(source, assignment, languages)
        } else {
            Program::among(&[SourceFile::alone(path)], assignment, languages)
        };
        Ok(Self { name: display_path(path), program })
    }

    /// One of a problem's own programs, which may also use the files beside it that it names.
    pub fn own(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let mut program = match languages.of_file(path) {
            Some(language)
                if path.is_file() && executable::recognise(path, languages)?.is_none() =>
            {
                let mut files = vec![ScannedFile::read(SourceFile::alone(path), language)];
                scan::add_imported(&mut files, &mut scan::scan(&beside(path)?, language), language);
                let source = assemble::assemble(&files, 0, assignment.supplied, language);
                Program::of(source, assignment, languages)
            }
            _ if path.is_dir() => Program::among(&own_files_below(path)?, assignment, languages),
            _ => Self::at(path, assignment, languages)?.program,
        };
        // It was written for the tools of its day, and does not say so. A student's `print x` is a mistake.
        if let Program::Source(source) = &mut program {
            source.use_python2_if(languages, |text| {
                python2::named_version(text).is_none() && python2::has_old_syntax(text)
            });
            Arc::make_mut(&mut source.language).may_need_cpp20 = source.language.is_c_family();
        }
        Ok(Self { name: files::name_of(path), program })
    }

    pub fn entry_point(&self) -> Option<&Path> {
        let Program::Source(source) = &self.program else { return None };
        source.files.first().map(|file| file.path.as_path())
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
        match entry::choose(files, assignment, languages) {
            Ok(source) => Self::of(source, assignment, languages),
            Err(cause) => Self::Unclear(cause.to_string()),
        }
    }

    fn of(mut source: Source, assignment: Assignment, languages: &Languages) -> Self {
        if assignment.online_judge && source.language.is_c_family() {
            Arc::make_mut(&mut source.language).add_flag("-DONLINE_JUDGE".to_owned());
        }
        source.use_python2_if(languages, |text| python2::named_version(text) == Some(2));
        Self::Source(source)
    }

    /// With those of `spares` that it needs.
    pub fn with_spares(self, spares: &[SourceFile]) -> Self {
        match self {
            Self::Source(source) => Self::Source(assemble::with_spares(source, spares)),
            other => other,
        }
    }
}

impl Source {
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
    let assignment = Assignment { id: &id, supplied: &[], private: &[], online_judge: false };
    let path = std::path::absolute(path).at(path)?;
    if is_scripted(&path) {
        return scripted::source(&path).map(Program::Source);
    }
    match Submission::own(&path, assignment, languages)?.program {
        Program::Unclear(cause) => Err(Error::file(path, cause)),
        program => Ok(program),
    }
}

/// A file beside the source at `path` that it names, and so lacks when it is judged alone.
pub fn lacked_neighbour(path: &Path, languages: &Languages) -> Option<PathBuf> {
    let language = languages.of_file(path).filter(|_| path.is_file())?;
    let source = ScannedFile::read(SourceFile::alone(path), language);
    let mut names = beside(path).ok()?.into_iter().map(|file| file.name);
    names.find(|name| language.is_code(name) && source.uses(name, language))
}

fn beside(path: &Path) -> Result<Vec<SourceFile>> {
    let path = std::path::absolute(path).at(path)?;
    let all = files::children(path.parent().unwrap_or(&path))?;
    let others = all.iter().filter(|other| other.is_file() && **other != path);
    Ok(others.map(|other| SourceFile::alone(other)).collect())
}

/// The regular files below `folder`. Links are left out: they could lead to anyone's files.
pub fn files_below(folder: &Path, except: &[PathBuf]) -> Result<Vec<SourceFile>> {
    walk(folder, except, |entry| entry.file_type().is_file())
}

/// A problem's own programs often share a header by way of links.
pub fn own_files_below(folder: &Path) -> Result<Vec<SourceFile>> {
    walk(folder, &[], |entry| entry.path().is_file())
}

fn walk(
    folder: &Path,
    except: &[PathBuf],
    is_file: fn(&walkdir::DirEntry) -> bool,
) -> Result<Vec<SourceFile>> {
    let root = folder.canonicalize().at(folder)?;
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        let foreign = || name == "target" || except.iter().any(|path| path == entry.path());
        entry.depth() == 0 || !(is_junk(name) || entry.file_type().is_dir() && foreign())
    };
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(wanted) {
        let entry = entry.map_err(std::io::Error::from).at(folder)?;
        if let (true, Ok(name)) = (is_file(&entry), entry.path().strip_prefix(&root)) {
            found.push(SourceFile::new(name, entry.path()));
        }
        if found.len() > MOST_FILES {
            return Err(Error::file(folder, format!("holds more than {MOST_FILES} files"))
                .fix("name the folder or file that holds just the program"));
        }
    }
    Ok(found)
}

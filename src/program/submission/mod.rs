//! What is handed in to be judged: a file, a folder of sources, or a command. Runs nothing.

mod assemble;
mod entry;
mod executable;
mod fingerprint;
mod linkage;
mod python2;
mod scan;
mod scripted;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use entry::same_name;
use python2::Evidence;
pub use scripted::is_scripted;

use crate::program::language::toolchain::which;
use crate::program::language::{Language, Languages};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{self, is_junk};
use crate::support::text::{display_path, shell_words};

/// A folder with more files than this is not one program.
const MOST_FILES: usize = 10_000;

/// What tools leave in a project, which holds nothing of the author's.
pub fn is_generated(name: &str) -> bool {
    matches!(name, "node_modules" | "venv" | "CMakeFiles" | "site-packages")
        || name.starts_with("tempCodeRunnerFile.")
}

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
    /// Another file includes or imports it, so the compiler is not given it as well.
    pub included: bool,
}

impl SourceFile {
    pub fn new(name: impl Into<PathBuf>, path: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), path: path.into(), included: false }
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

impl Submission {
    /// A stranger's file or folder.
    pub fn at(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let program = if fs::metadata(path).at(path)?.is_dir() {
            let files = files_below(path, assignment.private)?;
            Program::among(files, assignment, languages)
        } else if let Some(source) = executable::recognise(path, languages)? {
            python2::detect(Program::Source(source), Evidence::FirstLine, languages)
        } else {
            Program::among(vec![SourceFile::alone(path)], assignment, languages)
        };
        Ok(Self { name: display_path(path), program })
    }

    /// One of a problem's own programs, which may also use the files beside it that it names.
    pub fn own(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let program = match languages.of_file(path) {
            Some(language)
                if path.is_file() && executable::recognise(path, languages)?.is_none() =>
            {
                entry::with_neighbours(SourceFile::alone(path), beside(path)?, language, assignment)
            }
            _ if path.is_dir() => Program::among(own_files_below(path)?, assignment, languages),
            _ => Self::at(path, assignment, languages)?.program,
        };
        let program = python2::detect(program.built_for(assignment), Evidence::Syntax, languages);
        Ok(Self { name: files::name_of(path), program })
    }

    pub fn entry_point(&self) -> Option<&Path> {
        let Program::Source(source) = &self.program else { return None };
        source.files.first().map(|file| file.path.as_path())
    }

    pub fn command(words: Vec<OsString>) -> Result<Self> {
        let program = Path::new(words.first().map_or("".as_ref(), OsString::as_os_str));
        if which(program).is_none() {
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
    pub fn among(files: Vec<SourceFile>, assignment: Assignment, languages: &Languages) -> Self {
        let chosen = entry::choose(files, assignment, languages);
        let program = chosen.map_or_else(Self::Unclear, Self::Source);
        python2::detect(program.built_for(assignment), Evidence::FirstLine, languages)
    }

    fn built_for(mut self, assignment: Assignment) -> Self {
        let flag = "-DONLINE_JUDGE".to_owned();
        if let Self::Source(Source { language, .. }) = &mut self
            && assignment.online_judge
            && language.is_c_family()
            && !language.flags.contains(&flag)
        {
            Arc::make_mut(language).flags.0.push(flag);
        }
        self
    }

    /// With those of `spares` that it names.
    pub fn drawing_on(self, spares: &[SourceFile]) -> Self {
        match self {
            Self::Source(source) => Self::Source(assemble::draw_on(source, spares)),
            other => other,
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
    let source = scan::Node::read(SourceFile::alone(path), language);
    let mut names = beside(path).ok()?.into_iter().map(|file| file.name);
    names.find(|name| {
        (language.is_source(name) || language.is_companion(name)) && source.uses(name, language)
    })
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
        entry.depth() == 0
            || !(is_junk(name)
                || is_generated(&name.to_string_lossy())
                || entry.file_type().is_dir() && foreign())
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

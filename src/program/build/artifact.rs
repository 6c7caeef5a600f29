//! A program that is ready to run: its command, its variables and its data files.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::model::{BuildInfo, Limits};
use crate::program::cache;
use crate::program::language::{Language, template};
use crate::program::submission::SourceFile;
use crate::sandbox::{Job, View, WorkDir};
use crate::support::command::Template;
use crate::support::digest::Digest;
use crate::support::files::walk::Walk;
use crate::support::files::{name_of, read_at_most, stem_of};
use crate::support::units::ByteSize;

/// In the cache entry of a solver: the lists of what its compiler read.
pub(super) const READS: &str = ".reads";

#[derive(Debug)]
pub struct Artifact {
    pub language: Arc<Language>,
    pub info: BuildInfo,
    /// The files that it was made from, the entry point first.
    pub sources: Vec<PathBuf>,
    /// Those that a suite's tests are laid over.
    pub project_files: Vec<SourceFile>,
    /// `None` runs it under limits only.
    pub view: Option<View>,
    /// `None` is the scratch folder.
    pub cwd: Option<PathBuf>,
    pub(super) command: Vec<OsString>,
    /// The user's own command as it was typed, before its paths were made absolute.
    pub(super) typed: Vec<OsString>,
    pub(super) env: Vec<(OsString, OsString)>,
    /// Its entry in the cache, unless it is a command.
    pub(super) folder: Option<PathBuf>,
    /// Each data file's name in the working folder, and its place in the cache.
    pub(super) data: Vec<(PathBuf, PathBuf)>,
    /// What a message calls a file, and what its author does.
    pub(super) aliases: Vec<(String, String)>,
}

impl Artifact {
    /// One run of it, with no input.
    pub fn job<'a>(&self, args: &[String], limits: Limits) -> Job<'a> {
        let fill = |word| self.for_memory(word, limits.memory);
        let mut command: Vec<_> = self.command.iter().map(|word| fill(word).into_owned()).collect();
        for word in args {
            command.push(word.into());
        }
        let mut job = Job { cwd: self.cwd.clone(), ..Job::new(command, &[], limits) };
        for (name, value) in &self.env {
            job.env.push((name.clone(), fill(value).into_owned()));
        }
        job
    }

    /// One run on a case that gives or expects `case_files`. An argument that names one of
    /// them means the case's, whatever lies in the user's own folder.
    pub fn case_job<'a>(
        &self,
        limits: Limits,
        case_files: &[&str],
        is_randomized: bool,
    ) -> Job<'a> {
        // AddressSanitizer before GCC 13 crashes at random on some kernels' random addresses.
        let is_randomized = is_randomized && !self.language.is_sanitized;
        let mut job = Job { is_randomized, ..self.job(&[], limits) };
        for (word, typed) in job.command.iter_mut().zip(&self.typed).skip(1) {
            let parts = Path::new(typed).components().filter(|part| *part != Component::CurDir);
            if case_files.iter().any(|name| parts.clone().eq(Path::new(name).components())) {
                word.clone_from(typed);
            }
        }
        job
    }

    /// Puts its data files into the working folder of the next run, but for the `case_files`.
    pub fn put_data(&self, work_dir: &mut WorkDir, case_files: &[&str]) -> io::Result<()> {
        let clashes = |name: &Path| {
            case_files.iter().any(|it| {
                name.starts_with(it) && !it.ends_with('/') || Path::new(it).starts_with(name)
            })
        };
        let mut own = self.data.iter().filter(|(name, _)| !clashes(name));
        own.try_for_each(|(name, path)| work_dir.put(name, &mut File::open(path)?))
    }

    /// The words that start it.
    pub fn words(&self) -> &[OsString] {
        &self.command
    }

    /// The words that its author would start it with.
    pub fn as_typed(&self) -> Vec<OsString> {
        let Some(entry) = self.sources.first().filter(|_| self.typed.is_empty()) else {
            return self.typed.clone();
        };
        let tool = template::tool_of(&self.language.commands.run).map(|it| name_of(it.as_ref()));
        let words = match tool {
            _ if !self.language.is_source(entry) => vec![format!("./{}", name_of(entry))],
            Some(tool) if self.language.syntax.class_based => vec![tool, stem_of(entry)],
            Some(tool) if self.language.interpreted => vec![tool, name_of(entry)],
            _ => vec![format!("./{}", stem_of(entry))],
        };
        words.into_iter().map(Into::into).collect::<Vec<_>>()
    }

    pub fn has_data(&self, name: &Path) -> bool {
        self.data.iter().any(|(own, _)| own == name)
    }

    fn for_memory<'a>(&self, word: &'a OsString, memory: ByteSize) -> Cow<'a, OsStr> {
        if self.folder.is_some()
            && memchr::memchr(b'{', word.as_encoded_bytes()).is_some()
            && let Some(word) = word.to_str()
        {
            let filled = Template::new(word).fill(|name| template::memory_value(name, memory));
            return Cow::Owned(filled.into());
        }
        Cow::Borrowed(word)
    }

    /// A message of the program's, with its files named as their author knows them.
    pub fn in_authors_terms(&self, message: &str) -> String {
        rename(message, &self.aliases)
    }

    /// The start of each of its source files, to be searched.
    pub fn source_text(&self) -> String {
        let files = self.folder.iter().flat_map(|folder| Walk::new(folder).readable_files());
        let is_script = |path: &Path| self.command.iter().skip(1).any(|word| word == path);
        let sources = files.filter(|file| self.language.is_code(file) || is_script(file));
        let read = |path| read_at_most(File::open(path)?, 1 << 20);
        let texts = sources.flat_map(read);
        texts.map(|text| String::from_utf8_lossy(&text).into_owned()).collect()
    }

    /// The lists of the files that its build read beyond what identifies it. `None` if they are not known.
    pub fn build_reads(&self) -> Option<Vec<Digest>> {
        match self.folder.as_ref().map(|folder| std::fs::read(folder.join(READS))) {
            Some(Ok(json)) => serde_json::from_slice(&json).ok()?,
            _ => self.folder.as_ref().is_none_or(|folder| folder.exists()).then(Vec::new),
        }
    }

    /// False once the cache has been deleted or damaged under it.
    pub fn is_intact(&self) -> bool {
        self.folder.as_deref().is_none_or(cache::is_intact)
    }
}

pub(super) fn rename(message: &str, aliases: &[(String, String)]) -> String {
    aliases.iter().fold(message.to_owned(), |message, (ours, theirs)| message.replace(ours, theirs))
}

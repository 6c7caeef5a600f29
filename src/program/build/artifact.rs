//! A program that is ready to run: its command, its variables and its data files.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::aliases::Aliases;
use crate::model::{BuildInfo, Limits};
use crate::program::cache;
use crate::program::language::surroundings::Reach;
use crate::program::language::{Language, template};
use crate::program::submission::{Form, SourceFile};
use crate::sandbox::{Job, View, WarmStart, WorkDir};
use crate::support::command::OsCommand;
use crate::support::digest::Digest;
use crate::support::files::{name_of, stem_of};
use crate::support::units::ByteSize;

/// The file in a solver's cache entry that holds the lists of what its compiler read.
pub(super) const READS: &str = ".ojudge-reads";

#[derive(Debug)]
pub struct Artifact {
    pub language: Arc<Language>,
    pub info: BuildInfo,
    /// The files that the program was made from, the entry point first.
    pub sources: Vec<PathBuf>,
    /// The files that a suite's tests are laid over.
    pub project_files: Vec<SourceFile>,
    /// What the program may read. With `None` it runs under limits only.
    pub view: Option<View>,
    /// `None` is the scratch folder.
    pub cwd: Option<PathBuf>,
    pub(super) command: OsCommand,
    /// The user's own command as it was typed, before its paths were made absolute. `None` for a
    /// command that comes from a language's table.
    pub(super) typed: Option<OsCommand>,
    pub(super) env: Vec<(OsString, OsString)>,
    /// The program's entry in the cache. A command has none.
    pub(super) folder: Option<PathBuf>,
    /// What is put into the working folder before each run. The files lie in the cache.
    pub(super) data: Vec<SourceFile>,
    pub(super) aliases: Aliases,
    /// `None` if the program always starts cold.
    pub(super) warm: Option<Warm>,
}

#[derive(Debug)]
pub(super) struct Warm {
    start: WarmStart,
    is_given_up: AtomicBool,
}

impl Artifact {
    /// One run of the program, with no input.
    pub fn job<'a>(&self, args: &[String], limits: Limits) -> Job<'a> {
        let mut words = self.command_within(limits.memory).lower();
        words.extend(args.iter().map(OsString::from));
        self.job_of(words, limits)
    }

    fn job_of<'a>(&self, mut words: Vec<OsString>, limits: Limits) -> Job<'a> {
        if let Some(surroundings) = self.language.surroundings()
            && surroundings.reach == Reach::BuildAndRuns
        {
            words = surroundings.around(words);
        }
        let fill = |value: &OsStr| self.with_memory_limit(value, limits.memory);
        Job {
            cwd: self.cwd.clone(),
            env: self.env.iter().map(|(name, value)| (name.clone(), fill(value))).collect(),
            ..Job::new(words, &[], limits)
        }
    }

    fn command_within(&self, memory: ByteSize) -> OsCommand {
        self.command.map_words(|_, word| self.with_memory_limit(word, memory))
    }

    fn with_memory_limit(&self, word: &OsStr, memory: ByteSize) -> OsString {
        let is_command = self.folder.is_none();
        if is_command { word.to_owned() } else { template::with_memory_limit(word, memory) }
    }

    /// The program's command for a case that gives or expects `case_files`. An argument that names
    /// one of them means the case's, whatever lies in the user's own folder.
    pub fn case_command(&self, memory: ByteSize, case_files: &[&str]) -> OsCommand {
        let command = self.command_within(memory);
        let Some(typed) = &self.typed else { return command };
        let typed = typed.lower();
        let is_case_file = |word| case_files.iter().any(|name| names_case_file(word, name));
        command.map_words(|index, word| match typed.get(index) {
            Some(argument) if index > 0 && is_case_file(argument) => argument.clone(),
            _ => word.to_owned(),
        })
    }

    /// One run on a case. `words` are all that the case starts, made from [`Self::case_command`].
    pub fn case_job<'a>(
        &self,
        words: Vec<OsString>,
        limits: Limits,
        is_randomized: bool,
    ) -> Job<'a> {
        let mut job = self.job_of(words, limits);
        // AddressSanitizer before GCC 13 crashes at random on some kernels' random addresses.
        job.is_randomized = is_randomized && !self.language.is_sanitized;
        job
    }

    pub(in crate::program) fn set_warm_start(&mut self, start: WarmStart) {
        self.warm = Some(Warm { start, is_given_up: AtomicBool::new(false) });
    }

    /// Lets the job start warm, if the program can and the job starts nothing else.
    pub fn allow_warm_start(&self, job: &mut Job) {
        if let Some(warm) = &self.warm
            && self.starts_warm()
            && job.command.starts_with(&self.command_within(job.limits.memory).lower())
        {
            job.warm_start = Some(warm.start.clone());
        }
    }

    /// True even after [`Self::give_up_warm_start`].
    pub fn has_warm_start(&self) -> bool {
        self.warm.is_some()
    }

    /// Whether the program has a warm start that is not given up.
    pub fn starts_warm(&self) -> bool {
        self.warm.as_ref().is_some_and(|warm| !warm.is_given_up.load(Ordering::Relaxed))
    }

    /// From now on, the program starts cold.
    pub fn give_up_warm_start(&self) {
        if let Some(warm) = &self.warm {
            warm.is_given_up.store(true, Ordering::Relaxed);
        }
    }

    /// Puts the data files into the working folder of the next run, except where the `case_files` go.
    pub fn put_data(&self, work_dir: &mut WorkDir, case_files: &[&str]) -> io::Result<()> {
        for file in &self.data {
            if case_files.iter().any(|case_file| clashes(file, case_file)) {
                continue;
            }
            if file.form.has_content() {
                work_dir.put(&file.name, &mut File::open(&file.path)?)?;
            } else {
                put(work_dir, &file.name, &file.form, &[])?;
            }
        }
        Ok(())
    }

    pub fn has_data(&self, name: &Path) -> bool {
        self.data.iter().any(|file| file.name == name)
    }

    /// Whether `path` is a data file, or a folder that holds one.
    pub fn has_data_in(&self, path: &Path) -> bool {
        self.data.iter().any(|file| file.name.starts_with(path))
    }

    pub fn command(&self) -> &OsCommand {
        &self.command
    }

    /// The command that the program's author would start it with.
    pub fn as_typed(&self) -> OsCommand {
        if let Some(typed) = &self.typed {
            return typed.clone();
        }
        let Some(entry) = self.sources.first() else { return OsCommand::Words(Vec::new()) };
        let tool =
            template::tool_of(&self.language.commands.run).map(|tool| name_of(tool.as_ref()));
        let words = match tool {
            _ if !self.language.is_source(entry) => vec![format!("./{}", name_of(entry))],
            Some(tool) if self.language.syntax.class_based => vec![tool, stem_of(entry)],
            Some(tool) if self.language.interpreted => vec![tool, name_of(entry)],
            _ => vec![format!("./{}", stem_of(entry))],
        };
        OsCommand::Words(words.into_iter().map(Into::into).collect())
    }

    /// A message of the program's, with its files named as their author knows them.
    pub fn in_authors_terms(&self, message: &str) -> String {
        self.aliases.apply(message)
    }

    /// The lists of the files that the build read, beyond those that identify the program.
    /// `None` if they are not known.
    pub fn build_reads(&self) -> Option<Vec<Digest>> {
        let Some(folder) = &self.folder else { return Some(Vec::new()) };
        match fs::read(folder.join(READS)) {
            Ok(json) => serde_json::from_slice::<Option<Vec<Digest>>>(&json).ok().flatten(),
            // Only a build in place reads files that its identity does not cover.
            Err(_) if folder.exists() => Some(Vec::new()),
            Err(_) => None,
        }
    }

    /// False once the program's cache entry has been deleted or damaged.
    pub fn is_intact(&self) -> bool {
        self.folder.as_deref().is_none_or(cache::is_intact)
    }
}

/// Whether an argument is the name of a case's file, with or without `./`.
fn names_case_file(argument: &OsStr, case_file: &str) -> bool {
    let parts = Path::new(argument).components().filter(|part| *part != Component::CurDir);
    parts.eq(Path::new(case_file).components())
}

/// Whether a data file would stand in the way of a case's file. A case's folder ends in `/`, and
/// may hold data files.
fn clashes(data: &SourceFile, case_file: &str) -> bool {
    let is_folder = case_file.ends_with('/');
    (data.form != Form::Folder && Path::new(case_file).starts_with(&data.name))
        || (!is_folder && data.name.starts_with(case_file))
}

/// Puts a file, a folder or a link into the working folder of the next run.
pub(super) fn put(
    work_dir: &mut WorkDir,
    name: &Path,
    form: &Form,
    mut content: &[u8],
) -> io::Result<()> {
    match form {
        Form::Folder => work_dir.put(&name.join(""), &mut content),
        Form::Link(target) => work_dir.put_link(name, target),
        _ => work_dir.put(name, &mut content),
    }
}

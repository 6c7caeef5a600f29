//! Makes a submission of a path or a command: a stranger's, or one of a problem's own.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::assemble::{Assembled, assemble};
use super::executable::{self, Interpreters};
use super::scan::{self, ScannedFile};
use super::{
    Assignment, Program, Rules, SourceFile, Submission, Supplied, data, folder, is_scripted, links,
    own_files_below, scripted,
};
use crate::program::language::{Language, Languages};
use crate::program::notebook::has_notebook_name;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::text::{display_path, shell_words};

impl Submission {
    /// A stranger's file or folder.
    pub fn at(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        links::refuse_foreign(path, assignment.private)?;
        Self::through_any_link(path, assignment, languages)
    }

    fn through_any_link(
        path: &Path,
        assignment: Assignment,
        languages: &Languages,
    ) -> Result<Self> {
        let languages = assignment.rules.languages(languages);
        let handed_in;
        let program;
        if fs::metadata(path).at(path)?.is_dir() {
            handed_in = folder::handed_in_below(path, assignment.private)?;
            program = program_in_folder(&handed_in, assignment, languages);
            refuse_project_in_problem(path, &program, assignment)?;
        } else {
            handed_in = vec![SourceFile::alone(path)];
            program = program_in_file(path, assignment, languages)?;
        }
        let program = program.with_suite_files(|| Ok(handed_in), assignment, languages);
        Ok(Self { name: display_path(path), program })
    }

    /// One of a problem's own programs, which may also use the files beside it that it names.
    pub fn own(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Self> {
        let rules = &assignment.rules.for_own_programs();
        let assignment = Assignment { rules, ..assignment };
        let languages = rules.languages(languages);

        let handed_in = if path.is_dir() {
            folder::own_program_below(path)?
        } else {
            vec![SourceFile::alone(path)]
        };
        let program = if path.is_dir() {
            program_in_folder(&handed_in, assignment, languages)
        } else if path.is_file()
            && assignment.project.is_none()
            && let Some(language) = languages.of_file(path)
            && executable::recognise(path, Interpreters::Installed, languages)?.is_none()
        {
            program_with_neighbours(path, language, assignment, languages)?
        } else {
            Self::through_any_link(path, assignment, languages)?.program
        };
        let program = program
            .with_suite_files(|| Ok(handed_in), assignment, languages)
            .in_any_language_version(languages);
        Ok(Self { name: files::name_of(path), program })
    }

    /// A folder of a problem's own, which starts from the file `entry` below it.
    pub fn own_with_entry(
        path: &Path,
        entry: &Path,
        assignment: Assignment,
        languages: &Languages,
    ) -> Result<Self> {
        let rules = &assignment.rules.for_own_programs();
        let assignment = Assignment { rules, ..assignment };
        let languages = rules.languages(languages);

        let files = own_files_below(path)?;
        let no_source =
            || Error::file(path.join(entry), "is no source file, and cannot be the entry point");
        let language = languages.of_file(entry).ok_or_else(no_source)?;
        let own = scan::scan(&files, language);
        let entry_index = own.iter().position(|file| file.name() == entry).ok_or_else(no_source)?;
        let assembled = assemble(&own, entry_index, assignment, language);
        let program = Program::complete(assembled, &files, assignment, languages)
            .in_any_language_version(languages);
        Ok(Self { name: files::name_of(path), program })
    }

    pub fn entry_point(&self) -> Option<&Path> {
        match &self.program {
            Program::Source(source) => source.files.first().map(|file| file.path.as_path()),
            Program::Solver(solver) => Some(&solver.file),
            _ => None,
        }
    }

    /// The user's own command, with its arguments.
    pub fn command(words: Vec<OsString>) -> Result<Self> {
        let program = words.first().map_or(Path::new(""), Path::new);
        if which::which(program).is_err() {
            let fix = if program.is_file() {
                "give it before any `--`, as the submission, or name its interpreter first"
            } else {
                "check its spelling; the command is not passed through a shell"
            };
            return Err(Error::file(program, "no such command").fix(fix));
        }
        let name = shell_words(words.iter().map(|word| word.to_string_lossy()));
        Ok(Self { name, program: Program::Command(words) })
    }
}

fn program_in_folder(
    files: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) -> Program {
    Program::among(files, assignment, languages).or_cargo(files, assignment, languages)
}

fn program_in_file(path: &Path, assignment: Assignment, languages: &Languages) -> Result<Program> {
    let files = [SourceFile::alone(path)];
    if assignment.project.is_some() || has_notebook_name(path) {
        return Ok(Program::among(&files, assignment, languages));
    }
    Ok(match executable::recognise(path, Interpreters::Installed, languages)? {
        Some(source) => Program::complete(Assembled::at_top(source), &files, assignment, languages),
        None => Program::among(&files, assignment, languages).judged_alone(path),
    })
}

/// The source at `path`, with the files beside it that it imports.
fn program_with_neighbours(
    path: &Path,
    language: &Arc<Language>,
    assignment: Assignment,
    languages: &Languages,
) -> Result<Program> {
    let mut files = vec![ScannedFile::read(SourceFile::alone(path), language)];
    let mut neighbours = scan::scan(&folder::beside(path)?, language);
    scan::add_imported(&mut files, &mut neighbours, language);
    let assembled = assemble(&files, 0, assignment, language);
    Ok(Program::complete(assembled, &[], assignment, languages).judged_alone(path))
}

/// A project's build, and a suite's tests, get every file in the submission's `folder`.
fn refuse_project_in_problem(
    folder: &Path,
    program: &Program,
    assignment: Assignment,
) -> Result<()> {
    let Program::Source(source) = program else { return Ok(()) };
    let takes_all_files = source.language.project.is_some() || assignment.for_suites.is_some();
    if takes_all_files && assignment.private.contains(&folder.canonicalize().at(folder)?) {
        let cause = "is the problem's own folder, so its build could read the answers";
        return Err(Error::file(folder, cause).fix("give the project a folder of its own"));
    }
    Ok(())
}

/// A checker, validator or generator.
pub fn tool(path: &Path, languages: &Languages) -> Result<Program> {
    let assignment = Assignment {
        id: &files::stem_of(path),
        supplied: &Supplied::default(),
        case_files: [None; 2],
        private: &[],
        rules: &Rules::default(),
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
        Program::Source(mut source) => {
            // No report shows a tool's warnings.
            Arc::make_mut(&mut source.language).drop_warning_flags();
            Ok(Program::Source(source))
        }
        program => Ok(program),
    }
}

//! Makes a submission of a path or a command: a stranger's, or one of a problem's own.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::executable::{self, Interpreters};
use super::scan::{self, ScannedFile};
use super::{
    Assignment, Program, Rules, SourceFile, Submission, Supplied, assemble, data, files_below,
    folder, is_scripted, own_files_below, scripted,
};
use crate::program::language::Languages;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::text::{display_path, shell_words};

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

//! Finds the program among a submission's files, and settles its interpreter, flags and data.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assemble::{self, Assembled};
use super::executable::{self, Interpreters};
use super::kept::Kept;
use super::{
    Assignment, Need, Program, Source, SourceFile, data, doubts, entry, folder, missing_tool,
    notebooks, python2, scan,
};
use crate::model::{DoubtCause, UnclearCause};
use crate::program::language::{Languages, SCRIPT};
use crate::support::error::Result;

impl Program {
    /// The one program among these files.
    pub fn among(files: &[SourceFile], assignment: Assignment, languages: &Languages) -> Self {
        let languages = assignment.rules.languages(languages);
        // A project lists its notebooks by itself.
        let listed = match assignment.project {
            Some(_) => Ok(files.to_vec()),
            None => notebooks::as_scripts(files, assignment.rules, languages),
        };
        let Kept { mut work, passive, .. } = match listed {
            Ok(listed) => Kept::sort(&listed),
            Err(cause) => return Self::Unclear(cause),
        };
        let names = work.iter().map(|file| file.name.as_path());
        let languages = &*languages.for_files(names);
        if let Some(starter) = assignment.rules.only_starter(&work, assignment.supplied) {
            return Self::Missing(starter);
        }
        if let Some(project) = assignment.project {
            return match project.source(files, assignment, languages) {
                Ok(source) => match assignment.rules.too_much_code(&source) {
                    None => Self::Source(source),
                    Some(cause) => Self::Unclear(cause),
                },
                Err(cause) => Self::Unclear(cause),
            };
        }
        if let Some(project) = assignment.for_suites {
            project.remove_own_tests(&mut work, languages);
        }
        match entry::choose(&work, assignment, languages) {
            Ok(assembled) => {
                Self::complete(assembled, &[work, passive].concat(), assignment, languages)
            }
            Err(cause) => Self::Unclear(cause),
        }
    }

    /// With all that was `handed_in`, if the problem's suites need that beside the program.
    pub fn with_suite_files(
        mut self,
        handed_in: impl FnOnce() -> Result<Vec<SourceFile>>,
        assignment: Assignment,
        languages: &Languages,
    ) -> Self {
        if let Self::Source(source) = &mut self
            && let Some(project) = assignment.for_suites
        {
            let files = match handed_in() {
                Ok(files) => files,
                Err(error) => return Self::Unclear(UnclearCause::BadFile(error.to_string())),
            };
            match project.source(&files, assignment, languages) {
                Ok(whole) => source.for_suites = Some(Box::new(whole)),
                Err(cause) => return Self::Unclear(cause),
            }
        }
        self
    }

    /// A student's file whose language its `#!` line tells, and not its extension.
    pub fn script(file: &SourceFile, assignment: Assignment, languages: &Languages) -> Self {
        let languages = assignment.rules.languages(languages);
        match executable::recognise(&file.path, Interpreters::OnPath, languages) {
            Ok(Some(source)) => {
                let source = Source { files: vec![file.clone()], ..source };
                Self::complete(Assembled::at_top(source), &[], assignment, languages)
            }
            _ => Self::Unclear(UnclearCause::NoInterpreter { file: file.name.clone() }),
        }
    }

    /// Gives a program whose sources were chosen from `handed_in` its flags, data, doubts and
    /// interpreter.
    pub(super) fn complete(
        Assembled { mut source, folder }: Assembled,
        handed_in: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Self {
        if assignment.online_judge && source.language.syntax.preprocessor {
            Arc::make_mut(&mut source.language).add_flag("-DONLINE_JUDGE".to_owned());
        }
        if assignment.rules.function.is_some() {
            source.start_from_own_file();
        }
        source.add_flags_for_extension();
        data::add(&mut source, handed_in, &folder, assignment, languages);
        if source.language.interpreted {
            source.left_out.scripts_folder = folder_below_named_data(&source);
        }
        let work = Kept::sort(handed_in).work;
        doubts::add(&mut source, &work, assignment, languages);
        source.missing_tool = missing_tool::missing_tool(&work, &source.language);
        source.use_python2_if(python2::asks_for_python2, languages);
        source.use_named_interpreter();
        Self::under_rules(source, assignment, languages)
    }

    /// Applies the problem's rules: its allowed languages and size, its starter, its sanitizers and `[function]`.
    fn under_rules(mut source: Source, assignment: Assignment, languages: &Languages) -> Self {
        let rules = assignment.rules;
        let own: Vec<_> = source.files.iter().filter(|file| !file.is_supplied).cloned().collect();
        if !rules.allows(&source.language)
            && let Some(entry_point) = own.first()
        {
            return Self::Unclear(rules.refusal(entry_point, &source.language));
        }
        if let Some(cause) = rules.too_much_code(&source) {
            return Self::Unclear(cause);
        }
        // A `#!` script was not chosen among files, so nothing has compared it with the starter yet.
        if source.language.id == SCRIPT
            && let Some(starter) = rules.only_starter(&own, assignment.supplied)
        {
            return Self::Missing(starter);
        }
        if rules.sanitize {
            Arc::make_mut(&mut source.language).sanitize();
        }
        if let Some(function) = &rules.function {
            let Some(calling) = source.language.calling(function) else {
                let driven = languages.iter().filter(|known| known.calling(function).is_some());
                return Self::Unclear(UnclearCause::NoFunctionDriver {
                    language: source.language.name.clone(),
                    driven: driven.map(|known| known.name.clone()).collect(),
                });
            };
            source.language = Arc::new(calling);
        }
        Self::Source(source)
    }

    /// For a program that was given as the one file `path`: with a doubt if it needs another.
    pub(super) fn judged_alone(mut self, path: &Path) -> Self {
        if let Self::Source(source) = &mut self {
            let beside = folder::beside(path).unwrap_or_default();
            if let Some(cause) = doubts::include_out_of_reach(source, path, &beside) {
                source.doubts.push(cause.into());
            }
        }
        self
    }

    /// Lets the program be in Python 2 or C++20. A problem's own program was written for the tools
    /// of its day, and does not say so, whereas a student's `print x` is a mistake.
    pub(super) fn in_any_language_version(mut self, languages: &Languages) -> Self {
        if let Self::Source(source) = &mut self
            && source.language.project.is_none()
        {
            source.use_python2_if(python2::looks_like_python2, languages);
            let building = &mut Arc::make_mut(&mut source.language).building;
            building.may_need_cpp20 = building.gcc_options;
        }
        self
    }

    /// With those of `spares` that it needs.
    pub fn with_spares(mut self, spares: &[SourceFile]) -> Self {
        if let Self::Source(source) = &mut self
            && source.language.project.is_none()
        {
            assemble::add_spares(source, spares);
        }
        self
    }
}

impl Source {
    /// Takes the entry point from a supplied file that only looks like a driver.
    fn start_from_own_file(&mut self) {
        if let Some(own) = self.files.iter().position(|file| !file.is_supplied) {
            self.files[..=own].rotate_right(1);
            self.files[0].need = Need::Always;
        }
    }

    fn add_flags_for_extension(&mut self) {
        let Some(extension) = self.files.first().and_then(|file| file.name.extension()) else {
            return;
        };
        let extension = extension.to_string_lossy().to_lowercase();
        if let Some(flags) = self.language.commands.extension_flags.get(&extension).cloned() {
            Arc::make_mut(&mut self.language).commands.flags.0.splice(..0, flags.0);
        }
    }

    /// Changes to the language's other interpreter, such as PyPy, if the `#!` line asks for it.
    fn use_named_interpreter(&mut self) {
        let language = &self.language;
        let other = &language.installation.other_interpreter;
        if other.is_empty() {
            return;
        }
        let Some(entry_point) = self.files.iter().find(|file| !file.is_supplied) else { return };
        let Some(named) = executable::shebang(&scan::text_of(entry_point)) else { return };
        if !language.is_other_interpreter(&named[0]) {
            return;
        }
        if which::which(other).is_ok() {
            self.language = Arc::new(language.run_by(other));
        } else {
            let used = language.tool().unwrap_or_default().to_owned();
            self.doubts.push(DoubtCause::MissingInterpreter { wanted: other.clone(), used }.into());
        }
    }

    /// Changes to Python 2 if the entry point is a `.py` file whose text `is_python2`.
    fn use_python2_if(&mut self, is_python2: fn(&str) -> bool, languages: &Languages) {
        if let Some(entry_point) = self.files.first()
            && entry_point.name.extension().is_some_and(|extension| extension == "py")
            && let Some(python2) = languages.by_id("python2")
            && is_python2(&scan::text_of(entry_point))
        {
            self.language = python2.clone();
        }
    }
}

/// The way down to the sources' folder, if the program names a data file that lies outside it.
fn folder_below_named_data(source: &Source) -> Option<PathBuf> {
    let sources_folder = named_from(source.files.iter().find(|file| !file.is_supplied)?)?;
    let is_named =
        |file: &&SourceFile| file.need == Need::Included && !file.is_passive() && !file.is_supplied;
    let data_folders = source.data.iter().filter(is_named).filter_map(named_from);
    let mut ways_down = data_folders.filter_map(|top| sources_folder.strip_prefix(top).ok());
    ways_down.find(|way| !way.as_os_str().is_empty()).map(Path::to_owned)
}

/// The folder on the disk at which the file's name starts.
fn named_from(file: &SourceFile) -> Option<&Path> {
    file.path.ancestors().nth(file.name.components().count())
}

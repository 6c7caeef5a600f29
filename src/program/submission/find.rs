//! Finds the program among a submission's files, and settles its interpreter, flags and data.

use std::path::Path;
use std::sync::Arc;

use super::executable::{self, Interpreters};
use super::{
    Assignment, Program, Source, SourceFile, assemble, data, doubts, entry, folder, missing_tool,
    python2, scan,
};
use crate::model::{Doubt, DoubtKind};
use crate::program::language::{Languages, SCRIPT};
use crate::support::error::Result;
use crate::support::text::display_path;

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
    pub(super) fn of(
        mut source: Source,
        handed_in: &[SourceFile],
        folder: &Path,
        assignment: Assignment,
        languages: &Languages,
    ) -> Self {
        if assignment.online_judge && source.language.syntax.preprocessor {
            Arc::make_mut(&mut source.language).add_flag("-DONLINE_JUDGE".to_owned());
        }
        data::add(&mut source, handed_in, folder, assignment, languages);
        doubts::add(&mut source, handed_in, assignment, languages);
        source.missing_tool = missing_tool::missing_tool(handed_in, &source.language);
        source.use_python2_if(languages, |text| python2::named_version(text) == Some(2));
        source.use_named_interpreter();
        Self::under_rules(source, assignment)
    }

    pub(super) fn under_rules(
        mut source: Source,
        Assignment { rules, supplied, .. }: Assignment,
    ) -> Self {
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

    pub(super) fn judged_alone(mut self, path: &Path) -> Self {
        if let Self::Source(source) = &mut self {
            let beside = folder::beside(path).unwrap_or_default();
            source.doubts.extend(doubts::out_of_reach(source, path, &beside));
        }
        self
    }

    /// A problem's own program was written for the tools of its day, and does not say so. A
    /// student's `print x` is a mistake.
    pub(super) fn of_any_version(mut self, languages: &Languages) -> Self {
        if let Self::Source(source) = &mut self
            && source.language.project.is_none()
        {
            source.use_python2_if(languages, |text| {
                python2::named_version(text).is_none() && python2::has_old_syntax(text)
            });
            Arc::make_mut(&mut source.language).building.may_need_cpp20 =
                source.language.building.gcc_options;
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
    fn use_named_interpreter(&mut self) {
        let (language, other) = (&self.language, &self.language.installation.other_interpreter);
        let entry = self.files.iter().find(|it| !it.is_supplied).filter(|_| !other.is_empty());
        let named = entry.and_then(|entry| executable::shebang(&scan::text_of(entry)));
        if !named.is_some_and(|words| language.is_other_interpreter(&words[0])) {
            return;
        }
        if which::which(other).is_ok() {
            self.language = Arc::new(language.run_by(other));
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
            && let Some(python2) = languages.by_id("python2")
            && is_old(&scan::text_of(entry))
        {
            self.language = python2.clone();
        }
    }
}

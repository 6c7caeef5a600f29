//! A problem that a loader is filling in. Every path that enters it lies inside the package.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use super::config::{OtherKeys, quoted};
use crate::model::{Comparison, Group, ProblemInfo, Scoring};
use crate::problem::load::discover::{CaseFiles, Found, Search, search};
use crate::problem::workspace::settings::Settings;
use crate::problem::{
    Authoring, Case, CaseSettings, CaseSetup, Check, Checker, Example, Expectation, Folders,
    Origin, Problem, Protocol, ScoreUnit, SubmissionSetup, Timing, UnverifiedPart,
};
use crate::program::language::Languages;
use crate::program::submission::{self, Program, SourceFile};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::name_of;
use crate::support::files::walk::Walk;
use crate::support::text::{display_path, visible};

/// The points of a package that states none.
pub const FULL_POINTS: f64 = 100.0;

/// In bytes. A file's name may have 255, and needs an extension.
const LONGEST_NAME: usize = 240;

/// In the order in which a reference is chosen among the accepted submissions.
const USUAL_LANGUAGES: [&str; 4] = ["cpp", "c", "python", "java"];

pub struct Draft<'a> {
    pub problem: Problem,
    pub languages: &'a Languages,
    /// The whole package, of which the problem's folder may be a part.
    top: PathBuf,
    case_names: HashSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(id: &str, root: &Path, settings: &'a Settings) -> Result<Self> {
        let root = root.canonicalize().at(root)?;
        let problem = Problem {
            info: ProblemInfo { id: id.to_owned(), title: id.to_owned(), ..ProblemInfo::default() },
            folders: Folders {
                root: root.clone(),
                cases: root.clone(),
                private: vec![root.clone()],
            },
            origin: Origin { is_package: true, ..Origin::default() },
            limits: settings.limits,
            timing: Timing::default(),
            check: Check::Compare(Comparison::default()),
            objective: None,
            submission: SubmissionSetup { online_judge: true, ..SubmissionSetup::default() },
            authoring: Authoring::default(),
            case_setup: CaseSetup::default(),
            cases: Vec::new(),
            suites: Vec::new(),
            unanswered: Vec::new(),
            warnings: Vec::new(),
        };
        Ok(Self { problem, languages: &settings.languages, top: root, case_names: HashSet::new() })
    }

    pub fn root(&self) -> PathBuf {
        self.problem.folders.root.clone()
    }

    /// The file that `config` names, by a path from the package's top.
    pub fn named(&self, config: &Path, name: &str) -> Result<PathBuf> {
        let relative = PathBuf::from(name.trim().replace('\\', "/"));
        let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !relative.components().all(is_plain) {
            return Err(Error::file(config, format!("{} lies outside the package", quoted(name)))
                .fix("put the file into the package, and name it by its path from there"));
        }
        let path = self.problem.folders.root.join(relative);
        if !path.is_file() {
            return Err(Error::file(config, format!("names {}, which is not there", quoted(name)))
                .fix("add the file to the package, or correct its name"));
        }
        self.confine(&path)?;
        Ok(path)
    }

    /// Where `path` really lies. Fails if a link leads from it out of the package.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        match path.canonicalize() {
            Ok(real) if real.starts_with(&self.top) => Ok(real),
            Ok(_) => Err(Error::file(path, "a link leads from here to outside the package")
                .fix("replace the link by a copy of what it leads to, if you trust the package")),
            Err(_) => Ok(path.to_owned()),
        }
    }

    /// Fails if `path`, or anything below it, leads out of the package.
    pub fn confine(&self, path: &Path) -> Result<()> {
        self.resolve(path)?;
        let below = Walk::new(path).without_root().readable_entries();
        let mut links = below.filter(|entry| entry.path_is_symlink());
        links.try_for_each(|link| self.resolve(link.path()).map(drop))
    }

    /// The pairs of files, found as in a bare folder.
    pub fn discovered_cases(&mut self) -> Result<Vec<CaseFiles>> {
        let Found { cases, warning, .. } = search(&self.problem.folders.cases, &Search::default())?;
        self.problem.warnings.extend(warning);
        Ok(cases)
    }

    /// Whether a file is a source or a header in some language.
    pub fn is_code(&self, file: &Path) -> bool {
        self.languages
            .iter()
            .any(|language| language.is_source(file) || language.is_companion(file))
    }

    /// For what would be judged differently here than in the package's own system. That is an
    /// error, unless the user allows it.
    pub fn cannot_do(&mut self, path: &Path, text: impl Display) {
        let part = format!("{}: {text}", display_path(path));
        if !self.problem.origin.unsupported.contains(&part) {
            self.problem.origin.unsupported.push(part);
        }
    }

    /// `unsupported` lists the format's keys that ojudge cannot carry out, with spaces between them.
    pub fn cannot_do_keys(&mut self, path: &Path, keys: &OtherKeys, unsupported: &str) {
        for key in unsupported.split(' ').filter(|key| keys.contains_key(*key)) {
            self.cannot_do(path, format!("{} is not supported", quoted(key)));
        }
    }

    /// For a likely slip of the package's author, which its own system treats the same way.
    pub fn warn(&mut self, path: &Path, text: impl Display) {
        let warning = format!("{}: {text}", display_path(path));
        if !self.problem.warnings.contains(&warning) {
            self.problem.warnings.push(warning);
        }
    }

    /// `harmless` lists the keys that cannot change a verdict, with spaces between them.
    pub fn warn_of_keys(&mut self, path: &Path, keys: &OtherKeys, harmless: &str) {
        for key in keys.keys().filter(|key| harmless.split(' ').all(|known| known != *key)) {
            self.warn_of_key(path, key);
        }
    }

    pub fn warn_of_key(&mut self, path: &Path, key: &str) {
        self.warn(path, format!("{} is not supported, and has no effect", quoted(key)));
    }

    /// A part of the package that `verify` cannot use. Other programs are judged as well without it.
    pub fn skip_in_verify(&mut self, path: &Path, reason: impl Display) {
        let name = path.strip_prefix(&self.problem.folders.root).unwrap_or(path);
        self.problem.origin.unverified.push(UnverifiedPart {
            name: name.to_string_lossy().into_owned(),
            reason: reason.to_string(),
        });
    }

    /// Gives a source of the package to every submission.
    pub fn supply(&mut self, path: PathBuf) {
        self.problem.submission.supplied.default.push(SourceFile::new(name_of(&path), path));
    }

    /// Gives the new group's index. A name that could not be a folder's is changed.
    pub fn add_group(&mut self, name: &str, points: f64, scoring: Scoring) -> usize {
        let groups = &mut self.problem.info.groups;
        let name = unused(plain_name(name), |name| groups.iter().any(|group| group.name == name));
        groups.push(Group { name, points, scoring, ..Group::default() });
        groups.len() - 1
    }

    pub fn group(&mut self, index: usize) -> &mut Group {
        &mut self.problem.info.groups[index]
    }

    /// Makes one group's points depend on another's cases.
    pub fn require(&mut self, group: usize, required: usize) {
        let name = self.group(required).name.clone();
        self.group(group).requires.push(name);
    }

    /// Gives the name that the case gets, which no other case has.
    pub fn add_case(&mut self, case: Case, settings: CaseSettings) -> String {
        let name = unused(plain_name(&case.name), |name| self.case_names.contains(name));
        self.case_names.insert(name.clone());
        self.set_for(&name, settings);
        self.group(case.group).case_count += 1;
        self.problem.cases.push(Case { name: name.clone(), ..case });
        name
    }

    /// `name` is a case's or a folder's, or empty for all cases.
    pub fn set_for(&mut self, name: &str, settings: CaseSettings) {
        if settings != CaseSettings::default() {
            let name = if name.is_empty() { String::new() } else { plain_name(name) };
            self.problem.case_setup.settings.insert(name, settings);
        }
    }

    /// Adds to a group whose points are the sum of its cases'.
    pub fn add_case_points(&mut self, group: usize, case: String, points: f64) {
        self.group(group).points += points;
        self.group(group).case_points.insert(case, points);
    }

    pub fn checker(&self, path: &Path, protocol: Protocol, score: ScoreUnit) -> Result<Checker> {
        self.confine(path)?;
        let checker = Checker { score, ..Checker::at(path, protocol, self.languages)? };
        self.confine_program(&checker.program)?;
        Ok(checker)
    }

    pub fn add_validator(&mut self, path: &Path) {
        let program = self.confine(path).and_then(|()| submission::tool(path, self.languages));
        match program.and_then(|program| self.confine_program(&program)) {
            Ok(()) => self.problem.authoring.validators.push(path.to_owned()),
            Err(error) => self.skip_program(path, &error),
        }
    }

    /// `folder` names the example's kind, as a subfolder of `submissions/` does.
    pub fn add_example(&mut self, folder: &str, path: &Path, expected: Vec<Expectation>) {
        let name = format!("{folder}/{}", name_of(path));
        match self.runnable(Example { name, path: path.to_owned(), expected }) {
            Ok(example) => {
                if let Ok(examples) = &mut self.problem.authoring.examples {
                    examples.push(example);
                }
            }
            Err(error) => self.skip_program(path, &error),
        }
    }

    /// Fails if the example cannot be run here.
    fn runnable(&self, mut example: Example) -> Result<Example> {
        self.confine(&example.path)?;
        let program = example.submission(self.problem.assignment(), self.languages)?.program;
        match &program {
            Program::Unclear(cause) => return Err(Error::file(&example.path, cause)),
            Program::Source(source) if source.language.files.fallback > 0 => {
                // Few machines have such a language, and the time limit must not depend on which do.
                for rule in &mut example.expected {
                    rule.untimed = true;
                }
                if source.language.tool().is_some_and(|tool| which::which(tool).is_err()) {
                    return Err(Error::input(&source.language.installation.install));
                }
            }
            _ => {}
        }
        self.confine_program(&program)?;
        Ok(example)
    }

    fn skip_program(&mut self, path: &Path, error: &Error) {
        let reason = match path.extension() {
            Some(extension)
                if !path.is_symlink()
                    && self.languages.for_files([path]).of_file(path).is_none() =>
            {
                let extension = visible(extension.as_encoded_bytes());
                format!(
                    "not run: no language has the extension .{extension}; ojudge.toml can add one"
                )
            }
            _ => format!("not run: {error}"),
        };
        self.skip_in_verify(path, reason);
    }

    /// A program draws on the files beside it, which may be links.
    fn confine_program(&self, program: &Program) -> Result<()> {
        let Program::Source(source) = program else { return Ok(()) };
        source.files.iter().try_for_each(|file| self.confine(&file.path))
    }

    pub fn finish(mut self) -> Result<Problem> {
        if self.problem.cases.is_empty() {
            let hints: String =
                self.problem.warnings.iter().take(3).map(|hint| format!("\n  {hint}")).collect();
            return Err(Error::file(&self.problem.folders.cases, format!("no case found{hints}"))
                .for_lack_of_cases()
                .fix("get the package with its test data, or run its generators"));
        }
        self.problem.info.case_count = self.problem.cases.len();
        self.drop_empty_groups();
        self.choose_reference();
        Ok(self.problem)
    }

    fn drop_empty_groups(&mut self) {
        let Problem { info, cases, .. } = &mut self.problem;
        let kept: Vec<usize> =
            (0..info.groups.len()).filter(|&index| info.groups[index].case_count > 0).collect();
        for case in cases {
            case.group = kept.partition_point(|&index| index < case.group);
        }
        let empty: Vec<_> = info.groups.extract_if(.., |group| group.case_count == 0).collect();
        for group in &mut info.groups {
            let is_left = |name: &String| empty.iter().all(|gone| gone.name != *name);
            group.requires.retain(is_left);
            group.requires_any.retain(is_left);
        }
        for group in empty.iter().filter(|group| group.points > 0.0) {
            let text = format!("the group {} has no case, so no points", quoted(&group.name));
            self.cannot_do(&self.root(), text);
        }
    }

    /// Where the package names no reference, takes the accepted submission whose language is the
    /// likeliest to be installed.
    fn choose_reference(&mut self) {
        if !self.problem.authoring.solutions.is_empty() {
            return;
        }
        let examples = self.problem.authoring.examples.iter().flatten();
        let best = examples
            .filter(|example| example.name.starts_with("accepted/"))
            .min_by_key(|example| self.rank_as_reference(example));
        if let Some(best) = best {
            self.problem.authoring.solutions.push(best.path.clone());
        }
    }

    /// Lower is better.
    fn rank_as_reference(&self, example: &Example) -> usize {
        let language = self.languages.of_file(&example.path).map(|language| &*language.id);
        if let Some(rank) = USUAL_LANGUAGES.iter().position(|&id| Some(id) == language) {
            return rank;
        }
        let is_untimed = example.expected.iter().all(|rule| rule.untimed);
        USUAL_LANGUAGES.len() + usize::from(is_untimed)
    }
}

/// A name that stays the same as a path below a folder of cases.
fn plain_name(name: &str) -> String {
    let plain_part = |part: &str| {
        let part = part.trim_start_matches('.').trim_end_matches('~');
        let part = &part[..part.floor_char_boundary(LONGEST_NAME)];
        part.replace(|c: char| c.is_control() || c == '\\', "_")
    };
    let parts: Vec<_> = name.split('/').map(plain_part).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "tests".to_owned() } else { parts.join("/") }
}

/// `name`, or else the first of `name-2`, `name-3` and so on that is free.
fn unused(name: String, is_taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.clone();
    let mut number = 1;
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

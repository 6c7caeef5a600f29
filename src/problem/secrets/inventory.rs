//! Lists all that only a problem's secret cases, its secret suites and its author use.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::path::Path;

use super::content::Content;
use super::mentions::Mentions;
use crate::problem::load::manifest;
use crate::problem::{Case, Data, Problem};
use crate::program::language::Languages;
use crate::program::submission::{SourceFile, own_files_below};
use crate::support::error::Result;
use crate::support::files::name_of;
use crate::support::text::visible;

/// What a file would give away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Secret {
    Input {
        case: String,
    },
    Answer {
        case: String,
    },
    /// A file in a secret case's working folder.
    CaseData {
        case: String,
    },
    /// A file that the suite's framework takes for a test.
    Test {
        group: String,
    },
    /// Any other file of a secret suite.
    SuiteData {
        group: String,
    },
    Reference,
    ExampleSubmission,
    /// `problem.toml`, which may define secret cases.
    Settings,
    /// A backup, an archive or compiled code, whose content cannot be compared.
    Unknown,
}

impl Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, name) = match self {
            Self::Input { case } => ("the input of the secret case", case),
            Self::Answer { case } => ("an answer of the secret case", case),
            Self::CaseData { case } => ("a file of the secret case", case),
            Self::Test { group } => ("tests of the secret suite", group),
            Self::SuiteData { group } => ("a file of the secret suite", group),
            Self::Reference => return f.write_str("the reference's code"),
            Self::ExampleSubmission => return f.write_str("an example submission"),
            Self::Settings => return f.write_str("the problem's settings"),
            Self::Unknown => return f.write_str("what may be a copy of a secret"),
        };
        write!(f, "{what} {}", visible(name.as_bytes()))
    }
}

pub struct SecretFile {
    pub secret: Secret,
    pub content: Content,
    /// The name that the file has in a run, or else on the disk.
    pub name: String,
}

#[derive(Default)]
pub struct Inventory {
    pub files: Vec<SecretFile>,
    /// The names of all the reference's files, sources or not.
    pub reference_names: HashSet<String>,
}

impl Inventory {
    pub fn of(problem: &Problem, languages: &Languages) -> Result<Self> {
        let mut inventory = Self::default();
        inventory.add_cases(problem);
        inventory.add_suites(problem);
        for path in &problem.authoring.solutions {
            let files = program_files(path)?;
            inventory.reference_names.extend(files.iter().map(run_name));
            inventory.add_sources(&files, &Secret::Reference, problem, languages);
        }
        for example in problem.authoring.examples.iter().flatten() {
            let files = program_files(&example.path)?;
            inventory.add_sources(&files, &Secret::ExampleSubmission, problem, languages);
        }
        let settings = Data::File(problem.folders.root.join(manifest::FILE_NAME));
        inventory.add(Secret::Settings, &settings, None);
        Ok(inventory)
    }

    fn add(&mut self, secret: Secret, data: &Data, name: Option<&str>) {
        let content = Content::of(data);
        let name = name.map_or_else(|| content.file_name(), str::to_owned);
        self.files.push(SecretFile { secret, content, name });
    }

    fn add_cases(&mut self, problem: &Problem) {
        let (public, secret): (Vec<&Case>, Vec<&Case>) =
            problem.cases.iter().partition(|case| case.public);
        let shared: HashSet<_> = public.iter().flat_map(|case| given_files(case)).collect();
        // A file that a public case reads or expects is no secret, whoever else uses it.
        let mut seen: HashSet<&Path> = HashSet::new();
        for case in &public {
            let answers = case.answers().map(|(_, answer)| answer);
            seen.extend(answers.chain([case.input()]).filter_map(Data::file));
        }

        for case in secret {
            let name = || case.name.clone();
            if case.input().file().is_none_or(|path| seen.insert(path)) {
                self.add(Secret::Input { case: name() }, case.input(), None);
            }
            for (_, answer) in case.answers() {
                if answer.file().is_none_or(|path| seen.insert(path)) {
                    self.add(Secret::Answer { case: name() }, answer, None);
                }
            }
            if case.given.files.is_empty() {
                continue;
            }
            let mentions = Mentions::of(case);
            for file in given_files(case) {
                // Every case may need a file that public cases find in the same place, and that this
                // case does not single out.
                let is_own = mentions.has(file.name) || !shared.contains(&file);
                if is_own && seen.insert(file.path) {
                    let data = Data::File(file.path.to_owned());
                    self.add(Secret::CaseData { case: name() }, &data, Some(file.name));
                }
            }
        }
    }

    fn add_suites(&mut self, problem: &Problem) {
        let public = problem.suites.iter().filter(|suite| suite.is_public);
        let public: Vec<_> = public.flat_map(|public| &public.suite.tests).collect();
        for secret in problem.suites.iter().filter(|suite| !suite.is_public) {
            let suite = &secret.suite;
            let mut seen = HashSet::new();
            for file in suite.tests.iter().filter(|file| seen.insert(&file.path)) {
                if public.iter().any(|other| is_twin(other, file)) {
                    continue;
                }
                let group = problem.info.groups[suite.group].name.clone();
                let is_test = suite.framework.is_test_file(&file.name) || suite.path == file.path;
                let secret =
                    if is_test { Secret::Test { group } } else { Secret::SuiteData { group } };
                self.add(secret, &Data::File(file.path.clone()), Some(&run_name(file)));
            }
        }
    }

    /// Headers, makefiles, data and tests are left out: a program's folder often has copies of the
    /// very files that students get.
    fn add_sources(
        &mut self,
        files: &[SourceFile],
        secret: &Secret,
        problem: &Problem,
        languages: &Languages,
    ) {
        for file in files {
            let is_test =
                problem.suites.iter().any(|own| own.suite.framework.is_test_file(&file.name));
            if languages.of_file(&file.name).is_some() && !is_test {
                self.add(secret.clone(), &Data::File(file.path.clone()), Some(&run_name(file)));
            }
        }
    }
}

/// A file in a case's working folder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GivenFile<'a> {
    pub name: &'a str,
    pub path: &'a Path,
}

pub fn given_files(case: &Case) -> impl Iterator<Item = GivenFile<'_>> {
    case.given.files.iter().filter_map(|(name, data)| Some(GivenFile { name, path: data.file()? }))
}

pub fn run_name(file: &SourceFile) -> String {
    file.name.to_string_lossy().into_owned()
}

/// Whether two suites share a file on purpose: each has it under the same name.
fn is_twin(one: &SourceFile, other: &SourceFile) -> bool {
    one.name == other.name && Content::of_file(&one.path).is_copy_of(&Content::of_file(&other.path))
}

fn program_files(path: &Path) -> Result<Vec<SourceFile>> {
    if path.is_dir() {
        return own_files_below(path);
    }
    Ok(vec![SourceFile::new(name_of(path), path)])
}

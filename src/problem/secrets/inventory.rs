//! Lists all that only a problem's secret cases, its secret suites and its author use.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::path::Path;

use super::content::Content;
use super::mentions::Mentions;
use crate::problem::load::manifest;
use crate::problem::{Case, Data, Expectation, Problem};
use crate::program::language::Languages;
use crate::program::submission::{SourceFile, looks_like_test, own_files_below};
use crate::support::error::Result;
use crate::support::files::{is_backup, name_of};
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
    /// A program of `submissions/` that is to be accepted.
    RightExample {
        name: String,
    },
    /// `problem.toml`, which may define secret cases.
    Settings,
    /// A binary file, whose content cannot be compared.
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
            Self::RightExample { name } => ("the code of the accepted submission", name),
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

/// How much of a secret a file holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// A line of secret code that nothing public has, as an older version does.
    Trace,
    Copy,
    /// The secret's very file, perhaps through a link.
    SameFile,
}

#[derive(Default)]
pub struct Inventory {
    pub files: Vec<SecretFile>,
    /// The names of all the reference's files, sources or not.
    pub reference_names: HashSet<String>,
    /// The inputs and answers of the public cases.
    public_texts: Vec<Content>,
    /// The lines of the files that students are meant to have.
    public_lines: HashSet<Vec<u8>>,
}

impl Inventory {
    pub fn of(problem: &Problem, languages: &Languages) -> Result<Self> {
        let mut inventory = Self::default();
        for path in &problem.authoring.solutions {
            let files = program_files(path)?;
            inventory.reference_names.extend(files.iter().map(run_name));
            inventory.add_sources(&files, &Secret::Reference, problem, languages);
        }
        for example in problem.authoring.examples.iter().flatten() {
            if Expectation::of_folder("accepted").as_slice() == example.expected {
                let secret = Secret::RightExample { name: example.name.clone() };
                inventory.add_sources(&program_files(&example.path)?, &secret, problem, languages);
            }
        }
        inventory.add_cases(problem);
        inventory.add_suites(problem);
        let settings = Data::File(problem.folders.root.join(manifest::FILE_NAME));
        inventory.add(Secret::Settings, &settings, None);
        Ok(inventory)
    }

    /// Whether the reference's run can show which files a public case needs.
    pub fn has_reference(&self) -> bool {
        !self.reference_names.is_empty()
    }

    /// Notes that students are meant to have the file, so that its lines are no trace of a secret.
    pub fn add_public(&mut self, file: &Content) {
        if !is_backup(file.path()) {
            self.public_lines.extend(file.lines().iter().cloned());
        }
    }

    /// The one comparison of a file with a secret. `None` if it holds nothing of that secret.
    pub fn likeness(&self, file: &Content, secret: &SecretFile) -> Option<Likeness> {
        let original = &secret.content;
        if file.is_same_file(original) {
            return Some(Likeness::SameFile);
        }
        let is_copy = file.is_copy_of(original);
        match secret.secret {
            // A short answer often is both public and secret.
            Secret::Input { .. } | Secret::Answer { .. } => {
                let is_public = || self.public_texts.iter().any(|text| text.is_copy_of(original));
                (is_copy && !is_public()).then_some(Likeness::Copy)
            }
            Secret::CaseData { .. } => is_copy.then_some(Likeness::Copy),
            _ if is_copy || file.is_same_code(original) => Some(Likeness::Copy),
            _ => {
                let is_secret = |line: &Vec<u8>| !self.public_lines.contains(line);
                let is_test = matches!(secret.secret, Secret::Test { .. });
                let has_trace = file.shared_lines(original).any(is_secret)
                    || (is_test && file.quoted_lines(original).any(is_secret));
                has_trace.then_some(Likeness::Trace)
            }
        }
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
            for text in case.answers().map(|(_, answer)| answer).chain([case.input()]) {
                seen.extend(text.file());
                self.public_texts.push(Content::of(text));
            }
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
                // With a reference, any file may be this case's own until a run shows that a public
                // case needs it. Without one, the case must single it out.
                let is_own =
                    self.has_reference() || mentions.hints_at(file.name) || !shared.contains(&file);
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
            let is_test = |file: &SourceFile| {
                suite.framework.is_test_file(&file.name) || suite.path == file.path
            };
            let mut seen = HashSet::new();
            let all: Vec<_> = suite.tests.iter().filter(|file| seen.insert(&file.path)).collect();
            let (shared, mut own): (Vec<&SourceFile>, Vec<_>) =
                all.iter().partition(|file| public.iter().any(|other| is_twin(other, file)));
            for file in shared {
                self.add_public(&Content::of_file(&file.path));
            }
            // A suite may repeat public tests, but not only those.
            let has_own_tests = own.iter().any(|file| is_test(file));
            if !has_own_tests && all.iter().any(|file| is_test(file)) {
                own.extend(all.iter().filter(|file| is_test(file)));
            }
            for file in own {
                let group = problem.info.groups[suite.group].name.clone();
                let secret = if is_test(file) {
                    Secret::Test { group }
                } else {
                    Secret::SuiteData { group }
                };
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
            let Some(language) = languages.of_file(&file.name) else { continue };
            if problem.suites.is_empty() || !looks_like_test(file, language) {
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

//! Which of a student's files answer which problem.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use toml::Spanned;

use super::Intake;
use super::hand_in::{HandIn, StudentFile, folders, listed, matches_choice};
use super::names::{has_extension, stem};
use super::uploads::Counted;
use crate::model::{Doubt, DoubtCause};
use crate::program::language::Languages;
use crate::program::submission::{SourceFile, same_name};
use crate::support::error::Result;

/// Files that may hold a program, and are not opened.
const UNOPENED: &[&str] =
    &["7z", "rar", "tar", "tgz", "gz", "bz2", "xz", "zst", "zipx", "jar", "ipynb"];

/// Sources in languages that courses use, that are not set up here or count only alone.
const OTHER_SOURCES: &[&str] = &[
    "kt", "scala", "rb", "php", "pas", "hs", "ml", "swift", "m", "r", "jl", "lua", "pl", "ts",
    "dart", "f90", "asm", "vb", "fs", "rkt", "lisp", "pyw",
];

/// What a student handed in for one problem.
#[derive(Default)]
pub struct Found {
    /// With none, and nothing unclear, the work is missing.
    pub files: Vec<SourceFile>,
    /// The student's other sources, which count only if the program names them: with a problem
    /// called `queue`, a `queue.py` may still be a part of this one's answer.
    pub spares: Vec<SourceFile>,
    /// Files that are no code, from outside the sources' folder: data, or a project's settings.
    pub outside: Vec<SourceFile>,
    /// All that would belong to a project, under the student's own names and folders.
    pub whole: Vec<SourceFile>,
    /// The one that the teacher says counts.
    pub chosen: Option<String>,
    pub unclear: Option<String>,
    pub notes: Vec<String>,
    /// On what was handed in, but is not judged.
    pub doubts: Vec<Doubt>,
    /// In place of the usual ones, if the files are in a fallback language.
    pub languages: Option<Languages>,
}

impl Found {
    pub fn is_missing(&self) -> bool {
        self.files.is_empty() && self.unclear.is_none()
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Intake<'_> {
    /// The problem that a file is named for, itself or by its innermost folder that is.
    pub(super) fn problem_of(&self, name: &str) -> Option<&str> {
        let mut parts = [stem(name)].into_iter().chain(folders(name).rev().map(last_part));
        let ids = || self.all_problems();
        parts.find_map(|part| {
            ids().find(|id| *id == part).or_else(|| ids().find(|id| same_name(part, id)))
        })
    }

    pub(super) fn may_count(&self, name: &str, problem: &str) -> bool {
        self.problem_of(name).is_none_or(|its| its == problem)
    }

    /// An error if the adjustments choose a file that is not there.
    pub fn find(&self, student: &str, hand_in: &HandIn, problem: &str) -> Result<Found> {
        let is_clear = |found: &Found| found.unclear.is_none() && !found.files.is_empty();
        let usual = self.find_sources(student, hand_in, problem);
        let names = hand_in.files.iter().map(|file| &*file.name);
        let names = names.filter(|name| self.may_count(name, problem)).map(Path::new);
        if !usual.as_ref().is_ok_and(is_clear)
            && let Cow::Owned(languages) = self.languages.for_files(names)
            && let Ok(found) = (Intake { languages: &languages, ..self.clone() })
                .find_sources(student, hand_in, problem)
            && (is_clear(&found) || self.problems.len() == 1)
        {
            return Ok(Found { languages: Some(languages), ..found });
        }
        usual
    }

    fn find_sources(&self, student: &str, hand_in: &HandIn, problem: &str) -> Result<Found> {
        let may_count = |name: &str| self.may_count(name, problem);
        let choice = self.adjustments.file(student, problem);
        let Counted { upload, files: all, earlier, chosen_upload } =
            self.counted(hand_in, problem, choice)?;
        let applies = |name: &str, its_upload: usize| its_upload >= upload && may_count(name);
        let faults = hand_in.faults.iter().filter(|fault| applies(&fault.name, fault.upload));
        let faults: Vec<_> = faults.map(|fault| fault.text.clone()).collect();
        let copies = hand_in.copies.iter().filter(|copy| applies(&copy.name, copy.upload));
        let mut choices: Vec<_> = copies.map(|copy| copy.cause.clone()).collect();
        if faults.is_empty() {
            choices.extend(chosen_upload);
        }
        let mut notes: Vec<_> = choices.iter().map(DoubtCause::to_string).collect();
        let mut doubts: Vec<_> = choices.into_iter().map(Doubt::from).collect();
        let mut candidates: Vec<_> =
            all.iter().copied().filter(|file| may_count(&file.name)).collect();
        let mut files = candidates.clone();
        let (mut chosen, mut unclear, mut whole) = (None, None, Vec::new());
        if let Some(choice) = choice {
            let meant = self.chosen(&all, choice)?;
            notes.push(format!(
                "{} counts, by the teacher's choice",
                listed([choice.get_ref().as_str()])
            ));
            if let Some(file) = all.iter().find(|file| file.name == meant) {
                files.retain(|other| {
                    other.name != meant && other.name.starts_with(problem_folder(meant, problem))
                });
                files.push(file);
                chosen = Some(meant);
            } else {
                let is_inside =
                    |file: &&StudentFile| folders(&file.name).any(|folder| folder == meant);
                files = all.iter().copied().filter(is_inside).collect::<Vec<_>>();
            }
            whole.clone_from(&files);
        } else if let Some(fault) = faults.into_iter().next() {
            unclear = Some(fault);
        } else {
            unclear = self.keep_answer(hand_in, problem, &mut files);
            let is_project = self.projects.iter().any(|id| id == problem);
            whole = self.project_files(&all, &files, problem);
            // A project's jars are libraries or tools, and are copied with it.
            candidates.retain(|file| !(is_project && has_extension(&file.name, &["jar"])));
            doubts.extend(self.not_judged(&candidates, if is_project { &whole } else { &files }));
            if files.is_empty() && self.problems.len() == 1 && !hand_in.files.is_empty() {
                let names = listed(hand_in.files.iter().map(|file| file.name.as_str()));
                notes.push(format!("only other problems' files were handed in: {names}"));
            }
        }
        let inside = self.shared_folder(&files);
        let relative =
            |file: &StudentFile| Some(SourceFile::new(file.name.strip_prefix(inside)?, &file.path));
        let spares =
            all.into_iter().filter(|file| !may_count(&file.name) && self.is_code(&file.name));
        let spares = spares.chain(earlier).filter(|spare| chosen != Some(&spare.name));
        let outside = files.iter().filter(|file| relative(file).is_none()).map(|file| {
            let below = |folder: &str| file.name.strip_prefix(folder)?.strip_prefix('/');
            SourceFile::new(folders(inside).rev().find_map(below).unwrap_or(&file.name), &file.path)
        });
        Ok(Found {
            outside: outside.collect(),
            whole: whole.iter().map(|file| SourceFile::new(&file.name, &file.path)).collect(),
            files: files.into_iter().filter_map(relative).collect(),
            spares: spares.filter_map(relative).collect(),
            chosen: chosen.and_then(|name| name.strip_prefix(inside)).map(str::to_owned),
            unclear,
            notes,
            doubts,
            languages: None,
        })
    }

    /// The files of a project. `answer` are those that would count if one program were sought.
    fn project_files<'a>(
        &self,
        all: &[&'a StudentFile],
        answer: &[&StudentFile],
        problem: &str,
    ) -> Vec<&'a StudentFile> {
        // Only folders tell: a project's `queue.c` is its own, though another problem is `queue`.
        let owner = |file: &StudentFile| {
            folders(&file.name).find_map(|folder| self.problem_of(&format!("{folder}/")))
        };
        let is_own = |file: &&StudentFile| owner(file) == Some(problem);
        let is_named = |file: &&StudentFile| self.problem_of(&file.name) == Some(problem);
        let is_free = |file: &&StudentFile| owner(file).is_none_or(|its| its == problem);
        let files = all.iter().copied();
        match self.problems.len() {
            2.. if all.iter().any(is_own) => files.filter(is_own).collect::<Vec<_>>(),
            2.. if !answer.iter().any(is_named) => Vec::new(),
            _ if answer.is_empty() => Vec::new(),
            _ => files.filter(is_free).collect::<Vec<_>>(),
        }
    }

    /// On those of the `candidates` that may hold the student's real answer, but are not judged.
    fn not_judged(&self, candidates: &[&StudentFile], kept: &[&StudentFile]) -> Vec<Doubt> {
        let names = || candidates.iter().map(|file| file.name.as_str());
        let kept: BTreeSet<_> = kept.iter().map(|file| file.name.as_str()).collect();
        let outside = names().filter(|name| self.is_source(name) && !kept.contains(name));
        let outside: Vec<_> = outside.map(str::to_owned).collect();
        // `main.py.txt` is how Notepad saves a program.
        let may_hold_source = |name: &&str| {
            has_extension(name, UNOPENED)
                || has_extension(name, OTHER_SOURCES) && !self.is_code(name)
                || has_extension(name, &["txt"]) && self.is_source(stem(name))
        };
        let unopened: Vec<_> = names().filter(may_hold_source).map(str::to_owned).collect();
        let mut doubts = Vec::new();
        if !outside.is_empty() {
            doubts.push(DoubtCause::ChosenProblemFolder { others: outside }.into());
        }
        if !unopened.is_empty() {
            doubts.push(DoubtCause::Unopened { files: unopened }.into());
        }
        doubts
    }

    /// Keeps the files that answer `problem`, or says why that cannot be told.
    fn keep_answer(
        &self,
        hand_in: &HandIn,
        problem: &str,
        files: &mut Vec<&StudentFile>,
    ) -> Option<String> {
        let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
        let is_named = |name: &&str| self.problem_of(name).is_some();
        let sources = || names.iter().copied().filter(|name| self.is_source(name));
        let place = |name| {
            Some(problem_folder(name, problem)).filter(|home| !home.is_empty()).unwrap_or(name)
        };
        let places: BTreeSet<_> = sources().filter(is_named).map(place).collect();
        match places.first() {
            Some(_) if places.len() > 1 => {
                return Some(format!("several could be the solution: {}", listed(places)));
            }
            Some(folder) if folder.ends_with('/') => {
                files.retain(|file| file.name.starts_with(folder))
            }
            Some(_) => {}
            None if self.problems.len() == 1 && sources().next().is_some() => {}
            None if sources().next().is_some() => {
                return Some(format!(
                    "no file is named for the problem, but there is {}",
                    listed(sources())
                ));
            }
            // A header is a whole submission where the teacher supplies the rest.
            None if names
                .iter()
                .any(|name| self.is_code(name) && (self.problems.len() == 1 || is_named(name))) => {
            }
            None => {
                let is_script = |file: &&StudentFile| {
                    let is_all = hand_in.files.len() == 1 && self.problems.len() == 1;
                    (is_all || same_name(stem(&file.name), problem)) && file.starts_with(b"#!")
                };
                if let [script] = files.iter().copied().filter(is_script).collect::<Vec<_>>()[..] {
                    *files = vec![script];
                    return None;
                }
                // A report beside the other problems' programs is no attempt at this one.
                let has_other_work = hand_in.files.iter().any(|file| self.is_source(&file.name));
                let may_be_attempt = |name: &&str| is_named(name) || has_extension(name, UNOPENED);
                if !names.is_empty() && (!has_other_work || names.iter().any(may_be_attempt)) {
                    return Some(format!(
                        "no source file in a known language, only {}",
                        listed(names)
                    ));
                }
                files.clear();
            }
        }
        let mut sources = files.iter().filter(|file| self.is_source(&file.name));
        match (sources.next(), sources.next()) {
            (Some(only), None) if only.is_document() => {
                Some(format!("{} is a document or an archive, not source", listed([&*only.name])))
            }
            _ => None,
        }
    }

    /// The file or folder that the teacher's choice stands for.
    fn chosen<'a>(&self, files: &[&'a StudentFile], choice: &Spanned<String>) -> Result<&'a str> {
        let wanted = choice.get_ref().trim_end_matches('/');
        let code = || files.iter().filter(|file| self.is_code(&file.name));
        let names = || code().map(|file| file.name.as_str());
        let paths = || names().chain(names().flat_map(folders));
        let by_original = code().filter(|file| matches_choice(&file.original, wanted));
        let readings: [BTreeSet<_>; 3] = [
            paths().filter(|path| *path == wanted).collect(),
            by_original.map(|file| file.name.as_str()).collect(),
            paths().filter(|path| matches_choice(path, wanted)).collect(),
        ];
        let meant = readings.into_iter().find(|meant| !meant.is_empty()).unwrap_or_default();
        match meant.first() {
            Some(only) if meant.len() == 1 => Ok(only),
            Some(_) => Err((self
                .adjustments
                .error_at(choice, "the student has several files of this name"))
            .fix(format!("name one of {}", listed(meant)))),
            None => Err(self
                .adjustments
                .error_at(choice, "the student handed in no such source file")
                .fix(match listed(names()).as_str() {
                    "" => "remove the line: they have no source that can be read".to_owned(),
                    names => format!("name one of {names}"),
                })),
        }
    }

    /// The deepest folder that holds every source, with its closing `/`.
    fn shared_folder<'a>(&self, files: &[&'a StudentFile]) -> &'a str {
        let names =
            || files.iter().map(|file| file.name.as_str()).filter(|name| self.is_code(name));
        let Some(first) = names().next() else { return "" };
        let mut candidates = folders(first).rev().map(|folder| &first[..=folder.len()]);
        candidates.find(|folder| names().all(|name| name.starts_with(folder))).unwrap_or("")
    }
}

/// The outermost folder above a file that is named for the problem, with its closing `/`; or none.
fn problem_folder<'a>(name: &'a str, problem: &str) -> &'a str {
    let home = folders(name).find(|folder| same_name(last_part(folder), problem));
    home.map_or("", |folder| &name[..=folder.len()])
}

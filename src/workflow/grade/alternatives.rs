//! Tests the choices that were made among a student's files, once the chosen work has lost points.
//!
//! The work is judged again as it would be under each other choice. If one does better, the grade
//! hangs on a guess, and there is none until the teacher has chosen.

use std::path::{Path, PathBuf};

use toml::Spanned;

use super::intake::answer::{self, AnswerFiles};
use super::intake::choice::FileChoice;
use super::intake::{Download, HandIn, Intake};
use super::teams::OwnedAnswer;
use super::work::Work;
use crate::judge::verdict::no_grade;
use crate::model::{DoubtCause, DoubtKind, SubmissionResult, Verdict};
use crate::program::submission::SourceFile;
use crate::support::error::Result;
use crate::support::groups::distinct;

/// So many of a student's other sources, or of a project's other folders, are tried.
const MOST_RIVALS: usize = 3;

pub struct Alternatives<'a> {
    pub intake: &'a Intake<'a>,
    pub download: &'a Download,
}

/// Another reading of one student's files.
enum Alternative<'a> {
    /// Canvas's numbered names are the student's own, as for the parts of one program.
    AsNamed(&'a HandIn),
    /// The copies before Canvas's last ones count.
    PreviousCopies(&'a HandIn),
    /// A later upload adds to the earlier ones, as with a file that was forgotten.
    AllUploads(&'a HandIn),
    /// The teacher has chosen this file or folder.
    File(&'a HandIn, String),
}

/// The alternatives that are still to be tried for the work at this position.
struct Pending<'a> {
    position: usize,
    untried: std::vec::IntoIter<Alternative<'a>>,
}

impl<'a> Alternatives<'a> {
    /// Changes the `results` that another choice would improve. `judge` gives a result for each of
    /// the works that it is given.
    pub fn try_all(
        &self,
        works: &[Work<'a>],
        results: &mut [SubmissionResult],
        judge: impl Fn(&[Work]) -> Result<Vec<SubmissionResult>>,
    ) -> Result<()> {
        let mut pending = Vec::new();
        for (position, work) in works.iter().enumerate() {
            let untried = self.of(work, &results[position]).into_iter();
            pending.push(Pending { position, untried });
        }
        // A round has one alternative for each work, so that a team's is run once.
        loop {
            let mut tried = Vec::new();
            let mut other_works = Vec::new();
            for mut next in std::mem::take(&mut pending) {
                let work = &works[next.position];
                let found = next.untried.find_map(|alternative| {
                    Some((self.work_under(&alternative, work)?, alternative))
                });
                if let Some((other_work, alternative)) = found {
                    other_works.push(other_work);
                    tried.push((next, alternative));
                }
            }
            if tried.is_empty() {
                return Ok(());
            }
            let judged = other_works.iter().zip(judge(&other_works)?);
            for ((next, alternative), (other_work, other)) in tried.into_iter().zip(judged) {
                let result = &mut results[next.position];
                let first_paths = judged_paths(&works[next.position], result);
                let other_paths = judged_paths(other_work, &other);
                if alternative.is_whole_work(&other_paths, &first_paths) && is_truer(&other, result)
                {
                    *result = other;
                } else if does_better(&other, result) {
                    withhold(result, other.submission);
                } else {
                    pending.push(next);
                }
            }
        }
    }

    fn of(&self, work: &Work, result: &SubmissionResult) -> Vec<Alternative<'a>> {
        let problem = work.problem;
        let is_chosen = self.intake.adjustments.file(&work.student.id, problem.id()).is_some();
        let has_lost = result.has_lost_points() || result.verdict == Verdict::Unclear;
        let Some(hand_in) = self.download.hand_ins.get(&work.owner) else { return Vec::new() };
        if is_chosen || !has_lost {
            return Vec::new();
        }
        let as_named = hand_in.as_named.as_deref();
        let readings = hand_in.as_parts.as_deref().into_iter().chain(as_named);
        let mut alternatives: Vec<_> = readings.map(Alternative::AsNamed).collect();
        if self.intake.has_earlier_code(hand_in, problem.id()) {
            alternatives.push(Alternative::AllUploads(hand_in));
        }

        let was_chosen = result.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Chosen);
        if was_chosen && result.score.is_some() {
            let hand_in = as_named.unwrap_or(hand_in);
            let rivals = self.rivals(work, result, hand_in).into_iter().take(MOST_RIVALS);
            let choice = |name: PathBuf| Alternative::File(hand_in, name.to_string_lossy().into());
            alternatives.extend(rivals.map(choice));
        }
        alternatives
            .extend(hand_in.with_previous_copies.as_deref().map(Alternative::PreviousCopies));
        alternatives
    }

    /// What the teacher could choose in place of what was judged.
    fn rivals(&self, work: &Work, result: &SubmissionResult, hand_in: &HandIn) -> Vec<PathBuf> {
        let problem = work.problem;
        let paths = judged_paths(work, result);
        let sources = self.intake.sources_for(hand_in, problem.id());
        let (judged, mut others): (Vec<_>, Vec<_>) =
            sources.into_iter().partition(|file| paths.contains(&file.path));
        others.retain(|file| !problem.submission.rules.is_starter(file));
        if problem.submission.project.is_none() {
            return others.into_iter().map(|file| file.name).collect();
        }
        distinct(others.iter().filter_map(|file| folder_apart(&file.name, &judged)))
    }

    /// `None` if the alternative has no program to run.
    fn work_under(&self, alternative: &Alternative, work: &Work<'a>) -> Option<Work<'a>> {
        let answer = self.answer_under(alternative, work.problem.id()).ok()?;
        let owned = OwnedAnswer { owner: work.owner.clone(), answer };
        let other = Work::new(work.student, work.problem, owned, self.intake.classifier);
        if other.has_one_program() { Some(other) } else { None }
    }

    fn answer_under(&self, alternative: &Alternative, problem: &str) -> Result<AnswerFiles> {
        match alternative {
            Alternative::AsNamed(hand_in) | Alternative::PreviousCopies(hand_in) => {
                answer::under(self.intake, None, hand_in, problem)
            }
            Alternative::AllUploads(hand_in) => {
                let together = hand_in.with_uploads_together();
                let mut answer = answer::under(self.intake, None, &together, problem)?;
                answer.notes.push("the files of all uploads count together".to_owned());
                Ok(answer)
            }
            Alternative::File(hand_in, name) => {
                let name = Spanned::new(0..0, name.clone());
                let choice = FileChoice::supposed(self.intake.adjustments, &name);
                answer::under(self.intake, Some(choice), hand_in, problem)
            }
        }
    }
}

impl Alternative<'_> {
    /// Whether the program that is made of the files `judged` has all that might have been
    /// versions of one another, and so are not. `first` are the files that were judged at first.
    fn is_whole_work(&self, judged: &[PathBuf], first: &[PathBuf]) -> bool {
        let needed = match self {
            Self::AsNamed(hand_in) => &hand_in.numbered_sources[..],
            Self::AllUploads(_) if !first.is_empty() => first,
            _ => return false,
        };
        needed.iter().all(|path| judged.contains(path))
    }
}

/// The outermost folder around `name` that holds none of the `judged` files.
fn folder_apart(name: &Path, judged: &[SourceFile]) -> Option<PathBuf> {
    let is_apart = |folder: &&Path| judged.iter().all(|file| !file.name.starts_with(folder));
    name.ancestors().skip(1).take_while(is_apart).last().map(Path::to_owned)
}

fn judged_paths(work: &Work, result: &SubmissionResult) -> Vec<PathBuf> {
    work.judged_files(result).into_iter().map(|file| file.path).collect()
}

fn does_better(other: &SubmissionResult, first: &SubmissionResult) -> bool {
    first.score.is_some() && other.score > first.score
}

/// Whether `other` does better than `first`, or at least runs where that one could not.
fn is_truer(other: &SubmissionResult, first: &SubmissionResult) -> bool {
    let has_run = |result: &SubmissionResult| {
        result.score.is_some() && result.verdict != Verdict::CompileError
    };
    does_better(other, first) || (has_run(other) && !has_run(first))
}

fn withhold(result: &mut SubmissionResult, better: String) {
    let judged = result.submission.clone();
    result.doubts.retain(|doubt| doubt.kind != DoubtKind::Chosen);
    result.doubts.push(DoubtCause::OtherChoiceDoesBetter { judged, better }.into());
    no_grade::withhold(result);
}

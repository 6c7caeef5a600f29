//! Grading a class: from a download to a report. [`folder`] then renders the report, and needs
//! nothing else.

pub mod adjustments;
pub mod folder;
mod intake;
mod marks;
mod mistakes;
mod regrade;
pub mod roster;
mod sources;
mod standing;
mod students;
mod work;

use std::path::{Path, PathBuf};

use crate::judge::flags;
use crate::model::{Class, Layout, Report, Student, SubmissionResult};
use crate::problem::Problem;
use crate::run::entry::Entry;
use crate::run::plan::Plan;
use crate::run::shard::{Basis, Part};
use crate::run::store::Store;
use crate::run::{Observer, Runner};
use crate::support::error::{Error, Result};
use crate::support::text::{nearest, visible};
use adjustments::Adjustments;
use folder::GradesFolder;
use intake::{HandIn, Intake};
use marks::Marking;
use roster::Roster;
use work::Work;

/// The name of the adjustments' text in a shard's basis.
pub const ADJUSTMENTS: &str = "the adjustments";

/// All that a class is graded by.
pub struct Grading<'a> {
    pub problems: &'a [Problem],
    /// Warnings about the problems. They stay with the grades, which they may make wrong.
    pub suspicions: &'a [String],
    /// The ids of the workspace's problems that are not graded now.
    pub other_problems: &'a [String],
    /// Without it, the download's layout is recognised.
    pub layout: Option<Layout>,
    pub roster: Option<&'a Roster>,
    pub adjustments: &'a Adjustments,
    /// The teacher's own files and folders, which may lie among the students'. Free of links.
    pub own_paths: &'a [PathBuf],
    pub missing_zero: bool,
    /// Whose saved results are not reused: an empty list is everyone.
    pub fresh: Option<&'a [String]>,
    /// Only the students who are dealt to this shard are judged.
    pub part: Option<Part>,
}

impl Grading<'_> {
    /// Judges the folder or zip at `submissions`. Of `folder` it uses only the journal and the room to unpack.
    pub fn judge(
        &self,
        submissions: &Path,
        folder: &GradesFolder,
        runner: &Runner,
        observe: Observer,
    ) -> Result<Report> {
        let ids: Vec<_> = self.problems.iter().map(|problem| problem.id().to_owned()).collect();
        let intake = Intake {
            problems: &ids,
            other_problems: self.other_problems,
            layout: self.layout,
            roster: self.roster,
            adjustments: self.adjustments,
            languages: runner.languages(),
            own_paths: self.own_paths,
        };
        let download = intake.read(submissions, folder.work())?;
        let mut students = students::class_list(self.roster, &download.hand_ins);
        self.check_ids(&students)?;
        let has_late_penalty = self.adjustments.late_penalty.is_some();
        let mut notes = standing::annotate(&mut students, self.roster, &download, has_late_penalty);
        notes.extend_from_slice(&download.notes);
        notes.extend_from_slice(self.suspicions);

        let nothing = HandIn::default();
        let works = runner.map(&self.pairs(&students), |_, &(student, problem)| {
            let hand_in = download.hand_ins.get(&student.id).unwrap_or(&nothing);
            Ok(Work::new(
                intake.find(&student.id, hand_in, &ids[problem])?,
                &self.problems[problem],
                &intake,
            ))
        });
        let mut works = works.into_iter().collect::<Result<Vec<_>>>()?;
        let mut shard = None;
        if let Some(part) = self.part {
            shard = Some(part.of(students.len(), self.basis(&students, &works, runner)?));
            let own = works.into_iter().enumerate().filter(|(at, _)| part.has(at / ids.len()));
            works = own.map(|(_, work)| work).collect();
            students.retain(|student| part.has(student.place));
        }
        let pairs = self.pairs(&students);

        let store = Store::lasting(folder.journal()?);
        let entries = pairs.iter().zip(&works).filter_map(|(&(student, problem), work)| {
            let fresh = self.fresh.is_some_and(|ids| ids.is_empty() || ids.contains(&student.id));
            let entry = Entry::new(&self.problems[problem], work.submission.clone()?);
            Some(Entry { owner: &student.id, fresh, ..entry })
        });
        let plan = Plan { store: Some(&store), ..Plan::new(entries.collect()) };
        let mut judged = runner.run(&plan, observe)?.results.into_iter();
        let digests = runner.map(&works, |_, work| {
            work.submission.as_ref()?.program.content_digest(runner.languages()).ok()
        });
        let results = pairs.iter().zip(works).map(|(&(student, problem), work)| {
            let judged = work.submission.as_ref().and_then(|_| judged.next());
            work.into_result(student, &self.problems[problem], judged)
        });
        let results = results.zip(digests).map(|(result, digest)| SubmissionResult {
            digest: digest.map(String::from),
            ..result
        });
        let results: Vec<_> = results.collect();

        let all_fresh = self.fresh.is_some_and(<[_]>::is_empty);
        let known_mistakes =
            mistakes::judge(runner, &store, self.problems, &results, all_fresh, observe)?;
        if !runner.is_interrupted() {
            store.tidy()?;
        }
        let marking = Marking { adjustments: self.adjustments, missing_zero: self.missing_zero };
        for (student, results) in students.iter_mut().zip(results.chunks(ids.len())) {
            marking.mark(student, results);
        }
        let upload = self.roster.and_then(|roster| roster.upload.clone());
        let mut report = Report {
            interrupted: runner.is_interrupted(),
            problems: self
                .problems
                .iter()
                .map(|it| it.info_with_digest(runner.languages()))
                .collect(),
            class: Some(Class {
                students,
                layouts: download.layouts(),
                notes,
                known_mistakes,
                upload,
                ..Class::default()
            }),
            shard,
            ..Report::new(runner.isolation(), results)
        };
        if report.shard.is_none() && !report.interrupted {
            review(&mut report, Some(folder));
        }
        Ok(report)
    }

    /// Each student with the index of each problem.
    fn pairs<'s>(&self, students: &'s [Student]) -> Vec<(&'s Student, usize)> {
        let own = |student| (0..self.problems.len()).map(move |problem| (student, problem));
        students.iter().flat_map(own).collect()
    }

    /// What the shards of this class have in common.
    fn basis(&self, students: &[Student], works: &[Work], runner: &Runner) -> Result<Basis> {
        let mut basis = Basis::of(self.problems, runner.languages())?;
        let digest = |work: &Work| {
            let program = &work.submission.as_ref()?.program;
            // What cannot be read is that student's shard's to report.
            Some(program.content_digest(runner.languages()).ok())
        };
        basis.add_value("the submissions", runner.map(works, |_, work| digest(work)));
        let upload = self.roster.map(|roster| &roster.upload);
        basis.add_value("the list of students", (students, upload));
        basis.add_value(ADJUSTMENTS, self.adjustments.text());
        basis.add_value("--missing-zero", self.missing_zero);
        Ok(basis)
    }

    fn check_ids(&self, students: &[Student]) -> Result<()> {
        let ids: Vec<_> = students.iter().map(|student| student.id.as_str()).collect();
        if let Some(unknown) =
            self.fresh.into_iter().flatten().find(|id| !ids.contains(&id.as_str()))
        {
            let cause = format!("--fresh: there is no student `{}`", visible(unknown.as_bytes()));
            return Err(Error::input(cause).fix(id_advice(unknown, &ids)));
        }
        self.adjustments.check_students(&ids)
    }
}

/// Adds the flags, and what changed since `folder` was written. Call it once, on a whole class.
pub fn review(report: &mut Report, folder: Option<&GradesFolder>) {
    if let Some(folder) = folder {
        regrade::compare(report, folder.root());
    }
    flags::flag_class(report);
}

/// What to do about a student's or a problem's id that is not among the `known`.
fn id_advice(unknown: &str, known: &[&str]) -> String {
    match nearest(unknown, known.iter().copied()) {
        Some(meant) => format!("did you mean `{}`?", visible(meant.as_bytes())),
        None => "write the id as grades.csv has it".to_owned(),
    }
}

//! Grading a class: from a download to a report. [`folder`] then renders the report, and needs
//! nothing else.

pub mod adjustments;
pub mod folder;
mod intake;
pub mod marking;
mod review;
pub mod roster;
mod teams;
mod work;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use adjustments::{Adjustments, id_advice};
use folder::GradesFolder;
use intake::Intake;
use marking::given;
use marking::marks_file::MarksFile;
use marking::total::Marking;
use review::{mistakes, regrade};
use roster::{Roster, standing, students};
use teams::Finder;
use work::Work;

use crate::judge::diagnose::flags;
use crate::model::{Class, Layout, Report, Student, SubmissionResult};
use crate::problem::Problem;
use crate::program::language::Languages;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::run::plan::shard::{Basis, Part};
use crate::run::store::LastingStore;
use crate::run::{Observer, Runner};
use crate::support::error::{Error, Result};
use crate::support::text::visible;

/// The names of the teacher's two files in a shard's basis.
pub const ADJUSTMENTS: &str = "the adjustments";
pub const MARKS: &str = "the marks file";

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
    pub marks: &'a MarksFile,
    /// The teacher's own files and folders, which may lie among the students'. Free of links.
    pub own_paths: &'a [PathBuf],
    pub missing_zero: bool,
    /// Whose saved results are not reused: an empty list is everyone.
    pub fresh: Option<&'a [String]>,
    /// Only the students who are dealt to this shard are judged.
    pub part: Option<Part>,
}

impl Grading<'_> {
    /// Judges the folder or zip at `submissions`. Of `folder` it changes only the journal and the room to unpack.
    pub fn judge(
        &self,
        submissions: &Path,
        folder: &GradesFolder,
        runner: &Runner,
        observe: Observer,
    ) -> Result<Report> {
        let mut report = self.judge_unreviewed(submissions, folder, runner, observe)?;
        // Shards are reviewed once they are merged. The review reads the earlier report, which may
        // be large, so it comes after the judging: without a helper process, Linux counts this
        // process's resident memory in the peak of each program that it starts.
        if self.part.is_none() && !report.interrupted {
            review(&mut report, Some(folder));
        }
        Ok(report)
    }

    fn judge_unreviewed(
        &self,
        submissions: &Path,
        folder: &GradesFolder,
        runner: &Runner,
        observe: Observer,
    ) -> Result<Report> {
        let ids: Vec<_> = self.problems.iter().map(|problem| problem.id().to_owned()).collect();
        let own =
            self.problems.iter().filter_map(|problem| problem.submission.rules.languages.as_ref());
        let languages = own.fold(runner.languages().clone(), Languages::and);
        let projects = self.problems.iter().filter(|problem| problem.submission.project.is_some());
        let intake = Intake {
            projects: projects.map(|problem| problem.id().to_owned()).collect(),
            problems: &ids,
            other_problems: self.other_problems,
            layout: self.layout,
            roster: self.roster,
            adjustments: self.adjustments,
            languages: &languages,
            own_paths: self.own_paths,
        };
        let download = intake.read(submissions, folder.work())?;
        let mut students = students::class_list(self.roster, &download.hand_ins, self.adjustments);
        let student_ids: Vec<_> = students.iter().map(|student| student.id.as_str()).collect();
        self.check_ids(&student_ids)?;
        let given = given::gather(&student_ids, self.roster, self.adjustments, self.marks)?;
        let (mut notes, lateness) = standing::annotate(&mut students, &given, &intake, &download);
        notes.extend_from_slice(&download.notes);
        notes.extend_from_slice(self.suspicions);
        let lateness: HashMap<_, _> =
            students.iter().map(|it| it.id.clone()).zip(lateness).collect();

        let finder = Finder { intake: &intake, download: &download, lateness: &lateness };
        let works = runner.map(&self.pairs(&students), |_, &(student, problem)| {
            let (found, owner) = finder.find(&student.id, &ids[problem])?;
            Ok(Work::new(found, owner, &self.problems[problem], &intake))
        });
        let mut works = works.into_iter().collect::<Result<Vec<_>>>()?;
        let mut shard = None;
        if let Some(part) = self.part {
            shard = Some(part.of(students.len(), self.basis(&students, &works, runner)?));
            let own = works.into_iter().enumerate().filter(|(at, _)| part.has(at / ids.len()));
            works = own.map(|(_, work)| work).collect::<Vec<_>>();
            students.retain(|student| part.has(student.place));
        }
        let pairs = self.pairs(&students);

        let store = LastingStore::new(folder.journal()?);
        let judged = self.run(&pairs, &works, &store, runner, observe)?;
        let late_by = |works: &[Work]| works.iter().map(|work| lateness[&work.owner]).max();
        let lateness: Vec<_> = works.chunks(ids.len()).filter_map(late_by).collect();
        let result = |(student, problem): (&Student, usize), work: Work, judged| {
            let program = work.submission.as_ref().map(|submission| &submission.program);
            let digest = program.and_then(|it| it.content_digest(runner.languages()).ok());
            SubmissionResult {
                digest: digest.map(Into::into),
                ..work.into_result(student, &self.problems[problem], judged)
            }
        };
        let results = runner.map_until(
            pairs.iter().zip(works).zip(judged),
            |_, ((&pair, work), judged)| result(pair, work, judged),
            |_| false,
        );

        let all_fresh = self.fresh.is_some_and(<[_]>::is_empty);
        let known_mistakes =
            mistakes::judge(runner, &store, self.problems, &results, all_fresh, observe)?;
        if !runner.is_interrupted() {
            store.tidy()?;
        }
        let marking = Marking { adjustments: self.adjustments, missing_zero: self.missing_zero };
        for ((student, results), lateness) in
            students.iter_mut().zip(results.chunks(ids.len())).zip(lateness)
        {
            marking.mark(student, results, &given[student.place], lateness);
        }
        let upload = self.roster.and_then(|roster| roster.upload.clone());
        Ok(Report {
            interrupted: runner.is_interrupted(),
            problems: self
                .problems
                .iter()
                .map(|it| it.info_with_digest(runner.languages()))
                .collect(),
            class: Some(Class {
                students,
                manual: self.adjustments.manual.clone(),
                layouts: download.layouts(),
                notes,
                known_mistakes,
                upload,
                ..Class::default()
            }),
            shard,
            ..Report::new(runner.isolation(), results)
        })
    }

    /// A result for each work that has a program. A team's is run once, so its members get the same.
    fn run(
        &self,
        pairs: &[(&Student, usize)],
        works: &[Work],
        store: &LastingStore,
        runner: &Runner,
        observe: Observer,
    ) -> Result<Vec<Option<SubmissionResult>>> {
        let (mut entries, mut known) = (Vec::new(), HashMap::new());
        let mut places = Vec::new();
        for (&(student, problem), work) in pairs.iter().zip(works) {
            let problem = &self.problems[problem];
            places.push(work.submission.as_ref().map(|submission| {
                let file = self.adjustments.file(&student.id, problem.id());
                let at = *known.entry((&work.owner, problem.id(), file)).or_insert_with(|| {
                    entries.push(PlanEntry {
                        owner: &work.owner,
                        ..PlanEntry::new(problem, submission.clone())
                    });
                    entries.len() - 1
                });
                entries[at].fresh |=
                    self.fresh.is_some_and(|ids| ids.is_empty() || ids.contains(&student.id));
                at
            }));
        }
        let plan = Plan { store: Some(store), ..Plan::new(entries) };
        let judged = runner.run(&plan, observe)?.results;
        Ok(places.into_iter().map(|place| Some(judged[place?].clone())).collect())
    }

    /// Each student with the index of each problem.
    fn pairs<'s>(&self, students: &'s [Student]) -> Vec<(&'s Student, usize)> {
        let own = |student| (0..self.problems.len()).map(move |problem| (student, problem));
        students.iter().flat_map(own).collect::<Vec<_>>()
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
        basis.add_value(MARKS, &self.marks.text);
        basis.add_value("--missing-zero", self.missing_zero);
        Ok(basis)
    }

    fn check_ids(&self, ids: &[&str]) -> Result<()> {
        if let Some(unknown) =
            self.fresh.into_iter().flatten().find(|id| !ids.contains(&id.as_str()))
        {
            let cause = format!("--fresh: there is no student `{}`", visible(unknown.as_bytes()));
            return Err(Error::input(cause).fix(id_advice(unknown, ids)));
        }
        self.adjustments.check_students(ids)
    }
}

/// Adds the flags, and what changed since `folder` was written. Call it once, on a whole class.
pub fn review(report: &mut Report, folder: Option<&GradesFolder>) {
    if let Some(earlier) = folder.and_then(GradesFolder::earlier_report) {
        regrade::compare(report, &earlier);
    }
    flags::flag_class(report);
}

//! Judges a class: from its download to a report with every student's total.

use std::collections::HashMap;
use std::path::PathBuf;

use super::alternatives::Alternatives;
use super::folder::GradesFolder;
use super::intake::{Classifier, Download, Intake};
use super::marking::given;
use super::marking::lateness::Arrival;
use super::marking::marks_file::EnteredMarks;
use super::marking::total::Marking;
use super::request::GradeRequest;
use super::review::mistakes;
use super::roster::{standing, students};
use super::teachers_files::TeachersFiles;
use super::teams::WorkFinder;
use super::work::Work;
use crate::model::{Class, Report, Student, SubmissionResult};
use crate::problem::Problem;
use crate::program::language::Languages;
use crate::run::plan::Plan;
use crate::run::plan::basis::{Basis, BasisKey};
use crate::run::plan::entry::PlanEntry;
use crate::run::store::LastingStore;
use crate::run::{Observer, Runner};
use crate::support::error::Result;

/// All that a class is judged by.
pub struct Grading<'a> {
    pub request: &'a GradeRequest,
    pub problems: &'a [Problem],
    /// The ids of the workspace's problems that are not graded now.
    pub other_problems: &'a [String],
    /// Warnings about the problems. They stay with the grades, which they may make wrong.
    pub suspicions: &'a [String],
    pub files: &'a TeachersFiles,
    /// The teacher's own files and folders, which may lie among the students'. Canonical.
    pub teachers_paths: &'a [PathBuf],
    pub runner: &'a Runner,
}

/// The whole class, as it is known before any program runs.
struct Enrolment {
    students: Vec<Student>,
    /// What the teacher has entered for each student, by their place.
    given: Vec<EnteredMarks>,
    /// When each student's own hand-in came, by id.
    arrivals: HashMap<String, Arrival>,
    notes: Vec<String>,
}

impl<'a> Grading<'a> {
    /// Judges the class. In `folder`, only the journal and the scratch folder change.
    pub fn judge(&self, folder: &GradesFolder, observe: Observer) -> Result<Report> {
        let runner = self.runner;
        let problem_ids: Vec<_> =
            self.problems.iter().map(|problem| problem.id().to_owned()).collect();
        let languages = self.languages();
        let intake = self.intake(&problem_ids, &languages);
        let download = intake.read(&self.request.submissions, folder.scratch())?;
        let enrolment = self.enrol(&intake, &download)?;
        let mut works = self.find_works(&enrolment, &intake, &download)?;

        // Every shard reads the whole class, so that a merge can tell that they agree on it.
        let mut shard = None;
        if let Some(part) = self.request.shard {
            let basis = self.basis(&enrolment.students, &works)?;
            shard = Some(part.to_shard(enrolment.students.len(), basis));
            works.retain(|work| part.is_dealt(work.student.place));
        }

        let store = LastingStore::new(folder.journal()?);
        let mut results = self.run(&works, &store, observe)?;
        let alternatives = Alternatives { intake: &intake, download: &download };
        alternatives.try_all(&works, &mut results, |works| self.run(works, &store, observe))?;
        let known_mistakes =
            mistakes::judge(runner, &store, self.problems, &results, &self.request.fresh, observe)?;
        if !runner.is_interrupted() {
            store.tidy()?;
        }

        let class = Class {
            students: self.mark(&enrolment, &works, &results),
            manual: self.files.adjustments.manual.clone(),
            layouts: download.layouts(),
            notes: [&enrolment.notes, &download.notes, self.suspicions].concat(),
            known_mistakes,
            mistake_comments: self.files.adjustments.mistake_comments.clone(),
            upload: self.files.roster.as_ref().and_then(|roster| roster.upload.clone()),
            ..Class::default()
        };
        let problems = self
            .problems
            .iter()
            .map(|problem| problem.info_with_digest(runner.languages(), &runner.case_digests));
        Ok(Report {
            interrupted: runner.is_interrupted(),
            problems: problems.collect(),
            class: Some(class),
            shard,
            ..Report::new(runner.isolation(), results)
        })
    }

    /// The usual languages, and those that any of the problems adds.
    fn languages(&self) -> Languages {
        self.problems
            .iter()
            .filter_map(|problem| problem.submission.rules.languages.as_ref())
            .fold(self.runner.languages().clone(), Languages::and)
    }

    fn intake(&self, problem_ids: &'a [String], languages: &'a Languages) -> Intake<'a> {
        let projects = self.problems.iter().filter(|problem| problem.submission.project.is_some());
        Intake {
            classifier: Classifier {
                problems: problem_ids,
                other_problems: self.other_problems,
                languages,
            },
            projects: projects.map(Problem::id).collect(),
            layout: self.request.layout,
            roster: self.files.roster.as_ref(),
            adjustments: &self.files.adjustments,
            teachers_paths: self.teachers_paths,
        }
    }

    /// Lists the students, and fails if the teacher names one who is not among them.
    fn enrol(&self, intake: &Intake, download: &Download) -> Result<Enrolment> {
        let TeachersFiles { roster, adjustments, marks, .. } = self.files;
        let mut students = students::class_list(roster.as_ref(), &download.hand_ins, adjustments);
        let ids: Vec<_> = students.iter().map(|student| student.id.as_str()).collect();
        self.request.fresh.check_students(&ids)?;
        adjustments.check_students(&ids)?;
        let given = given::gather(&students, roster.as_ref(), adjustments, marks)?;
        let standing = standing::annotate(&mut students, &given, intake, download, self.request);
        Ok(Enrolment { students, given, arrivals: standing.arrivals, notes: standing.notes })
    }

    /// A work for each student and each problem, ordered by student and then by problem.
    fn find_works(
        &self,
        enrolment: &'a Enrolment,
        intake: &Intake,
        download: &Download,
    ) -> Result<Vec<Work<'a>>> {
        let mut pairs = Vec::new();
        for student in &enrolment.students {
            pairs.extend(self.problems.iter().map(|problem| (student, problem)));
        }
        let finder = WorkFinder { intake, download, arrivals: &enrolment.arrivals };
        let works = self.runner.map(&pairs, |_, &(student, problem)| {
            let answer = finder.find(&student.id, problem.id())?;
            Ok(Work::new(student, problem, answer, intake.classifier))
        });
        works.into_iter().collect()
    }

    /// What the shards of this class must have in common.
    fn basis(&self, students: &[Student], works: &[Work]) -> Result<Basis> {
        let languages = self.runner.languages();
        let mut basis = Basis::of(self.problems, languages, &self.runner.case_digests)?;
        // What cannot be read is left for that student's own shard to report.
        let digests = self.runner.map(works, |_, work| {
            work.program().and_then(|program| program.content_digest(languages).ok())
        });
        basis.add_value(BasisKey::Submissions, digests);
        let upload = self.files.roster.as_ref().map(|roster| &roster.upload);
        basis.add_value(BasisKey::Students, (students, upload));
        basis.add_value(BasisKey::Adjustments, self.files.adjustments.text());
        basis.add_value(BasisKey::MarksFile, &self.files.marks.text);
        basis.add_value(BasisKey::MissingZero, self.request.missing_zero);
        Ok(basis)
    }

    /// A result for each work. A team's program is run once, so its members get the same verdicts.
    fn run(
        &self,
        works: &[Work],
        store: &LastingStore,
        observe: Observer,
    ) -> Result<Vec<SubmissionResult>> {
        let mut entries = Vec::new();
        let mut position_by_program = HashMap::new();
        // Each work, with the position of its program among the entries.
        let mut planned = Vec::new();
        for work in works {
            let Some(submission) = &work.submission else {
                planned.push((work, None));
                continue;
            };
            let chosen_file = self.files.adjustments.file(&work.student.id, work.problem.id());
            let program = (&work.owner, work.problem.id(), chosen_file);
            let position = *position_by_program.entry(program).or_insert(entries.len());
            if position == entries.len() {
                let entry = PlanEntry::new(work.problem, submission.clone());
                entries.push(PlanEntry { owner: &work.owner, ..entry });
            }
            if self.request.fresh.includes(&work.student.id) {
                entries[position].fresh = true;
            }
            planned.push((work, Some(position)));
        }
        let plan = Plan { store: Some(store), ..Plan::new(entries) };
        let judged = self.runner.run(&plan, observe)?.results;
        Ok(self.runner.map(&planned, |_, &(work, position)| {
            work.result(position.map(|position| &judged[position]), self.runner)
        }))
    }

    /// The students whose `works` these are, with their marks and totals.
    fn mark(
        &self,
        enrolment: &Enrolment,
        works: &[Work],
        results: &[SubmissionResult],
    ) -> Vec<Student> {
        let marking = Marking {
            adjustments: &self.files.adjustments,
            missing_zero: self.request.missing_zero,
        };
        let per_student = self.problems.len();
        let mut students = Vec::new();
        for (works, results) in works.chunks(per_student).zip(results.chunks(per_student)) {
            let mut student = works[0].student.clone();
            let arrivals: Vec<_> =
                works.iter().map(|work| enrolment.arrivals[&work.owner]).collect();
            let given = &enrolment.given[student.place];
            marking.mark(&mut student, results, given, &arrivals);
            students.push(student);
        }
        students
    }
}

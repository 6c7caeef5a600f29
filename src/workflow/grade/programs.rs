//! Finds each student's program in a download, as grading does, for a command that gives no grades.

use std::collections::HashMap;
use std::path::Path;

use super::adjustments::Adjustments;
use super::intake::{Classifier, Intake};
use super::roster::students;
use super::teams::WorkFinder;
use super::work::Work;
use crate::model::Layout;
use crate::problem::Problem;
use crate::program::submission::Submission;
use crate::run::Runner;
use crate::support::error::Result;

pub struct ClassDownload<'a> {
    /// A folder or a zip.
    pub path: &'a Path,
    /// `None` if the layout is to be recognised.
    pub layout: Option<Layout>,
    /// The ids of the other problems that it may hold answers to.
    pub other_problems: &'a [String],
    /// An empty folder, into which archives are unpacked. The programs need it for as long as they live.
    pub scratch: &'a Path,
}

pub struct StudentsProgram {
    pub id: String,
    pub name: String,
    pub submission: Submission,
}

pub fn find(
    runner: &Runner,
    class: ClassDownload,
    problem: &Problem,
) -> Result<Vec<StudentsProgram>> {
    let problem_ids = [problem.id().to_owned()];
    let languages =
        runner.languages().clone().and(problem.submission.rules.languages(runner.languages()));
    let adjustments = Adjustments::default();
    let classifier = Classifier {
        problems: &problem_ids,
        other_problems: class.other_problems,
        languages: &languages,
    };
    let intake = Intake {
        classifier,
        projects: problem.submission.project.iter().map(|_| problem.id()).collect(),
        layout: class.layout,
        roster: None,
        adjustments: &adjustments,
        teachers_paths: &problem.folders.private,
    };
    let download = intake.read(class.path, class.scratch)?;
    // Times of arrival only choose among the hand-ins of a team, and there are no teams.
    let finder = WorkFinder { intake: &intake, download: &download, arrivals: &HashMap::new() };

    let mut programs = Vec::new();
    for student in students::class_list(None, &download.hand_ins, &adjustments) {
        let work =
            Work::new(&student, problem, finder.find(&student.id, problem.id())?, classifier);
        if let Some(submission) = work.submission {
            programs.push(StudentsProgram { id: student.id, name: student.name, submission });
        }
    }
    Ok(programs)
}

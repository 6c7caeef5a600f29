//! Declares the files of problems and programs as a command's inputs, so that no output replaces
//! them.

use std::path::Path;

use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::settings_file;
use crate::problem::{Case, Data, Problem};
use crate::program::submission::Program;
use crate::support::error::Result;
use crate::support::files::user::{Role, UserFiles};

/// The set's problems, and the programs that it lists.
pub fn declare_set(files: &UserFiles, set: &ProblemSet) -> Result<()> {
    for listed in &set.programs {
        declare_program(files, &listed.submission.program)?;
    }
    set.problems.iter().try_for_each(|problem| declare_problem(files, problem))
}

pub fn declare_problem(files: &UserFiles, problem: &Problem) -> Result<()> {
    declare_cases(files, &problem.cases)?;
    let authoring = &problem.authoring;
    let own = authoring.solutions.iter().chain(&authoring.validators).chain(&authoring.generators);
    files.reads(Role::Program, own)?;
    for checker in problem.check.programs() {
        files.reads(Role::Program, [&checker.path])?;
        declare_program(files, &checker.program)?;
    }
    let folders = &problem.folders;
    files.reads(Role::Settings, settings_file(&folders.root))?;
    files.may_read(Role::Problem, problem.submission.supplied.all().map(|file| &file.path))?;
    files.reads(Role::Problem, [&folders.root, &folders.cases])?;
    files.reads(Role::Problem, &folders.private)
}

pub fn declare_cases(files: &UserFiles, cases: &[Case]) -> Result<()> {
    let given = cases.iter().flat_map(|case| {
        case.given.input.iter().chain(case.given.files.iter().map(|(_, data)| data))
    });
    files.reads(Role::CaseInput, given.filter_map(Data::file))?;
    let answers = cases.iter().flat_map(Case::answers);
    files.reads(Role::Answer, answers.filter_map(|(_, data)| data.file()))
}

pub fn declare_program(files: &UserFiles, program: &Program) -> Result<()> {
    files.may_read(Role::Program, program.files())?;
    match program {
        // A word may as well name a file that the command writes.
        Program::Command(words) => {
            files.may_read(Role::Program, words.iter().filter(|word| Path::new(word).is_file()))
        }
        Program::Solver(solver) => {
            files.reads(Role::Program, [&solver.file])?;
            files.reads(Role::Settings, settings_file(&solver.root))?;
            // A solver may import any file of its workspace.
            files.reads(Role::Workspace, [&solver.root])
        }
        _ => Ok(()),
    }
}

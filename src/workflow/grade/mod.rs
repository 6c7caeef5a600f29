//! Grading a class: from a platform's download to a grades folder.
//!
//! `intake` sorts the download's files by student, and `roster` lists the class. `judging` runs
//! each student's work, and has `marking` add up the totals under the teacher's `adjustments`.
//! `review` adds what helps the teacher to check them. The result is a report, from which alone
//! `folder` renders every file.

mod adjustments;
mod alternatives;
mod folder;
mod free_cases;
mod intake;
mod judging;
mod marking;
mod outcome;
pub mod programs;
mod request;
mod review;
mod roster;
mod teachers_files;
mod teams;
mod work;

use std::path::{Path, PathBuf};

use folder::GradesFolder;
pub use folder::declare_teachers_files;
use judging::Grading;
pub use outcome::{GradeOutcome, Saved};
pub use request::{Fresh, GradeRequest};
use review::{comments, regrade};
use roster::Roster;
use teachers_files::TeachersFiles;

use crate::judge::diagnose::flags;
use crate::model::{Report, Shard, Verdict};
use crate::problem::Case;
use crate::problem::load::native::Cases;
use crate::problem::workspace::locate;
use crate::run::plan::shard::Part;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::Role;
use crate::support::text::display_path;
use crate::workflow::session::{Frontend, RunSettings, Session};

/// Judges a class, or one shard of it, and writes the grades folder.
pub fn run(
    request: &GradeRequest,
    mut settings: RunSettings,
    frontend: &dyn Frontend,
) -> Result<GradeOutcome> {
    let submissions = request.submissions.canonicalize().at(&request.submissions)?;
    if request.out.canonicalize().is_ok_and(|out| out == submissions) {
        return Err(Error::file(&request.out, "the grades would be taken for submissions")
            .fix("name another folder with --out"));
    }
    let user_files = frontend.user_files();
    folder::declare(&request.out, user_files)?;
    user_files.reads(Role::Class, [&request.submissions])?;
    user_files.reads(Role::Roster, &request.roster)?;
    user_files.reads(Role::Marks, &request.marks)?;
    user_files.reads(Role::Adjustments, &request.adjustments)?;
    let mut session = load_problems(request, frontend)?;
    let problem_ids: Vec<_> =
        session.set.problems.iter().map(|problem| problem.id().to_owned()).collect();
    let other_problems = session.set.neighbours()?;
    let roster = match &request.roster {
        Some(path) => Some(Roster::read(path, request.column.as_deref())?),
        None => None,
    };
    let folder = open_folder(&request.out, request.shard, frontend)?;
    let files =
        TeachersFiles::read(request, roster, &folder, &problem_ids, &other_problems, frontend)?;

    // No program may read the grades, the teacher's files or another student's work.
    let mut teachers_paths = teachers_paths(request, &folder, &files);
    settings.hidden.extend_from_slice(&teachers_paths);
    settings.hidden.push(submissions);
    // The problems may lie among the submissions too. The session hides those by itself.
    for problem in &session.set.problems {
        teachers_paths.extend_from_slice(&problem.folders.private);
    }
    let runner = session.start(&settings)?;
    free_cases::set(&files.adjustments, &mut session.set.problems, &other_problems)?;

    let grading = Grading {
        request,
        problems: &session.set.problems,
        other_problems: &other_problems,
        suspicions: &session.suspicions,
        files: &files,
        teachers_paths: &teachers_paths,
        runner: &runner,
    };
    let mut report = frontend.with_progress(|observe| grading.judge(&folder, observe))?;
    // Shards are reviewed once they are merged. The earlier report may be large, so it is read only
    // now: without a helper process, Linux counts this process's resident memory in the peak of
    // each program that it starts.
    if request.shard.is_none() && !report.interrupted {
        let earlier = folder.earlier_report();
        if let Some(earlier) = &earlier {
            // It may have been written by a version that kept no record.
            folder.remember_cells(earlier)?;
        }
        review(&mut report, earlier.as_ref());
    }
    if !report.interrupted {
        files.take_over_edits(&folder, &mut report, frontend)?;
    }
    let audit_command = audit_command(&session, request, &report);
    let outcome = outcome::save(report, &folder, &|| runner.is_interrupted(), frontend)?;
    Ok(GradeOutcome {
        adjusted_by: files.adjusted_by,
        audit_command,
        runner: Some(runner),
        ..outcome
    })
}

/// Writes the grades folder `out` from a class's saved report. If that was merged from shards,
/// `shard` is any one of them.
pub fn write_saved(
    mut report: Report,
    shard: Option<&Shard>,
    out: &Path,
    frontend: &dyn Frontend,
) -> Result<GradeOutcome> {
    if report.class.is_none() {
        return Err(Error::input("--out is for a class, and these reports are not from `grade`")
            .fix("name a file for each format: --report FORMAT=FILE"));
    }
    folder::declare(out, frontend.user_files())?;
    let folder = open_folder(out, None, frontend)?;
    if let Some(shard) = shard {
        folder.check_graded_alike(shard, &report)?;
        review(&mut report, folder.earlier_report().as_ref());
    }
    outcome::save(report, &folder, &|| false, frontend)
}

/// Adds the flags, the comments on mistakes, and what changed since the `earlier` report. Call it
/// once, on a whole class.
pub fn review(report: &mut Report, earlier: Option<&Report>) {
    if let Some(earlier) = earlier {
        regrade::compare(report, earlier);
    }
    flags::flag_class(report);
    comments::hand_out(report, earlier);
}

/// For the first problem that has a reference, cases to vary, and programs that pass them.
fn audit_command(
    session: &Session,
    request: &GradeRequest,
    report: &Report,
) -> Option<Vec<String>> {
    let (_, name) = session.set.problems.iter().zip(&session.set.names).find(|(problem, _)| {
        let mut results = report.results.iter().filter(|result| result.problem == problem.id());
        !problem.authoring.solutions.is_empty()
            && problem.cases.iter().any(Case::can_be_varied)
            && results.any(|result| result.verdict == Verdict::Accepted)
    })?;
    let words = [Path::new("ojudge"), Path::new("audit"), name, &request.submissions];
    Some(words.iter().map(|word| word.to_string_lossy().into_owned()).collect())
}

fn load_problems<'a>(request: &GradeRequest, frontend: &'a dyn Frontend) -> Result<Session<'a>> {
    let mut session = Session::load(frontend, |cache| {
        locate::load(&request.problems, &request.overrides, cache, Cases::Required)
    })?;
    session.check_encodings();
    let mut cases = session.set.problems.iter().flat_map(|problem| &problem.cases);
    if cases.any(|case| case.expected.is_unanswered) {
        frontend.warn(
            "under --unanswered run, any output earns the points of an input without an answer",
        );
    }
    Ok(session)
}

fn open_folder(out: &Path, part: Option<Part>, frontend: &dyn Frontend) -> Result<GradesFolder> {
    GradesFolder::open(out, part, || {
        frontend.warn(&format!("waiting for another ojudge to finish with {}", display_path(out)));
    })
}

/// The canonical paths of the grades folder and the teacher's files, less pipes and devices.
fn teachers_paths(
    request: &GradeRequest,
    folder: &GradesFolder,
    files: &TeachersFiles,
) -> Vec<PathBuf> {
    let mut paths = vec![folder.root().to_owned()];
    for path in request.roster.iter().chain(&files.adjusted_by) {
        if path.is_file()
            && let Ok(canonical) = path.canonicalize()
        {
            paths.push(canonical);
        }
    }
    paths
}

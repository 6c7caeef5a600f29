//! `ojudge grade`

use std::path::{Path, PathBuf};

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::{JudgeOptions, RunOptions};
use crate::cli::session;
use crate::model::{Layout, Report};
use crate::problem::load::native::Cases;
use crate::report::terminal::class_summary;
use crate::run::plan::shard::Part;
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::display_path;
use crate::workflow::grade::Grading;
use crate::workflow::grade::adjustments::Adjustments;
use crate::workflow::grade::folder::{AdjustmentsFile, GradesFolder, Interrupted, NO_FILE};
use crate::workflow::grade::marking::marks_file::MarksFile;
use crate::workflow::grade::roster::Roster;
use crate::workflow::session::Author;

/// Judge a class, and write its grades and feedback
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ojudge grade class.zip --problem matchsticks --roster gradebook.csv
  ojudge grade class/              # every problem of the workspace
  ojudge grade class/ --fresh ana  # run one student's programs again

The same command again runs only what has changed.")]
pub struct Args {
    /// A platform's download, or a folder or zip with a file or a folder for each student
    submissions: PathBuf,
    /// A problem to grade; repeatable [default: every problem of the workspace]
    #[arg(long = "problem", value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// How the files are named for their students [default: as recognised]
    #[arg(long)]
    layout: Option<Layout>,
    /// A Canvas gradebook, a Moodle worksheet, or a CSV file with the columns `student` and `name`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The assignment of a Canvas gradebook to fill in, if it has several
    #[arg(long, value_name = "NAME", requires = "roster")]
    column: Option<String>,
    /// Penalties, teams, manual marks and overrides, in TOML [default: the file last named for these
    /// problems, or adjustments.toml in the grades folder]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// A CSV file with the column `student`, and any of the manual marks, `days_late` and `comment`
    /// [default: the file last named for these problems]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Give 0, not an empty grade, for what was not handed in
    #[arg(long)]
    missing_zero: bool,
    /// Reuse no saved result, or none of this student's; repeatable
    #[arg(long, value_name = "STUDENT", num_args = 0..=1)]
    fresh: Option<Vec<String>>,
    /// Judge the K-th of N even parts of the class; `ojudge report --out` merges them
    #[arg(long, value_name = "K/N")]
    shard: Option<Part>,
    /// The grades folder
    #[arg(long, value_name = "DIR", default_value = "grades")]
    out: PathBuf,
    #[command(flatten)]
    judging: JudgeOptions,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.reports.check()?;
    let submissions = args.submissions.canonicalize().at(&args.submissions)?;
    if args.out.canonicalize().is_ok_and(|out| out == submissions) {
        return Err(Error::file(&args.out, "the grades would be taken for submissions")
            .fix("name another folder with --out"));
    }
    let mut session = session::open(&args.problems, &args.judging, Cases::Required, console)?;
    session.check_encodings();
    if session.set.problems.iter().flat_map(|it| &it.cases).any(|it| it.expected.is_unanswered) {
        console.warn(
            "under --unanswered run, any output earns the points of an input without an answer",
        );
    }
    let problems = &session.set.problems;
    let ids: Vec<_> = problems.iter().map(|problem| problem.id().to_owned()).collect();
    let other_problems = session.set.neighbours()?;
    let roster =
        args.roster.as_ref().map(|path| Roster::read(path, args.column.as_deref())).transpose()?;

    let folder = open_folder(&args.out, args.shard, console)?;
    let AdjustmentsFile { path: adjustments_file, warning } =
        folder.adjustments_file(args.adjustments.as_deref(), &ids)?;
    warning.iter().for_each(|warning| console.warn(warning));
    let adjustments =
        adjustments_file.as_ref().map(|path| Adjustments::read(path, &ids, &other_problems));
    let adjustments = adjustments.transpose()?.unwrap_or_default();
    let marks_file = folder.marks_file(args.marks.as_deref(), &ids)?;
    let marks = marks_file.as_ref().map(|path| MarksFile::read(path, &adjustments, &ids));
    let marks = marks.transpose()?.unwrap_or_default();
    let adjusted_by: Vec<_> =
        adjustments_file.iter().chain(&marks_file).map(PathBuf::as_path).collect();

    let named =
        [folder.root()].into_iter().chain(args.roster.as_deref()).chain(adjusted_by.clone());
    let mut own_paths: Vec<_> = named
        .filter(|path| path.is_dir() || path.is_file())
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let hidden: Vec<_> = own_paths.iter().cloned().chain([submissions]).collect();
    own_paths.extend(problems.iter().flat_map(|problem| problem.folders.private.clone()));
    let runner = session.start(&args.running.settings(Author::Students, hidden))?;

    let grading = Grading {
        problems: &session.set.problems,
        suspicions: &session.suspicions,
        other_problems: &other_problems,
        layout: args.layout,
        roster: roster.as_ref(),
        adjustments: &adjustments,
        marks: &marks,
        own_paths: &own_paths,
        missing_zero: args.missing_zero,
        fresh: args.fresh.as_deref(),
        part: args.shard,
    };
    let progress = console.progress();
    let report =
        grading.judge(&args.submissions, &folder, &runner, &|event| progress.observe(event))?;
    drop(progress);
    let interrupted = || runner.is_interrupted();
    conclude(report, &folder, &adjusted_by, &args.reports, &interrupted, console)
}

pub fn open_folder(out: &Path, part: Option<Part>, console: &Console) -> Result<GradesFolder> {
    GradesFolder::open(out, part, || {
        console.warn(format!("waiting for another ojudge to finish with {}", display_path(out)))
    })
}

/// Writes the folder, the reports and the summary.
pub fn conclude(
    mut report: Report,
    folder: &GradesFolder,
    adjusted_by: &[&Path],
    reports: &ReportOptions,
    interrupted: Interrupted,
    console: &Console,
) -> Result<Exit> {
    let root = display_path(folder.root());
    let outcome = match (&report.class, report.shard.as_ref().map(Part::from)) {
        _ if report.interrupted => None,
        (None, _) => None,
        (_, Some(part)) => Some(format!(
            "shard {part} is in {}; once all have ended: ojudge report SHARDS... --out DIR",
            display_path(&folder.write_shard(part, &report)?)
        )),
        (Some(class), None) => folder.write(&report, class, interrupted)?.map(|written| {
            written.warnings.iter().for_each(|warning| console.warn(warning));
            format!("in {root}: {}", written.names.join(", "))
        }),
    };
    report.interrupted = outcome.is_none();
    let report = &report;
    let Some((class, outcome)) = report.class.as_ref().zip(outcome) else {
        reports.deliver(report, console, |out| {
            writeln!(out, "interrupted: the files in {root} are as they were, and the same command goes on from here")
        })?;
        return Ok(Exit::Interrupted);
    };
    reports.deliver(report, console, |out| {
        class_summary::render(report, class, console.verbosity(), out)?;
        writeln!(out)?;
        for file in adjusted_by.iter().filter(|file| **file != Path::new(NO_FILE)) {
            writeln!(out, "adjusted by {}", display_path(file))?;
        }
        writeln!(out, "{outcome}")
    })?;
    // Once the files are being moved into place, Ctrl-C waits for the last.
    Ok(if interrupted() { Exit::Interrupted } else { Exit::of_report(report) })
}

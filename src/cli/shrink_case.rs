//! `ojudge test --shrink`

use std::path::PathBuf;

use tempfile::TempDir;

use super::exit::Exit;
use super::output::{Console, ReportOptions};
use super::shrink::{Conclusion, ShrinkOptions};
use crate::model::Report;
use crate::problem::Problem;
use crate::report::stress;
use crate::run::Runner;
use crate::run::plan::Plan;
use crate::support::error::{Error, Result};
use crate::support::files::temporary_folder;
use crate::workflow::stress::Bench;

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking", mut_group("ShrinkOptions", |group| group.requires("shrink")))]
pub struct ShrinkRequest {
    /// Shrink the first failing case's input, as `ojudge stress` does
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    options: ShrinkOptions,
}

/// A request that can be met.
pub struct Shrinking<'a> {
    options: &'a ShrinkOptions,
    stage: TempDir,
}

impl ShrinkRequest {
    /// `has_program` is false where the references are judged.
    pub fn prepare(
        &self,
        problems: &mut [Problem],
        has_program: bool,
    ) -> Result<Option<Shrinking<'_>>> {
        if !self.shrink {
            return Ok(None);
        }
        let ([problem], true) = (problems, has_program) else {
            return Err(Error::input("--shrink needs a program to compare with the reference")
                .fix("name it: ojudge test PROBLEM SUBMISSION --shrink"));
        };
        self.options.apply(problem)?;
        if let Some(part) = lacked_part(problem) {
            return Err(Error::input(format!(
                "--shrink needs a {part}, and this problem has none"
            ))
            .fix(format!("name one with --{part} FILE")));
        }
        Ok(Some(Shrinking { options: &self.options, stage: temporary_folder()? }))
    }

    /// Marks the results under which `--shrink` is worth offering.
    pub fn offer(&self, report: &mut Report, plan: &Plan, has_program: bool) {
        for (result, entry) in report.results.iter_mut().zip(&plan.entries) {
            result.shrinkable = !self.shrink && has_program && lacked_part(entry.problem).is_none();
        }
    }
}

fn lacked_part(problem: &Problem) -> Option<&'static str> {
    let parts = [("reference", &problem.solutions), ("validator", &problem.validators)];
    parts.into_iter().find(|(_, files)| files.is_empty()).map(|(part, _)| part)
}

impl Shrinking<'_> {
    /// What the submission must not read.
    pub fn hidden(&self) -> Vec<PathBuf> {
        self.options.reference.iter().cloned().chain([self.stage.path().to_owned()]).collect()
    }

    /// Shrinks the report's first failing case, if it has one, and shows what is left.
    pub fn run(
        &self,
        runner: &Runner,
        plan: &Plan,
        report: &Report,
        reports: &ReportOptions,
        console: &Console,
    ) -> Result<Exit> {
        let mut cases = plan.entries.iter().zip(&report.results).flat_map(|(entry, result)| {
            entry.cases.iter().zip(&result.cases).map(move |(case, judged)| (entry, case, judged))
        });
        let failed = cases.find(|(.., judged)| judged.verdict.is_failure());
        let Some((entry, case, judged)) = failed.filter(|_| !report.interrupted) else {
            return Ok(Exit::Success);
        };
        let shelf = self.options.shelf(entry.problem, Some(&judged.group))?;
        let progress = console.progress();
        let status = |line| progress.say(line);
        let (program, stage) = (&entry.submission.program, self.stage.path());
        let outcome = match Bench::build(runner, entry.problem, program, None, stage, &status)? {
            Ok(bench) => bench.shrink_case(case, self.options.shrink_time)?,
            Err(_) if runner.is_interrupted() => return Ok(Exit::Interrupted),
            Err(unbuilt) => return Err(Error::judge(unbuilt.message)),
        };
        drop(progress);
        let Conclusion { result, answer, kept } = self.options.conclude(outcome, shelf, console);
        reports.tell(|out| stress::render_shrunk(&case.name, &result, answer.as_ref(), out))?;
        kept.map(|()| if runner.is_interrupted() { Exit::Interrupted } else { Exit::Success })
    }
}

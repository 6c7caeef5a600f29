//! `ojudge test --shrink`

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::options::reports::ReportOptions;
use crate::cli::options::shrink::ShrinkOptions;
use crate::model::Report;
use crate::problem::Problem;
use crate::report::terminal::stress::render_shrunk;
use crate::run::Runner;
use crate::run::plan::Plan;
use crate::run::plan::entry::Entry;
use crate::support::error::{Error, Result};
use crate::workflow::explore::stress::shrink_first_failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking", mut_group("ShrinkOptions", |group| group.requires("shrink")))]
pub struct ShrinkRequest {
    /// Shrink the first failing case's input, as `ojudge stress` does
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    pub options: ShrinkOptions,
}

impl ShrinkRequest {
    /// Refuses now what could not be shrunk. `has_program` is false where the references are judged.
    pub fn check(&self, problems: &[Problem], has_program: bool) -> Result<()> {
        let problem = match (problems, has_program) {
            _ if !self.shrink => return Ok(()),
            ([problem], true) => self.options.settings().applied_to(problem)?,
            _ => {
                return Err(Error::input("--shrink needs a program to compare with the reference")
                    .fix("name it: ojudge test PROBLEM SUBMISSION --shrink"));
            }
        };
        let Some(part) = lacked_part(&problem) else { return Ok(()) };
        Err(Error::input(format!("--shrink needs a {part}, and this problem has none"))
            .fix(format!("name one with --{part} FILE")))
    }

    /// Marks the results under which `--shrink` is worth offering.
    pub fn offer(&self, report: &mut Report, plan: &Plan, has_program: bool) {
        for (result, entry) in report.results.iter_mut().zip(&plan.entries) {
            result.shrinkable = !self.shrink && has_program && lacked_part(entry.problem).is_none();
        }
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
        if let ([entry], [result], true) = (&plan.entries[..], &report.results[..], self.shrink) {
            let (settings, progress) = (self.options.settings(), console.progress());
            let entry = Entry { problem: &settings.applied_to(entry.problem)?, ..entry.clone() };
            let shrunk =
                shrink_first_failure(runner, &entry, result, &settings, &|it| progress.say(it));
            drop(progress);
            if let Some((case, shrunk)) = shrunk? {
                shrunk.warnings.iter().for_each(|warning| console.warn(warning));
                reports.tell(|out| render_shrunk(case, &shrunk.shown, out))?;
                shrunk.kept?;
            }
        }
        Ok(if runner.is_interrupted() { Exit::Interrupted } else { Exit::Success })
    }
}

fn lacked_part(problem: &Problem) -> Option<&'static str> {
    let parts =
        [("reference", &problem.authoring.solutions), ("validator", &problem.authoring.validators)];
    parts.into_iter().find(|(_, files)| files.is_empty()).map(|(part, _)| part)
}

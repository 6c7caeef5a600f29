//! Withholds the secrets that lie among a public case's or suite's files. The reference's run shows
//! which of the suspects a public case needs after all.

use std::path::PathBuf;

use super::suites::with_tests_found;
use super::timing::GENEROUS;
use crate::model::Verdict;
use crate::problem::Problem;
use crate::problem::load::manifest;
use crate::problem::secrets::{self, Suspect};
use crate::program::submission::Submission;
use crate::run::Runner;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;
use crate::support::files::stamp::Stamp;
use crate::support::text::{display_path, first_few};

const CACHE_KIND: &str = "withheld";

pub struct Guarded {
    /// Its public cases and suites receive no secret.
    pub problem: Problem,
    pub warning: Option<String>,
}

/// `None` if the problem has nothing to withhold.
pub fn withhold(runner: &Runner, problem: &Problem) -> Result<Option<Guarded>> {
    let languages = runner.languages();
    let suspects = secrets::suspects(problem, languages)?;
    if suspects.is_empty() {
        return Ok(None);
    }
    let suspects: Vec<&Suspect> = suspects.iter().collect();
    let Some(reference) = problem.reference(languages)? else {
        let problem = problem.withholding(&suspects, languages);
        return Ok(Some(Guarded { problem, warning: Some(untested(&suspects)) }));
    };

    let key = cache_key(runner, problem, &reference, &suspects);
    let recalled = key.and_then(|key| runner.cache().recall::<Vec<PathBuf>>(CACHE_KIND, key));
    let withheld = match recalled {
        Some(paths) => suspects.into_iter().filter(|file| paths.contains(&file.path)).collect(),
        None => unneeded(runner, problem, reference, &suspects)?,
    };
    if let Some(key) = key
        && !runner.is_interrupted()
    {
        let paths: Vec<_> = withheld.iter().map(|file| file.path.clone()).collect();
        runner.cache().remember(CACHE_KIND, key, &paths);
    }
    Ok(Some(Guarded { problem: problem.withholding(&withheld, languages), warning: None }))
}

fn unneeded<'a>(
    runner: &'a Runner,
    problem: &'a Problem,
    reference: Submission,
    suspects: &[&'a Suspect],
) -> Result<Vec<&'a Suspect>> {
    let mut search = Search { runner, problem, reference, withheld: Vec::new(), wanted_passes: 0 };
    search.wanted_passes = search.public_passes(&[])?;
    search.withhold_unneeded(suspects)?;
    Ok(search.withheld)
}

/// All that the reference's runs on the public cases depend on.
fn cache_key(
    runner: &Runner,
    problem: &Problem,
    reference: &Submission,
    suspects: &[&Suspect],
) -> Option<Digest> {
    let mut hasher = Hasher::new();
    let suites = problem.suites.iter().map(|suite| &suite.program);
    for program in suites.chain([&reference.program]) {
        hasher.digest(runner.builder.identify(program)?);
    }
    for case in problem.cases.iter().filter(|case| case.public) {
        hasher.digest(case.stamp().digest());
    }
    for suspect in suspects {
        hasher.path(&suspect.path).json(&suspect.is_certain);
    }
    let settings = problem.folders.root.join(manifest::FILE_NAME);
    hasher.digest(Stamp::of([settings.as_path()]).digest());
    Some(hasher.finish())
}

fn untested(suspects: &[&Suspect]) -> String {
    let paths = first_few(suspects.iter().map(|suspect| display_path(&suspect.path)));
    format!(
        "{paths}: taken for secret, so no public case shows it and no handout has it; if students \
         need it, move it to supplied/, or add a reference"
    )
}

/// Finds the suspects without which the reference passes as much as it does with them all.
struct Search<'a> {
    runner: &'a Runner,
    problem: &'a Problem,
    reference: Submission,
    withheld: Vec<&'a Suspect>,
    wanted_passes: usize,
}

impl<'a> Search<'a> {
    /// Tries all `suspects` at once, since usually none is needed, and otherwise each half.
    fn withhold_unneeded(&mut self, suspects: &[&'a Suspect]) -> Result<()> {
        let tried = [&self.withheld, suspects].concat();
        if self.runner.is_interrupted() || self.public_passes(&tried)? >= self.wanted_passes {
            self.withheld = tried;
            return Ok(());
        }
        match suspects {
            [needed] if needed.is_certain => Err(needed.needed_in_public()),
            [_] => Ok(()),
            _ => {
                let (first_half, second_half) = suspects.split_at(suspects.len() / 2);
                self.withhold_unneeded(first_half)?;
                self.withhold_unneeded(second_half)
            }
        }
    }

    /// How many public tests, and public cases that have files, the reference passes.
    fn public_passes(&self, withheld: &[&Suspect]) -> Result<usize> {
        let mut problem = self.problem.withholding(withheld, self.runner.languages());
        if problem.timing.inferred {
            problem = problem.with_time_limit(GENEROUS);
        }
        // The reference must not be helped by the trial that gives withheld files back.
        for case in &mut problem.cases {
            case.given.withheld_files.clear();
        }
        Ok(self.passed_cases(&problem)? + self.passed_tests(&problem))
    }

    fn passed_cases(&self, problem: &Problem) -> Result<usize> {
        let mut entry = PlanEntry::new(problem, self.reference.clone());
        let originals = problem.cases.iter().zip(&self.problem.cases);
        entry.cases = originals
            .filter(|(_, original)| original.public && !original.given.files.is_empty())
            .map(|(case, _)| case)
            .collect();
        if entry.cases.is_empty() {
            return Ok(0);
        }
        let report = self.runner.run(&Plan::new(vec![entry]), &|_| {})?;
        Ok(report.results.iter().map(|result| result.count(Verdict::Accepted)).sum())
    }

    /// An unusable suite passes none. Its error is reported when the problem's tests are found.
    fn passed_tests(&self, problem: &Problem) -> usize {
        if problem.suites.is_empty() {
            return 0;
        }
        let Ok((with_tests, _)) = with_tests_found(self.runner, problem) else { return 0 };
        with_tests.cases.iter().filter(|case| case.public && case.test.is_some()).count()
    }
}

//! Withholds the secrets that lie among a public case's or suite's files. The reference's run shows
//! which of the suspects a public case needs after all.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::suites::with_tests_found;
use super::timing::GENEROUS;
use crate::model::Verdict;
use crate::problem::secrets::{self, Suspect};
use crate::problem::{Case, Problem};
use crate::program::submission::Submission;
use crate::run::Runner;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::Result;
use crate::support::text::{display_path, first_few, visible};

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
    let mut withheld: Vec<&Suspect> = suspects.iter().collect();
    let mut warning = None;
    if let Some(reference) = problem.reference(languages)? {
        let oracle = Oracle { runner, problem, reference };
        let key = oracle.cache_key(&suspects);
        match key.and_then(|key| runner.cache().recall::<Vec<PathBuf>>(CACHE_KIND, key)) {
            Some(paths) => withheld.retain(|suspect| paths.contains(&suspect.path)),
            None => {
                let search = oracle.search(&withheld)?;
                withheld = search.withheld;
                if let Some(case) = search.unreliable_case {
                    let case = visible(case.as_bytes());
                    warning =
                        untested(&withheld, &format!("have the reference always pass {case}"));
                } else {
                    oracle.remember(&suspects, &withheld);
                }
            }
        }
    } else {
        warning = untested(&withheld, "add a reference");
    }
    Ok(Some(Guarded { problem: problem.withholding(&withheld, languages), warning }))
}

fn untested(suspects: &[&Suspect], remedy: &str) -> Option<String> {
    if suspects.is_empty() {
        return None;
    }
    let paths = first_few(suspects.iter().map(|suspect| display_path(&suspect.path)));
    Some(format!(
        "{paths}: taken for secret, so no public case shows it and no handout has it; if students \
         need it, move it to supplied/, or {remedy}"
    ))
}

/// Runs the reference on a problem's public cases and suites.
struct Oracle<'a> {
    runner: &'a Runner,
    problem: &'a Problem,
    reference: Submission,
}

/// The suspects without which the reference passes all that it passes with them.
struct Search<'a> {
    /// The names of what it passes with them.
    wanted: BTreeSet<String>,
    withheld: Vec<&'a Suspect>,
    /// A public case that the reference fails at times or always, and whose needs are thus unknown.
    unreliable_case: Option<String>,
}

impl Oracle<'_> {
    fn search<'a>(&self, suspects: &[&'a Suspect]) -> Result<Search<'a>> {
        let mut wanted = self.passed_cases(&[])?;
        let failed = self.cases_with_files().find(|case| !wanted.contains(&case.name));
        let unreliable_case = failed.map(|case| case.name.clone());
        match self.passed_tests(&[]) {
            Ok(tests) => wanted.extend(tests),
            // A suspect may be what breaks the suite. If not, withholding would hide the true cause.
            Err(error) if self.passed_tests(suspects).is_err() => return Err(error),
            Err(_) => {}
        }
        let mut search = Search { wanted, withheld: Vec::new(), unreliable_case };
        self.withhold_unneeded(suspects, &mut search)?;
        Ok(search)
    }

    /// Tries all `suspects` at once, since usually none is needed, and otherwise each half.
    fn withhold_unneeded<'a>(
        &self,
        suspects: &[&'a Suspect],
        search: &mut Search<'a>,
    ) -> Result<()> {
        let tried = [&search.withheld, suspects].concat();
        if self.runner.is_interrupted() || self.first_loss(&tried, search)?.is_none() {
            search.withheld = tried;
            return Ok(());
        }
        let [suspect] = suspects else {
            let (first_half, second_half) = suspects.split_at(suspects.len() / 2);
            self.withhold_unneeded(first_half, search)?;
            return self.withhold_unneeded(second_half, search);
        };
        // One failure may be chance. The file is needed if it makes the difference once more.
        if let Some(case) = self.first_loss(&search.withheld, search)? {
            search.unreliable_case = Some(case);
            search.withheld = tried;
        } else if self.first_loss(&tried, search)?.is_none() {
            search.withheld = tried;
        } else if suspect.is_certain {
            return Err(suspect.needed_in_public());
        }
        Ok(())
    }

    /// A wanted case or test that the reference does not pass without these files.
    fn first_loss(&self, withheld: &[&Suspect], search: &Search) -> Result<Option<String>> {
        let mut passed = self.passed_cases(withheld)?;
        // A suite that the reference cannot run passes nothing.
        passed.extend(self.passed_tests(withheld).unwrap_or_default());
        Ok(search.wanted.difference(&passed).next().cloned())
    }

    fn cases_with_files(&self) -> impl Iterator<Item = &Case> {
        self.problem.cases.iter().filter(|case| case.public && !case.given.files.is_empty())
    }

    fn without(&self, withheld: &[&Suspect]) -> Problem {
        let problem = self.problem.withholding(withheld, self.runner.languages());
        if problem.timing.inferred { problem.with_time_limit(GENEROUS) } else { problem }
    }

    fn passed_cases(&self, withheld: &[&Suspect]) -> Result<BTreeSet<String>> {
        let names: BTreeSet<_> = self.cases_with_files().map(|case| &case.name).collect();
        if names.is_empty() {
            return Ok(BTreeSet::new());
        }
        let mut problem = self.without(withheld);
        // The reference must not be helped by the trial that gives withheld files back.
        for case in &mut problem.cases {
            case.given.withheld_files.clear();
        }
        let mut entry = PlanEntry::new(&problem, self.reference.clone());
        entry.cases = problem.cases.iter().filter(|case| names.contains(&case.name)).collect();
        let report = self.runner.run(&Plan::new(vec![entry]), &|_| {})?;
        let cases = report.results.into_iter().flat_map(|result| result.cases);
        Ok(cases.filter(|case| case.verdict == Verdict::Accepted).map(|case| case.name).collect())
    }

    fn passed_tests(&self, withheld: &[&Suspect]) -> Result<Vec<String>> {
        if !self.problem.suites.iter().any(|suite| suite.is_public) {
            return Ok(Vec::new());
        }
        let (with_tests, _) = with_tests_found(self.runner, &self.without(withheld))?;
        let tests = with_tests.cases.into_iter().filter(|case| case.public && case.test.is_some());
        Ok(tests.map(|case| case.name).collect())
    }

    fn remember(&self, suspects: &[Suspect], withheld: &[&Suspect]) {
        // The key is made anew, since a first build may have changed the reference's identity.
        if let Some(key) = self.cache_key(suspects)
            && !self.runner.is_interrupted()
        {
            let paths: Vec<_> = withheld.iter().map(|suspect| &suspect.path).collect();
            self.runner.cache().remember(CACHE_KIND, key, &paths);
        }
    }

    /// All that the reference's runs depend on, as in the key of a stored result.
    fn cache_key(&self, suspects: &[Suspect]) -> Option<Digest> {
        let builder = &self.runner.builder;
        let mut hasher = Hasher::new();
        hasher.digest(builder.identify(&self.reference.program)?);
        hasher.digest(self.problem.rules_digest(|program| builder.identify(program))?);
        for suite in &self.problem.suites {
            hasher.json(&suite.is_public);
        }
        for case in self.cases_with_files() {
            hasher.digest(case.digest(&self.runner.case_digests).ok()?);
        }
        for suspect in suspects {
            hasher.path(&suspect.path).json(&suspect.is_certain);
        }
        Some(hasher.finish())
    }
}

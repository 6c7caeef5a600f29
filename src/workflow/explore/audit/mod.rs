//! `ojudge audit`: finds the programs that pass a problem's cases and are wrong, and the few new
//! cases that would stop them.
//!
//! 1. `entrants` gathers the programs: a class's, or else `mutants` of the reference. Those that
//!    pass the cases make up the `panel`.
//! 2. `search` gives them new inputs, which the `referee` answers, and keeps `findings`. Those
//!    with `signs` that the reference does not expect are held back.
//! 3. `settle` shrinks the best of those, and tries them again under the problem's own limits.
//! 4. `proposals` makes a report of them, and `folder` writes it. `decide` takes the teacher's word.

pub mod decide;
mod entrants;
mod findings;
mod folder;
mod mutants;
mod panel;
mod proposals;
mod referee;
mod search;
mod settle;
mod signs;

use std::path::{Path, PathBuf};

use folder::AuditFolder;
use panel::Panel;
use referee::Referee;
use search::{Found, Search};

use super::deadline::Budget;
use super::reference_code::ReferenceCode;
use super::rejected::{self, Rejected};
use super::settings::{require_inputs, require_reference, with_programs};
use super::variety::{self, Variety};
use crate::model::{Audit, Layout, Report};
use crate::problem::Problem;
use crate::problem::load::native::Cases;
use crate::problem::load::overrides::Overrides;
use crate::problem::workspace::locate;
use crate::run::Runner;
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::files::user::Role;
use crate::workflow::grade::programs::ClassDownload;
use crate::workflow::session::{Author, Frontend, RunSettings, Session};

/// A teacher reads each proposal against the statement, so there are few. Mutants need more,
/// since each has a slip of its own.
const MOST_PROPOSALS: usize = 5;
const MOST_PROPOSALS_FOR_MUTANTS: usize = 10;

/// The problem, and how its programs are run.
pub struct AuditedProblem<'a> {
    pub named: &'a Path,
    pub overrides: Overrides,
    pub reference: Option<&'a Path>,
    pub validator: Option<&'a Path>,
    pub running: RunSettings,
}

pub struct AuditRequest<'a> {
    pub problem: AuditedProblem<'a>,
    /// A class's download. Without one, the programs are mutants of the reference.
    pub submissions: Option<&'a Path>,
    pub layout: Option<Layout>,
    pub out: &'a Path,
    pub seed: u64,
    pub budget: Budget,
    /// The words of the command that would add a proposal, up to its `--add`.
    pub command: Vec<String>,
}

/// A problem that is ready to be judged on.
struct Started {
    problem: Problem,
    /// The ids of the other problems of its workspace.
    neighbours: Vec<String>,
    runner: Runner,
}

impl AuditedProblem<'_> {
    /// Programs may read none of the `hidden` paths.
    fn start(
        &self,
        author: Author,
        hidden: &[PathBuf],
        frontend: &dyn Frontend,
    ) -> Result<Started> {
        let mut session = Session::load(frontend, |cache| {
            locate::load(&[self.named.to_owned()], &self.overrides, cache, Cases::Required)
        })?;
        let [loaded] = &session.set.problems[..] else {
            return Err(
                Error::file(self.named, "holds several problems").fix("name one, as PATH#1")
            );
        };
        require_inputs(loaded)?;
        let files = frontend.user_files();
        files.reads(Role::Program, self.reference.into_iter().chain(self.validator))?;
        files.may_read(Role::Settings, [rejected::path(loaded)])?;
        let with_stand_ins = |problem| with_programs(problem, self.reference, self.validator);
        require_reference(&with_stand_ins(loaded)?, &session.set.settings.languages)?;

        let mut settings = RunSettings { author, ..self.running.clone() };
        settings.hidden.extend_from_slice(hidden);
        let runner = session.start(&settings)?;
        let problem = with_programs(&session.set.problems[0], self.reference, self.validator)?;
        Ok(Started { problem, neighbours: session.set.neighbours()?, runner })
    }
}

impl AuditRequest<'_> {
    /// Writes the proposals' folder, unless the search is interrupted.
    pub fn run(&self, frontend: &dyn Frontend) -> Result<Report> {
        let folder = AuditFolder::declare(self.out, frontend.user_files())?;
        let mut hidden = vec![self.out.to_owned()];
        let mut author = Author::Anyone;
        if let Some(submissions) = self.submissions {
            frontend.user_files().reads(Role::Class, [submissions])?;
            hidden.push(submissions.canonicalize().at(submissions)?);
            author = Author::Students;
        }
        let started = self.problem.start(author, &hidden, frontend)?;
        match self.search(&started, &folder, frontend) {
            _ if started.runner.is_interrupted() => Ok(Report {
                interrupted: true,
                ..Report::new(started.runner.isolation(), Vec::new())
            }),
            outcome => outcome,
        }
    }

    fn search(
        &self,
        started: &Started,
        folder: &AuditFolder,
        frontend: &dyn Frontend,
    ) -> Result<Report> {
        let Started { problem, runner, neighbours } = started;
        let code = ReferenceCode::read(problem, runner.languages())?;
        let mut origins = variety::origins(problem)?;
        let reference = entrants::judge_reference(runner, problem, frontend)?;
        origins.retain(|origin| reference.passes(origin));
        if origins.is_empty() {
            return Err(Error::tool("the reference passes none of the cases that could be varied")
                .fix("see why with `ojudge verify`"));
        }
        let variety = Variety::learn(problem, origins, code.constants());
        let rejected = Rejected::read(problem, &variety)?;

        // A class's archives are unpacked here.
        let scratch = temporary_folder()?;
        let mut all = entrants::examples(problem, runner);
        match self.submissions {
            Some(path) => {
                let download = ClassDownload {
                    path,
                    layout: self.layout,
                    other_problems: neighbours,
                    scratch: scratch.path(),
                };
                all.extend(entrants::class(runner, download, problem)?);
            }
            None => all.extend(entrants::mutants(&code, self.seed)?),
        }
        let screened = entrants::screen(runner, problem, all, &reference, &variety, frontend)?;
        let entries: Vec<PlanEntry> =
            screened.passing.iter().map(|one| one.entry(problem)).collect();
        let panel = Panel::new(runner, &entries)?;

        let hurried = entrants::hurried(problem, screened.slowest_run);
        let referee = Referee::new(runner, problem, &hurried, &variety, frontend)?;
        let progress = frontend.progress();
        let status = &|line| progress.say(line);
        let search = Search {
            referee: &referee,
            panel: &panel,
            variety: &variety,
            rejected: &rejected,
            status,
        };
        let Found { findings, held_back, signs, inputs_tried, unanswered, warnings, .. } =
            search.run(self.seed, self.budget)?;
        let most =
            if self.submissions.is_some() { MOST_PROPOSALS } else { MOST_PROPOSALS_FOR_MUTANTS };
        let settled = settle::best(&search, &signs, findings, most);
        let held_back = settle::best_held_back(&search, &signs, held_back, &settled.findings);
        let reference_failure = referee.first_true_failure(&unanswered);
        drop(progress);
        frontend.warn_of_all(&warnings);

        let audit = Audit {
            of_mutants: self.submissions.is_none(),
            is_of_function: problem.function().is_some(),
            programs: screened.program_count,
            seed: self.seed,
            inputs_tried,
            proposals: Vec::new(),
            has_more: settled.has_more,
            held_back: held_back.map(|finding| proposals::held_back(&screened.passing, &finding)),
            reference_failure,
            command: self.command.clone(),
        };
        let report =
            proposals::report(runner, problem, &screened.passing, &settled.findings, folder, audit);
        if !runner.is_interrupted() {
            let cases: Vec<_> = settled.findings.iter().map(|finding| &finding.case).collect();
            folder.write(problem, &cases, &report, frontend.user_files())?;
        }
        Ok(report)
    }
}

//! Runs the `fetch` commands of the solvers whose cases are not in the cache yet. A download is kept
//! only once it has been read as a problem.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use crate::model::{Isolation, Limits};
use crate::problem::load::native::Cases;
use crate::problem::workspace::locate::{ProblemSet, load_download};
use crate::problem::workspace::settings::Settings;
use crate::problem::workspace::solvers::download::Download;
use crate::problem::{Case, Problem};
use crate::program::cache::Cache;
use crate::sandbox::Job;
use crate::support::command::watch::{Failures, Watched, watch};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::files::walk::{Unreadable, Walk};
use crate::support::text::{display_path, visible, visible_lines};
use crate::support::units::ByteSize;
use crate::workflow::session::{Frontend, IsolationPolicy, own_sandbox};

const LONGEST: Duration = Duration::from_secs(3600);
const LIMITS: Limits =
    Limits { time: LONGEST, memory: ByteSize::mib(1 << 20), output: ByteSize::mib(1 << 20) };

/// Serves both sides of a gate, so that no address is tried twice.
pub struct Fetcher<'a> {
    frontend: &'a dyn Frontend,
    confinement: IsolationPolicy,
    /// By a download's key.
    outcomes: HashMap<Digest, Result<()>>,
}

impl<'a> Fetcher<'a> {
    pub fn new(frontend: &'a dyn Frontend, confinement: IsolationPolicy) -> Self {
        Self { frontend, confinement, outcomes: HashMap::new() }
    }

    /// Calls `load`, and again if there were cases to fetch. A solver whose download fails cannot be
    /// judged.
    pub fn load(
        &mut self,
        cache: &Cache,
        load: impl Fn() -> Result<ProblemSet>,
    ) -> Result<ProblemSet> {
        let mut set = load()?;
        let wanted: Vec<_> =
            set.programs.iter().filter_map(|listed| listed.unfetched.clone()).collect();
        if wanted.is_empty() {
            return Ok(set);
        }
        // One at a time, since they are likely to ask one server.
        let progress = self.frontend.progress();
        for download in &wanted {
            if !self.outcomes.contains_key(&download.key) {
                progress.say(format!("fetching {}", visible(download.name.as_bytes())));
                let outcome = self.fetch(download, &mut set.settings, cache);
                self.outcomes.insert(download.key, outcome);
            }
        }

        let mut set = load()?;
        for listed in &mut set.programs {
            if let Some(download) = &listed.unfetched
                && let Some(Err(error)) = self.outcomes.get(&download.key)
            {
                listed.set_fault(error.clone().context("its cases could not be fetched"));
            }
        }
        Ok(set)
    }

    fn fetch(&self, download: &Download, settings: &mut Settings, cache: &Cache) -> Result<()> {
        if self.confinement == IsolationPolicy::Required {
            return Err(Error::input("`fetch` is not confined, so --sandbox require refuses it")
                .fix("run once without that flag, to put the cases into the cache"));
        }
        let temporary = temporary_folder()?;
        let folder = temporary.path().canonicalize().at(temporary.path())?.join("cases");
        fs::create_dir(&folder).at(&folder)?;
        run_command(download, &folder)
            .and_then(|()| require_cases(download, &folder, settings, cache))
            .map_err(|error| {
                error.reworded(|text| text.replace(&display_path(&folder), "{cases}"))
            })?;
        keep(download, &folder, cache)
    }
}

fn run_command(download: &Download, folder: &Path) -> Result<()> {
    let command = download.command(folder);
    let words = command.lower().into_iter().map(Into::into).collect();
    let env: Vec<_> = std::env::vars_os().collect();
    let job = Job {
        cwd: Some(download.workspace.clone()),
        wall_time: Some(LONGEST),
        is_randomized: true,
        ..Job::new(watch(words, Watched::BuildSteps, Failures::All), &env, LIMITS)
    };
    let sandbox = own_sandbox(Isolation::None)?;
    let mut work_dir = sandbox.work_dir(None).map_err(Error::judge)?;
    let execution = work_dir.run(&job).map_err(Error::judge)?;
    let Some(failure) = execution.failure(&LIMITS, ByteSize(0)) else { return Ok(()) };
    let command = visible(command.to_string().as_bytes());
    let said = visible_lines(execution.stderr.message().as_bytes());
    let message = format!("`{command}` failed: {}\n{said}", failure.cause);
    Err(Error::judge(message.trim_end())
        .fix("run ojudge again, or correct `fetch` under [[solvers]] in ojudge.toml"))
}

fn require_cases(
    download: &Download,
    folder: &Path,
    settings: &mut Settings,
    cache: &Cache,
) -> Result<()> {
    let read = load_download(download, folder, settings, Cases::Required, cache);
    let read = read.and_then(|problem| require_content(&problem, folder));
    read.map_err(|error| {
        error.fix(
            "have `fetch` write pairs such as 1.in and 1.out into {cases}; for inputs alone, set \
             `unanswered` under [[solvers]]",
        )
    })
}

/// A downloader that fails may still leave empty cases, beside a log or an error page.
fn require_content(problem: &Problem, folder: &Path) -> Result<()> {
    let mut data = problem.cases.iter().flat_map(Case::data);
    let has_content = data.any(|(_, data)| data.size().is_ok_and(|size| size.0 > 0));
    // The solver's own `problem.toml` may hold cases or a suite.
    let has_files = Walk::new(folder).follow_links().readable_files().next().is_some();
    if has_files && (has_content || !problem.suites.is_empty()) {
        return Ok(());
    }
    Err(Error::judge("the download is empty"))
}

/// Copies what links lead to, so that the cache holds all of the cases.
fn keep(download: &Download, folder: &Path, cache: &Cache) -> Result<()> {
    let draft = cache.draft(Download::CACHE_KIND)?;
    for entry in Walk::new(folder).follow_links().entries() {
        let entry = entry.map_err(Unreadable::into_error)?;
        if entry.file_type().is_file() {
            let mut content = File::open(entry.path()).at(entry.path())?;
            draft.add(entry.relative_path(), &mut content)?;
        }
    }
    draft.finish(download.key)?;
    Ok(())
}

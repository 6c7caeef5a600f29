//! `--watch`: waits until a file that matters has changed.
//!
//! The system's events only wake it. What decides is whether the problems, the programs, or the
//! files that those were seen to read, are other than they were. So a log or a report starts no run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::model::Report;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::settings_file;
use crate::program::cache::dependencies::Dependencies;
use crate::program::language::Languages;
use crate::run::plan::Plan;
use crate::run::plan::entry::Entry;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::build_folder::BuildFolder;
use crate::support::files::is_junk;
use crate::support::files::stamp::Stamp;

/// An editor saves in several steps, so a run starts only after so long a silence.
const SILENCE: Duration = Duration::from_millis(80);
const MOST_EVENTS_AT_ONCE: usize = 2000;

pub struct Watcher {
    system: RecommendedWatcher,
    events: Receiver<Vec<PathBuf>>,
    watched: HashSet<(PathBuf, bool)>,
    /// Where a `build` command ran last time. What it reads is not known.
    built: Vec<PathBuf>,
    languages: Option<Languages>,
    /// The sources that were written during a run, as they were then.
    written: HashMap<PathBuf, Option<Digest>>,
    dependencies: Option<Arc<Dependencies>>,
    /// The problem, the program and the name of each case that failed last time.
    failures: HashSet<[String; 3]>,
}

/// Changes with any problem, case or program, and with the settings.
pub fn fingerprint(set: &ProblemSet, entries: &[Entry]) -> Digest {
    let mut hasher = Hasher::new();
    for problem in &set.problems {
        hasher.json(&(&problem.info, problem.rules_digest(|_| Some(Hasher::new().finish()))));
        let settings = settings_file(&problem.folders.root).into_iter();
        hasher.json(&Stamp::of(settings.chain([problem.folders.root.join("problem.toml")])));
        for case in &problem.cases {
            let inline = case.data().filter(|(_, it)| it.file().is_none());
            let inline: Vec<_> = inline.map(|(_, it)| it.digest().ok()).collect();
            hasher.json(&(&case.name, case.stamp(), inline));
        }
    }
    for entry in entries {
        let settings = Stamp::of(settings_file(&entry.root()));
        hasher.json(&(&entry.submission.name, entry.stamp(), entry.cases.len(), settings));
    }
    hasher.finish()
}

impl Watcher {
    /// Changes to the `reports` never count, nor to a file that the command's output goes to.
    pub fn new(mut reports: Vec<PathBuf>) -> Result<Self> {
        reports.extend(["/dev/stdout", "/dev/stderr"].into_iter().flat_map(std::fs::canonicalize));
        let (sender, events) = channel();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let mut event = event.unwrap_or_default();
            event.paths.retain(|path| !reports.contains(path));
            if !event.kind.is_access() {
                let _ = sender.send(event.paths);
            }
        });
        let (watched, built, languages, written, dependencies, failures) = Default::default();
        let system = system.map_err(cannot_watch)?;
        Ok(Self { system, events, watched, built, languages, written, dependencies, failures })
    }

    pub fn add(&mut self, folder: &Path, is_deep: bool) -> Result<()> {
        let Ok(folder) = folder.canonicalize() else { return Ok(()) };
        let is_known = folder.ancestors().any(|it| self.watched.contains(&(it.to_owned(), true)));
        if is_known || !folder.is_dir() || !self.watched.insert((folder.clone(), is_deep)) {
            return Ok(());
        }
        let mode = if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        self.system.watch(&folder, mode).map_err(cannot_watch)
    }

    /// Before a run: watches its files, and puts the last failures first.
    pub fn begin(
        &mut self,
        set: &ProblemSet,
        plan: &mut Plan,
        dependencies: &Arc<Dependencies>,
    ) -> Result<()> {
        let with_build =
            set.programs.iter().filter_map(|it| it.solver()).filter(|it| it.build.is_some());
        self.built = with_build.map(|solver| solver.root.clone()).collect::<Vec<_>>();
        self.built.dedup();
        (self.languages, self.dependencies) =
            (Some(set.settings.languages.clone()), Some(dependencies.clone()));
        self.built.clone().iter().try_for_each(|root| self.add(root, true))?;
        for problem in &set.problems {
            [&problem.folders.root, &problem.folders.cases]
                .into_iter()
                .try_for_each(|it| self.add(it, true))?;
        }
        for entry in &plan.entries {
            let settings = [&entry.problem.folders.root, &entry.root()].map(|it| settings_file(it));
            let checkers = entry.problem.check.programs().into_iter().map(|it| &it.program);
            let sources = checkers.chain([&entry.submission.program]).flat_map(|it| it.files());
            let cases = entry.cases.iter().flat_map(|it| it.data()).filter_map(|it| it.1.file());
            let files = sources.chain(cases).chain(settings.iter().flatten().map(PathBuf::as_path));
            self.add_folders_of(files)?;
        }
        for entry in &mut plan.entries {
            let [problem, program] = [entry.problem.id(), &entry.submission.name];
            let has_failed =
                |case: &str| self.failures.contains(&[problem, program, case].map(str::to_owned));
            entry.cases.sort_by_key(|case| !has_failed(&case.name));
        }
        let failed: HashSet<_> =
            self.failures.iter().map(|[problem, program, _]| (&**problem, program)).collect();
        plan.entries.sort_by_key(|it| !failed.contains(&(it.problem.id(), &it.submission.name)));
        Ok(())
    }

    fn add_folders_of(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let folder = |file: &Path| {
            let real = file.canonicalize().or_else(|_| std::path::absolute(file)).ok()?;
            real.parent().map(Path::to_owned)
        };
        let folders: HashSet<_> = files.into_iter().filter_map(|it| folder(it.as_ref())).collect();
        folders.iter().try_for_each(|it| self.add(it, false))
    }

    /// After a run.
    pub fn note_failures(&mut self, report: &Report) {
        self.failures.clear();
        for result in &report.results {
            let failed = result
                .cases
                .iter()
                .filter(|it| it.verdict.is_failure() || result.unrun().is_some());
            let key =
                |case: &String| [&result.problem, &result.submission, case].map(String::clone);
            self.failures.extend(failed.map(|case| key(&case.name)));
        }
    }

    /// `has_changed` tells whether the [`fingerprint`] is another than before the last run.
    pub fn wait(&mut self, has_changed: impl Fn() -> bool) -> Result<()> {
        let dependencies = self.dependencies.take();
        // A program may have looked into a folder that only its owner can watch.
        for path in dependencies.iter().flat_map(|it| it.own_paths()) {
            let _ = (self.add(&path, false), self.add_folders_of([&path]));
        }
        // A `build` command may write sources too, but the same ones each time.
        let during_the_run: HashSet<_> = self.until_silence().collect();
        let is_code = |path: &PathBuf| {
            self.languages.iter().flat_map(Languages::iter).any(|it| it.is_code(path))
        };
        let sources: Vec<_> = during_the_run
            .into_iter()
            .filter(is_code)
            .filter(|it| self.is_built_from(it))
            .collect();
        let mut is_due = false;
        for path in sources {
            let content = Digest::of_file(&path).ok();
            is_due |= self.written.insert(path, content) != Some(content);
        }
        while !is_due
            && !has_changed()
            && !dependencies.as_ref().is_some_and(|it| it.have_changed())
        {
            let first =
                self.events.recv().map_err(|_| Error::judge("the files' watcher has ended"))?;
            let paths: Vec<_> = first.into_iter().chain(self.until_silence()).collect();
            is_due = paths.iter().any(|path| self.is_built_from(path));
        }
        Ok(())
    }

    fn until_silence(&self) -> impl Iterator<Item = PathBuf> {
        let waiting: Vec<_> = self.events.try_iter().collect();
        let later = std::iter::from_fn(|| self.events.recv_timeout(SILENCE).ok());
        waiting.into_iter().chain(later.take(MOST_EVENTS_AT_ONCE)).flatten()
    }

    /// Whether a `build` command may read the file.
    fn is_built_from(&self, path: &Path) -> bool {
        let is_product = BuildFolder::Tagged.covers(path);
        let mut below = self.built.iter().filter_map(|root| path.strip_prefix(root).ok());
        !is_product && !path.is_dir() && below.any(|it| !it.iter().any(is_junk))
    }
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::judge(format!("files cannot be watched: {cause}"))
        .fix("watch one solver, or raise the system's limit, fs.inotify.max_user_watches")
}

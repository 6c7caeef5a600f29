//! `--watch`: waits until a file that matters has changed.
//!
//! The system's events only wake the watcher. What decides is whether the problems, the programs,
//! or the files that those were seen to read, are other than they were. So a log or a report starts
//! no run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::ids::{CaseId, ProgramId};
use crate::model::Report;
use crate::problem::workspace::locate::ProblemSet;
use crate::problem::workspace::settings_file;
use crate::program::build::Builder;
use crate::program::cache::dependencies::Dependencies;
use crate::program::language::Languages;
use crate::run::plan::Plan;
use crate::run::plan::entry::PlanEntry;
use crate::sandbox::{PathContent, Usage};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::build_folder::BuildFolder;
use crate::support::files::stamp::Stamp;
use crate::support::files::{is_junk, simplified};

/// An editor saves in several steps, so a run starts only after so long a silence.
const SILENCE: Duration = Duration::from_millis(80);
const MOST_EVENTS_AT_ONCE: usize = 2000;
const SYSTEM_FOLDERS: [&str; 5] = ["/usr/bin", "/usr/include", "/usr/lib", "/usr/share", "/lib"];

pub struct Watcher {
    system: RecommendedWatcher,
    /// The paths that each of the system's events names.
    events: Receiver<Vec<PathBuf>>,
    watched: HashSet<(PathBuf, RecursiveMode)>,
    /// The files that ojudge itself writes.
    ignored: Vec<PathBuf>,
    last_run: LastRun,
    /// The sources that were written during a run, with their content then.
    written_sources: HashMap<PathBuf, Option<Digest>>,
}

#[derive(Default)]
struct LastRun {
    /// The workspaces in which a `build` command ran. What such a command reads is not always known.
    build_roots: Vec<PathBuf>,
    languages: Option<Languages>,
    /// The files that its programs were seen to read.
    dependencies: Option<Arc<Dependencies>>,
    /// A source was edited after a `build` command had read it.
    has_stale_build: bool,
    failures: HashSet<CaseId>,
}

/// Changes with any problem, case or program, and with the settings.
pub fn fingerprint(set: &ProblemSet, entries: &[PlanEntry]) -> Digest {
    let mut hasher = Hasher::new();
    for problem in &set.problems {
        // The checker's sources are part of each entry's stamp.
        let rules = problem.rules_digest(|_| Some(Hasher::new().finish()));
        hasher.json(&(&problem.info, rules));
        let folder = &problem.folders.root;
        hasher.json(&Stamp::of(
            settings_file(folder).into_iter().chain([folder.join("problem.toml")]),
        ));
        for case in &problem.cases {
            hasher.json(&(&case.name, case.stamp()));
            for (_, data) in case.data() {
                if data.file().is_none() {
                    hasher.json(&data.digest().ok());
                }
            }
        }
    }
    for entry in entries {
        let settings = Stamp::of(settings_file(&entry.workspace()));
        hasher.json(&(&entry.submission.name, entry.sources_stamp(), entry.cases.len(), settings));
    }
    hasher.finish()
}

impl Watcher {
    /// Changes to the `reports` never count, nor to a file that ojudge's own output goes to.
    pub fn new(reports: Vec<PathBuf>) -> Result<Self> {
        let mut ignored = reports;
        ignored.extend(["/dev/stdout", "/dev/stderr"].into_iter().flat_map(std::fs::canonicalize));
        let own_files = ignored.clone();
        let (sender, events) = channel();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // An error becomes an event without paths, which makes the watcher look again.
            let mut event = event.unwrap_or_default();
            event.paths.retain(|path| !own_files.contains(path));
            if !event.kind.is_access() {
                let _ = sender.send(event.paths);
            }
        });
        Ok(Self {
            system: system.map_err(cannot_watch)?,
            events,
            watched: HashSet::new(),
            ignored,
            last_run: LastRun::default(),
            written_sources: HashMap::new(),
        })
    }

    /// Watches a folder and all that is below it.
    pub fn watch_tree(&mut self, folder: &Path) -> Result<()> {
        self.watch(folder, RecursiveMode::Recursive)
    }

    /// Does nothing for a path that is no folder.
    fn watch(&mut self, folder: &Path, mode: RecursiveMode) -> Result<()> {
        let Ok(folder) = folder.canonicalize() else { return Ok(()) };
        let is_in_watched_tree = folder.ancestors().any(|ancestor| {
            self.watched.contains(&(ancestor.to_owned(), RecursiveMode::Recursive))
        });
        if is_in_watched_tree || !folder.is_dir() {
            return Ok(());
        }
        if self.watched.insert((folder.clone(), mode)) {
            self.system.watch(&folder, mode).map_err(cannot_watch)?;
        }
        Ok(())
    }

    fn watch_folders_of(&mut self, files: &[PathBuf]) -> Result<()> {
        let folders: HashSet<_> = files.iter().filter_map(|file| real_folder_of(file)).collect();
        for folder in folders {
            self.watch(&folder, RecursiveMode::NonRecursive)?;
        }
        Ok(())
    }

    /// Before a run: watches its files, and puts the last failures first.
    pub fn begin(&mut self, set: &ProblemSet, plan: &mut Plan, builder: &Builder) -> Result<()> {
        builder.build_commands.start_recording();
        let mut build_roots = Vec::new();
        for solver in set.programs.iter().filter_map(|listed| listed.solver()) {
            if solver.build.is_some() && !build_roots.contains(&solver.root) {
                self.watch_tree(&solver.root)?;
                build_roots.push(solver.root.clone());
            }
        }
        self.last_run.build_roots = build_roots;
        self.last_run.languages = Some(set.settings.languages.clone());
        self.last_run.dependencies = Some(builder.dependencies.clone());

        for problem in &set.problems {
            self.watch_tree(&problem.folders.root)?;
            self.watch_tree(&problem.folders.cases)?;
        }
        for entry in &plan.entries {
            self.watch_folders_of(&files_of(entry))?;
        }
        self.last_run.put_failures_first(plan);
        Ok(())
    }

    /// After a run.
    pub fn finish(&mut self, report: &Report, builder: &Builder) {
        let mut inputs = builder.build_commands.inputs();
        // Any change in a workspace that has a `build` command starts a run anyway.
        inputs.retain(|path, _| {
            let path = simplified(path);
            !self.ignored.contains(&path) && !self.last_run.may_be_read_by_a_build(&path)
        });
        self.last_run.has_stale_build = inputs.iter().any(|(path, found)| {
            self.last_run.is_source(path) && PathContent::at(path, Usage::Read) != *found
        });
        builder.dependencies.note_files(inputs.into_keys());

        self.last_run.failures.clear();
        for result in &report.results {
            let program = ProgramId::of_result(result);
            let could_not_run = result.unrun().is_some();
            for case in &result.cases {
                if could_not_run || case.verdict.is_failure() {
                    self.last_run.failures.insert(program.case(&case.name));
                }
            }
        }
    }

    /// Returns when another run is due. `has_changed` tells whether the [`fingerprint`] is another
    /// than before the last run.
    pub fn wait(&mut self, has_changed: impl Fn() -> bool) -> Result<()> {
        let dependencies = self.last_run.dependencies.take();
        for path in dependencies.iter().flat_map(|dependencies| dependencies.paths()) {
            if is_in_system_folder(&path) {
                continue;
            }
            // No errors here: a program may have looked into a folder that only its owner can watch.
            let _ = self.watch(&path, RecursiveMode::NonRecursive);
            let _ = self.watch_folders_of(&[path]);
        }
        let has_stale_build = std::mem::take(&mut self.last_run.has_stale_build);
        if self.was_source_edited_during_the_run() || has_stale_build {
            return Ok(());
        }
        loop {
            if has_changed()
                || dependencies.as_ref().is_some_and(|dependencies| dependencies.have_changed())
            {
                return Ok(());
            }
            let mut paths =
                self.events.recv().map_err(|_| Error::judge("the files' watcher has ended"))?;
            paths.extend(self.paths_until_silence());
            if paths.iter().any(|path| self.last_run.may_be_read_by_a_build(path)) {
                return Ok(());
            }
        }
    }

    /// A `build` command may write sources too, but the same each time. So only new content counts.
    fn was_source_edited_during_the_run(&mut self) -> bool {
        let mut was_edited = false;
        for path in self.paths_until_silence() {
            if self.last_run.is_source(&path) && self.last_run.may_be_read_by_a_build(&path) {
                let content = Digest::of_file(&path).ok();
                let earlier_content = self.written_sources.insert(path, content);
                was_edited |= earlier_content != Some(content);
            }
        }
        was_edited
    }

    fn paths_until_silence(&self) -> HashSet<PathBuf> {
        let mut paths: HashSet<_> = self.events.try_iter().flatten().collect();
        for _ in 0..MOST_EVENTS_AT_ONCE {
            let Ok(more) = self.events.recv_timeout(SILENCE) else { break };
            paths.extend(more);
        }
        paths
    }
}

impl LastRun {
    fn put_failures_first(&self, plan: &mut Plan) {
        for entry in &mut plan.entries {
            let program = ProgramId::of_entry(entry);
            entry
                .cases
                .sort_by_cached_key(|case| !self.failures.contains(&program.case(&case.name)));
        }
        let failed_programs: HashSet<_> = self.failures.iter().map(|case| &case.program).collect();
        plan.entries
            .sort_by_cached_key(|entry| !failed_programs.contains(&ProgramId::of_entry(entry)));
    }

    fn is_source(&self, path: &Path) -> bool {
        self.languages.iter().flat_map(Languages::iter).any(|language| language.is_code(path))
    }

    fn may_be_read_by_a_build(&self, path: &Path) -> bool {
        if BuildFolder::Tagged.covers(path) || path.is_dir() {
            return false;
        }
        self.build_roots
            .iter()
            .filter_map(|root| path.strip_prefix(root).ok())
            .any(|below| !below.iter().any(is_junk))
    }
}

/// The sources, cases and settings that an entry's results depend on.
fn files_of(entry: &PlanEntry) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = Vec::new();
    for checker in entry.problem.check.programs() {
        files.extend(checker.program.files().into_iter().map(Path::to_owned));
    }
    files.extend(entry.submission.program.files().into_iter().map(Path::to_owned));
    for case in &entry.cases {
        files.extend(case.data().filter_map(|(_, data)| data.file()).map(Path::to_owned));
    }
    files.extend(settings_file(&entry.problem.folders.root));
    files.extend(settings_file(&entry.workspace()));
    files
}

/// Whether `path` lies in a part of the installed system, which is too large to watch.
fn is_in_system_folder(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// The folder in which a change to `file` shows, which for a link is its target's.
fn real_folder_of(file: &Path) -> Option<PathBuf> {
    let real = file.canonicalize().or_else(|_| std::path::absolute(file)).ok()?;
    real.parent().map(Path::to_owned)
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::judge(format!("files cannot be watched: {cause}"))
        .fix("watch one solver, or raise the system's limit, fs.inotify.max_user_watches")
}

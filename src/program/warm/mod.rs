//! Finds out whether a program can be started warm, and keeps the hook that makes its interpreter
//! wait. `sandbox::linux::warm` does the starting.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::model::Limits;
use crate::program::build::Artifact;
use crate::program::cache::{Cache, Draft};
use crate::program::language::WarmStartKind;
use crate::sandbox::{Job, Sandbox, Termination, WarmStart};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::files::stamp::Stamp;
use crate::support::threads::OnceMap;
use crate::support::units::ByteSize;

const CACHE_KIND: &str = "warm";
const HOOK_NAME: &str = "sitecustomize.py";
const HOOK: &str = include_str!("sitecustomize.py");
const SEARCH_PATH: &str = "PYTHONPATH";

/// Its exit code shows that the script has run.
const PROBE: &str = "raise SystemExit(3)\n";
const PROBE_NAME: &str = "probe.py";
const PROBE_END: Termination = Termination::Exited(3);
const PROBE_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: ByteSize::mib(512), output: ByteSize::mib(1) };

pub struct Hooks {
    sandbox: Arc<Sandbox>,
    cache: Cache,
    /// By an interpreter and its flags: the hook's folder in the cache, if it works with them.
    folders: OnceMap<Digest, Option<PathBuf>>,
}

impl Hooks {
    pub fn new(sandbox: Arc<Sandbox>, cache: Cache) -> Self {
        Self { sandbox, cache, folders: OnceMap::new() }
    }

    /// Lets the program start warm, if its language, its interpreter and this machine allow.
    pub fn offer_to(&self, program: &mut Artifact) {
        if program.language.running.warm_start == WarmStartKind::None
            || !self.sandbox.can_start_warm()
        {
            return;
        }
        let job = program.job(&[], PROBE_LIMITS);
        let Some(folder) = self.folder_for(&job) else { return };
        program.set_warm_start(warm_start(&folder, &job.env, job.command.len()));
        if let Some(view) = &mut program.view {
            view.readable.push(folder);
        }
    }

    fn folder_for(&self, job: &Job) -> Option<PathBuf> {
        let is_script =
            |word: &OsString| Path::new(word).is_absolute() && Path::new(word).is_file();
        let flag_count = job.command.iter().skip(1).position(is_script)?;
        let interpreter = &job.command[..=flag_count];

        let mut hasher = Hasher::new();
        hasher.text(HOOK).digest(Stamp::of_installed([Path::new(&interpreter[0])]).digest());
        for word in interpreter {
            hasher.path(Path::new(word));
        }
        let key = hasher.finish();
        self.folders.get(key, || {
            let fill =
                |draft: &Draft| add_and_try_hook(&self.sandbox, draft, interpreter, &job.env);
            self.cache.find_or_fill(CACHE_KIND, key, fill).ok()
        })
    }
}

/// Fails unless a script of our own starts warm. An interpreter that passed over the hook would
/// run a submission in the place of the waiting one.
fn add_and_try_hook(
    sandbox: &Sandbox,
    draft: &Draft,
    interpreter: &[OsString],
    env: &[(OsString, OsString)],
) -> Result<()> {
    draft.add(HOOK_NAME.as_ref(), &mut HOOK.as_bytes())?;
    draft.add(PROBE_NAME.as_ref(), &mut PROBE.as_bytes())?;
    let mut command = interpreter.to_vec();
    command.push(draft.folder().join(PROBE_NAME).into());
    let mut job = Job::new(command, env, PROBE_LIMITS);
    // This run leaves the hook's bytecode in the entry, and must leave none in a user's folder.
    job.env.retain(|(name, _)| name != "PYTHONDONTWRITEBYTECODE" && name != SEARCH_PATH);
    job.warm_start = Some(warm_start(draft.folder(), &job.env, job.command.len()));
    let execution = sandbox.work_dir(None).and_then(|mut work_dir| work_dir.run(&job));
    let execution = execution.map_err(Error::judge)?;
    if execution.is_warm && execution.termination == PROBE_END {
        return Ok(());
    }
    Err(Error::judge("the interpreter cannot be started warm"))
}

fn warm_start(folder: &Path, env: &[(OsString, OsString)], command_length: usize) -> WarmStart {
    let mut folders = vec![folder.as_os_str()];
    if let Some((_, own)) = env.iter().find(|(name, _)| name == SEARCH_PATH)
        && !own.is_empty()
    {
        folders.push(own);
    }
    WarmStart {
        command_length,
        hook: folder.join(HOOK_NAME).into(),
        variable: (SEARCH_PATH.into(), folders.join(OsStr::new(":"))),
    }
}

//! Sets up what every command that runs programs needs: problems, a sandbox and a runner.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::exit::Exit;
use crate::cli::options::{JudgeOptions, RunOptions, SandboxChoice};
use crate::cli::output::Console;
use crate::cli::signals::cancel_on_signal;
use crate::model::Isolation;
use crate::problem::locate::{self, ProblemSet};
use crate::problem::native::Cases;
use crate::problem::overrides::Overrides;
use crate::program::access::Access;
use crate::program::cache::Cache;
use crate::run::Runner;
use crate::sandbox::Sandbox;
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::display_path;

pub struct Session<'a> {
    pub set: ProblemSet,
    cache: Cache,
    console: &'a Console,
}

/// What a command is about to run.
#[derive(Default)]
pub struct Needs {
    /// More that programs must not read, such as a class's files.
    pub hidden: Vec<PathBuf>,
    /// Only the user's own command, which is not confined unless that is required.
    pub own_command: bool,
    /// Strangers' programs, which run without any isolation only under `--sandbox off`.
    pub isolation: bool,
    /// The command itself infers the time limits that are not stated.
    pub measures_time_limits: bool,
}

impl<'a> Session<'a> {
    pub fn open(
        problems: &[PathBuf],
        judging: &JudgeOptions,
        cases: Cases,
        console: &'a Console,
    ) -> Result<Self> {
        Self::with(console, |cache| locate::load(problems, &judging.overrides(), cache, cases))
    }

    /// A package of several problems stands for them all. Those that cannot be read are reported.
    pub fn open_all(
        problems: &[PathBuf],
        overrides: &Overrides,
        console: &'a Console,
    ) -> Result<Self> {
        Self::with(console, |cache| locate::load_all(problems, overrides, cache))
    }

    /// The least exit code, given the problems that could not be read.
    pub fn exit(&self) -> Exit {
        Exit::of_errors(&self.set.unreadable)
    }

    fn with(console: &'a Console, load: impl Fn(&Cache) -> Result<ProblemSet>) -> Result<Self> {
        let cache = Cache::open()?;
        if cache.is_temporary() {
            console.warn(
                "your cache folder cannot be written, so builds are not kept; set OJUDGE_CACHE_DIR",
            );
        }
        let set = load(&cache)?;
        set.unreadable.iter().for_each(|error| console.error(error));
        set.problems
            .iter()
            .flat_map(|problem| &problem.warnings)
            .for_each(|warning| console.warn(warning));
        Ok(Self { set, cache, console })
    }

    /// From here on, Ctrl-C ends the programs rather than this process.
    pub fn runner(&self, options: &RunOptions, needs: Needs) -> Result<Runner> {
        let access = self.access(options, &needs.hidden)?;
        let sandbox = Arc::new(self.sandbox(options.sandbox, &needs)?);
        cancel_on_signal(sandbox.clone())?;
        let jobs = options.jobs.map(usize::from);
        let languages = self.set.settings.languages.clone();
        let runner = Runner::new(jobs, sandbox, languages, access, self.cache.clone())?;
        for problem in self.set.problems.iter().filter(|_| !needs.measures_time_limits) {
            let progress = problem.timing.inferred.then(|| self.console.progress());
            let warning = progress.and_then(|progress| {
                crate::workflow::timing::settle(&runner, problem, &|event| progress.observe(event))
            });
            warning.inspect(|warning| self.console.warn(warning));
        }
        Ok(runner)
    }

    fn sandbox(&self, choice: SandboxChoice, needs: &Needs) -> Result<Sandbox> {
        let ceiling = if choice == SandboxChoice::Off { Isolation::None } else { Isolation::Full };
        let sandbox = strongest_sandbox(ceiling)?;
        let (level, open) = (sandbox.level(), sandbox.level().meaning());
        if level == Isolation::Full {
            return Ok(sandbox);
        }
        let reason = sandbox
            .shortfall()
            .map(|shortfall| format!(": {}", shortfall.reason))
            .unwrap_or_default();
        match choice {
            SandboxChoice::Require => {
                let remedy = sandbox
                    .shortfall()
                    .map_or("see `ojudge doctor`", |shortfall| &shortfall.remedy);
                return Err(Error::input(format!(
                    "full isolation is required, but the level here is {level}{reason}"
                ))
                .fix(remedy));
            }
            SandboxChoice::Auto if needs.isolation && level == Isolation::None => {
                let cause = format!("students' programs cannot be isolated here{reason}");
                return Err(Error::input(cause).fix(
                    "see `ojudge doctor`; or, where the programs can do no harm, as in a \
                     throwaway machine, pass --sandbox off",
                ));
            }
            _ if needs.own_command => {}
            SandboxChoice::Off => {
                self.console.warn(format!("isolation is none, by --sandbox off: {open}"))
            }
            SandboxChoice::Auto => self.console.warn(format!(
                "isolation is {level}: {open}; `ojudge doctor` says why, and how to raise it"
            )),
        }
        Ok(sandbox)
    }

    fn access(&self, options: &RunOptions, more_hidden: &[PathBuf]) -> Result<Access> {
        let of_problems =
            self.set.problems.iter().flat_map(|problem| problem.private.iter().cloned());
        let mut answers: Vec<_> = of_problems.collect();
        let mut readable = Vec::new();
        for path in &options.allow_read {
            let real = path.canonicalize().at(path)?;
            let mut private = self.set.problems.iter().flat_map(|problem| &problem.private);
            if private.any(|folder| folder.starts_with(&real) || real.starts_with(folder)) {
                self.console.warn(format!(
                    "--allow-read {} lets programs read a problem's answers or solutions",
                    display_path(path)
                ));
            }
            answers.retain(|folder| !folder.starts_with(&real));
            readable.push(std::path::absolute(path).at(path)?);
        }
        let mut hidden: Vec<_> =
            more_hidden.iter().filter_map(|path| path.canonicalize().ok()).chain(answers).collect();
        hidden.push(self.cache.root().to_owned());
        hidden.sort();
        hidden.dedup_by(|later, earlier| later.starts_with(earlier));
        let env = options.env.iter().filter_map(|spec| self.variable(spec)).collect();
        Ok(Access {
            readable,
            env,
            hidden: Arc::new(hidden),
            confines_commands: options.sandbox == SandboxChoice::Require,
        })
    }

    fn variable(&self, spec: &OsString) -> Option<(OsString, OsString)> {
        let mut parts =
            spec.as_bytes().splitn(2, |&byte| byte == b'=').map(std::ffi::OsStr::from_bytes);
        let name = parts.next().unwrap_or_default();
        let value = parts
            .next()
            .map(ToOwned::to_owned)
            .or_else(|| std::env::var_os(name))
            .filter(|_| !name.is_empty());
        if value.is_none() {
            self.console
                .warn(format!("--env {}: no such variable is set", display_path(spec.as_ref())));
        }
        Some((name.to_owned(), value?))
    }
}

/// With this executable as its helper.
pub fn strongest_sandbox(ceiling: Isolation) -> Result<Sandbox> {
    let sandbox = std::env::current_exe().and_then(|helper| Sandbox::new(Some(&helper), ceiling));
    sandbox.map_err(|cause| match cause.kind() {
        std::io::ErrorKind::InvalidInput => Error::input(cause),
        _ => Error::judge(format!("the sandbox cannot be set up: {cause}")),
    })
}

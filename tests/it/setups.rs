//! Repeats a test at each level of isolation, as this user and, for root, as an ordinary one too.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use serde_json::Value;

use crate::support::{OJUDGE, Run, TestDir, have, on_linux, repository, skip};

pub const FULL: &[&str] = &["full"];
pub const CONFINED: &[&str] = &["full", "partial"];
/// At `none` a test of isolation is its own control: there, what is tried succeeds.
pub const EVERY_LEVEL: &[&str] = &["full", "partial", "none"];

const ORDINARY_ID: u32 = 1234;
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A test's folder, with the user who runs `ojudge` in it and the level of isolation.
pub struct Setup {
    pub dir: TestDir,
    pub level: &'static str,
    as_ordinary_user: bool,
}

/// Runs `test` in a new folder for each level: as this user, and for root as an ordinary one too.
pub fn for_each_level_and_user(levels: &[&'static str], test: impl Fn(&Setup)) {
    for_each_level_as(false, levels, &test);
    if !rustix::process::geteuid().is_root() {
        return;
    }
    match chown(TestDir::new().path(""), Some(ORDINARY_ID), Some(ORDINARY_ID)) {
        Ok(()) => for_each_level_as(true, levels, &test),
        Err(error) => skip(&format!("root cannot become an ordinary user here: {error}")),
    }
}

/// As [`for_each_level_and_user`], for what does not depend on the user.
pub fn for_each_level(levels: &[&'static str], test: impl Fn(&Setup)) {
    for_each_level_as(false, levels, &test);
}

fn for_each_level_as(as_ordinary_user: bool, levels: &[&'static str], test: &dyn Fn(&Setup)) {
    for level in levels {
        let setup = Setup::new(level, as_ordinary_user);
        let user = if as_ordinary_user { "an ordinary user" } else { "this user" };
        if setup.is_offered() {
            // The harness shows this only if the test fails.
            println!("at level {level}, as {user}");
            test(&setup);
        } else {
            skip(&format!("this machine does not offer {user} the level {level}"));
        }
    }
}

impl Setup {
    fn new(level: &'static str, as_ordinary_user: bool) -> Self {
        let dir = TestDir::new().cold();
        // Root's programs run as another user, and only the sandbox is to stand in their way.
        fs::set_permissions(dir.path(""), fs::Permissions::from_mode(0o777)).unwrap();
        for folder in ["home", "tmp"] {
            fs::create_dir(dir.path(folder)).unwrap();
        }
        // The build folder may be closed to others. `cp` leaves no writer for a fork to inherit.
        if as_ordinary_user && fs::hard_link(OJUDGE, dir.path("ojudge")).is_err() {
            Run::of(Command::new("cp").arg(OJUDGE).arg(dir.path("ojudge"))).exits(0);
        }
        Self { dir, level, as_ordinary_user }
    }

    fn is_offered(&self) -> bool {
        static KNOWN: Mutex<Vec<((&str, bool), bool)>> = Mutex::new(Vec::new());
        let (mut known, key) = (KNOWN.lock().unwrap(), (self.level, self.as_ordinary_user));
        if let Some((_, is_offered)) = known.iter().find(|(other, _)| *other == key) {
            return *is_offered;
        }
        let is_offered = !self.is_confined() || {
            let said = Run::of(self.command("doctor").env("PATH", "")).exits(0).stdout;
            said.starts_with(&format!("isolation: {}\n", self.level))
        };
        known.push((key, is_offered));
        is_offered
    }

    pub fn is_confined(&self) -> bool {
        self.level != "none"
    }

    /// A path in the folder, as text.
    pub fn path(&self, name: &str) -> String {
        self.dir.path(name).to_str().unwrap().to_owned()
    }

    /// Puts `tests/fixtures/sandbox/NAME.c` in the folder as the executable `NAME`.
    pub fn program(&self, name: &str) -> &Self {
        let source = repository(&format!("tests/fixtures/sandbox/{name}.c"));
        let digest = blake3::hash(&fs::read(&source).unwrap());
        let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{digest}"));
        if !built.exists() {
            let mut gcc = Command::new("gcc");
            Run::of(gcc.args(["-O1", "-pthread", "-o", &self.path(name)]).arg(source)).exits(0);
            let draft = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            fs::copy(self.path(name), &draft).unwrap();
            draft.persist(&built).unwrap();
        }
        Run::of(Command::new("cp").arg(built).arg(self.path(name))).exits(0);
        self
    }

    /// `ojudge` at this level. It starts, with the same process id, once its input is closed.
    pub fn command(&self, line: &str) -> Command {
        let plain = self.dir.command(line);
        let binary = if self.as_ordinary_user { self.path("ojudge") } else { OJUDGE.to_owned() };
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "read _; exec \"$0\" \"$@\"", &binary]).args(plain.get_args());
        command.current_dir(self.path("")).stdin(Stdio::null()).env("TMPDIR", self.path("tmp"));
        for (name, value) in plain.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        match self.level {
            "partial" => command.env("OJUDGE_MAX_ISOLATION", "partial"),
            "none" => command.args(["--sandbox", "off"]),
            _ => &mut command,
        };
        if self.as_ordinary_user {
            command.uid(ORDINARY_ID).gid(ORDINARY_ID);
            command.env("HOME", self.path("home")).env("PATH", SYSTEM_PATH);
        }
        self.give_files_to_user();
        command
    }

    /// Makes the user the owner of everything in the folder.
    pub fn give_files_to_user(&self) {
        let entries = walkdir::WalkDir::new(self.path("")).into_iter().flatten();
        for entry in entries.filter(|entry| self.as_ordinary_user && entry.file_name() != "ojudge")
        {
            lchown(entry.path(), Some(ORDINARY_ID), Some(ORDINARY_ID)).unwrap();
        }
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// `ojudge test`, to be waited for later. It starts once its input is dropped.
    pub fn start(&self, arguments: &str) -> Child {
        let mut command = self.command(&format!("test {arguments}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.process_group(0).spawn().unwrap()
    }

    /// `ojudge test`: the first result of its JSON report.
    #[track_caller]
    pub fn judge(&self, arguments: &str) -> Value {
        let mut report = self.run(&format!("test --report json {arguments}")).json();
        assert_eq!(report["isolation"], self.level);
        report["results"][0].take()
    }
}

/// Whether the C fixtures can be built: they use Linux's own calls.
pub fn have_fixtures() -> bool {
    on_linux() && have("gcc")
}

/// Checks a case or a result of a JSON report.
#[track_caller]
pub fn assert_verdict(judged: &Value, verdict: &str, message: &str) {
    let said = judged["message"].as_str().unwrap_or_default();
    assert!(
        judged["verdict"] == verdict && said.contains(message),
        "{verdict} {message}: {judged}"
    );
}

/// A process name that no other test uses.
pub fn unique_name(setup: &Setup) -> String {
    blake3::hash(setup.path("").as_bytes()).to_hex()[..15].to_owned()
}

/// How many living processes have this name.
pub fn count_processes(name: &str) -> usize {
    let stats = fs::read_dir("/proc").unwrap().flatten();
    let stats = stats.filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok());
    stats.filter(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z ")).count()
}

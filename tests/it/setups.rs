//! Repeats a test at each level of isolation, as this user and, for root, as an ordinary one too.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock};

use serde_json::Value;

use crate::support::{Desk, OJUDGE, Run, announce_skip, have, repository};

pub const FULL: &[&str] = &["full"];
pub const CONFINED: &[&str] = &["full", "partial"];
/// At `none` a test of isolation is its own control: there, what is tried succeeds.
pub const EVERY_LEVEL: &[&str] = &["full", "partial", "none"];

const ORDINARY_ID: u32 = 1234;
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A desk, with the user who sits at it and the level that programs run at.
pub struct Seat {
    pub desk: Desk,
    pub level: &'static str,
    is_ordinary: bool,
}

/// Runs `test` in a new seat for each level and user that this machine offers.
pub fn for_each_seat(levels: &[&'static str], test: impl Fn(&Seat)) {
    for is_ordinary in [false, true] {
        if !is_ordinary || can_change_user() {
            for_each_level_as(is_ordinary, levels, &test);
        }
    }
}

/// As [`for_each_seat`], for what does not depend on the user.
pub fn for_each_level(levels: &[&'static str], test: impl Fn(&Seat)) {
    for_each_level_as(false, levels, &test);
}

fn for_each_level_as(is_ordinary: bool, levels: &[&'static str], test: &dyn Fn(&Seat)) {
    for level in levels {
        let seat = Seat::new(level, is_ordinary);
        let user = if is_ordinary { "an ordinary user" } else { "this user" };
        if seat.is_offered() {
            // The harness shows this only if the test fails.
            println!("at level {level}, as {user}");
            test(&seat);
        } else {
            announce_skip(&format!("this machine does not offer {user} the level {level}"));
        }
    }
}

fn can_change_user() -> bool {
    static CAN: OnceLock<bool> = OnceLock::new();
    *CAN.get_or_init(|| {
        rustix::process::geteuid().is_root()
            && chown(Desk::new().path(""), Some(ORDINARY_ID), Some(ORDINARY_ID)).is_ok()
    })
}

impl Seat {
    fn new(level: &'static str, is_ordinary: bool) -> Self {
        let desk = Desk::new().cold();
        // Root's programs run as another user, and only the sandbox is to stand in their way.
        fs::set_permissions(desk.path(""), fs::Permissions::from_mode(0o777)).unwrap();
        for folder in ["home", "tmp"] {
            fs::create_dir(desk.path(folder)).unwrap();
        }
        // The build folder may be closed to others. `cp` leaves no writer for a fork to inherit.
        if is_ordinary && fs::hard_link(OJUDGE, desk.path("ojudge")).is_err() {
            Run::of(Command::new("cp").arg(OJUDGE).arg(desk.path("ojudge"))).exits(0);
        }
        Self { desk, level, is_ordinary }
    }

    fn is_offered(&self) -> bool {
        static KNOWN: Mutex<Vec<((&str, bool), bool)>> = Mutex::new(Vec::new());
        let (mut known, key) = (KNOWN.lock().unwrap(), (self.level, self.is_ordinary));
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

    /// A path on the desk, as text.
    pub fn path(&self, name: &str) -> String {
        self.desk.path(name).to_str().unwrap().to_owned()
    }

    /// Puts `tests/fixtures/sandbox/NAME.c` on the desk as the executable `NAME`.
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
        let plain = self.desk.command(line);
        let binary = if self.is_ordinary { self.path("ojudge") } else { OJUDGE.to_owned() };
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
        if self.is_ordinary {
            command.uid(ORDINARY_ID).gid(ORDINARY_ID);
            command.env("HOME", self.path("home")).env("PATH", SYSTEM_PATH);
        }
        self.hand_over();
        command
    }

    /// Makes all on the desk the user's own.
    pub fn hand_over(&self) {
        let entries = walkdir::WalkDir::new(self.path("")).into_iter().flatten();
        for entry in entries.filter(|entry| self.is_ordinary && entry.file_name() != "ojudge") {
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

    /// `ojudge test`: the first result of its JSON report. Asks again if the machine was too busy.
    #[track_caller]
    pub fn judge(&self, arguments: &str) -> Value {
        let runs = (0..5).map(|_| self.run(&format!("test --report json {arguments}")));
        let mut timed = runs.filter(|run| !run.stdout.contains("the machine is too busy"));
        let mut report = timed.next().expect("the machine stays too busy").json();
        assert_eq!(report["isolation"], self.level);
        report["results"][0].take()
    }
}

/// Whether the C fixtures can be built: they use Linux's own calls.
pub fn have_fixtures() -> bool {
    if !cfg!(target_os = "linux") {
        announce_skip("this is not Linux");
    }
    cfg!(target_os = "linux") && have("gcc")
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
pub fn unique_name(seat: &Seat) -> String {
    blake3::hash(seat.path("").as_bytes()).to_hex()[..15].to_owned()
}

/// How many living processes have this name.
pub fn count_processes(name: &str) -> usize {
    let stats = fs::read_dir("/proc").unwrap().flatten();
    let stats = stats.filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok());
    stats.filter(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z ")).count()
}

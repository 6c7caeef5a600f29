//! A scratch folder to run the binary in, and what it printed.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

/// `OJUDGE_UNDER_TEST` names another build to test, such as the much quicker release build.
pub const OJUDGE: &str = match option_env!("OJUDGE_UNDER_TEST") {
    Some(path) => path,
    None => env!("CARGO_BIN_EXE_ojudge"),
};

/// An `ojudge.toml` with a language that needs no toolchain, and can fail to compile.
pub const SHELL: &str = r#"
[languages.shell]
extensions = ["sh"]
companions = ["inc"]
build = "sh -n {entry}"
run = "sh {entry}"
interpreted = true
"#;

/// Whether `tool` is installed. If not, the test is skipped aloud, or fails in CI.
pub fn have(tool: &str) -> bool {
    let found = Command::new("sh").args(["-c", "command -v \"$0\"", tool]).output();
    let found = found.is_ok_and(|output| output.status.success());
    if !found {
        skip(&format!("{tool} is not installed"));
    }
    found
}

/// As [`have`], for pytest.
pub fn have_pytest() -> bool {
    let imports = |python| Command::new(python).args(["-c", "import pytest"]).output();
    let mut tried = ["python3", "/usr/bin/python3"].into_iter().flat_map(imports);
    let found = tried.any(|output| output.status.success());
    if !found {
        skip("pytest is not installed");
    }
    found
}

/// Whether this is Linux. If not, the test is skipped aloud, or fails in CI.
pub fn on_linux() -> bool {
    if !cfg!(target_os = "linux") {
        skip("this is not Linux");
    }
    cfg!(target_os = "linux")
}

/// The one way to leave a test out: aloud, and never in CI.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "this test may not be skipped in CI: {reason}");
    note(&format!("skipped: {reason}"));
}

/// Prints a line that shows even if the test passes.
pub fn note(text: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Not `eprintln!`, which the harness would swallow.
    let _ = writeln!(std::io::stderr(), "{test}: {text}");
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A JSON report without what differs from run to run.
pub fn unmeasured(mut report: Value) -> Value {
    for result in report["results"].as_array_mut().unwrap() {
        for case in result["cases"].as_array_mut().unwrap() {
            for field in ["cpu_ms", "wall_ms", "memory_kib"] {
                case[field].take();
            }
        }
    }
    report
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Gives up well before the sandbox's fixtures end by themselves.
#[track_caller]
pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(30), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

pub struct TestDir {
    folder: TempDir,
    cache: PathBuf,
}

impl TestDir {
    /// An empty folder. Builds are shared with the other tests.
    pub fn new() -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        Self { folder: TempDir::with_prefix("ojudge-test-").unwrap(), cache }
    }

    /// With the bare folder `sum`, whose one case is `1 2` and `3`.
    pub fn with_sum() -> Self {
        let dir = Self::new();
        dir.case("sum/1", "1 2\n", "3\n");
        dir
    }

    /// With an empty cache of its own, in `cache`.
    pub fn cold(self) -> Self {
        Self { cache: self.path("cache"), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.out"), answer)
    }

    /// An executable shell script, which needs no toolchain.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Copies a program from `tests/fixtures`.
    pub fn fixture(&self, fixture: &str, name: &str) -> &Self {
        self.write(name, fs::read(repository("tests/fixtures").join(fixture)).unwrap())
    }

    /// Copies what `folder` holds into this one.
    pub fn copy_folder(&self, folder: &Path) -> &Self {
        for entry in walkdir::WalkDir::new(folder) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(folder).unwrap().to_str().unwrap();
                self.write(name, fs::read(&path).unwrap());
            }
        }
        self
    }

    /// The binary, ready to start here. `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(OJUDGE);
        command.args(shlex::split(line).unwrap()).current_dir(self.path("")).stdin(Stdio::null());
        command.env("OJUDGE_CACHE_DIR", &self.cache);
        command.env("XDG_STATE_HOME", self.cache.with_file_name("state"));
        for name in ["GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// `ojudge test` with these arguments: the first result of its JSON report.
    #[track_caller]
    pub fn judge(&self, arguments: &str) -> Value {
        self.run(&format!("test --report json {arguments}")).json()["results"][0].take()
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("ojudge prints UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert_has(&format!("{}{}", self.stdout, self.stderr), text);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert_lacks(&format!("{}{}", self.stdout, self.stderr), &[text]);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(report) => report,
            Err(error) => panic!("{error}:\n{}{}", self.stdout, self.stderr),
        }
    }
}

//! A scratch folder for one workload, and the means of timing commands in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// A round of a race that takes longer is not repeated.
const LONG_ROUND: Duration = Duration::from_secs(8);

pub struct Bench {
    folder: TempDir,
    scale: Scale,
}

#[derive(Clone, Copy)]
pub enum Scale {
    Full,
    Tiny,
}

/// A name, and one run of what it stands for.
pub type Contender<'a> = (&'a str, Box<dyn Fn() + 'a>);

impl Bench {
    pub fn new(scale: Scale) -> Self {
        Self { folder: TempDir::with_prefix("ojudge-bench-").unwrap(), scale }
    }

    /// How many students, cases or the like a workload has.
    pub fn size(&self, full: usize) -> usize {
        match self.scale {
            Scale::Full => full,
            Scale::Tiny => full.min(3),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// Cases that ask for the sum of two numbers.
    pub fn sums(&self, folder: &str, count: usize) {
        for number in 1..=count {
            self.write(&format!("{folder}/{number}.in"), format!("{number} 7\n"));
            self.write(&format!("{folder}/{number}.out"), format!("{}\n", number + 7));
        }
    }

    /// `line` is split as a shell would, but no shell is started.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.path(""));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Cargo sets this, and every program would search its folders as it starts.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn shell(&self, script: &str) {
        exits(self.command("bash -e -o pipefail -c").arg(script), 0);
    }

    pub fn ojudge(&self, arguments: &str) -> Command {
        self.ojudge_by_default(&format!("{arguments} --sandbox require"))
    }

    /// Without `--sandbox require`, which would confine solvers too.
    pub fn ojudge_by_default(&self, arguments: &str) -> Command {
        let mut command = self.command(&format!("'{}' {arguments}", env!("CARGO_BIN_EXE_ojudge")));
        command.env("OJUDGE_CACHE_DIR", self.path("cache"));
        command
    }

    /// As on Ubuntu 24.04, or in most containers.
    pub fn ojudge_at_partial(&self, arguments: &str) -> Command {
        let mut command = self.ojudge_by_default(arguments);
        command.env("OJUDGE_MAX_ISOLATION", "partial");
        command
    }

    pub fn remove(&self, name: &str) {
        let _ = fs::remove_dir_all(self.path(name));
    }

    /// Whether `tool` is installed; says so if not.
    pub fn has(&self, tool: &str) -> bool {
        let found = self.command("sh -c 'command -v \"$0\"'").arg(tool).status().unwrap().success();
        if !found {
            println!("  ({tool} is not installed)");
        }
        found
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A contender that fails must not pass for a fast one.
pub fn exits(command: &mut Command, code: i32) {
    let status = command.status().unwrap();
    assert_eq!(status.code(), Some(code), "{command:?}");
}

/// How many cases each result of a JSON report passes, by the field that names the result.
pub fn passed_cases(bench: &Bench, report: &str, name_field: &str) -> BTreeMap<String, usize> {
    let mut passed = BTreeMap::new();
    for result in bench.read_json(report)["results"].as_array().unwrap() {
        let cases = result["cases"].as_array().unwrap();
        let name = result[name_field].as_str().unwrap().to_owned();
        passed.insert(name, cases.iter().filter(|case| case["verdict"] == "AC").count());
    }
    passed
}

pub fn time(run: impl FnOnce()) -> Duration {
    let start = Instant::now();
    run();
    start.elapsed()
}

/// Each contender's median time, over rounds in which they take turns.
pub fn medians(rounds: usize, contenders: &[Contender]) -> Vec<Duration> {
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        for ((_, run), times) in contenders.iter().zip(&mut times) {
            times.push(time(run));
        }
    }
    let median = |mut times: Vec<Duration>| *times.select_nth_unstable(rounds / 2).1;
    times.into_iter().map(median).collect()
}

/// Prints each contender's time, and its ratio to the first one's.
pub fn race(rounds: usize, contenders: &[Contender]) {
    print_ratios(contenders, &medians(rounds, contenders));
}

/// As [`race`], with one round if that is long, and else with three more.
pub fn race_briefly(contenders: &[Contender]) {
    let first = medians(1, contenders);
    if first.iter().sum::<Duration>() > LONG_ROUND {
        print_ratios(contenders, &first);
    } else {
        race(3, contenders);
    }
}

fn print_ratios(contenders: &[Contender], times: &[Duration]) {
    for ((name, _), time) in contenders.iter().zip(times) {
        row(name, *time, time.div_duration_f64(times[0]));
    }
}

pub fn row(name: &str, time: Duration, ratio: f64) {
    println!("  {name:<46} {:>9.1} ms {ratio:>7.3} x", time.as_secs_f64() * 1000.0);
}

/// Runs `command` to its end, and gives its own peak of resident memory, as last seen.
pub fn peak_mib(command: &mut Command, code: i32) -> f64 {
    let mut child = command.spawn().unwrap();
    let mut peak_kib = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak_kib =
            line.map_or(peak_kib, |line| line.trim_end_matches("kB").trim().parse().unwrap());
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(child.wait().unwrap().code(), Some(code), "{command:?}");
    peak_kib / 1024.0
}

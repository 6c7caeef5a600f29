//! Other systems' packages, judged as they are and imported. Each asks for a number's double.

mod archives;
mod foreign;
mod fps;
mod hydro;
mod import;
mod kattis;
mod library_checker;
mod polygon;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{TestDir, repository};

/// Programs, by name, and what each does once it has read `n`.
const PROGRAMS: [(&str, &str); 5] = [
    ("right", "echo $((2 * n))"),
    ("small", "echo $((n < 10 ? 2 * n : 0))"),
    ("not_two", "echo $((n == 2 ? 1 : 2 * n))"),
    ("signed", "echo +$((2 * n))"),
    ("nearly", "echo $((2 * n)).05"),
];

/// The files of a package in `tests/fixtures/packages`, by their paths from there.
fn files_of(package: &str) -> Vec<(String, Vec<u8>)> {
    let top = repository("tests/fixtures/packages");
    let paths = WalkDir::new(top.join(package)).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&top).unwrap().to_str().unwrap().to_owned();
        (name, std::fs::read(path).unwrap())
    };
    paths.filter(|path| path.is_file()).map(read).collect()
}

fn dir_with(packages: &[&str]) -> TestDir {
    let dir = TestDir::new();
    for (name, content) in packages.iter().flat_map(|package| files_of(package)) {
        dir.write(&name, content);
    }
    for (name, body) in PROGRAMS {
        dir.script(name, &format!("read n; {body}"));
    }
    dir
}

impl TestDir {
    #[track_caller]
    fn change(&self, file: &str, old: &str, new: &str) -> &Self {
        let text = self.read(file);
        assert!(text.contains(old), "{old:?} is not in {file}");
        self.write(file, text.replace(old, new))
    }

    /// As in `WA 30/100`.
    #[track_caller]
    fn outcome(&self, arguments: &str) -> String {
        let result = self.judge(arguments);
        let [score, most] =
            ["score", "max_score"].map(|key| result[key].as_f64().unwrap_or(f64::NAN));
        format!("{} {score}/{most}", result["verdict"].as_str().unwrap())
    }
}

/// One field of each case.
fn of_cases(result: &Value, key: &str) -> String {
    let fields = result["cases"].as_array().unwrap().iter().map(|case| case[key].to_string());
    fields.collect::<Vec<_>>().join(" ").replace('"', "")
}
